package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/journal"
)

// A targetRef is a TARGET as a command names it, with what is to differ from it.
type targetRef struct {
	path  string
	model string
	// name is the entrypoint of the run being resumed, whose file may have been renamed.
	name string
}

// origin is what a run records so that another process can find its target again.
func (t targetRef) origin() synth.Origin {
	origin := synth.Origin{Caller: console.Person(), Target: t.path}
	if t.model != "" {
		origin.Overrides = map[string]string{"model": t.model}
	}
	return origin
}

// locate resolves a TARGET to an absolute path, and reads the .env nearest to it.
func (in *invocation) locate(ref targetRef) (targetRef, error) {
	path, err := findTarget(ref.path)
	if err == nil {
		ref.path, err = filepath.Abs(path)
	}
	if err == nil {
		err = in.loadEnv(ref.path)
		useProjectAccount(ref.path)
	}
	return ref, err
}

// openTarget makes a located target ready to run, until the command ends.
func (in *invocation) openTarget(ctx context.Context, ref targetRef, db journal.Store) (console.Target, error) {
	if program.Is(ref.path) {
		return in.startProgram(ctx, ref, db)
	}
	file, err := in.loadFile(ctx, ref, db)
	if err != nil {
		return nil, err
	}
	if err := file.Ready(); err != nil {
		return nil, err
	}
	tracer, err := in.tracer(ctx)
	if err != nil {
		return nil, err
	}
	local := &host.Host{Runners: flow.Entrypoints(file.Runner), Store: db, Options: []synth.Option{synth.WithOrigin(ref.origin()), synth.WithTracer(tracer)}}
	local.Choices.Framework = func(name string) func(*synth.Agent) { return frameworks()[name] }
	local.Choices.Model = in.modelFinder()
	return local, nil
}

func (in *invocation) loadFile(ctx context.Context, ref targetRef, db journal.Store) (*agentfile.File, error) {
	file, err := agentfile.Load(ctx, shortPath(ref.path), agentfile.Options{Model: ref.model, Name: ref.name, Store: db, Progress: in.Err})
	if err != nil {
		return nil, err
	}
	in.cleanups = append(in.cleanups, file.Close)
	for _, warning := range file.Warnings {
		in.Say(console.Yellow, "Warning: %s", warning)
	}
	project, err := settings.Load(bundleRoot(ref.path))
	if err != nil {
		return nil, err
	}
	return file, in.addServices(file.Runner, project)
}

// shortPath returns a path from the working folder, if it lies within.
func shortPath(path string) string {
	dir, _ := os.Getwd()
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

const projectFile = "synth.toml"

// findTarget returns the agent file, or the main package's folder, that a path stands for.
func findTarget(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", console.Usage("A target is an agent file, a folder with one or with "+projectFile+", or a Go main package.", "there is no target %.200q", path)
	case filepath.Base(path) == projectFile:
		return projectTarget(path)
	case filepath.Ext(path) == ".go" && !info.IsDir():
		return filepath.Dir(path), nil
	case !info.IsDir():
		return path, nil
	}
	if _, err := os.Stat(filepath.Join(path, projectFile)); err == nil {
		return projectTarget(filepath.Join(path, projectFile))
	}
	return onlyAgentIn(path)
}

func projectTarget(path string) (string, error) {
	var project struct {
		Target string `toml:"target"`
	}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		err = toml.NewDecoder(utf8text.Reader(file)).Decode(&project)
	}
	if err != nil {
		return "", console.Usage(`It should hold a line such as target = "agent.yaml".`, "%s: %v", path, err)
	}
	target := filepath.Join(filepath.Dir(path), project.Target)
	if target == filepath.Dir(path) || target == filepath.Clean(path) {
		return onlyAgentIn(filepath.Dir(path))
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return onlyAgentIn(target)
	}
	if filepath.Ext(target) == ".go" {
		return filepath.Dir(target), nil
	}
	return target, nil
}

func onlyAgentIn(dir string) (string, error) {
	found := agentfile.Find(dir)
	usual := slices.IndexFunc(found, func(path string) bool {
		return strings.EqualFold(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "agent")
	})
	switch {
	case usual < 0 && program.Is(dir):
		return dir, nil
	case len(found) == 0:
		return "", console.Usage("Write one, or name the file.", "there is no agent file in %s, and no Go main package", dir)
	case len(found) > 1 && usual < 0:
		return "", console.Usage("Name one of them.", "%s has several agent files: %s", dir, strings.Join(found, ", "))
	}
	return found[max(0, usual)], nil
}

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/provider/local"
)

var errNoModel = errors.New("no model can be had")

// chooseModel takes the named model, or a configured provider, or the best local model that starts.
func (d demo) chooseModel(ctx context.Context) (llm.Model, error) {
	if size, ok := strings.CutPrefix(d.model, "local/"); ok {
		return d.startLocal(ctx, size)
	}
	config := provider.Config{Model: d.model}
	route, err := config.Route()
	if err == nil {
		fmt.Fprintf(d.out, "Using %s.\n", route)
		return provider.New(config)
	}
	if len(route.Skipped) == 0 {
		return nil, err
	}
	fmt.Fprintln(d.out, "No provider is configured, so an open model will run on this machine. It is downloaded once.")
	for _, size := range []string{"medium", "small", "tiny"} {
		model, err := d.startLocal(ctx, size)
		if err == nil || ctx.Err() != nil {
			return model, err
		}
		fmt.Fprintln(d.out, " ", explain(err))
		if errors.Is(err, errNoEngine) {
			break
		}
	}
	return nil, errNoModel
}

func (d demo) startLocal(ctx context.Context, size string) (llm.Model, error) {
	// The tiny model comes as safetensors, which only Ollama converts.
	if !installed("ollama") && (size == "tiny" || !installed("llama-server")) {
		if err := d.installOllama(ctx); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	server := &local.Server{Model: size, Progress: d.out}
	fmt.Fprintf(d.out, "Trying %s\n", server.Info().Name)
	if _, err := server.Start(ctx); err != nil {
		_ = server.Close()
		return nil, err
	}
	return server, nil
}

// fit adapts the agent to a model on this machine.
func (d demo) fit(agent *synth.Agent, server *local.Server) error {
	agent.Limits.IdleTimeout = 5 * time.Minute // a CPU reads a prompt slowly
	if server.Model != "tiny" {
		return nil
	}
	fmt.Fprintln(d.out, "This model is too small to choose a tool. Its call to read_file is forced, and a schema holds it to the files that exist.")
	names, err := fs.Glob(os.DirFS(d.dir), "*.*")
	if err != nil || len(names) == 0 {
		return cmp.Or(err, fmt.Errorf("%s holds no files to read", d.dir))
	}
	choices, err := json.Marshal(names)
	if err != nil {
		return err
	}
	kit := agent.Toolkits[0].Tools
	read := kit[slices.IndexFunc(kit, func(t synth.Tool) bool { return t.Name == "read_file" })]
	read.Description = "Read a file."
	read.Schema = fmt.Appendf(nil, `{"type":"object","properties":{"path":{"type":"string","enum":%s}},"required":["path"],"additionalProperties":false}`, choices)
	agent.Tools, agent.Toolkits = []synth.Tool{read}, nil
	agent.Instructions = "Answer in one sentence."
	agent.Settings = llm.Settings{Temperature: new(0.0), MaxTokens: 200}
	return nil
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

var errNoEngine = errors.New("neither Ollama nor llama.cpp is installed")

// installOllama prefers a package manager that can keep it in the user's cache
// folder, where it changes nothing else on the machine.
func (d demo) installOllama(ctx context.Context) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return fmt.Errorf("%w: %w", errNoEngine, err)
	}
	prefix := filepath.Join(cache, "synth", "ollama")
	if err := os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Join(prefix, "bin")); err != nil || installed("ollama") {
		return err
	}
	conda := []string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", "ollama=0.24.0=cpu*"}
	why := "there is no micromamba, mamba, conda or brew to install one"
	for _, manager := range []string{"micromamba", "mamba", "conda", "brew"} {
		if !installed(manager) {
			continue
		}
		cmd := exec.CommandContext(ctx, manager, conda...)
		if manager == "brew" {
			cmd.Args = []string{manager, "install", "ollama"}
		}
		fmt.Fprintf(d.out, "Installing Ollama: %s\n", strings.Join(cmd.Args, " "))
		cmd.Stdout, cmd.Stderr = d.out, d.out
		if cmd.Run() == nil && installed("ollama") {
			return nil
		}
		why = manager + " could not install Ollama"
	}
	return fmt.Errorf("%w, and %s", errNoEngine, why)
}

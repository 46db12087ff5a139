package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
)

// within returns an invocation with its own console and clean-ups.
func (in *invocation) within(c *console.Console) *invocation {
	if in.env == nil {
		in.env = dotEnv{}
	}
	return &invocation{Console: c, storeURL: in.storeURL, env: in.env, warnings: slices.Clip(in.warnings)}
}

// reopen reads a located target and its .env files afresh. It lasts until release, so
// that one version can end while the next runs.
func (in *invocation) reopen(ctx context.Context, c *console.Console, ref targetRef, db journal.Store) (target console.Target, release func(), err error) {
	load := in.within(c)
	if err = load.loadEnv("."); err == nil {
		_, err = load.locate(ref)
	}
	if err == nil {
		target, err = load.openTarget(ctx, ref, db)
	}
	if err != nil {
		load.cleanUp()
	}
	return target, load.cleanUp, err
}

// localSources lists the folders and embedded files of the packages that can be edited.
// Synth's own are left out, though a project may take them from a clone.
const localSources = `{{with .Module}}{{if or .Main (and .Replace (ne .Path "github.com/synth/synth"))}}{{.GoMod}}
{{$.Dir}}{{range $.EmbedFiles}}
{{$.Dir}}/{{.}}{{end}}{{end}}{{end}}`

// sourcesOf returns what a located target is made from.
func sourcesOf(ctx context.Context, path string) []string {
	here, _ := filepath.Abs(".env")
	sources := []string{path, here}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return append(append(sources, filepath.Join(filepath.Dir(path), ".env")), agentfile.Sources(ctx, path)...)
	}
	list := exec.CommandContext(ctx, "go", "list", "-e", "-deps", "-f", localSources, ".")
	list.Dir = path
	out, _ := list.Output() // the build reports what is wrong
	for line := range strings.Lines(string(out)) {
		sources = append(sources, filepath.Clean(strings.TrimSpace(line)))
	}
	return append(sources, filepath.Join(path, ".env"))
}

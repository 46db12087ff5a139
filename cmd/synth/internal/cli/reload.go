package cli

import (
	"context"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/watch"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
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

// A savedTarget is a target that is loaded again before an answer if its files have been saved, so
// that the rules which are saved while a person decides on a call judge that call.
type savedTarget struct {
	in  *invocation
	ref targetRef
	db  journal.Store

	mu       sync.Mutex
	current  console.Target
	loadedAt time.Time
}

// openSaved is openTarget for a command that waits for a person.
func (in *invocation) openSaved(ctx context.Context, ref targetRef, db journal.Store) (_ *savedTarget, err error) {
	t := &savedTarget{in: in, ref: ref, db: db, loadedAt: time.Now()}
	t.current, err = in.openTarget(ctx, ref, db)
	return t, err
}

func (t *savedTarget) Entrypoints(ctx context.Context) ([]synth.Spec, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current.Entrypoints(ctx)
}

func (t *savedTarget) Stream(ctx context.Context, req host.Request) iter.Seq2[synth.Event, error] {
	target, err := t.targetFor(ctx, req)
	if err != nil {
		return func(yield func(synth.Event, error) bool) { yield(synth.Event{Type: synth.EventDone}, err) }
	}
	return target.Stream(ctx, req)
}

// targetFor leaves earlier versions open until the command ends, since other runs may be using them.
func (t *savedTarget) targetFor(ctx context.Context, req host.Request) (console.Target, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if len(req.Answers) == 0 || !watch.SavedSince(t.loadedAt, sourcesOf(ctx, t.ref.path)...) {
		return t.current, nil
	}
	target, release, err := t.in.reopen(context.WithoutCancel(ctx), t.in.Console, t.ref, t.db)
	if err != nil {
		return nil, err
	}
	t.in.cleanups = append(t.in.cleanups, func() error { release(); return nil })
	t.current, t.loadedAt = target, now
	return target, nil
}

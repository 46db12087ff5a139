package fleet

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/test/testenv"
)

var plant = flag.Bool("plant", false, "compile the simulation with each planted bug, and see that it fails")

// Each bug replaces some text in a file of the engine.
var bugs = []struct{ name, file, text, with, promise string }{
	{"a write starts before its record is stored", "execute.go", "return inner, r.Flush(true)", "return inner, nil", "a write's start is stored first"},
	{"an open write runs again", "replay.go", "if step.End == nil && !step.Reopened &&", "if false && !step.Reopened &&", "a write is never repeated silently"},
	{"a message is taken twice", "inbox.go", "if r.tree.Received(message) {", "if false {", "signals come once each, in order"},
	{"a post is dropped", "inbox.go", "case json.Valid(post.Value):", "case !json.Valid(post.Value):", "message"},
	{"a sleep ends early", "wait.go", "case step.Wait.Expired(time.Now()):", "case step.Wait.Expired(time.Now().Add(time.Hour)):", "a sleep lasts its time"},
}

func TestTheSimulationCatchesPlantedBugs(t *testing.T) {
	for _, bug := range bugs {
		t.Run(bug.name, func(t *testing.T) {
			path := filepath.Join(testenv.Root(t), "internal", "engine", bug.file)
			source, err := os.ReadFile(path)
			if err != nil || strings.Count(string(source), bug.text) != 1 {
				t.Fatalf("%s no longer has %q once: %v", bug.file, bug.text, err)
			}
			if !*plant {
				return // compiling each takes too long for CI
			}
			dir := t.TempDir()
			changed, overlay := filepath.Join(dir, bug.file), filepath.Join(dir, "overlay.json")
			for name, data := range map[string][]byte{
				changed: []byte(strings.Replace(string(source), bug.text, bug.with, 1)),
				overlay: strictjson.Must(map[string]any{"Replace": map[string]string{path: changed}}),
			} {
				if err := os.WriteFile(name, data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", "KeepsItsPromises", ".").CombinedOutput()
			if err == nil || !strings.Contains(string(out), bug.promise) {
				t.Errorf("the simulation did not report %q: %v\n%s", bug.promise, err, out)
			}
		})
	}
}

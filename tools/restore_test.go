package tools

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

// runAndUndo makes the calls of a reply through every middleware, and returns the run once it is undone.
func runAndUndo(t *testing.T, k Kit, calls synthtest.Reply) *synth.Result {
	t.Helper()
	agent := &synth.Agent{
		Model: synthtest.Script(calls, synthtest.Say("done")), Toolkits: []synth.Toolkit{k.All()},
		Middleware: []synth.Middleware{Cache(1, time.Hour), RateLimit(1000, time.Second), Retry(2, 0), Timeout(time.Minute)},
	}
	store := synth.WithStore(journal.NewMemory())
	res := must(agent.Run(t.Context(), "go", store))
	for _, call := range res.ToolCalls {
		if call.Error != "" {
			t.Fatal(call.Error)
		}
	}
	return must(synth.UndoRun(t.Context(), agent, res.RunID, store))
}

func TestUndoRestoresTheBytes(t *testing.T) {
	const binary, text = "\xff\x00\r\nend", "\ufeffone\r\ntwo\r\n"
	k := folder(t, "binary", binary, "text", text, "empty", "")
	res := runAndUndo(t, k, synthtest.Call("write_file", args{"path": "binary", "content": "end"}).
		And("edit_file", args{"path": "text", "old_string": "two", "new_string": "2"}).
		And("write_file", args{"path": "text", "content": "other"}).
		And("write_file", args{"path": "empty", "content": "x"}).
		And("write_file", args{"path": "a/b/new", "content": "x"}))
	if len(res.Leftovers) > 0 || contentOf(k, "binary") != binary || contentOf(k, "text") != text {
		t.Errorf("left %v, %q and %q", res.Leftovers, contentOf(k, "binary"), contentOf(k, "text"))
	}
	if entries := must(os.ReadDir(k.Root)); len(entries) != 3 || must(os.Stat(filepath.Join(k.Root, "empty"))).Size() != 0 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAKeyIsNotKeptForUndo(t *testing.T) {
	const key = "sk-ant-0123456789abcdefghijklmnop"
	t.Setenv("ANTHROPIC_API_KEY", key)
	k := folder(t, "config", "key="+key+"\n")
	res := runAndUndo(t, k, synthtest.Call("write_file", args{"path": "config", "content": "none"}))
	if len(res.Leftovers) != 1 || !strings.Contains(res.Leftovers[0].Error, "ANTHROPIC_API_KEY") {
		t.Errorf("left %v", res.Leftovers)
	}
}

func TestARestorationGivesBackAnyContent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	content := func() string {
		data := make([]byte, random.IntN(8))
		for i := range data {
			data[i] = "ab\n"[random.IntN(3)]
		}
		return string(data)
	}
	for range 5000 {
		before, after := content(), content()
		r := restorationOf(t.Context(), before, after)
		if got := after[:r.Head] + string(r.Middle) + after[len(after)-r.Tail:]; got != before || r.Head+r.Tail > len(after) {
			t.Fatalf("%q to %q and back gives %q", before, after, got)
		}
	}
}

func TestMiddlewareKeepsTheShellInterruptible(t *testing.T) {
	for i, wrap := range []synth.Middleware{Log(nil), Cache(1, 0), RateLimit(1, 1), Retry(1, 0), Timeout(1)} {
		if !wrap(shellTool(Kit{})).Interruptible {
			t.Errorf("middleware %d loses it", i)
		}
	}
}

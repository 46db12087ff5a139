package tools

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func TestAResumedRunIsToldWhichOfItsFilesChanged(t *testing.T) {
	k := folder(t, "edited", "a\n")
	write := func(name string) args { return args{"path": name, "content": "x"} }
	model := synthtest.Script(
		synthtest.Call("write_file", write("kept")).And("write_file", write("gone")).
			And("edit_file", args{"path": "edited", "old_string": "a", "new_string": "b"}),
		synthtest.Call("glob", args{"pattern": "*"}),
		synthtest.Say("done"),
	)
	agent := &synth.Agent{Model: model, Toolkits: []synth.Toolkit{k.All()}, Permissions: must(Permissions{Ask: []string{"glob"}}.Policy())}
	store := synth.WithStore(journal.NewMemory())
	res, err := agent.Run(t.Context(), "go", store)
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	check(t, os.Remove(filepath.Join(k.Root, "gone")))
	check(t, os.WriteFile(filepath.Join(k.Root, "edited"), []byte("other"), 0o644))
	must(synth.Resume(t.Context(), agent, res.RunID, store, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve})))

	var sent strings.Builder
	for _, m := range model.LastRequest().Messages {
		sent.WriteString(m.Text())
	}
	if !strings.Contains(sent.String(), "\n- edited\n- gone (deleted)") || strings.Contains(sent.String(), "- kept") {
		t.Errorf("the model was told %q", &sent)
	}
}

func TestAskedCommandsWaitAndRefusalsReachTheModel(t *testing.T) {
	k := folder(t)
	k.Shell = &Shell{}
	shell := func(command string) synthtest.Reply { return synthtest.Call("shell", args{"command": command}) }
	agent := &synth.Agent{
		Model:       synthtest.Script(shell("ls; rm x"), shell("ls && touch first"), shell("ls && touch second"), synthtest.Say("done")),
		Toolkits:    []synth.Toolkit{k.All()},
		Permissions: must(Permissions{Allow: []string{"shell(ls)"}, Deny: []string{"shell(rm)"}}.Policy()),
	}
	wantFiles := func(want int) {
		t.Helper()
		if entries := must(os.ReadDir(k.Root)); len(entries) != want {
			t.Fatalf("got %v, want %d files", entries, want)
		}
	}
	store := synth.WithStore(journal.NewMemory())
	res, err := agent.Run(t.Context(), "go", store)
	if !errors.Is(err, synth.ErrPaused) || !strings.Contains(res.ToolCalls[0].Error, "deny: shell(rm)") {
		t.Fatalf("got %+v, %v", res, err)
	}
	wantFiles(0)

	// An approval covers only the command that was shown.
	res, err = synth.Resume(t.Context(), agent, res.RunID, store, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	wantFiles(1)
	res = must(synth.Resume(t.Context(), agent, res.RunID, store, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Reject})))
	if wantFiles(1); res.Text != "done" || res.ToolCalls[2].Error == "" {
		t.Errorf("got %+v", res)
	}
}

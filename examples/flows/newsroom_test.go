package main

import (
	"cmp"
	"context"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/synthtest"
)

func TestEveryEntrypoint(t *testing.T) {
	say := synthtest.Say
	for name, c := range map[string]struct {
		input, want string
		children    int
		script      []synthtest.Reply
	}{
		"delegate": {"Is it true?", "Yes.", 1, []synthtest.Reply{synthtest.Call("checker", `{"input": "The bridge."}`), say("Yes."), say("None.")}},
		"handoff":  {"Cancel it.", "Done.", 1, []synthtest.Reply{synthtest.Call("transfer_to_subscriptions", nil), say("unused"), say("Done.")}},
		"pipeline": {"Notes", "## french\n\nNotes\n\n## german\n\nNotes", 2, nil},
		"map":      {`["a", "b", "c"]`, `["a","b","c"]`, 3, nil},
		"team":     {"Story", "Story", 3, nil},
		"graph":    {"Notes", "Second.", 4, []synthtest.Reply{say("First."), say("Shorter."), say("Second."), say("READY")}},
		"correct":  {`{"article": 7, "text": "Tuesday."}`, "Article 7 now ends: Correction: Tuesday.", 0, nil},
	} {
		system, err := newsroom(synthtest.Script(c.script...))
		if err != nil {
			t.Fatal(err)
		}
		entrypoints := map[string]synth.Runner{}
		for _, r := range flow.Entrypoints(system) {
			entrypoints[r.Describe().Name] = r
		}
		res, err := synth.Run(t.Context(), entrypoints[name], c.input, synth.WithApprover(approve))
		if err != nil || res.Text != c.want || len(res.Children) != c.children {
			t.Errorf("%s: got %+v, %v", name, res, err)
		}
	}
}

func approve(context.Context, synth.Pending) (synth.Answer, error) {
	return synth.Answer{Action: synth.Approve}, nil
}

func TestTheSameAsAFile(t *testing.T) {
	file, err := agentfile.Load(t.Context(), "newsroom.yaml", agentfile.Options{Model: "test"})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	want := []string{"## french\n\nREADY\n\n## german\n\nREADY", "READY", "READY"}
	for i, r := range file.Runner.Describe().Members {
		if res, err := synth.Run(t.Context(), r, "READY", synth.WithApprover(approve)); err != nil || res.Text != want[i] {
			t.Errorf("%s: got %+v, %v", r.Describe().Name, res, err)
		}
	}
}

func TestEachEntrypointSurvivesACrashAtAnyMoment(t *testing.T) {
	entrypoints := func() []synth.Runner {
		system, err := newsroom(synthtest.Script()) // which repeats its input
		if err != nil {
			t.Fatal(err)
		}
		return flow.Entrypoints(system)
	}
	for i, entrypoint := range entrypoints() {
		name := entrypoint.Describe().Name
		input := cmp.Or(map[string]string{
			"delegate": `{"tool": "checker", "input": {"input": "The bridge."}}`, "handoff": `{"tool": "transfer_to_subscriptions", "input": {}}`,
			"map": `["a", "b"]`, "correct": `{"article": 7, "text": "Tuesday."}`,
		}[name], "READY")
		t.Run(name, synthtest.Crash{Runner: func(*synthtest.World) synth.Runner { return entrypoints()[i] }, Input: input}.Test)
	}
}

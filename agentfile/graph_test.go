package agentfile_test

import (
	"errors"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

func TestAGraphKeepsAttachedFilesAndAnswersThatAreNotEdited(t *testing.T) {
	file, err := load(t, `model: test
graph:
  pause_before: d
  nodes: [{name: a, input: "read {{input}}"}, {name: b, input: B}, {name: c, input: C}, {name: d, input: "{{b}}+{{c}}+{{a}}"}]
  edges: [{from: a, to: b}, {from: b, to: c}, {from: c, to: d}]`)
	if err != nil {
		t.Fatal(err)
	}
	db := synth.WithStore(journal.NewMemory())
	res, err := synth.Run(t.Context(), file.Runner, []llm.Part{llm.Text("this"), llm.File("a.txt", "text/plain", []byte("x"))}, db)
	if !errors.Is(err, synth.ErrPaused) || len(res.Children[0].Input.Files) != 1 || len(res.Children[1].Input.Files) != 0 {
		t.Fatalf("got %v, and the first node had %+v", err, res.Children[0].Input)
	}
	edit := synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: `{"answers": {"c": "better", "a": null}}`}
	res, err = synth.Resume(t.Context(), file.Runner, res.RunID, db, synth.WithAnswers(edit))
	if err != nil || res.Text != "B+better+" {
		t.Errorf("got %q, %v", res.Text, err)
	}
}

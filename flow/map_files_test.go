package flow_test

import (
	"context"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/llm"
)

type fileCounter struct{}

func (fileCounter) Describe() synth.Spec { return synth.Spec{Name: "count", Kind: "func"} }

func (fileCounter) Execute(_ context.Context, in synth.Value) (synth.Value, error) {
	return synth.Value{JSON: []byte{byte('0' + len(in.Files))}}, nil
}

func TestEachItemOfAMapGetsTheFiles(t *testing.T) {
	in := synth.Value{JSON: []byte(`["a","b"]`), Files: []llm.Part{llm.File("a.txt", "text/plain", []byte("x"))}}
	res, err := synth.Run(t.Context(), &flow.Map{Each: fileCounter{}}, in)
	if err != nil || string(res.Output) != "[1,1]" {
		t.Errorf("got %s, %v", res.Output, err)
	}
}

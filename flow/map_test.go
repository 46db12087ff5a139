package flow_test

import (
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/synthtest"
)

func TestMapTakesAnArrayFromACodeFence(t *testing.T) {
	planner := &synth.Agent{Name: "planner", Model: synthtest.Script(synthtest.Say("The topics:\n```json\n[\"cats\", \"dogs\"]\n```"))}
	echo := &synth.Agent{Name: "echo", Model: synthtest.Script()}
	res, err := synth.Run(t.Context(), &flow.Pipeline{Stages: []synth.Runner{planner, &flow.Map{Each: echo}}}, "Plan.")
	if err != nil {
		t.Fatal(err)
	}
	if got := string(res.Output); got != `["cats","dogs"]` {
		t.Errorf("got %s", got)
	}
}

package tools

import (
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/synthtest"
)

func TestAnAgentSleepsAndWaitsForDays(t *testing.T) {
	const day = 24 * time.Hour
	model := synthtest.Script(
		synthtest.Call("sleep", args{"seconds": 86400}),
		synthtest.Call("sleep", args{"until": "2000-01-04T01:00:00+01:00"}),
		synthtest.Call("wait_for_signal", args{"name": "parcel", "timeout_seconds": 86400}),
		synthtest.Call("wait_for_signal", args{"name": "parcel"}),
		synthtest.Call("sleep", args{}).And("sleep", args{"until": "soon"}).And("wait_for_signal", args{"name": "a/b"}),
		synthtest.Say("done"),
	)
	agent := &synth.Agent{Model: model, Toolkits: []synth.Toolkit{must(Kit{}.Only("sleep", "wait_for_signal"))}}
	synthtest.SkipTime(t, agent, "go", func(t *testing.T, run *synthtest.Timeline) {
		if _, err := run.Finish(); run.Elapsed() != 4*day {
			t.Fatalf("it stopped after %v: %v", run.Elapsed(), err)
		}
		run.Signal("parcel", args{"grams": 900})
		check(t, run.Err)
		for i, want := range []string{"over", "over", `{"timed_out":true}`, `"value":{"grams":900}`, "either", "its zone", "slash"} {
			if call := run.Result.ToolCalls[i]; !strings.Contains(call.Result+call.Error, want) {
				t.Errorf("call %d gave %q, %q; want %q", i, call.Result, call.Error, want)
			}
		}
	})
}

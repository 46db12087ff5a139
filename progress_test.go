package synth_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/synthtest"
)

func TestProgressIsMaskedAndWithheldUnderAGuard(t *testing.T) {
	t.Setenv("BUILD_API_KEY", "first-line-of-the-key\nsecond-line-of-the-key")
	build := synth.NewTool("build", "Build it.", func(ctx context.Context, _ struct{}) (string, error) {
		out := synth.Progress(ctx)
		for _, piece := range []string{"step 1\nkey: first-line", "-of-the-key\n", "second-line-of-the-key\n"} {
			fmt.Fprint(out, piece)
		}
		return "built", nil
	})
	guard := synth.Guard{Name: "results", On: synth.OnToolResult, Check: func(context.Context, *synth.Check) error { return nil }}
	for want, guards := range map[string][]synth.Guard{"step 1\nkey: [secret: BUILD_API_KEY]\n[secret: BUILD_API_KEY]\n": nil, "": {guard}} {
		agent := &synth.Agent{Model: synthtest.Script(synthtest.Call("build", nil), synthtest.Say("Done.")), Tools: []synth.Tool{build}, Guards: guards}
		var got string
		for ev, err := range agent.Stream(t.Context(), "Build.") {
			if err != nil {
				t.Fatal(err)
			}
			if ev.Type == synth.EventToolOutput {
				got += ev.Text
			}
		}
		if got != want {
			t.Errorf("the output is %q, want %q", got, want)
		}
	}
}

package synth_test

import (
	"context"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestGuardsBindARunWithAnIDOfItsOwn(t *testing.T) {
	costly := synthtest.Call("pay", nil)
	costly.Usage = llm.Usage{Input: 500}
	for name, test := range map[string]struct {
		guard synth.Guard
		paid  int
	}{
		"on calls": {guard.ForbidTools("pay"), 0},
		"a budget": {guard.MaxTokens(100), 1},
	} {
		t.Run(name, func(t *testing.T) {
			var calls tally
			child, _ := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write)}, costly, synthtest.Say("paid"))
			parent := job(func(ctx context.Context) error {
				_, err := child.Run(ctx, "pay", synth.WithRunID("child"), synth.WithStore(journal.NewMemory()))
				return err
			})
			parent.Guards = []synth.Guard{test.guard}
			_, err := parent.Run(t.Context(), "go")
			if requireKind(t, err, synth.ErrGuard); calls.of("pay") != test.paid {
				t.Errorf("paid %d times", calls.of("pay"))
			}
		})
	}
}

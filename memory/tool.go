package memory

import (
	"context"
	"errors"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// scopedTool makes a tool that works in the run's scope. A fault that the model
// cannot mend ends the run, which can resume.
func scopedTool[In, Out any](scope Scope, name, description string, effect synth.Effect, fn func(ctx context.Context, scope string, in In) (Out, error)) synth.Tool {
	return synth.NewTool(name, description, func(ctx context.Context, in In) (out Out, _ error) {
		within, err := scope.of(ctx)
		if err == nil {
			out, err = fn(ctx, within, in)
		}
		for _, kind := range []error{synth.ErrConfig, journal.ErrConfig, journal.ErrStore, llm.ErrConfig, llm.ErrAuth} {
			if errors.Is(err, kind) {
				return out, synth.Fatal(err)
			}
		}
		return out, err
	}, effect)
}

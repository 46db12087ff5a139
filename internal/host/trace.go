package host

import (
	"context"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// Follow has a tracer, which may be nil, export a run that another process drives while it works.
func Follow(ctx context.Context, tracer synth.Tracer, store journal.Store, runID string) (stop func()) {
	live, ok := tracer.(synth.LiveTracer)
	if !ok {
		return func() {}
	}
	return live.Follow(runID, func(from int64) ([]journal.Record, error) { return store.Read(ctx, runID, from, 0) })
}

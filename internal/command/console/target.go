package console

import (
	"context"
	"iter"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
)

// A Target runs entrypoints, in this process or another. Commands know only this.
// A [host.Host] is the one for this process.
type Target interface {
	// Entrypoints describes what can be run.
	Entrypoints(ctx context.Context) ([]synth.Spec, error)
	// Stream is synth.Stream: its last event has the Result, if the run started.
	Stream(ctx context.Context, req host.Request) iter.Seq2[synth.Event, error]
}

// QueueUndo marks a run to be undone, but only if the target has its entrypoint, since
// the run never goes forward again. Driving the request then undoes it.
func QueueUndo(ctx context.Context, target Target, db journal.Store, req host.Request) error {
	specs, err := target.Entrypoints(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(specs, func(spec synth.Spec) bool { return spec.Name == req.Agent }) {
		return Usage("Use the target that the run belongs to.", "the target has no entrypoint %q", req.Agent)
	}
	_, err = synth.QueueUndo(ctx, db, req.RunID)
	return err
}

package console

import (
	"context"
	"iter"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
)

// A Target runs entrypoints, in this process or another. Commands know only this.
// A [host.Host] is the one for this process.
type Target interface {
	// Entrypoints describes what can be run.
	Entrypoints(ctx context.Context) ([]synth.Spec, error)
	// Stream is synth.Stream: its last event has the Result, if the run started.
	Stream(ctx context.Context, req host.Request) iter.Seq2[synth.Event, error]
}

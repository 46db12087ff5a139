package synth

import (
	"context"
	"slices"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A Tracer exports runs. Package trace/otlp has one for OpenTelemetry.
type Tracer interface {
	// Parent returns the traceparent of the span in ctx, if any, for a new run's [Origin].
	Parent(ctx context.Context) string
	// Export is given the Result each time that the run stops. It must not block, or
	// change the Result, which is the caller's once Export returns.
	Export(res *Result)
}

// A LiveTracer is a [Tracer] that also exports a run while it works.
type LiveTracer interface {
	Tracer
	// Follow is called when a run starts or resumes, and must not block. The read function returns
	// the run's records starting at number from, and may be called from any goroutine. The returned
	// stop function is called when the run stops, after any call of Export.
	Follow(runID string, read func(from int64) ([]journal.Record, error)) (stop func())
}

// WithTracer exports the run to t each time that the run stops.
func WithTracer(t Tracer) Option { return func(o *options) { o.tracer = t } }

// storedRecords returns the run's records from a number on, once its store has them.
func (r *run) storedRecords(from int64) (records []journal.Record, _ error) {
	r.Inspect(func(t *record.Tree) { records = slices.Clip(t.Records[min(from-1, t.Seq()):]) })
	if err := r.Flush(false); err != nil {
		return nil, err
	}
	return records, nil
}

package engine

import (
	"context"
	"errors"
	"time"

	"github.com/synth/synth/internal/record"
)

// This file keeps a run that is being stopped from leaving writes in doubt. Once its
// context has ended no write starts, and those that are open get time to finish.

// writeGrace is how long an open write may go on after its context has been cancelled.
const writeGrace = 10 * time.Second

var errDraining = errors.New("the worker is shutting down")

// draining reports whether the run's worker has begun to shut down.
func (r *Run) draining() bool {
	select {
	case <-r.config.Draining:
		return true
	default:
		return false
	}
}

// writeContext returns the context for the body of a write. It ends some time after ctx
// is cancelled, but at once when a deadline of ctx passes.
func (r *Run) writeContext(ctx context.Context, p *Plan) (context.Context, func()) {
	own, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() {
		r.waitOutGrace(own, ctx, p)
		cancel(context.Cause(ctx))
	})
	release := func() {
		stopWatching()
		cancel(nil)
	}
	deadline, ok := ctx.Deadline()
	if !ok {
		return own, release
	}
	timed, cancelTimed := context.WithDeadline(own, deadline)
	return timed, func() {
		cancelTimed()
		release()
	}
}

// waitOutGrace returns when a write must be cut, or has ended. Own is its context, and cancelled is its parent's.
func (r *Run) waitOutGrace(own, cancelled context.Context, p *Plan) {
	r.mu.Lock()
	patience := r.patience
	r.mu.Unlock()
	if patience != nil && errors.Is(context.Cause(cancelled), ErrSuperseded) {
		select {
		case <-own.Done():
		case <-patience.ctx.Done():
		}
	}
	var limit <-chan time.Time
	var workerEnded <-chan struct{}
	switch {
	case errors.Is(cancelled.Err(), context.DeadlineExceeded), r.halted.Load() != nil && r.Context().Err() != nil:
		return // it timed out, or its end could not be recorded anyway
	case r.draining():
		workerEnded = r.caller.Done() // the worker decides how long it drains
	case p.Interruptible:
		return
	default:
		limit = time.After(writeGrace)
	}
	select {
	case <-own.Done():
	case <-limit:
	case <-workerEnded:
	}
}

// raiseDoubts gives a pending item to each write that is still open when a run stops
// for good or fails, since no code will come to it again to raise one. The caller holds r.mu.
func (r *Run) raiseDoubts() {
	for _, write := range r.tree.OpenWrites() {
		doubt := doubtOf(write, "the run ended while it was running")
		key, start := r.config.Owner.DoubtItem(doubt)
		if r.tree.Step(key) == nil {
			r.appendStep(key, start)
		}
	}
}

func doubtOf(write *record.Step, why string) Doubt {
	return Doubt{Plan: Plan{Key: write.Key, Start: write.Start}, Label: write.Label(), Input: write.Input, Attempt: write.Attempts, Why: why}
}

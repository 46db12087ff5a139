package engine

import (
	"context"
	"errors"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A pass is the state of one call of the run's code.
type pass struct {
	// woken is set if a step that paused in this pass has since got its message.
	woken bool
	// held is the key of the first new write that had to wait for a recorded one.
	// While it is set, steps are replayed but none starts.
	held string
	// heldContexts are the contexts of the steps that were refused since then.
	heldContexts []context.Context
	// cancelsOnPause is set if a pause has made the code cancel a context, as an errgroup does.
	cancelsOnPause bool
	// probe is set in a pass that only looks for a recorded write.
	probe *probe
}

// A visit is what the engine knows of a step besides its records.
type visit struct {
	// met is set if the code has come to the step in any pass since the run was claimed.
	met bool
	// stands is set for an outdated waiting step whose end was found to be history.
	stands bool

	// The other fields describe the present pass.

	// recorded is set if the step was in the journal when the pass began.
	recorded bool
	// reached is set once the code has come to the step.
	reached bool
	// blocked counts the steps at or below this one that have paused.
	blocked int
	// names counts the uses of each name that was given to [Scope.Unique].
	names map[string]int
}

// Drive runs the code of a run until it ends, pauses or fails, and durably records
// which. The error is the run's: nil, a pause, or whatever stopped it. Stored is false
// if the status could not be stored, and the run is then interrupted.
//
// Code is called once for each pass. It executes one step, the root, in the scope that it is given.
func (r *Run) Drive(code func(top Scope) error) (stored bool, _ error) {
	r.mu.Lock()
	r.appendStatus(&record.Status{Status: journal.Running, Retry: r.tree.Retries()})
	r.owed = recordedWrites(r.tree.Root)
	r.beginPass(pass{})
	r.mu.Unlock()
	for {
		err := code(Scope{Context: r.ctx, run: r, policy: r.config.Policy, canPause: true})
		if status := r.endPass(err); status != nil {
			return r.conclude(status)
		}
	}
}

// beginPass forgets what the last pass reached. The caller holds r.mu.
func (r *Run) beginPass(next pass) {
	r.pass = next
	for i := range r.visits {
		r.visits[i] = visit{met: r.visits[i].met, stands: r.visits[i].stands, recorded: true}
	}
}

// endPass either begins another pass and returns nil, or records and returns the run's status.
// A paused status carries the pause as its error, though that is not stored.
func (r *Run) endPass(err error) *record.Status {
	if halted := r.halted.Load(); halted != nil {
		err = halted
	} else if err != nil && errors.Is(context.Cause(r.ctx), ErrCancelled) {
		err = ErrCancelled
	}
	var failure *fault.Error
	if err != nil {
		failure = record.Flatten(err)
	}
	cancelledByPause := r.cancelledByPause()

	r.mu.Lock()
	defer r.mu.Unlock()
	paused := failure != nil && failure.Kind == fault.Paused
	if paused && r.pass.held != "" {
		next, diverged := r.passAfterHold(cancelledByPause)
		if diverged == nil {
			r.beginPass(next)
			return nil
		}
		failure, paused = diverged, false
	}
	if paused && r.pass.woken {
		r.beginPass(pass{})
		return nil
	}
	status := r.statusAfter(failure)
	r.appendStatus(status)
	r.closed = true
	return &record.Status{Status: status.Status, Error: failure}
}

// statusAfter returns the status of a run whose code returned failure. The caller holds r.mu.
func (r *Run) statusAfter(failure *fault.Error) *record.Status {
	contextEnded := r.ctx.Err() != nil
	switch {
	case failure == nil:
		return &record.Status{Status: journal.Done}
	case failure.Kind == fault.Paused:
		status := &record.Status{Status: journal.Paused}
		for _, step := range r.tree.Root.Waiting() {
			if r.visits[step.Index].reached {
				status.Waiting = append(status.Waiting, step.Key)
			}
		}
		return status
	case contextEnded && failure.Kind == fault.Cancelled:
		return &record.Status{Status: journal.Cancelled, Error: failure}
	case contextEnded && failure.Kind == fault.Interrupted:
		return &record.Status{Status: journal.Interrupted, Error: failure}
	}
	return &record.Status{Status: journal.Failed, Error: failure}
}

// conclude stores the run's last records.
func (r *Run) conclude(status *record.Status) (stored bool, _ error) {
	if err := r.log.flush(true); err != nil {
		failure := storeError(err)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.tree.State = record.Status{Status: journal.Interrupted, Error: failure}
		return false, failure
	}
	if status.Error != nil {
		return true, status.Error
	}
	return true, nil
}

package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/jitter"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A pass is the state of one call of the run's code.
type pass struct {
	// woken is set if a message has come in this pass that a paused step waits for, or that the code may look for.
	woken bool
	// cancelled lists the steps that the code has cancelled, and whose errors are not recorded.
	cancelled []cancelledStep
	// held is the key of the first new write that had to wait for a recorded one.
	// While it is set, steps are replayed but none starts.
	held string
	// heldContexts are the contexts of the steps that have paused since then.
	heldContexts []context.Context
	// cancelsOnPause is set if a pause has made the code cancel a context, as an errgroup does.
	cancelsOnPause bool
	// probe is set in a pass that replays an earlier state of the journal.
	probe *probe
}

// A visit is what the engine knows of a step besides its records.
type visit struct {
	lasting
	// recorded is set if the step was in the journal when the pass began.
	recorded bool
	// reached is set once the code has come to the step in this pass.
	reached bool
	// blocked counts the steps at or below this one that have paused in this pass.
	blocked int
	// names counts the uses of each name that was given to [Scope.Unique].
	names map[string]int
	// kept is what was given to [Scope.Keep].
	kept json.RawMessage
}

// lasting is the part of a visit that outlives a pass.
type lasting struct {
	// met is set if the code has come to the step in any pass since the run was claimed.
	met bool
	// stands is set for an outdated waiting step whose end was found to be history.
	stands bool
	// suspect is set for a write in a finished group that may have been moved out of it.
	suspect bool
}

// Drive runs the code of a run until it ends, pauses or fails, and durably records
// which. The error is the run's: nil, a pause, or whatever stopped it. Stored is false
// if the status could not be stored, and the run is then interrupted.
//
// Code is called once for each pass. It executes one step, the root, in the scope that it is given.
func (r *Run) Drive(code func(top Scope) error) (stored bool, _ error) {
	r.mu.Lock()
	before := r.tree.State
	r.appendStatus(&record.Status{Status: journal.Running, Retry: r.tree.Retries()})
	r.indexWrites()
	if r.rehearsal {
		r.beginPass(pass{held: r.tree.Header.Entry})
	} else {
		r.beginPass(pass{})
	}
	r.mu.Unlock()
	for {
		if status := r.endPass(code(r.top()), &before); status != nil {
			return r.conclude(status)
		}
	}
}

func (r *Run) top() Scope {
	return Scope{Context: r.Context(), run: r, policy: r.config.Policy, canPause: true}
}

// beginPass forgets what the last pass reached. The caller holds r.mu.
func (r *Run) beginPass(next pass) {
	r.pass = next
	for i := range r.visits {
		r.visits[i] = visit{lasting: r.visits[i].lasting, recorded: true}
	}
}

// endPass either begins another pass and returns nil, or records the run's status and
// returns it with the error for the caller. Before is the status that the run resumed from.
func (r *Run) endPass(err error, before *record.Status) *record.Status {
	if halted := r.halted.Load(); halted != nil {
		err = halted
	} else if cause := context.Cause(r.Context()); err != nil && (errors.Is(cause, ErrCancelled) || errors.Is(cause, ErrSuperseded)) {
		err = cause
	}
	var failure *fault.Error
	if err != nil {
		failure = record.Flatten(err)
	}
	cancelledByPause := r.cancelledByPause()

	r.mu.Lock()
	defer r.unlock()
	paused := failure != nil && failure.Kind == fault.Paused
	if paused && r.pass.held != "" && (!r.rehearsal || r.lastOwed() != nil) {
		next, diverged := r.passAfterHold(cancelledByPause)
		if diverged == nil {
			r.beginPass(next)
			return nil
		}
		failure, paused = diverged, false
	}
	if paused && r.pass.woken && !r.rehearsal {
		r.beginPass(pass{})
		return nil
	}
	status := r.statusAfter(failure, before)
	if status.Status == journal.Waiting && failure.Kind != fault.Paused {
		failure = fault.New(fault.Paused, failure.Component, failure.Suggestion, "the run waits to be tried again: %s", failure.Message)
	}
	r.appendStop(status)
	r.closed = true
	return &record.Status{Status: status.Status, Error: failure}
}

// SeparateRun is the component of the error with which a run fails when a separate run within it pauses.
const SeparateRun = "separate run"

// statusAfter returns the status of a run whose code returned failure. The caller holds r.mu.
func (r *Run) statusAfter(failure *fault.Error, before *record.Status) *record.Status {
	contextEnded := r.Context().Err() != nil
	switch {
	case failure == nil && r.tree.Undoing:
		return &record.Status{Status: journal.Undone, Error: r.tree.UndoCause}
	case failure == nil:
		return &record.Status{Status: journal.Done}
	case failure.Kind == fault.Paused:
		return r.pausedStatus()
	case contextEnded && failure.Kind == fault.Cancelled:
		return r.orUndo(&record.Status{Status: journal.Cancelled, Error: failure})
	case contextEnded && failure.Kind == fault.Interrupted:
		return &record.Status{Status: journal.Interrupted, Error: failure}
	}
	if retry := r.retryStatus(failure, before); retry != nil {
		return retry
	}
	failed := &record.Status{Status: journal.Failed, Error: failure}
	if r.halted.Load() != nil || failure.Kind == fault.Diverged || failure.Kind == fault.Crash || failure.Component == SeparateRun {
		return failed // the code or the store is at fault, or a person is needed, and the work can still be finished
	}
	return r.orUndo(failed)
}

// pausedStatus returns the status of a run whose code has paused: paused if it needs a
// person, and otherwise waiting. The caller holds r.mu.
func (r *Run) pausedStatus() *record.Status {
	status := &record.Status{Status: journal.Paused}
	waiting := slices.DeleteFunc(r.tree.Waiting(), func(step *record.Step) bool { return !r.visits[step.Index].reached })
	if len(waiting) > 0 && !slices.ContainsFunc(waiting, func(step *record.Step) bool { return step.Person }) {
		status.Status = journal.Waiting
	}
	status.Waiting = keysOf(waiting)
	return status
}

// orUndo returns status, or in its place one that queues the run to be undone, if the run
// asked for that. The caller holds r.mu.
func (r *Run) orUndo(status *record.Status) *record.Status {
	if !r.tree.Header.UndoOnFailure || r.tree.Undoing || IsSuperseded(status) {
		return status
	}
	return &record.Status{Status: journal.Queued, Error: status.Error, Undo: true}
}

// The delay before a run is tried again is half the time that its fault has lasted, within these bounds.
const (
	shortestRetryDelay = time.Second
	longestRetryDelay  = time.Minute
)

// retryStatus returns the status of a run that waits for a fault to pass, or nil if it
// has failed. The caller holds r.mu.
func (r *Run) retryStatus(failure *fault.Error, before *record.Status) *record.Status {
	if r.config.RetryFor <= 0 || !record.CauseOf(failure).Transient {
		return nil
	}
	now := time.Now().UTC()
	since := before.FailingSince
	if since.IsZero() || r.progressed {
		since = now
	}
	lasted := now.Sub(since)
	if lasted >= r.config.RetryFor {
		return nil
	}
	delay := min(max(lasted/2, shortestRetryDelay), longestRetryDelay)
	delay -= jitter.Below(delay / 4)
	return &record.Status{Status: journal.Waiting, Error: failure, Wake: now.Add(delay), FailingSince: since}
}

// appendStop records a status with which the run stops. The caller holds r.mu, and releases it with unlock.
func (r *Run) appendStop(status *record.Status) {
	if status.Status.Final() || status.Status == journal.Failed {
		r.raiseDoubts()
	}
	r.appendStatus(status)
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

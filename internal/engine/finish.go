package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
)

// This file decides what the return of a step's body means.

// A verdict classifies what a body returned. Making one calls the methods of the
// body's error, so it is done before the run's lock is taken.
type verdict struct {
	// failure is the error to record, if the step ends.
	failure *fault.Error
	// cut is set if the step's context ended, and the outcome is not the body's own.
	cut bool
	// stop is set if the step was cut by anything but its own timeout.
	stop error
	// doubt says why the outcome of a write is unknown.
	doubt string
	// ownFailure is set if the error wraps that of a step below, and no pause.
	ownFailure bool
}

// judge classifies the error of a body that ran in inner, a child of s.
func (s *Scope) judge(inner *Scope, p *Plan, err error) (v verdict) {
	r, group := s.run, p.Effect == record.Group
	if err != nil {
		v.failure = recordable(err, p)
		v.ownFailure = len(record.CauseOf(v.failure).From) > 0 && !errors.Is(err, fault.Paused)
	}
	runEnded := r.Context().Err() != nil && !s.inWrite
	// The end of the run's context reaches the contexts below it a moment later.
	ended := inner.Err() != nil || runEnded && (group || errors.Is(err, fault.Interrupted))
	switch {
	case !ended:
	case !group:
		v.cut = err != nil
	case v.ownFailure && !runEnded && !errors.Is(err, fault.Interrupted):
		// A child had failed anyway, so the group's failure is real.
	default:
		v.cut = true // a group may have passed over the error of a step, so not even its success counts
	}
	if p.Effect == record.Write {
		v.doubt = doubtAfter(inner, p, err, v)
	}
	switch {
	case !v.cut:
	case s.Err() != nil || !timedOut(inner):
		v.stop = r.Stopped(inner)
	case !record.RulesOf(p.Kind).Metered:
		v.failure = timeoutError(inner, p)
	}
	return v
}

// finish records how a step ended, unless it stays open. If the step is a write whose
// outcome is unknown, finish says why in doubt.
func (s *Scope) finish(inner *Scope, p *Plan, end *record.End, err error) (_ Outcome, doubt string, _ error) {
	r, step := s.run, inner.step
	open := Outcome{Step: step}
	group := p.Effect == record.Group
	v := s.judge(inner, p, err)

	r.mu.Lock()
	blocked := r.visits[step.Index].blocked
	switch {
	case r.closed || r.halted.Load() != nil && (err != nil || group):
		r.mu.Unlock()
		return open, "", cmp.Or(r.Stopped(inner), error(ErrCancelled))
	case step.Metered:
		// Failed and cancelled attempts are recorded too, so that their usage is counted.
	case blocked > 0 && (v.cut || !v.ownFailure):
		// Code cannot swallow a pause: the step stays open until what it waits for has come.
		r.mu.Unlock()
		return open, "", cmp.Or(r.Stopped(r.Context()), pauseError(blocked))
	case v.doubt != "":
		r.mu.Unlock()
		if stop := r.Stopped(r.Context()); stop != nil {
			return open, "", stop // the write stays open, so a resume finds it in doubt
		}
		return open, v.doubt, nil
	case v.stop != nil:
		r.mu.Unlock()
		s.noteCancelled(inner, p, v.stop)
		return open, "", v.stop
	}
	if end == nil || v.cut && !step.Metered {
		end = new(record.End)
	}
	if v.failure != nil {
		end.Error = v.failure
		end.Facts = &record.CauseOf(v.failure).Facts
	} else if group && inner.resumed {
		end.Skipped = r.skippedBelow(step)
	}
	end.Kept = r.visits[step.Index].kept
	r.block(step, -blocked)
	r.appendStep(step.Key, end)
	r.unlock()

	out := Outcome{Step: step, End: end}
	if p.Effect == record.Write {
		if err := r.Flush(true); err != nil {
			return out, "", err
		}
	}
	return out, "", r.errorOf(out)
}

// doubtAfter says why the outcome of a write is unknown, or returns "" if it is known.
func doubtAfter(ctx context.Context, p *Plan, err error, v verdict) string {
	switch {
	case err == nil:
		return ""
	case v.cut:
		return fmt.Sprintf("it was cut off (%v)", context.Cause(ctx))
	case err == error(fault.InDoubt): //nolint:errorlint // the bare kind has no words of its own
		return "it could not tell"
	case errors.Is(err, fault.InDoubt), !p.PanicIsFailure && isPanic(err):
		return err.Error()
	case !v.ownFailure && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)):
		return err.Error() // it gave up waiting for a reply, so the other side may have acted
	}
	return ""
}

func timedOut(ctx context.Context) bool {
	cause := context.Cause(ctx)
	return errors.Is(cause, errStepTimeout) || errors.Is(cause, context.DeadlineExceeded)
}

func timeoutError(ctx context.Context, p *Plan) *fault.Error {
	err := fault.New(fault.Limit, p.Kind, "Allow it more time.", "%s timed out", cmp.Or(p.Name, p.Key))
	if errors.Is(context.Cause(ctx), errStepTimeout) {
		err.Message += " after " + p.Timeout.String()
	}
	err.Cause = context.DeadlineExceeded
	return recordable(err, p)
}

// recordable returns err as the error of the planned step.
func recordable(err error, p *Plan) *fault.Error {
	flat := record.Flatten(err)
	flat.Step = cmp.Or(flat.Step, p.Key)
	flat.Component = cmp.Or(flat.Component, p.Kind)
	cause := record.CauseOf(flat)
	cause.From = slices.DeleteFunc(cause.From, func(key string) bool { return !strings.HasPrefix(key, p.Key+"/") })
	// A pause that gets recorded is that of another run, which this one cannot resume from.
	pause := record.CodeOf(fault.Paused)
	cause.Causes = slices.DeleteFunc(cause.Causes, func(code string) bool { return code == pause })
	if flat.Kind == fault.Paused {
		flat.Kind = fault.Other
	}
	return flat
}

// A cancelledStep is one that the run's own code cancelled, while the run went on.
//
// It stays open, since the code usually passes the error on, and a resume should then run
// the step again. But if the code goes on to a write, that write may rest on the error.
// The error is then recorded first, so that a resume takes the same path.
type cancelledStep struct {
	key    string
	start  record.Start
	parent *record.Step
	err    *fault.Error
}

// noteCancelled remembers a step below s that gave stop, if the code itself had cancelled ctx.
func (s *Scope) noteCancelled(ctx context.Context, p *Plan, stop error) {
	r := s.run
	if r.Stopped(r.Context()) != nil || s.Err() != nil || record.RulesOf(p.Kind).Metered || errors.Is(context.Cause(ctx), fault.Paused) {
		return
	}
	cancelled := cancelledStep{key: p.Key, start: p.Start, parent: s.step, err: recordable(stop, p)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pass.cancelled = append(r.pass.cancelled, cancelled)
}

// recordCancelled records the errors of the cancelled steps that a write in s may rest on.
// The caller holds the run's lock.
func (s *Scope) recordCancelled() {
	r := s.run
	r.pass.cancelled = slices.DeleteFunc(r.pass.cancelled, func(c cancelledStep) bool {
		if !s.step.Within(c.parent) {
			return c.parent.End != nil
		}
		step := r.tree.Step(c.key)
		if step == nil {
			step = r.appendStep(c.key, &c.start)
			r.markReached(step)
		} else if step.End != nil || step.Effect == record.Write && !step.Reopened {
			return true // a write that had started is in doubt, and has not failed
		}
		r.appendStep(c.key, &record.End{Error: c.err, Facts: &record.CauseOf(c.err).Facts})
		return true
	})
}

package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
)

// A Plan describes a step that is about to be replayed or executed.
type Plan struct {
	Key string
	record.Start
	// Timeout, if positive, bounds the active time of one attempt.
	Timeout time.Duration
	// AnyInput lets a recorded step stand whatever its input and name were.
	AnyInput bool
	// PanicIsFailure makes a panic in a write its error. Otherwise it leaves the write in doubt.
	PanicIsFailure bool
	// Costly steps are taken from a [Recording] even if that lets other steps run.
	Costly bool
	// Difference, if set, compares the input in a Recording with the plan's, in place of
	// equality. It describes how they differ, or returns "".
	Difference func(recorded, present json.RawMessage) string
	// ResultSchema, if set, returns the JSON Schema of the step's output, for [Owner.Resolve].
	ResultSchema func() json.RawMessage
}

// A Body is the code of a step. The engine adds the error to the End, which may be nil.
type Body func(inner Scope) (*record.End, error)

// An Outcome is a step with its end. Step is nil if the step never started, and End
// is nil if it is open. Use End rather than Step.End, which the run's lock guards.
type Outcome struct {
	Step *record.Step
	End  *record.End
}

// A Doubt describes a write that may or may not have taken effect.
type Doubt struct {
	Plan Plan
	// Label, Input and Attempt are those of the attempt that is in doubt.
	Label   string
	Input   json.RawMessage
	Attempt int
	// Why says what happened to the attempt.
	Why string
}

var errStepTimeout = errors.New("timed out")

// Execute replays a step if the journal has its end, and otherwise runs body and records
// the step. It is the only way that code runs as a step. If the error is nil, the
// Outcome has an End.
//
// The first execution returns an error in the same form as a replay does.
func (s *Scope) Execute(ctx context.Context, p *Plan, body Body) (Outcome, error) {
	r := s.run
	found, err := r.reach(p)
	switch {
	case err != nil:
		return Outcome{}, err
	case found.probe != nil:
		return s.executeInProbe(ctx, found.probe, found.Step, body)
	case found.End != nil:
		return found.Outcome, r.errorOf(found.Outcome)
	}
	out, doubt := found.Outcome, found.doubt
	for {
		if doubt != "" {
			if out, err = s.resolve(ctx, p, out.Step, doubt); out.End != nil || err != nil {
				return out, err
			}
		}
		var inner Scope
		if inner, err = s.start(ctx, p, out.Step); err != nil {
			return Outcome{Step: cmp.Or(inner.step, out.Step)}, err
		}
		if r.config.Recording.serves(p) {
			return r.serveRecording(p, inner.step)
		}
		out, doubt, err = s.runBody(&inner, p, body)
		if doubt == "" {
			return out, err
		}
	}
}

// start records the start of a step, and returns the scope for its body. Step is the
// recorded step, if there is one. A group that is entered again gets no new record.
func (s *Scope) start(ctx context.Context, p *Plan, step *record.Step) (Scope, error) {
	r := s.run
	inner := Scope{Context: ctx, run: r, policy: s.policy, canPause: s.canPause && p.Effect == record.Group}
	stop := r.Stopped(ctx)

	r.mu.Lock()
	reenters := step != nil && step.Effect == record.Group && p.Effect == record.Group && !step.Replaceable
	if err := s.mayStart(ctx, p, step, reenters, stop); err != nil {
		r.mu.Unlock()
		return inner, err
	}
	if !reenters {
		step = r.appendStep(p.Key, &p.Start)
		r.markReached(step)
	}
	inner.step = step
	inner.attempt = int32(step.Attempts) //nolint:gosec // each attempt is a record
	inner.resumed = r.visits[step.Index].recorded
	r.unlock()

	if p.Effect.Mutates() {
		return inner, r.Flush(true)
	}
	return inner, nil
}

// mayStart returns the reason why a step may not start, or nil. Stop is the result
// of [Run.Stopped] for ctx. The caller holds the run's lock.
func (s *Scope) mayStart(ctx context.Context, p *Plan, step *record.Step, reenters bool, stop error) error {
	r := s.run
	switch {
	case r.halted.Load() != nil:
		return r.halted.Load()
	case stop != nil:
		return stop
	case r.closed || s.step != nil && s.step.End != nil:
		return fault.New(fault.Config, "step", "Wait for a step's goroutines before it returns.", "step %s began after its parent had ended", p.Key)
	case step == nil && r.tree.Step(p.Key) != nil:
		return r.repeated(p.Key)
	case reenters:
		return nil
	}
	return s.holdBack(ctx, p.Key, step == nil && p.Effect.Mutates())
}

// runBody runs the body of a step that has started, and records how it ended. If the
// step is a write whose outcome is unknown, runBody records nothing and says why in doubt.
func (s *Scope) runBody(inner *Scope, p *Plan, body Body) (_ Outcome, doubt string, _ error) {
	if p.Timeout <= 0 {
		end, err := call(inner, body)
		return s.finish(inner, p, end, err)
	}
	ctx, cancel := s.run.WithTimeout(inner.Context, p.Timeout, errStepTimeout)
	defer cancel()
	inner.Context = ctx
	end, err := callDetached(*inner, body)
	return s.finish(inner, p, end, err)
}

// finish decides what the return of a step's body means, and records it.
func (s *Scope) finish(inner *Scope, p *Plan, end *record.End, err error) (_ Outcome, doubt string, _ error) {
	r, step := s.run, inner.step
	open := Outcome{Step: step}
	group := p.Effect == record.Group
	running := r.ctx.Err() == nil
	// The end of the run's context reaches the contexts below it a moment later.
	ended := inner.Err() != nil || !running && (group || errors.Is(err, fault.Interrupted))
	// A group that was cut off may have passed over the error of a step, so its success does not count.
	cut := ended && (err != nil || group)
	var failure *fault.Error
	var wrapsPause, wrapsChild bool
	if err != nil {
		failure = recordable(err, p)
		wrapsPause = errors.Is(err, fault.Paused)
		wrapsChild = len(record.CauseOf(failure).From) > 0
	}
	if p.Effect == record.Write {
		doubt = doubtAfter(inner, p, err, cut)
	}
	var stop error
	if cut && (s.Err() != nil || !timedOut(inner)) {
		stop = r.Stopped(inner)
	} else if cut && !record.RulesOf(p.Kind).Metered {
		end, failure = nil, timeoutError(inner, p)
	}

	r.mu.Lock()
	blocked := r.visits[step.Index].blocked
	switch {
	case r.closed || r.halted.Load() != nil && (err != nil || group):
		r.mu.Unlock()
		return open, "", cmp.Or(r.Stopped(inner), error(ErrCancelled))
	case step.Metered:
		// Failed and cancelled attempts are recorded too, so that their usage is counted.
	case blocked > 0 && (cut || wrapsPause || !wrapsChild):
		// Code cannot swallow a pause: the step stays open until what it waits for has come.
		r.mu.Unlock()
		return open, "", cmp.Or(r.Stopped(r.ctx), pauseError(blocked))
	case doubt != "":
		r.mu.Unlock()
		if stop := r.Stopped(r.ctx); stop != nil {
			return open, "", stop // the write stays open, so the next resume finds it in doubt
		}
		return open, doubt, nil
	case stop != nil:
		// The step stays open. Whoever cancelled its context decides what that means.
		r.mu.Unlock()
		return open, "", stop
	}
	if end == nil {
		end = new(record.End)
	}
	if failure != nil {
		end.Error = failure
		end.Facts = &record.CauseOf(failure).Facts
	} else if group && inner.resumed {
		end.Skipped = r.skippedBelow(step)
	}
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
func doubtAfter(ctx context.Context, p *Plan, err error, cut bool) string {
	switch {
	case err == nil:
		return ""
	case cut:
		return fmt.Sprintf("it was cut off (%v)", context.Cause(ctx))
	case errors.Is(err, fault.InDoubt), !p.PanicIsFailure && isPanic(err):
		return err.Error()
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

// resolve asks the owner about a write that is in doubt. The Outcome has an End if it was settled.
func (s *Scope) resolve(ctx context.Context, p *Plan, step *record.Step, why string) (Outcome, error) {
	r := s.run
	r.mu.Lock()
	doubt := Doubt{Plan: *p, Label: step.Label(), Input: step.Input, Attempt: step.Attempts, Why: why}
	r.mu.Unlock()
	end, err := r.config.Owner.Resolve(ctx, *s, doubt)
	if end == nil || err != nil {
		return Outcome{Step: step}, err
	}
	r.mu.Lock()
	defer r.unlock()
	r.appendStep(step.Key, end)
	return Outcome{Step: step, End: end}, nil
}

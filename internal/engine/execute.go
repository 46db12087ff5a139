package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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
	// Interruptible makes a cancel cut a write at once. Otherwise the write gets time to finish.
	Interruptible bool
	// Undo, if set, takes the step back. See [Run.CollectUndo].
	Undo UndoFunc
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
		return s.executeInProbe(ctx, found.probe, p, found.Step, body)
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
	inner := Scope{
		Context: ctx, run: r, policy: s.policy,
		canPause: s.canPause && p.Effect == record.Group, inWrite: s.inWrite || p.Effect == record.Write,
	}
	if p.Effect == record.Write && !s.inWrite && r.draining() {
		r.cancel(errDraining)
	}
	stop := s.stopped(ctx)
	if stop != nil {
		s.noteCancelled(ctx, p, stop)
		return inner, stop
	}

	r.mu.Lock()
	reenters := step != nil && step.Effect == record.Group && p.Effect == record.Group && !step.Replaceable
	if err := s.mayStart(ctx, p, step, reenters); err != nil {
		r.mu.Unlock()
		return inner, err
	}
	if p.Effect.Mutates() {
		s.recordCancelled()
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

// stopped is [Run.Stopped] for a step below s. A write that is being given time to
// finish may take steps, though the run's context has ended.
func (s *Scope) stopped(ctx context.Context) error {
	if s.inWrite && ctx.Err() == nil && s.run.halted.Load() == nil {
		return nil
	}
	return s.run.Stopped(ctx)
}

// mayStart returns the reason why a step may not start, or nil. The caller holds the run's lock.
func (s *Scope) mayStart(ctx context.Context, p *Plan, step *record.Step, reenters bool) error {
	r := s.run
	switch {
	case r.halted.Load() != nil:
		return r.halted.Load()
	case r.closed || s.step != nil && s.step.End != nil:
		return fault.New(fault.Config, "step", "Wait for a step's goroutines before it returns.", "step %s began after its parent had ended", p.Key)
	case step == nil && r.tree.Step(p.Key) != nil:
		return r.repeated(p.Key)
	case reenters:
		return nil
	}
	newWrite := step == nil && p.Effect.Mutates()
	if newWrite {
		s.suspectMove(p)
	}
	return s.holdBack(ctx, p.Key, newWrite)
}

// runBody runs the body of a step that has started, and records how it ended. If the
// step is a write whose outcome is unknown, runBody records nothing and says why in doubt.
func (s *Scope) runBody(inner *Scope, p *Plan, body Body) (_ Outcome, doubt string, _ error) {
	if p.Effect == record.Write && !s.inWrite {
		var release func()
		inner.Context, release = s.run.writeContext(inner.Context, p)
		defer release()
	}
	if p.Timeout <= 0 {
		end, err := call(inner, body)
		return s.finish(inner, p, end, err)
	}
	var cancel func()
	inner.Context, cancel = s.run.WithTimeout(inner.Context, p.Timeout, errStepTimeout)
	defer cancel()
	end, err := callDetached(*inner, body)
	return s.finish(inner, p, end, err)
}

// resolve asks the owner about a write that is in doubt. The Outcome has an End if it was settled.
func (s *Scope) resolve(ctx context.Context, p *Plan, step *record.Step, why string) (Outcome, error) {
	r := s.run
	r.mu.Lock()
	doubt := doubtOf(step, why)
	r.mu.Unlock()
	doubt.Plan = *p
	end, err := r.config.Owner.Resolve(ctx, *s, doubt)
	if end == nil || err != nil {
		return Outcome{Step: step}, err
	}
	r.Settle(step, end)
	return Outcome{Step: step, End: end}, nil
}

// Settle records the end of a write that was in doubt.
func (r *Run) Settle(write *record.Step, end *record.End) {
	r.mu.Lock()
	defer r.unlock()
	r.appendStep(write.Key, end)
}

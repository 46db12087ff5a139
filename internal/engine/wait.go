package engine

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
)

// This file holds the one way that a run waits. A waiting step has no code. It ends
// when a named message arrives or when a time comes, whichever is first. Until then it
// returns a pause, and the run holds no goroutine and no claim.
//
// Waiting has two calls, so that several steps can be recorded before the first one
// pauses: [Scope.Raise] records the step, and [Scope.Await] returns its end or a pause.

// A WaitPlan describes a waiting step.
type WaitPlan struct {
	Key, Kind string
	// Start returns the step's record. Attempt is 1, unless the step replaces an
	// outdated one. It is called under the run's lock.
	Start func(attempt int) *record.Start
	// Compare says how a recorded step relates to the plan. If it is nil, any step of the
	// same kind is the Same. It is called under the run's lock.
	Compare func(recorded *record.Start) Fit
	// Urgent steps are recorded even if their context has ended, and can pause in any scope.
	Urgent bool
}

// A Fit is how a recorded waiting step relates to the present code.
type Fit int

const (
	// Same means that the recorded step stands.
	Same Fit = iota
	// Outdated means that the step waits again. If a recorded write has already followed
	// its end, though, that end is history and stands.
	Outdated
	// Different means that the run has diverged.
	Different
)

// A Waiter is a waiting step that the code has come to.
type Waiter struct {
	Step *record.Step
	// Input and Wait are the recorded ones, which may be older than the plan's.
	Input  json.RawMessage
	Wait   record.Wait
	urgent bool
}

// ErrCannotPause is returned by [Scope.Await] in a scope that is not made of groups.
var ErrCannotPause = errors.New("only a group can pause")

// Raise records a waiting step, or finds the recorded one.
func (s *Scope) Raise(ctx context.Context, p *WaitPlan) (*Waiter, error) {
	r := s.run
	if p.Urgent {
		ctx = r.Context()
	}
	stop := s.stopped(ctx)

	r.mu.Lock()
	defer r.unlock()
	step, attempt := r.tree.Step(p.Key), 1
	if step != nil {
		stands, err := r.reachWaiter(p, step)
		if err != nil {
			return nil, err
		}
		if stands {
			return &Waiter{Step: step, Input: step.Input, Wait: *step.Wait, urgent: p.Urgent}, nil
		}
		attempt += step.Attempts
	}
	switch {
	case stop != nil:
		return nil, stop
	case r.closed:
		return nil, ErrCancelled
	}
	if err := s.holdBack(ctx, p.Key, false); err != nil {
		return nil, err
	}
	step = r.appendStep(p.Key, p.Start(attempt))
	r.markReached(step)
	return &Waiter{Step: step, Input: step.Input, Wait: *step.Wait, urgent: p.Urgent}, nil
}

// reachWaiter marks a recorded waiting step as reached, and reports whether it stands.
// The caller holds r.mu.
func (r *Run) reachWaiter(p *WaitPlan, step *record.Step) (stands bool, _ error) {
	if r.visits[step.Index].reached {
		return false, r.repeated(p.Key)
	}
	if step.Kind != p.Kind {
		return false, r.Diverged(p.Key, "it was recorded as a %s, and is now a %s", step.Kind, p.Kind)
	}
	fit := Same
	if p.Compare != nil && r.pass.probe == nil {
		fit = p.Compare(&step.Start)
	}
	if fit == Different {
		return false, r.Diverged(p.Key, "it asks about something other than what was recorded")
	}
	r.markReached(step)
	step.Stale = false
	v := &r.visits[step.Index]
	if fit == Outdated && step.End != nil && r.owedAfter(step) {
		v.stands = true
	}
	return fit == Same || v.stands, nil
}

// Poll returns the end of a waiting step, or nil if it must still wait. A message that
// came early ends it now, and so does its time, with the output that timeout returns.
// Timeout may be nil. It is called under the run's lock.
func (s *Scope) Poll(w *Waiter, timeout func() json.RawMessage) *record.End {
	r := s.run
	r.mu.Lock()
	defer r.unlock()
	return r.poll(w.Step, timeout)
}

func (r *Run) poll(step *record.Step, timeout func() json.RawMessage) *record.End {
	if r.pass.probe != nil {
		return step.EndAt(r.pass.probe.asOf)
	}
	if step.End != nil || r.closed {
		return step.End
	}
	early := r.tree.Early(step.Wait.Message)
	switch recorded := r.config.Recording.endOfWait(step); {
	case recorded != nil:
		r.endWait(step, recorded)
	case early != nil && !step.Wait.Expired(early.SentAt()):
		r.endWait(step, &record.End{MessageKey: early.Key, Output: early.Body})
	case step.Wait.Expired(time.Now()):
		end := &record.End{TimedOut: true}
		if timeout != nil {
			end.Output = timeout()
		}
		r.endWait(step, end)
	}
	return step.End
}

// Await is [Scope.Poll], but if the step must still wait it returns a pause, and keeps
// every step above it from ending in this pass.
func (s *Scope) Await(ctx context.Context, w *Waiter, timeout func() json.RawMessage) (*record.End, error) {
	r := s.run
	r.mu.Lock()
	if end := r.poll(w.Step, timeout); end != nil {
		r.unlock()
		return end, nil
	}
	if !s.canPause && !w.urgent {
		w.Step.Stale = true
		r.unlock()
		return nil, ErrCannotPause
	}
	r.block(w.Step, 1)
	r.pass.heldContexts = append(r.pass.heldContexts, ctx)
	current := r.pass.probe
	r.unlock()
	current.delayPause()
	return nil, pauseError(1)
}

// Linger waits in the process for a step whose time comes within longest, until it does
// or the step's message arrives. For any other step it returns at once.
func (s *Scope) Linger(ctx context.Context, w *Waiter, longest time.Duration) error {
	r := s.run
	left := time.Until(w.Wait.Until)
	if w.Wait.Until.IsZero() || left > longest || left <= 0 {
		return nil
	}
	r.mu.Lock()
	if r.poll(w.Step, nil) != nil || r.pass.held != "" {
		r.unlock()
		return nil
	}
	ended := make(chan struct{})
	if r.lingering == nil {
		r.lingering = map[*record.Step]chan struct{}{}
	}
	r.lingering[w.Step] = ended
	r.unlock()
	defer r.clock.stop(&r.clock.waiting)()
	// The clock of the journal decides, and it can lag behind the timer's.
	for ; left > 0; left = time.Until(w.Wait.Until) {
		select {
		case <-time.After(left):
		case <-ended:
			return nil
		case <-ctx.Done():
			return s.stopped(ctx)
		}
	}
	return nil
}

// Replaying reports whether the pass only replays, so that nobody should be asked anything.
func (s *Scope) Replaying() bool {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return s.run.pass.held != ""
}

// endWait records the end of a waiting step. The caller holds r.mu.
func (r *Run) endWait(step *record.Step, end *record.End) {
	if r.visits[step.Index].blocked > 0 {
		r.pass.woken = true
	}
	r.appendStep(step.Key, end)
	if ended := r.lingering[step]; ended != nil {
		close(ended)
		delete(r.lingering, step)
	}
}

// block adds to the count of paused steps in step and in all above it. The caller holds r.mu.
func (r *Run) block(step *record.Step, count int) {
	for ; step != nil && count != 0; step = step.Parent {
		r.visits[step.Index].blocked += count
	}
}

func pauseError(steps int) error {
	return fault.New(fault.Paused, "run", "Resume it once its pending items are answered, or its wait is over.", "the run is paused, and waits in %d of its steps", steps)
}

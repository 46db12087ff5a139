package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
)

// This file keeps a write that was renamed or moved from running a second time.
//
// Such a write looks new, while its old record is one that the code never comes to.
// Unchanged code can look the same for a while, because another goroutine may simply
// be late. So a recorded write is owed until the code has come to it, and:
//
//  1. A new write that comes while any is owed is held: it returns a pause. For the
//     rest of that pass steps are replayed, but none starts.
//  2. If nothing is owed when the pass ends, the next pass runs the write.
//  3. Otherwise the code may have taken another path for a good reason: a question
//     has been answered since, or a failed step has succeeded. The next pass is a
//     probe. It replays the journal as it stood when the owed write began, and records
//     nothing. Unchanged code comes to that write, which is then owed no longer.
//  4. If the probe does not come to it, the run has diverged.

// A probe is a pass that replays the journal as it stood at some record, and records nothing.
type probe struct {
	// asOf numbers that record. It is the start of target, if the probe looks for one write.
	asOf   int64
	target *record.Step
	// whole makes the probe enter finished groups too, if they hold writes.
	whole bool
	// undo, if set, collects how to take back the writes that the code comes to.
	undo map[*record.Step]UndoFunc
	// patience is set in a second probe, for code that cancels its goroutines when one
	// of them gets a pause. It delays the pauses until the target has been reached.
	patience *time.Timer
	// over ends when a patient probe stops delaying.
	over context.Context
	stop context.CancelFunc
}

// probePatience is how long a patient probe waits for code that reaches no further
// step. The code may be waiting for the very steps that are delayed, and nothing but
// time can show that.
const probePatience = 10 * time.Second

// progress notes that a probe has reached a step. The caller holds the run's lock.
func (p *probe) progress(step *record.Step) {
	switch {
	case p.patience == nil:
	case step == p.target:
		p.stop()
	default:
		p.patience.Reset(probePatience)
	}
}

// indexWrites notes the recorded writes, before the first pass. The caller holds r.mu.
func (r *Run) indexWrites() {
	if r.tree.Root == nil || r.tree.Undoing {
		return
	}
	r.owed = appendWrites(r.tree.Root, nil)
	slices.SortFunc(r.owed, func(a, b *record.Step) int { return cmp.Compare(a.StartSeq, b.StartSeq) })
	r.finishedWrites = map[string][]*record.Step{}
	for _, write := range r.owed {
		if write.Name == "" && write.InEndedStep() { // a tool's call is named by a reply, not by code
			r.finishedWrites[write.Label()] = append(r.finishedWrites[write.Label()], write)
		}
	}
}

// appendWrites adds the steps below group that may have changed the world. It does not
// look inside steps other than groups, which run again as a whole or not at all.
func appendWrites(group *record.Step, writes []*record.Step) []*record.Step {
	for _, child := range group.Children {
		if child.Effect == record.Group {
			writes = appendWrites(child, writes)
		} else if child.HoldsWrite() && (!child.Reopened || len(child.Children) > 0 && !child.Effect.Mutates()) {
			writes = append(writes, child)
		}
	}
	return writes
}

// suspectMove makes owed any write of the same name as a new one, in a finished group
// beside it. A probe then enters that group, and finds out whether the write is still
// in it. The caller holds the run's lock.
func (s *Scope) suspectMove(p *Plan) {
	r := s.run
	if len(r.finishedWrites) == 0 || !s.resumed {
		return
	}
	for _, write := range r.finishedWrites[(&record.Step{Key: p.Key, Start: p.Start}).Label()] {
		if v := &r.visits[write.Index]; write.Within(s.step) && !v.met && !v.suspect {
			v.suspect = true
			r.owed = append(r.owed, write)
		}
	}
}

// isOwed reports whether the code has yet to come to a recorded write. Replaying a
// finished group counts as coming to the writes in it, except for those that it skipped.
// The caller holds r.mu.
func (r *Run) isOwed(write *record.Step) bool {
	if v := &r.visits[write.Index]; v.met || v.suspect {
		return !v.met
	}
	for group := write.Parent; group != nil; group = group.Parent {
		if group.End != nil && r.visits[group.Index].met {
			return slices.Contains(group.End.Skipped, write.Key)
		}
	}
	return true
}

// lastOwed returns the latest write that is owed, or nil. The caller holds r.mu.
func (r *Run) lastOwed() *record.Step {
	for len(r.owed) > 0 {
		last := r.owed[len(r.owed)-1]
		if r.isOwed(last) {
			return last
		}
		r.owed = r.owed[:len(r.owed)-1]
	}
	return nil
}

// skippedBelow returns the keys of the writes that are still owed below a group that
// is about to end. The caller holds r.mu.
func (r *Run) skippedBelow(group *record.Step) []string {
	if r.lastOwed() == nil || group.Parent == nil {
		return nil
	}
	return keysOf(slices.DeleteFunc(appendWrites(group, nil), func(write *record.Step) bool { return !r.isOwed(write) }))
}

// owedAfter reports whether a write is owed that began after a step had ended, below
// the same parent. The caller holds r.mu.
func (r *Run) owedAfter(step *record.Step) bool {
	return slices.ContainsFunc(r.owed, func(write *record.Step) bool {
		return write.StartSeq > step.EndSeq && write.Within(step.Parent) && r.isOwed(write)
	})
}

// holdBack returns a pause if the step at key may not start in this pass. The caller
// holds the run's lock.
func (s *Scope) holdBack(ctx context.Context, key string, newWrite bool) error {
	r := s.run
	firstHeld := r.pass.held == "" && newWrite && r.lastOwed() != nil
	if firstHeld {
		r.pass.held = key
	}
	// Inside a step that has effects of its own, only a new write is worth leaving that step open for.
	if r.pass.held == "" || !s.canPause && !newWrite {
		return nil
	}
	r.pass.heldContexts = append(r.pass.heldContexts, ctx)
	r.block(s.step, 1)
	return errHeld
}

// HoldWrite is for work that may change the world but is not a step, such as another run.
// It returns a pause if a new write at key could not start now.
func (s *Scope) HoldWrite(ctx context.Context, key string) error {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return s.holdBack(ctx, key, true)
}

var errHeld = fault.New(fault.Paused, "run", "Return this error, and the run goes on by itself.",
	"the step must wait until the run's recorded writes have been replayed")

// cancelledByPause reports whether a pause made the code cancel the context of a held step.
func (r *Run) cancelledByPause() bool {
	r.mu.Lock()
	contexts := r.pass.heldContexts
	r.mu.Unlock()
	return slices.ContainsFunc(contexts, func(ctx context.Context) bool { return errors.Is(context.Cause(ctx), fault.Paused) })
}

// passAfterHold returns the pass that follows one in which a write was held, or else
// the error of a run that has diverged. The caller holds r.mu.
func (r *Run) passAfterHold(cancelledByPause bool) (pass, *fault.Error) {
	last := r.pass.probe
	if last != nil && last.patience != nil {
		last.patience.Stop()
		last.stop()
	}
	owed := r.lastOwed()
	if owed == nil {
		return pass{}, nil
	}
	next := pass{held: r.pass.held, cancelsOnPause: r.pass.cancelsOnPause || cancelledByPause, probe: &probe{target: owed, asOf: owed.StartSeq}}
	switch {
	case last == nil || last.target != owed:
		return next, nil
	case next.cancelsOnPause && last.patience == nil:
		next.probe.over, next.probe.stop = context.WithCancel(r.Context())
		next.probe.patience = time.AfterFunc(probePatience, next.probe.stop)
		return next, nil
	}
	first := r.owed[slices.IndexFunc(r.owed, r.isOwed)]
	if r.rehearsal {
		return pass{}, r.divergence(first.Key, "the code no longer comes to this recorded write")
	}
	return pass{}, r.divergence(r.pass.held, "it is a new write, and the code no longer comes to the recorded write "+first.Key)
}

// executeInProbe gives a step the outcome that it had at the probe's moment. A group that
// was open then is entered, and every other open or later step pauses.
func (s *Scope) executeInProbe(ctx context.Context, p *probe, plan *Plan, step *record.Step, body Body) (Outcome, error) {
	r := s.run
	r.mu.Lock()
	out, enter := Outcome{Step: step}, false
	if step != nil && step.StartSeq < p.asOf {
		out.End = step.EndAt(p.asOf)
		enter = step.Effect == record.Group && step.Wait == nil && body != nil && (out.End == nil || p.whole && step.HoldsWrite())
	}
	if step != nil && p.undo != nil {
		p.undo[step] = plan.Undo
	}
	r.mu.Unlock()
	if enter {
		// No step starts, so a cancelled context has nothing to stop, and would only hide the steps below.
		inner := Scope{Context: context.WithoutCancel(ctx), run: r, step: step, policy: s.policy, attempt: 1, canPause: true, resumed: true}
		_, _ = call(&inner, body) // only the steps that it reaches matter
	}
	if out.End != nil {
		return out, r.errorOf(out)
	}
	p.delayPause()
	return out, cmp.Or(r.Stopped(r.Context()), error(errHeld))
}

// delayPause returns at once, unless the probe is patient. It accepts nil.
func (p *probe) delayPause() {
	if p != nil && p.over != nil {
		<-p.over.Done()
	}
}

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

// A probe is a pass that looks for one owed write.
type probe struct {
	target *record.Step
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

// recordedWrites returns the writes below root that may have taken effect, oldest first.
// It looks only inside groups, since any other step runs again as a whole or not at all.
func recordedWrites(root *record.Step) []*record.Step {
	if root == nil {
		return nil
	}
	writes := appendWrites(root, nil)
	slices.SortFunc(writes, func(a, b *record.Step) int { return cmp.Compare(a.StartSeq, b.StartSeq) })
	return writes
}

func appendWrites(group *record.Step, writes []*record.Step) []*record.Step {
	for _, child := range group.Children {
		if child.Effect == record.Group {
			writes = appendWrites(child, writes)
		} else if child.Effect.Mutates() && !child.Reopened {
			writes = append(writes, child)
		}
	}
	return writes
}

// isOwed reports whether the code has yet to come to a recorded write. Replaying a
// finished group counts as coming to the writes in it, except for those that it skipped.
// The caller holds r.mu.
func (r *Run) isOwed(write *record.Step) bool {
	if r.visits[write.Index].met {
		return false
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
	for _, write := range slices.Backward(r.owed) {
		if write.StartSeq < step.EndSeq {
			break
		}
		if write.Within(step.Parent) && r.isOwed(write) {
			return true
		}
	}
	return false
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
	next := pass{held: r.pass.held, cancelsOnPause: r.pass.cancelsOnPause || cancelledByPause, probe: &probe{target: owed}}
	switch {
	case owed == nil:
		return pass{}, nil
	case last == nil || last.target != owed:
		return next, nil
	case next.cancelsOnPause && last.patience == nil:
		next.probe.over, next.probe.stop = context.WithCancel(r.ctx)
		next.probe.patience = time.AfterFunc(probePatience, next.probe.stop)
		return next, nil
	}
	first := r.owed[slices.IndexFunc(r.owed, r.isOwed)]
	return pass{}, r.divergence(r.pass.held, "it is a new write, and the code no longer comes to the recorded write "+first.Key)
}

// executeInProbe gives a step the outcome that it had when the probe's target began.
// A group that was open then is entered, and every other open or later step pauses.
func (s *Scope) executeInProbe(ctx context.Context, p *probe, step *record.Step, body Body) (Outcome, error) {
	r := s.run
	r.mu.Lock()
	existed := step != nil && step.StartSeq < p.target.StartSeq
	out, enter := Outcome{Step: step}, false
	if existed {
		out.End = step.EndAt(p.target.StartSeq)
		enter = out.End == nil && step.Effect == record.Group && step.Wait == nil && body != nil
	}
	r.mu.Unlock()
	if out.End != nil {
		return out, r.errorOf(out)
	}
	if enter {
		// No step starts, so a cancelled context has nothing to stop, and would only hide the steps below.
		inner := Scope{Context: context.WithoutCancel(ctx), run: r, step: step, policy: s.policy, attempt: 1, canPause: true, resumed: true}
		_, _ = call(&inner, body) // only the steps that it reaches matter
	}
	if p.over != nil {
		<-p.over.Done()
	}
	if stop := r.Stopped(r.ctx); stop != nil {
		return out, stop
	}
	return out, errHeld
}

package engine

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
)

// This file holds the passes that run a run's code only to learn from it. No step starts in them.

// An UndoFunc takes back a write that has succeeded. It is given the write's recorded input and end.
type UndoFunc func(inner Scope, input json.RawMessage, end *record.End) error

// CollectUndo replays the whole run, and returns what the code now says of the given
// writes: how to take each back, or nil if it cannot be. A write that the code no longer
// comes to has no entry. It is called from the code that [Run.Drive] runs, before any step.
func (r *Run) CollectUndo(writes []*record.Step, code func(top Scope) error) (map[*record.Step]UndoFunc, error) {
	found := map[*record.Step]UndoFunc{}
	replay := func(p *probe) {
		p.undo = found
		r.mu.Lock()
		r.beginPass(pass{held: "undo", probe: p})
		r.mu.Unlock()
		_ = code(r.top()) // only the steps that it reaches matter
	}
	replay(&probe{asOf: math.MaxInt64, whole: true})
	// The other writes lie on paths that the run left when a failed step was retried.
	for _, write := range writes {
		r.mu.Lock()
		_, reached := found[write]
		r.mu.Unlock()
		if !reached && r.Stopped(r.Context()) == nil {
			replay(&probe{target: write, asOf: write.StartSeq})
		}
	}
	// Code that has diverged cannot go forward, but what it did reach can still be undone.
	if halted := r.halted.Load(); halted != nil && halted.Kind == fault.Diverged {
		r.halted.Store(nil)
	}
	r.mu.Lock()
	r.owed = nil
	r.beginPass(pass{})
	r.mu.Unlock()
	return found, r.Stopped(r.Context())
}

// Keep stores data with the end of the scope's step, for its [UndoFunc].
func (s *Scope) Keep(data json.RawMessage) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.visits[s.step.Index].kept = data
}

// Rehearse replays a stored run against code, without claiming it, and changes nothing
// that is stored. It returns the error that a resume would give before any new step, if
// that is a divergence or a mistake in the code, and the waiting steps that the code no
// longer comes to. Config names no store.
func Rehearse(ctx context.Context, tree *record.Tree, config Config, code func(r *Run, top Scope) error) (unreached []*record.Step, _ error) {
	config.ID = tree.ID
	r := &Run{config: config, caller: ctx, rehearsal: true}
	r.life.Store(newLife(ctx))
	defer r.Close()
	r.setTree(tree)
	var waits []*record.Step
	if tree.Root != nil {
		for step := range tree.Root.Descendants() {
			if step.Wait != nil && !step.InEndedStep() {
				waits = append(waits, step)
			}
		}
	}
	_, err := r.Drive(func(top Scope) error { return code(r, top) })
	if errors.Is(err, fault.Diverged) {
		return nil, err
	}
	if halted := r.halted.Load(); halted != nil {
		return nil, halted
	}
	if stop := r.Stopped(ctx); stop != nil {
		return nil, stop
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if owed := r.lastOwed(); owed != nil {
		return nil, r.divergence(owed.Key, "the code no longer comes to this recorded write")
	}
	return slices.DeleteFunc(waits, func(step *record.Step) bool { return r.visits[step.Index].met }), nil
}

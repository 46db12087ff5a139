package engine

import (
	"context"
	"iter"
	"slices"

	"github.com/synth/synth/internal/record"
)

// A Scope is the place in a run where the body of one step executes. Steps that are
// executed in it are that step's children. Its context is the body's.
type Scope struct {
	context.Context
	run    *Run
	step   *record.Step
	policy *Policy
	// attempt is 1 when the step first starts.
	attempt int32
	// canPause is set if this step and all above it are groups.
	canPause bool
	// inWrite is set if this step or one above it is a write.
	inWrite bool
	// resumed is set if the step was in the journal when the pass began.
	resumed bool
}

// Step returns the scope's step, which is nil above the root.
func (s *Scope) Step() *record.Step { return s.step }

// Attempt returns how often the scope's step has started.
func (s *Scope) Attempt() int { return int(s.attempt) }

// Resumed reports whether the scope's step is being entered again.
func (s *Scope) Resumed() bool { return s.resumed }

// Key returns the key of the child step that has this name.
func (s *Scope) Key(name string) string { return record.Key(s.step, name) }

// Unique returns name the first time that a pass calls it in this step, and then name-2, name-3 and so on.
func (s *Scope) Unique(name string) string {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	v := &s.run.visits[s.step.Index]
	if v.names == nil {
		v.names = map[string]int{}
	}
	v.names[name]++
	return record.Numbered(name, v.names[name])
}

// Paused reports whether a step below this one has paused. The scope's step then
// stays open whatever its body returns, so the body must not act on its result.
func (s *Scope) Paused() bool {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return s.run.visits[s.step.Index].blocked > 0 || s.run.pass.probe != nil || s.run.rehearsal
}

// CanPause reports whether the scope's step and all above it are groups.
func (s *Scope) CanPause() bool { return s.canPause }

// Inert reports whether the pass runs the code only to learn from it. Whatever would
// change anything, and is not a step of this run, must then not be done.
func (s *Scope) Inert() bool {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return s.run.pass.probe != nil || s.run.rehearsal
}

// HasUnreached reports whether the scope's step has recorded children that the code has not come to in this pass.
func (s *Scope) HasUnreached() bool {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return slices.ContainsFunc(s.step.Children, func(child *record.Step) bool {
		v := &s.run.visits[child.Index]
		return v.recorded && !v.reached && !child.Stale
	})
}

// Revisit notes that the code has come to a finished step, whose result it has looked up.
func (s *Scope) Revisit(step *record.Step) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.markReached(step)
}

// A Policy is a list of rules that bind a step and everything below it, including
// runs that have ids of their own. A rule can be added, but never removed, so a
// descendant can only narrow what is allowed. The engine carries the rules without
// reading them. A nil Policy has none.
type Policy struct {
	rule  any
	outer *Policy
}

// Policy returns the rules that bind the scope.
func (s *Scope) Policy() *Policy { return s.policy }

// Restrict adds a rule to the scope. It binds the steps that are executed in the scope from now on.
func (s *Scope) Restrict(rule any) { s.policy = &Policy{rule: rule, outer: s.policy} }

// Rules yields the policy's rules, the innermost first.
func (p *Policy) Rules() iter.Seq[any] {
	return func(yield func(any) bool) {
		for at := p; at != nil; at = at.outer {
			if !yield(at.rule) {
				return
			}
		}
	}
}

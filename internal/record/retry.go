package record

import (
	"math"
	"slices"

	"github.com/synth/synth/fault"
)

// This file decides which steps run again when a failed run resumes.

// final reports whether a step's end stands whatever happens to the run.
func (s *Step) final() bool {
	return s.Metered || s.Check && s.End.Failed() && s.End.Error.Kind == fault.Guard
}

// reopenFailures discards the error of step, and those of the steps that it wraps.
func (t *Tree) reopenFailures(step *Step, seq int64) {
	if step == nil || !step.End.Failed() || step.final() {
		return
	}
	wrapped := step.End.Facts.From
	step.reopen(seq)
	for _, key := range wrapped {
		t.reopenFailures(t.steps[key], seq)
	}
}

// resume reopens the steps that a run tries again: those whose errors ended it, and
// the result of [Tree.Retries].
func (t *Tree) resume(retries []string, seq int64) {
	firstFailure := seq
	for _, key := range retries {
		if step := t.steps[key]; step != nil && step.End.Failed() {
			firstFailure = min(firstFailure, step.EndSeq)
		}
	}
	t.reopenFailures(t.Active(), seq)
	for _, key := range retries {
		step := t.steps[key]
		if step == nil {
			continue
		}
		if step.End != nil {
			step.reopen(seq)
		}
		if step.StartSeq > firstFailure {
			step.Replaceable = true
		}
	}
}

// reopenUndo lets a run that is undone try its failed undos again.
func (t *Tree) reopenUndo(seq int64) {
	if t.Undo == nil || t.Undo.End == nil {
		return
	}
	t.Undo.reopen(seq)
	for _, step := range t.Undo.Children {
		if step.End.Failed() {
			step.reopen(seq)
		}
	}
}

func (s *Step) reopen(seq int64) {
	s.discardEnd(seq)
	s.Reopened = true
	// The code may have been mended, so the input may differ. A group's may not,
	// because the steps that are recorded below it belong to the old one.
	s.Replaceable = s.Effect != Group
}

// binding reports whether a step fixes the history before it. Such a step changed
// the world, was paid for, or was seen by a person or a guard, so the results that
// it may have depended on must stay as they are.
func (s *Step) binding() bool {
	return s.Effect.Mutates() || s.Wait != nil || s.Metered && s.End.Succeeded() || s.Check && s.final()
}

// Retries returns the steps that a resume of a failed run runs again, besides those
// whose errors the run's error wraps. They are the failed reads and groups that no
// binding step came after, and the reads and groups that began after the first of
// those had failed, which may have depended on the failure.
func (t *Tree) Retries() []string {
	if t.Root == nil || !t.Root.End.Failed() || t.Undoing {
		return nil
	}
	return t.Root.appendRetries(nil)
}

// holdsBinding reports whether s or any step below it is binding.
func (s *Step) holdsBinding() bool {
	return s.binding() || slices.ContainsFunc(s.Children, (*Step).holdsBinding)
}

// appendRetries adds the keys of the steps to run again below s, which has not succeeded.
//
// A step can depend on a failure only if it, or a group that holds it, began after that
// failure. A group that had begun earlier ran concurrently, whenever it did its writes.
func (s *Step) appendRetries(keys []string) []string {
	var latest int64 // the start of the latest child that holds a binding step
	for _, child := range s.Children {
		if child.StartSeq > latest && child.holdsBinding() {
			latest = child.StartSeq
		}
	}
	firstFailure := int64(math.MaxInt64)
	for _, child := range s.Children {
		if child.binding() || child.Metered || child.End.Succeeded() || child.End != nil && child.EndSeq < latest {
			continue
		}
		if child.End != nil {
			keys = append(keys, child.Key)
			firstFailure = min(firstFailure, child.EndSeq)
		}
		keys = child.appendRetries(keys)
	}
	for _, child := range s.Children {
		if child.StartSeq > firstFailure {
			keys = child.appendSucceeded(keys)
		}
	}
	return keys
}

// appendSucceeded adds the keys of the steps at and below s that succeeded.
func (s *Step) appendSucceeded(keys []string) []string {
	if s.End.Succeeded() {
		keys = append(keys, s.Key)
	}
	for _, child := range s.Children {
		keys = child.appendSucceeded(keys)
	}
	return keys
}

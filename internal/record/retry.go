package record

import "github.com/synth/synth/fault"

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
	t.reopenFailures(t.Root, seq)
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
	if t.Root == nil || !t.Root.End.Failed() {
		return nil
	}
	var lastBinding int64
	for step := range t.Root.Descendants() {
		if step.binding() {
			lastBinding = max(lastBinding, step.StartSeq)
		}
	}
	failed := t.Root.appendFailures(nil, lastBinding)
	firstFailure := t.Seq()
	var keys []string
	for _, step := range failed {
		firstFailure = min(firstFailure, step.EndSeq)
		keys = append(keys, step.Key)
	}
	return t.Root.appendLater(keys, firstFailure)
}

// appendFailures adds the failed reads and groups below s that ended after the record
// numbered seq. It looks only where a resume can enter.
func (s *Step) appendFailures(failed []*Step, seq int64) []*Step {
	for _, child := range s.Children {
		if child.binding() || child.Metered || child.End.Succeeded() || child.End != nil && child.EndSeq < seq {
			continue
		}
		if child.End != nil {
			failed = append(failed, child)
		}
		failed = child.appendFailures(failed, seq)
	}
	return failed
}

// appendLater adds the keys of the steps below s that began after the record numbered
// seq and succeeded. A guard's check is among them only if it passed.
func (s *Step) appendLater(keys []string, seq int64) []string {
	for _, child := range s.Children {
		later := child.StartSeq > seq
		if later && child.End.Succeeded() {
			keys = append(keys, child.Key)
		}
		if later || !child.End.Succeeded() {
			keys = child.appendLater(keys, seq)
		}
	}
	return keys
}

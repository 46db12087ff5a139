package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
)

// A finding is what the journal holds at the key of a planned step.
type finding struct {
	Outcome
	// doubt is set if the step is a write that was left open.
	doubt string
	probe *probe
}

// reach looks up a planned step, checks that the recorded one fits it, and marks it as reached.
func (r *Run) reach(p *Plan) (finding, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	step := r.tree.Step(p.Key)
	found := finding{Outcome: Outcome{Step: step}, probe: r.pass.probe}
	if step == nil {
		return found, nil
	}
	// A probe replays an earlier state of the journal, in which the input may have been another.
	anyInput := p.AnyInput || step.Replaceable || found.probe != nil
	switch {
	case r.visits[step.Index].reached:
		return found, r.repeated(p.Key)
	case step.Kind != p.Kind && step.Parent != nil:
		return found, r.Diverged(p.Key, "it was recorded as a %s, and is now a %s", step.Kind, p.Kind)
	case !anyInput && !strictjson.Equal(step.Input, p.Input):
		return found, r.Diverged(p.Key, "its input was %s, and is now %s", clip.Line(string(step.Input), 200), clip.Line(string(p.Input), 200))
	case !anyInput && step.Name != p.Name:
		return found, r.Diverged(p.Key, "it was %q, and is now %q", step.Name, p.Name)
	}
	r.markReached(step)
	found.End = step.End
	if step.End == nil && !step.Reopened && (step.Effect == record.Write || p.Effect == record.Write) {
		found.doubt = "the run stopped while it was running"
	}
	return found, nil
}

// markReached notes that the code has come to a step. The caller holds r.mu.
func (r *Run) markReached(step *record.Step) {
	v := &r.visits[step.Index]
	v.reached = true
	v.met = true
	if r.pass.probe != nil {
		r.pass.probe.progress(step)
	}
}

// repeated halts the run because two steps have one key.
func (r *Run) repeated(key string) error {
	return r.Halt(fault.New(fault.Config, "step",
		"Give each step its own name, such as one with the loop's index. For a child, use synth.WithName.",
		"the step name %s is used twice", key))
}

// Diverged halts the run because the step at key no longer fits the journal.
func (r *Run) Diverged(key, format string, args ...any) error {
	return r.Halt(r.divergence(key, fmt.Sprintf(format, args...)))
}

func (r *Run) divergence(key, reason string) *fault.Error {
	suggestion := "Resume with the code that started the run, or fork it from before this step."
	if r.config.Recording != nil {
		suggestion = "If the change is meant, record the run again."
	}
	err := fault.New(fault.Diverged, "journal", suggestion, "step %s no longer fits the journal: %s", key, reason)
	err.Step = key
	return err
}

// errorOf returns the recorded error of a step, or nil, in the form that code is given it.
func (r *Run) errorOf(out Outcome) error {
	if out.End.Error == nil {
		return nil
	}
	recorded := record.CauseOf(out.End.Error)
	cause := *recorded
	cause.Match = (&sentinelMatcher{run: r, out: out, cause: recorded}).match
	err := *out.End.Error
	err.Cause = &cause
	return &err
}

// A sentinelMatcher answers errors.Is for the error of one step.
//
// A journal knows a sentinel such as errors.New("not found") only by its type and text,
// which two sentinels may share. The process that ran the step can tell them apart. So
// when code there asks about the wrong one, that is recorded, and a replay of the same
// questions in the same order gets the same answers.
type sentinelMatcher struct {
	run   *Run
	out   Outcome
	cause *record.Cause
	// asked lists the distinct sentinels that code has asked about, by their code. The run's lock guards it.
	asked map[string][]error
}

func (m *sentinelMatcher) match(target error, code string) bool {
	differs := m.cause.Differs(target, code)
	if reflect.TypeOf(target).Kind() != reflect.Pointer {
		return !differs // a value of the same type and text is the same value
	}
	r, step := m.run, m.out.Step
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.asked == nil {
		m.asked = map[string][]error{}
	}
	if !slices.Contains(m.asked[code], target) {
		m.asked[code] = append(m.asked[code], target)
	}
	mismatch := record.Mismatch{Cause: code, Ordinal: slices.Index(m.asked[code], target)}
	current := step.End == m.out.End
	if current && slices.Contains(step.Mismatches, mismatch) {
		return false
	}
	if differs && current && !r.closed {
		r.append(step.Key, &mismatch)
	}
	return !differs
}

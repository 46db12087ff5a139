package synth

import (
	"errors"
	"slices"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file reads from a journal which of the user's messages have passed the input guards.

// An inputVerdict says how far a message has got with the input guards.
type inputVerdict int

const (
	// inputUnseen means that nothing has been recorded since the message was.
	inputUnseen inputVerdict = iota
	// inputInCheck means that the guards began, and gave no verdict.
	inputInCheck
	inputBlocked
	inputPassed
)

// verdictOf returns a message as a check passed it. If check is nil there were no guards,
// provided that the run went on.
func verdictOf(in Value, check *record.Step, wentOn bool) (Value, inputVerdict) {
	switch {
	case check == nil && wentOn:
		return in, inputPassed
	case check == nil:
		return in, inputUnseen
	case check.End.Succeeded():
		return record.OutputAs[passed](check.End).input(in), inputPassed
	case check.End != nil && errors.Is(check.End.Error, ErrGuard):
		return in, inputBlocked
	}
	return in, inputInCheck
}

// passedInput is verdictOf for a run's input.
func passedInput(t *record.Tree, in Value) (Value, inputVerdict) {
	if t.Root == nil {
		return in, inputUnseen
	}
	check := t.Step(t.Root.Key + "/input")
	if check == nil && t.Step(unreadKey(t.Root, 0)) != nil {
		return in, inputInCheck
	}
	return verdictOf(in, check, len(t.Root.Children) > 0)
}

// passedMessage is verdictOf for the steered message that a step has taken.
func passedMessage(t *record.Tree, step *record.Step) (Value, inputVerdict) {
	wentOn := t.Step(record.Dir(step.Key)+"/model") != nil || t.Step(record.Dir(step.Key)+"/middleware") != nil
	return verdictOf(steeredValue(step.End.Output), t.Step(step.Key+messageCheckSuffix), wentOn)
}

// unreadOf returns the messages that were steered into a run, and on which no verdict was given.
func unreadOf(t *record.Tree) (unread []*llm.Message) {
	for _, step := range t.Waiters(steerName) {
		if step.End == nil {
			continue
		}
		if in, verdict := passedMessage(t, step); verdict == inputUnseen || verdict == inputInCheck {
			unread = append(unread, in.messages()...)
		}
	}
	for _, message := range t.AllEarly(steerName) {
		unread = append(unread, steeredValue(message.Body).messages()...)
	}
	return unread
}

// unreadKey returns the key of the step that checks one of the messages that earlier runs left unread.
func unreadKey(root *record.Step, index int) string {
	return record.Numbered(root.Key+"/unread", index+1)
}

// rootInputOf returns a run's input after those of the inherited messages that were not blocked.
func rootInputOf(t *record.Tree, in Value, inherited []*llm.Message) Value {
	var kept []*llm.Message
	for i, m := range inherited {
		if t.Root != nil {
			if check := t.Step(unreadKey(t.Root, i)); check != nil && check.End.Failed() && errors.Is(check.End.Error, ErrGuard) {
				continue
			}
		}
		kept = append(kept, m)
	}
	in.History = slices.Concat(kept, in.History)
	return in
}

package synth

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file reads from a run's journal what the run adds to its thread: all of it for a
// run that did not finish, and the calls behind a hand-off for one that did.

// An unfinishedTurn is what a run that failed or was stopped adds to its thread.
type unfinishedTurn struct {
	said []*llm.Message
	// view is how the thread is shown to a model from then on.
	view conversation.View
}

// unfinishedTurnOf returns a run's messages without whatever no guard has passed, and a
// note of how it ended. Before is the thread, and status is how the run itself ended.
func unfinishedTurnOf(t *record.Tree, input Value, status journal.Status, before *conversation.History) unfinishedTurn {
	turn := unfinishedTurn{view: before.View}
	if t.Root == nil {
		// It was cancelled while queued. People can see the message, but no guard has, so no model gets it.
		turn.said = []*llm.Message{input.message(llm.User)}
		turn.view.Omitted = turn.view.Omitted.With(before.Len())
		return turn
	}
	if check := t.Step(t.Root.Key + "/input"); check != nil {
		if !check.End.Succeeded() {
			return turn
		}
		input = record.OutputAs[passed](check.End).input(input)
	}
	if view := lastViewOf(t); view != nil {
		// Its summary is paid for, and a limit that it learnt may be the thread's way out of an overflow.
		turn.view = view.UpTo(before.Len())
	}
	turn.said = []*llm.Message{input.message(llm.User)}
	var lastAttempt *record.Step
	for _, step := range t.Root.Children {
		if step.Kind == record.KindModel {
			lastAttempt = step
			turn.said = append(turn.said, messagesOfTurn(t, step)...)
		}
	}
	if lastAttempt == nil { // the runner is a flow, or has a loop of its own
		turn.said = append(turn.said, finishedWritesNote(t.Root)...)
	} else if lastAttempt.End.Failed() {
		turn.addFailedAttempt(t, lastAttempt, before.Len())
	}
	switch {
	case status != journal.Failed:
		turn.said = append(turn.said, conversation.Note(conversation.Stopped))
	case t.Root.End.Failed() && (t.Root.End.Error.Kind == ErrGuard || t.Root.End.Error.Kind == llm.ErrBadRequest):
		// The message was answered with a refusal, or has a note in its place.
	default:
		turn.said = append(turn.said, conversation.Note(conversation.Failed))
	}
	return turn
}

// addFailedAttempt keeps what a model had said when it was cut off. If the provider
// refused the request, the message that was new in it is not sent again.
func (turn *unfinishedTurn) addFailedAttempt(t *record.Tree, attempt *record.Step, position int) {
	if partial := textOf(attempt); partial != "" {
		turn.said = append(turn.said, llm.NewMessage(llm.Assistant, partial))
		return
	}
	last := len(turn.said) - 1
	if attempt.End.Error.Kind == llm.ErrBadRequest && turn.said[last].Role != llm.Assistant {
		turn.view = turn.view.Refusing(position+last, turn.said[last], setupOfTurn(t, attempt))
	}
}

// messagesOfTurn returns the reply of a model step as the guards passed it, and then its results.
func messagesOfTurn(t *record.Tree, step *record.Step) []*llm.Message {
	reply := passedReply(t, step)
	if reply == nil || len(reply.Parts) == 0 {
		return nil
	}
	calls := reply.Calls()
	if len(calls) == 0 {
		return []*llm.Message{reply}
	}
	results := &llm.Message{Role: llm.Tool}
	var following []*llm.Message
	for i, call := range calls {
		tool := t.Step(record.Dir(step.Key) + "/tool-" + strconv.Itoa(i+1))
		result, after := resultForThread(tool, call)
		results.Parts = append(results.Parts, result)
		following = append(following, after...)
	}
	return append([]*llm.Message{reply, results}, following...)
}

// passedReply returns the reply of a model step as the guards passed it, or nil if
// it is missing or was not passed.
func passedReply(t *record.Tree, step *record.Step) *llm.Message {
	if !step.End.Succeeded() {
		return nil
	}
	reply := &record.OutputAs[llm.Reply](step.End).Message
	if !step.Held {
		return reply
	}
	check := t.Step(record.Dir(step.Key) + "/check")
	if check == nil || !check.End.Succeeded() {
		return nil
	}
	return withoutReasoning(record.OutputAs[passed](check.End).rewrite(reply))
}

// resultForThread returns the result of a call whose step may be nil or open, and the
// messages that follow it: the calls behind a hand-off, or a note of the writes that a
// call had finished before it was cut off.
func resultForThread(step *record.Step, call llm.Part) (result llm.Part, following []*llm.Message) {
	result = llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name}
	switch {
	case step == nil:
		result.Failed, result.Text = true, conversation.NotStarted
	case isHandoff(step):
		result.Text = "The conversation was handed over. The calls and the answer that follow are the other agent's."
		following = appendCallsBelow(nil, step)
	case step.End == nil:
		result.Failed, result.Text = true, conversation.OutcomeUnknown
		following = finishedWritesNote(step)
	case step.End.Failed():
		result = resultPart(step.End, call)
		following = finishedWritesNote(step)
	case step.Held:
		result.Text = "The call finished. Its result was the answer."
	default:
		result = resultPart(step.End, call)
		result.Text = clip.Middle(result.Text, defaultResultBytes, nil)
	}
	return result, following
}

// isHandoff reports whether a tool's step gave the conversation to another runner, which has not failed.
func isHandoff(step *record.Step) bool {
	return step.Final && !step.End.Failed() && slices.ContainsFunc(step.Children, func(child *record.Step) bool { return child.Runner })
}

// appendCallsBelow adds a message and a result for each tool call that the runners below
// step made. Their text is left out, since the guards above them have not seen it.
func appendCallsBelow(messages []*llm.Message, step *record.Step) []*llm.Message {
	for _, child := range step.Children {
		switch {
		case child.Check:
		case child.Kind == record.KindTool:
			call := llm.Part{Kind: llm.CallPart, ID: child.CallID, Name: child.Name, Args: child.Input}
			result, following := resultForThread(child, call)
			messages = append(messages, &llm.Message{Role: llm.Assistant, Parts: []llm.Part{call}}, &llm.Message{Role: llm.Tool, Parts: []llm.Part{result}})
			messages = append(messages, following...)
		default:
			messages = appendCallsBelow(messages, child)
		}
	}
	return messages
}

// finishedWritesNote returns a note that lists the writes which finished below step, or nil if none did.
func finishedWritesNote(step *record.Step) []*llm.Message {
	const valueBytes = 500
	list := ""
	for write := range step.Descendants() {
		if !write.Effect.Mutates() || !write.End.Succeeded() || write.InCheck {
			continue
		}
		result := string(write.ShownOutput())
		if write.Kind == record.KindTool {
			result = textOf(write)
		}
		list += fmt.Sprintf("\n- %s %s gave: %s", write.Label(), clip.Line(string(write.Input), valueBytes), clip.Line(result, valueBytes))
	}
	if list == "" {
		return nil
	}
	return []*llm.Message{conversation.Note("These actions were finished before the work stopped:" + list)}
}

// lastViewOf returns the view that the root agent last recorded, or nil if it recorded none.
func lastViewOf(t *record.Tree) *conversation.View {
	for _, step := range slices.Backward(t.Root.Children) {
		if step.Kind == record.KindCompaction && step.End.Succeeded() {
			return record.OutputAs[conversation.View](step.End)
		}
	}
	return nil
}

func withoutReasoning(m *llm.Message) *llm.Message {
	bare := *m
	bare.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p llm.Part) bool { return p.Kind == llm.ReasoningPart })
	return &bare
}

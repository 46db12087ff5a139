package synth

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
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
	// unread holds the messages that are left for the next run, since no guard has passed them.
	unread []*llm.Message
	conversation.Outlook
}

// unfinishedTurnOf returns a run's messages without whatever no guard has passed, and a note of
// how it ended. Status is how the run itself ended, before is the thread, and inherited holds the
// messages that earlier runs left unread.
func unfinishedTurnOf(t *record.Tree, status journal.Status, before *conversation.History, inherited []*llm.Message) unfinishedTurn {
	turn := unfinishedTurn{Outlook: before.Outlook}
	input := rootInputOf(t, decodeStored(t.Header.Input), inherited)
	// A user who cancels a run takes back what it has not read. An interrupt does not.
	withdrawn := status.Final() && !engine.IsSuperseded(&t.State)
	unread := unreadOf(t)
	switch passed, verdict := passedInput(t, input); {
	case verdict == inputBlocked:
		turn.unread = rootInputOf(t, Value{}, inherited).History
	case verdict == inputUnseen && (t.Root == nil || engine.IsSuperseded(&t.State)), verdict == inputInCheck:
		turn.unread = rootInputOf(t, Value{}, inherited).History
		unread = append(decodeStored(t.Header.Input).messages(), unread...)
	default:
		turn.addWork(t, passed, status, before)
	}
	if !withdrawn {
		turn.unread = append(turn.unread, unread...)
		return turn
	}
	// People can see these messages, but no guard has, so no model gets them.
	for _, m := range unread {
		turn.View.Omitted = turn.View.Omitted.With(before.Len() + len(turn.said))
		turn.said = append(turn.said, m)
	}
	return turn
}

// addWork adds the input that a run's guards passed, and what came of it.
func (turn *unfinishedTurn) addWork(t *record.Tree, input Value, status journal.Status, before *conversation.History) {
	// Its summary is paid for, and a limit that it learnt may be the thread's way out of an overflow.
	turn.View = threadViewOf(t, before)
	if len(handoffsBelow(t.Root)) > 0 {
		turn.Route = routeOf(t.Root)
	}
	work, lastAttempt := workOf(t)
	turn.said = append(input.messages(), work...)
	if len(work) == 0 && lastAttempt == nil { // the runner is a flow, or has a loop of its own
		turn.said = append(turn.said, finishedWritesNote(t.Root)...)
	} else if lastAttempt != nil && lastAttempt.End.Failed() {
		turn.addFailedAttempt(t, lastAttempt, before.Len())
	}
	switch {
	case engine.IsSuperseded(&t.State) && status != journal.Failed:
		turn.said = append(turn.said, conversation.Note(conversation.Interrupted))
	case status != journal.Failed:
		turn.said = append(turn.said, conversation.Note(conversation.Stopped))
	case t.Root.End.Failed() && (t.Root.End.Error.Kind == ErrGuard || t.Root.End.Error.Kind == llm.ErrBadRequest):
		// The message was answered with a refusal, or has a note in its place.
	default:
		turn.said = append(turn.said, conversation.Note(conversation.Failed))
	}
}

// shownMessagesOf returns what people may see of a run whose turn is not over.
func shownMessagesOf(t *record.Tree, inherited []*llm.Message) []*llm.Message {
	input, verdict := passedInput(t, rootInputOf(t, decodeStored(t.Header.Input), inherited))
	if verdict == inputBlocked {
		return []*llm.Message{}
	}
	shown := input.messages()
	work, _ := workOf(t)
	for _, m := range work {
		if m.Role == llm.Tool {
			isStandIn := func(p llm.Part) bool {
				return p.Failed && (p.Text == conversation.NotStarted || p.Text == conversation.OutcomeUnknown)
			}
			m.Parts = slices.DeleteFunc(m.Parts, isStandIn)
		}
		if len(m.Parts) > 0 {
			shown = append(shown, m)
		}
	}
	return append(shown, unreadOf(t)...)
}

// workOf returns the messages of a run's root agent after its input, and its last model step, if any.
func workOf(t *record.Tree) (said []*llm.Message, lastAttempt *record.Step) {
	if t.Root == nil {
		return nil, nil
	}
	for _, step := range t.Root.Children {
		switch {
		case givesReply(step) && t.Step(record.Dir(step.Key)+"/reply") != nil && len(repliedCalls(step)) == 0:
			lastAttempt = step // the reply step has its text as the guards passed it
		case givesReply(step):
			lastAttempt = step
			said = append(said, messagesOfTurn(t, step)...)
		case step.Key == t.Root.Key+"/turn-0/tool-1":
			said = appendCallsBelow(said, t, step)
		default:
			said = appendDialogue(said, t, step)
		}
	}
	return said, lastAttempt
}

// repliedCalls returns the calls that a model step made, other than that which gives a typed answer.
func repliedCalls(step *record.Step) []llm.Part {
	if !step.End.Succeeded() {
		return nil
	}
	calls := record.OutputAs[llm.Reply](step.End).Message.Calls()
	return slices.DeleteFunc(calls, func(call llm.Part) bool { return call.Name == resultTool })
}

// appendDialogue adds the steered message that a step took, or the answer that it gave, if it is such a step.
func appendDialogue(said []*llm.Message, t *record.Tree, step *record.Step) []*llm.Message {
	switch {
	case !step.End.Succeeded():
	case step.Kind == record.KindReply:
		return append(said, llm.NewMessage(llm.Assistant, cmp.Or(textOf(step), "(no answer)")))
	case step.Kind == record.KindMessage:
		if in, verdict := passedMessage(t, step); verdict == inputPassed {
			return append(said, in.messages()...)
		}
	}
	return said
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
		turn.View = turn.View.Refusing(position+last, turn.said[last], setupOfTurn(t, attempt))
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
		result, after := resultForThread(t, tool, call)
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
func resultForThread(t *record.Tree, step *record.Step, call llm.Part) (result llm.Part, following []*llm.Message) {
	result = llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name}
	switch {
	case step == nil:
		result.Failed, result.Text = true, conversation.NotStarted
	case isHandoff(step):
		result.Text = conversation.HandedOver
		following = appendCallsBelow(nil, t, step)
	case step.Final && targetOf(step) != nil:
		result = resultPart(step.End, call)
		if following = appendCallsBelow(nil, t, step); len(following) > 0 {
			following = append(following, conversation.Note("The calls since the hand-off were the other agent's. The conversation is yours again."))
		}
	case step.End == nil:
		result.Failed, result.Text = true, conversation.OutcomeUnknown
		following = finishedWritesNote(step)
	case step.End.Failed():
		result = resultPart(step.End, call)
		following = finishedWritesNote(step)
	case step.Held:
		result.Text = conversation.ResultWasAnswer
	default:
		result = resultPart(step.End, call)
		result.Text = clip.Middle(result.Text, defaultResultBytes, nil)
	}
	return result, following
}

// appendCallsBelow adds a message and a result for each tool call that the runners below
// step made, and what they and the user said to each other meanwhile. Their other text is left
// out, since the guards above them have not seen it.
func appendCallsBelow(messages []*llm.Message, t *record.Tree, step *record.Step) []*llm.Message {
	for _, child := range step.Children {
		switch {
		case child.Check, child.Kind == record.KindValidation:
		case child.Kind == record.KindTool:
			call := llm.Part{Kind: llm.CallPart, ID: child.CallID, Name: child.Name, Args: child.Input}
			result, following := resultForThread(t, child, call)
			messages = append(messages, &llm.Message{Role: llm.Assistant, Parts: []llm.Part{call}}, &llm.Message{Role: llm.Tool, Parts: []llm.Part{result}})
			messages = append(messages, following...)
		default:
			messages = appendCallsBelow(appendDialogue(messages, t, child), t, child)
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

func withoutReasoning(m *llm.Message) *llm.Message {
	bare := *m
	bare.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p llm.Part) bool { return p.Kind == llm.ReasoningPart })
	return &bare
}

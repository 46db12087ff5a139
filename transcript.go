package synth

import (
	"slices"
	"strconv"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// This file reads, from the journal of a run that did not finish, what it adds to its thread.

// transcriptOf returns the messages of a run's root agent, without whatever no guard has passed.
func transcriptOf(t *record.Tree, input Value) []*llm.Message {
	if t.Root == nil {
		return nil
	}
	if check := t.Step(t.Root.Key + "/input"); check != nil {
		if !check.End.Succeeded() {
			return nil
		}
		input = input.withText(record.OutputAs[passed](check.End).Text)
	}
	said := []*llm.Message{input.message(llm.User)}
	for _, step := range t.Root.Children {
		if reply := passedReply(t, step); reply != nil {
			said = append(said, reply, resultsOf(t, record.Dir(step.Key), reply))
		}
	}
	return conversation.Repair(said)
}

// passedReply returns the reply of a model step as the guards passed it. It returns
// nil for another kind of step, and for a reply that is missing or was not passed.
func passedReply(t *record.Tree, step *record.Step) *llm.Message {
	if step.Kind != record.KindModel || !step.End.Succeeded() {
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

// resultsOf returns the results of a reply's calls. A call that did not finish gets a stand-in.
func resultsOf(t *record.Tree, turn string, reply *llm.Message) *llm.Message {
	results := &llm.Message{Role: llm.Tool}
	for i, call := range reply.Calls() {
		result := llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name, Failed: true}
		switch step := t.Step(turn + "/tool-" + strconv.Itoa(i+1)); {
		case step == nil:
			result.Text = conversation.NotStarted
		case step.End == nil:
			result.Text = conversation.OutcomeUnknown
		default:
			result = resultPart(step.End, call)
			result.Text = clip.Middle(result.Text, defaultResultBytes, nil)
		}
		results.Parts = append(results.Parts, result)
	}
	return results
}

// lastViewOf returns what the root agent's last compaction decided, or nil if it had none.
func lastViewOf(t *record.Tree) *conversation.View {
	if t.Root == nil {
		return nil
	}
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

package conversation

import (
	"slices"

	"github.com/synth/synth/llm"
)

// Repair makes a history valid: every call is followed by exactly one result, in
// order, and no result lacks its call. Valid messages are returned as they are.
func Repair(messages []*llm.Message) []*llm.Message {
	valid := make([]*llm.Message, 0, len(messages))
	for i, m := range messages {
		if m == nil || m.Role == llm.Tool || len(m.Parts) == 0 {
			continue
		}
		valid = append(valid, m)
		if calls := m.Calls(); len(calls) > 0 {
			valid = append(valid, resultsFor(calls, messages[i+1:]))
		}
	}
	return valid
}

func resultsFor(calls []llm.Part, following []*llm.Message) *llm.Message {
	var found []llm.Part
	for _, m := range following {
		if m == nil || m.Role != llm.Tool {
			break
		}
		if found == nil && slices.EqualFunc(calls, m.Parts, func(c, r llm.Part) bool { return c.ID == r.ID && c.Name == r.Name }) {
			return m
		}
		found = append(found, m.Parts...)
	}
	results := &llm.Message{Role: llm.Tool}
	for _, call := range calls {
		result := llm.Part{Kind: llm.ResultPart, ID: call.ID, Failed: true, Text: OutcomeUnknown}
		if at := slices.IndexFunc(found, func(r llm.Part) bool { return r.ID == call.ID }); at >= 0 {
			result = found[at]
			found = slices.Delete(found, at, at+1)
		}
		result.Name = call.Name
		results.Parts = append(results.Parts, result)
	}
	return results
}

// Stopped is the note that follows the messages of a run that was cancelled or interrupted.
const Stopped = "The work on the user's last message was stopped before it was finished. Do not go on with it unless they ask again."

// Interrupted is the note that follows the messages of a run that a later message interrupted.
const Interrupted = "The user interrupted this work with the message that follows. What was already done has not been undone."

// Failed is the note that follows the messages of a run that failed.
const Failed = "The work on the user's last message failed before it was finished. Do not go on with it unless they ask again."

// The stand-in results of calls that never finished.
const (
	OutcomeUnknown = "This call was interrupted, and its outcome is unknown."
	NotStarted     = "This call was not started."
)

package conversation

import (
	"encoding/json"
	"slices"

	"github.com/synth/synth/llm"
)

// What the runtime writes in place of a result.
const (
	HandedOver      = "The conversation was handed over. The calls and the answer that follow are the other agent's."
	ResultWasAnswer = "The call finished. Its result was the answer."
	resultRefused   = "The call ended, but its result is left out, because the provider refused it."
)

// A Result is what a tool call returned.
type Result struct {
	ID, Name string
	Args     json.RawMessage
	Text     string
}

// EarlierResults returns the results of the calls that succeeded before the present turn, oldest first.
// Messages that end with an answer have no present turn.
func EarlierResults(messages []*llm.Message) []Result {
	end := len(messages)
	if end > 0 && messages[end-1].Role != llm.Assistant {
		for end > 0 && messages[end-1].Role != llm.User {
			end--
		}
	}
	var results []Result
	args := map[string]json.RawMessage{}
	for _, m := range messages[:end] {
		for _, part := range m.Parts {
			switch {
			case part.Kind == llm.CallPart:
				args[part.ID] = part.Args
			case part.Kind == llm.ResultPart && !part.Failed && !slices.Contains([]string{HandedOver, ResultWasAnswer, resultRefused}, part.Text):
				results = append(results, Result{ID: part.ID, Name: part.Name, Args: args[part.ID], Text: part.Text})
			}
		}
	}
	return results
}

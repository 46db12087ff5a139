package verify

import (
	"encoding/json"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/internal/text/grounding"
	"github.com/synth/synth/llm"
)

// This file makes sources of the tool results of a conversation's earlier turns.

func earlierCallsOf(messages []*llm.Message) []synth.ToolCall {
	var calls []synth.ToolCall
	for _, result := range conversation.EarlierResults(messages) {
		if result.Name != toolsearch.SearchName {
			calls = append(calls, synth.ToolCall{ID: result.ID, Name: result.Name, Args: result.Args, Result: result.Text})
		}
	}
	return calls
}

// standingEarlierCalls returns the earlier calls that have not been made again, with success, since.
func (c *Case) standingEarlierCalls() []synth.ToolCall {
	if len(c.EarlierCalls) == 0 {
		return nil
	}
	var standing []synth.ToolCall
	repeated := map[[2]string]bool{}
	for i, call := range slices.Backward(slices.Concat(c.EarlierCalls, c.Calls)) {
		key := [2]string{call.Name, sortedArgs(call.Args)}
		if i < len(c.EarlierCalls) && !repeated[key] {
			standing = append(standing, call)
		}
		repeated[key] = repeated[key] || call.Error == ""
	}
	slices.Reverse(standing)
	return standing
}

// sortedArgs is the same for arguments that differ only in layout and order.
func sortedArgs(args json.RawMessage) string {
	var value any
	if strictjson.Unmarshal(args, &value) != nil {
		return string(args)
	}
	return string(strictjson.Must(value))
}

// softenOutdated makes a claim only suspect if what contradicts it is a result of an earlier
// turn, and a call since then may have changed the facts. Documents neither change nor are changed.
func softenOutdated(claims []*grounding.Claim, sources []source) {
	isCall := func(s source) bool { return s.file == "" && !s.Failed }
	for _, claim := range claims {
		if claim.Outcome != grounding.Contradicted || claim.Source < 0 {
			continue
		}
		if s := sources[claim.Source]; s.Earlier && isCall(s) && slices.ContainsFunc(sources[claim.Source+1:], isCall) {
			claim.Outcome, claim.Suspect = grounding.Undecided, true
		}
	}
}

package flow

import (
	"cmp"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

// This file handles answers that the provider cut off or refused. Code never takes
// one as its input, and a model that is shown one is told that it is incomplete.

// isIncomplete reports whether an answer was cut off or refused.
func isIncomplete(stop llm.Stop) bool { return stop == llm.StopLength || stop == llm.StopRefusal }

// stopOf returns the stop of an answer that is made from these results. The first
// incomplete one decides, and otherwise any that stopped for an unknown reason.
func stopOf(results ...*synth.Result) llm.Stop {
	var unusual llm.Stop
	for _, res := range results {
		if isIncomplete(res.Stop) {
			return res.Stop
		}
		if res.Stop != llm.StopEnd {
			unusual = res.Stop
		}
	}
	return cmp.Or(unusual, llm.StopEnd)
}

// markedText returns a result's text, followed by a remark if it did not end normally.
func markedText(res *synth.Result) string {
	if res.Stop == llm.StopEnd {
		return res.Text
	}
	return res.Text + "\n[This answer may be incomplete: it stopped for " + string(res.Stop) + ".]"
}

// A cutBranch ends one branch of a graph at a node whose answer is incomplete. It
// travels as an error, and [Graph.Execute] returns its answer.
type cutBranch struct {
	node   string
	answer synth.Value
}

func (c *cutBranch) Error() string { return "the answer of node " + c.node + " is incomplete" }

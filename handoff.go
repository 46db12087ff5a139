package synth

import (
	"encoding/json"
	"slices"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
)

// This file holds what the loop knows of hand-offs, which are final tools with a Runner.
// Package flow makes them.

// isHandoff reports whether a tool's step gave the conversation to another runner, which has not failed.
func isHandoff(step *record.Step) bool {
	return step.Final && !step.End.Failed() && targetOf(step) != nil
}

func targetOf(tool *record.Step) *record.Step {
	if at := slices.IndexFunc(tool.Children, func(child *record.Step) bool { return child.Runner }); at >= 0 {
		return tool.Children[at]
	}
	return nil
}

// handoffsBelow returns the chain of hand-offs from a runner to the one that has spoken last.
func handoffsBelow(runner *record.Step) []*record.Step {
	for _, child := range slices.Backward(runner.Children) {
		if givesReply(child) {
			break
		}
		if isHandoff(child) {
			return append([]*record.Step{child}, handoffsBelow(targetOf(child))...)
		}
	}
	return nil
}

// speakerOf returns the runner that has spoken last for the given one.
func speakerOf(runner *record.Step) *record.Step {
	if chain := handoffsBelow(runner); len(chain) > 0 {
		return targetOf(chain[len(chain)-1])
	}
	return runner
}

// routeOf returns the names of the hand-off tools that lead from the root to the agent that the
// thread stays with. The route keeps every agent on the way, since their rules bind the last.
func routeOf(root *record.Step) (route []string) {
	agents, kept := []string{root.Label()}, 0
	for _, handoff := range handoffsBelow(root) {
		target := targetOf(handoff).Label()
		if at := slices.Index(agents, target); at >= 0 { // the conversation has come back
			agents, route, kept = agents[:at+1], route[:at], min(kept, at)
		} else {
			agents, route = append(agents, target), append(route, handoff.Name)
		}
		if handoff.Stay {
			kept = len(route)
		}
	}
	return route[:kept]
}

// route returns the hand-off tools that lead from this agent to the one that the thread stays with.
func (s *session) route() []string {
	switch {
	case s.isRoot():
		return s.run.header.Route
	case s.handedBy != nil && s.handedBy.forwarding:
		return s.handedBy.route()[1:]
	}
	return nil
}

// forward takes the hand-off that the thread stays with, without asking the model.
// It returns nil if the agent is to answer after all.
func (t *turn) forward() (*Value, error) {
	tools, err := t.toolbox(false)
	if err != nil {
		return nil, err
	}
	calls := []invocation{{ToolCall: ToolCall{ID: "stay", Name: t.route()[0], Args: json.RawMessage("{}"), Step: t.key + "/tool-1"}, fromModel: true}}
	c := &calls[0]
	if t.live = !t.run.expects(c.Step); t.live && tools.find(c.Name) == nil {
		return nil, nil
	}
	// The target is given this agent's window, which must not grow for ever.
	compactions, err := t.compactor().replayCompactions()
	if err == nil && t.live {
		err = t.compactor().compact(&compactions, tools.tokens, false)
	}
	if err != nil {
		return nil, err
	}
	t.forwarding = true
	aside, err := t.invokeOrSetAside(calls)
	t.forwarding = false
	if err != nil {
		return nil, err
	}
	if len(aside) > 0 {
		t.window.Add(conversation.Note("The user's message was passed on with " + c.Name + ". " + stillWaiting))
		return nil, nil
	}
	t.run.Inspect(func(tree *record.Tree) {
		for _, m := range appendCallsBelow(nil, tree, c.step) {
			t.window.Add(m)
		}
	})
	if c.err != nil {
		t.window.Add(conversation.Note("The user's message was passed on with " + c.Name + ", but is now yours to answer: " + c.err.Error()))
		return nil, nil
	}
	return t.finalAnswer(c)
}

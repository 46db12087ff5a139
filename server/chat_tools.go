package server

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file lets an OpenAI client run tools of its own. Their calls pause the run, and the id of
// each names the run and its item, so that the request with the results resumes that run.

type chatTool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
	} `json:"function"`
}

type chatToolCall struct {
	// Index is set in a stream.
	Index    *int   `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

const chatCallPrefix = "call_"

// clientCallsOf returns the calls that a run waits for, if it waits for nothing else.
func clientCallsOf(res *synth.Result, streamed bool) (calls []chatToolCall) {
	if res.Status != journal.Paused {
		return nil
	}
	for i, item := range res.Pending {
		if item.Kind != synth.KindClientCall {
			return nil
		}
		call := chatToolCall{ID: chatCallPrefix + res.RunID + "_" + item.ID, Type: "function"}
		call.Function.Name, call.Function.Arguments = item.Tool, string(item.Args)
		if streamed {
			call.Index = &i
		}
		calls = append(calls, call)
	}
	return calls
}

// clientTools returns the request's tools.
func (c *chatRequest) clientTools() (specs []llm.ToolSpec, _ error) {
	switch choice := string(c.ToolChoice); choice {
	case `"none"`:
		return nil, nil
	case "", "null", `"auto"`:
	default:
		return nil, badRequest(`Leave it out, or set it to "auto" or "none".`, "an agent chooses its own calls, so tool_choice cannot be %.60s", choice)
	}
	for _, tool := range c.Tools {
		if tool.Type != "function" {
			return nil, badRequest(`Send tools of type "function".`, "a tool has the type %.20q", tool.Type)
		}
		specs = append(specs, llm.ToolSpec{Name: tool.Function.Name, Description: tool.Function.Description, Schema: tool.Function.Parameters})
	}
	return specs, nil
}

// results returns the run that the tool messages at the end of the request answer, or "" if it ends otherwise.
func (c *chatRequest) results() (runID string, answers []synth.Answer, _ error) {
	for i := len(c.Messages) - 1; i >= 0 && c.Messages[i].Role == "tool"; i-- {
		m := c.Messages[i]
		rest, ours := strings.CutPrefix(m.ToolCallID, chatCallPrefix)
		run, item, named := strings.Cut(rest, "_")
		if !ours || !named || runID != "" && run != runID {
			return "", nil, badRequest("Give each result the id that its call came with.", "%.100q is not a call that this server made", m.ToolCallID)
		}
		parts, err := m.parts()
		if err != nil {
			return "", nil, err
		}
		runID = run
		answers = append(answers, synth.Answer{ID: item, Action: synth.Reply, Value: (&llm.Message{Parts: parts}).Text()})
	}
	return runID, answers, nil
}

// mayAnswer refuses answers that the caller has no scope for. With the scope run it may
// give the results of client calls, and nothing else.
func (s *Server) mayAnswer(ctx context.Context, runID string, answers []synth.Answer) error {
	caller := Caller(ctx)
	refusal := caller.Require(Approve)
	if refusal == nil || caller.Require(Run) != nil {
		return refusal
	}
	res, err := synth.Load(ctx, s.Store(ctx), runID)
	if err != nil {
		return err
	}
	calls := map[string]bool{}
	var collect func([]*synth.Span)
	collect = func(spans []*synth.Span) {
		for _, span := range spans {
			var item synth.Pending
			if span.Kind == synth.KindClientCall && json.Unmarshal(span.Input, &item) == nil {
				calls[item.ID] = true
			}
			collect(span.Steps)
		}
	}
	collect(res.Steps) // also those that have their results, since giving one again is harmless
	for _, answer := range answers {
		if !calls[answer.ID] {
			return refusal
		}
	}
	return nil
}

package local

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
)

// forced gets calls from a model that was never taught to make them. The servers'
// own "required" choice lets such a model talk first, for ever, so the call is
// asked for as an answer that must fit a schema.
type forced struct{ llm.Model }

func (f forced) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	plain := &llm.Request{Instructions: req.Instructions, Messages: asProse(req.Messages), Schema: req.Schema, Settings: req.Settings}
	plain.ToolChoice = ""
	tools := callable(req)
	if len(tools) == 0 {
		return f.Model.Generate(ctx, plain)
	}
	return func(yield func(llm.Chunk, error) bool) {
		var err error
		if plain.Schema, err = callSchema(tools); err != nil {
			yield(llm.Chunk{}, err)
			return
		}
		for chunk, err := range f.Model.Generate(ctx, plain) {
			if err == nil && chunk.Reply != nil {
				err = intoCall(chunk.Reply, len(req.Messages))
			}
			if !yield(llm.Chunk{Reply: chunk.Reply}, err) {
				return
			}
		}
	}
}

// callable returns the tools of which the model must now call one.
func callable(req *llm.Request) []llm.ToolSpec {
	own := slices.DeleteFunc(slices.Clone(req.Tools), func(t llm.ToolSpec) bool { return t.Auxiliary })
	switch req.ToolChoice {
	case "none":
		return nil
	case "required":
		return own
	case "", "auto":
		for _, m := range slices.Backward(req.Messages) {
			if m.Role == llm.User {
				break
			}
			if m.Role == llm.Tool {
				return nil
			}
		}
		return own
	}
	return slices.DeleteFunc(slices.Clone(req.Tools), func(t llm.ToolSpec) bool { return t.Name != req.ToolChoice })
}

// callSchema is written by hand, as the name must come before the arguments.
func callSchema(tools []llm.ToolSpec) (json.RawMessage, error) {
	choices := make([]string, len(tools))
	for i, tool := range tools {
		name, err := json.Marshal(map[string]string{"const": tool.Name, "description": tool.Description})
		if err != nil {
			return nil, err
		}
		arguments := tool.Schema
		if arguments == nil {
			arguments = json.RawMessage(`{"type":"object"}`)
		}
		choices[i] = fmt.Sprintf(`{"type":"object","properties":{"action":%s,"arguments":%s},"required":["action","arguments"],"additionalProperties":false}`, name, arguments)
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{"call":{"anyOf":[%s]}},"required":["call"],"additionalProperties":false}`, strings.Join(choices, ",")), nil
}

func intoCall(reply *llm.Reply, turn int) error {
	text := reply.Message.Text()
	reply.Message.Parts = nil
	if reply.Stop == llm.StopLength {
		return nil
	}
	var answer struct {
		Call struct {
			Action    string
			Arguments json.RawMessage
		}
	}
	if json.Unmarshal([]byte(text), &answer) != nil || answer.Call.Action == "" || !strings.HasPrefix(string(answer.Call.Arguments), "{") {
		return &llm.Error{
			Kind: llm.ErrServer, Provider: "local", Message: fmt.Sprintf("the reply does not fit the tools' schema: %.200q", text),
			Suggestion: "Update the model server, or use a larger model.", Retry: true,
		}
	}
	reply.Stop = llm.StopTools
	args := json.RawMessage(gjson.GetBytes(answer.Call.Arguments, "@ugly").Raw)
	reply.Message.Parts = []llm.Part{{Kind: llm.CallPart, ID: fmt.Sprintf("call_%d", turn), Name: answer.Call.Action, Args: args}}
	return nil
}

// asProse folds each result into the user's turn, with the question last, which
// is the shape that such a model was trained on.
func asProse(history []*llm.Message) []*llm.Message {
	var prose []*llm.Message
	question := -1
	for _, m := range history {
		switch {
		case m.Role == llm.User:
			question = len(prose)
			prose = append(prose, m)
		case m.Role == llm.Tool && question >= 0:
			var results []llm.Part
			for _, result := range m.Parts {
				results = append(results, llm.Text(fmt.Sprintf("%s gave:\n%s\n\n", result.Name, result.Text)))
			}
			prose[question] = &llm.Message{Role: llm.User, Parts: append(results, prose[question].Parts...)}
		case m.Role != llm.Tool && len(m.Calls()) == 0:
			prose = append(prose, m)
		}
	}
	return prose
}

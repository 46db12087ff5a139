package framework

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// The Python frameworks all have a client for OpenAI's Chat Completions, so that is how they reach the model.

type chatRequest struct {
	Messages []struct {
		Role       string
		Content    chatText
		ToolCallID string     `json:"tool_call_id"`
		ToolCalls  []chatCall `json:"tool_calls"`
	}
	Tools []struct {
		Function struct {
			Name, Description string
			Parameters        json.RawMessage
		}
	}
	ToolChoice     json.RawMessage `json:"tool_choice"`
	ResponseFormat struct {
		JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
	} `json:"response_format"`
	Temperature         *float64
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Stream              bool
}

type chatCall struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// chatText is content, given as a string or as parts.
type chatText string

func (t *chatText) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, part := range parts {
		if part.Type != "text" {
			return errors.New("a framework can send Synth's model only text, not " + part.Type)
		}
		*t += chatText(part.Text)
	}
	return nil
}

func (c *chatRequest) neutral() llm.Request {
	req := llm.Request{Schema: c.ResponseFormat.JSONSchema.Schema}
	req.Temperature, req.MaxTokens = c.Temperature, cmp.Or(c.MaxCompletionTokens, c.MaxTokens)
	var named struct{ Function struct{ Name string } }
	if json.Unmarshal(c.ToolChoice, &named) == nil {
		req.ToolChoice = named.Function.Name
	} else if choice := strings.Trim(string(c.ToolChoice), `"`); choice != "auto" {
		req.ToolChoice = choice
	}
	for _, t := range c.Tools {
		req.Tools = append(req.Tools, llm.ToolSpec{Name: t.Function.Name, Description: t.Function.Description, Schema: t.Function.Parameters})
	}
	for _, m := range c.Messages {
		text, message := string(m.Content), &llm.Message{Role: llm.Role(m.Role)}
		switch {
		case m.Role == "system" || m.Role == "developer":
			req.Instructions = strings.TrimSpace(req.Instructions + "\n\n" + text)
			continue
		case m.Role == "tool":
			message.Parts = []llm.Part{{Kind: llm.ResultPart, ID: m.ToolCallID, Text: text}}
		case text != "":
			message.Parts = []llm.Part{llm.Text(text)}
		}
		for _, call := range m.ToolCalls {
			args := json.RawMessage(call.Function.Arguments)
			if !json.Valid(args) {
				args = json.RawMessage("{}")
			}
			message.Parts = append(message.Parts, llm.Part{Kind: llm.CallPart, ID: call.ID, Name: call.Function.Name, Args: args})
		}
		if len(message.Parts) > 0 {
			req.Messages = append(req.Messages, message)
		}
	}
	return req
}

func (s *Session) serveChat(w http.ResponseWriter, r *http.Request) {
	var asked chatRequest
	var reply *llm.Reply
	err := json.NewDecoder(r.Body).Decode(&asked)
	if err == nil {
		reply, err = s.Generate(asked.neutral())
	}
	if err != nil {
		respond(w, nil, err)
		return
	}
	// A reply cut off for length is a stop too: Strands would fail on it, and the Result says why it ended.
	message, finish := map[string]any{"role": "assistant", "content": reply.Message.Text()}, "stop"
	var calls []chatCall
	for i, part := range reply.Message.Calls() {
		call := chatCall{Index: i, ID: part.ID, Type: "function"}
		call.Function.Name, call.Function.Arguments = part.Name, string(part.Args)
		calls = append(calls, call)
		message["tool_calls"], finish = calls, "tool_calls"
	}
	usage := map[string]int{"prompt_tokens": reply.Usage.Input, "completion_tokens": reply.Usage.Output, "total_tokens": reply.Usage.Total()}
	completion := func(object string, usage any, choices ...map[string]any) map[string]any {
		return map[string]any{"id": "synth", "object": object, "created": 0, "model": "synth", "choices": append([]map[string]any{}, choices...), "usage": usage}
	}
	if !asked.Stream {
		respond(w, completion("chat.completion", usage, map[string]any{"index": 0, "message": message, "finish_reason": finish}), nil)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: %s\n\ndata: [DONE]\n\n",
		strictjson.Must(completion("chat.completion.chunk", nil, map[string]any{"index": 0, "delta": message, "finish_reason": finish})),
		strictjson.Must(completion("chat.completion.chunk", usage)))
}

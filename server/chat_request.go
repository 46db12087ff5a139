package server

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/synth/synth/client"
	"github.com/synth/synth/llm"
)

// A chatRequest is the part of OpenAI's that applies. An agent has its own settings,
// so fields such as temperature are ignored.
type chatRequest struct {
	Model         string        `json:"model"`
	Messages      []chatMessage `json:"messages"`
	Stream        bool          `json:"stream,omitempty"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage,omitempty"`
	} `json:"stream_options,omitzero"`
	N              int             `json:"n,omitempty"`
	Tools          []chatTool      `json:"tools,omitempty"`
	ToolChoice     json.RawMessage `json:"tool_choice,omitempty"`
	ResponseFormat struct {
		Type       string `json:"type"`
		JSONSchema struct {
			Schema json.RawMessage `json:"schema,omitempty"`
		} `json:"json_schema,omitzero"`
	} `json:"response_format,omitzero"`
	// User becomes the run's label "user", which keeps users' memory apart.
	User string `json:"user,omitempty"`
}

type chatMessage struct {
	Role string `json:"role"`
	// Content is text, or a list of parts.
	Content    json.RawMessage `json:"content"`
	Calls      []chatToolCall  `json:"tool_calls,omitempty"`
	ToolCallID string          `json:"tool_call_id,omitempty"`
}

// run makes the last message the input, and the others its history. The agent keeps
// its own instructions, so system messages go before the input as the user's words.
func (c *chatRequest) run() (client.RunRequest, error) {
	req := client.RunRequest{Agent: c.Model, RunID: newID()}
	if c.N > 1 {
		return req, badRequest(`Leave out "n".`, "an agent gives one answer")
	}
	var err error
	if req.ClientTools, err = c.clientTools(); err != nil {
		return req, err
	}
	if req.OutputSchema, err = c.outputSchema(); err != nil {
		return req, err
	}
	req.Labels = map[string]string{noRetryLabel: "true"}
	if c.User != "" {
		req.Labels["user"] = c.User
	}
	var texts []string
	for i, m := range c.Messages {
		parts, err := m.parts()
		if err != nil {
			return req, err
		}
		message := &llm.Message{Role: llm.Role(m.Role), Parts: parts}
		switch m.Role {
		case "system", "developer":
			texts = append(texts, message.Text())
		case "tool":
			message.Parts = []llm.Part{{Kind: llm.ResultPart, ID: m.ToolCallID, Text: message.Text()}}
			req.History = append(req.History, message)
		case "user", "assistant":
			if message.Parts = append(parts, m.callParts()...); len(message.Parts) > 0 {
				req.History = append(req.History, message)
			}
		default:
			return req, badRequest("Send system, user, assistant and tool messages.", "message %d has the role %.20q", i+1, m.Role)
		}
	}
	last := len(req.History) - 1
	if last < 0 || req.History[last].Role != llm.User {
		return req, badRequest("End them with the message to answer.", "the messages do not end with a user's")
	}
	for _, part := range req.History[last].Parts {
		if part.Kind == llm.TextPart {
			texts = append(texts, part.Text)
		} else {
			req.Files = append(req.Files, part)
		}
	}
	req.History, req.Input = req.History[:last], strings.Join(texts, "\n\n")
	return req, nil
}

func (c *chatRequest) outputSchema() (json.RawMessage, error) {
	switch format := &c.ResponseFormat; {
	case format.Type == "" || format.Type == "text":
		return nil, nil
	case format.Type == "json_object":
		return json.RawMessage(`{"type":"object"}`), nil
	case format.Type == "json_schema" && format.JSONSchema.Schema != nil:
		return format.JSONSchema.Schema, nil
	}
	return nil, badRequest(`Use the type "text", "json_object", or "json_schema" with a schema.`, "the response_format cannot be used")
}

// callParts returns the calls in an earlier reply.
func (m chatMessage) callParts() (parts []llm.Part) {
	for _, call := range m.Calls {
		args := json.RawMessage(call.Function.Arguments)
		if !json.Valid(args) {
			args = json.RawMessage("{}")
		}
		parts = append(parts, llm.Part{Kind: llm.CallPart, ID: call.ID, Name: call.Function.Name, Args: args})
	}
	return parts
}

func (m chatMessage) parts() (parts []llm.Part, _ error) {
	var text string
	if m.Content == nil || json.Unmarshal(m.Content, &text) == nil {
		if text == "" {
			return nil, nil
		}
		return []llm.Part{llm.Text(text)}, nil
	}
	var listed []struct {
		Type, Text string
		ImageURL   struct{ URL string } `json:"image_url"`
		File       struct {
			Filename string
			Data     string `json:"file_data"`
		}
	}
	if err := json.Unmarshal(m.Content, &listed); err != nil {
		return nil, badRequest("Give text, or a list of parts.", "a message's content: %v", err)
	}
	for _, p := range listed {
		address := p.ImageURL.URL + p.File.Data
		mediaType, encoded, inline := strings.Cut(strings.TrimPrefix(address, "data:"), ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		switch {
		case p.Type == "text":
			parts = append(parts, llm.Text(p.Text))
		case inline && err == nil:
			parts = append(parts, llm.File(p.File.Filename, mediaType, data))
		case p.Type == "image_url" && strings.HasPrefix(address, "http"):
			parts = append(parts, llm.Part{Kind: llm.ImagePart, URL: address})
		default:
			return nil, badRequest("Send text, an image's URL, or an image or file as a base64 data URL.", "a part of type %.20q cannot be read", p.Type)
		}
	}
	return parts, nil
}

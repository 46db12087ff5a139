// Package plain is an agent's loop on net/http and encoding/json alone.
package plain

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/synth/synth/bench/internal/job"
)

// A Message is one of Chat Completions.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []call `json:"tool_calls,omitempty"`
	CallID  string `json:"tool_call_id,omitempty"`
}

type call struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type request struct {
	Model    string          `json:"model"`
	Messages []Message       `json:"messages"`
	Tools    json.RawMessage `json:"tools"`
	Stream   bool            `json:"stream"`
}

const tools = `[{"type":"function","function":{"name":"` + job.ToolName + `","description":"` + job.ToolDescription + `",` +
	`"parameters":{"type":"object","properties":{"a":{"type":"integer"},"b":{"type":"integer"}},"required":["a","b"]}}}]`

// A Step does one request or tool call, and may store its result.
type Step func(do func() (Message, error)) (Message, error)

// Direct is the Step that stores nothing.
func Direct(do func() (Message, error)) (Message, error) { return do() }

// Loop does one run.
func Loop(ctx context.Context, w *job.Work, see func(string), step Step) error {
	history := []Message{{Role: "system", Content: job.Instructions}, {Role: "user", Content: job.Prompt}}
	for {
		reply, err := step(func() (Message, error) {
			return ask(ctx, w.URL, request{w.Model, history, json.RawMessage(tools), true}, see)
		})
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		history = append(history, reply)
		for _, c := range reply.Calls {
			var args job.Args
			if err := json.Unmarshal([]byte(c.Function.Arguments), &args); err != nil {
				return err
			}
			result, err := step(func() (Message, error) { return Message{Role: "tool", CallID: c.ID, Content: w.Add(args)}, nil })
			if err != nil {
				return err
			}
			history = append(history, result)
		}
	}
}

func ask(ctx context.Context, url string, r request, see func(string)) (reply Message, _ error) {
	body, err := json.Marshal(r)
	if err != nil {
		return reply, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v1/chat/completions", bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer none")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return reply, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return reply, errors.New(resp.Status)
	}
	var text strings.Builder
	lines := bufio.NewScanner(resp.Body)
	for lines.Scan() {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
		if !ok || string(data) == "[DONE]" {
			continue
		}
		var chunk struct{ Choices []struct{ Delta Message } }
		if err := json.Unmarshal(data, &chunk); err != nil {
			return reply, err
		}
		for _, choice := range chunk.Choices {
			text.WriteString(choice.Delta.Content)
			see(choice.Delta.Content)
			for _, c := range choice.Delta.Calls {
				if c.ID != "" {
					reply.Calls = append(reply.Calls, c)
				} else {
					reply.Calls[len(reply.Calls)-1].Function.Arguments += c.Function.Arguments
				}
			}
		}
	}
	reply.Role, reply.Content = "assistant", text.String()
	return reply, lines.Err()
}

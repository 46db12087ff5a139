package scripted

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// Echo returns the model that has no script. It repeats its input, or makes the
// calls that an input of the form {"tool": …, "input": …} names and repeats their
// results. Asked for a schema, it gives the simplest value of that shape.
func Echo() *Model { return &Model{About: About(), Reply: echo} }

func echo(_ context.Context, req *llm.Request) (*llm.Reply, error) {
	var said []string
	for _, m := range slices.Backward(req.Messages) {
		if m.Role == llm.Context {
			continue
		}
		if calls := callsIn(m.Text()); m.Role == llm.User && calls != nil && len(req.Tools) > 0 {
			return &llm.Reply{Message: llm.Message{Role: llm.Assistant, Parts: calls}, Stop: llm.StopTools}, nil
		}
		for _, part := range m.Parts {
			if part.Text != "" {
				said = append(said, part.Text)
			}
		}
		break
	}
	text := strings.Join(said, "\n")
	if req.Schema != nil {
		text = string(strictjson.Must(sampleOf(req.Schema)))
	}
	return &llm.Reply{Message: *llm.NewMessage(llm.Assistant, text), Stop: llm.StopEnd}, nil
}

// callsIn reads one call, or a list of them.
func callsIn(text string) []llm.Part {
	var wanted []struct {
		Tool  string          `json:"tool"`
		Input json.RawMessage `json:"input"`
	}
	if strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	if json.Unmarshal([]byte(text), &wanted) != nil {
		return nil
	}
	var calls []llm.Part
	for _, call := range wanted {
		if call.Tool == "" {
			return nil
		}
		calls = append(calls, llm.Part{Kind: llm.CallPart, Name: call.Tool, Args: call.Input})
	}
	return calls
}

package frontend

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// HistoryAISDK returns a thread as the AI SDK's messages. Of a turn that is still going on it has
// only the user's, since [Chat.ReconnectAISDK] streams the rest.
func (c *Chat) HistoryAISDK(ctx context.Context, threadID string) ([]UIMessage, error) {
	thread, err := c.thread(ctx, threadID)
	if err != nil {
		return nil, err
	}
	messages := thread.Messages
	for _, turn := range thread.Unfinished {
		for _, m := range turn.Messages {
			if m.Role == llm.User || turn.Status.Final() {
				messages = append(messages, m)
			}
		}
	}
	history := []UIMessage{}
	for i, m := range messages {
		if m.Role != llm.User && m.Role != llm.Assistant {
			continue
		}
		id := "message-" + strconv.Itoa(i+1)
		if m.Role == llm.User || len(history) == 0 || history[len(history)-1].Role != string(llm.Assistant) {
			history = append(history, UIMessage{ID: id, Role: string(m.Role), Parts: []UIPart{}})
		}
		var results []llm.Part
		if i+1 < len(messages) && messages[i+1].Role == llm.Tool {
			results = messages[i+1].Parts
		}
		latest := &history[len(history)-1]
		latest.Parts = append(latest.Parts, uiPartsOf(id, m, results)...)
	}
	return history, nil
}

func uiPartsOf(id string, m *llm.Message, results []llm.Part) (parts []UIPart) {
	if m.Role == llm.Assistant {
		parts = append(parts, UIPart{Type: "step-start"})
	}
	for i, p := range m.Parts {
		switch p.Kind {
		case llm.TextPart, llm.ReasoningPart:
			if p.Text != "" {
				parts = append(parts, UIPart{Type: string(p.Kind), Text: p.Text})
			}
		case llm.ImagePart, llm.FilePart:
			address := cmp.Or(p.URL, "data:"+p.MediaType+";base64,"+base64.StdEncoding.EncodeToString(p.Data))
			parts = append(parts, UIPart{Type: "file", URL: address, MediaType: cmp.Or(p.MediaType, "application/octet-stream"), Filename: p.Name})
		case llm.CallPart:
			call := UIPart{Type: "tool-" + p.Name, ToolCallID: id + "-" + strconv.Itoa(i+1), Input: p.Args, ProviderExecuted: true}
			call.State, call.ErrorText = "output-error", "The call was not made."
			if at := slices.IndexFunc(results, func(r llm.Part) bool { return r.ID == p.ID }); at >= 0 && results[at].Failed {
				call.ErrorText = results[at].Text
			} else if at >= 0 {
				call.State, call.ErrorText, call.Output = "output-available", "", strictjson.Must(results[at].Text)
			}
			parts = append(parts, call)
		default:
		}
	}
	return parts
}

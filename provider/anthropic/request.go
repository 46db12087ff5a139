package anthropic

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/claude"
	"github.com/synth/synth/provider/internal/dialect"
	"github.com/synth/synth/provider/internal/family"
)

const blankBlock = `{"type":"text","text":"` + adapter.Blank + `"}`

// messages is the Messages API.
type messages struct {
	family        family.Family
	name          string
	stream, cache bool
}

func (m *messages) AppendTool(b []byte, tool llm.ToolSpec) ([]byte, error) {
	b = adapter.String(b, `{"name":`, tool.Name)
	b = adapter.String(b, `,"description":`, tool.Description)
	b, err := dialect.Plain.Append(append(b, `,"input_schema":`...), tool.Schema)
	return append(b, '}'), err
}

func (m *messages) AppendMessage(b []byte, turn *adapter.Turn) ([]byte, error) {
	said := false
	for _, part := range turn.Parts {
		switch part.Kind {
		case llm.ReasoningPart:
			b = appendThinking(b, part)
			continue
		case llm.TextPart:
			if strings.TrimSpace(part.Text) == "" {
				continue
			}
			b = adapter.String(adapter.Comma(b), `{"type":"text","text":`, part.Text)
			if len(part.Citations) > 0 && part.Opaque != nil {
				b = adapter.Raw(b, `,"citations":`, part.Opaque, "")
			}
		case llm.ProviderCallPart:
			b = adapter.String(adapter.Comma(b), `{"type":"server_tool_use","id":`, part.ID)
			b = adapter.Raw(adapter.Raw(b, `,"name":`, part.Opaque, ""), `,"input":`, part.Args, "")
		case llm.ProviderResultPart:
			b, said = append(adapter.Comma(b), part.Opaque...), true
			continue
		case llm.CallPart:
			b = adapter.String(adapter.Comma(b), `{"type":"tool_use","id":`, part.ID)
			b = adapter.Raw(adapter.String(b, `,"name":`, part.Name), `,"input":`, part.Args, "")
		case llm.ResultPart:
			b = appendResult(adapter.Comma(b), part, turn.Load(part))
		default:
			if !takes(part) {
				return nil, adapter.Unsupported(part)
			}
			b = appendFile(adapter.Comma(b), part)
		}
		b, said = append(b, '}'), true
	}
	if !said {
		b = append(adapter.Comma(b), blankBlock...)
	}
	return b, nil
}

// appendThinking leaves out reasoning that has no signature, as the API refuses it.
func appendThinking(b []byte, part llm.Part) []byte {
	if data := gjson.GetBytes(part.Opaque, "redacted"); data.Exists() {
		return append(adapter.String(adapter.Comma(b), `{"type":"redacted_thinking","data":`, data.Str), '}')
	}
	if signature := gjson.GetBytes(part.Opaque, "signature"); signature.Exists() {
		b = adapter.String(adapter.Comma(b), `{"type":"thinking","thinking":`, part.Text)
		return append(adapter.String(b, `,"signature":`, signature.Str), '}')
	}
	return b
}

// appendResult leaves its block open, as does appendFile.
// If the result has found tools, it holds references to them in place of its text.
func appendResult(b []byte, result llm.Part, found []llm.ToolSpec) []byte {
	text, files := adapter.SplitFiles(result, takes)
	b = adapter.String(b, `{"type":"tool_result","tool_use_id":`, result.ID)
	if result.Failed {
		b = append(b, `,"is_error":true`...)
	}
	if len(found) > 0 {
		b = append(b, `,"content":[`...)
		for _, tool := range found {
			b = append(adapter.String(adapter.Comma(b), `{"type":"tool_reference","tool_name":`, tool.Name), '}')
		}
		return append(b, ']')
	}
	b = append(adapter.String(b, `,"content":[{"type":"text","text":`, text), '}')
	for _, file := range files {
		b = append(appendFile(append(b, ','), file), '}')
	}
	return append(b, ']')
}

func takes(file llm.Part) bool {
	switch file.MediaType {
	case "image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf":
		return true
	}
	return file.Kind == llm.ImagePart && file.URL != ""
}

func appendFile(b []byte, file llm.Part) []byte {
	if file.Kind == llm.ImagePart {
		b = append(b, `{"type":"image"`...)
	} else {
		b = append(b, `{"type":"document"`...)
	}
	if file.URL != "" {
		return append(adapter.String(b, `,"source":{"type":"url","url":`, file.URL), '}')
	}
	b = adapter.String(b, `,"source":{"type":"base64","media_type":`, file.MediaType)
	return append(adapter.Base64(b, `,"data":`, file.Data), '}')
}

func (m *messages) AppendRequest(b []byte, req *llm.Request, history *adapter.Conversation) ([]byte, error) {
	settings := claude.Settle(m.family, req, history)
	schema, instructions, err := claude.OutputSchema(m.family, req, history)
	if err != nil {
		return nil, err
	}
	b = adapter.Int(adapter.String(b, `{"model":`, m.name), `,"max_tokens":`, settings.MaxTokens)
	b = adapter.Float(b, `,"temperature":`, settings.Temperature)
	if settings.Thinking != "" {
		b = append(append(b, `,"thinking":`...), settings.Thinking...)
	}
	if schema != nil || settings.Effort != "" {
		b = append(b, `,"output_config":{`...)
		if schema != nil {
			b = adapter.Raw(b, `"format":{"type":"json_schema","schema":`, schema, "}")
		}
		if settings.Effort != "" {
			b = adapter.String(adapter.Comma(b), `"effort":`, settings.Effort)
		}
		b = append(b, '}')
	}
	cache := m.cache && history.Use(adapter.CacheMarks)
	if len(req.Tools) > 0 || req.ProviderTools != (llm.ProviderTools{}) {
		b = appendProviderTools(adapter.Raw(b, `,"tools":[`, history.Tools, ""), req)
		b = markCache(b, cache)
		for _, tool := range history.Loaded() {
			if b, err = m.AppendTool(append(b, ','), tool); err != nil {
				return nil, err
			}
			b = adapter.MarkDeferred(b)
		}
		b = appendToolChoice(append(b, ']'), settings.ToolChoice)
	}
	if req.ProviderTools.CodeExecution && history.Container != "" {
		b = adapter.String(b, `,"container":`, history.Container)
	}
	if strings.TrimSpace(instructions) != "" {
		b = append(adapter.String(b, `,"system":[{"type":"text","text":`, instructions), '}')
		b = append(markCache(b, cache), ']')
	}
	b = history.AppendAlternating(append(b, `,"messages":[`...), blankBlock)
	if n := len(history.Turns); n > 0 && history.Turns[n-1].Role != llm.Assistant {
		b = markCache(b, cache)
	}
	b = append(b, "]}]"...)
	if m.stream {
		b = append(b, `,"stream":true`...)
	}
	return append(b, '}'), nil
}

// markCache asks for caching up to the block that b ends with, if cache is set.
func markCache(b []byte, cache bool) []byte {
	if !cache {
		return b
	}
	return append(b[:len(b)-1], `,"cache_control":{"type":"ephemeral"}}`...)
}

func appendToolChoice(b []byte, choice string) []byte {
	switch choice {
	case "", "auto":
		return b
	case "none":
		return append(b, `,"tool_choice":{"type":"none"}`...)
	case "required":
		return append(b, `,"tool_choice":{"type":"any"}`...)
	}
	return append(adapter.String(b, `,"tool_choice":{"type":"tool","name":`, adapter.ToolName(choice)), '}')
}

package openai

import (
	"cmp"
	"slices"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
)

// responses is the Responses API, used without state on the server. Item ids are
// left out, so that no item depends on one that was dropped.
type responses struct {
	family
	name   string
	stream bool
}

func (r *responses) AppendTool(b []byte, tool llm.ToolSpec) ([]byte, error) {
	b = adapter.String(b, `{"type":"function","strict":false,"name":`, tool.Name)
	b = adapter.String(b, `,"description":`, tool.Description)
	b, err := dialect.Plain.Append(append(b, `,"parameters":`...), tool.Schema)
	return append(b, '}'), err
}

func (r *responses) AppendMessage(b []byte, turn *adapter.Turn) (_ []byte, err error) {
	switch turn.Role {
	case llm.Assistant:
		return appendOutputItems(b, turn.Parts), nil
	case llm.Tool:
		for _, result := range turn.Parts {
			text, files := adapter.SplitFiles(result, responsesTakes)
			b = adapter.String(adapter.Comma(b), `{"type":"function_call_output","call_id":`, result.ID)
			parts := append([]llm.Part{llm.Text(adapter.FlagFailure(result, text))}, files...)
			if b, err = appendInput(append(b, `,"output":`...), parts); err != nil {
				return nil, err
			}
			b = append(b, '}')
		}
		return b, nil
	}
	b, err = appendInput(append(b, `{"role":"user","content":`...), turn.Parts)
	return append(b, '}'), err
}

func responsesTakes(file llm.Part) bool {
	return file.Kind == llm.ImagePart || file.MediaType == "application/pdf"
}

func appendInput(b []byte, parts []llm.Part) ([]byte, error) {
	if !adapter.Has(parts, llm.ImagePart) && !adapter.Has(parts, llm.FilePart) {
		return adapter.String(b, "", cmp.Or(adapter.Join(parts, llm.TextPart, "\n\n"), adapter.Blank)), nil
	}
	b = append(b, '[')
	for _, part := range parts {
		b = adapter.Comma(b)
		switch {
		case part.Kind == llm.TextPart:
			b = adapter.String(b, `{"type":"input_text","text":`, part.Text)
		case !responsesTakes(part):
			return nil, adapter.Unsupported(part)
		case part.Kind == llm.ImagePart:
			b = adapter.FileURL(b, `{"type":"input_image","detail":"auto","image_url":`, part)
		case part.URL != "":
			b = adapter.String(b, `{"type":"input_file","file_url":`, part.URL)
		default:
			b = adapter.String(b, `{"type":"input_file","filename":`, cmp.Or(part.Name, "document.pdf"))
			b = adapter.FileURL(b, `,"file_data":`, part)
		}
		b = append(b, '}')
	}
	return append(b, ']'), nil
}

func appendOutputItems(b []byte, parts []llm.Part) []byte {
	said := func(part llm.Part) bool {
		return part.Kind == llm.CallPart || part.Kind == llm.TextPart && part.Text != ""
	}
	for i, part := range parts {
		switch {
		case part.Kind == llm.ReasoningPart:
			// Reasoning without the item that followed it is refused.
			if part.Opaque != nil && slices.ContainsFunc(parts[i:], said) {
				b = append(adapter.Comma(b), part.Opaque...)
			}
		case part.Kind == llm.CallPart:
			b = adapter.String(adapter.Comma(b), `{"type":"function_call","call_id":`, part.ID)
			b = adapter.String(b, `,"name":`, part.Name)
			b = append(adapter.String(b, `,"arguments":`, string(part.Args)), '}')
		case said(part):
			b = adapter.String(adapter.Comma(b), `{"role":"assistant","content":`, part.Text)
			if part.Opaque != nil {
				b = adapter.Raw(b, `,"phase":`, part.Opaque, "")
			}
			b = append(b, '}')
		}
	}
	if len(b) == 0 {
		b = append(adapter.String(b, `{"role":"assistant","content":`, adapter.Blank), '}')
	}
	return b
}

func (r *responses) AppendRequest(b []byte, req *llm.Request, history *adapter.Conversation) (_ []byte, err error) {
	b = append(adapter.String(b, `{"model":`, r.name), `,"store":false`...)
	if !r.plain {
		b = append(b, `,"include":["reasoning.encrypted_content"]`...)
	}
	instructions := req.Instructions
	if req.Schema != nil && r.schemaless {
		instructions = adapter.SchemaInWords(instructions, req.Schema)
	} else if req.Schema != nil {
		if b, err = appendOutputSchema(append(b, `,"text":{"format":{"type":"json_schema",`...), req.Schema); err != nil {
			return nil, err
		}
		b = append(b, "}}"...)
	}
	if instructions != "" {
		b = adapter.String(b, `,"instructions":`, instructions)
	}
	b = append(history.AppendTurns(append(b, `,"input":[`...)), ']')
	if len(req.Tools) > 0 {
		b = adapter.Raw(b, `,"tools":[`, history.Tools, "]")
		switch req.ToolChoice {
		case "", "auto":
		case "none", "required":
			b = adapter.String(b, `,"tool_choice":`, req.ToolChoice)
		default:
			b = append(adapter.String(b, `,"tool_choice":{"type":"function","name":`, adapter.ToolName(req.ToolChoice)), '}')
		}
	}
	if req.MaxTokens > 0 {
		const leastAccepted = 16
		b = adapter.Int(b, `,"max_output_tokens":`, max(req.MaxTokens, leastAccepted))
	}
	effort := r.effort(req.Effort)
	if !r.reasons || effort == "none" {
		b = adapter.Float(b, `,"temperature":`, req.Temperature)
	}
	if effort != "" {
		b = append(adapter.String(b, `,"reasoning":{"effort":`, effort), '}')
	}
	if r.stream {
		b = append(b, `,"stream":true`...)
	}
	return append(b, '}'), nil
}

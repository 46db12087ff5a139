package openai

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
	"github.com/synth/synth/provider/internal/family"
)

// responses is the Responses API, used without state on the server. Item ids are
// left out, so that no item depends on one that was dropped.
type responses struct {
	family family.Family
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
		return appendOutputItems(b, turn), nil
	case llm.Tool:
		for _, result := range turn.Parts {
			if isNativeSearch(turn, result) {
				if b, err = r.appendSearchOutput(adapter.Comma(b), turn, result); err != nil {
					return nil, err
				}
				continue
			}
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

func appendOutputItems(b []byte, turn *adapter.Turn) []byte {
	parts := turn.Parts
	said := func(part llm.Part) bool {
		return part.Kind == llm.CallPart || part.Kind == llm.TextPart && part.Text != ""
	}
	for i, part := range parts {
		switch {
		case part.Kind == llm.ReasoningPart:
			// Reasoning without the item that followed it is refused. Chat Completions keeps opaque data of another form.
			if gjson.GetBytes(part.Opaque, "type").Str == "reasoning" && slices.ContainsFunc(parts[i:], said) {
				b = append(adapter.Comma(b), part.Opaque...)
			}
		case part.Kind == llm.CallPart && isNativeSearch(turn, part):
			b = appendSearchCall(adapter.Comma(b), part)
		case part.Kind == llm.CallPart:
			b = adapter.String(adapter.Comma(b), `{"type":"function_call","call_id":`, part.ID)
			b = appendNamespace(adapter.String(b, `,"name":`, part.Name), turn, part)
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
	b = r.appendInclude(b, req.ProviderTools, history)
	instructions := req.Instructions
	if req.Schema != nil && (r.family.Has(family.NoSchema) || !history.Use(adapter.NativeSchema)) {
		instructions = adapter.SchemaInWords(instructions, req.Schema)
	} else if req.Schema != nil {
		if b, err = appendOutputSchema(append(b, `,"text":{"format":{"type":"json_schema",`...), req.Schema); err != nil {
			return nil, err
		}
		b = append(b, "}}"...)
	}
	switch {
	case instructions == "":
		b = append(b, `,"input":[`...)
	case r.family.Has(family.DeveloperMessage):
		b = append(adapter.String(b, `,"input":[{"role":"developer","content":`, instructions), '}')
	default:
		b = append(adapter.String(b, `,"instructions":`, instructions), `,"input":[`...)
	}
	b = append(history.AppendTurns(b), ']')
	if len(req.Tools) > 0 || req.ProviderTools != (llm.ProviderTools{}) {
		if b, err = r.appendListedTools(append(b, `,"tools":[`...), req, history); err != nil {
			return nil, err
		}
		if b, err = appendProviderTools(b, req.ProviderTools); err != nil {
			return nil, err
		}
		b = append(b, ']')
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
	effort, temperature := history.Fit(req.Settings)
	b = adapter.Float(b, `,"temperature":`, temperature)
	if effort != "" {
		b = append(adapter.String(b, `,"reasoning":{"effort":`, effort), '}')
	}
	if r.stream {
		b = append(b, `,"stream":true`...)
	}
	return append(b, '}'), nil
}

// appendInclude asks for the parts of a response that the API leaves out by default.
func (r *responses) appendInclude(b []byte, tools llm.ProviderTools, history *adapter.Conversation) []byte {
	start := len(b)
	b = append(b, `,"include":[`...)
	mayReason := r.family.Maker != family.GPT || r.family.Has(family.Reasons)
	if mayReason && history.Use(adapter.EncryptedReasoning) {
		b = append(b, `"reasoning.encrypted_content"`...)
	}
	if tools.WebSearch {
		b = append(adapter.Comma(b), `"web_search_call.action.sources"`...)
	}
	if tools.CodeExecution {
		b = append(adapter.Comma(b), `"code_interpreter_call.outputs"`...)
	}
	if b[len(b)-1] == '[' {
		return b[:start]
	}
	return append(b, ']')
}

package openai

import (
	"cmp"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
	"github.com/synth/synth/provider/internal/family"
)

// chat is the Chat Completions API, with the ways in which its servers differ.
type chat struct {
	family      family.Family
	name        string
	stream      bool
	host        service
	deepSeek    bool
	mistral     bool
	holdsSchema bool
}

func newChat(info llm.Info, rules family.Family, host service) *chat {
	return &chat{
		family: rules, name: info.Name, stream: !info.NoStream, host: host,
		deepSeek: rules.Maker == family.DeepSeek && !host.openAI,
		mistral:  rules.Maker == family.Mistral,
	}
}

func (c *chat) AppendTool(b []byte, tool llm.ToolSpec) ([]byte, error) {
	b = adapter.String(b, `{"type":"function","function":{"name":`, tool.Name)
	b = adapter.String(b, `,"description":`, tool.Description)
	b, err := dialect.Plain.Append(append(b, `,"parameters":`...), tool.Schema)
	return append(b, "}}"...), err
}

func (c *chat) AppendMessage(b []byte, turn *adapter.Turn) ([]byte, error) {
	switch turn.Role {
	case llm.Assistant:
		return c.appendAssistant(b, turn), nil
	case llm.Tool:
		var files []llm.Part
		for _, result := range turn.Parts {
			text, shown := adapter.SplitFiles(result, chatTakes)
			b = adapter.String(adapter.Comma(b), `{"role":"tool","tool_call_id":`, result.ID)
			b = append(adapter.String(b, `,"content":`, adapter.FlagFailure(result, text)), '}')
			if len(shown) > 0 {
				files = append(append(files, llm.Text("From the result of "+result.Name+":")), shown...)
			}
		}
		if len(files) == 0 {
			return b, nil
		}
		// A tool message holds only text.
		return c.appendUser(append(b, ','), files, llm.Tool)
	}
	return c.appendUser(b, turn.Parts, turn.After)
}

func chatTakes(file llm.Part) bool {
	return file.Kind == llm.ImagePart || file.MediaType == "application/pdf" && file.URL == ""
}

func (c *chat) appendUser(b []byte, parts []llm.Part, after llm.Role) ([]byte, error) {
	if c.mistral && after == llm.Tool { // Mistral refuses a user turn straight after a result
		b = append(b, `{"role":"assistant","content":"Noted."},`...)
	}
	b = append(b, `{"role":"user","content":`...)
	if !adapter.Has(parts, llm.ImagePart) && !adapter.Has(parts, llm.FilePart) {
		return append(adapter.String(b, "", cmp.Or(adapter.Join(parts, llm.TextPart, "\n\n"), adapter.Blank)), '}'), nil
	}
	b = append(b, '[')
	for _, part := range parts {
		switch {
		case part.Kind == llm.TextPart:
			b = append(adapter.String(adapter.Comma(b), `{"type":"text","text":`, part.Text), '}')
		case !chatTakes(part):
			return nil, adapter.Unsupported(part)
		case part.Kind == llm.ImagePart:
			b = append(adapter.FileURL(adapter.Comma(b), `{"type":"image_url","image_url":{"url":`, part), "}}"...)
		default:
			b = adapter.String(adapter.Comma(b), `{"type":"file","file":{"filename":`, cmp.Or(part.Name, "document.pdf"))
			b = append(adapter.FileURL(b, `,"file_data":`, part), "}}"...)
		}
	}
	return append(b, "]}"...), nil
}

func (c *chat) appendAssistant(b []byte, turn *adapter.Turn) []byte {
	text, calls := adapter.Join(turn.Parts, llm.TextPart, ""), adapter.Has(turn.Parts, llm.CallPart)
	if text == "" && !calls {
		text = adapter.Blank
	}
	b = adapter.String(b, `{"role":"assistant","content":`, text)
	b = c.appendReasoning(b, turn, calls)
	if !calls {
		return append(b, '}')
	}
	b = append(b, `,"tool_calls":[`...)
	for _, call := range turn.Parts {
		if call.Kind != llm.CallPart {
			continue
		}
		b = adapter.String(adapter.Comma(b), `{"id":`, call.ID)
		b = adapter.String(b, `,"type":"function","function":{"name":`, call.Name)
		b = append(adapter.String(b, `,"arguments":`, string(call.Args)), '}')
		if call.Opaque != nil {
			b = adapter.Raw(b, `,"extra_content":`, call.Opaque, "")
		} else if !turn.Own && c.host.name == "gemini-chat" {
			b = append(b, `,"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}`...)
		}
		b = append(b, '}')
	}
	return append(b, "]}"...)
}

// appendReasoning appends the fields in which the server wants an assistant message's reasoning back.
func (c *chat) appendReasoning(b []byte, turn *adapter.Turn, calls bool) []byte {
	start := len(b)
	echo := c.deepSeek && (calls || turn.Own)
	for _, part := range turn.Parts {
		if part.Kind != llm.ReasoningPart {
			continue
		}
		echo = echo || calls && gjson.GetBytes(part.Opaque, "reasoning_content").Bool()
		for _, field := range [...]string{"reasoning_details", "extra_content"} {
			if value := gjson.GetBytes(part.Opaque, field); value.Exists() {
				b = append(append(adapter.String(b, ",", field), ':'), value.Raw...)
			}
		}
	}
	if echo {
		b = adapter.String(b, `,"reasoning_content":`, adapter.Join(turn.Parts, llm.ReasoningPart, ""))
	}
	if len(b) > start && !turn.Conversation.Use(adapter.ReasoningFields) {
		return b[:start]
	}
	return b
}

func (c *chat) AppendRequest(b []byte, req *llm.Request, history *adapter.Conversation) ([]byte, error) {
	effort, temperature := history.Fit(req.Settings)
	reasons := effort != "none" && (effort != "" || c.family.Has(family.ThinksUnasked))
	// Only OpenAI is known to refuse this. A gateway may pass the request on to the Responses API.
	if c.host.openAI && c.family.Has(family.ToolsNeedResponses) && reasons && len(req.Tools) > 0 {
		return nil, adapter.ConfigError(c.name+" cannot both reason and call tools on the Chat Completions API", adapter.UseResponses)
	}
	b = append(adapter.String(b, `{"model":`, c.name), `,"messages":[`...)
	instructions := req.Instructions
	native := req.Schema != nil && (c.deepSeek || c.holdsSchema) && history.Use(adapter.NativeSchema)
	if req.Schema != nil && (!c.host.openAI || !native) { // other servers enforce a schema without showing it to the model
		instructions = adapter.SchemaInWords(instructions, req.Schema)
	}
	if instructions != "" {
		b = append(adapter.String(b, `{"role":"system","content":`, instructions), '}')
	}
	b = append(history.AppendTurns(b), ']')
	if len(req.Tools) > 0 {
		b = c.appendToolChoice(adapter.Raw(b, `,"tools":[`, history.Tools, "]"), req)
	}
	if native && c.deepSeek {
		b = append(b, `,"response_format":{"type":"json_object"}`...)
	} else if native {
		var err error
		if b, err = appendOutputSchema(append(b, `,"response_format":{"type":"json_schema","json_schema":{`...), req.Schema); err != nil {
			return nil, err
		}
		b = append(b, "}}"...)
	}
	b = adapter.Float(c.appendLimit(b, req.MaxTokens, history), `,"temperature":`, temperature)
	b = c.appendEffort(b, effort, req)
	if (c.host.openAI || c.family.Maker == family.GPT) && history.Use(adapter.NoStore) {
		b = append(b, `,"store":false`...)
	}
	switch {
	case !c.stream:
		return append(b, `,"stream":false}`...), nil
	case c.host.name == "mistral" || !history.Use(adapter.StreamUsage): // Mistral sends usage unasked, and refuses unknown fields
		return append(b, `,"stream":true}`...), nil
	}
	return append(b, `,"stream":true,"stream_options":{"include_usage":true}}`...), nil
}

func (c *chat) appendToolChoice(b []byte, req *llm.Request) []byte {
	switch req.ToolChoice {
	case "", "auto":
		return b
	case "none", "required":
		return adapter.String(b, `,"tool_choice":`, req.ToolChoice)
	}
	return append(adapter.String(b, `,"tool_choice":{"type":"function","function":{"name":`, adapter.ToolName(req.ToolChoice)), "}}"...)
}

func (c *chat) appendLimit(b []byte, tokens int, history *adapter.Conversation) []byte {
	if tokens <= 0 {
		return b
	}
	newer := c.host.openAI || c.family.Has(family.Reasons)
	if !history.Use(adapter.UsualLimitField) {
		newer = !newer
	}
	if newer {
		return adapter.Int(b, `,"max_completion_tokens":`, tokens)
	}
	return adapter.Int(b, `,"max_tokens":`, tokens)
}

func (c *chat) appendEffort(b []byte, effort string, req *llm.Request) []byte {
	switch {
	case c.deepSeek && (effort == "none" || adapter.Forced(req)): // it refuses a forced call while thinking
		return append(b, `,"thinking":{"type":"disabled"}`...)
	case effort == "":
		return b
	case c.deepSeek:
		return append(b, `,"thinking":{"type":"enabled"}`...)
	case c.host.name == "openrouter":
		return append(adapter.String(b, `,"reasoning":{"effort":`, effort), '}')
	}
	return adapter.String(b, `,"reasoning_effort":`, effort)
}

// appendOutputSchema appends the members that describe an answer's schema. Strict
// mode is used only where it takes nothing from the schema's meaning.
func appendOutputSchema(b, schema []byte) ([]byte, error) {
	b, err := dialect.OpenAIStrict.Append(append(b, `"name":"answer","schema":`...), schema)
	if !errors.Is(err, dialect.ErrInexpressible) {
		return append(b, `,"strict":true`...), err
	}
	b, err = dialect.Plain.Append(b, schema)
	return append(b, `,"strict":false`...), err
}

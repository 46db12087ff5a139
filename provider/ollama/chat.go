package ollama

import (
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
)

// chat is /api/chat.
type chat struct {
	info   llm.Info
	levels bool // the model takes an effort, where others take only whether to think
}

func (c *chat) AppendTool(b []byte, tool llm.ToolSpec) ([]byte, error) {
	b = adapter.String(b, `{"type":"function","function":{"name":`, tool.Name)
	b = adapter.String(b, `,"description":`, tool.Description)
	b, err := dialect.Ollama.Append(append(b, `,"parameters":`...), tool.Schema)
	return append(b, "}}"...), err
}

func (c *chat) AppendMessage(b []byte, turn *adapter.Turn) ([]byte, error) {
	switch turn.Role {
	case llm.Assistant:
		return appendAssistant(b, turn.Parts), nil
	case llm.Tool:
		for _, result := range turn.Parts {
			text, images := adapter.SplitFiles(result, takes)
			b = adapter.String(adapter.Comma(b), `{"role":"tool","tool_name":`, result.Name)
			b = adapter.String(adapter.String(b, `,"tool_call_id":`, result.ID), `,"content":`, adapter.FlagFailure(result, text))
			b = append(appendImages(b, images), '}')
		}
		return b, nil
	}
	for _, part := range turn.Parts {
		if part.Kind != llm.TextPart && !takes(part) {
			return nil, adapter.Unsupported(part)
		}
	}
	b = adapter.String(b, `{"role":"user","content":`, adapter.Join(turn.Parts, llm.TextPart, "\n\n"))
	return append(appendImages(b, turn.Parts), '}'), nil
}

func takes(file llm.Part) bool { return file.Kind == llm.ImagePart && file.URL == "" }

func appendImages(b []byte, parts []llm.Part) []byte {
	if !adapter.Has(parts, llm.ImagePart) {
		return b
	}
	b = append(b, `,"images":[`...)
	for _, part := range parts {
		if part.Kind == llm.ImagePart {
			b = adapter.Base64(adapter.Comma(b), "", part.Data)
		}
	}
	return append(b, ']')
}

func appendAssistant(b []byte, parts []llm.Part) []byte {
	b = adapter.String(b, `{"role":"assistant","content":`, adapter.Join(parts, llm.TextPart, ""))
	if thinking := adapter.Join(parts, llm.ReasoningPart, ""); thinking != "" {
		b = adapter.String(b, `,"thinking":`, thinking)
	}
	if adapter.Has(parts, llm.CallPart) {
		b = append(b, `,"tool_calls":[`...)
		for _, call := range parts {
			if call.Kind == llm.CallPart {
				b = adapter.String(adapter.String(adapter.Comma(b), `{"id":`, call.ID), `,"function":{"name":`, call.Name)
				b = adapter.Raw(b, `,"arguments":`, call.Args, "}}")
			}
		}
		b = append(b, ']')
	}
	return append(b, '}')
}

func (c *chat) AppendRequest(b []byte, req *llm.Request, history *adapter.Conversation) (_ []byte, err error) {
	b = strconv.AppendBool(append(adapter.String(b, `{"model":`, c.info.Name), `,"stream":`...), !c.info.NoStream)
	// Left to itself, the server drops old messages in silence.
	b = adapter.Int(b, `,"truncate":false,"shift":false,"options":{"num_ctx":`, max(1, c.info.Window))
	b = append(adapter.Float(adapter.Int(b, `,"num_predict":`, req.MaxTokens), `,"temperature":`, req.Temperature), '}')
	switch {
	case req.Effort == "" || !history.Use(adapter.ThinkSwitch):
	case c.levels:
		effort, _ := history.Fit(req.Settings)
		b = adapter.String(b, `,"think":`, effort)
	default:
		b = strconv.AppendBool(append(b, `,"think":`...), req.Effort != "none")
	}
	instructions := req.Instructions
	tools := len(req.Tools) > 0 && req.ToolChoice != "none"
	if tools {
		b = adapter.Raw(b, `,"tools":[`, history.Tools, "]")
	}
	if req.Schema != nil {
		instructions = adapter.SchemaInWords(instructions, req.Schema)
	}
	if req.Schema != nil && c.info.Schema && !tools { // a format leaves no way to call a tool
		if b, err = dialect.Plain.Append(append(b, `,"format":`...), req.Schema); err != nil {
			return nil, err
		}
	}
	b = append(b, `,"messages":[`...)
	if instructions != "" {
		b = append(adapter.String(b, `{"role":"system","content":`, instructions), '}')
	}
	return append(history.AppendTurns(b), "]}"...), nil
}

func (c *chat) Read(resp *http.Response, reply *adapter.Reply) error {
	if _, err := reply.ReadEvents(resp.Body, decoder{reply}); err != nil {
		return err
	}
	if !reply.Done {
		return adapter.CutOff()
	}
	return nil
}

type decoder struct{ *adapter.Reply }

func (d decoder) Event(event gjson.Result) error { return adapter.Unreadable(event.Raw) }

// Whole takes one line of a stream too, since each has the form of a whole reply.
func (d decoder) Whole(line gjson.Result) error {
	done := line.Get("done")
	if !done.Exists() {
		if line.Get("error").Exists() {
			return adapter.Classify(0, nil, line.Raw)
		}
		return adapter.Unreadable(line.Raw)
	}
	message := line.Get("message")
	d.Add(llm.ReasoningPart, 0, message.Get("thinking").Str)
	d.Say(0, message.Get("content").Str)
	for _, call := range message.Get("tool_calls").Array() {
		d.Write(d.OpenCall(0, call.Get("id").Str, call.Get("function.name").Str), call.Get("function.arguments").Raw)
	}
	if d.Done = done.Bool(); !d.Done {
		return nil
	}
	switch line.Get("done_reason").Str {
	case "stop":
		d.Stop = llm.StopEnd
	case "length":
		d.Stop = llm.StopLength
	}
	d.Usage = llm.Usage{Input: adapter.Count(line, "prompt_eval_count"), Output: adapter.Count(line, "eval_count")}
	d.Usage.Unknown = d.Usage.Total() == 0
	return nil
}

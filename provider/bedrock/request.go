package bedrock

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/claude"
	"github.com/synth/synth/provider/internal/dialect"
	"github.com/synth/synth/provider/internal/family"
)

const (
	blankBlock = `{"text":"` + adapter.Blank + `"}`
	cachePoint = `,{"cachePoint":{"type":"default"}}`
	// A history with calls needs a list of tools, even when none is on offer.
	standInTool = `{"toolSpec":{"name":"no_tool","description":"Does nothing. Never call it.","inputSchema":{"json":{"type":"object","properties":{}}}}}`
)

var formats = map[string]string{
	"image/png": "png", "image/jpeg": "jpeg", "image/gif": "gif", "image/webp": "webp",
	"application/pdf": "pdf", "application/msword": "doc", "application/vnd.ms-excel": "xls",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":       "xlsx",
}

// converse is the Converse API.
type converse struct {
	family family.Family
	cache  bool
}

// wellServed reports whether the model's family takes a forced call, and a status
// and files in a result.
func (c *converse) wellServed() bool {
	return c.family.Maker == family.Claude || c.family.Maker == family.Nova
}

func (c *converse) AppendTool(b []byte, tool llm.ToolSpec) ([]byte, error) {
	b = adapter.String(b, `{"toolSpec":{"name":`, tool.Name)
	b = adapter.String(b, `,"description":`, tool.Description)
	schemas := dialect.Plain
	if c.family.Maker == family.Nova {
		schemas = dialect.Nova
	}
	b, err := schemas.Append(append(b, `,"inputSchema":{"json":`...), tool.Schema)
	return append(b, "}}}"...), err
}

func (c *converse) AppendMessage(b []byte, turn *adapter.Turn) ([]byte, error) {
	var last llm.PartKind
	for _, part := range turn.Parts {
		switch part.Kind {
		case llm.ReasoningPart:
			b = appendReasoning(b, part)
			continue
		case llm.TextPart:
			if strings.TrimSpace(part.Text) == "" {
				continue
			}
			b = append(adapter.String(adapter.Comma(b), `{"text":`, part.Text), '}')
		case llm.CallPart:
			b = adapter.String(adapter.Comma(b), `{"toolUse":{"toolUseId":`, part.ID)
			b = adapter.Raw(adapter.String(b, `,"name":`, part.Name), `,"input":`, part.Args, "}}")
		case llm.ResultPart:
			b = c.appendResult(adapter.Comma(b), part, turn.Index)
		default:
			if !takes(part) {
				return nil, adapter.Unsupported(part)
			}
			b = appendFile(adapter.Comma(b), part, turn.Index)
		}
		last = part.Kind
	}
	switch {
	case last == "":
		b = append(adapter.Comma(b), blankBlock...)
	case last != llm.TextPart && adapter.Has(turn.Parts, llm.FilePart): // a document needs text, and no cache point may follow it
		b = append(b, `,{"text":"(The file is attached.)"}`...)
	}
	return b, nil
}

func appendReasoning(b []byte, part llm.Part) []byte {
	if data := gjson.GetBytes(part.Opaque, "redacted"); data.Exists() {
		return append(adapter.String(adapter.Comma(b), `{"reasoningContent":{"redactedContent":`, data.Str), "}}"...)
	}
	if signature := gjson.GetBytes(part.Opaque, "signature"); signature.Exists() {
		b = adapter.String(adapter.Comma(b), `{"reasoningContent":{"reasoningText":{"text":`, part.Text)
		return append(adapter.String(b, `,"signature":`, signature.Str), "}}}"...)
	}
	return b
}

func (c *converse) appendResult(b []byte, result llm.Part, turn int) []byte {
	text, files := adapter.SplitFiles(result, func(file llm.Part) bool { return c.wellServed() && takes(file) })
	b = adapter.String(b, `{"toolResult":{"toolUseId":`, result.ID)
	if result.Failed && c.wellServed() {
		b = append(b, `,"status":"error"`...)
	} else {
		text = adapter.FlagFailure(result, text)
	}
	b = append(adapter.String(b, `,"content":[{"text":`, text), '}')
	for _, file := range files {
		b = appendFile(append(b, ','), file, turn)
	}
	return append(b, "]}}"...)
}

func takes(file llm.Part) bool {
	return formats[file.MediaType] != "" && (file.URL == "" || strings.HasPrefix(file.URL, "s3://"))
}

func appendFile(b []byte, file llm.Part, turn int) []byte {
	if file.Kind == llm.ImagePart {
		b = append(b, `{"image":{`...)
	} else {
		// A name must be plain, and unique in the conversation.
		name := "file-" + strconv.Itoa(turn) + "-" + strconv.Itoa(len(b))
		b = append(adapter.String(b, `{"document":{"name":`, name), ',')
	}
	b = adapter.String(b, `"format":`, formats[file.MediaType])
	if file.URL != "" {
		return append(adapter.String(b, `,"source":{"s3Location":{"uri":`, file.URL), "}}}}"...)
	}
	return append(adapter.Base64(b, `,"source":{"bytes":`, file.Data), "}}}"...)
}

func (c *converse) AppendRequest(b []byte, req *llm.Request, history *adapter.Conversation) ([]byte, error) {
	settings := c.settle(req, history)
	schema, instructions, err := claude.OutputSchema(c.family, req, history)
	if err != nil {
		return nil, err
	}

	cache := c.cache && c.family.Has(family.Caches) && history.Use(adapter.CacheMarks)
	b = history.AppendAlternating(append(b, `{"messages":[`...), blankBlock)
	if n := len(history.Turns); cache && c.family.Maker == family.Claude && n > 0 && history.Turns[n-1].Role != llm.Assistant {
		b = append(b, cachePoint...)
	}
	b = append(b, "]}]"...)
	b, instructions = c.appendTools(b, req, history, settings.ToolChoice, instructions)
	if strings.TrimSpace(instructions) != "" {
		b = append(adapter.String(b, `,"system":[{"text":`, instructions), '}')
		if cache {
			b = append(b, cachePoint...)
		}
		b = append(b, ']')
	}
	if schema != nil {
		b = adapter.String(b, `,"outputConfig":{"textFormat":{"type":"json_schema","structure":{"jsonSchema":{"name":"answer","schema":`, string(schema))
		b = append(b, "}}}}"...)
	}
	return append(c.appendSettings(b, settings), '}'), nil
}

func (c *converse) settle(req *llm.Request, history *adapter.Conversation) claude.Settings {
	if c.family.Maker == family.Claude { // without a limit, Bedrock stops Claude at 4,096 tokens
		return claude.Settle(c.family, req, history)
	}
	effort, temperature := history.Fit(req.Settings)
	if effort != "" && c.family.Maker != family.GPT {
		history.Adjust("The effort was not sent: Converse has no field for it on this model.")
		effort = ""
	}
	return claude.Settings{MaxTokens: req.MaxTokens, Temperature: claude.AtMostOne(temperature, history), ToolChoice: req.ToolChoice, Effort: effort}
}

func (c *converse) appendTools(b []byte, req *llm.Request, history *adapter.Conversation, choice, instructions string) ([]byte, string) {
	if len(req.Tools) == 0 || choice == "none" {
		if !history.HasCalls() {
			return b, instructions
		}
		if len(req.Tools) == 0 {
			return append(b, `,"toolConfig":{"tools":[`+standInTool+`]}`...), instructions
		}
	}
	b = adapter.Raw(b, `,"toolConfig":{"tools":[`, history.Tools, "]")
	switch {
	case choice == "" || choice == "auto":
	case choice == "none" || !c.wellServed(): // other families take no text beside a result, so this cannot follow the messages
		instructions = strings.TrimSpace(instructions + "\n\n" + adapter.ChoiceInWords(req))
	case choice == "required":
		b = append(b, `,"toolChoice":{"any":{}}`...)
	default:
		b = append(adapter.String(b, `,"toolChoice":{"tool":{"name":`, adapter.ToolName(choice)), "}}"...)
	}
	return append(b, '}'), instructions
}

func (c *converse) appendSettings(b []byte, settings claude.Settings) []byte {
	b = adapter.Int(append(b, `,"inferenceConfig":{`...), `"maxTokens":`, settings.MaxTokens)
	if settings.Temperature != nil {
		b = adapter.Float(adapter.Comma(b), `"temperature":`, settings.Temperature)
	}
	b = append(b, '}')
	if settings.Thinking == "" && settings.Effort == "" {
		return b
	}
	b = append(b, `,"additionalModelRequestFields":{`...)
	if c.family.Maker == family.GPT {
		return append(adapter.String(b, `"reasoning":{"effort":`, settings.Effort), "}}"...)
	}
	if settings.Thinking != "" {
		b = append(append(b, `"thinking":`...), settings.Thinking...)
	}
	if settings.Effort != "" {
		b = append(adapter.String(adapter.Comma(b), `"output_config":{"effort":`, settings.Effort), '}')
	}
	return append(b, '}')
}

package gemini

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
)

const (
	blankPart = `{"text":"` + adapter.Blank + `"}`
	// foreignSignature is Google's stand-in for a call that another model made.
	foreignSignature = "skip_thought_signature_validator"
)

// generateContent is the API of that name.
type generateContent struct {
	version     float64 // 0 for a model that is not a Gemini
	pro, vertex bool
}

func versionOf(name string) float64 {
	rest, ok := strings.CutPrefix(name, "gemini-")
	if !ok {
		return 0
	}
	number, _, _ := strings.Cut(rest, "-")
	if version, err := strconv.ParseFloat(number, 64); err == nil {
		return version
	}
	return 3 // an alias such as gemini-flash-latest
}

func (g *generateContent) AppendTool(b []byte, tool llm.ToolSpec) ([]byte, error) {
	b = adapter.String(b, `{"name":`, tool.Name)
	b = adapter.String(b, `,"description":`, tool.Description)
	b, err := dialect.Gemini.Append(append(b, `,"parametersJsonSchema":`...), tool.Schema)
	return append(b, '}'), err
}

func (g *generateContent) AppendMessage(b []byte, turn *adapter.Turn) ([]byte, error) {
	if turn.Role == llm.Assistant {
		b = append(b, `{"role":"model","parts":[`...)
	} else {
		b = append(b, `{"role":"user","parts":[`...)
	}
	var resultFiles []llm.Part
	firstCall := true
	for _, part := range turn.Parts {
		signature := gjson.GetBytes(part.Opaque, "signature").Str
		switch part.Kind {
		case llm.TextPart, llm.ReasoningPart:
			if signature == "" && (part.Text == "" || part.Kind == llm.ReasoningPart) {
				continue
			}
			if b = adapter.String(adapter.Comma(b), `{"text":`, part.Text); part.Kind == llm.ReasoningPart {
				b = append(b, `,"thought":true`...)
			}
		case llm.CallPart:
			b = adapter.Raw(g.appendCallee(adapter.Comma(b), `{"functionCall":{"name":`, part), `,"args":`, part.Args, "}")
			if firstCall && signature == "" && (!turn.Own || g.version >= 3) {
				signature = foreignSignature
			}
			firstCall = false
		case llm.ResultPart:
			text, files := adapter.SplitFiles(part, takes)
			resultFiles = append(resultFiles, files...)
			field := `,"response":{"output":`
			if part.Failed {
				field = `,"response":{"error":`
			}
			b = append(adapter.String(g.appendCallee(adapter.Comma(b), `{"functionResponse":{"name":`, part), field, text), "}}"...)
		default:
			if !takes(part) {
				return nil, adapter.Unsupported(part)
			}
			b = appendFile(adapter.Comma(b), part)
		}
		if signature != "" {
			b = adapter.String(b, `,"thoughtSignature":`, signature)
		}
		b = append(b, '}')
	}
	if len(resultFiles) > 0 { // a turn of results holds nothing else
		b = append(b, `]},{"role":"user","parts":[{"text":"From the results above:"}`...)
		for _, file := range resultFiles {
			b = append(appendFile(append(b, ','), file), '}')
		}
	}
	if b[len(b)-1] == '[' {
		b = append(b, blankPart...)
	}
	return append(b, "]}"...), nil
}

func (g *generateContent) appendCallee(b []byte, before string, part llm.Part) []byte {
	if b = adapter.String(b, before, part.Name); g.vertex { // it pairs by order, and refuses ids
		return b
	}
	return adapter.String(b, `,"id":`, part.ID)
}

func takes(file llm.Part) bool {
	kind, _, _ := strings.Cut(file.MediaType, "/")
	return kind == "image" || kind == "audio" || kind == "video" || file.MediaType == "application/pdf" || file.URL != ""
}

// appendFile leaves its part open.
func appendFile(b []byte, file llm.Part) []byte {
	if file.URL == "" {
		b = adapter.String(b, `{"inlineData":{"mimeType":`, file.MediaType)
		return append(adapter.Base64(b, `,"data":`, file.Data), '}')
	}
	if b = adapter.String(b, `{"fileData":{"fileUri":`, file.URL); file.MediaType != "" {
		b = adapter.String(b, `,"mimeType":`, file.MediaType)
	}
	return append(b, '}')
}

func (g *generateContent) AppendRequest(b []byte, req *llm.Request, history *adapter.Conversation) (_ []byte, err error) {
	b = append(b, `{"contents":[`...)
	if len(history.Turns) == 0 || history.Turns[0].Role == llm.Assistant {
		b = append(b, `{"role":"user","parts":[`+blankPart+`]}`...)
	}
	b = append(history.AppendTurns(b), ']')
	if len(req.Tools) > 0 {
		b = appendToolChoice(adapter.Raw(b, `,"tools":[{"functionDeclarations":[`, history.Tools, "]}]"), req.ToolChoice)
	}
	instructions := req.Instructions
	b = append(b, `,"generationConfig":{"candidateCount":1`...)
	b = adapter.Float(adapter.Int(b, `,"maxOutputTokens":`, req.MaxTokens), `,"temperature":`, req.Temperature)
	b = g.appendThinking(b, req.Effort)
	switch {
	case req.Schema == nil:
	case g.version == 0 || len(req.Tools) > 0 && (g.version < 3 || adapter.Forced(req)):
		instructions = adapter.SchemaInWords(instructions, req.Schema)
	default:
		if b, err = dialect.Gemini.Append(append(b, `,"responseMimeType":"application/json","responseJsonSchema":`...), req.Schema); err != nil {
			return nil, err
		}
	}
	if b = append(b, '}'); instructions != "" {
		b = append(adapter.String(b, `,"systemInstruction":{"parts":[{"text":`, instructions), "}]}"...)
	}
	return append(b, '}'), nil
}

func appendToolChoice(b []byte, choice string) []byte {
	const config = `,"toolConfig":{"functionCallingConfig":{"mode":`
	switch choice {
	case "", "auto":
		return b
	case "none":
		return append(b, config+`"NONE"}}`...)
	case "required":
		return append(b, config+`"ANY"}}`...)
	}
	return append(adapter.String(b, config+`"ANY","allowedFunctionNames":[`, adapter.ToolName(choice)), "]}}"...)
}

var budgets = map[string]int{"low": 1024, "medium": 8192, "high": 24576}

func (g *generateContent) appendThinking(b []byte, effort string) []byte {
	const config = `,"thinkingConfig":{"includeThoughts":true,`
	switch {
	case effort == "" || g.version < 2.5:
		return b
	case g.version >= 3 && effort == "none": // the lowest level that all of them have
		return append(b, `,"thinkingConfig":{"thinkingLevel":"LOW"}`...)
	case g.version >= 3:
		return append(adapter.String(b, config+`"thinkingLevel":`, strings.ToUpper(effort)), '}')
	case effort == "none" && g.pro: // it cannot stop thinking
		return append(b, `,"thinkingConfig":{"thinkingBudget":128}`...)
	case effort == "none":
		return append(b, `,"thinkingConfig":{"thinkingBudget":0}`...)
	}
	return append(adapter.Int(b, config+`"thinkingBudget":`, cmp.Or(budgets[effort], budgets["high"])), '}')
}

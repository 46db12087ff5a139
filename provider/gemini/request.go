package gemini

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
	"github.com/synth/synth/provider/internal/family"
)

const (
	blankPart = `{"text":"` + adapter.Blank + `"}`
	// foreignSignature is Google's stand-in for a call that another model made.
	foreignSignature = "skip_thought_signature_validator"
)

// generateContent is the API of that name.
type generateContent struct {
	family family.Family
	vertex bool
}

// mixesTools reports whether the model is Gemini 3 or later, which takes function tools
// together with a schema or Google's own tools, and needs a signature on its calls.
func (g *generateContent) mixesTools() bool {
	return g.family.Maker == family.Gemini && !g.family.Has(family.NoMixedTools)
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
			b = adapter.String(adapter.Comma(b), `{"text":`, part.Text)
			if part.Kind == llm.ReasoningPart {
				b = append(b, `,"thought":true`...)
			}
		case llm.ProviderCallPart, llm.ProviderResultPart:
			b = append(adapter.Comma(b), part.Opaque...)
			continue
		case llm.CallPart:
			b = adapter.Raw(g.appendCallee(adapter.Comma(b), `{"functionCall":{"name":`, part), `,"args":`, part.Args, "}")
			if firstCall && signature == "" && (!turn.Own || g.mixesTools()) {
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
	b = adapter.String(b, before, part.Name)
	if g.vertex { // it pairs by order, and refuses ids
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
	b = adapter.String(b, `{"fileData":{"fileUri":`, file.URL)
	if file.MediaType != "" {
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
	if b, err = g.appendTools(b, req, history); err != nil {
		return nil, err
	}
	tools := len(req.Tools) > 0 || req.ProviderTools != llm.ProviderTools{}
	instructions := req.Instructions
	b = append(b, `,"generationConfig":{"candidateCount":1`...)
	b = adapter.Float(adapter.Int(b, `,"maxOutputTokens":`, req.MaxTokens), `,"temperature":`, req.Temperature)
	b = g.appendThinking(b, req, history)
	switch {
	case req.Schema == nil:
	case g.family.Maker != family.Gemini || tools && (!g.mixesTools() || adapter.Forced(req)):
		instructions = adapter.SchemaInWords(instructions, req.Schema)
	default:
		if b, err = dialect.Gemini.Append(append(b, `,"responseMimeType":"application/json","responseJsonSchema":`...), req.Schema); err != nil {
			return nil, err
		}
	}
	b = append(b, '}')
	if instructions != "" {
		b = append(adapter.String(b, `,"systemInstruction":{"parts":[{"text":`, instructions), "}]}"...)
	}
	return append(b, '}'), nil
}

// budgets gives the thinking tokens for each effort. A model that cannot stop thinking takes 128 at least.
var budgets = map[string]int{"none": 0, "minimal": 128, "low": 1024, "medium": 8192, "high": 24576}

func (g *generateContent) appendThinking(b []byte, req *llm.Request, history *adapter.Conversation) []byte {
	effort, _ := history.Fit(req.Settings)
	if effort == "" {
		return b
	}
	if g.family.Maker != family.Gemini {
		history.Adjust("The effort was not sent: the model is not known to take one.")
		return b
	}
	b = append(b, `,"thinkingConfig":{`...)
	if req.Effort != "none" && history.Use(adapter.ThinkingSummary) {
		b = append(b, `"includeThoughts":true,`...)
	}
	if !g.family.Has(family.Budget) {
		return append(adapter.String(b, `"thinkingLevel":`, strings.ToUpper(effort)), '}')
	}
	budget, known := budgets[effort]
	if !known {
		budget = budgets["high"]
	}
	return append(strconv.AppendInt(append(b, `"thinkingBudget":`...), int64(budget), 10), '}')
}

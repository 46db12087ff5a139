package gemini

import (
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/family"
)

func (g *generateContent) Read(resp *http.Response, reply *adapter.Reply) error {
	d := &decoder{Reply: reply}
	if _, err := reply.ReadEvents(resp.Body, d); err != nil {
		return err
	}
	if reply.Stop == "" {
		return adapter.CutOff()
	}
	d.endGrounding(g.family.Has(family.SearchPerPrompt))
	return nil
}

type decoder struct {
	*adapter.Reply

	// What the reply says of Google's own tools.
	lastCall         string
	queries          []string
	grounding, pages gjson.Result
}

// Whole takes a list too: that is a stream through a gateway that drops ?alt=sse.
func (d *decoder) Whole(body gjson.Result) error {
	for _, event := range body.Array() {
		if err := d.Event(event); err != nil {
			return err
		}
	}
	if d.Stop == "" && len(d.Blocks) == 0 {
		return adapter.Unreadable(body.Raw)
	}
	return nil
}

func (d *decoder) Event(event gjson.Result) error {
	if usage := event.Get("usageMetadata"); adapter.Given(usage, "promptTokenCount") {
		thoughts := adapter.Count(usage, "thoughtsTokenCount")
		d.Usage = llm.Usage{
			Input:  adapter.Count(usage, "promptTokenCount") + adapter.Count(usage, "toolUsePromptTokenCount"),
			Output: adapter.Count(usage, "candidatesTokenCount") + thoughts,
			Cached: adapter.Count(usage, "cachedContentTokenCount"), Reasoning: thoughts,
		}
		d.SetTier(usage.Get("serviceTier").Str)
		d.SetTier(usage.Get("trafficType").Str)
	}
	candidate := event.Get("candidates.0")
	if !candidate.Exists() {
		if adapter.Given(event, "error") {
			return adapter.Classify(0, nil, event.Raw)
		}
		if adapter.Given(event, "promptFeedback.blockReason") {
			d.Stop = llm.StopRefusal
		}
		return nil
	}
	for _, part := range candidate.Get("content.parts").Array() {
		d.part(part)
	}
	if grounding := candidate.Get("groundingMetadata"); grounding.Get("*").Exists() {
		d.grounding = grounding
	}
	if pages := candidate.Get("urlContextMetadata.urlMetadata"); pages.IsArray() {
		d.pages = pages
	}
	switch reason := candidate.Get("finishReason").Str; reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		d.Stop = llm.StopEnd
	case "MAX_TOKENS", "CONTINUATION":
		d.Stop = llm.StopLength
	case "SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "MODEL_ARMOR":
		d.Stop = llm.StopRefusal
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "MALFORMED_RESPONSE":
		return adapter.BadGeneration(reason + " " + candidate.Get("finishMessage").Str)
	case "MISSING_THOUGHT_SIGNATURE":
		return &llm.Error{Kind: llm.ErrBadRequest, Message: "a call in the history lacks its thought signature",
			Suggestion: "Keep each part's Opaque field when you store or edit messages."}
	default:
		d.Stop = llm.StopOther
		d.CutCalls()
	}
	return nil
}

func (d *decoder) part(part gjson.Result) {
	signature := part.Get("thoughtSignature").Str
	if call := part.Get("functionCall"); call.IsObject() {
		block := d.OpenCall(0, call.Get("id").Str, call.Get("name").Str)
		block.Keep("signature", signature)
		d.Write(block, call.Get("args").Raw)
		return
	}
	if !adapter.Given(part, "text") && d.providerPart(part) {
		return
	}
	kind := llm.TextPart
	if part.Get("thought").Bool() {
		kind = llm.ReasoningPart
	}
	// A signed part goes back as it came, so it joins neither neighbour.
	n := len(d.Blocks)
	if n == 0 || signature != "" || d.Blocks[n-1].Kind != kind || d.Blocks[n-1].Opaque != nil {
		d.Open(kind, 0).Keep("signature", signature)
	}
	d.Write(d.Blocks[len(d.Blocks)-1], part.Get("text").Str)
}

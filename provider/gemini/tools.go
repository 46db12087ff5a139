package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

func (g *generateContent) appendTools(b []byte, req *llm.Request, history *adapter.Conversation) ([]byte, error) {
	functions, googles := len(req.Tools) > 0, req.ProviderTools != llm.ProviderTools{}
	if !functions && !googles {
		return b, nil
	}
	if functions && googles && !g.mixesTools() {
		return nil, adapter.ConfigError("this model takes either the provider's tools or the agent's own, not both", "Use Gemini 3 or later.")
	}
	b = append(b, `,"tools":[`...)
	if functions {
		b = adapter.Raw(b, `{"functionDeclarations":[`, history.Tools, "]}")
	}
	if req.ProviderTools.WebSearch {
		b = append(adapter.Comma(b), `{"googleSearch":{}}`...)
	}
	if req.ProviderTools.WebFetch {
		b = append(adapter.Comma(b), `{"urlContext":{}}`...)
	}
	if req.ProviderTools.CodeExecution {
		b = append(adapter.Comma(b), `{"codeExecution":{}}`...)
	}
	b = append(b, ']')

	var config []byte
	if functions {
		config = appendToolChoice(config, req.ToolChoice)
	}
	if googles && g.mixesTools() && !g.vertex { // the API needs this beside functions, and Vertex AI lacks it
		config = append(adapter.Comma(config), `"includeServerSideToolInvocations":true`...)
	}
	if len(config) > 0 {
		b = adapter.Raw(b, `,"toolConfig":{`, config, "}")
	}
	return b, nil
}

func appendToolChoice(b []byte, choice string) []byte {
	const mode = `"functionCallingConfig":{"mode":`
	switch choice {
	case "", "auto":
		return b
	case "none":
		return append(b, mode+`"NONE"}`...)
	case "required":
		return append(b, mode+`"ANY"}`...)
	}
	return append(adapter.String(b, mode+`"ANY","allowedFunctionNames":[`, adapter.ToolName(choice)), "]}"...)
}

func toolName(toolType string) string {
	switch {
	case strings.HasPrefix(toolType, "GOOGLE_SEARCH"):
		return adapter.WebSearch
	case toolType == "URL_CONTEXT":
		return adapter.WebFetch
	}
	return strings.ToLower(toolType)
}

// providerPart takes a part that reports a use of one of Google's tools, and reports whether it was one.
func (d *decoder) providerPart(part gjson.Result) bool {
	if code := part.Get("executableCode"); code.IsObject() {
		d.lastCall = d.ProviderCall(0, code.Get("id").Str, adapter.CodeExecution, code.Get("{code}").Raw, part.Raw).ID
		return true
	}
	if result := part.Get("codeExecutionResult"); result.IsObject() {
		failed := result.Get("outcome").Str != "OUTCOME_OK"
		d.ProviderResult(cmp.Or(result.Get("id").Str, d.lastCall), adapter.CodeExecution, result.Get("output").Str, part.Raw, failed)
		return true
	}
	if call := part.Get("toolCall"); call.IsObject() {
		d.lastCall = d.ProviderCall(0, call.Get("id").Str, toolName(call.Get("toolType").Str), call.Get("args").Raw, part.Raw).ID
		d.addQueries(call.Get("args.queries"))
		return true
	}
	if result := part.Get("toolResponse"); result.IsObject() {
		d.ProviderResult(cmp.Or(result.Get("id").Str, d.lastCall), toolName(result.Get("toolType").Str), "", part.Raw, false)
		return true
	}
	return false
}

func (d *decoder) addQueries(queries gjson.Result) {
	for _, query := range queries.Array() {
		if query.Str != "" && !slices.Contains(d.queries, query.Str) {
			d.queries = append(d.queries, query.Str)
		}
	}
}

func (d *decoder) reported(tool string) bool {
	return slices.ContainsFunc(d.Blocks, func(b *adapter.Block) bool { return b.Kind == llm.ProviderCallPart && b.Name == tool })
}

// endGrounding adds the citations, and the searches and fetches that only the metadata
// reports, as on Vertex AI and before Gemini 3. Those are not sent back.
func (d *decoder) endGrounding(perPrompt bool) {
	sources := d.grounding.Get("groundingChunks.#.web").Array()
	d.cite()
	d.addQueries(d.grounding.Get("webSearchQueries"))
	d.Searches = len(d.queries)
	if perPrompt { // the fee is for a prompt that found something
		d.Searches = min(d.Searches, len(sources), 1)
	}
	if len(d.queries) > 0 && !d.reported(adapter.WebSearch) {
		var lines []string
		for _, source := range sources {
			lines = append(lines, source.Get("title").Str+" "+source.Get("uri").Str)
		}
		call := d.ProviderCall(0, "", adapter.WebSearch, d.grounding.Get(`{"queries":webSearchQueries}`).Raw, "")
		d.ProviderResult(call.ID, adapter.WebSearch, strings.Join(lines, "\n"), "", false)
	}
	if d.reported(adapter.WebFetch) {
		return
	}
	for _, page := range d.pages.Array() {
		status := page.Get("urlRetrievalStatus").Str
		call := d.ProviderCall(0, "", adapter.WebFetch, page.Get(`{"url":retrievedUrl}`).Raw, "")
		d.ProviderResult(call.ID, adapter.WebFetch, status, "", !strings.HasSuffix(status, "_SUCCESS"))
	}
}

// cite puts the citations on the last text, since the metadata speaks of the answer as a whole.
func (d *decoder) cite() {
	var last *adapter.Block
	for _, block := range d.Blocks {
		if block.Kind == llm.TextPart && block.Text() != "" {
			last = block
		}
	}
	chunks := d.grounding.Get("groundingChunks").Array()
	for _, support := range d.grounding.Get("groundingSupports").Array() {
		for _, index := range support.Get("groundingChunkIndices").Array() {
			if i := int(index.Int()); last != nil && i >= 0 && i < len(chunks) {
				last.Citations = append(last.Citations, llm.Citation{
					URL: chunks[i].Get("web.uri").Str, Title: chunks[i].Get("web.title").Str, Text: support.Get("segment.text").Str,
				})
			}
		}
	}
}

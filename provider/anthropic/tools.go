package anthropic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

// appendProviderTools appends the versions of Anthropic's own tools that every model takes.
func appendProviderTools(b []byte, req *llm.Request) []byte {
	if req.ProviderTools.WebSearch {
		b = append(adapter.Comma(b), `{"type":"web_search_20250305","name":"web_search"}`...)
	}
	if req.ProviderTools.WebFetch {
		b = append(adapter.Comma(b), `{"type":"web_fetch_20250910","name":"web_fetch"`...)
		if req.Schema == nil { // the API does not cite documents in structured output
			b = append(b, `,"citations":{"enabled":true}`...)
		}
		b = append(b, '}')
	}
	if req.ProviderTools.CodeExecution {
		b = append(adapter.Comma(b), `{"type":"code_execution_20250825","name":"code_execution"}`...)
	}
	return b
}

// toolName returns the portable name of one of Anthropic's tools. Code execution has several.
func toolName(name string) string {
	if strings.HasSuffix(name, adapter.CodeExecution) {
		return adapter.CodeExecution
	}
	return name
}

func (d *decoder) providerCall(index int, block gjson.Result) {
	name := toolName(block.Get("name").Str)
	call := d.ProviderCall(index, block.Get("id").Str, name, "", block.Get("name").Raw)
	if input := block.Get("input"); input.Get("*").Exists() {
		d.Write(call, input.Raw)
	}
	if name == adapter.CodeExecution {
		d.Unpriced = true // a container is billed by the hour
	}
}

func (d *decoder) providerResult(name string, block gjson.Result) {
	content := block.Get("content")
	var text string
	switch {
	case content.IsArray():
		var lines []string
		for _, page := range content.Array() {
			lines = append(lines, page.Get("title").Str+" "+page.Get("url").Str)
		}
		text = strings.Join(lines, "\n")
	case content.Get("url").Exists():
		text = content.Get("url").Str
		d.fetched = append(d.fetched, llm.Citation{URL: text, Title: content.Get("content.title").Str})
	default:
		text = cmp.Or(content.Get("error_code").Str, content.Get("stdout").Str+content.Get("stderr").Str)
	}
	failed := content.Get("error_code").Exists() || content.Get("return_code").Int() != 0
	d.ProviderResult(block.Get("tool_use_id").Str, toolName(name), text, block.Raw, failed)
}

// cite adds a citation to a text block, and keeps it in the API's own form for sending back.
func (d *decoder) cite(index int, citation gjson.Result) {
	source := llm.Citation{
		URL:   citation.Get("url").Str,
		Title: cmp.Or(citation.Get("title").Str, citation.Get("document_title").Str),
		Quote: citation.Get("cited_text").Str,
	}
	if i := slices.IndexFunc(d.fetched, func(page llm.Citation) bool { return page.Title == source.Title }); source.URL == "" && i >= 0 {
		source.URL = d.fetched[i].URL
	}
	block := d.Block(llm.TextPart, index)
	block.Citations = append(block.Citations, source)
	list := []byte{'['}
	if n := len(block.Opaque); n > 0 {
		list = block.Opaque[:n-1]
	}
	block.Opaque = adapter.Raw(adapter.Comma(list), "", adapter.Compact(citation.Raw), "]")
}

// endCitations gives each citation its passage of the answer, which is the whole of its block.
func (d *decoder) endCitations() {
	for _, block := range d.Blocks {
		for i := range block.Citations {
			block.Citations[i].Text = block.Text()
		}
	}
}

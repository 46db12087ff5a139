package openai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

// The calls of OpenAI's own tools are not sent back: they refer to state on the
// server, which Synth asks it not to keep.

func appendProviderTools(b []byte, tools llm.ProviderTools) ([]byte, error) {
	if tools.WebFetch && !tools.WebSearch {
		return nil, adapter.ConfigError("OpenAI opens pages only as part of its web search", "Add web_search to the provider's tools.")
	}
	if tools.WebSearch {
		b = append(adapter.Comma(b), `{"type":"web_search"}`...)
	}
	if tools.CodeExecution {
		b = append(adapter.Comma(b), `{"type":"code_interpreter","container":{"type":"auto"}}`...)
	}
	return b, nil
}

func (d *responsesDecoder) webCall(index int, item gjson.Result) {
	action, name := item.Get("action"), adapter.WebFetch
	completed := item.Get("status").Str == "completed"
	if cmp.Or(action.Get("type").Str, "search") == "search" { // opening a page and finding in it have no fee
		name = adapter.WebSearch
		if completed {
			d.Searches++
		}
	}
	call := d.ProviderCall(index, item.Get("id").Str, name, action.Get("{query,queries,url,pattern}").Raw, "")
	d.ProviderResult(call.ID, name, lines(action.Get("sources.#.url")), "", !completed)
}

func (d *responsesDecoder) codeCall(index int, item gjson.Result) {
	d.Unpriced = true // a container is billed by the session
	call := d.ProviderCall(index, item.Get("id").Str, adapter.CodeExecution, item.Get("{code}").Raw, "")
	d.ProviderResult(call.ID, adapter.CodeExecution, lines(item.Get("outputs.#.logs")), "", item.Get("status").Str != "completed")
}

func lines(list gjson.Result) string {
	var texts []string
	for _, text := range list.Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

// citations returns those of one part of a message. Their positions count characters.
func citations(part gjson.Result) []llm.Citation {
	annotations := part.Get(`annotations.#(type=="url_citation")#`).Array()
	if len(annotations) == 0 {
		return nil
	}
	text := []rune(part.Get("text").Str)
	found := make([]llm.Citation, len(annotations))
	for i, annotation := range annotations {
		found[i] = llm.Citation{URL: annotation.Get("url").Str, Title: annotation.Get("title").Str}
		if start, end := adapter.Count(annotation, "start_index"), adapter.Count(annotation, "end_index"); 0 <= start && start <= end && end <= len(text) {
			found[i].Text = string(text[start:end])
		}
	}
	return found
}

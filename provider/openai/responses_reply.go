package openai

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

func (r *responses) Read(resp *http.Response, reply *adapter.Reply) error {
	if _, err := reply.ReadEvents(resp.Body, &responsesDecoder{Reply: reply}); err != nil {
		return err
	}
	if !reply.Done {
		return adapter.CutOff()
	}
	return nil
}

type responsesDecoder struct {
	*adapter.Reply
	finished []int // indexes of the items that have come whole
	refused  bool
}

func (d *responsesDecoder) Event(event gjson.Result) error {
	var kind, delta string
	var index int
	event.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
		case "delta":
			delta = value.Str
		case "output_index":
			index = int(value.Num)
		}
		return true
	})
	switch kind {
	case "response.output_text.delta":
		d.Add(llm.TextPart, index, delta)
	case "response.refusal.delta":
		d.Add(llm.TextPart, index, delta)
		d.refused = true
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		d.Add(llm.ReasoningPart, index, delta)
	case "response.reasoning_summary_part.added":
		if adapter.Count(event, "summary_index") > 0 {
			d.Add(llm.ReasoningPart, index, "\n\n")
		}
	case "response.function_call_arguments.delta":
		d.Add(llm.CallPart, index, delta)
	case "response.output_item.added":
		switch item := event.Get("item"); item.Get("type").Str {
		case "reasoning":
			d.Open(llm.ReasoningPart, index)
		case "function_call":
			d.OpenCall(index, item.Get("call_id").Str, item.Get("name").Str)
		}
	case "response.output_item.done":
		d.item(index, event.Get("item"))
	case "response.completed", "response.incomplete", "response.failed":
		return d.end(strings.TrimPrefix(kind, "response."), event.Get("response"))
	case "error":
		return adapter.Classify(0, nil, event.Raw)
	case "":
		if adapter.Given(event, "error") {
			return adapter.Classify(0, nil, event.Raw)
		}
	}
	return nil
}

func (d *responsesDecoder) Whole(body gjson.Result) error {
	switch {
	case body.Get("output").Exists():
		return d.end(cmp.Or(body.Get("status").Str, "completed"), body)
	case body.Get("error").Exists():
		return adapter.Classify(0, nil, body.Raw)
	}
	return adapter.Unreadable(body.Raw)
}

func (d *responsesDecoder) end(status string, response gjson.Result) error {
	d.SetTier(response.Get("service_tier").Str)
	if usage := response.Get("usage"); usage.IsObject() {
		d.Reported = reportedCost(usage)
		d.Usage = llm.Usage{
			Input: adapter.Count(usage, "input_tokens"), Output: adapter.Count(usage, "output_tokens"),
			Cached:     adapter.Count(usage, "input_tokens_details.cached_tokens"),
			CacheWrite: adapter.Count(usage, "input_tokens_details.cache_write_tokens"),
			Reasoning:  adapter.Count(usage, "output_tokens_details.reasoning_tokens"),
		}
	}
	if status != "completed" && status != "incomplete" {
		return adapter.Classify(0, nil, cmp.Or(strings.TrimPrefix(response.Get("error").Raw, "null"), "the response is "+status))
	}
	for i, item := range response.Get("output").Array() {
		if !slices.Contains(d.finished, i) {
			d.item(i, item)
		}
	}
	switch reason := response.Get("incomplete_details.reason").Str; {
	case d.refused || reason == "content_filter":
		d.Stop = llm.StopRefusal
	case reason == "max_output_tokens":
		d.Stop = llm.StopLength
	case status == "completed":
		d.Stop = llm.StopEnd
	}
	d.Done = true
	return nil
}

// item takes a finished item, which has the last word over its deltas.
func (d *responsesDecoder) item(index int, item gjson.Result) {
	d.finished = append(d.finished, index)
	switch item.Get("type").Str {
	case "message":
		block := d.Block(llm.TextPart, index)
		var text string
		for _, part := range item.Get("content").Array() {
			text += part.Get("text").Str + part.Get("refusal").Str
			d.refused = d.refused || part.Get("type").Str == "refusal"
			block.Citations = append(block.Citations, citations(part)...)
		}
		d.complete(block, text)
		if phase := item.Get("phase"); phase.Str != "" {
			block.Opaque = []byte(phase.Raw)
		}
	case "reasoning":
		block := d.Block(llm.ReasoningPart, index)
		var texts []string
		for _, text := range append(item.Get("summary.#.text").Array(), item.Get("content.#.text").Array()...) {
			texts = append(texts, text.Str)
		}
		d.complete(block, strings.Join(texts, "\n\n"))
		if encrypted := item.Get("encrypted_content"); encrypted.Str != "" {
			block.Opaque = []byte(`{"type":"reasoning","summary":` + cmp.Or(item.Get("summary").Raw, "[]") + `,"encrypted_content":` + encrypted.Raw + "}")
		} else if item.Get("content.0").Exists() { // an open model's reasoning, in the clear
			block.Opaque = []byte(item.Raw)
		}
	case "web_search_call":
		d.webCall(index, item)
	case "code_interpreter_call":
		d.codeCall(index, item)
	case "tool_search_call":
		d.searchCall(index, item)
	case "function_call":
		call, args := d.Block(llm.CallPart, index), item.Get("arguments").Str
		call.ID, call.Name = strings.Clone(item.Get("call_id").Str), strings.Clone(item.Get("name").Str)
		if namespace := item.Get("namespace"); namespace.Str != "" {
			call.Opaque = []byte(`{"namespace":` + namespace.Raw + "}")
		}
		call.Cut = item.Get("status").Str == "incomplete"
		if args != "" && !strings.HasPrefix(args, call.Text()) {
			call.Reset()
		}
		d.complete(call, args)
	}
}

// complete writes what the deltas left out of a block's text.
func (d *responsesDecoder) complete(block *adapter.Block, text string) {
	if rest, ok := strings.CutPrefix(text, block.Text()); ok {
		d.Write(block, rest)
	}
}

package anthropic

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/claude"
)

func (m *messages) Read(resp *http.Response, reply *adapter.Reply) error {
	d := &decoder{Reply: reply}
	if _, err := reply.ReadEvents(resp.Body, d); err != nil {
		return err
	}
	if !reply.Done && reply.Stop == "" {
		return adapter.CutOff()
	}
	d.endCitations()
	return nil
}

type decoder struct {
	*adapter.Reply
	uncached int            // input tokens that were neither read from the cache nor written to it
	fetched  []llm.Citation // the pages that the provider fetched for this reply
}

func (d *decoder) Whole(body gjson.Result) error {
	switch {
	case adapter.Given(body, "error"):
		return adapter.Classify(0, nil, body.Raw)
	case !body.Get("content").IsArray():
		return adapter.Unreadable(body.Raw)
	}
	for i, block := range body.Get("content").Array() {
		d.block(i, block)
	}
	d.usage(body.Get("usage"))
	d.Done = true
	err := d.stop(body)
	// A whole reply's arguments are always valid JSON, also when the limit cut them short.
	d.CutLastCall()
	return err
}

// stop takes a whole reply, or the delta that ends a streamed one.
func (d *decoder) stop(end gjson.Result) error {
	if id := end.Get("container.id").Str; id != "" {
		d.Conversation().Container = strings.Clone(id)
	}
	return claude.Stop(d.Reply, end.Get("stop_reason").Str)
}

func (d *decoder) Event(event gjson.Result) error {
	switch event.Get("type").Str {
	case "content_block_delta":
		d.delta(adapter.Count(event, "index"), event.Get("delta"))
	case "content_block_start":
		d.block(adapter.Count(event, "index"), event.Get("content_block"))
	case "message_start":
		d.usage(event.Get("message.usage"))
	case "message_delta":
		d.usage(event.Get("usage"))
		if event.Get("delta.stop_reason").Str != "" {
			return d.stop(event.Get("delta"))
		}
	case "message_stop":
		d.Done = true
	case "error":
		return adapter.Classify(0, nil, event.Raw)
	}
	return nil
}

func (d *decoder) block(index int, block gjson.Result) {
	switch kind := block.Get("type").Str; kind {
	case "text":
		d.Add(llm.TextPart, index, block.Get("text").Str)
		for _, citation := range block.Get("citations").Array() {
			d.cite(index, citation)
		}
	case "thinking":
		thinking := d.Open(llm.ReasoningPart, index)
		d.Write(thinking, block.Get("thinking").Str)
		thinking.Keep("signature", block.Get("signature").Str)
	case "redacted_thinking":
		d.Open(llm.ReasoningPart, index).Keep("redacted", block.Get("data").Str)
	case "tool_use":
		call := d.OpenCall(index, block.Get("id").Str, block.Get("name").Str)
		if input := block.Get("input"); input.Get("*").Exists() {
			d.Write(call, input.Raw)
		}
	case "server_tool_use":
		d.providerCall(index, block)
	default:
		if name, ok := strings.CutSuffix(kind, "_tool_result"); ok && name != "mcp" {
			d.providerResult(name, block)
		}
	}
}

func (d *decoder) delta(index int, delta gjson.Result) {
	switch delta.Get("type").Str {
	case "text_delta":
		d.Add(llm.TextPart, index, delta.Get("text").Str)
	case "thinking_delta":
		d.Add(llm.ReasoningPart, index, delta.Get("thinking").Str)
	case "signature_delta":
		d.Block(llm.ReasoningPart, index).Keep("signature", delta.Get("signature").Str)
	case "citations_delta":
		d.cite(index, delta.Get("citation"))
	case "input_json_delta":
		if call := cmp.Or(d.Find(llm.CallPart, index), d.Find(llm.ProviderCallPart, index)); call != nil {
			d.Write(call, delta.Get("partial_json").Str)
		}
	}
}

// usage overwrites field by field, since a later event may repeat or omit any of them.
func (d *decoder) usage(usage gjson.Result) {
	set := func(count *int, path string) {
		if value := usage.Get(path); value.Type == gjson.Number {
			*count, d.Usage.Unknown = int(value.Num), false
		}
	}
	set(&d.uncached, "input_tokens")
	set(&d.Usage.Cached, "cache_read_input_tokens")
	set(&d.Usage.CacheWrite, "cache_creation_input_tokens")
	set(&d.Usage.Output, "output_tokens")
	set(&d.Usage.Reasoning, "output_tokens_details.thinking_tokens")
	set(&d.HourWrites, "cache_creation.ephemeral_1h_input_tokens")
	set(&d.Searches, "server_tool_use.web_search_requests")
	d.SetTier(usage.Get("service_tier").Str)
	d.SetTier(usage.Get("speed").Str)
	d.SetTier(usage.Get("inference_geo").Str)
	d.Usage.Input = d.uncached + d.Usage.Cached + d.Usage.CacheWrite
}

package openai

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

func (c *chat) Read(resp *http.Response, reply *adapter.Reply) error {
	reply.SkipsRepeats = true
	d := &chatDecoder{Reply: reply}
	marked, err := reply.ReadEvents(resp.Body, d)
	if err != nil {
		return err
	}
	if !marked && !reply.Done && reply.Stop == "" {
		return adapter.CutOff()
	}
	if d.refused {
		reply.Stop = llm.StopRefusal
	}
	return d.keepEcho()
}

type chatDecoder struct {
	*adapter.Reply
	refused bool

	// What the server needs back with the message.
	reasoningContent bool
	extraContent     string
	details          []*reasoningDetail
}

// A reasoningDetail is one of OpenRouter's, whose text may come in pieces.
type reasoningDetail struct {
	first     gjson.Result
	field     string
	text      strings.Builder
	signature string
}

func (d *chatDecoder) Whole(body gjson.Result) error {
	if !body.Get("choices.0").Exists() {
		if body.Get("error").Exists() {
			return adapter.Classify(0, nil, body.Raw)
		}
		return adapter.Unreadable(body.Raw)
	}
	d.Done = body.Get("choices.0.message").Exists()
	return d.Event(body)
}

func (d *chatDecoder) Event(event gjson.Result) (err error) {
	event.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "choices":
			value.ForEach(func(_, choice gjson.Result) bool {
				err = cmp.Or(err, d.choice(choice))
				return false
			})
		case "usage":
			d.usage(value)
		case "service_tier":
			d.SetTier(value.Str)
		case "x_groq":
			d.usage(value.Get("usage"))
		case "error":
			if value.Type != gjson.Null {
				err = adapter.Classify(0, nil, event.Raw)
			}
		case "object":
			if value.Str == "error" {
				err = adapter.Classify(0, nil, event.Raw)
			}
		}
		return true
	})
	return err
}

func (d *chatDecoder) choice(choice gjson.Result) (err error) {
	choice.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "delta", "message":
			d.delta(value, key.Str == "message")
		case "finish_reason":
			switch value.Str {
			case "":
			case "stop", "tool_calls", "function_call", "eos", "end_turn":
				d.Stop = llm.StopEnd
			case "length", "model_length", "max_tokens":
				d.Stop = llm.StopLength
			case "content_filter":
				d.Stop = llm.StopRefusal
			case "error", "abort", "insufficient_system_resource":
				err = adapter.Classify(0, nil, cmp.Or(choice.Get("error").Raw, "the server broke off the reply: "+value.Str))
			default:
				d.Stop = llm.StopOther
			}
		}
		return true
	})
	return err
}

func (d *chatDecoder) delta(delta gjson.Result, whole bool) {
	var reasoning, refusal string
	var content, calls gjson.Result
	delta.ForEach(func(key, value gjson.Result) bool {
		if value.Type == gjson.Null {
			return true
		}
		switch key.Str {
		case "content":
			content = value
		case "tool_calls":
			calls = value
		case "refusal":
			refusal = value.Str
		case "reasoning_content":
			reasoning = cmp.Or(value.Str, reasoning)
			d.reasoningContent = d.reasoningContent || value.Str != ""
		case "reasoning":
			reasoning = cmp.Or(reasoning, value.Str)
		case "reasoning_details":
			for _, detail := range value.Array() {
				d.detail(detail)
			}
		case "extra_content":
			d.extraContent = value.Raw
		}
		return true
	})
	d.Add(llm.ReasoningPart, 0, reasoning)
	d.Say(0, content.Str)
	if content.IsArray() {
		for _, part := range content.Array() {
			for _, thought := range part.Get("thinking").Array() {
				d.Add(llm.ReasoningPart, 0, cmp.Or(thought.Str, thought.Get("text").Str))
			}
			d.Add(llm.TextPart, 0, part.Get("text").Str)
		}
	}
	d.Add(llm.TextPart, 0, refusal)
	d.refused = d.refused || refusal != ""
	calls.ForEach(func(_, call gjson.Result) bool {
		d.call(call, whole)
		return true
	})
}

func (d *chatDecoder) call(fragment gjson.Result, whole bool) {
	var index int
	var id, name, args string
	var extra gjson.Result
	for key, value := range fragment.ForEach {
		switch key.Str {
		case "index":
			index = int(value.Int())
		case "id":
			id = value.Str
		case "extra_content":
			extra = value
		case "function":
			name = value.Get("name").Str
			args = value.Get("arguments").String() // some servers send an object
		}
	}
	call := d.continued(index, id, name, args)
	if call == nil || whole {
		call = d.OpenCall(index, id, name)
	}
	call.ID, call.Name = cmp.Or(call.ID, id), cmp.Or(call.Name, name)
	if extra.IsObject() {
		call.Opaque = []byte(extra.Raw)
	}
	if args != "null" || call.Text() != "" {
		d.Write(call, args)
	}
}

// continued returns the call that a fragment belongs to, or nil if it starts one.
// Servers reuse indexes, leave out ids, and repeat ids and names, so no one field decides.
func (d *chatDecoder) continued(index int, id, name, args string) *adapter.Block {
	call := d.Find(llm.CallPart, index)
	if call == nil {
		return nil
	}
	if id != "" && call.ID != "" && id != call.ID {
		i := slices.IndexFunc(d.Blocks, func(b *adapter.Block) bool { return b.ID == id && b.Index == index })
		if i >= 0 {
			return d.Blocks[i]
		}
		if name != "" {
			return nil
		}
	}
	if name == "" || call.Name == "" {
		return call
	}
	startsAgain := strings.HasPrefix(strings.TrimSpace(args), "{") || args == "" && id == ""
	if name != call.Name || startsAgain && adapter.IsObject(call.Text()) {
		return nil
	}
	return call
}

func (d *chatDecoder) detail(piece gjson.Result) {
	kind := piece.Get("type").Str
	var last *reasoningDetail
	if n := len(d.details); n > 0 {
		last = d.details[n-1]
	}
	if last == nil || last.field == "" || last.signature != "" ||
		last.first.Get("type").Str != kind || last.first.Get("index").Raw != piece.Get("index").Raw {
		last = &reasoningDetail{first: piece}
		if kind == "reasoning.text" || kind == "reasoning.summary" {
			last.field = strings.TrimPrefix(kind, "reasoning.")
		}
		d.details = append(d.details, last)
	}
	if last.field != "" {
		last.text.WriteString(piece.Get(last.field).Str)
		last.signature = piece.Get("signature").Str
	}
}

// keepEcho stores what the server needs back on the reasoning part.
func (d *chatDecoder) keepEcho() (err error) {
	if !d.reasoningContent && d.extraContent == "" && d.details == nil {
		return nil
	}
	opaque := []byte{'{'}
	if d.reasoningContent {
		opaque = append(opaque, `"reasoning_content":true`...)
	}
	if d.extraContent != "" {
		opaque = append(append(adapter.Comma(opaque), `"extra_content":`...), d.extraContent...)
	}
	if d.details != nil {
		opaque = append(adapter.Comma(opaque), `"reasoning_details":[`...)
		for _, detail := range d.details {
			raw := detail.first.Raw
			if detail.field != "" {
				raw, err = sjson.Set(raw, detail.field, detail.text.String())
			}
			if err == nil && detail.signature != "" {
				raw, err = sjson.Set(raw, "signature", detail.signature)
			}
			if err != nil {
				return adapter.Unreadable(detail.first.Raw)
			}
			opaque = append(adapter.Comma(opaque), raw...)
		}
		opaque = append(opaque, ']')
	}
	d.Block(llm.ReasoningPart, 0).Opaque = append(opaque, '}')
	return nil
}

func (d *chatDecoder) usage(given gjson.Result) {
	var usage llm.Usage
	var counted, priced bool
	var total, cachedElsewhere int
	for key, value := range given.ForEach {
		switch key.Str {
		case "prompt_tokens":
			usage.Input, counted = int(value.Int()), value.Type != gjson.Null
		case "completion_tokens":
			usage.Output = int(value.Int())
		case "total_tokens":
			total = int(value.Int())
		case "prompt_tokens_details":
			usage.Cached, usage.CacheWrite = adapter.Count(value, "cached_tokens"), adapter.Count(value, "cache_write_tokens")
		case "prompt_cache_hit_tokens", "num_cached_tokens", "cached_tokens":
			cachedElsewhere = cmp.Or(cachedElsewhere, int(value.Int()))
		case "completion_tokens_details":
			usage.Reasoning = adapter.Count(value, "reasoning_tokens")
		case "cost", "cost_in_usd_ticks":
			priced = true
		}
	}
	if !counted {
		return
	}
	usage.Output = max(usage.Output, total-usage.Input) // some servers leave reasoning out of completion_tokens
	usage.Cached = cmp.Or(usage.Cached, cachedElsewhere)
	d.Usage, d.Reported = usage, nil
	if priced {
		d.Reported = reportedCost(given)
	}
}

// reportedCost returns the dollars that OpenRouter, xAI or a gateway says a reply cost, or nil.
func reportedCost(usage gjson.Result) *float64 {
	if ticks := usage.Get("cost_in_usd_ticks"); ticks.Type == gjson.Number {
		return new(ticks.Num / 1e10)
	}
	cost := usage.Get("cost")
	if cost.Type != gjson.Number || cost.Num < 0 {
		return nil
	}
	if usage.Get("is_byok").Bool() { // the cost is then only OpenRouter's fee, and the maker bills the user's own key
		return new(cost.Num + usage.Get("cost_details.upstream_inference_cost").Num)
	}
	return new(cost.Num)
}

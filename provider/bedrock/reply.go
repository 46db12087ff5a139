package bedrock

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/claude"
	"github.com/synth/synth/provider/internal/family"
)

func (c *converse) Read(resp *http.Response, reply *adapter.Reply) (err error) {
	d, body := decoder{reply, c.family.Maker != family.Claude}, bufio.NewReaderSize(resp.Body, 1024)
	// A frame starts with its length, whose first byte is never that of a text.
	if start, _ := body.Peek(4); len(start) == 4 && binary.BigEndian.Uint32(start) <= adapter.MaxEvent {
		err = d.frames(body)
	} else {
		_, err = reply.ReadEvents(body, d)
	}
	if err == nil && reply.Stop == "" {
		return adapter.CutOff()
	}
	return err
}

type decoder struct {
	*adapter.Reply
	thinkTags bool // the model may write its reasoning in its text
}

func (d decoder) frames(body io.Reader) error {
	frames, buffer := eventstream.NewDecoder(), make([]byte, 0, 512)
	for !d.Done {
		frame, err := frames.Decode(body, buffer)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		header := func(name string) string {
			value, _ := frame.Headers.Get(name).(eventstream.StringValue)
			return string(value)
		}
		if fault := cmp.Or(header(":exception-type"), header(":error-code")); fault != "" {
			return adapter.Classify(0, http.Header{"X-Amzn-Errortype": {fault}}, cmp.Or(string(frame.Payload), header(":error-message")))
		}
		if err := cmp.Or(d.frame(header(":event-type"), gjson.ParseBytes(frame.Payload)), d.Alive()); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) frame(kind string, event gjson.Result) error {
	switch index := adapter.Count(event, "contentBlockIndex"); kind {
	case "contentBlockStart":
		d.block(index, event.Get("start"))
	case "contentBlockDelta":
		delta := event.Get("delta")
		if input := delta.Get("toolUse.input"); !input.Exists() {
			d.block(index, delta)
		} else if call := d.Find(llm.CallPart, index); call != nil {
			d.Write(call, input.Str)
		}
	case "messageStop":
		return claude.Stop(d.Reply, event.Get("stopReason").Str)
	case "metadata":
		d.usage(event)
		d.Done = d.Stop != ""
	}
	return nil
}

func (d decoder) Event(event gjson.Result) error { return adapter.Unreadable(event.Raw) }

func (d decoder) Whole(body gjson.Result) error {
	if !body.Get("stopReason").Exists() {
		return adapter.Unreadable(body.Raw)
	}
	for i, block := range body.Get("output.message.content").Array() {
		d.block(i, block)
	}
	d.usage(body)
	d.Done = true
	err := claude.Stop(d.Reply, body.Get("stopReason").Str)
	d.CutLastCall()
	return err
}

// block takes a whole block, a block's start, or a delta of text or reasoning.
func (d decoder) block(index int, block gjson.Result) {
	block.ForEach(func(kind, value gjson.Result) bool {
		if value.Type == gjson.Null {
			return true
		}
		switch kind.Str {
		case "text":
			if d.thinkTags {
				d.Say(index, value.Str)
			} else {
				d.Add(llm.TextPart, index, value.Str)
			}
		case "citationsContent":
			for _, text := range value.Get("content.#.text").Array() {
				d.Add(llm.TextPart, index, text.Str)
			}
		case "toolUse":
			if value.Get("type").Str != "server_tool_use" {
				d.Write(d.OpenCall(index, value.Get("toolUseId").Str, value.Get("name").Str), value.Get("input").Raw)
			}
		case "reasoningContent":
			reasoning := d.Block(llm.ReasoningPart, index)
			reasoning.Keep("redacted", value.Get("redactedContent").Str)
			if whole := value.Get("reasoningText"); whole.IsObject() {
				value = whole
			}
			d.Write(reasoning, value.Get("text").Str)
			reasoning.Keep("signature", value.Get("signature").Str)
		}
		return true
	})
}

// usage takes a whole reply, or the metadata that ends a streamed one.
func (d decoder) usage(end gjson.Result) {
	d.SetTier(end.Get("serviceTier.type").Str)
	d.SetTier(end.Get("performanceConfig.latency").Str)
	if usage := end.Get("usage"); usage.IsObject() {
		d.HourWrites = adapter.Count(usage, `cacheDetails.#(ttl=="1h").inputTokens`)
		read, written := adapter.Count(usage, "cacheReadInputTokens"), adapter.Count(usage, "cacheWriteInputTokens")
		d.Usage = llm.Usage{Input: adapter.Count(usage, "inputTokens") + read + written,
			Output: adapter.Count(usage, "outputTokens"), Cached: read, CacheWrite: written}
	}
}

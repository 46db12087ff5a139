package provider_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// The rules here are those of single models. They are written apart from the product's table, so that they can disagree with it.

func (r *rules) is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(r.model, word) })
}

func (r *rules) settings(body gjson.Result) {
	has := func(paths ...string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return body.Get(path).Exists() })
	}
	effort := body.Get("reasoning_effort").Str + body.Get("reasoning.effort").Str
	forced := has("toolConfig.toolChoice") || slices.Contains([]string{"any", "tool"}, body.Get("tool_choice.type").Str)
	r.that(!r.is("sonnet-5-5") || !forced, "the model takes no forced call")
	r.that(!r.is("sonnet-5-5", "openai.gpt") || !has("temperature", "inferenceConfig.temperature"), "the model takes no temperature")
	r.that(!r.is("anthropic.claude") || has("inferenceConfig.maxTokens"), "the reply would be cut at 4,096 tokens")
	r.that(!r.is("gpt-6.2", "-pro") || effort != "none", "the model cannot stop reasoning")
	r.that(!r.is("gpt-6.2") || !has("instructions"), "the instructions would not be cached")
	r.that(!r.is("mistral-small") || slices.Contains([]string{"", "none", "high"}, effort), "the effort %s is unknown", effort)
	r.that(!r.is("openai-chat/gpt") || body.Get("store").Type == gjson.False, "the conversation might be stored")
	if r.is("claude") {
		r.images(body)
		r.outputSchema(gjson.Parse(body.Get("output_config.format.schema").Raw + body.Get("outputConfig.textFormat.structure.jsonSchema.schema").Str))
	}
}

// walk visits every object within a value.
func walk(value gjson.Result, visit func(gjson.Result)) {
	if value.IsObject() {
		visit(value)
	}
	if value.Type == gjson.JSON {
		value.ForEach(func(_, child gjson.Result) bool {
			walk(child, visit)
			return true
		})
	}
}

func (r *rules) images(body gjson.Result) {
	var sides []int
	walk(body.Get("messages"), func(object gjson.Result) {
		encoded := object.Get("source.data").Str + object.Get("source.bytes").Str
		if encoded == "" {
			return
		}
		data, _ := base64.StdEncoding.DecodeString(encoded)
		if header, format, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
			sides = append(sides, max(header.Width, header.Height))
			r.that(strings.HasSuffix(object.Get("source.media_type").Str+object.Get("format").Str, format), "an image is not of its stated type")
			r.that(len(encoded) <= 5<<20, "an image is over 5 MB")
		}
	})
	for _, side := range sides {
		r.that(side <= 8000 && (side <= 2000 || len(sides) <= 20), "one of %d images has a side of %d pixels", len(sides), side)
	}
}

func (r *rules) outputSchema(schema gjson.Result) {
	var optional, unions int64
	walk(schema, func(object gjson.Result) {
		optional += int64(len(object.Get("properties").Map())) - object.Get("required.#").Int()
		if object.Get("anyOf").Exists() || object.Get("type").IsArray() {
			unions++
		}
		r.that(!object.Get("enum").Exists() || !object.Get("type").IsArray(), "an enum's value does not match its declared type")
	})
	r.that(optional <= 24 && unions <= 16, "the schema has %d optional and %d union-typed properties", optional, unions)
}

// pieces returns what a provider caches of a request, in order and without cache marks:
// the tools, the instructions, and each message or block.
func pieces(body gjson.Result) (all []string) {
	add := func(label string, value gjson.Result) {
		if raw, _ := sjson.Delete(value.Raw, "cache_control"); !value.Get("cachePoint").Exists() {
			all = append(all, label+raw)
		}
	}
	for _, path := range []string{"tools", "toolConfig.tools", "system", "systemInstruction", "instructions", "input", "contents"} {
		for _, item := range body.Get(path).Array() {
			if item.IsObject() {
				add(path, item)
			} else {
				all = append(all, item.Raw)
			}
		}
	}
	for _, message := range body.Get("messages").Array() {
		if !message.Get("content").IsArray() {
			add("message", message)
			continue
		}
		for _, block := range message.Get("content").Array() {
			add(message.Get("role").Str, block)
		}
	}
	return all
}

// binding checks that each thinking block follows what it followed when it was
// written, on a model that demands it. It returns the signature for the next block.
func (r *rules) binding(body gjson.Result) string {
	if !r.is("sonnet-5-5") {
		return r.signature
	}
	prefix := sha256.New()
	signature := func() string { return fmt.Sprintf("%s%.8x", r.signature, prefix.Sum(nil)) }
	for _, piece := range pieces(body) {
		r.that(!strings.Contains(piece, r.signature) || strings.Contains(piece, signature()),
			"Invalid `signature` in `thinking` block. The block is bound to a different conversation.")
		prefix.Write([]byte(piece))
	}
	return signature()
}

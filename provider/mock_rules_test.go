package provider_test

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The rules here restate what each provider documents or is known to refuse.

const thoughtPrefix, signaturePrefix = "The thought of ", "c2lnbmVk"

type rules struct {
	model              string
	thought, signature string // the only ones that this model gives
	broken             []string
	asked
	ids, open []string
}

func rulesOf(model string) *rules {
	return &rules{model: model, thought: thoughtPrefix + model + ".", signature: signaturePrefix + hex.EncodeToString([]byte(model)) + "=="}
}

func (r *rules) that(holds bool, format string, args ...any) {
	if !holds {
		r.broken = append(r.broken, fmt.Sprintf(format, args...))
	}
}

var (
	legalID     = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,40}$`)
	mistralID   = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)
	legalName   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]{0,63}$`)
	legalMember = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
)

func (r *rules) call(id, name string, args gjson.Result) {
	r.that(legalID.MatchString(id) && !slices.Contains(r.ids, id), "the call id %q is illegal or repeated", id)
	r.that(legalName.MatchString(name), "the called name %q is illegal", name)
	r.that(args.IsObject(), "the arguments %s are no object", args.Raw)
	r.ids, r.open = append(r.ids, id), append(r.open, id)
}

func (r *rules) result(id string) {
	r.that(len(r.open) > 0 && r.open[0] == id, "the result %q is not that of the next open call", id)
	r.open, r.results, r.answered = r.open[min(1, len(r.open)):], r.results+1, true
}

// other stands for any content but a result, and for the end of the history.
func (r *rules) other() { r.that(len(r.open) == 0, "the calls %q have no results", r.open) }

func (r *rules) userText(text string) {
	r.that(strings.TrimSpace(text) != "", "a text is blank")
	r.other()
	r.answered = false
}

func (r *rules) done(maxTokens, schema gjson.Result) asked {
	r.other()
	r.maxTokens, r.schema = maxTokens.Int(), schema.Exists()
	return r.asked
}

// tool checks a name and schema. Keywords, if given, are all that may be used.
func (r *rules) tool(name, schema gjson.Result, keywords string) {
	r.that(legalName.MatchString(name.Str) && !slices.Contains(r.tools, name.Str), "the tool name %s is illegal or repeated", name.Raw)
	r.tools = append(r.tools, name.Str)
	r.that(schema.Get("type").Str == "object" && schema.Get("properties").IsObject(), "the root of %s is no object with properties", name.Raw)
	for _, key := range []string{"anyOf", "oneOf", "allOf", "enum", "not", "$ref"} {
		r.that(!schema.Get(key).Exists(), "the root of %s has %s", name.Raw, key)
	}
	r.subschema(schema, schema, strings.Fields(keywords))
}

func (r *rules) subschema(root, schema gjson.Result, keywords []string) {
	if !schema.IsObject() {
		return
	}
	for _, kind := range schema.Get("type").Array() {
		r.that(slices.Contains(strings.Fields("object array string number integer boolean null"), kind.Str), "the type %s is unknown", kind.Raw)
		r.that(kind.Str != "array" || schema.Get("items").Exists(), "an array has no items")
	}
	for key, value := range schema.Map() {
		r.that(len(keywords) == 0 || slices.Contains(keywords, key), "the keyword %s is not supported", key)
		switch key {
		case "$ref":
			r.that(value.Str == "#" || root.Get(strings.ReplaceAll(strings.TrimPrefix(value.Str, "#/"), "/", ".")).Exists(), "%s leads nowhere", value.Raw)
			r.that(len(keywords) == 0 || len(schema.Map()) == 1, "a reference has siblings")
		case "properties", "$defs":
			for name, child := range value.Map() {
				r.that(legalMember.MatchString(name), "the property name %q is illegal", name)
				r.subschema(root, child, keywords)
			}
		case "items", "additionalProperties", "anyOf", "oneOf", "allOf", "prefixItems":
			for _, child := range value.Array() {
				r.subschema(root, child, keywords)
			}
		}
	}
}

// claudeTurns applies what Anthropic and Bedrock share. Each block goes to read,
// which reports whether it is reasoning.
func (r *rules) claudeTurns(messages, thinking gjson.Result, read func(role string, block gjson.Result) bool) {
	var turnStarted, turnThought bool
	for i, message := range messages.Array() {
		role, blocks, calls := message.Get("role").Str, message.Get("content").Array(), len(r.ids)
		r.that(role == []string{"user", "assistant"}[i%2], "the roles do not alternate from the user's")
		r.that(len(blocks) > 0, "a message is empty")
		thought := false
		for j, block := range blocks {
			thought = read(role, block) && j == 0 || thought
		}
		if role == "assistant" {
			turnThought = turnStarted && turnThought || !turnStarted && thought
			turnStarted = len(r.ids) > calls
		}
	}
	r.that(thinking.Get("type").Str != "enabled" || !turnStarted || turnThought, "thinking is on in a tool loop that began without it")
}

func (r *rules) signed(thought, signature gjson.Result) {
	r.that(thought.Str == r.thought && strings.HasPrefix(signature.Str, r.signature), "the thinking is not as it was signed")
}

func anthropicRules(r *rules, body gjson.Result) asked {
	limit, budget := body.Get("max_tokens"), body.Get("thinking.budget_tokens")
	r.that(limit.Int() > 0, "max_tokens is missing")
	r.that(!budget.Exists() || budget.Int() >= 1024 && budget.Int() < limit.Int(), "the thinking budget is out of range")
	r.that(!body.Get("thinking").Exists() || !body.Get("temperature").Exists(), "thinking takes no temperature")
	r.that(!body.Get("thinking").Exists() || !slices.Contains([]string{"any", "tool"}, body.Get("tool_choice.type").Str), "thinking takes no forced call")
	r.that(strings.Count(body.Raw, `"cache_control"`) <= 4, "there are more than four cache marks")
	for _, tool := range body.Get("tools").Array() {
		r.tool(tool.Get("name"), tool.Get("input_schema"), "")
	}
	r.claudeTurns(body.Get("messages"), body.Get("thinking"), func(role string, block gjson.Result) bool {
		switch block.Get("type").Str {
		case "thinking":
			r.signed(block.Get("thinking"), block.Get("signature"))
			return true
		case "tool_use":
			r.call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		case "tool_result":
			r.result(block.Get("tool_use_id").Str)
			r.that(block.Get("content.0.text").Str != "", "a result's text is empty")
		case "text":
			if role == "user" {
				r.userText(block.Get("text").Str)
			}
		}
		return false
	})
	return r.done(limit, body.Get("output_config.format"))
}

func bedrockRules(r *rules, body gjson.Result) asked {
	for _, tool := range body.Get("toolConfig.tools.#.toolSpec").Array() {
		schema := tool.Get("inputSchema.json")
		r.tool(tool.Get("name"), schema, "")
		r.that(tool.Get("description").Str != "", "a tool has no description")
		for key := range schema.Map() {
			r.that(!strings.Contains(r.model, "nova") || key == "type" || key == "properties" || key == "required", "Nova takes no %s at the root", key)
		}
	}
	r.claudeTurns(body.Get("messages"), body.Get("additionalModelRequestFields.thinking"), func(role string, block gjson.Result) bool {
		r.that(len(block.Map()) == 1, "a block is not one member of the union")
		if call := block.Get("toolUse"); call.Exists() {
			r.call(call.Get("toolUseId").Str, call.Get("name").Str, call.Get("input"))
		} else if result := block.Get("toolResult"); result.Exists() {
			r.result(result.Get("toolUseId").Str)
			r.that(result.Get("content.0.text").Str != "", "a result's text is empty")
		} else if text := block.Get("text"); text.Exists() && role == "user" {
			r.userText(text.Str)
		} else if thought := block.Get("reasoningContent.reasoningText"); thought.Exists() {
			r.signed(thought.Get("text"), thought.Get("signature"))
			return true
		}
		return false
	})
	r.that(len(r.ids) == 0 || len(r.tools) > 0, "a history with calls needs toolConfig")
	return r.done(body.Get("inferenceConfig.maxTokens"), body.Get("outputConfig.textFormat"))
}

func responsesRules(r *rules, body gjson.Result) asked {
	r.that(body.Get("store").Type == gjson.False, "the conversation would be stored")
	r.that(!body.Get("temperature").Exists() || body.Get("reasoning.effort").Str == "none", "a reasoning model takes no temperature")
	for _, tool := range body.Get("tools").Array() {
		r.tool(tool.Get("name"), tool.Get("parameters"), "")
		r.that(tool.Get("strict").Type == gjson.False, "strict mode would make every field required")
	}
	items := append(body.Get("input").Array(), gjson.Result{})
	for i, item := range items {
		r.that(!item.Get("id").Exists(), "an item refers to one that was not stored")
		switch cmp.Or(item.Get("type").Str, item.Get("role").Str) {
		case "reasoning":
			r.signed(item.Get("summary.0.text"), item.Get("encrypted_content"))
			r.that(items[i+1].Get("type").Str == "function_call" || items[i+1].Get("role").Str == "assistant", "reasoning lacks the item that followed it")
		case "function_call":
			r.call(item.Get("call_id").Str, item.Get("name").Str, gjson.Parse(item.Get("arguments").Str))
		case "function_call_output":
			r.result(item.Get("call_id").Str)
		case "user":
			r.userText(item.Get("content").String())
		}
	}
	return r.done(body.Get("max_output_tokens"), body.Get("text.format"))
}

func chatRules(r *rules, body gjson.Result) asked {
	mistral, deepSeek := strings.HasPrefix(r.model, "mistral"), strings.HasPrefix(r.model, "deepseek")
	thinking := deepSeek && body.Get("thinking.type").Str != "disabled"
	r.that(!mistral || !body.Get("stream_options").Exists(), "stream_options is unknown")
	r.that(!thinking || body.Get("tool_choice").Str != "required", "thinking takes no forced call")
	for _, tool := range body.Get("tools.#.function").Array() {
		r.tool(tool.Get("name"), tool.Get("parameters"), "")
	}
	before := ""
	for _, message := range body.Get("messages").Array() {
		role := message.Get("role").Str
		r.that(deepSeek || !message.Get("reasoning_content").Exists(), "reasoning_content is unknown")
		switch role {
		case "assistant":
			r.other()
			for _, call := range message.Get("tool_calls").Array() {
				r.call(call.Get("id").Str, call.Get("function.name").Str, gjson.Parse(call.Get("function.arguments").Str))
				r.that(!mistral || mistralID.MatchString(call.Get("id").Str), "a call id is not nine letters or digits")
				r.that(!thinking || message.Get("reasoning_content").Exists(), "a call lacks reasoning_content")
			}
		case "tool":
			r.result(message.Get("tool_call_id").Str)
		case "user":
			r.that(!mistral || before != "tool", "a user turn follows a result")
			r.userText(message.Get("content").String())
		}
		before = role
	}
	return r.done(body.Get("max_*tokens"), body.Get("response_format"))
}

func geminiRules(r *rules, body gjson.Result) asked {
	for _, tool := range body.Get("tools.0.functionDeclarations").Array() {
		r.tool(tool.Get("name"), tool.Get("parametersJsonSchema"), `$id $defs $ref $anchor type format title description enum items
			prefixItems minItems maxItems minimum maximum anyOf oneOf properties additionalProperties required`)
	}
	r.that(body.Get("contents.0.role").Str == "user", "the first turn is not the user's")
	for _, content := range body.Get("contents").Array() {
		r.that(content.Get("parts.#").Int() > 0, "a turn is empty")
		calls, results := len(r.open), r.results
		for _, part := range content.Get("parts").Array() {
			if call := part.Get("functionCall"); call.Exists() {
				signature := part.Get("thoughtSignature").Str
				r.that(len(r.open) > 0 || signature == r.signature || signature == "skip_thought_signature_validator", "the first call of a turn has no signature")
				r.call(call.Get("id").Str, call.Get("name").Str, call.Get("args"))
			} else if result := part.Get("functionResponse"); result.Exists() {
				r.result(result.Get("id").Str)
				r.that(result.Get("response").IsObject() && result.Get("name").Str != "", "a result lacks its name or object")
			} else if text := part.Get("text"); text.Exists() && content.Get("role").Str == "user" {
				r.userText(text.Str)
			}
		}
		r.that(r.results-results == calls, "the results of a turn are not together")
	}
	return r.done(body.Get("generationConfig.maxOutputTokens"), body.Get("generationConfig.responseJsonSchema"))
}

func ollamaRules(r *rules, body gjson.Result) asked {
	r.that(body.Get("options.num_ctx").Int() > 4096 && body.Get("truncate").Type == gjson.False, "the prompt could be cut in silence")
	for _, tool := range body.Get("tools.#.function").Array() {
		r.tool(tool.Get("name"), tool.Get("parameters"), "type description enum items properties required anyOf")
	}
	for _, message := range body.Get("messages").Array() {
		for _, call := range message.Get("tool_calls").Array() {
			r.call(call.Get("id").Str, call.Get("function.name").Str, call.Get("function.arguments"))
		}
		switch message.Get("role").Str {
		case "tool":
			r.result(message.Get("tool_call_id").Str)
			r.that(message.Get("tool_name").Str != "", "a result has no tool_name")
		case "user":
			r.userText(message.Get("content").Str)
		}
	}
	return r.done(body.Get("options.num_predict"), body.Get("format"))
}

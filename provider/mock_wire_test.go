package provider_test

import (
	"encoding/json"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

func anthropicWire(s said, stream bool) []string {
	usage := object{"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 12}
	stop := s.stop("end_turn", "tool_use", "max_tokens")
	if !stream {
		content := []object{{"type": "thinking", "thinking": s.thought, "signature": s.signature}, {"type": "text", "text": s.text}}
		for _, call := range s.calls {
			content = append(content, object{"type": "tool_use", "id": call.id, "name": call.name, "input": json.RawMessage(call.args)})
		}
		return []string{jsonOf(object{"content": content, "stop_reason": stop, "usage": usage})}
	}
	events := []object{
		{"type": "message_start", "message": object{"usage": object{"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 1}}},
		{"type": "ping"},
	}
	block := func(index int, start object, kind, field, text string) {
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, half := range halves(text) {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": object{"type": kind, field: half}})
		}
	}
	block(0, object{"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", s.thought)
	events = append(events, object{"type": "content_block_delta", "index": 0, "delta": object{"type": "signature_delta", "signature": s.signature}})
	block(1, object{"type": "text", "text": ""}, "text_delta", "text", s.text)
	for i, call := range s.calls {
		block(2+i, object{"type": "tool_use", "id": call.id, "name": call.name, "input": object{}}, "input_json_delta", "partial_json", call.args)
	}
	return sse(append(events, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage}, object{"type": "message_stop"})...)
}

func responsesWire(s said, stream bool) []string {
	items := []object{
		{"type": "reasoning", "id": "rs_1", "summary": []object{{"type": "summary_text", "text": s.thought}}, "encrypted_content": s.signature},
		{"type": "message", "id": "msg_1", "content": []object{{"type": "output_text", "text": s.text}}},
	}
	for _, call := range s.calls {
		items = append(items, object{"type": "function_call", "id": "fc_" + call.id, "call_id": call.id, "name": call.name, "arguments": call.args})
	}
	status := s.stop("completed", "completed", "incomplete")
	response := object{"status": status, "usage": object{"input_tokens": 30, "output_tokens": 12, "input_tokens_details": object{"cached_tokens": 20}}}
	if s.length {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	if !stream {
		response["output"] = items
		return []string{jsonOf(response)}
	}
	var events []object
	for i, item := range items {
		events = append(events, object{"type": "response.output_item.added", "output_index": i,
			"item": object{"type": item["type"], "call_id": item["call_id"], "name": item["name"]}})
		kind, text := "reasoning_summary_text", s.thought
		if i == 1 {
			kind, text = "output_text", s.text
		} else if i > 1 {
			kind, text = "function_call_arguments", s.calls[i-2].args
		}
		for _, half := range halves(text) {
			events = append(events, object{"type": "response." + kind + ".delta", "output_index": i, "delta": half})
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	return sse(append(events, object{"type": "response." + status, "response": response})...)
}

func chatWire(s said, stream bool) []string {
	usage := object{"prompt_tokens": 30, "completion_tokens": 12, "prompt_tokens_details": object{"cached_tokens": 20}}
	stop, reasoning := s.stop("stop", "tool_calls", "length"), "reasoning"
	if strings.Contains(s.thought, "deepseek") {
		reasoning = "reasoning_content"
	}
	if !stream {
		var calls []object
		for _, call := range s.calls {
			calls = append(calls, object{"id": call.id, "function": object{"name": call.name, "arguments": call.args}})
		}
		message := object{reasoning: s.thought, "content": s.text, "tool_calls": calls}
		return []string{jsonOf(object{"choices": []object{{"message": message, "finish_reason": stop}}, "usage": usage})}
	}
	var events []object
	delta := func(delta object) { events = append(events, object{"choices": []object{{"delta": delta}}}) }
	delta(object{reasoning: s.thought})
	for _, half := range halves(s.text) {
		delta(object{"content": half})
	}
	for i, call := range s.calls {
		delta(object{"tool_calls": []object{{"index": i, "id": call.id, "function": object{"name": call.name}}}})
		for _, half := range halves(call.args) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}})
		}
	}
	events = append(events, object{"choices": []object{{"finish_reason": stop}}}, object{"choices": []object{}, "usage": usage})
	return append(sse(events...), "data: [DONE]\n\n")
}

func geminiWire(s said, stream bool) []string {
	parts := []object{{"text": s.thought, "thought": true}, {"text": halves(s.text)[0]}, {"text": halves(s.text)[1]}}
	for _, call := range s.calls {
		parts = append(parts, object{"functionCall": object{"id": call.id, "name": call.name, "args": json.RawMessage(call.args)}})
	}
	if len(s.calls) == 0 {
		parts = append(parts, object{"text": ""})
	}
	parts[3]["thoughtSignature"] = s.signature
	last := object{"finishReason": s.stop("STOP", "STOP", "MAX_TOKENS")}
	end := object{"candidates": []object{last}, "usageMetadata": object{"promptTokenCount": 30, "candidatesTokenCount": 12, "cachedContentTokenCount": 20}}
	if !stream {
		last["content"] = object{"parts": parts}
		return []string{jsonOf(end)}
	}
	var events []object
	for _, part := range parts {
		events = append(events, object{"candidates": []object{{"content": object{"parts": []object{part}}}}})
	}
	return sse(append(events, end)...)
}

func ollamaWire(s said, stream bool) []string {
	var calls []object
	for _, call := range s.calls {
		calls = append(calls, object{"id": call.id, "function": object{"name": call.name, "arguments": json.RawMessage(call.args)}})
	}
	end := object{"done": true, "done_reason": s.stop("stop", "stop", "length"), "prompt_eval_count": 30, "eval_count": 12}
	if !stream {
		end["message"] = object{"thinking": s.thought, "content": s.text, "tool_calls": calls}
		return []string{jsonOf(end)}
	}
	var lines []string
	for _, message := range []object{{"thinking": s.thought}, {"content": halves(s.text)[0]}, {"content": halves(s.text)[1]}, {"tool_calls": calls}} {
		lines = append(lines, jsonOf(object{"message": message, "done": false})+"\n")
	}
	return append(lines, jsonOf(end)+"\n")
}

func bedrockWire(s said, stream bool) []string {
	usage := object{"inputTokens": 10, "cacheReadInputTokens": 20, "outputTokens": 12}
	stop := s.stop("end_turn", "tool_use", "max_tokens")
	if !stream {
		content := []object{{"reasoningContent": object{"reasoningText": object{"text": s.thought, "signature": s.signature}}}, {"text": s.text}}
		for _, call := range s.calls {
			content = append(content, object{"toolUse": object{"toolUseId": call.id, "name": call.name, "input": json.RawMessage(call.args)}})
		}
		return []string{jsonOf(object{"output": object{"message": object{"content": content}}, "stopReason": stop, "usage": usage})}
	}
	var frames []string
	delta := func(index int, delta object) {
		frames = append(frames, frame(":event-type", "contentBlockDelta", object{"contentBlockIndex": index, "delta": delta}))
	}
	delta(0, object{"reasoningContent": object{"text": s.thought}})
	delta(0, object{"reasoningContent": object{"signature": s.signature}})
	for _, half := range halves(s.text) {
		delta(1, object{"text": half})
	}
	for i, call := range s.calls {
		frames = append(frames, frame(":event-type", "contentBlockStart",
			object{"contentBlockIndex": 2 + i, "start": object{"toolUse": object{"toolUseId": call.id, "name": call.name}}}))
		for _, half := range halves(call.args) {
			delta(2+i, object{"toolUse": object{"input": half}})
		}
	}
	return append(frames, frame(":event-type", "messageStop", object{"stopReason": stop}), frame(":event-type", "metadata", object{"usage": usage}))
}

func frame(header, value string, payload object) string {
	var out strings.Builder
	message := eventstream.Message{Headers: eventstream.Headers{{Name: header, Value: eventstream.StringValue(value)}}, Payload: []byte(jsonOf(payload))}
	if err := eventstream.NewEncoder().Encode(&out, message); err != nil {
		panic(err)
	}
	return out.String()
}

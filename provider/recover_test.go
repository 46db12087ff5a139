package provider_test

import (
	"strings"
	"testing"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func refusal(message string) response {
	return response{400, jsonOf(object{"error": object{"message": message}})}
}

func TestARefusedOptionIsLeftOutRecordedAndRemembered(t *testing.T) {
	for _, c := range []struct{ model, message, field string }{
		{"openai-chat/m", "Unrecognized request argument supplied: stream_options", `"stream_options"`},
		{"openai-chat/gpt-4.1", "Unknown parameter: 'store'.", `"store"`},
		{"openai-chat/m", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", `"max_tokens"`},
		{"azure/prod", "Encrypted content is not supported with this model.", `"include"`},
		{"claude-sonnet-5-5", "system.0.cache_control: Extra inputs are not permitted", `"cache_control"`},
		{"claude-sonnet-5-5", "thinking.adaptive.display: Extra inputs are not permitted", `"display"`},
		{"bedrock/us.anthropic.claude-sonnet-4-6", "extraneous key [cachePoint] is not permitted", `"cachePoint"`},
		{"ollama/m", `"m" does not support thinking`, `"think"`},
	} {
		server := scripted(t, provider.Config{Model: c.model}, refusal(c.message), anyReply(c.model))
		for range 2 {
			req := ask("Hello")
			req.Settings = llm.Settings{Effort: "low", MaxTokens: 5000}
			if reply := mustGenerate(t, server.model, req); !strings.Contains(strings.Join(reply.Adjustments, " "), "refused") {
				t.Errorf("%s recorded %q", c.message, reply.Adjustments)
			}
		}
		if sent := server.bodies; len(sent) != 3 || !strings.Contains(sent[0].Raw, c.field) || strings.Contains(sent[1].Raw+sent[2].Raw, c.field) {
			t.Errorf("%s: sent %v", c.message, sent)
		}
	}
}

func TestAnOmissionThatDidNotHelpIsForgotten(t *testing.T) {
	refused := refusal("Bad request: {stream_options, messages}")
	server := scripted(t, provider.Config{Model: "openai-chat/m"}, refused, refused, anyReply(""))
	_, err := generate(t, server.model, ask("Hello"))
	_ = failure(t, err, llm.ErrBadRequest)
	mustGenerate(t, server.model, ask("Hello"))
	if len(server.bodies) != 3 || !server.bodies[2].Get("stream_options").Exists() {
		t.Errorf("sent %v", server.bodies)
	}
}

func TestWhatTheUserSetIsNotDroppedOnARefusal(t *testing.T) {
	for _, message := range []string{"Unsupported value: 'temperature'", "Unknown field reasoning_effort", "Unknown field top_k"} {
		server := scripted(t, provider.Config{Model: "openai-chat/m", Extra: object{"top_k": 4}}, refusal(message), anyReply(""))
		req := ask("Hello")
		req.Settings = llm.Settings{Effort: "low", Temperature: new(0.5)}
		_, err := generate(t, server.model, req)
		if found := failure(t, err, llm.ErrBadRequest); len(server.bodies) != 1 || !strings.Contains(found.Message, message) {
			t.Errorf("%v after %d requests", err, len(server.bodies))
		}
	}
}

func TestRefusedReasoningStaysOutOfTheConversation(t *testing.T) {
	for model, message := range map[string]string{
		"claude-sonnet-4-6":                      "messages.1.content.0: Invalid `signature` in `thinking` block",
		"claude-sonnet-5-5":                      "messages.1.content.0: Invalid `signature` in `thinking` block",
		"bedrock/us.anthropic.claude-sonnet-4-6": "messages.1.content.0: Invalid `signature` in `thinking` block",
		"gpt-6.1-terra":                          "The encrypted content c2ln could not be verified.",
		"gemini-3.8-flash":                       "Corrupted thought signature.",
	} {
		server := scripted(t, provider.Config{Model: model}, anyReply(model), refusal(message), anyReply(model))
		req := ask("Hello") // without a Memo, as when each turn is a new run
		for turn := range 3 {
			reply := mustGenerate(t, server.model, req)
			if recorded := len(reply.Adjustments) > 0; recorded != (turn == 1) {
				t.Errorf("%s, turn %d: recorded %q", model, turn, reply.Adjustments)
			}
			req.Messages = append(req.Messages, &reply.Message, llm.NewMessage(llm.User, "And?"))
		}
		var signatures []int
		for _, body := range server.bodies {
			signatures = append(signatures, strings.Count(body.Raw, "c2ln"))
		}
		if jsonOf(signatures) != "[0,1,0,1]" {
			t.Errorf("%s was sent %v signatures", model, signatures)
		}
	}
}

func TestANullUnderExtraRemovesAField(t *testing.T) {
	server := scripted(t, provider.Config{Model: "openai-chat/m", Extra: object{"stream_options": nil, "absent": nil}}, anyReply(""))
	mustGenerate(t, server.model, ask("Hello"))
	if body := server.bodies[0].Raw; strings.Contains(body, "stream_options") || strings.Contains(body, "null") {
		t.Errorf("sent %s", body)
	}
}

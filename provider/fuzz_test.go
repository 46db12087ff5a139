package provider_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/fakellm"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// A canned transport answers without a network.
type canned func(*http.Request) []byte

func (c canned) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(c(r)))}, nil
}

func cannedModel(t testing.TB, name string, answer canned) llm.Model {
	model, err := provider.New(provider.Config{Model: name, BaseURL: "http://127.0.0.1:1", APIKey: testKey, HTTPClient: &http.Client{Transport: answer}})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func scriptedReply(path, request string) []byte {
	recorder := httptest.NewRecorder()
	fakellm.Serve(recorder, httptest.NewRequest(http.MethodPost, path, strings.NewReader(request)))
	return recorder.Body.Bytes()
}

// Whatever a server sends, an adapter keeps a model's contract, and its reply can be stored and sent back.
func FuzzStream(f *testing.F) {
	var body []byte
	var models []llm.Model
	for _, name := range []string{"openai-chat/m", "openai/m", "anthropic/m", "gemini/m", "ollama/m"} {
		models = append(models, cannedModel(f, name, func(r *http.Request) []byte {
			if sent := bodyOf(r); !json.Valid(sent) {
				panic("the request is not JSON: " + string(sent))
			}
			return body
		}))
	}
	for i, path := range []string{"/chat/completions", "/responses", "/messages"} {
		f.Add(uint8(i), scriptedReply(path, `{"model":"tools-1","stream":true}`))
		f.Add(uint8(i), scriptedReply(path, `{"model":"tokens-2","stream":true}`))
	}
	f.Add(uint8(0), []byte(events(`{"choices":[{"delta":{"reasoning_details":[{"type":"reasoning.text","text":"a","signature":"s"}],"extra_content":{},"content":"b"},"finish_reason":"stop"}]}`)))
	f.Add(uint8(2), []byte(`{"content":[{"type":"thinking","thinking":"a","signature":"s"},{"type":"tool_use","id":"1","name":"n","input":{"a":1}}],"stop_reason":"tool_use"}`))
	f.Add(uint8(3), []byte(events(`{"candidates":[{"content":{"parts":[{"text":"a","thought":true},{"functionCall":{"name":"n","args":{}},"thoughtSignature":"cw=="}]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":1}}`)))
	f.Add(uint8(4), []byte(`{"message":{"content":"a","thinking":"b","tool_calls":[{"function":{"name":"n","arguments":{}}}]}}`+"\n"+`{"done":true,"done_reason":"stop","eval_count":1}`))
	f.Fuzz(func(t *testing.T, which uint8, sent []byte) {
		model, req := models[int(which)%len(models)], ask("Hello")
		body = sent
		reply, err := generate(t, model, req)
		if err != nil {
			return
		}
		if _, err := json.Marshal(reply); err != nil {
			t.Fatal(err)
		}
		next := llm.NewMessage(llm.User, "Go on")
		if calls := reply.Message.Calls(); len(calls) > 0 {
			next = &llm.Message{Role: llm.Tool}
			for _, call := range calls {
				next.Parts = append(next.Parts, llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name})
			}
		}
		req.Messages = append(req.Messages, &reply.Message, next)
		mustGenerate(t, model, req)
	})
}

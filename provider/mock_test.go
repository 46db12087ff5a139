package provider_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

type object = map[string]any

// A target is a model on a mock that speaks its provider's API and enforces its rules.
type target struct {
	model string
	wire  wire
	// read applies the rules to a request, and says what it asks for.
	read func(*rules, gjson.Result) asked
}

var targets = []target{
	{"anthropic/claude-sonnet-4-6", anthropicWire, anthropicRules},
	{"anthropic/claude-haiku-4-5", anthropicWire, anthropicRules},
	{"anthropic/claude-sonnet-5-5", anthropicWire, anthropicRules},
	{"azure/gpt-6.2-sol", responsesWire, responsesRules},
	{"openai/gpt-5.4-mini", responsesWire, responsesRules},
	{"openai-chat/gpt-4.1", chatWire, chatRules},
	{"deepseek/deepseek-v4-flash", chatWire, chatRules},
	{"mistral/mistral-small-latest", chatWire, chatRules},
	{"gemini/gemini-3.8-flash", geminiWire, geminiRules},
	{"ollama/qwen3", ollamaWire, ollamaRules},
	{"bedrock/us.anthropic.claude-sonnet-4-6", bedrockWire, bedrockRules},
	{"bedrock/global.anthropic.claude-sonnet-5-5", bedrockWire, bedrockRules},
	{"bedrock/us.amazon.nova-2-lite-v1:0", bedrockWire, bedrockRules},
}

func eachTarget(t *testing.T, test func(*testing.T, target)) {
	for _, target := range targets {
		t.Run(target.model, func(t *testing.T) { test(t, target) })
	}
}

// asked is what a mock understood of a request.
type asked struct {
	tools     []string
	results   int // in the whole history
	answered  bool
	maxTokens int64
	schema    bool
}

// said is a reply in no API's form. Its usage is always mockUsage.
type said struct {
	thought, signature, text string
	calls                    []mockCall
	length                   bool
}

type mockCall struct{ id, name, args string }

var mockUsage = llm.Usage{Input: 30, Output: 12, Cached: 20}

// A mock calls its first tool twice for each user turn, and then answers.
type mock struct {
	target
	t *testing.T

	mu       sync.Mutex
	requests []gjson.Result
	// script replaces the usual reply, and failAfter makes later requests fail.
	script    func(asked) said
	failAfter int
}

func (target target) start(t *testing.T, config provider.Config) (*mock, llm.Model) {
	m := &mock{target: target, t: t}
	config.Model = target.model
	return m, serve(t, config, m.ServeHTTP)
}

func (m *mock) last() gjson.Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests[len(m.requests)-1]
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	raw := bodyOf(r)
	body := gjson.ParseBytes(raw)
	m.requests = append(m.requests, body)
	check := rulesOf(m.model)
	check.that(json.Valid(raw), "the body is not JSON")
	check.that(strings.Count(string(raw), thoughtPrefix) == strings.Count(string(raw), check.thought), "it holds another model's reasoning")
	check.that(strings.Count(string(raw), signaturePrefix) == strings.Count(string(raw), check.signature), "it holds another model's signature")
	question := m.read(check, body)
	check.settings(body)
	signature := check.binding(body)
	if len(check.broken) > 0 {
		m.t.Errorf("%s refuses the request: %s\n%.3000s", m.model, strings.Join(check.broken, "; "), raw)
	}
	if len(check.broken) > 0 || m.failAfter > 0 && len(m.requests) > m.failAfter {
		http.Error(w, `{"error":{"message":"refused"}}`, http.StatusBadRequest)
		return
	}
	reply := said{thought: check.thought, signature: signature, text: "It rains in Zürich."}
	switch {
	case m.script != nil:
		reply = m.script(question)
		reply.signature = strings.Replace(reply.signature, check.signature, signature, 1)
	case question.maxTokens > 0 && question.maxTokens < 20:
		reply.length = true
	case question.schema:
		reply.text = `{"city":"Oslo"}`
	case len(question.tools) > 0 && !question.answered:
		// Ids repeat from turn to turn, as they do on some real servers.
		reply.text, reply.calls = "Looking.", []mockCall{{"call_0", question.tools[0], `{"city":"Oslo"}`}, {"call_1", question.tools[0], `{"city":"Rome"}`}}
	}
	stream := body.Get("stream").Bool() || strings.Contains(strings.ToLower(r.URL.Path), "stream")
	for _, piece := range m.wire(reply, stream) {
		_, _ = w.Write([]byte(piece))
	}
}

// A wire writes a reply as the pieces of a stream, or whole as one piece.
type wire func(reply said, stream bool) []string

func jsonOf(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func sse(events ...object) []string {
	pieces := make([]string, len(events))
	for i, event := range events {
		pieces[i] = fmt.Sprintf("event: %v\ndata: %s\n\n", cmp.Or(event["type"], any("message")), jsonOf(event))
	}
	return pieces
}

func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func (s said) stop(end, tools, length string) string {
	switch {
	case s.length:
		return length
	case len(s.calls) > 0:
		return tools
	}
	return end
}

package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func answering(t *testing.T, model, body string) (*llm.Reply, error) {
	t.Helper()
	return generate(t, serve(t, provider.Config{Model: model + "/m"}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }), ask("Hello"))
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// fragments streams pieces of calls, each given as index, id, name and arguments.
func fragments(pieces ...[4]string) string {
	var data []string
	for _, p := range pieces {
		data = append(data, fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{"index":%s,"id":%q,"function":{"name":%q,"arguments":%q}}]}}]}`, p[0], p[1], p[2], p[3]))
	}
	return events(append(data, `{"choices":[{"finish_reason":"tool_calls"}]}`)...)
}

func TestUnusualRepliesAreReadAsTheyAreMeant(t *testing.T) {
	type piece = [4]string
	const both = `tool_calls "" f{"n":1} f{"n":2}`
	for name, c := range map[string]struct{ model, body, want string }{
		"calls share an index": {"openai-chat", fragments(piece{"0", "a", "f", `{"n":1}`}, piece{"0", "b", "f", `{"n":2}`}), both},
		"calls have no ids":    {"openai-chat", fragments(piece{"0", "", "f", `{"n":1}`}, piece{"0", "", "f", `{"n":2}`}), both},
		"calls share an id":    {"openai-chat", fragments(piece{"0", "a", "f", `{"n":1}`}, piece{"1", "a", "f", `{"n":2}`}), both},
		"calls interleave": {"openai-chat", fragments(piece{"0", "a", "f", `{"n"`}, piece{"1", "b", "f", `{"n"`},
			piece{"0", "", "", `:1}`}, piece{"1", "", "", `:2}`}), both},
		"no arguments":                 {"openai-chat", fragments(piece{"0", "a", "now", ""}), `tool_calls "" now{}`},
		"cut arguments, a normal stop": {"openai-chat", fragments(piece{"0", "a", "f", `{"n":`}), `tool_calls "" f{}{"n":`},
		"an end marker and no reason":  {"openai-chat", events(`{"choices":[{"delta":{"content":"Hi"}}]}`, "[DONE]"), `other "Hi"`},
		"a refusal in Chat":            {"openai-chat", events(`{"choices":[{"delta":{"refusal":"No"},"finish_reason":"stop"}]}`), `refusal "No"`},
		"a refusal by Claude":          {"anthropic", `{"content":[],"stop_reason":"refusal","error":null}`, `refusal ""`},
		"a blocked prompt":             {"gemini", events(`{"promptFeedback":{"blockReason":"SAFETY"}}`), `refusal ""`},
		"an unknown stop":              {"gemini", events(`{"candidates":[{"finishReason":"NEW_REASON"}]}`), `other ""`},
		"nulls from a Gemini gateway": {"gemini", `{"candidates":[{"content":{"parts":[{"text":"Hi","functionCall":null}]},"finishReason":"STOP"}],` +
			`"usageMetadata":{"promptTokenCount":null}}`, `end "Hi"`},
		"nulls from an Ollama gateway": {"ollama", `{"message":{"content":"Hi","tool_calls":null},"done":true,"done_reason":"stop"}`, `end "Hi"`},
		"nulls from a Bedrock gateway": {"bedrock", `{"output":{"message":{"content":[{"text":"Hi","toolUse":null}]}},"stopReason":"end_turn"}`, `end "Hi"`},
		"a line of megabytes": {"openai-chat", events(`{"padding":"` + strings.Repeat("x", 3<<20) + `","choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`),
			`end "Hi"`},
	} {
		reply, err := answering(t, c.model, c.body)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := fmt.Sprintf("%s %q", reply.Stop, reply.Message.Text())
		for _, call := range reply.Message.Calls() {
			got += " " + call.Name + string(call.Args) + call.Text
		}
		if got != c.want || !reply.Usage.Unknown {
			t.Errorf("%s: got %s with %+v, want %s with unknown usage", name, got, reply.Usage, c.want)
		}
	}
}

func TestErrorsInsideAStreamHaveTheirKind(t *testing.T) {
	for _, c := range []struct {
		model, body string
		kind        llm.ErrorKind
		retry       bool
	}{
		{"anthropic", events(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), llm.ErrOverloaded, true},
		{"openai", events(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"Oops"}}}`), llm.ErrServer, true},
		{"openai", events(`{"type":"error","code":"insufficient_quota","message":"No credit"}`), llm.ErrRateLimit, false},
		{"openai-chat", events(`{"error":{"code":400,"message":"maximum context length is 8192"}}`), llm.ErrContextOverflow, false},
		{"gemini", events(`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`), llm.ErrServer, true},
		{"ollama", `{"message":{"content":"Hi"},"done":false}` + "\n" + `{"error":"the runner stopped"}`, llm.ErrServer, true},
		{"bedrock", frame(":exception-type", "throttlingException", object{"message": "Slow down"}), llm.ErrRateLimit, true},
		{"anthropic", "<html>Sign in</html>", llm.ErrServer, false},
	} {
		_, err := answering(t, c.model, c.body)
		if found := failure(t, err, c.kind); found.Retry != c.retry {
			t.Errorf("%s: %#v", c.model, found)
		}
	}
}

func TestAnAdapterMakesOneAttemptAndPassesOnTheWait(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		var requests atomic.Int32
		model := serve(t, provider.Config{Model: target.model}, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		_, err := generate(t, model, ask("Hello"))
		if found := failure(t, err, llm.ErrRateLimit); !found.Retry || found.RetryAfter != 2*time.Second || requests.Load() != 1 {
			t.Errorf("%#v after %d requests", found, requests.Load())
		}
	})
}

func TestAConnectionThatTheServerClosedWhileIdleIsReplaced(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		var used sync.Map
		model := serve(t, provider.Config{Model: target.model}, func(w http.ResponseWriter, r *http.Request) {
			if _, again := used.LoadOrStore(r.RemoteAddr, true); again {
				panic(http.ErrAbortHandler)
			}
			if _, sent := r.Header["Idempotency-Key"]; sent {
				t.Error("an idempotency key was sent")
			}
			fmt.Fprint(w, strings.Join(target.wire(said{text: "Hi"}, true), ""))
		})
		for range 3 {
			mustGenerate(t, model, ask("Hello"))
		}
	})
}

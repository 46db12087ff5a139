package provider_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/synthtest/modeltest"
)

var weatherSpec = []llm.ToolSpec{{Name: "weather", Description: "Weather in a city.",
	Schema: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}}}`)}}

func askWithTool() *llm.Request {
	req := ask("Weather?")
	req.Tools = weatherSpec
	return req
}

func TestAdaptersPassTheSuite(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		for _, whole := range []bool{false, true} {
			t.Run(fmt.Sprint("NoStream=", whole), func(t *testing.T) {
				_, model := target.start(t, provider.Config{NoStream: whole})
				modeltest.Suite{Model: model, Settings: llm.Settings{Effort: "high", Temperature: new(0.5)}}.Run(t)
			})
		}
	})
}

func TestStreamedAndWholeRepliesAreTheSame(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		_, streaming := target.start(t, provider.Config{})
		_, whole := target.start(t, provider.Config{NoStream: true})
		reply := mustGenerate(t, streaming, askWithTool())
		if diff := gocmp.Diff(reply, mustGenerate(t, whole, askWithTool())); diff != "" {
			t.Errorf("-streamed +whole:\n%s", diff)
		}
		usage := mockUsage
		if streaming.Info().Provider == "ollama" {
			usage.Cached = 0
		}
		calls := reply.Message.Calls()
		if reply.Usage != usage || reply.Message.Text() != "Looking." || reply.Message.Reasoning() != rulesOf(target.model).thought ||
			len(calls) != 2 || calls[1].ID != "call_1" || string(calls[1].Args) != `{"city":"Rome"}` {
			t.Errorf("got %s", jsonOf(reply))
		}
	})
}

func TestAStreamCutAnywhereIsNeverAPartialSuccess(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		body := strings.Join(target.wire(said{thought: "Hm.", signature: "c2ln", text: "Looking.", calls: []mockCall{{"a", "weather", `{"city":"Oslo"}`}}}, true), "")
		lengths := make(chan int, 1)
		model := serve(t, provider.Config{Model: target.model}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body[:<-lengths]) })
		lengths <- len(body)
		want := mustGenerate(t, model, askWithTool())
		for length := 0; length < len(body); length += 7 {
			lengths <- length
			reply, err := generate(t, model, askWithTool())
			if err != nil {
				if !failure(t, err, llm.ErrConnection).Retry {
					t.Fatalf("cut at %d: %v is not retried", length, err)
				}
			} else if !gocmp.Equal(reply.Message, want.Message) || reply.Stop != want.Stop || reply.Usage != want.Usage && !reply.Usage.Unknown {
				t.Fatalf("cut at %d of %d: %s", length, len(body), jsonOf(reply))
			}
		}
	})
}

func TestACallCutOffByTheLimitIsLeftOut(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		if strings.HasPrefix(target.model, "gemini") || strings.HasPrefix(target.model, "ollama") {
			return // their calls arrive whole or not at all
		}
		for _, args := range []string{`{"city":"Os`, ""} {
			mock, model := target.start(t, provider.Config{})
			mock.script = func(asked) said {
				return said{length: true, calls: []mockCall{{"a", "weather", `{"city":"Rome"}`}, {"b", "weather", args}}}
			}
			if reply := mustGenerate(t, model, askWithTool()); reply.Stop != llm.StopLength || len(reply.Message.Calls()) != 1 {
				t.Errorf("arguments %q gave %s", args, jsonOf(reply))
			}
		}
	})
}

func TestLeavingAStreamClosesItsConnection(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		closed := make(chan struct{})
		model := serve(t, provider.Config{Model: target.model}, func(w http.ResponseWriter, r *http.Request) {
			bodyOf(r)
			fmt.Fprint(w, target.wire(said{thought: "Hm."}, true)[0])
			w.(http.Flusher).Flush()
			select {
			case <-r.Context().Done():
				close(closed)
			case <-t.Context().Done():
			}
		})
		for range model.Generate(t.Context(), ask("Hello")) {
			break
		}
		select {
		case <-closed:
		case <-time.After(time.Minute):
			t.Error("the connection is still open")
		}
	})
}

func TestImagesAndPDFsAreSentOrRefused(t *testing.T) {
	image, pdf := llm.File("a.png", "image/png", []byte("the image")), llm.File("b.pdf", "application/pdf", []byte("the document"))
	eachTarget(t, func(t *testing.T, target target) {
		mock, model := target.start(t, provider.Config{})
		for _, file := range []llm.Part{image, pdf} {
			readable := file.Kind == llm.ImagePart || model.Info().Provider != "ollama"
			sent := func() bool { return strings.Contains(mock.last().Raw, base64.StdEncoding.EncodeToString(file.Data)) }
			req := askWithTool()
			req.Messages[0].Parts = append(req.Messages[0].Parts, file)
			if _, err := generate(t, model, req); !readable {
				_ = failure(t, err, llm.ErrBadRequest)
			} else if err != nil || !sent() {
				t.Errorf("%s from the user was not sent (%v)", file.Name, err)
			}

			req = askWithTool()
			req.Messages = append(req.Messages,
				&llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, ID: "a", Name: "weather"}}},
				&llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: "a", Name: "weather", Files: []llm.Part{file}}}})
			mustGenerate(t, model, req)
			if sent() != readable || !readable && !strings.Contains(mock.last().Raw, "is left out") {
				t.Errorf("%s from a tool: %s", file.Name, mock.last().Raw)
			}
		}
	})
}

func TestPromptCachingIsOnUnlessTurnedOff(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		for _, off := range []bool{false, true} {
			mock, model := target.start(t, provider.Config{NoCache: off})
			req := askWithTool()
			req.Instructions = "Be brief."
			mustGenerate(t, model, req)
			mustAsk := model.Info().Provider == "anthropic" || model.Info().Provider == "bedrock"
			if marked := strings.Contains(mock.last().Raw, `"cache`); marked != (mustAsk && !off) {
				t.Errorf("NoCache=%v sent %s", off, mock.last().Raw)
			}
		}
	})
}

func TestARememberedConversationIsSentLikeAFreshOne(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		mock, model := target.start(t, provider.Config{})
		req, memo := askWithTool(), new(llm.Memo)
		for turn := range 6 {
			req.Memo = memo
			reply := mustGenerate(t, model, req)
			remembered := mock.last().Raw
			req.Memo = nil
			if mustGenerate(t, model, req); mock.last().Raw != remembered {
				t.Fatalf("turn %d:\n%s\n%s", turn, remembered, mock.last().Raw)
			}
			next := &llm.Message{Role: llm.Tool}
			for _, call := range reply.Message.Calls() {
				next.Parts = append(next.Parts, llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name, Text: "rain"})
			}
			if len(next.Parts) == 0 {
				next = llm.NewMessage(llm.User, "And now?")
			}
			if req.Messages = append(req.Messages, &reply.Message, next); turn == 3 { // as compaction does
				req.Messages = append([]*llm.Message{llm.NewMessage(llm.Context, "A summary.")}, req.Messages[4:]...)
			}
		}
	})
}

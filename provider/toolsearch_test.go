package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/provider/internal/adapter"
)

func TestALargeToolSetMakesASmallFirstRequest(t *testing.T) {
	var tools []synth.Tool
	for line := range bytes.Lines(readFile(t, sharedData(t, "toolschemas/cases.jsonl")[0])) {
		var spec llm.ToolSpec
		if err := json.Unmarshal(line, &spec); err != nil {
			t.Fatal(err)
		}
		run := func(context.Context, json.RawMessage) (synth.Value, error) { return synth.Value{}, nil }
		tools = append(tools, synth.Tool{Name: spec.Name, Description: spec.Description, Schema: spec.Schema, Run: run})
	}
	for _, model := range []string{"claude-sonnet-5-5", "gpt-5", "openai-chat/m", "gemini-3-pro"} {
		server := scripted(t, provider.Config{Model: model}, anyReply(model))
		for _, limit := range []int{-1, 0} {
			agent := &synth.Agent{Model: server.model, Tools: tools, Context: synth.ContextPolicy{MaxTools: limit}}
			if _, err := agent.Run(t.Context(), "Hello"); err != nil {
				t.Fatal(err)
			}
		}
		listed, searched := len(server.bodies[0].Raw), len(server.bodies[1].Raw)
		t.Logf("%s: %d bytes with every tool, and %d with the search", model, listed, searched)
		if searched*10 > listed {
			t.Fail()
		}
	}
}

// afterASearch returns a request in which the model has found a tool twice, and called it.
func afterASearch() *llm.Request {
	req := ask("What is the weather in Oslo?")
	req.Tools = []llm.ToolSpec{toolsearch.SearchSpec(nil), toolsearch.CallSpec()}
	found := toolsearch.Describe([]llm.ToolSpec{{Name: "weather.get", Schema: []byte(`{"type":"object"}`)}})
	for _, turn := range [][3]string{
		{"search_tools", `{"query":"weather"}`, found}, {"search_tools", `{"query":"rain"}`, found}, {"weather.get", `{"city":"Oslo"}`, "Dry."},
	} {
		req.Messages = append(req.Messages,
			&llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, ID: "c", Name: turn[0], Args: []byte(turn[1])}}},
			&llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: "c", Name: turn[0], Text: turn[2]}}})
	}
	return req
}

func TestClaudeLoadsFoundToolsAfterTheCachedOnes(t *testing.T) {
	const model = "claude-sonnet-5-5"
	server := scripted(t, provider.Config{Model: model}, anyReply(model))
	first := afterASearch()
	first.Messages = first.Messages[:1]
	mustGenerate(t, server.model, first)
	mustGenerate(t, server.model, afterASearch())
	before, after := server.bodies[0].Get("tools"), server.bodies[1].Get("tools")
	if !strings.HasPrefix(after.Raw, strings.TrimSuffix(before.Raw, "]")) || len(after.Array()) != 3 {
		t.Fatalf("the tools went from %s to %s", before.Raw, after.Raw)
	}
	loaded, messages := after.Get("2"), server.bodies[1].Get("messages")
	if !loaded.Get("defer_loading").Bool() || loaded.Get("cache_control").Exists() {
		t.Errorf("the found tool is %s", loaded.Raw)
	}
	name := loaded.Get("name").Str
	if messages.Get("2.content.0.content.0.tool_name").Str != name || messages.Get("5.content.0.name").Str != name {
		t.Errorf("the messages do not refer to %s: %s", name, messages.Raw)
	}
}

func TestOtherModelsSeeTheirCallsAsTheyMadeThem(t *testing.T) {
	for _, model := range []string{"claude-opus-4-1", "gpt-5", "openai-chat/m", "gemini-3-pro", "ollama/m", "bedrock/us.anthropic.claude-sonnet-4-6"} {
		server := scripted(t, provider.Config{Model: model}, anyReply(model))
		mustGenerate(t, server.model, afterASearch())
		sent := server.bodies[0].Raw
		if strings.Count(sent, `"name":"call_tool"`) < 2 || strings.Contains(sent, "weather_get") || strings.Contains(sent, "defer_loading") {
			t.Errorf("%s got %s", model, sent)
		}
	}
}

func TestARefusalOfLoadedToolsFallsBackOnText(t *testing.T) {
	const model = "claude-sonnet-5-5"
	server := scripted(t, provider.Config{Model: model}, refusal("tools.2.defer_loading: Extra inputs are not permitted"), anyReply(model))
	reply := mustGenerate(t, server.model, afterASearch())
	if sent := server.bodies[1].Raw; strings.Contains(sent, "tool_reference") || !strings.Contains(strings.Join(reply.Adjustments, " "), "as text") {
		t.Errorf("recorded %q and sent %s", reply.Adjustments, sent)
	}
}

func TestOpenAILoadsFoundToolsByItsOwnSearch(t *testing.T) {
	whole := func(item string) response {
		return response{200, `{"status":"completed","output":[` + item + `]}`}
	}
	server := scripted(t, provider.Config{Model: "gpt-5.5", NoStream: true},
		whole(`{"type":"tool_search_call","execution":"client","call_id":"s1","status":"completed","arguments":{"query":"weather"}}`),
		whole(`{"type":"function_call","call_id":"c1","name":"`+adapter.ToolName("weather.get")+`","namespace":"weather","arguments":"{}"}`),
		anyReply("gpt"))
	answer := func(context.Context, struct{}) (string, error) { return "Dry.", nil }
	agent := &synth.Agent{
		Model: server.model, Context: synth.ContextPolicy{MaxTools: 1},
		Tools: []synth.Tool{synth.NewTool("weather.get", "Forecast.", answer), synth.NewTool("clock", "Time.", answer)},
	}
	res, err := agent.Run(t.Context(), "Will it rain?")
	if err != nil || len(res.ToolCalls) != 2 || res.ToolCalls[1].Name != "weather.get" {
		t.Fatalf("%v, with the calls %+v", err, res.ToolCalls)
	}
	first, last := server.bodies[0], server.bodies[2]
	if first.Get("tools.0.type").Str != "tool_search" || first.Get("tools").Raw != last.Get("tools").Raw {
		t.Errorf("the tools went from %s to %s", first.Get("tools").Raw, last.Get("tools").Raw)
	}
	got := last.Get(`[input.1.type,input.1.arguments.query,input.2.type,input.2.tools.#.defer_loading,input.3.namespace,input.4.output]`).Raw
	if got != `["tool_search_call","weather","tool_search_output",[true],"weather","Dry."]` {
		t.Errorf("sent %s", last.Get("input").Raw)
	}
}

// The model is too small to choose tools well, so this shows only that a real server takes a search and a wrapped call.
func TestARealServerTakesAConversationWithASearch(t *testing.T) {
	server := testenv.OllamaChat(t)
	model, err := provider.New(provider.Config{Model: "ollama/" + server.Model, BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	req := afterASearch()
	req.MaxTokens = 16
	if reply := mustGenerate(t, model, req); reply.Usage.Input == 0 {
		t.Errorf("the server counted no input: %+v", reply)
	}
}

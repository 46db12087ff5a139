package provider_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// The replies here are written in the shapes of the vendors' SDK types and of public recordings.

var everyProviderTool = llm.ProviderTools{WebSearch: true, WebFetch: true, CodeExecution: true}

// outline describes a message's parts, a line each.
func outline(message llm.Message) string {
	var lines []string
	for _, part := range message.Parts {
		line := fmt.Sprint(part.Kind, " ", part.Name, " ", string(part.Args), part.Text)
		if part.Failed {
			line += " failed"
		}
		for _, citation := range part.Citations {
			line += fmt.Sprintf(" [%s|%s|%s]", citation.URL, citation.Text, citation.Quote)
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

func TestProviderToolsAreOfferedReportedAndPriced(t *testing.T) {
	for _, c := range []struct {
		name, model, body string
		offered, want     string
		cost              float64
		echoed            string
	}{
		{name: "search", model: "claude-sonnet-5-5", offered: "web_search_20250305", cost: 0.01, echoed: `"citations":[{"url":"https://a.example","cited_text":"Wet","encrypted_index":"aWR4"}]`,
			body: events(
				`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"srvtoolu_1","name":"web_search","input":{}}}`,
				`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"query\": \"Oslo\"}"}}`,
				`{"type":"content_block_start","index":1,"content_block":{"type":"web_search_tool_result","tool_use_id":"srvtoolu_1","content":[{"title":"A","url":"https://a.example"}]}}`,
				`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":"","citations":[]}}`,
				`{"type":"content_block_delta","index":2,"delta":{"type":"citations_delta","citation":{"url":"https://a.example","cited_text":"Wet","encrypted_index":"aWR4"}}}`,
				`{"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"Rain."}}`,
				`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":0,"server_tool_use":{"web_search_requests":1}}}`),
			want: `provider_call web_search {"query":"Oslo"}
provider_result web_search A https://a.example
text Rain. [https://a.example|Rain.|Wet]`},
		{name: "fetch and code", model: "claude-sonnet-5-5", offered: "code_execution_20250825", cost: -1, echoed: `"name":"bash_code_execution"`,
			body: `{"stop_reason":"max_tokens","usage":{"output_tokens":0},"content":[
				{"type":"server_tool_use","id":"s1","name":"web_fetch","input":{"url":"https://a.example"}},
				{"type":"web_fetch_tool_result","tool_use_id":"s1","content":{"url":"https://a.example","content":{"title":"A"}}},
				{"type":"server_tool_use","id":"s2","name":"bash_code_execution","input":{"command":"false"}},
				{"type":"bash_code_execution_tool_result","tool_use_id":"s2","content":{"stdout":"","stderr":"no","return_code":1}},
				{"type":"text","text":"Rain.","citations":[{"type":"char_location","document_title":"A","cited_text":"Wet"}]},
				{"type":"server_tool_use","id":"s3","name":"web_search","input":{}}]}`,
			want: `provider_call web_fetch {"url":"https://a.example"}
provider_result web_fetch https://a.example
provider_call code_execution {"command":"false"}
provider_result code_execution no failed
text Rain. [https://a.example|Rain.|Wet]`},
		{name: "search", model: "gpt-6.1-terra", offered: `{"type":"web_search"}`, cost: 0.01, echoed: "Blå himmel.",
			body: `{"usage":{"input_tokens":0},"output":[
				{"type":"web_search_call","id":"ws_1","status":"completed","action":{"type":"search","query":"Oslo","sources":[{"url":"https://a.example"}]}},
				{"type":"web_search_call","id":"ws_2","status":"completed","action":{"type":"open_page","url":"https://a.example"}},
				{"type":"message","content":[{"text":"Blå himmel.","annotations":[{"type":"url_citation","url":"https://a.example","start_index":4,"end_index":10}]}]}]}`,
			want: `provider_call web_search {"query":"Oslo"}
provider_result web_search https://a.example
provider_call web_fetch {"url":"https://a.example"}
provider_result web_fetch
text Blå himmel. [https://a.example|himmel|]`},
		{name: "code", model: "gpt-6.1-terra", offered: "code_interpreter", cost: -1,
			body: `{"usage":{"input_tokens":0},"output":[{"type":"code_interpreter_call","id":"ci_1","status":"completed","code":"1+1","outputs":[{"type":"logs","logs":"2"}]}]}`,
			want: `provider_call code_execution {"code":"1+1"}
provider_result code_execution 2`},
		{name: "parts", model: "gemini-3.8-flash", offered: "includeServerSideToolInvocations", cost: 0.028, echoed: `"GOOGLE_SEARCH_WEB","args":{"queries":["a","b"]}},"thoughtSignature":"c2ln"}`,
			body: `{"usageMetadata":{"promptTokenCount":0},"candidates":[{"finishReason":"STOP","content":{"parts":[
				{"toolCall":{"id":"1","toolType":"GOOGLE_SEARCH_WEB","args":{"queries":["a","b"]}},"thoughtSignature":"c2ln"},
				{"toolResponse":{"id":"1","toolType":"GOOGLE_SEARCH_WEB","response":{}}},
				{"executableCode":{"language":"PYTHON","code":"1+1"}},{"codeExecutionResult":{"outcome":"OUTCOME_OK","output":"2"}},{"text":"Rain."}]}}]}`,
			want: `provider_call web_search {"queries":["a","b"]}
provider_result web_search
provider_call code_execution {"code":"1+1"}
provider_result code_execution 2
text Rain.`},
		{name: "metadata", model: "gemini-2.5-pro", offered: `{"googleSearch":{}},{"urlContext":{}}`, cost: 0.035, echoed: `"parts":[{"text":"Rain."}]`,
			body: events(`{"candidates":[{"content":{"parts":[{"text":"Rain."}]},"groundingMetadata":{},`+
				`"urlContextMetadata":{"urlMetadata":[{"retrievedUrl":"https://b.example","urlRetrievalStatus":"URL_RETRIEVAL_STATUS_ERROR"}]}}]}`,
				`{"usageMetadata":{"promptTokenCount":0},"candidates":[{"finishReason":"STOP","groundingMetadata":{"webSearchQueries":["a","b"],`+
					`"groundingChunks":[{"web":{"uri":"https://a.example","title":"A"}}],"groundingSupports":[{"segment":{"text":"Rain"},"groundingChunkIndices":[0,7]}]}}]}`),
			want: `text Rain. [https://a.example|Rain|]
provider_call web_search {"queries":["a","b"]}
provider_result web_search A https://a.example
provider_call web_fetch {"url":"https://b.example"}
provider_result web_fetch URL_RETRIEVAL_STATUS_ERROR failed`},
	} {
		t.Run(c.model+"/"+c.name, func(t *testing.T) {
			server := scripted(t, provider.Config{Model: c.model}, response{200, c.body})
			req := ask("Weather?")
			req.ProviderTools = everyProviderTool
			reply := mustGenerate(t, server.model, req)
			if got := outline(reply.Message); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
			if cost := costOf(server.model, reply); math.Abs(cost-c.cost) > 1e-9 {
				t.Errorf("cost %v", cost)
			}
			req.Messages = append(req.Messages, &reply.Message, llm.NewMessage(llm.User, "And?"))
			mustGenerate(t, server.model, req)
			if sent := server.bodies[1].Raw; !gjson.Valid(sent) || !strings.Contains(sent, c.offered) || !strings.Contains(sent, c.echoed) {
				t.Errorf("sent %s", sent)
			}
			// Any model can carry on from such a message, and is sent only its text.
			eachTarget(t, func(t *testing.T, target target) {
				mock, model := target.start(t, provider.Config{})
				mustGenerate(t, model, &llm.Request{Messages: req.Messages})
				if strings.Contains(mock.last().Raw, "example") {
					t.Errorf("sent %s", mock.last().Raw)
				}
			})
		})
	}
}

func TestAPausedReplyIsContinued(t *testing.T) {
	paused := response{200, `{"stop_reason":"pause_turn","container":{"id":"box"},"usage":{"input_tokens":1000000,"server_tool_use":{"web_search_requests":1}},"content":[
		{"type":"thinking","thinking":"Hm.","signature":"c2ln"},{"type":"text","text":"Looking. "},{"type":"server_tool_use","id":"s1","name":"web_search","input":{"query":"Oslo"}}]}`}
	end := response{200, `{"stop_reason":"end_turn","usage":{"input_tokens":500000},"content":[
		{"type":"web_search_tool_result","tool_use_id":"s1","content":[]},{"type":"text","text":"Rain."}]}`}
	server := scripted(t, provider.Config{Model: "claude-sonnet-5-5"}, paused, end)
	req := ask("Weather?")
	req.ProviderTools = everyProviderTool
	reply := mustGenerate(t, server.model, req)
	if reply.Stop != llm.StopEnd || reply.Message.Text() != "Looking. Rain." || len(reply.Message.Parts) != 5 ||
		reply.Usage.Input != 1_500_000 || math.Abs(costOf(server.model, reply)-3.01) > 1e-9 {
		t.Errorf("got %s", jsonOf(reply))
	}
	if got := server.bodies[1].Get("[container,messages.1.content.#.type]").Raw; got != `["box",["thinking","text","server_tool_use"]]` {
		t.Errorf("the continuation has %s", got)
	}

	server = scripted(t, provider.Config{Model: "claude-sonnet-5-5"}, paused)
	if reply := mustGenerate(t, server.model, req); reply.Stop != llm.StopOther || len(server.bodies) != 11 {
		t.Errorf("a reply that never ends stops with %s after %d requests", reply.Stop, len(server.bodies))
	}
}

func TestAProviderToolThatCannotBeHadIsAnError(t *testing.T) {
	for model, tools := range map[string]llm.ProviderTools{
		"openai-chat/m": everyProviderTool, "ollama/m": everyProviderTool, "bedrock/m": everyProviderTool,
		"gemini-2.5-pro": everyProviderTool, "gpt-6.1-terra": {WebFetch: true},
	} {
		req := askWithTool()
		req.ProviderTools = tools
		_, err := generate(t, scripted(t, provider.Config{Model: model}, anyReply(model)).model, req)
		_ = failure(t, err, llm.ErrConfig)
	}
}

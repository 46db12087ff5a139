package provider_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func TestSettingsAreFittedToTheModel(t *testing.T) {
	const arn = "arn:aws:bedrock:us-east-1:1:application-inference-profile/x1"
	const claudeFields = "[temperature,thinking.type,output_config.effort,tool_choice.type]"
	for _, c := range []struct {
		model, family, effort, choice string
		fields, want                  string
		adjustments                   int
	}{
		{"claude-3-5-haiku-20241022", "", "high", "", claudeFields, `[0.5]`, 1},
		{"claude-sonnet-4-20250514", "", "low", "", "[temperature,thinking]", `[{"type":"enabled","budget_tokens":2048}]`, 1},
		{"claude-haiku-4-5", "", "low", "required", claudeFields, `[0.5,"any"]`, 1},
		{"claude-sonnet-4-6", "", "high", "", claudeFields, `["adaptive","high"]`, 1},
		{"claude-sonnet-4-6", "", "none", "", claudeFields, `[0.5]`, 0},
		{"claude-opus-4-7", "", "", "", claudeFields, `[]`, 1},
		{"claude-fable-5-2", "", "none", "required", claudeFields, `["low"]`, 2},
		{"gpt-6-astra", "", "none", "", "[temperature,reasoning.effort]", `["low"]`, 2},
		{"gpt-6.1-terra", "", "none", "", "[temperature,reasoning.effort]", `[0.5,"none"]`, 0},
		{"azure/prod", "gpt-5.5-pro", "none", "", "[temperature,reasoning.effort]", `["medium"]`, 2},
		{"groq/llama-3.3-70b-versatile", "", "low", "", "[temperature,reasoning_effort]", `[0.5]`, 1},
		{"gemini-2.5-pro", "", "none", "", "generationConfig.thinkingConfig", `{"thinkingBudget":128}`, 1},
		{"bedrock/us.openai.gpt-5.6-sol", "", "low", "", "[inferenceConfig,additionalModelRequestFields]", `[{},{"reasoning":{"effort":"low"}}]`, 1},
		{arn, "claude-sonnet-5-5", "", "required", "[inferenceConfig,toolConfig.toolChoice]", `[{"maxTokens":32000}]`, 1},
	} {
		server := scripted(t, provider.Config{Model: c.model, Family: c.family}, anyReply(c.model))
		req := askWithTool()
		req.Settings = llm.Settings{Effort: c.effort, ToolChoice: c.choice, Temperature: new(0.5)}
		reply := mustGenerate(t, server.model, req)
		if got := server.bodies[0].Get(c.fields).Raw; got != c.want || len(reply.Adjustments) != c.adjustments {
			t.Errorf("%s with effort %q: sent %s, and recorded %q", c.model, c.effort, got, reply.Adjustments)
		}
	}
}

func TestAFamilyGivesTheWindowAndPrice(t *testing.T) {
	config := provider.Config{Model: "arn:aws:bedrock:us-east-1:1:application-inference-profile/x1", Family: "claude-sonnet-5-6"}
	if info := mustNew(t, config).Info(); info.Window != 1_000_000 || info.Price == nil || !info.Schema {
		t.Errorf("got %#v", info)
	}
	config.Family = "cluade"
	_, err := provider.New(config)
	_ = failure(t, err, llm.ErrConfig)
}

func TestChatCompletionsSaysWhenToolsNeedResponses(t *testing.T) {
	wire := new(tap)
	model := mustNew(t, provider.Config{Model: "openai-chat/gpt-6.1-terra", APIKey: testKey, HTTPClient: &http.Client{Transport: wire}})
	req := askWithTool()
	_, err := generate(t, model, req)
	if found := failure(t, err, llm.ErrConfig); !strings.Contains(found.Suggestion, "openai/") || wire.request != nil {
		t.Errorf("got %#v", found)
	}
	req.Effort = "none"
	if _, err := generate(t, model, req); wire.request == nil {
		t.Errorf("without reasoning: %v", err)
	}
}

func TestASchemaBeyondClaudesLimitsGoesInWords(t *testing.T) {
	many := func(count int, property string, required bool) json.RawMessage {
		properties, names := object{}, []string{}
		for i := range count {
			properties[fmt.Sprint("p", i)] = json.RawMessage(property)
			if required {
				names = append(names, fmt.Sprint("p", i))
			}
		}
		return json.RawMessage(jsonOf(object{"type": "object", "properties": properties, "required": names}))
	}
	eachTarget(t, func(t *testing.T, target target) {
		if !strings.Contains(target.model, "claude") {
			return
		}
		mock, model := target.start(t, provider.Config{})
		for _, c := range []struct {
			schema json.RawMessage
			native bool
		}{
			{many(24, `{"type":"string"}`, false), true},
			{many(25, `{"type":"string"}`, false), false},
			{many(16, `{"type":["string","null"]}`, true), true},
			{many(17, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, true), false},
			{many(1, `{"type":["string","null"],"enum":["a",null]}`, true), true},
		} {
			req := ask("Hello")
			req.Schema = c.schema
			mustGenerate(t, model, req)
			if inWords := strings.Contains(mock.last().Get("system").Raw, "JSON Schema"); inWords == c.native {
				t.Errorf("%.100s in words: %t", c.schema, inWords)
			}
		}
	})
}

func TestAnImageThatCannotBeScaledIsRefusedOrNamed(t *testing.T) {
	cut := screenshot(t, 100, 9000)
	cut.Data = cut.Data[:len(cut.Data)/2]
	mock, model := targets[0].start(t, provider.Config{})
	req := askWithTool()
	req.Messages = append(req.Messages,
		&llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, ID: "a", Name: "weather"}}},
		&llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: "a", Name: "weather", Files: []llm.Part{cut, screenshot(t, 9000, 9)}}}})
	mustGenerate(t, model, req)
	if sent := mock.last().Raw; !strings.Contains(sent, "is damaged") || strings.Count(sent, `"type":"image"`) != 1 {
		t.Errorf("sent %s", sent)
	}
	req.Messages = []*llm.Message{{Role: llm.User, Parts: []llm.Part{cut}}}
	_, err := generate(t, model, req)
	_ = failure(t, err, llm.ErrBadRequest)
}

func TestCallsDoNotRunAfterAStopThatDisownsThem(t *testing.T) {
	const call = `{"content":[{"type":"tool_use","id":"a","name":"pay","input":{}},{"type":"text","text":"Hm"}],"stop_reason":%q}`
	_, err := answering(t, "anthropic", fmt.Sprintf(call, "schema_enforcement_failed"))
	if !failure(t, err, llm.ErrServer).Retry {
		t.Errorf("%v is not retried", err)
	}
	for _, reason := range []string{"refusal", "a_new_reason"} {
		if reply, err := answering(t, "anthropic", fmt.Sprintf(call, reason)); err != nil || len(reply.Message.Calls()) > 0 {
			t.Errorf("%s gave %s, %v", reason, jsonOf(reply), err)
		}
	}
	if reply, err := answering(t, "gemini", events(`{"candidates":[{"finishReason":"CONTINUATION"}]}`)); err != nil || reply.Stop != llm.StopLength {
		t.Errorf("got %s, %v", jsonOf(reply), err)
	}
}

func TestASpentQuotaIsNotRetried(t *testing.T) {
	for body, status := range map[string]int{
		`{"error":{"type":"rate_limit_error","message":"No","details":{"error_code":"enforced_spend_limit_reached"}}}`: 429,
		`{"error":{"type":"invalid_request_error","message":"Your credit balance is too low to access the API."}}`:     400,
		`{"error":{"type":"invalid_request_error","message":"You have reached your specified API usage limits."}}`:     400,
		`{"error":{"code":"project_spend_limit_exceeded","message":"No"}}`:                                             429,
		`{"error":{"code":429,"message":"No","details":[{},{"violations":[{"quotaId":"RequestsPerDayPerProject"}]}]}}`: 429,
	} {
		_, err := generate(t, scripted(t, provider.Config{Model: "anthropic/m"}, response{status, body}).model, ask("Hello"))
		if failure(t, err, llm.ErrRateLimit).Retry {
			t.Errorf("%s is retried", body)
		}
	}
}

func TestACostIsTrueOrUnknown(t *testing.T) {
	const unknown = -1
	const responses = `{"output":[],"service_tier":%q,"usage":{"input_tokens":100000,"output_tokens":0}}`
	const claude = `{"content":[],"stop_reason":"end_turn","usage":{"input_tokens":0,"output_tokens":0,%s}}`
	const chat = `{"choices":[{"message":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":5,%s}}`
	const hour = `"cache_creation_input_tokens":300000,"cache_creation":{"ephemeral_1h_input_tokens":100000}`
	for _, c := range []struct {
		model, body string
		price       *llm.Price
		want        float64
	}{
		{"gpt-6.1-terra", fmt.Sprintf(responses, "default"), nil, 0.1},
		{"gpt-6.1-terra", fmt.Sprintf(responses, "priority"), nil, 0.2},
		{"gpt-6.1-terra", fmt.Sprintf(responses, "flex"), nil, 0.05},
		{"gpt-6.1-terra", fmt.Sprintf(responses, "scale"), nil, unknown},
		{"gpt-6.1-terra", fmt.Sprintf(responses, "scale"), &llm.Price{Input: 7}, 0.7},
		{"claude-sonnet-5-5", fmt.Sprintf(claude, hour), nil, 0.9}, // 200,000 at $2.50 and 100,000 at $4
		{"claude-sonnet-5-5", fmt.Sprintf(claude, hour), &llm.Price{Input: 7}, unknown},
		{"claude-sonnet-5-5", fmt.Sprintf(claude, `"service_tier":"priority"`), nil, unknown},
		{"claude-sonnet-5-5", fmt.Sprintf(claude, `"cache_read_input_tokens":9`), &llm.Price{Input: 7, Cached: llm.Free}, 0},
		{"openrouter/m", fmt.Sprintf(chat, `"cost":0.25`), nil, 0.25},
		{"openrouter/m", fmt.Sprintf(chat, `"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":5}`), nil, 5.25},
		{"xai/m", fmt.Sprintf(chat, `"cost_in_usd_ticks":2500000000`), nil, 0.25},
	} {
		model := scripted(t, provider.Config{Model: c.model, Price: c.price}, response{200, c.body}).model
		if got := costOf(model, mustGenerate(t, model, ask("Hello"))); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %s costs %v, want %v", c.model, c.body, got, c.want)
		}
	}
}

// costOf returns -1 for an unknown cost.
func costOf(model llm.Model, reply *llm.Reply) float64 {
	if cost := reply.Cost(model.Info().Price); cost != nil {
		return *cost
	}
	return -1
}

func TestReasoningInTagsIsNotTheAnswer(t *testing.T) {
	for _, c := range []struct{ written, stop, reasoning, text string }{
		{"<think>Oslo? No.</think>Bergen.", "stop", "Oslo? No.", "Bergen."},
		{"\n<think>1 < 2</think>\n\n<b>Yes</b> </think>", "stop", "1 < 2", "<b>Yes</b> </think>"},
		{"<think>Oslo? N", "length", "Oslo? N", ""},
		{"<think> is a tag.", "stop", "", "<think> is a tag."},
		{"Write <think>this</think>.", "stop", "", "Write <think>this</think>."},
		{" <thin", "stop", "", " <thin"},
	} {
		for _, deltas := range [][]string{{c.written}, strings.Split(c.written, "")} {
			var data []string
			for _, delta := range deltas {
				data = append(data, jsonOf(object{"choices": []object{{"delta": object{"content": delta}}}}))
			}
			reply, err := answering(t, "openai-chat", events(append(data, `{"choices":[{"finish_reason":"`+c.stop+`"}]}`)...))
			if err != nil || reply.Message.Reasoning() != c.reasoning || reply.Message.Text() != c.text {
				t.Errorf("%q in %d pieces gave %s, %v", c.written, len(deltas), jsonOf(reply), err)
			}
		}
	}
}

type response struct {
	status int
	body   string
}

// A script is a server that gives its responses in order, and then repeats the last.
type script struct {
	model  llm.Model
	bodies []gjson.Result
}

func scripted(t *testing.T, config provider.Config, responses ...response) *script {
	s := new(script)
	s.model = serve(t, config, func(w http.ResponseWriter, r *http.Request) {
		next := responses[min(len(s.bodies), len(responses)-1)]
		s.bodies = append(s.bodies, gjson.ParseBytes(bodyOf(r)))
		w.WriteHeader(next.status)
		fmt.Fprint(w, next.body)
	})
	return s
}

// anyReply returns a reply with signed reasoning, in the form of a model's API.
func anyReply(model string) response {
	wire := chatWire
	for prefix, own := range map[string]func(said, bool) []string{
		"claude": anthropicWire, "gpt": responsesWire, "azure": responsesWire, "gemini": geminiWire,
		"ollama": ollamaWire, "bedrock": bedrockWire, "arn": bedrockWire,
	} {
		if strings.HasPrefix(model, prefix) {
			wire = own
		}
	}
	return response{200, wire(said{thought: "Hm.", signature: "c2ln", text: "Hi"}, false)[0]}
}

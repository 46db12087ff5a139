package sdktest

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"google.golang.org/genai"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

const citySchema = `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false}`

func picture(t *testing.T) []byte {
	var data bytes.Buffer
	check(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, 1, 1))))
	return data.Bytes()
}

// conversation returns a request with every kind of part. The model wrote its reasoning, which holds opaque.
func conversation(t *testing.T, model, opaque string) *llm.Request {
	call := llm.Part{Kind: llm.CallPart, ID: "call_1", Name: "weather", Args: json.RawMessage(`{"city":"Oslo"}`)}
	if strings.HasPrefix(model, "gemini/") {
		call.Opaque = json.RawMessage(opaque)
	}
	return &llm.Request{
		Instructions: "Be brief.",
		Tools:        []llm.ToolSpec{{Name: "weather", Description: "The weather.", Schema: json.RawMessage(citySchema)}},
		Schema:       json.RawMessage(citySchema),
		Settings:     llm.Settings{MaxTokens: 4000, Effort: "low"},
		Messages: []*llm.Message{
			{Role: llm.User, Parts: []llm.Part{
				llm.File("a.png", "image/png", picture(t)), llm.File("a.pdf", "application/pdf", []byte("%PDF")), llm.Text("Where is this?"),
			}},
			{Role: llm.Assistant, Origin: model, Parts: []llm.Part{
				{Kind: llm.ReasoningPart, Text: "Oslo?", Opaque: json.RawMessage(opaque)},
				llm.Text("Looking."),
				call,
			}},
			{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: "call_1", Name: "weather", Text: "Error: no data", Failed: true}}},
		},
	}
}

// survives decodes JSON into an SDK's type and encodes it again. A field that the
// type lacks, or holds in another form, would be lost on the way.
func survives[Params any](t *testing.T, ours string) {
	t.Helper()
	var params Params
	check(t, json.Unmarshal([]byte(ours), &params))
	again, err := json.Marshal(params)
	check(t, err)
	sameJSON(t, again, []byte(ours))
}

// bodies returns what Synth sends to a model for a plain request, a whole conversation, a forced call and the provider's tools.
func bodies(t *testing.T, model, opaque string) (sent []string) {
	forced := conversation(t, model, opaque)
	forced.Schema = nil
	forced.Settings = llm.Settings{ToolChoice: "weather"}
	requests := []*llm.Request{hello(), conversation(t, model, opaque), forced}
	if !strings.HasPrefix(model, "openai-chat/") {
		withProviderTools := conversation(t, model, opaque)
		withProviderTools.Schema = nil
		withProviderTools.ProviderTools = llm.ProviderTools{WebSearch: true, WebFetch: true, CodeExecution: true}
		requests = append(requests, withProviderTools)
	}
	for _, req := range requests {
		body := send(t, provider.Config{Model: model, APIKey: "test-key"}, req).body
		sent = append(sent, without(t, string(body), "stream")) // the SDKs set it apart from their types
	}
	return sent
}

func without(t *testing.T, body string, paths ...string) string {
	for _, path := range paths {
		var err error
		body, err = sjson.Delete(body, path)
		check(t, err)
	}
	return body
}

func TestAnthropicBody(t *testing.T) {
	for _, model := range []string{"anthropic/claude-haiku-4-5", "anthropic/claude-sonnet-5-5"} {
		for _, body := range bodies(t, model, `{"signature":"c2ln"}`) {
			survives[anthropic.MessageNewParams](t, body)
		}
	}
}

// OpenAI's SDK cannot decode its unions, so each of their members is checked by its own type.

func TestResponsesBody(t *testing.T) {
	for _, body := range bodies(t, "openai/gpt-6.2-sol", `{"type":"reasoning","summary":[],"encrypted_content":"c2ln"}`) {
		survives[responses.ResponseNewParams](t, without(t, body, "input", "tool_choice"))
		if choice := gjson.Get(body, "tool_choice"); choice.Exists() {
			survives[responses.ToolChoiceFunctionParam](t, choice.Raw)
		}
		for _, item := range gjson.Get(body, "input").Array() {
			switch item.Get("type").Str {
			case "":
				survives[responses.EasyInputMessageParam](t, item.Raw)
			case "reasoning": // the type has an id, which the API does not ask for
				survives[responses.ResponseReasoningItemParam](t, `{"id":"rs_1",`+item.Raw[1:])
			case "function_call":
				survives[responses.ResponseFunctionToolCallParam](t, item.Raw)
			default:
				survives[responses.ResponseInputItemFunctionCallOutputParam](t, item.Raw)
			}
		}
	}
}

func TestChatBody(t *testing.T) {
	for _, body := range bodies(t, "openai-chat/gpt-5.2", `{}`) {
		survives[openai.ChatCompletionNewParams](t, without(t, body, "tool_choice"))
		if choice := gjson.Get(body, "tool_choice"); choice.Exists() {
			survives[openai.ChatCompletionNamedToolChoiceParam](t, choice.Raw)
		}
	}
}

func TestGeminiBody(t *testing.T) {
	type request struct {
		Contents          []*genai.Content        `json:"contents"`
		SystemInstruction *genai.Content          `json:"systemInstruction,omitempty"`
		Tools             []*genai.Tool           `json:"tools,omitempty"`
		ToolConfig        *genai.ToolConfig       `json:"toolConfig,omitempty"`
		GenerationConfig  *genai.GenerationConfig `json:"generationConfig,omitempty"`
	}
	for _, body := range bodies(t, "gemini/gemini-3.8-flash", `{"signature":"c2ln"}`) {
		survives[request](t, body)
	}
}

// Bedrock's SDK cannot decode a request, so it is given the same one in its own types.
func TestBedrockBody(t *testing.T) {
	const id = "us.anthropic.claude-sonnet-4-6"
	setenv(t, "AWS_ACCESS_KEY_ID=AKIDUMMY AWS_SECRET_ACCESS_KEY=dummy-secret AWS_REGION=us-east-1")
	value := func(text string) document.Interface {
		var decoded any
		check(t, json.Unmarshal([]byte(text), &decoded))
		return document.NewLazyDocument(decoded)
	}
	ours := send(t, provider.Config{Model: id}, conversation(t, "bedrock/"+id, `{"signature":"c2ln"}`)).body
	cache := types.CachePointBlock{Type: types.CachePointTypeDefault}
	wire := new(tap)
	_, _ = bedrockClient(t, wire).ConverseStream(t.Context(), &bedrockruntime.ConverseStreamInput{
		ModelId: new(id),
		System:  []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: "Be brief."}, &types.SystemContentBlockMemberCachePoint{Value: cache}},
		Messages: []types.Message{
			{Role: types.ConversationRoleUser, Content: []types.ContentBlock{
				&types.ContentBlockMemberImage{Value: types.ImageBlock{Format: types.ImageFormatPng, Source: &types.ImageSourceMemberBytes{Value: picture(t)}}},
				&types.ContentBlockMemberDocument{Value: types.DocumentBlock{
					Name:   new(gjson.GetBytes(ours, "messages.0.content.1.document.name").Str),
					Format: types.DocumentFormatPdf, Source: &types.DocumentSourceMemberBytes{Value: []byte("%PDF")},
				}},
				&types.ContentBlockMemberText{Value: "Where is this?"},
			}},
			{Role: types.ConversationRoleAssistant, Content: []types.ContentBlock{
				&types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberReasoningText{
					Value: types.ReasoningTextBlock{Text: new("Oslo?"), Signature: new("c2ln")},
				}},
				&types.ContentBlockMemberText{Value: "Looking."},
				&types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{ToolUseId: new("call_1"), Name: new("weather"), Input: value(`{"city":"Oslo"}`)}},
			}},
			{Role: types.ConversationRoleUser, Content: []types.ContentBlock{
				&types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
					ToolUseId: new("call_1"), Status: types.ToolResultStatusError,
					Content: []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: "Error: no data"}},
				}},
				&types.ContentBlockMemberCachePoint{Value: cache},
			}},
		},
		ToolConfig: &types.ToolConfiguration{Tools: []types.Tool{&types.ToolMemberToolSpec{Value: types.ToolSpecification{
			Name: new("weather"), Description: new("The weather."), InputSchema: &types.ToolInputSchemaMemberJson{Value: value(citySchema)},
		}}}},
		OutputConfig: &types.OutputConfig{TextFormat: &types.OutputFormat{
			Type:      types.OutputFormatTypeJsonSchema,
			Structure: &types.OutputFormatStructureMemberJsonSchema{Value: types.JsonSchemaDefinition{Name: new("answer"), Schema: new(citySchema)}},
		}},
		InferenceConfig:              &types.InferenceConfiguration{MaxTokens: new(int32(4000))},
		AdditionalModelRequestFields: value(`{"thinking":{"type":"adaptive","display":"summarized"},"output_config":{"effort":"low"}}`),
	})
	sameJSON(t, wire.body, ours)
}

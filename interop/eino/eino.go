// Package eino lets CloudWeGo's Eino run an agent's loop, in the same process. It is a separate
// module, so that only programs that import it depend on Eino.
//
//	res, err := eino.Use(agent).Run(ctx, "Do I need a coat in Oslo?")
//
// To run an Eino graph or agent of your own, build it from [Model], [Tools] and [Messages] inside
// [framework.Adapt].
package eino

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/synth/synth"
	"github.com/synth/synth/interop/framework"
	"github.com/synth/synth/llm"
)

// Use returns a copy of agent whose loop is Eino's ReAct agent. The options are called before each
// run, and may change that agent's configuration.
func Use(agent *synth.Agent, options ...func(*react.AgentConfig)) *synth.Agent {
	// Eino counts a turn as two steps, and sets memory aside for each. Synth's limit comes first.
	steps := 2*cmp.Or(agent.Limits.MaxTurns, 100) + 2
	if agent.Limits.MaxTurns < 0 {
		steps = math.MaxUint16
	}
	return framework.Adapt(agent, "eino", func(ctx context.Context, s *framework.Session) (string, any, error) {
		config := &react.AgentConfig{ToolCallingModel: Model(s), MaxStep: steps, ToolsConfig: compose.ToolsNodeConfig{
			Tools:               Tools(s),
			UnknownToolsHandler: func(_ context.Context, name, args string) (string, error) { return s.Call(name, []byte(args)) },
		}}
		for _, option := range options {
			option(config)
		}
		loop, err := react.NewAgent(ctx, config)
		if err != nil {
			return "", nil, err
		}
		graph, compiling := loop.ExportGraph()
		answer, err := Invoke[[]*schema.Message, *schema.Message](ctx, s, graph, Messages(s), compiling...)
		if err != nil {
			return "", nil, err
		}
		return answer.Content, answer, nil
	})
}

// Messages returns the session's conversation so far, as Eino messages.
func Messages(s *framework.Session) (messages []*schema.Message) {
	for _, m := range s.Messages {
		messages = append(messages, &schema.Message{Role: schema.RoleType(m.Role), Content: m.Text()})
	}
	return messages
}

// Tools returns the session's tools as Eino tools. Their calls are checked and recorded like any
// other tool call.
func Tools(s *framework.Session) (tools []tool.BaseTool) {
	for _, spec := range s.Tools {
		tools = append(tools, sessionTool{s, spec})
	}
	return tools
}

type sessionTool struct {
	session *framework.Session
	spec    llm.ToolSpec
}

func (t sessionTool) Info(context.Context) (*schema.ToolInfo, error) {
	var parameters jsonschema.Schema
	if err := json.Unmarshal(t.spec.Schema, &parameters); err != nil {
		return nil, fmt.Errorf("the schema of tool %s: %w", t.spec.Name, err)
	}
	return &schema.ToolInfo{Name: t.spec.Name, Desc: t.spec.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&parameters)}, nil
}

func (t sessionTool) InvokableRun(_ context.Context, args string, _ ...tool.Option) (string, error) {
	return t.session.Call(t.spec.Name, []byte(args))
}

// Model returns the session's model as an Eino chat model. Its calls are recorded in the run's
// journal.
func Model(s *framework.Session) model.ToolCallingChatModel { return sessionModel{session: s} }

type sessionModel struct {
	session *framework.Session
	tools   []*schema.ToolInfo
}

func (m sessionModel) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	return sessionModel{m.session, tools}, nil
}

func (m sessionModel) Stream(ctx context.Context, input []*schema.Message, opts ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	message, err := m.Generate(ctx, input, opts...)
	if err != nil {
		return nil, err
	}
	return schema.StreamReaderFromArray([]*schema.Message{message}), nil
}

func (m sessionModel) Generate(_ context.Context, input []*schema.Message, opts ...model.Option) (*schema.Message, error) {
	req, err := request(input, model.GetCommonOptions(&model.Options{Tools: m.tools}, opts...))
	if err != nil {
		return nil, err
	}
	reply, err := m.session.Generate(req)
	if err != nil {
		return nil, err
	}
	message := schema.AssistantMessage(reply.Message.Text(), nil)
	message.ResponseMeta = &schema.ResponseMeta{FinishReason: string(reply.Stop), Usage: &schema.TokenUsage{
		PromptTokens: reply.Usage.Input, CompletionTokens: reply.Usage.Output, TotalTokens: reply.Usage.Total(),
	}}
	for _, call := range reply.Message.Calls() {
		message.ToolCalls = append(message.ToolCalls, schema.ToolCall{ID: call.ID, Type: "function", Function: schema.FunctionCall{Name: call.Name, Arguments: string(call.Args)}})
	}
	return message, nil
}

func request(input []*schema.Message, options *model.Options) (req llm.Request, _ error) {
	if options.Temperature != nil {
		req.Temperature = new(float64(*options.Temperature))
	}
	if options.MaxTokens != nil {
		req.MaxTokens = *options.MaxTokens
	}
	for _, info := range options.Tools {
		spec := llm.ToolSpec{Name: info.Name, Description: info.Desc, Schema: []byte(`{"type":"object"}`)}
		parameters, err := info.ToJSONSchema()
		if err == nil && parameters != nil {
			spec.Schema, err = json.Marshal(parameters)
		}
		if err != nil {
			return req, fmt.Errorf("the schema of tool %s: %w", info.Name, err)
		}
		req.Tools = append(req.Tools, spec)
	}
	for _, m := range input {
		message := &llm.Message{Role: llm.Role(m.Role)}
		switch {
		case m.Role == schema.System:
			req.Instructions = strings.TrimSpace(req.Instructions + "\n\n" + m.Content)
		case m.Role == schema.Tool:
			message.Parts = []llm.Part{{Kind: llm.ResultPart, ID: m.ToolCallID, Name: m.ToolName, Text: m.Content}}
		case m.Content != "":
			message.Parts = []llm.Part{llm.Text(m.Content)}
		}
		for _, call := range m.ToolCalls {
			message.Parts = append(message.Parts, llm.Part{Kind: llm.CallPart, ID: call.ID, Name: call.Function.Name, Args: []byte(cmp.Or(call.Function.Arguments, "{}"))})
		}
		if len(message.Parts) > 0 {
			req.Messages = append(req.Messages, message)
		}
	}
	return req, nil
}

package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file is what an [Agent.Loop] uses to reach its agent's tools and model.

// agentScope returns ctx as a scope of the agent that it belongs to.
func agentScope(ctx context.Context, function string) (*scope, error) {
	s := scopeOf(ctx)
	if s == nil || s.agent == nil {
		return nil, outsideRun(function)
	}
	return s.within(ctx), nil
}

// CallTool is a step, named by step, that calls one of the current agent's tools. The call goes
// through the agent's guards, the tool's schema, permissions, middleware and limits, as a model's
// call does. The arguments are any value that encodes as a JSON object, or nil.
func CallTool(ctx context.Context, step, tool string, args any) (Value, error) {
	at, err := agentScope(ctx, "CallTool")
	if err != nil {
		return Value{}, err
	}
	s := at.agent
	call := ToolCall{ID: step, Name: s.canonicalName(tool), Args: json.RawMessage("{}"), Step: at.Key(step)}
	if args != nil {
		if call.Args, err = record.Marshal(args, "the arguments"); err != nil {
			return Value{}, err
		}
	}
	if call.Args, err = s.checkOwnCall(at, call.Step+"~check", call); err != nil {
		return Value{}, err
	}
	calls := []invocation{{ToolCall: call}}
	if err := cmp.Or(s.invokeAll(at, calls), calls[0].err); err != nil {
		return Value{}, err
	}
	return *record.OutputAs[Value](calls[0].end), nil
}

// CallModel is a step, named by step, that sends a request to the current agent's model. The
// agent's middleware, retries, fallbacks, guards and limits apply. So do its instructions and
// settings, where the request has none. Long tool results are shortened, and the messages are
// compacted by the agent's [ContextPolicy].
//
// CallModel does not run the tool calls in the reply. Use [CallTool] for each.
func CallModel(ctx context.Context, step string, req llm.Request) (*llm.Reply, error) {
	at, err := agentScope(ctx, "CallModel")
	if err != nil {
		return nil, err
	}
	s, turnKey := at.agent, at.Key(step)
	if s.def.Model == nil {
		return nil, fault.New(ErrConfig, "agent", "Set the agent's Model.", "the loop asked for a reply, and its agent has no model")
	}
	out, err := s.replyTo(at, turnKey, &req)
	if err != nil {
		return nil, err
	}
	reply := *record.OutputAs[llm.Reply](out.End)
	if err := at.recordProviderCalls(turnKey, &reply.Message); err != nil {
		return nil, err
	}
	checked, err := s.checkReply(at, turnKey+"/check", &reply.Message)
	if err != nil {
		return nil, err
	}
	reply.Message = *checked
	s.run.Inspect(func(*record.Tree) { reply.Usage = out.Step.Spend.Usage })
	return &reply, nil
}

// ToolSpecs describes the tools that the current agent has now, including those that its toolkits
// load. Use it to build a request for [CallModel].
func ToolSpecs(ctx context.Context) ([]llm.ToolSpec, error) {
	at, err := agentScope(ctx, "ToolSpecs")
	if err != nil {
		return nil, err
	}
	box, err := at.agent.toolbox(true)
	if err != nil {
		return nil, err
	}
	return slices.Clone(box.specs), nil
}

// ToolNamed returns the current agent's tool with the given name, and whether there is one. A
// custom [Agent.Loop] can use it to find out whether the tool may run concurrently. Call the tool
// with [CallTool], not through its Run field.
func ToolNamed(ctx context.Context, name string) (Tool, bool) {
	if at, err := agentScope(ctx, "ToolNamed"); err == nil {
		if box, err := at.agent.toolbox(false); err == nil && box.find(name) != nil {
			return *box.find(name), true
		}
	}
	return Tool{}, false
}

type historyKey struct{ agent *session }

// ContextWithHistory returns a context in which [History] returns messages. A custom [Agent.Loop]
// that keeps its own conversation passes this context to [CallTool], so that tools and hand-offs
// can see the conversation. Outside an agent it returns ctx.
func ContextWithHistory(ctx context.Context, messages []*llm.Message) context.Context {
	s := scopeOf(ctx)
	if s == nil || s.agent == nil {
		return ctx
	}
	return context.WithValue(ctx, historyKey{s.agent}, messages)
}

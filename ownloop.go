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

// CallTool is a step that calls a tool of the agent that ctx belongs to, as a model
// would: through its guards, schema, permissions, middleware and limits. Step is the
// step's name. The arguments are any value that encodes as a JSON object, or nil.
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

// CallModel is a step that asks the model of the agent that ctx belongs to, with the
// agent's middleware, retries, fallbacks, guards and limits. Step is the step's name. The
// agent's instructions and settings apply where the request has none. Long results are
// shortened, and the messages are compacted by the agent's [ContextPolicy].
//
// It runs none of the calls in the reply: use [CallTool] for each.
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

// ToolSpecs describes the present tools of the agent that ctx belongs to, including
// those that its toolkits load, for a request to [CallModel].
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

// ToolNamed returns the tool that [CallTool] would call by this name, so that a loop can tell
// whether it may run beside others. Do not call its Run.
func ToolNamed(ctx context.Context, name string) (Tool, bool) {
	if at, err := agentScope(ctx, "ToolNamed"); err == nil {
		if box, err := at.agent.toolbox(false); err == nil && box.find(name) != nil {
			return *box.find(name), true
		}
	}
	return Tool{}, false
}

type historyKey struct{ agent *session }

// ContextWithHistory returns a context in which [History] gives messages. A loop that
// keeps its own conversation passes it to [CallTool], so that its agent's tools and
// hand-offs can see that conversation. Outside an agent it returns ctx.
func ContextWithHistory(ctx context.Context, messages []*llm.Message) context.Context {
	s := scopeOf(ctx)
	if s == nil || s.agent == nil {
		return ctx
	}
	return context.WithValue(ctx, historyKey{s.agent}, messages)
}

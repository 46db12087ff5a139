package synth

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// ClientTool returns a tool that the run's caller executes, such as one that needs a browser. A
// call's arguments are checked against the schema, and then the run pauses with a pending item of
// kind [KindClientCall]. Answer it with [Reply] to give the call's result, or with [Reject] to give
// an error.
func ClientTool(name, description string, arguments json.RawMessage) Tool {
	run := func(ctx context.Context, args json.RawMessage) (Value, error) {
		s := scopeOf(ctx)
		if s == nil {
			return Value{}, outsideRun(name)
		}
		item := Pending{Kind: KindClientCall, Step: s.Step().Key, Tool: name, CallID: s.Step().CallID, Args: args, Prompt: "Give the result of " + name + "."}
		waiter, err := raise(ctx, &s.Scope, s.Key("result"), item)
		if err != nil {
			return Value{}, err
		}
		answer, err := s.run.await(ctx, &s.Scope, waiter)
		if err != nil {
			return Value{}, err
		}
		if answer.Action == Reject {
			return Value{}, answer.refusal("the call to " + name)
		}
		var text string
		if json.Unmarshal(answer.json(), &text) == nil {
			return Value{Text: text}, nil
		}
		return Value{JSON: answer.json()}, nil
	}
	return Tool{Name: name, Description: description, Schema: arguments, Effect: Group, Concurrent: true, Run: run}
}

// WithClientTools gives a new run further tools, each a [ClientTool]. They are stored with
// the run, and are offered by its root agent and by the targets of its hand-offs.
func WithClientTools(tools ...llm.ToolSpec) Option {
	return func(o *options) {
		for _, tool := range tools {
			if string(orNull(tool.Schema)) == "null" {
				tool.Schema = noArguments
			}
			o.clientTools = append(o.clientTools, tool)
		}
	}
}

// maxClientTools is how many tools a caller may bring.
const maxClientTools = 128

// checkClientTools refuses a caller's tools that the runner could not offer.
func checkClientTools(spec Spec, tools []llm.ToolSpec) error {
	if len(tools) > maxClientTools {
		return fault.New(ErrLimit, "tool", "Offer fewer.", "the caller offers %d tools; the limit is %d", len(tools), maxClientTools)
	}
	for i, tool := range tools {
		taken := slices.ContainsFunc(spec.Tools, func(own Tool) bool { return own.Name == tool.Name }) ||
			slices.ContainsFunc(tools[:i], func(other llm.ToolSpec) bool { return other.Name == tool.Name })
		if taken || tool.Name == "" || tool.Name == resultTool {
			return fault.New(ErrConfig, "tool", "Give it a name that no other tool has.", "the caller's tool needs a name that is not empty or taken, and has %.100q", tool.Name)
		}
		if checker, err := schema.Compile(tool.Schema); err != nil || checker.Type() != "object" || record.TooDeep(tool.Schema) {
			return fault.New(ErrConfig, "tool", `Give it a JSON Schema with "type": "object".`, "the parameters of the caller's tool %.100q are unusable", tool.Name)
		}
	}
	return nil
}

// appendClientTools adds the caller's tools that this agent offers. Its own take precedence.
func (s *session) appendClientTools(tools []Tool) []Tool {
	holder := s
	for holder.handedBy != nil {
		holder = holder.handedBy
	}
	if !holder.isRoot() {
		return tools
	}
	for _, spec := range s.run.header.ClientTools {
		if !slices.ContainsFunc(tools, func(own Tool) bool { return own.Name == spec.Name }) {
			tools = append(tools, ClientTool(spec.Name, spec.Description, spec.Schema))
		}
	}
	return tools
}

package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// A Delegation holds the options of [Tool] and [Handoff]. Every field is optional.
type Delegation struct {
	// Name and Description come from the runner's own by default.
	Name, Description string
	// MaxDepth is the longest chain of delegations that may start with this one. The default is 5.
	MaxDepth int
	// NoFurther stops the called runner from delegating to others.
	NoFurther bool
	// Concurrent lets a call run at the same time as the calls next to it in the model's reply.
	Concurrent bool
	// Stay, on a hand-off, sends the thread's later messages straight to the runner. An agent
	// then also gets the tool transfer_back, with which it returns the conversation.
	Stay bool
}

const usualDepth = 5

// depthKey holds how many more delegations may nest below a context.
type depthKey struct{}

// Tool returns a tool with which an agent calls r. The tool has one argument, "input". The
// child's Result, cost, events and pauses are part of the parent's.
//
// If a provider fails in the child, the whole run fails, and a resume continues inside the
// child. Other failures go back to the calling model as the tool's error.
func Tool(r synth.Runner, how ...Delegation) synth.Tool {
	d, spec := cmp.Or(how...), r.Describe()
	d.Stay = false
	input := spec.InputSchema
	if input == nil {
		input = json.RawMessage(`{"type":"string","description":"The task, with everything needed to do it."}`)
	}
	tool := d.tool(r, spec.Name, cmp.Or(spec.Description, "Give a task to "+spec.Name+"."), func(_ context.Context, args json.RawMessage) (in synth.Value, _ error) {
		var call struct{ Input json.RawMessage }
		err := json.Unmarshal(args, &call)
		if spec.InputSchema != nil || err != nil {
			return synth.Value{JSON: call.Input}, err
		}
		err = json.Unmarshal(call.Input, &in.Text)
		return in, err
	})
	tool.Schema = schema.Wrap(input, "input")
	return tool
}

// Handoff returns a tool with which an agent passes the conversation to r. The answer of r
// becomes the calling agent's answer. The tool is named transfer_to_NAME.
func Handoff(r synth.Runner, how ...Delegation) synth.Tool {
	spec := r.Describe()
	tool := cmp.Or(how...).tool(r, "transfer_to_"+spec.Name, strings.TrimSpace("Hand the conversation to "+spec.Name+", who then answers in your place. "+spec.Description), handOver)
	tool.Schema = json.RawMessage(`{"type":"object","properties":{"note":{"type":"string","description":"What the next agent should know."}}}`)
	tool.Final, tool.Stay = true, cmp.Or(how...).Stay
	return tool
}

// A handedBack is the error with which an agent returns a conversation that had stayed with it.
type handedBack struct {
	Note string `json:"note,omitempty" jsonschema:"What the next agent should know."`
}

func (h *handedBack) Error() string {
	return strings.TrimSpace("the conversation was handed back. " + h.Note)
}

// withHandBack lets an agent end its part in a conversation.
func withHandBack(r synth.Runner) synth.Runner {
	agent, ok := r.(*synth.Agent)
	if !ok || slices.ContainsFunc(agent.Tools, func(t synth.Tool) bool { return t.Name == conversation.HandBackTool }) {
		return r
	}
	back := synth.NewTool(conversation.HandBackTool, "Hand the conversation back to the agent that gave it to you, if the user's message is not for you.",
		func(_ context.Context, note handedBack) (string, error) {
			err := fault.New(synth.ErrRejected, "flow", "", "%v", &note)
			err.Detail = &note
			return "", synth.Fatal(err)
		}, synth.Read)
	returning := *agent
	returning.Tools = append(slices.Clip(agent.Tools), back)
	return &returning
}

// handOver returns the user's latest message as the input, after the earlier
// conversation and a note of what has been done since. The reply that holds the
// hand-off is left out whole, since providers tie reasoning to its calls.
func handOver(ctx context.Context, args json.RawMessage) (synth.Value, error) {
	var call struct{ Note string }
	history, err := synth.History(ctx)
	if err = cmp.Or(err, json.Unmarshal(args, &call)); err != nil {
		return synth.Value{}, err
	}
	last := len(history) - 1
	for last >= 0 && history[last].Role != llm.User {
		last--
	}
	if last < 0 {
		return synth.Value{Text: call.Note}, nil
	}
	note := []string{strings.TrimSpace("Another agent has handed the next message to you. " + call.Note)}
	for i := last + 1; i < len(history); i++ {
		if history[i].Role != llm.Tool {
			continue
		}
		for j, made := range history[i-1].Calls() {
			note = append(note, fmt.Sprintf("It has already called %s with %s, and got: %s", made.Name, made.Args, clip.Middle(history[i].Parts[j].Text, 4000, nil)))
		}
	}
	in := synth.Value{Text: history[last].Text(), History: append(history[:last:last], conversation.Note(strings.Join(note, "\n")))}
	for _, part := range history[last].Parts {
		if part.Kind != llm.TextPart {
			in.Files = append(in.Files, part)
		}
	}
	return in, nil
}

func (d Delegation) tool(r synth.Runner, name, description string, input func(context.Context, json.RawMessage) (synth.Value, error)) synth.Tool {
	tool := synth.Tool{Name: cmp.Or(d.Name, name), Description: cmp.Or(d.Description, description), Effect: synth.Group, Concurrent: d.Concurrent, Runner: r}
	tool.Run = func(ctx context.Context, args json.RawMessage) (synth.Value, error) {
		left := cmp.Or(d.MaxDepth, usualDepth)
		if above, ok := ctx.Value(depthKey{}).(int); ok {
			left = min(above, cmp.Or(d.MaxDepth, above))
		}
		if left <= 0 {
			return synth.Value{}, fault.New(synth.ErrLimit, "flow", "", "no further delegation is allowed here: do the task yourself")
		}
		if d.NoFurther {
			left = 1
		}
		in, err := input(ctx, args)
		if err != nil {
			return synth.Value{}, err
		}
		target := withoutDelegates(r, left == 1)
		if d.Stay {
			target = withHandBack(target)
		}
		res, err := synth.Run(context.WithValue(ctx, depthKey{}, left-1), target, in)
		if back, ok := errors.AsType[*handedBack](err); ok {
			return synth.Value{}, errors.New(back.Error()) // it goes to the model, and to no agent further up
		}
		if err != nil {
			return synth.Value{}, fatalIfResumable(err)
		}
		answer := res.Value()
		answer.Stop = res.Stop
		if res.Stop != llm.StopEnd {
			answer.Text = markedText(res)
		}
		return answer, nil
	}
	return tool
}

// withoutDelegates spares an agent the offer of tools that would refuse.
func withoutDelegates(r synth.Runner, strip bool) synth.Runner {
	agent, ok := r.(*synth.Agent)
	if !ok || !strip {
		return r
	}
	alone := *agent
	alone.Tools = slices.DeleteFunc(slices.Clone(agent.Tools), func(t synth.Tool) bool { return t.Runner != nil })
	return &alone
}

// fatalIfResumable keeps the parent's model from papering over what an operator must mend.
func fatalIfResumable(err error) error {
	for _, kind := range []error{synth.ErrConfig, llm.ErrAuth, llm.ErrRateLimit, llm.ErrOverloaded, llm.ErrServer, llm.ErrConnection, llm.ErrNotFound} {
		if errors.Is(err, kind) {
			return synth.Fatal(err)
		}
	}
	return err
}

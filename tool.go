package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A Tool is something that a model can call. [NewTool] makes one from a typed
// function; fill in the struct when the schema comes from elsewhere.
type Tool struct {
	// Name is the name that the model calls the tool by. It must be unique within an agent.
	Name string `json:"name"`
	// Description tells the model what the tool does and when to use it.
	Description string `json:"description"`
	// Schema is the JSON Schema of the arguments, which are checked against it
	// before Run is called. Nil means no arguments.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Effect says whether a call is safe to repeat. The default is [Write].
	Effect Effect `json:"effect,omitempty"`
	// Concurrent lets a call run at the same time as adjacent calls in the same reply. [Read] tools
	// always do.
	Concurrent bool `json:"concurrent,omitempty"`
	// Final makes the tool's result the agent's answer.
	Final bool `json:"final,omitempty"`
	// Untrusted says that an outsider can write the tool's results. See [TrustPolicy].
	Untrusted bool `json:"untrusted,omitempty"`
	// Outgoing says that a call sends its arguments where an outsider may see them. Once the run
	// has read untrusted text, such a call is checked like a write, even if it is a Read.
	Outgoing bool `json:"outgoing,omitempty"`
	// FreeText names the arguments that may hold any prose without approval, even after the run has
	// read untrusted text. An address, link or account number in them still needs approval unless
	// the user gave it.
	FreeText []string `json:"free_text,omitempty"`
	// Stay, on a final tool with a Runner, sends the thread's later messages straight to that runner.
	Stay bool `json:"stay,omitempty"`
	// Dir is the absolute path of the folder in which a built-in tool changes files. It is copied
	// to [Pending.Dir].
	Dir string `json:"-"`
	// Rule, if set, decides whether each call may run. The agent's Permissions also apply, and the
	// stricter ruling wins.
	Rule Policy `json:"-"`
	// Timeout, if not zero, replaces [Limits.ToolTimeout] for this tool. A negative value means no
	// limit.
	Timeout time.Duration `json:"-"`
	// Run does the work. An error goes back to the model, unless it is [Fatal]
	// or [ErrInDoubt].
	Run func(ctx context.Context, args json.RawMessage) (Value, error) `json:"-"`
	// Undo, if set, undoes a call that succeeded. See [UndoRun].
	Undo func(ctx context.Context, call FinishedCall) error `json:"-"`
	// Interruptible stops a write as soon as its run is cancelled. By default a write gets 10
	// seconds to finish, so that its outcome is known.
	Interruptible bool `json:"-"`
	// Runner is the agent or flow behind the tool, if there is one.
	Runner Runner `json:"-"`
	// Source is any other object that backs the tool, such as a knowledge base. It is for programs
	// that inspect an agent.
	Source any `json:"-"`
}

// NewTool makes a tool from a function. It is a [Write] unless an effect is given.
//
// The schema comes from In, a struct or a map. A field is optional if it is a
// pointer, is tagged omitempty or omitzero, or has a default. These tags describe it:
//
//	Unit string `json:"unit" jsonschema:"unit of the reading" enum:"C,F" default:"C"`
//	Days int    `json:"days" min:"1" max:"14"` // bounds a number, a length or a count
//
// A string or [Value] result goes to the model as it is, and any other as JSON.
// NewTool panics with an [*Error] if the description is missing or a type is unusable.
func NewTool[In, Out any](name, description string, fn func(context.Context, In) (Out, error), effect ...Effect) Tool {
	refuse := func(suggestion, format string, args ...any) {
		panic(fault.New(ErrConfig, "tool", suggestion, "tool %q: "+format+". "+suggestion, append([]any{name}, args...)...))
	}
	if strings.TrimSpace(name) == "" || strings.TrimSpace(description) == "" {
		refuse("Say what it does: the model chooses by it.", "it needs a name and a description")
	}
	args, err := schema.For(reflect.TypeFor[In]())
	if err == nil {
		err = strictjson.Storable(reflect.TypeFor[Out]())
	}
	if err != nil {
		refuse("Change the field, or tag it `json:\"-\"`.", "%v", err)
	}
	if checker, err := schema.Compile(args); err != nil || checker.Type() != "object" {
		refuse("Wrap it in a struct.", "its argument type %v is not a struct or a map", reflect.TypeFor[In]())
	}
	tool := Tool{Name: name, Description: description, Schema: args, Effect: Write}
	for _, e := range effect {
		tool.Effect = e
	}
	tool.Run = func(ctx context.Context, args json.RawMessage) (Value, error) {
		var in In
		if err := strictjson.Unmarshal(args, &in); err != nil {
			return Value{}, badArguments(name, err)
		}
		out, err := fn(ctx, in)
		if err != nil {
			return Value{}, err
		}
		return encodeValue(out)
	}
	return tool
}

// Middleware wraps a tool, usually by replacing its Run. It is applied anew for
// each run, so state that outlives a run belongs outside the function.
type Middleware func(Tool) Tool

// A Toolkit is a group of tools, with the instructions and guards that they need. Every field is
// optional.
type Toolkit struct {
	// Name appears in the error if Load fails.
	Name string
	// Instructions are added to the agent's instructions.
	Instructions string
	// Tools are added to the agent's tools.
	Tools []Tool
	// Load gives further tools. It is called before every turn, so the set may
	// grow; return the same slice while nothing has changed.
	Load func(ctx context.Context) ([]Tool, error)
	// Brief returns a message for the model, or "" for none. It is called as a step before the
	// first turn, and before the first new turn after each resume.
	Brief func(ctx context.Context, b Briefing) (string, error)
	// Untrusted sets [Tool.Untrusted] for all the toolkit's tools.
	Untrusted bool
	// Guards are added to the agent's guards.
	Guards []Guard
	// Cite finds the sources of an answer in the results of the agent's calls, for
	// [Result.Citations]. The calls of this run come first, followed by those of the thread's
	// earlier turns, latest first. Cite is not a step, so it must depend only on its arguments.
	Cite func(answer string, calls []ToolCall) []Citation
}

// A Briefing describes the state of a run to [Toolkit.Brief].
type Briefing struct {
	// Input is the text of the agent's input.
	Input string
	// Resumed is false before the first turn, and true after a resume.
	Resumed bool
	// Calls are the agent's tool calls so far.
	Calls []ToolCall
}

// A ToolCall is one use of a tool.
type ToolCall struct {
	// ID is the provider's id for the call.
	ID string `json:"id"`
	// Name and Args are the name of the tool and the call's arguments.
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
	// Result is the whole text of the result, and Output its JSON, if any.
	Result string          `json:"result"`
	Output json.RawMessage `json:"output,omitempty"`
	// Error is the message of the call's error, which the model saw in place of a result.
	Error string `json:"error"`
	// Step is the key of the call's step.
	Step string `json:"step"`
	// Latency is how long the call took.
	Latency time.Duration `json:"latency_ns"`
}

// A Policy decides whether a tool call may run. The call's arguments have already been checked
// against the tool's schema.
//
// An agent's policy also judges the calls of everything that the agent runs, such as the agents
// behind its tools. Their own policies can only be stricter.
type Policy func(ctx context.Context, call ToolCall) Ruling

// RuleFor makes a [Tool.Rule] from a function of the tool's typed arguments.
func RuleFor[In any](rule func(context.Context, In) Ruling) Policy {
	return func(ctx context.Context, call ToolCall) Ruling {
		var in In
		if err := strictjson.Unmarshal(call.Args, &in); err != nil {
			return Ruling{Deny: true, Reason: "its rule cannot read the arguments: " + err.Error()}
		}
		return rule(ctx, in)
	}
}

// A Ruling is a policy's decision. The zero value allows the call.
type Ruling struct {
	// Deny refuses the call, and the model is told so. Ask makes the call wait for a person's
	// approval. Deny takes precedence.
	Deny, Ask bool
	// Named reports that a rule allows this call explicitly, rather than by default. Such a call
	// needs no approval after the run has read web content. A [TrustPolicy] still applies.
	Named bool
	// Reason is shown to the model or the person.
	Reason string
	// Deadline, if positive, is how long the person has before the call is refused.
	Deadline time.Duration
}

// And returns the stricter of two rulings. Deny is stricter than Ask, and Ask is stricter than
// allowing the call. If both ask, the result has the shorter deadline.
func (r Ruling) And(other Ruling) Ruling {
	switch {
	case r.Deny:
		return r
	case !other.Deny && !other.Ask && !r.Ask:
		other.Named, other.Deadline = other.Named || r.Named, cmp.Or(r.Deadline, other.Deadline)
		return other
	case other.Deny, !r.Ask:
		return other
	case other.Ask && other.Deadline > 0 && (r.Deadline <= 0 || other.Deadline < r.Deadline):
		r.Deadline = other.Deadline
	}
	return r
}

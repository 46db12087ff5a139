package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/llm"
)

// An Agent answers an input by calling a model and tools. It holds no run state, so any number of
// goroutines can run one agent at once. Do not change its fields while it runs.
type Agent struct {
	// Name identifies the agent in stored runs and traces. The default is "agent".
	Name string
	// Description tells a caller, such as another agent's model, what the agent is for.
	Description string

	// Model is the model that the agent calls. It is required unless Loop is set.
	Model llm.Model
	// Fallback models are tried in order when Model and its retries have failed.
	Fallback []llm.Model
	// TitleModel, if set, writes a title for a thread after the agent's first turn in it.
	TitleModel llm.Model
	// Instructions are the system prompt.
	Instructions string
	// InstructionsFunc, if set, returns further instructions for one run. It is called after Setup,
	// when the run starts and each time that it resumes.
	InstructionsFunc func(ctx context.Context) (string, error)
	// Setup, if set, prepares one run of the agent, in the process that executes it. It can read
	// the run's labels, caller and tenant with [Info], and returns ctx with dependencies added by
	// [Provide]. Setup is not a step: it is called again on a resume, in a replay and for an undo.
	// The context ends when the agent stops, so [context.AfterFunc] can close what Setup opened.
	Setup func(ctx context.Context) (context.Context, error)
	// Settings are sent with every model request. A ToolChoice that forces a call applies to the
	// first turn only.
	Settings llm.Settings

	// Tools are the tools that the model can call. Their names must be unique, also among the tools
	// of the Toolkits.
	Tools []Tool
	// Toolkits add groups of tools, with their instructions and guards.
	Toolkits []Toolkit
	// Middleware wraps every tool. The first in the list is outermost.
	Middleware []Middleware
	// ModelMiddleware wraps the model call of every turn. The first in the list is outermost.
	ModelMiddleware []ModelMiddleware
	// Permissions decides whether each tool call may run, for this agent and for everything that it
	// runs. Nil allows all calls.
	Permissions Policy
	// Trust names the tools whose results are untrusted, and says how to treat the calls that those
	// results could have influenced.
	Trust TrustPolicy
	// Guards check or rewrite what passes through the agent. At each [Stage] they run in order.
	Guards []Guard

	// InputSchema, if set, is the JSON Schema that the input must fit.
	InputSchema json.RawMessage
	// OutputSchema, if set, is the JSON Schema that the answer must fit. [RunAs] sets it for one run.
	OutputSchema json.RawMessage
	// OutputMode says how the model is made to follow OutputSchema. The default is the best mode
	// that the agent's models support.
	OutputMode OutputMode
	// Validate, if set, checks each answer, and can make the model try again. It does not apply to
	// a custom Loop.
	Validate Validator

	// UndoOnFailure undoes the run, as [UndoRun] does, if it fails or is cancelled. It applies only
	// when this agent is the root of the run. A pause is not a failure, and nor is a tool error
	// that is returned to the model.
	UndoOnFailure bool
	// Schedules start runs of this agent at set times. They apply only when a server serves it.
	Schedules []Schedule
	// Quotas limit the concurrency and rate of this agent's runs. They apply only when a server
	// serves it.
	Quotas []Quota

	// Context says how requests are kept within the model's context window.
	Context ContextPolicy
	// Limits bound the turns, tool calls and time of each run.
	Limits Limits
	// Hooks are called as the agent works.
	Hooks Hooks

	// Loop, if set, replaces the built-in loop of model and tool calls. It calls the agent's tools
	// with [CallTool] and its model with [CallModel], under the agent's permissions, guards and
	// limits. [Func] and framework.Adapt set it.
	Loop func(ctx context.Context, in Value) (Value, error)
}

// Limits bound one run of an agent. In each field, zero selects the default and a negative value
// means no limit. A run that reaches a limit fails with [ErrLimit], and can resume under a higher
// one.
type Limits struct {
	// MaxTurns is the most replies that the model may give. The default is 100.
	MaxTurns int
	// MaxToolCalls is the most tool calls that the model may make in total. The default is 500.
	MaxToolCalls int
	// MaxRepeats is how many times in a row the model may make the same calls and get the same
	// results. The default is 5.
	MaxRepeats int
	// MaxConcurrency is the most tools that run at once. The default is 10.
	MaxConcurrency int
	// MaxResultBytes is the most bytes of a tool's result that the model sees at once. The default
	// is 50,000, or less for a small context window.
	MaxResultBytes int
	// MaxRetries is how many times a failed model call, or an answer that does not fit its schema,
	// is retried. The default is 3. A negative value turns retries off.
	MaxRetries int
	// RetryBackoff is the delay before the first retry. It doubles for each further retry, and a
	// provider's Retry-After header overrides it. The default is 1 second.
	RetryBackoff time.Duration
	// Timeout is the longest that the agent may work, counted from its start or its latest resume.
	// The default is 10 minutes.
	Timeout time.Duration
	// ToolTimeout is the longest that one tool call may take. It does not apply to a tool whose
	// effect is [Group]. The default is 2 minutes.
	ToolTimeout time.Duration
	// IdleTimeout is the longest that a model's stream may send nothing. The default is 2 minutes.
	IdleTimeout time.Duration
}

const defaultResultBytes = 50_000

func (l Limits) withDefaults() Limits {
	count := func(n, usual int) int {
		if n < 0 {
			return math.MaxInt32
		}
		return cmp.Or(n, usual)
	}
	return Limits{
		MaxTurns:       count(l.MaxTurns, 100),
		MaxToolCalls:   count(l.MaxToolCalls, 500),
		MaxRepeats:     count(l.MaxRepeats, 5),
		MaxConcurrency: count(l.MaxConcurrency, 10),
		MaxResultBytes: count(l.MaxResultBytes, 0),
		MaxRetries:     max(0, cmp.Or(l.MaxRetries, 3)),
		RetryBackoff:   max(0, cmp.Or(l.RetryBackoff, time.Second)),
		Timeout:        cmp.Or(l.Timeout, 10*time.Minute),
		ToolTimeout:    cmp.Or(l.ToolTimeout, 2*time.Minute),
		IdleTimeout:    cmp.Or(l.IdleTimeout, 2*time.Minute),
	}
}

// Run runs the agent to its end or its first pause. See the function [Run].
func (a *Agent) Run(ctx context.Context, input any, opts ...Option) (*Result, error) {
	return Run(ctx, a, input, opts...)
}

// Stream runs the agent and yields events as they happen. See the function [Stream].
func (a *Agent) Stream(ctx context.Context, input any, opts ...Option) iter.Seq2[Event, error] {
	return Stream(ctx, a, input, opts...)
}

// directProvider names a placeholder model. An agent that uses it calls the tool named
// in its input, and makes no request.
const directProvider = "direct"

// Describe implements [Runner]. It leaves out tools that a toolkit would have to load.
func (a *Agent) Describe() Spec {
	spec := Spec{
		Name: cmp.Or(a.Name, "agent"), Kind: "agent", Description: a.Description,
		InputSchema: a.InputSchema, OutputSchema: a.OutputSchema, Tools: slices.Clip(a.Tools),
		Redactors: redactorsOf(a.Guards, OnInput), UndoOnFailure: a.UndoOnFailure,
		Schedules: a.Schedules, Quotas: a.Quotas, Steerable: a.Loop == nil && !a.isDirect(), ContinuesThread: a.Context.Thread,
	}
	for _, kit := range a.Toolkits {
		spec.Tools = append(spec.Tools, kit.Tools...)
		spec.Redactors = append(spec.Redactors, redactorsOf(kit.Guards, OnInput)...)
	}
	if a.Model != nil {
		info := a.Model.Info()
		spec.Model = info.String()
		spec.Window = cmp.Or(a.Context.MaxTokens, info.Window, defaultWindow)
	}
	switch {
	case a.Loop != nil && a.Model == nil:
		spec.Kind = "func"
	case a.Loop == nil && a.isDirect():
		spec.Kind = directProvider
	}
	return spec
}

func (a *Agent) isDirect() bool { return a.Model != nil && a.Model.Info().Provider == directProvider }

// withModel returns a copy of the agent that uses no model but the given one.
func (a *Agent) withModel(model llm.Model) *Agent {
	changed := *a
	changed.Model, changed.Fallback = model, nil
	if changed.Context.Summarizer != nil {
		changed.Context.Summarizer = model
	}
	if changed.TitleModel != nil {
		changed.TitleModel = model
	}
	return &changed
}

// setUp returns ctx with the dependencies of one run of the agent.
func (a *Agent) setUp(ctx context.Context) (context.Context, error) {
	if a.Setup == nil {
		return ctx, nil
	}
	ready, err := a.Setup(ctx)
	if err != nil {
		return nil, fmt.Errorf("setting up %s: %w", cmp.Or(a.Name, "the agent"), err)
	}
	if ready == nil || scopeOf(ready) != scopeOf(ctx) {
		return nil, fault.New(ErrConfig, "agent", "Return the result of synth.Provide(ctx, …).", "Setup returned a context that does not descend from its own")
	}
	return ready, nil
}

var errAgentTimeout = errors.New("the agent's time ran out")

// Execute implements [Runner]. Programs call [Agent.Run].
func (a *Agent) Execute(ctx context.Context, in Value) (Value, error) {
	outer := scopeOf(ctx)
	if outer == nil {
		return Value{}, outsideRun("Execute")
	}
	if model := outer.run.opts.model; model != nil && (a.Model != nil || a.Loop == nil) {
		a = a.withModel(model)
	}
	limits := a.Limits.withDefaults()
	if limits.Timeout > 0 {
		var cancel func()
		ctx, cancel = outer.run.WithTimeout(ctx, limits.Timeout, errAgentTimeout)
		defer cancel()
	}
	if a.Setup != nil {
		var cancel func()
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
	}
	var answer Value
	s, err := newSession(ctx, a, outer, limits)
	if err == nil {
		answer, err = s.answer(&in)
	}
	if err == nil {
		err = s.nameThread(answer)
	}
	if err == nil && ctx.Err() != nil && outer.Err() == nil && a.Loop != nil {
		err = outer.run.Stopped(ctx) // the loop may have passed over a step that was cut off
	}
	if err == nil || errors.Is(err, ErrPaused) {
		return answer, err
	}
	return Value{}, a.reportFailure(ctx, outer, limits.Timeout, err)
}

// reportFailure gives the error that ends the agent to its hook, and returns it.
func (a *Agent) reportFailure(ctx context.Context, outer *scope, timeout time.Duration, err error) error {
	if errors.Is(context.Cause(ctx), errAgentTimeout) && outer.Err() == nil {
		err = fault.New(ErrLimit, "limits", "Resume the run, or raise limits.timeout (Limits.Timeout in Go).",
			"%s was active for more than %v", cmp.Or(a.Name, "the agent"), timeout)
	}
	if !outer.Inert() {
		a.Hooks.tellError(ctx, err)
	}
	return err
}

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

// An Agent answers with a model and tools. It holds no run state, so one agent
// serves any number of goroutines; do not change it while it does.
type Agent struct {
	// Name is "agent" if empty.
	Name string
	// Description tells a caller, such as another agent's model, what the agent is for.
	Description string

	// Model is required, unless Loop is set.
	Model llm.Model
	// Fallback models are tried in order when Model and its retries have failed.
	Fallback []llm.Model
	// TitleModel, if set, names a thread after the agent's first turn in it.
	TitleModel llm.Model
	// Instructions are the system prompt.
	Instructions string
	// InstructionsFunc, if set, gives further instructions for one run. It is called after
	// Setup, and like it again on a resume.
	InstructionsFunc func(ctx context.Context) (string, error)
	// Setup, if set, readies one run of the agent, wherever that is driven. It reads the run's
	// labels, caller and tenant with [Info], and returns ctx with dependencies added by [Provide].
	// It is not a step: it is called again on a resume, in a replay and for an undo. The
	// context ends when the agent stops, so [context.AfterFunc] can close what it opened.
	Setup func(ctx context.Context) (context.Context, error)
	// Settings go with every request. A ToolChoice that forces a call applies to the first turn only.
	Settings llm.Settings

	// Tools and Toolkits are what the model can call. The names of all their tools must differ.
	Tools    []Tool
	Toolkits []Toolkit
	// Middleware wraps every tool, the first listed outermost.
	Middleware []Middleware
	// ModelMiddleware wraps every turn's call of the model, the first listed outermost.
	ModelMiddleware []ModelMiddleware
	// Permissions decides on each call of this agent, and of everything that it runs. Nil allows all.
	Permissions Policy
	// Trust names untrusted tools, and says what becomes of the calls that their results could steer.
	Trust TrustPolicy
	// Guards run in order at each of their stages.
	Guards []Guard

	// InputSchema, if set, is the JSON Schema that the input must fit.
	InputSchema json.RawMessage
	// OutputSchema, if set, is the JSON Schema that the answer must fit. [RunAs] sets it for one run.
	OutputSchema json.RawMessage
	// OutputMode is chosen by what the models can do, if empty.
	OutputMode OutputMode
	// Validate, if set, judges each answer of the built-in loop, and can send the model back to work.
	Validate Validator

	// UndoOnFailure has a run that this agent is the root of undone if it fails or is
	// cancelled: see [UndoRun]. A pause, or a tool's error that the model reads, is no failure.
	UndoOnFailure bool
	// Schedules start runs of this agent, and Quotas limit them, where a server serves it.
	Schedules []Schedule
	Quotas    []Quota

	Context ContextPolicy
	Limits  Limits
	Hooks   Hooks

	// Loop, if set, takes the place of the model-and-tools loop. It reaches the
	// agent's tools with [CallTool] and its model with [CallModel], under the agent's
	// permissions, guards and limits. [Func] and framework.Adapt set it.
	Loop func(ctx context.Context, in Value) (Value, error)
}

// Limits bound one run of an agent. Zero means the default, and negative means none.
// A run that reaches one fails with [ErrLimit], and can resume under a higher one.
type Limits struct {
	// MaxTurns is how many replies the model may give: 100.
	MaxTurns int
	// MaxToolCalls is how many calls it may make in all: 500.
	MaxToolCalls int
	// MaxRepeats is how often in a row the model may make the same calls and get the same results: 5.
	MaxRepeats int
	// MaxConcurrency is how many tools run at once: 10.
	MaxConcurrency int
	// MaxResultBytes is how much of a tool's result the model sees at once:
	// 50,000, or less for a small context window.
	MaxResultBytes int
	// MaxRetries is how often a failed model call, or an answer that does not fit
	// its schema, is tried again: 3. Negative means never.
	MaxRetries int
	// RetryBackoff is the first wait, which then doubles: 1 s. A provider's Retry-After overrides it.
	RetryBackoff time.Duration
	// Timeout bounds active time, from the start or the latest resume: 10 min.
	Timeout time.Duration
	// ToolTimeout bounds one call of a tool that is not a [Group]: 2 min.
	ToolTimeout time.Duration
	// IdleTimeout is how long a model's stream may be silent: 2 min.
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

// Run is [Run] for this agent.
func (a *Agent) Run(ctx context.Context, input any, opts ...Option) (*Result, error) {
	return Run(ctx, a, input, opts...)
}

// Stream is [Stream] for this agent.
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

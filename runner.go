package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Runner is anything that can be run: an agent, a function, a pipeline, a
// graph, a team or a remote agent. Any of them nests in any other.
type Runner interface {
	// Describe returns the runner's name and other properties. It must be cheap, and must not call
	// a model or a tool.
	Describe() Spec
	// Execute does the runner's work. [Run] calls it as a [Group] step. It is called again on a
	// resume, so every side effect must be inside a step.
	Execute(ctx context.Context, in Value) (Value, error)
}

// A Spec describes a runner.
type Spec struct {
	// Name is required. A stored run resumes only with a runner of the same name.
	Name string `json:"name"`
	// Kind is required, and labels the runner in traces: "agent", "func", "graph" and so on.
	Kind string `json:"kind"`
	// Description tells a caller, such as an agent's model, what the runner is for.
	Description string `json:"description,omitempty"`
	// Model names the model that the runner calls, if any.
	Model string `json:"model,omitempty"`
	// Window is the size, in tokens, of the context window that requests to Model are kept within.
	Window int `json:"window,omitempty"`
	// InputSchema, if set, is the JSON Schema that the input is checked against before Execute is
	// called.
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
	// OutputSchema describes the answer. [Run] does not check the answer against it.
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	// Tools are the tools that the runner can call.
	Tools []Tool `json:"tools,omitempty"`
	// Redactors are applied to the input of a run before it is stored.
	Redactors []Redactor `json:"redactors,omitempty"`
	// UndoOnFailure undoes a run of this runner if the run fails or is cancelled.
	UndoOnFailure bool `json:"undo_on_failure,omitempty"`
	// Schedules and Quotas are applied by the servers that serve this runner.
	Schedules []Schedule `json:"schedules,omitempty"`
	Quotas    []Quota    `json:"quotas,omitempty"`
	// Steerable is set if the runner takes messages while it works. See [BusySteer].
	Steerable bool `json:"steerable,omitempty"`
	// ContinuesThread is set if the runner is passed its run's thread even as a child.
	ContinuesThread bool `json:"continues_thread,omitempty"`
	// Members are the runners that this one is composed of, such as the stages of a pipeline.
	Members []Runner `json:"-"`
}

// Run runs r to its end or its first pause. Called within a run, it runs r as a child step.
//
// The input is a string, a [Value], an [llm.Part] or a slice of them, a conversation as
// []*llm.Message, or any other value, which is passed as JSON. Nil means the recorded input of the
// run named by [WithRunID].
//
// Once the run has started, Run returns its Result even when it also returns an error.
func Run(ctx context.Context, r Runner, input any, opts ...Option) (*Result, error) {
	o := collect(opts)
	parent := scopeOf(ctx)
	switch {
	case parent == nil:
		if taker, _, err := steer(ctx, r, input, o); err != nil {
			return nil, AsError(err)
		} else if taker != "" {
			return driveSteered(ctx, r, taker, o)
		}
		return drive(ctx, r, input, o)
	case o.store == nil && o.runID == "":
		return parent.runChild(ctx, r, input, o)
	}
	return parent.runSeparately(ctx, r, input, o)
}

// Resume continues a stored run. Pass [WithStore], and [WithAnswers] if the run has pending items.
func Resume(ctx context.Context, r Runner, runID string, opts ...Option) (*Result, error) {
	o := collect(opts)
	o.runID = runID
	if parent := scopeOf(ctx); parent != nil && runID != "" {
		return parent.runSeparately(ctx, r, nil, o)
	}
	return drive(ctx, r, nil, o)
}

// RunAs is like [Run], but decodes the answer into a T. An agent's answer must fit the schema of T,
// which comes from the struct tags described at [NewTool].
func RunAs[T any](ctx context.Context, r Runner, input any, opts ...Option) (T, *Result, error) {
	var answer T
	if agent, ok := r.(*Agent); ok && (agent.Loop == nil || agent.Model != nil) && !isUntyped(reflect.TypeFor[T]()) {
		want, err := schema.For(reflect.TypeFor[T]())
		if err != nil {
			return answer, nil, fault.New(ErrConfig, "output", "Change the answer's type.", "%v", err)
		}
		opts = append([]Option{WithOutputSchema(want)}, opts...)
	}
	res, err := Run(ctx, r, input, opts...)
	if err != nil {
		return answer, res, err
	}
	if answer, err = decodeValue[T](Value{Text: res.Text, JSON: res.Output, Files: res.Files}); err != nil {
		return answer, res, fault.New(ErrOutput, "output", "Ask for the type that the runner gives.", "the answer is not a %T: %v", answer, err)
	}
	return answer, res, nil
}

// runChild runs a runner as a step below s.
func (s *scope) runChild(ctx context.Context, r Runner, input any, o *options) (*Result, error) {
	spec := r.Describe()
	key := s.Key(cmp.Or(o.name, spec.Name))
	if o.thread != "" && idInCase(s, o.thread) != s.run.header.Thread {
		return nil, fault.New(ErrConfig, "thread", "Give it a run of its own with synth.WithRunID, or pass on synth.Info(ctx).ThreadID.",
			"the child %s cannot continue the thread %q, which is not its run's", spec.Name, o.thread)
	}
	in, err := encodeValue(input)
	if err != nil {
		return nil, err
	}
	if edited, ok := s.run.edit(key); ok {
		in = edited
	}
	if in, err = checkInput(spec, in); err != nil {
		return nil, err
	}
	out, err := s.runRunner(ctx, key, r, &spec, &in, o)
	if out.Step == nil {
		return nil, err
	}
	var res *Result
	s.run.Inspect(func(t *record.Tree) { res = resultOf(t, out.Step) })
	switch {
	case err == nil && s.held:
		// A Result hides an answer that is held. The caller needs it, and the guard above has the last word.
		res.setAnswer(record.OutputAs[Value](out.End))
	case out.End == nil && errors.Is(err, ErrPaused):
		res.Status = journal.Paused
		if len(res.Pending) == 0 && len(res.Waits) > 0 {
			res.Status = journal.Waiting
		}
	}
	return res, err
}

// runRunner executes a runner as a group step. S is the top scope if the runner is the run's root.
func (s *scope) runRunner(ctx context.Context, key string, r Runner, spec *Spec, in *Value, o *options) (engine.Outcome, error) {
	plan := &engine.Plan{Key: key, Start: record.Start{Kind: spec.Kind, Effect: record.Group, Runner: true, Held: s.held}}
	isRoot := s.Step() == nil
	if spec.UndoOnFailure && !isRoot && !s.run.header.UndoOnFailure && !s.run.expects(key) {
		return engine.Outcome{}, Fatal(fault.New(ErrConfig, "undo", "Start it as a run of its own, with synth.Enqueue or WithRunID, or have the run's first runner undone too.",
			"%q asks to be undone if it fails, but only a whole run can be", spec.Name))
	}
	if !isRoot { // the root's input is in the header
		plan.Thread = o.thread != "" || spec.ContinuesThread && !s.handoff // a hand-off brings the conversation
		var err error
		if plan.Input, err = record.Marshal(in, "the input"); err != nil {
			return engine.Outcome{}, err
		}
	}
	return s.Execute(ctx, plan, func(entered engine.Scope) (*record.End, error) {
		inner := s.child(entered)
		inner.schema, inner.handoff = o.schema, s.handoff && s.Step().Kind == record.KindTool
		if !isRoot && len(o.observers) > 0 {
			defer s.run.events.observe(inner.Step(), o.observers)()
		}
		if err := inner.beforeRunner(r, in); err != nil {
			return nil, err
		}
		answer, err := r.Execute(inner, *in)
		if err != nil {
			return nil, err
		}
		return inner.afterRunner(in, &answer)
	})
}

// beforeRunner readies the step of a runner. It and afterRunner are functions of their own so that
// their variables are not on the stack that an open run holds.
func (s *scope) beforeRunner(r Runner, in *Value) error {
	if err := s.markInput(*in); err != nil {
		return err
	}
	if _, isAgent := r.(*Agent); isAgent || s.Step().Parent != nil {
		return nil
	}
	return (&session{scope: s, def: new(Agent)}).fitThread()
}

// afterRunner returns the end of a runner's step. The answer of a run's root is first added to its thread.
func (s *scope) afterRunner(in, answer *Value) (*record.End, error) {
	if s.Step().Parent == nil && s.run.header.Thread != "" && !s.Paused() && s.run.Stopped(s) == nil {
		if err := s.endPlainTurn(*in, Value{Text: answer.String()}.message(llm.Assistant), false); err != nil {
			return nil, err
		}
	}
	return endOf(*answer)
}

package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// An Effect says whether a step changes anything outside the run. It determines what happens when a
// run resumes with that step unfinished.
type Effect string

// The effects that a step or a tool can have.
const (
	// Read is for a step that changes nothing. An unfinished Read runs again.
	Read Effect = "read"
	// Idempotent is for a step that is safe to repeat, for example because it uses
	// [RunInfo.IdempotencyKey]. An unfinished one runs again.
	Idempotent Effect = "idempotent"
	// Write is for a step that is not safe to repeat. An unfinished Write is in doubt, and pauses
	// the run until it is answered with [Retry] or [Settle].
	Write Effect = "write"
	// Group is for a step that only runs other steps. An unfinished Group is entered again. It is
	// the only kind of step whose body can pause.
	Group Effect = "group"
)

func (e Effect) valid() bool { return e == Read || e == Idempotent || e == Write || e == Group }

// A StepOption configures a [Step]. It is an [Effect], a [StepSpec], a [RetryPolicy] or the result
// of [Undo]. Options are combined: a later one replaces only the settings that it sets.
type StepOption interface{ applyTo(*StepSpec) }

// A StepSpec is a [StepOption] that holds several settings of a step.
type StepSpec struct {
	// Kind labels the step in traces. It is "step" if empty.
	Kind string
	// Effect says whether the step is safe to repeat. The default is [Write].
	Effect Effect
	// Input is recorded with the step. If it differs when the step is replayed, the run fails with
	// [ErrDiverged].
	Input any
	// Timeout, if positive, bounds one attempt. A write that times out is in doubt.
	Timeout time.Duration
	// Retry says how to retry the step after it fails. By default it is not retried.
	Retry RetryPolicy

	undo undoOption
}

func (e Effect) applyTo(spec *StepSpec) { spec.Effect = e }

func (s StepSpec) applyTo(spec *StepSpec) {
	spec.Kind = cmp.Or(s.Kind, spec.Kind)
	spec.Effect = cmp.Or(s.Effect, spec.Effect)
	spec.Timeout = cmp.Or(s.Timeout, spec.Timeout)
	if s.Retry.Tries != 0 {
		spec.Retry = s.Retry
	}
	if s.Input != nil {
		spec.Input = s.Input
	}
}

// Step calls fn once per run and records the outcome. When the run resumes, Step returns the
// recorded value or error without calling fn. The name must be unique within the enclosing step,
// and the same on every resume. T must encode to JSON and decode from it without loss.
//
// A step is a [Write] unless an option says otherwise. Steps may run concurrently.
//
// Any step may return an error that matches [ErrPaused]; return that error to pause the run. To
// pass on a step's failure, wrap it with %w. A resume retries a failed write only if the run's
// error wraps the write's error.
func Step[T any](ctx context.Context, name string, fn func(context.Context) (T, error), opts ...StepOption) (T, error) {
	var value T
	s := scopeOf(ctx)
	if s == nil {
		return value, outsideRun("Step")
	}
	spec := StepSpec{Kind: record.KindStep, Effect: Write}
	for _, opt := range opts {
		opt.applyTo(&spec)
	}
	plan, err := s.planStep(name, reflect.TypeFor[T](), &spec)
	if err != nil {
		return value, err
	}
	out, err := s.executeWithRetries(ctx, plan, &spec.Retry, func(inner *scope) (*record.End, error) {
		result, err := fn(inner)
		if err != nil {
			return nil, err
		}
		data, err := record.Marshal(result, "the result")
		if err != nil && plan.Effect == record.Write {
			err = fmt.Errorf("%w: it ran, but %w", ErrInDoubt, err)
		}
		return &record.End{Output: data}, err
	})
	if err != nil {
		return value, err
	}
	if err := strictjson.Unmarshal(out.End.Output, &value); err != nil {
		return value, s.run.Diverged(plan.Key, "its recorded result is not a %v: %v", reflect.TypeFor[T](), err)
	}
	return value, nil
}

// planStep checks the arguments of [Step]. A mistake in the code halts the run.
func (s *scope) planStep(name string, result reflect.Type, spec *StepSpec) (*engine.Plan, error) {
	plan := &engine.Plan{
		Key:     s.Key(name),
		Start:   record.Start{Kind: spec.Kind, Effect: record.Effect(cmp.Or(spec.Effect, Write)), Held: s.held},
		Timeout: spec.Timeout,
		ResultSchema: func() json.RawMessage {
			described, _ := schema.For(result) // without a schema, any JSON settles the step
			return described
		},
	}
	if err := strictjson.Storable(result); err != nil {
		return nil, s.run.Halt(fault.New(ErrConfig, "step", "Export the field, or tag it `json:\"-\"`.", "step %s: %v", plan.Key, err))
	}
	reserved := spec.Kind == record.KindTool || record.RulesOf(spec.Kind) != record.Rules{}
	if reserved || !Effect(plan.Effect).valid() || name == "" {
		return nil, s.run.Halt(fault.New(ErrConfig, "step", "", "step %s needs a name, a known effect, and a kind that Synth does not use itself", plan.Key))
	}
	if undo := spec.undo; undo != nil {
		plan.Undo = s.undoFunc(func(ctx context.Context, _ json.RawMessage, end *record.End) error { return undo(ctx, end.Output) })
	}
	var err error
	if spec.Input != nil {
		plan.Input, err = record.Marshal(spec.Input, "the input of "+plan.Key)
	}
	return plan, err
}

// Func returns an agent that runs fn in place of a model loop. Its input is checked against the
// schema of In. You can give the agent Guards, and Tools for fn to call with [CallTool]. Func
// panics if In or Out cannot be stored.
func Func[In, Out any](name string, fn func(context.Context, In) (Out, error)) *Agent {
	in, out := reflect.TypeFor[In](), reflect.TypeFor[Out]()
	if err := cmp.Or(strictjson.Storable(in), strictjson.Storable(out)); err != nil {
		panic(fault.New(ErrConfig, "func", "Export the field, or tag it `json:\"-\"`.", "function %s: %v", name, err))
	}
	agent := &Agent{Name: name, Limits: Limits{Timeout: -1}}
	if !isUntyped(in) {
		agent.InputSchema, _ = schema.For(in) // a recursive type is checked by decoding alone
	}
	if !isUntyped(out) {
		agent.OutputSchema, _ = schema.For(out)
	}
	agent.Loop = func(ctx context.Context, input Value) (Value, error) {
		arg, err := decodeValue[In](input)
		if err != nil {
			return Value{}, fault.New(ErrConfig, "input", "", "the input of %s is not a %v: %v", name, in, err)
		}
		answer, err := fn(ctx, arg)
		if err != nil {
			return Value{}, err
		}
		return encodeValue(answer)
	}
	return agent
}

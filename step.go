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

// Effect says what a step does to the world, and so what happens when a run
// resumes with the step unfinished.
type Effect string

// The effects.
const (
	// Read changes nothing, and runs again.
	Read Effect = "read"
	// Idempotent is safe to repeat, perhaps thanks to [RunInfo.IdempotencyKey], and runs again.
	Idempotent Effect = "idempotent"
	// Write never runs again by itself: the run pauses with the step in doubt.
	Write Effect = "write"
	// Group only arranges other steps. It is entered again, and only a group can pause.
	Group Effect = "group"
)

func (e Effect) valid() bool { return e == Read || e == Idempotent || e == Write || e == Group }

// A StepOption is an [Effect], a [StepSpec], a [RetryPolicy] or [Undo]. Options add up: a later one replaces only what it sets.
type StepOption interface{ applyTo(*StepSpec) }

// A StepSpec says more about a step than its effect.
type StepSpec struct {
	// Kind labels the step in traces. It is "step" if empty.
	Kind string
	// Effect is Write if empty.
	Effect Effect
	// Input is recorded. If it is different when the step is replayed, the run has diverged.
	Input any
	// Timeout, if positive, bounds one attempt. A write that times out is in doubt.
	Timeout time.Duration
	// Retry tries the step again after it fails, if it allows more than one try.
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

// Step calls fn once in the life of a run, and gives its recorded value or error
// ever after. The name must be unique under the step that ctx belongs to, and the
// same on every resume. T must survive a trip through JSON.
//
// A step is a [Write] unless an option says otherwise. Steps may run concurrently.
//
// Any step may return an error that matches [ErrPaused]: return it. To pass on a
// step's failure, wrap it with %w. A resume retries a failed write only if the run's
// error wraps the write's.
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

// Func makes a function runnable: an agent whose loop is plain Go. Its input is
// checked against In's schema. Give it Tools to call with [CallTool], or Guards.
// It panics if a type cannot be stored.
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

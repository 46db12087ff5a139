package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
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

// A StepOption is an [Effect] or a [StepSpec].
type StepOption interface{ applyTo(*StepSpec) }

// A StepSpec says more about a step than its effect.
type StepSpec struct {
	// Kind labels the step in traces. It is "step" if empty.
	Kind string
	// Effect is Write if empty.
	Effect Effect
	// Input is recorded. If it is different when the step is replayed, the run has diverged.
	Input   any
	Timeout time.Duration
}

func (e Effect) applyTo(spec *StepSpec)   { spec.Effect = e }
func (s StepSpec) applyTo(spec *StepSpec) { *spec = s }

// Step calls fn once in the life of a run, and gives its recorded value or error
// ever after. The name must be unique under the step that ctx belongs to, and the
// same on every resume. T must survive a trip through JSON.
//
// A step is a [Write] unless told otherwise. Steps may run concurrently.
func Step[T any](ctx context.Context, name string, fn func(context.Context) (T, error), opts ...StepOption) (T, error) {
	var value T
	s := scopeOf(ctx)
	if s == nil {
		return value, outsideRun("Step")
	}
	var spec StepSpec
	for _, opt := range opts {
		opt.applyTo(&spec)
	}
	step := plan{
		key: s.keyFor(name), timeout: spec.Timeout,
		startRecord: startRecord{Kind: cmp.Or(spec.Kind, kindStep), Effect: cmp.Or(spec.Effect, Write), Held: s.held},
		resultSchema: func() json.RawMessage {
			result, _ := schema.For(reflect.TypeFor[T]()) // without one, any JSON settles it
			return result
		},
	}
	err := strictjson.Storable(reflect.TypeFor[T]())
	if err != nil {
		return value, s.run.halt(failure(ErrConfig, "step", "Export the field, or tag it `json:\"-\"`.", "step %s: %v", step.key, err))
	}
	if reserved(step.Kind) || !step.Effect.valid() || name == "" {
		return value, s.run.halt(failure(ErrConfig, "step", "", "step %s needs a name, a known effect, and a kind that Synth does not use itself", step.key))
	}
	if spec.Input != nil {
		if step.Input, err = marshal(spec.Input, "the input of "+step.key); err != nil {
			return value, err
		}
	}
	n, err := s.execute(ctx, step, func(inner *scope) (endRecord, error) {
		out, err := fn(inner)
		if err != nil {
			return endRecord{}, err
		}
		data, err := marshal(out, "the result")
		if err != nil && step.Effect == Write {
			err = fmt.Errorf("%w: it ran, but %w", ErrInDoubt, err)
		}
		return endRecord{Output: data}, err
	})
	if err != nil {
		return value, err
	}
	if err := strictjson.Unmarshal(n.end.Output, &value); err != nil {
		return value, s.run.diverged(step.key, "its recorded result is not a %v: %v", reflect.TypeFor[T](), err)
	}
	return value, nil
}

func reserved(kind string) bool {
	switch kind {
	case kindModel, kindTool, kindGuard, KindApproval, KindQuestion, KindInDoubt:
		return true
	}
	return false
}

// Func makes a function runnable: an agent whose loop is plain Go. Its input is
// checked against In's schema. Give it Tools to call with [CallTool], or Guards.
// It panics if a type cannot be stored.
func Func[In, Out any](name string, fn func(context.Context, In) (Out, error)) *Agent {
	in, out := reflect.TypeFor[In](), reflect.TypeFor[Out]()
	if err := cmp.Or(strictjson.Storable(in), strictjson.Storable(out)); err != nil {
		panic(failure(ErrConfig, "func", "Export the field, or tag it `json:\"-\"`.", "function %s: %v", name, err))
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
			return Value{}, failure(ErrConfig, "input", "", "the input of %s is not a %v: %v", name, in, err)
		}
		answer, err := fn(ctx, arg)
		if err != nil {
			return Value{}, err
		}
		return encodeValue(answer)
	}
	return agent
}

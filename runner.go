package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"

	"github.com/synth/synth/internal/codec/schema"
)

// A Runner is anything that can be run: an agent, a function, a pipeline, a
// graph, a team or a remote agent. Any of them nests in any other.
type Runner interface {
	// Describe is cheap, and calls no model or tool.
	Describe() Spec
	// Execute is the runner's body, which [Run] calls as a group step. It is
	// entered again on a resume, so whatever it does to the world goes in a step.
	Execute(ctx context.Context, in Value) (Value, error)
}

// A Spec describes a runner.
type Spec struct {
	Name         string          `json:"name"`
	Kind         string          `json:"kind"`
	Description  string          `json:"description,omitempty"`
	Model        string          `json:"model,omitempty"`
	InputSchema  json.RawMessage `json:"input_schema,omitempty"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	Tools        []Tool          `json:"tools,omitempty"`
	// Members are the runners that this one arranges.
	Members []Runner `json:"-"`
}

// Run runs r to its end or its first pause. Called within a run, it runs r as a child step.
//
// The input is a string, a [Value], an [llm.Part] or a slice of them, a
// conversation as []*llm.Message, or any other value, which is passed as JSON.
// Nil means the recorded input of the run named by [WithRunID].
//
// A run that started returns its Result also beside an error.
func Run(ctx context.Context, r Runner, input any, opts ...Option) (*Result, error) {
	o := collect(opts)
	if parent := scopeOf(ctx); parent != nil && o.store == nil && o.runID == "" {
		return parent.runChild(ctx, r, input, o)
	}
	return drive(ctx, r, input, o)
}

// Resume goes on with a stored run. Pass [WithStore], and [WithAnswers] if it is paused.
func Resume(ctx context.Context, r Runner, runID string, opts ...Option) (*Result, error) {
	o := collect(opts)
	o.runID = runID
	return drive(ctx, r, nil, o)
}

// RunAs is [Run] for an answer of type T. An agent is held to T's schema, which
// comes from the same struct tags as a tool's.
func RunAs[T any](ctx context.Context, r Runner, input any, opts ...Option) (T, *Result, error) {
	var answer T
	if agent, ok := r.(*Agent); ok && agent.Loop == nil && !isUntyped(reflect.TypeFor[T]()) {
		want, err := schema.For(reflect.TypeFor[T]())
		if err != nil {
			return answer, nil, failure(ErrConfig, "output", "Change the answer's type.", "%v", err)
		}
		opts = append([]Option{func(o *options) { o.schema = want }}, opts...)
	}
	res, err := Run(ctx, r, input, opts...)
	if err != nil {
		return answer, res, err
	}
	if answer, err = decodeValue[T](Value{Text: res.Text, JSON: res.Output, Files: res.Files}); err != nil {
		return answer, res, failure(ErrOutput, "output", "Ask for the type that the runner gives.", "the answer is not a %T: %v", answer, err)
	}
	return answer, res, nil
}

func (s *scope) runChild(ctx context.Context, r Runner, input any, o *options) (*Result, error) {
	spec := r.Describe()
	key := s.keyFor(cmp.Or(o.name, spec.Name))
	in, err := encodeValue(input)
	if edited, ok := s.run.first.Edits[key]; ok {
		in = edited
	}
	if err == nil {
		in, err = checkInput(spec, in)
	}
	if err != nil {
		return nil, err
	}
	n, err := s.runRunner(ctx, key, r, spec, in, o)
	if n == nil {
		return nil, err
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	res := s.run.resultOf(n)
	if err == nil && n.Held {
		// The caller arranges this answer, and a guard above it has the last word.
		answer := outputAs[Value](n)
		res.Text, res.Output, res.Files, res.Stop = answer.String(), answer.JSON, answer.Files, answer.Stop
	}
	return res, err
}

func (s *scope) runRunner(ctx context.Context, key string, r Runner, spec Spec, in Value, o *options) (*node, error) {
	step := plan{key: key, startRecord: startRecord{Kind: spec.Kind, Effect: Group, Runner: true, Held: s.held}}
	if s.node != nil {
		data, err := marshal(in, "the input")
		if err != nil {
			return nil, err
		}
		step.Input = data
	}
	return s.execute(ctx, step, func(inner *scope) (endRecord, error) {
		inner.schema = o.schema
		if s.node != nil && len(o.observers) > 0 {
			defer s.run.observe(inner.node, o.observers)()
		}
		out, err := r.Execute(inner, in)
		if err != nil {
			return endRecord{}, err
		}
		if s.node == nil && inner.node.blocked == 0 && inner.Err() == nil {
			if err := s.run.addToThread(inner, out); err != nil {
				return endRecord{}, err
			}
		}
		return endOf(out)
	})
}

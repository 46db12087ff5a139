package synth

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// SchemaFor returns the JSON Schema of T, for [Agent.OutputSchema] or [Agent.InputSchema].
// It reads the same struct tags as [NewTool], and like it panics if T is unusable.
func SchemaFor[T any]() json.RawMessage {
	described, err := schema.For(reflect.TypeFor[T]())
	if err != nil {
		panic(fault.New(ErrConfig, "output", "Change the field, or tag it `json:\"-\"`.", "%v", err))
	}
	return described
}

// WithOutputSchema sets the JSON Schema that an agent's answer must fit in this run. It replaces
// [Agent.OutputSchema].
func WithOutputSchema(schema json.RawMessage) Option { return func(o *options) { o.schema = schema } }

// A Validator checks an agent's answer, in a recorded step. If it returns an error, the model is
// shown the error and tries again with its tools, up to [Limits.MaxRetries] times. A [Fatal] error
// ends the run.
type Validator func(ctx context.Context, answer Value) error

// ValidatorFor makes a Validator from a function of a typed answer.
func ValidatorFor[T any](check func(context.Context, T) error) Validator {
	return func(ctx context.Context, answer Value) error {
		typed, err := decodeValue[T](answer)
		if err != nil {
			return err
		}
		return check(ctx, typed)
	}
}

// An objection is the output of a validation step: what a validator has against an answer, if anything.
type objection struct {
	Rejected bool   `json:"rejected"`
	Reason   string `json:"reason,omitempty"`
}

func (o *objection) Error() string { return o.Reason }

func isObjection(complaint error) bool {
	_, ok := errors.AsType[*objection](complaint)
	return ok
}

// validate gives an answer to the validators of this agent, and of those that handed it the
// conversation. It returns their complaint, if they have one.
func (t *turn) validate(answer Value) (complaint, _ error) {
	var validators []Validator
	for agent := t.session; agent != nil; agent = agent.handedBy {
		if agent.def.Validate != nil {
			validators = append(validators, agent.def.Validate)
		}
	}
	if len(validators) == 0 && !t.Resumed() {
		return nil, nil
	}
	key := t.key + "/validate"
	// An answer that a run has already acted on stands, whatever has been added to the code since.
	if !t.run.expects(key) && (len(validators) == 0 || t.run.Lookup(t.key+"/reply").Step != nil) {
		return nil, nil
	}
	plan := &engine.Plan{Key: key, Start: record.Start{Kind: record.KindValidation, Effect: record.Group, Held: t.held}}
	out, err := t.execute(t, plan, func(inner *scope) (*record.End, error) {
		inner.held = true // a validator's own work is not for the agent's audience
		for _, check := range validators {
			err := check(inner, answer)
			if err == nil {
				continue
			}
			if inner.Err() != nil || errors.Is(err, ErrPaused) || record.CauseOf(AsError(err)).Fatal {
				return nil, err
			}
			return &record.End{Output: strictjson.Must(objection{Rejected: true, Reason: err.Error()})}, nil
		}
		return &record.End{Output: strictjson.Must(objection{})}, nil
	})
	if err != nil {
		return nil, err
	}
	if found := record.OutputAs[objection](out.End); found.Rejected {
		return found, nil
	}
	return nil, nil
}

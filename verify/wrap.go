package verify

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
)

// Wrap verifies what any function returns. Values other than strings are checked
// as JSON. The function may call [AddSources], [AddCall] and [AddStep] with its context.
//
// Within a run the verification is a step, so a judge's calls are recorded and charged.
//
// In the background the verdict is nil, and goes to [Verifier.OnVerdict] later.
// A blocked answer is withheld, and the error holds the verdict. If the function
// fails, its results are returned as they are.
func Wrap[In, Out any](v *Verifier, name string, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, *Verdict, error) {
	fix := corrector{model: v.Model, fits: func(text string) error {
		_, err := decode[Out](text)
		return err
	}}
	if reflect.TypeFor[Out]().Kind() != reflect.String {
		fix.schema, _ = schema.For(reflect.TypeFor[Out]()) // without one, decoding decides
	}
	return func(ctx context.Context, in In) (out Out, _ *Verdict, err error) {
		var none Out
		if err := v.Validate(); err != nil {
			return none, nil, err
		}
		if v.Correct && v.Model == nil {
			return none, nil, errNoModel
		}
		conversation, _ := ctx.Value(conversationKey{}).(*Conversation)
		rec := &recording{c: Case{Name: name, History: conversation.Turns(), RunID: synth.Info(ctx).RunID}}
		if rec.c.Input, err = encode(in); err != nil {
			return none, nil, err
		}
		start := time.Now()
		// The turn is this function's, not that of one wrapped inside it.
		if out, err = fn(context.WithValue(WithConversation(ctx, nil), recordingKey{}, rec), in); err != nil {
			return out, nil, err
		}
		c := rec.finish(time.Since(start))
		if c.Output, err = encode(out); err != nil {
			return out, nil, err
		}
		if !v.inline() {
			conversation.add(v, c)
			v.enqueue(job{c: c, self: modelOf(synth.Info(ctx).Agent), bill: billFor(ctx)})
			return out, nil, nil
		}
		settled, err := v.settleWrapped(ctx, c, fix)
		verdict := settled.Verdict
		if err != nil {
			return none, verdict, err
		}
		if verdict.Action == Block {
			return none, verdict, verdict.err()
		}
		c.Output = settled.Output
		conversation.add(v, c)
		if verdict.Corrected {
			out, err = decode[Out](settled.Output)
		}
		return out, verdict, err
	}
}

func encode[T any](value T) (string, error) {
	if v := reflect.ValueOf(value); v.Kind() == reflect.String {
		return v.String(), nil
	}
	data, err := strictjson.Marshal(value)
	if err != nil {
		return "", fault.New(fault.Config, "verify", "Use a string, or a type that encodes as JSON.",
			"a wrapped function's value is not JSON: %v", err)
	}
	return string(data), nil
}

func decode[T any](text string) (value T, err error) {
	if v := reflect.ValueOf(&value).Elem(); v.Kind() == reflect.String {
		v.SetString(text)
		return value, nil
	}
	err = strictjson.Unmarshal([]byte(text), &value)
	return value, err
}

type recordingKey struct{}

type recording struct {
	mu sync.Mutex
	c  Case
}

func amend(ctx context.Context, change func(*Case)) {
	if r, ok := ctx.Value(recordingKey{}).(*recording); ok {
		r.mu.Lock()
		defer r.mu.Unlock()
		change(&r.c)
	}
}

func (r *recording) finish(latency time.Duration) Case {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.c.Latency = latency
	return r.c
}

// AddSources gives the checks what a wrapped function's answer should rest on.
// Like [AddCall] and [SetTruth], it does nothing outside a wrapped function.
func AddSources(ctx context.Context, sources ...string) {
	amend(ctx, func(c *Case) { c.Sources = append(c.Sources, sources...) })
}

// SetTruth gives the checks a known good answer.
func SetTruth(ctx context.Context, truth string) { amend(ctx, func(c *Case) { c.Truth = truth }) }

// AddCall records a tool call of a wrapped function. Its result counts as a source.
func AddCall(ctx context.Context, tool string, args any, result string) {
	data, _ := json.Marshal(args) // arguments only tell one call from another
	amend(ctx, func(c *Case) { c.Calls = append(c.Calls, synth.ToolCall{Name: tool, Args: data, Result: result}) })
}

// AddStep records any other step of a wrapped function, such as a model call or a retrieval.
func AddStep(ctx context.Context, step Step) {
	amend(ctx, func(c *Case) { c.Steps = append(c.Steps, step) })
}

// A Conversation keeps the latest turns of wrapped functions, for the checks across
// turns. The zero value is ready to use. An agent's thread does the same for it.
type Conversation struct {
	mu    sync.Mutex
	turns []Turn
}

type conversationKey struct{}

// WithConversation returns a context in which each call of a wrapped function is a turn of c.
func WithConversation(ctx context.Context, c *Conversation) context.Context {
	return context.WithValue(ctx, conversationKey{}, c)
}

// Turns returns the turns in the window, oldest first. Blocked answers are not among them.
func (c *Conversation) Turns() []Turn {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.turns)
}

func (c *Conversation) add(v *Verifier, turn Case) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.turns = v.window(append(c.turns, Turn{turn.Input, turn.Output}))
	}
}

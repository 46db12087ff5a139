// Package guard has ready-made rules that stop a run, or rewrite what passes
// through an agent:
//
//	agent.Guards = []synth.Guard{guard.NoPII(guard.Outgoing), guard.MaxCost(0.50)}
//
// Guards run in the order listed, and the first violation ends the run with an
// error that matches [synth.ErrGuard] and holds a [Violation]. [AllOf], [AnyOf]
// and [Together] combine them.
package guard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/llm"
)

// Outgoing is everything that a model writes: its text, and the arguments of its calls.
const Outgoing = synth.OnOutput | synth.OnToolCall

// A Rule is the sort of rule that was broken. Test for one with errors.Is.
type Rule string

// The rules.
const (
	ErrPII    Rule = "pii"
	ErrCost   Rule = "cost"
	ErrTokens Rule = "tokens"
	ErrTool   Rule = "tool"
	ErrRate   Rule = "rate"
	ErrCustom Rule = "custom"
	// ErrContract is the rule of a [Contract] that is enforced.
	ErrContract Rule = "contract"
)

// Error names the rule. A Rule is an error so that errors.Is finds a [Violation] of it.
func (r Rule) Error() string { return "broke a " + string(r) + " rule" }

// A Violation says why a guard stopped a run. Find it with errors.As.
type Violation struct {
	Guard      string `json:"guard"`
	Rule       Rule   `json:"rule"`
	Reason     string `json:"reason"`
	Suggestion string `json:"suggestion"`
	// RetryAfter is how long it will be until a rate limit has room again.
	RetryAfter time.Duration `json:"retry_after_ns,omitempty"`
}

// Error names the guard and gives its reason.
func (v *Violation) Error() string { return "guard " + v.Guard + ": " + v.Reason }

// stop returns the error that ends a run for v.
func (v *Violation) stop() error {
	verdict := &synth.Error{Kind: synth.ErrGuard, Component: v.Guard, Message: v.Error(), Suggestion: v.Suggestion, Detail: v}
	return fmt.Errorf("%w%.0w", verdict, v.Rule)
}

// Func makes a guard from a function of the text or, at [synth.OnToolCall], of the
// arguments. Its error is the violation's reason, and is shown, so it should not
// quote the text. To rewrite text, or see more of the run, fill in a [synth.Guard].
func Func(name string, on synth.Stage, suggestion string, check func(ctx context.Context, text string) error) synth.Guard {
	return synth.Guard{Name: name, On: on, Check: func(ctx context.Context, c *synth.Check) error {
		text := c.Text
		if c.Call != nil {
			text = string(c.Call.Args)
		}
		return attribute(ctx, name, suggestion, check(ctx, text))
	}}
}

// attribute turns a plain error into a violation. An error with a kind keeps it.
func attribute(ctx context.Context, name, suggestion string, err error) error {
	if err == nil || ctx.Err() != nil ||
		errors.As(err, new(*synth.Error)) || errors.As(err, new(*llm.Error)) || errors.As(err, new(synth.ErrorKind)) {
		return err
	}
	return fmt.Errorf("%w%.0w", (&Violation{Guard: name, Rule: ErrCustom, Reason: err.Error(), Suggestion: suggestion}).stop(), err)
}

// misconfigured returns a guard that fails every run before it begins.
func misconfigured(name, message, suggestion string) synth.Guard {
	return synth.Guard{Name: name, On: synth.OnInput, Check: func(context.Context, *synth.Check) error {
		return fault.New(synth.ErrConfig, name, suggestion, "guard %s: %s", name, message)
	}}
}

package guard

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
)

// MaxCost stops a run before its next model call once it has cost this many US
// dollars, children and earlier attempts included. It refuses a model whose price
// is unknown. The call that crosses the limit is still paid for.
func MaxCost(dollars float64) synth.Guard {
	const name = "max_cost"
	if !(dollars >= 0) {
		return misconfigured(name, fmt.Sprintf("the limit is %v dollars", dollars), "Give a limit of 0 or more.")
	}
	return synth.Guard{Name: name, On: synth.OnModel, Check: func(_ context.Context, c *synth.Check) error {
		v := &Violation{Guard: name, Rule: ErrCost}
		switch info := c.Model.Info(); {
		case info.Price == nil:
			v.Reason, v.Suggestion = "the price of "+info.String()+" is unknown", "Give the model a price, as in `price: {input: 0.2, output: 0.6}` (dollars per million tokens), or limit tokens instead."
		case c.Cost == nil:
			v.Reason, v.Suggestion = "the cost so far is unknown", "Use models that have a price and report their usage."
		case *c.Cost > dollars || *c.Cost == dollars && info.Price.Input+info.Price.Output > 0:
			v.Reason = fmt.Sprintf("the run has cost $%.4f, and the limit is $%g", *c.Cost, dollars)
			v.Suggestion = "Raise the limit or use a cheaper model, and start a new run."
		default:
			return nil
		}
		return v.stop()
	}}
}

// MaxTokens stops a run before its next model call once it has used this many
// input and output tokens, children and earlier attempts included.
func MaxTokens(tokens int) synth.Guard {
	const name = "max_tokens"
	if tokens < 1 {
		return misconfigured(name, fmt.Sprintf("the limit is %d tokens", tokens), "Give a limit of 1 or more.")
	}
	return synth.Guard{Name: name, On: synth.OnModel, Check: func(_ context.Context, c *synth.Check) error {
		if c.Usage.Total() < tokens {
			return nil
		}
		return (&Violation{
			Guard: name, Rule: ErrTokens, Reason: fmt.Sprintf("the run has used %d tokens, and the limit is %d", c.Usage.Total(), tokens),
			Suggestion: "Raise the limit or shorten the task, and start a new run.",
		}).stop()
	}}
}

// ForbidTools stops a run whose model calls a tool that matches a pattern, in which
// * matches anything. No call of that reply runs. To refuse a call and let the
// model go on, use the agent's permissions.
func ForbidTools(patterns ...string) synth.Guard {
	const name = "forbid_tools"
	if len(patterns) == 0 {
		return misconfigured(name, "no tool is named", `Give a pattern, such as "delete_*".`)
	}
	forbidden := toolNames(patterns...)
	return synth.Guard{Name: name, On: synth.OnToolCall, Check: func(_ context.Context, c *synth.Check) error {
		if !forbidden.MatchString(c.Call.Name) {
			return nil
		}
		return (&Violation{
			Guard: name, Rule: ErrTool, Reason: fmt.Sprintf("the tool %.100q is forbidden", c.Call.Name),
			Suggestion: "Ask for something that does not need the tool, or take it off the guard's list.",
		}).stop()
	}}
}

// toolNames matches the names that fit any pattern, in any letter case. Only * is special.
func toolNames(patterns ...string) *regexp.Regexp {
	expressions := make([]string, len(patterns))
	for i, pattern := range patterns {
		expressions[i] = strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pattern), "*")), `\*`, ".*")
	}
	return regexp.MustCompile("(?is)^(?:" + strings.Join(expressions, "|") + ")$")
}

// RateLimit returns a guard that lets at most limit runs start in any period of length window.
// The count is kept in this process, and is shared by all agents that are given the returned
// guard. To count calls in place of runs, set the guard's On to [synth.OnModel] or
// [synth.OnToolCall].
func RateLimit(limit int, window time.Duration) synth.Guard {
	const name = "rate_limit"
	if limit < 1 || window <= 0 {
		return misconfigured(name, fmt.Sprintf("the limit is %d in %v", limit, window), "Give a positive count and a positive window.")
	}
	var mu sync.Mutex
	var passed []time.Time
	return synth.Guard{Name: name, On: synth.OnInput, Check: func(_ context.Context, c *synth.Check) error {
		if c.Earlier {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		now := time.Now()
		for len(passed) > 0 && now.Sub(passed[0]) >= window {
			passed = passed[1:]
		}
		if len(passed) < limit {
			passed = append(passed, now)
			return nil
		}
		wait := window - now.Sub(passed[0])
		return (&Violation{
			Guard: name, Rule: ErrRate, Reason: fmt.Sprintf("the limit of %d in %v is reached", limit, window),
			Suggestion: fmt.Sprintf("Start a new run in %v.", (wait + time.Second - 1).Truncate(time.Second)), RetryAfter: wait,
		}).stop()
	}}
}

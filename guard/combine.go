package guard

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// AllOf runs guards in order, each at its own stages, and stops at the first violation.
func AllOf(guards ...synth.Guard) synth.Guard {
	all := combine("all_of", guards, func(ctx context.Context, due []synth.Guard, c *synth.Check) error {
		for _, g := range due {
			if err := run(ctx, g, c); err != nil {
				return err
			}
		}
		return nil
	})
	all.Settled, all.Redactors = settledForAll(guards), redactorsOfAll(guards)
	return all
}

// AnyOf runs the guards of a stage in order until one passes, and only that one's
// rewriting counts. On output it holds text back until the reply is whole.
func AnyOf(guards ...synth.Guard) synth.Guard {
	return combine("any_of", guards, func(ctx context.Context, due []synth.Guard, c *synth.Check) error {
		var violations []error
		for _, g := range due {
			trial := clone(c)
			switch err := run(ctx, g, trial); {
			case err == nil:
				adopt(c, trial)
				return nil
			case !errors.Is(err, synth.ErrGuard):
				return err
			default:
				violations = append(violations, err)
			}
		}
		return errors.Join(violations...)
	})
}

// Together combines slow guards, which must all pass. They run at the same time, and the first
// violation cancels the rest. All of them see the same text, so at most one may rewrite it.
func Together(guards ...synth.Guard) synth.Guard {
	all := combine("together", guards, runTogether)
	all.Settled, all.Redactors = settledForAll(guards), redactorsOfAll(guards)
	return all
}

func redactorsOfAll(guards []synth.Guard) (all []synth.Redactor) {
	for _, g := range guards {
		for _, r := range g.Redactors {
			r.On &= g.On
			all = append(all, r)
		}
	}
	return all
}

func runTogether(ctx context.Context, due []synth.Guard, c *synth.Check) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	trials := make([]*synth.Check, len(due))
	var wg sync.WaitGroup
	for i, g := range due {
		trials[i] = clone(c)
		wg.Go(func() {
			if err := run(ctx, g, trials[i]); err != nil {
				cancel(err)
			}
		})
	}
	if wg.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	rewritten := slices.DeleteFunc(trials, func(t *synth.Check) bool {
		return t.Text == c.Text && (c.Call == nil || bytes.Equal(t.Call.Args, c.Call.Args))
	})
	if len(rewritten) > 1 {
		return fault.New(synth.ErrConfig, "together", "Run guards that rewrite in order.",
			"two guards that ran together both rewrote the text")
	}
	if len(rewritten) == 1 {
		adopt(c, rewritten[0])
	}
	return nil
}

func combine(kind string, guards []synth.Guard, check func(context.Context, []synth.Guard, *synth.Check) error) synth.Guard {
	if len(guards) == 0 {
		return misconfigured(kind, "it holds no guards", "Give it at least one.")
	}
	guards = slices.Clone(guards)
	var on synth.Stage
	names := make([]string, len(guards))
	for i, g := range guards {
		on, names[i] = on|g.On, g.Name
	}
	return synth.Guard{Name: kind + "(" + strings.Join(names, ", ") + ")", On: on, Check: func(ctx context.Context, c *synth.Check) error {
		return check(ctx, slices.DeleteFunc(slices.Clone(guards), func(g synth.Guard) bool { return g.On&c.Stage == 0 }), c)
	}}
}

func run(ctx context.Context, g synth.Guard, c *synth.Check) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fault.New(synth.ErrConfig, g.Name, "Mend the guard, and resume the run.", "guard %s panicked: %v", g.Name, value)
		}
	}()
	return attribute(ctx, g.Name, "Start a new run with a request that the guard allows.", g.Check(ctx, c))
}

func clone(c *synth.Check) *synth.Check {
	trial := *c
	if c.Call != nil {
		trial.Call = new(*c.Call)
	}
	return &trial
}

func adopt(c, trial *synth.Check) {
	c.Text = trial.Text
	if c.Call != nil {
		c.Call.Args = trial.Call.Args
	}
}

func settledForAll(guards []synth.Guard) func(string) int {
	onText := slices.DeleteFunc(slices.Clone(guards), func(g synth.Guard) bool { return g.On&synth.OnOutput == 0 })
	if slices.ContainsFunc(onText, func(g synth.Guard) bool { return g.Settled == nil }) {
		return nil
	}
	return func(text string) int {
		for {
			offered := len(text)
			for _, g := range onText {
				text = text[:max(0, min(len(text), g.Settled(text)))]
			}
			if len(text) == offered {
				return offered
			}
		}
	}
}

package guard_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// priced returns a model whose every reply takes 100 tokens and a dollar.
func priced(replies ...synthtest.Reply) *synthtest.Model {
	for i := range replies {
		replies[i].Usage = llm.Usage{Input: 100}
	}
	model := synthtest.Script(replies...)
	model.About.Price = &llm.Price{Input: 10_000}
	return model
}

func TestLimitsCountChildrenAndEarlierAttempts(t *testing.T) {
	for rule, limit := range map[guard.Rule]synth.Guard{guard.ErrCost: guard.MaxCost(2.5), guard.ErrTokens: guard.MaxTokens(250)} {
		model := priced(synthtest.Say("ok"))
		child := &synth.Agent{Model: model}
		parent := synth.Func("parent", func(ctx context.Context, _ string) (string, error) {
			for _, name := range []string{"a", "b", "c", "d"} {
				if _, err := child.Run(ctx, "go", synth.WithName(name)); err != nil {
					return "", err
				}
				if name == "b" {
					if _, err := synth.Ask[bool](ctx, "more", "Go on?"); err != nil {
						return "", err
					}
				}
			}
			return "done", nil
		})
		parent.Guards = []synth.Guard{limit}
		store := synth.WithStore(journal.NewMemory())
		res, _ := parent.Run(t.Context(), "go", store)
		res, err := synth.Resume(t.Context(), parent, res.RunID, store, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))
		if !errors.Is(err, rule) || errors.Is(err, guard.ErrRate) || res.Error.Kind != synth.ErrGuard || model.Calls() != 3 {
			t.Errorf("%s: %d calls, %v", rule, model.Calls(), err)
		}
	}
}

func TestTheDollarLimitRefusesAModelWithoutAPrice(t *testing.T) {
	unpriced := synthtest.Script(synthtest.Say("ok"))
	unpriced.About.Price = nil
	for _, agent := range []*synth.Agent{{Model: unpriced}, {Model: priced(synthtest.Fail(llm.ErrAuth)), Fallback: []llm.Model{unpriced}}} {
		agent.Guards = []synth.Guard{guard.MaxCost(100)}
		if _, err := agent.Run(t.Context(), "go"); !errors.Is(err, guard.ErrCost) || !strings.Contains(err.Error(), "price") || unpriced.Calls() > 0 {
			t.Errorf("got %v", err)
		}
	}
}

func TestAForbiddenToolStopsItsWholeReplyAndChildren(t *testing.T) {
	var calls []string
	child := &synth.Agent{Model: synthtest.Script(synthtest.Call("send", nil).And("Delete_all", nil)), Tools: []synth.Tool{recorder(&calls)}}
	parent := &synth.Agent{
		Model: synthtest.Script(synthtest.Call("child", nil), synthtest.Say("done")),
		Tools: []synth.Tool{synth.NewTool("child", "Ask.", func(ctx context.Context, _ struct{}) (string, error) {
			_, err := child.Run(ctx, "go")
			return "", err
		}, synth.Group)},
		Guards: []synth.Guard{guard.ForbidTools("drop", "delete_*")},
	}
	if _, err := parent.Run(t.Context(), "go"); !errors.Is(err, guard.ErrTool) || len(calls) > 0 {
		t.Errorf("got %v, %v", calls, err)
	}
}

func TestTheRateLimitSlides(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		agent := &synth.Agent{Model: synthtest.Script(), Guards: []synth.Guard{guard.RateLimit(2, time.Minute)}}
		history := []*llm.Message{llm.NewMessage(llm.User, "a"), llm.NewMessage(llm.Assistant, "b"), llm.NewMessage(llm.User, "c")}
		for i, c := range []struct{ sleep, retryAfter time.Duration }{{0, 0}, {50, 0}, {5, 5}, {5, 0}, {10, 40}} {
			time.Sleep(c.sleep * time.Second) //nolint:durationcheck // the table is in seconds
			_, err := agent.Run(t.Context(), history)
			v := &guard.Violation{}
			if errors.As(err, &v) != errors.Is(err, guard.ErrRate) || v.RetryAfter/time.Second != c.retryAfter || errors.Is(err, guard.ErrCost) {
				t.Errorf("run %d: got %+v, %v", i, v, err)
			}
		}
	})
}

func TestCombinationsShortCircuit(t *testing.T) {
	var ran string
	step := func(name string, err error) synth.Guard {
		return synth.Guard{Name: name, On: synth.OnInput, Check: func(_ context.Context, c *synth.Check) error {
			ran, c.Text = ran+name, c.Text+name
			return err
		}}
	}
	no := errors.New("no")
	for _, c := range []struct {
		guard             synth.Guard
		ran, text, blamed string
	}{
		{guard.AllOf(step("a", nil), step("b", nil)), "ab", "-ab", ""},
		{guard.AllOf(step("a", nil), step("b", no), step("c", nil)), "ab", "", "b"},
		{guard.AnyOf(step("a", no), step("b", nil), step("c", nil)), "ab", "-b", ""},
		{guard.AnyOf(step("a", no), guard.MaxTokens(100), step("b", no)), "ab", "", "a"},
		{guard.Together(step("a", nil), guard.NoPII(synth.OnInput)), "a", "-a", ""},
	} {
		ran = ""
		res, err := (&synth.Agent{Model: synthtest.Script(), Guards: []synth.Guard{c.guard}}).Run(t.Context(), "-")
		v := &guard.Violation{}
		if errors.As(err, &v); ran != c.ran || res.Text != c.text || v.Guard != c.blamed || errors.Is(err, no) != (c.blamed != "") {
			t.Errorf("%s: ran %q, got %q, %v", c.guard.Name, ran, res.Text, err)
		}
	}
}

func TestGuardsThatRunTogetherAreCancelledByAViolation(t *testing.T) {
	waits := guard.Func("waits", synth.OnInput, "", func(ctx context.Context, _ string) error {
		<-ctx.Done()
		return ctx.Err()
	})
	agent := &synth.Agent{Model: synthtest.Script(), Guards: []synth.Guard{guard.Together(waits, guard.NoPII(synth.OnInput))}}
	if _, err := agent.Run(t.Context(), address); !errors.Is(err, guard.ErrPII) {
		t.Errorf("got %v", err)
	}
}

func TestABadGuardFailsTheRun(t *testing.T) {
	rewrites := synth.Guard{Name: "rewrites", On: synth.OnInput, Check: func(_ context.Context, c *synth.Check) error {
		c.Text += "!"
		return nil
	}}
	for _, g := range []synth.Guard{
		guard.MaxCost(math.NaN()), guard.MaxTokens(0), guard.RateLimit(1, 0), guard.ForbidTools(), guard.AnyOf(), guard.NoPII(0), guard.NoPII(guard.Outgoing, "name"),
		guard.Together(rewrites, rewrites),
		guard.Together(synth.Guard{Name: "panics", On: synth.OnInput}),
	} {
		if _, err := (&synth.Agent{Model: synthtest.Script(), Guards: []synth.Guard{g}}).Run(t.Context(), address+" 192.0.2.1"); !errors.Is(err, synth.ErrConfig) {
			t.Errorf("%s: got %v", g.Name, err)
		}
	}
}

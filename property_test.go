package synth_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A shape is a random tree of steps.
type shape struct {
	effect   synth.Effect
	asks     bool
	fails    bool
	parallel bool
	runner   bool
	children []*shape
}

func randomShape(random *rand.Rand, depth int) *shape {
	if depth == 0 || depth < 3 && random.IntN(3) > 0 {
		effects := []synth.Effect{synth.Read, synth.Idempotent, synth.Write, synth.Write}
		return &shape{effect: effects[random.IntN(len(effects))], asks: random.IntN(8) == 0, fails: random.IntN(8) == 0}
	}
	s := &shape{effect: synth.Group, parallel: random.IntN(2) == 0, runner: random.IntN(2) == 0}
	for range 1 + random.IntN(4) {
		s.children = append(s.children, randomShape(random, depth-1))
	}
	return s
}

var errExpected = errors.New("expected failure")

// run takes the step, and returns a text that depends on every step below it.
func (s *shape) run(ctx context.Context, name string, ran *tally) (string, error) {
	switch {
	case s.asks:
		return synth.Ask[string](ctx, name, "Go on?")
	case s.runner:
		child := synth.Func(name, func(ctx context.Context, _ string) (string, error) { return s.runChildren(ctx, ran) })
		text, _, err := synth.RunAs[string](ctx, child, "")
		return text, err
	case s.effect == synth.Group:
		return synth.Step(ctx, name, func(ctx context.Context) (string, error) { return s.runChildren(ctx, ran) }, synth.Group)
	}
	text, err := synth.Step(ctx, name, func(ctx context.Context) (string, error) {
		if ran.add(synth.Info(ctx).Step); s.fails {
			return "", fmt.Errorf("wrapped: %w", errExpected)
		}
		return synth.Info(ctx).Step, nil
	}, s.effect)
	if errors.Is(err, errExpected) {
		return synth.Info(ctx).Step + "/" + name, nil
	}
	return text, err
}

func (s *shape) runChildren(ctx context.Context, ran *tally) (string, error) {
	texts, errs := make([]string, len(s.children)), make([]error, len(s.children))
	var running sync.WaitGroup
	for i, child := range s.children {
		step := func() { texts[i], errs[i] = child.run(ctx, "s"+strconv.Itoa(i), ran) }
		if s.parallel {
			running.Go(step)
		} else if step(); errs[i] != nil {
			break
		}
	}
	running.Wait()
	return "(" + strings.Join(texts, " ") + ")", errors.Join(errs...)
}

func eachStep(steps []*synth.Span, see func(*synth.Span)) {
	for _, step := range steps {
		see(step)
		eachStep(step.Steps, see)
	}
}

func TestRandomStepTreesSurviveCrashesAndInterruptions(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		tree := randomShape(random, 3)
		want := finishTree(t, seed, tree, func() int { return -1 })
		if got := finishTree(t, seed, tree, func() int { return 2 + random.IntN(12) }); got != want {
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, want)
		}
	}
}

// finishTree resumes until the run is done. Each attempt is stopped after lifetime records.
func finishTree(t *testing.T, seed uint64, tree *shape, lifetime func() int) string {
	var ran tally
	root := synth.Func("root", func(ctx context.Context, _ string) (string, error) { return tree.runChildren(ctx, &ran) })
	db := journal.NewMemory()
	var answers []synth.Answer
	finished := map[string]int{}
	for attempt := range 2000 {
		ctx, interrupt := context.WithCancel(t.Context())
		left := lifetime()
		store := fatefulStore{db, func(journal.Record) error {
			if left--; left == 0 && attempt%3 > 0 {
				return errors.New("crashed")
			} else if left == 0 {
				interrupt()
			}
			return nil
		}}
		res, err := root.Run(ctx, "go", synth.WithStore(store), synth.WithRunID("r"), synth.WithAnswers(answers...))
		if interrupt(); err != nil && left > 0 && !errors.Is(err, synth.ErrPaused) || errors.Is(err, synth.ErrDiverged) {
			t.Fatalf("seed %d: %v", seed, err)
		}
		stored, loadErr := synth.Load(t.Context(), db, "r")
		requireOK(t, loadErr)
		eachStep(stored.Steps, func(step *synth.Span) {
			count := ran.of(step.Key)
			if was, ok := finished[step.Key]; ok && count != was || step.Effect == synth.Write && count > 1 {
				t.Fatalf("seed %d: %s step %s ran %d times", seed, step.Effect, step.Key, count)
			}
			if !step.End.IsZero() {
				finished[step.Key] = count
			}
		})
		if err == nil {
			return res.Text
		}
		answers = nil
		for _, item := range stored.Pending {
			answer := synth.Answer{ID: item.ID, Action: synth.Reply, Value: item.Step}
			if item.Kind == "in_doubt" {
				answer.Action = synth.Settle
			}
			answers = append(answers, answer)
		}
	}
	t.Fatalf("seed %d: the run does not finish", seed)
	return ""
}

package synth_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// job makes a runnable function of body.
func job(body func(context.Context) error) *synth.Agent {
	return synth.Func("job", func(ctx context.Context, _ string) (string, error) { return "done", body(ctx) })
}

func give[T any](ctx context.Context, name string, value T, opts ...synth.StepOption) (T, error) {
	return synth.Step(ctx, name, func(context.Context) (T, error) { return value, nil }, opts...)
}

func pauseHere(ctx context.Context) error {
	_, err := synth.Ask[bool](ctx, "wait", "Go on?")
	return err
}

func TestValuesAndErrorsAreTheSameLiveAndReplayed(t *testing.T) {
	type record struct {
		Big  int64
		Text string
		Any  any
	}
	var seen []string
	runner := job(func(ctx context.Context) error {
		value, err := give(ctx, "value", record{math.MaxInt64, "a\x00b\xff", 9007199254740993})
		_, failed := synth.Step(ctx, "error", func(context.Context) (int, error) { return 0, fmt.Errorf("opening: %w", fs.ErrNotExist) })
		seen = append(seen, fmt.Sprintf("%#v %v %v %v", value, err, failed, errors.Is(failed, fs.ErrNotExist)))
		return pauseHere(ctx)
	})
	_, opts := durably()
	for range 2 {
		_, err := runner.Run(t.Context(), "go", opts...)
		requireKind(t, err, synth.ErrPaused)
	}
	if seen[0] != seen[1] || !strings.Contains(seen[0], "9007199254740993") || !strings.HasSuffix(seen[0], "true") {
		t.Errorf("live: %s\nreplayed: %s", seen[0], seen[1])
	}
}

func TestAResumeRetriesOnlyTheErrorThatEndedTheRun(t *testing.T) {
	var ran tally
	fail := func(ctx context.Context, name string) error {
		_, err := synth.Step(ctx, name, func(context.Context) (int, error) {
			if ran.add(name) == 1 {
				return 0, errors.New(name + " failed")
			}
			return 0, nil
		})
		return err
	}
	runner := job(func(ctx context.Context) error {
		_ = fail(ctx, "handled")
		return fail(ctx, "fatal")
	})
	_, opts := durably()
	if res, err := runner.Run(t.Context(), "go", opts...); err == nil || res.Status != journal.Failed || res.Error.Step != "job/fatal" {
		t.Fatalf("%+v, %v", res.Error, err)
	}
	_, err := runner.Run(t.Context(), "go", opts...)
	if requireOK(t, err); ran.of("handled") != 1 || ran.of("fatal") != 2 {
		t.Errorf("ran %v", ran.counts)
	}
}

func TestChangedCodeDiverges(t *testing.T) {
	spec := func(input int) synth.StepSpec { return synth.StepSpec{Input: input} }
	for name, changed := range map[string]func(context.Context) error{
		"type":    func(ctx context.Context) error { _, err := give(ctx, "pay", "seven", spec(1)); return err },
		"input":   func(ctx context.Context) error { _, err := give(ctx, "pay", 7, spec(2)); return err },
		"kind":    func(ctx context.Context) error { _, err := synth.Ask[int](ctx, "pay", "How much?"); return err },
		"renamed": func(ctx context.Context) error { _, err := give(ctx, "charge", 7, spec(1)); return err },
		"ignored": func(ctx context.Context) error { _, _ = give(ctx, "pay", "seven", spec(1)); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				original := job(func(ctx context.Context) error {
					_, err := give(ctx, "pay", 7, spec(1))
					return errors.Join(err, pauseHere(ctx))
				})
				_, opts := durably()
				paused, err := original.Run(t.Context(), "go", opts...)
				requireKind(t, err, synth.ErrPaused)
				_, err = job(changed).Run(t.Context(), "go", opts...)
				requireKind(t, err, synth.ErrDiverged)
				_, err = original.Run(t.Context(), "go", answering(opts, synth.Answer{ID: paused.Pending[0].ID, Action: synth.Approve})...)
				requireOK(t, err)
			})
		})
	}
}

func TestMisuseIsAConfigError(t *testing.T) {
	type hidden struct{ secret int }
	for want, body := range map[string]func(context.Context) error{
		"used twice": func(ctx context.Context) error { _, _ = give(ctx, "a", 1); _, err := give(ctx, "a", 2); return err },
		"secret":     func(ctx context.Context) error { _, err := give(ctx, "a", hidden{1}); return err },
		"outside":    func(context.Context) error { _, err := give(t.Context(), "a", 1); return err },
		"only a group can pause": func(ctx context.Context) error {
			_, err := synth.Step(ctx, "write", func(ctx context.Context) (int, error) { return 0, pauseHere(ctx) })
			return err
		},
	} {
		if _, err := job(body).Run(t.Context(), "go"); !errors.Is(err, synth.ErrConfig) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAWriteThatIsCutShortIsInDoubt(t *testing.T) {
	for name, cut := range map[string]func(context.Context) error{
		"timeout":          func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
		"declared":         func(context.Context) error { return fmt.Errorf("no reply: %w", synth.ErrInDoubt) },
		"panic":            func(context.Context) error { panic("half way") },
		"its own deadline": func(context.Context) error { return fmt.Errorf("posting: %w", context.DeadlineExceeded) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var keys []string
				runner := job(func(ctx context.Context) error {
					_, err := synth.Step(ctx, "pay", func(ctx context.Context) (int, error) {
						if keys = append(keys, synth.Info(ctx).IdempotencyKey); synth.Info(ctx).Attempt == 1 {
							return 0, cut(ctx)
						}
						return 1, nil
					}, synth.StepSpec{Timeout: time.Minute})
					return err
				})
				_, opts := durably()
				_, _ = runner.Run(t.Context(), "go", opts...)
				res, err := runner.Run(t.Context(), "go", opts...)
				if requireKind(t, err, synth.ErrPaused); len(keys) != 1 || res.Pending[0].Kind != "in_doubt" {
					t.Fatalf("%d attempts, pending %+v", len(keys), res.Pending)
				}
				_, err = runner.Run(t.Context(), "go", answering(opts, synth.Answer{ID: res.Pending[0].ID, Action: synth.Retry})...)
				if requireOK(t, err); len(keys) != 2 || keys[0] != keys[1] {
					t.Errorf("idempotency keys %v", keys)
				}
			})
		})
	}
}

func TestAPauseCannotBeSwallowed(t *testing.T) {
	res, err := job(func(ctx context.Context) error { _ = pauseHere(ctx); return nil }).Run(t.Context(), "go")
	if requireKind(t, err, synth.ErrPaused); res.Text != "" {
		t.Errorf("got the answer %q", res.Text)
	}
}

func TestQuestionsCheckAnswersAndKeepDeadlines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := synth.Func("job", func(ctx context.Context, _ string) (int, error) {
			first, err := synth.Ask[int](ctx, "first", "How many?")
			if err != nil {
				return 0, err
			}
			second, err := synth.Ask[int](ctx, "second", "And then?", synth.Question{Default: 2, Deadline: time.Hour})
			return first + second, err
		})
		db, opts := durably()
		res, _ := runner.Run(t.Context(), "go", opts...)
		answer := synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "many"}
		post := func() error {
			_, err := synth.Requeue(t.Context(), db, "r", answer)
			return err
		}
		owner, err := db.Claim(t.Context(), "r", nil) // while a run is held, answers wait in its inbox
		requireOK(t, err)
		requireKind(t, post(), synth.ErrConfig)
		answer.Value = "40"
		requireOK(t, post())
		requireOK(t, post())
		answer.Value = 41
		requireKind(t, post(), synth.ErrConflict)
		requireOK(t, owner.Release(t.Context()))

		_, err = synth.Resume(t.Context(), runner, "r", synth.WithStore(db))
		requireKind(t, err, synth.ErrPaused)
		time.Sleep(2 * time.Hour)
		if due, err := synth.List(t.Context(), db, journal.Query{Due: time.Now()}); err != nil || len(due) != 1 {
			t.Errorf("%d runs are due, %v", len(due), err)
		}
		if res, err = synth.Resume(t.Context(), runner, "r", synth.WithStore(db)); err != nil || res.Text != "42" {
			t.Errorf("got %q, %v", res.Text, err)
		}
	})
}

package synth_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

// step takes a step that counts its executions.
func (t *tally) step(ctx context.Context, name string, opts ...synth.StepOption) error {
	_, err := synth.Step(ctx, name, func(context.Context) (int, error) { return t.add(name), nil }, opts...)
	return err
}

// inOrder takes the steps one after another, and stops at the first error.
func inOrder(steps ...func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

func (t *tally) taking(name string, opts ...synth.StepOption) func(context.Context) error {
	return func(ctx context.Context) error { return t.step(ctx, name, opts...) }
}

func group(name string, steps ...func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := synth.Step(ctx, name, func(ctx context.Context) (int, error) { return 0, inOrder(steps...)(ctx) }, synth.Group)
		return err
	}
}

func together(steps ...func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		errs := make([]error, len(steps))
		var running sync.WaitGroup
		for i, step := range steps {
			running.Go(func() { errs[i] = step(ctx) })
		}
		running.Wait()
		return errors.Join(errs...)
	}
}

// cancelling is together, but the first error cancels the other steps.
func cancelling(steps ...func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		running, ctx := errgroup.WithContext(ctx)
		for _, step := range steps {
			running.Go(func() error { return step(ctx) })
		}
		return running.Wait()
	}
}

func approveAll(res *synth.Result) []synth.Answer {
	var answers []synth.Answer
	for _, item := range res.Pending {
		answers = append(answers, synth.Answer{ID: item.ID, Action: synth.Approve})
	}
	return answers
}

func TestARenamedOrMovedWriteDoesNotRunAgain(t *testing.T) {
	type code = func(context.Context) error
	for name, versions := range map[string]func(ran *tally) (before, after code){
		"idempotent": func(ran *tally) (code, code) {
			return inOrder(ran.taking("charge", synth.Idempotent), pauseHere), inOrder(ran.taking("charge-card", synth.Idempotent), pauseHere)
		},
		"after the question": func(ran *tally) (code, code) {
			return inOrder(ran.taking("charge"), pauseHere), inOrder(pauseHere, ran.taking("charge-card"))
		},
		"into a group": func(ran *tally) (code, code) {
			return inOrder(ran.taking("charge"), group("g", pauseHere)), group("g", pauseHere, ran.taking("charge-card"))
		},
		"out of a group": func(ran *tally) (code, code) {
			return group("g", ran.taking("charge"), pauseHere), inOrder(group("g", pauseHere), ran.taking("charge-card"))
		},
		"beside a question": func(ran *tally) (code, code) {
			return together(pauseHere, ran.taking("charge")), together(pauseHere, ran.taking("charge-card"))
		},
		"in an errgroup": func(ran *tally) (code, code) {
			return inOrder(cancelling(ran.taking("charge")), pauseHere), inOrder(cancelling(ran.taking("charge-card")), pauseHere)
		},
		"with its error ignored": func(ran *tally) (code, code) {
			return inOrder(ran.taking("charge"), pauseHere), func(ctx context.Context) error {
				if ran.step(ctx, "charge-card") != nil {
					_ = ran.step(ctx, "apologise")
				}
				return nil
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var ran tally
				before, after := versions(&ran)
				_, opts := durably()
				paused, err := job(before).Run(t.Context(), "go", opts...)
				requireKind(t, err, synth.ErrPaused)
				for range 2 { // trying again does not help
					_, err = job(after).Run(t.Context(), "go", answering(opts, approveAll(paused)...)...)
					requireKind(t, err, synth.ErrDiverged)
					if !strings.Contains(err.Error(), "/charge-card ") || !strings.HasSuffix(err.Error(), "/charge") {
						t.Errorf("the error does not name both steps: %v", err)
					}
				}
				_, err = job(before).Run(t.Context(), "go", opts...)
				if requireOK(t, err); len(ran.counts) != 1 || ran.of("charge") != 1 {
					t.Errorf("ran %v", ran.counts)
				}
			})
		})
	}
}

func TestUnchangedCodeResumesHoweverLateAGoroutineIs(t *testing.T) {
	for name, arrange := range map[string]func(...func(context.Context) error) func(context.Context) error{
		"waiting for all": together, "cancelling on an error": cancelling,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var ran tally
				delays := map[string]time.Duration{"second": time.Minute}
				late := func(name string) func(context.Context) error {
					return inOrder(func(ctx context.Context) error {
						select {
						case <-time.After(delays[name]):
							return nil
						case <-ctx.Done():
							return ctx.Err()
						}
					}, ran.taking(name))
				}
				runner := job(arrange(late("first"), late("second")))
				_, opts := durably()
				ctx, stop := context.WithTimeout(t.Context(), time.Second)
				defer stop()
				_, err := runner.Run(ctx, "go", opts...)
				requireKind(t, err, synth.ErrInterrupted)

				delays = map[string]time.Duration{"first": time.Hour}
				if name != "waiting for all" {
					delays["first"] = 5 * time.Second
				}
				_, err = runner.Run(t.Context(), "go", opts...)
				if requireOK(t, err); ran.of("first") != 1 || ran.of("second") != 1 {
					t.Errorf("ran %v", ran.counts)
				}
			})
		})
	}
}

func TestUnchangedCodeMayTakeAnotherPathAfterARetry(t *testing.T) {
	var ran tally
	runner := job(inOrder(func(ctx context.Context) error {
		_, err := synth.Step(ctx, "pay", func(context.Context) (int, error) {
			if ran.add("pay") == 1 {
				return 0, errors.New("the bank is down")
			}
			return 0, nil
		})
		if err != nil {
			return errors.Join(err, ran.step(ctx, "report-failure"))
		}
		return nil
	}, ran.taking("ship"), pauseHere, ran.taking("thank")))
	_, opts := durably()
	if _, err := runner.Run(t.Context(), "go", opts...); err == nil {
		t.Fatal("the first attempt did not fail")
	}
	paused, err := runner.Run(t.Context(), "go", opts...)
	requireKind(t, err, synth.ErrPaused)
	_, err = runner.Run(t.Context(), "go", answering(opts, approveAll(paused)...)...)
	if requireOK(t, err); fmt.Sprint(ran.counts) != "map[pay:2 report-failure:1 ship:1 thank:1]" {
		t.Errorf("ran %v", ran.counts)
	}
}

func TestApprovalsMayBeAnsweredInAnyOrder(t *testing.T) {
	for _, order := range [][]int{{2, 0, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {0, 2, 1}} {
		var calls tally
		pay := synth.NewTool("pay", "Pays.", func(ctx context.Context, _ anyArgs) (int, error) { return calls.add(synth.Info(ctx).Step), nil })
		agent, model := scriptedAgent([]synth.Tool{pay}, synthtest.Call("pay", nil).And("pay", nil).And("pay", nil), synthtest.Say("done"))
		agent.Permissions = askAlways
		turns := 0
		agent.Hooks.TurnStart = func(context.Context, int) { turns++ }
		_, opts := durably()
		res, err := agent.Run(t.Context(), "go", opts...)
		answers := approveAll(res)
		for _, next := range order {
			requireKind(t, err, synth.ErrPaused)
			res, err = agent.Run(t.Context(), "go", answering(opts, answers[next])...)
		}
		requireOK(t, err)
		if got := fmt.Sprint(res.ToolCalls[0].Result, res.ToolCalls[1].Result, res.ToolCalls[2].Result); got != "111" || model.Calls() != 2 || turns != 2 {
			t.Errorf("in the order %v: ran %v, with %d model calls and %d turns", order, calls.counts, model.Calls(), turns)
		}
	}
}

func TestARewordedQuestionIsAskedAgain(t *testing.T) {
	var paid []int
	refund := func(cents int) *synth.Agent {
		return job(func(ctx context.Context) error {
			if ok, err := synth.Ask[bool](ctx, "confirm", fmt.Sprintf("Refund %d?", cents)); !ok {
				return err
			}
			_, err := synth.Step(ctx, "pay", func(context.Context) (int, error) {
				paid = append(paid, cents)
				return 0, nil
			})
			return errors.Join(err, pauseHere(ctx))
		})
	}
	_, opts := durably()
	first, _ := refund(42).Run(t.Context(), "go", opts...)
	second, err := refund(4200).Run(t.Context(), "go", answering(opts, approveAll(first)...)...)
	requireKind(t, err, synth.ErrPaused)
	if len(paid) != 0 || len(second.Pending) != 1 || second.Pending[0].Prompt != "Refund 4200?" {
		t.Fatalf("paid %v, and asks %+v", paid, second.Pending)
	}
	_, err = refund(4200).Run(t.Context(), "go", answering(opts, approveAll(first)...)...)
	requireKind(t, err, synth.ErrNotFound)
	third, err := refund(4200).Run(t.Context(), "go", answering(opts, approveAll(second)...)...)
	requireKind(t, err, synth.ErrPaused)

	// A write has followed the answer, so the answer is history.
	res, err := refund(7).Run(t.Context(), "go", answering(opts, approveAll(third)...)...)
	if requireOK(t, err); res.Status != journal.Done || fmt.Sprint(paid) != "[4200]" {
		t.Errorf("%s, and paid %v", res.Status, paid)
	}
}

func TestStepOptionsAddUp(t *testing.T) {
	res, err := job(func(ctx context.Context) error {
		_, err := give(ctx, "look", 1, synth.Read, synth.StepSpec{Timeout: time.Minute}, synth.StepSpec{Kind: "lookup"})
		return err
	}).Run(t.Context(), "go")
	if requireOK(t, err); res.Steps[0].Effect != synth.Read || res.Steps[0].Kind != "lookup" {
		t.Errorf("got %+v", res.Steps[0])
	}
}

func TestAWriteThatLeavesItsPlaceDoesNotRunAgain(t *testing.T) {
	var ran tally
	charge := ran.taking("charge")
	inRead := func(name string) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := synth.Step(ctx, name, func(ctx context.Context) (int, error) { return 0, charge(ctx) }, synth.Read)
			return err
		}
	}
	separately := func(ctx context.Context) error {
		_, err := job(charge).Run(ctx, "go", synth.WithRunID("child"))
		return err
	}
	for name, versions := range map[string][2]func(context.Context) error{
		"out of a finished group": {inOrder(group("g", charge), pauseHere), inOrder(group("g"), pauseHere, charge)},
		"with a renamed read":     {inOrder(inRead("look"), pauseHere), inOrder(inRead("see"), pauseHere)},
		"into a separate run":     {inOrder(charge, pauseHere), inOrder(separately, pauseHere)},
	} {
		ran.counts = nil
		_, opts := durably()
		paused, _ := job(versions[0]).Run(t.Context(), "go", opts...)
		_, err := job(versions[1]).Run(t.Context(), "go", answering(opts, approveAll(paused)...)...)
		if ran.of("charge") != 1 || err == nil {
			t.Errorf("%s: %v, after %d writes", name, err, ran.of("charge"))
		}
	}

	// The same name inside a group and after it is no move.
	ran.counts = nil
	runner := job(inOrder(group("g", charge), pauseHere, charge))
	_, opts := durably()
	paused, _ := runner.Run(t.Context(), "go", opts...)
	_, err := runner.Run(t.Context(), "go", answering(opts, approveAll(paused)...)...)
	if requireOK(t, err); ran.of("charge") != 2 {
		t.Errorf("%d writes", ran.of("charge"))
	}
}

func TestAWriteThatRestsOnACancelledReadKeepsItsPath(t *testing.T) {
	var ran tally
	runner := job(inOrder(func(ctx context.Context) error {
		hurried, cancel := context.WithCancel(ctx)
		defer cancel()
		_, err := synth.Step(hurried, "quote", func(ctx context.Context) (int, error) {
			if ran.add("quote") == 1 {
				cancel()
			}
			return 1, ctx.Err()
		}, synth.Read)
		if err != nil {
			return ran.step(ctx, "buy-default")
		}
		return ran.step(ctx, "buy-quoted")
	}, pauseHere))
	_, opts := durably()
	paused, _ := runner.Run(t.Context(), "go", opts...)
	_, err := runner.Run(t.Context(), "go", answering(opts, approveAll(paused)...)...)
	if requireOK(t, err); fmt.Sprint(ran.counts) != "map[buy-default:1 quote:1]" {
		t.Errorf("ran %v", ran.counts)
	}
}

func TestPatchedCodeAddsAWriteForNewRunsOnly(t *testing.T) {
	var ran tally
	ask := func(name string) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := synth.Ask[bool](ctx, name, "Go on?")
			return err
		}
	}
	old := job(inOrder(ask("before"), ran.taking("pay"), ask("after"), ask("last")))
	patched := job(inOrder(ask("before"), func(ctx context.Context) error {
		if synth.Patched(ctx, "fraud-check") {
			return ran.step(ctx, "check")
		}
		return nil
	}, ran.taking("pay"), ask("after"), ask("last")))
	unpatched := job(inOrder(ask("before"), ran.taking("check"), ran.taking("pay"), ask("after"), ask("last")))
	for answered, checks := range []int{1, 0} {
		ran.counts = nil
		db, opts := durably()
		res, err := old.Run(t.Context(), "go", opts...)
		for range answered {
			res, err = old.Run(t.Context(), "go", answering(opts, approveAll(res)...)...)
		}
		requireOK(t, synth.CheckRun(t.Context(), patched, db, "r"))
		if err := synth.CheckRun(t.Context(), unpatched, db, "r"); errors.Is(err, synth.ErrDiverged) != (checks == 0) {
			t.Errorf("after %d answers, checking the unpatched code gave %v", answered, err)
		}
		for err != nil {
			requireKind(t, err, synth.ErrPaused)
			res, err = patched.Run(t.Context(), "go", answering(opts, approveAll(res)...)...)
		}
		if ran.of("check") != checks || ran.of("pay") != 1 {
			t.Errorf("after %d answers: ran %v", answered, ran.counts)
		}
	}
}

func TestCheckingARunFindsALostApprovalAndChangesNothing(t *testing.T) {
	var calls tally
	agent, model := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write), calls.tool("other", synth.Read)}, synthtest.Call("pay", nil), synthtest.Say("done"))
	agent.Permissions = askAlways
	db, opts := durably(synth.WithThread("t"))
	paused, _ := agent.Run(t.Context(), "go", opts...)
	queued, err := synth.Requeue(t.Context(), db, "r", approveAll(paused)...)
	requireOK(t, err)
	requireOK(t, synth.CheckRun(t.Context(), agent, db, "r"))
	agent.Tools = agent.Tools[1:]
	requireKind(t, synth.CheckRun(t.Context(), agent, db, "r"), synth.ErrDiverged)
	after, err := synth.Load(t.Context(), db, "r")
	if requireOK(t, err); len(after.Journal) != len(queued.Journal) || model.Calls() != 1 || calls.of("pay") != 0 {
		t.Errorf("%d more records, %d model calls, %d writes", len(after.Journal)-len(queued.Journal), model.Calls(), calls.of("pay"))
	}
}

func TestCheckingARunFindsASignalThatWouldBeLost(t *testing.T) {
	db, opts := durably()
	waiter := job(func(ctx context.Context) error {
		_, err := synth.Await[int](ctx, "parcel", 0)
		return err
	})
	_, err := waiter.Run(t.Context(), "go", opts...)
	requireKind(t, err, synth.ErrPaused)
	_, err = synth.SendSignal(t.Context(), db, "r", synth.Signal{Name: "parcel", Value: 1})
	requireOK(t, err)
	requireOK(t, synth.CheckRun(t.Context(), waiter, db, "r"))
	requireKind(t, synth.CheckRun(t.Context(), job(inOrder()), db, "r"), synth.ErrDiverged)
	readsFirst := job(func(ctx context.Context) error {
		if _, err := synth.Step(ctx, "look", func(context.Context) (int, error) { return 1, nil }, synth.Read); err != nil {
			return err
		}
		_, err := synth.Await[int](ctx, "parcel", 0)
		return err
	})
	requireOK(t, synth.CheckRun(t.Context(), readsFirst, db, "r"))
}

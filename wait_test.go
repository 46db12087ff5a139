package synth_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

const day = 24 * time.Hour

func signal(t *testing.T, db journal.Store, name, key string, value any) *synth.Result {
	t.Helper()
	time.Sleep(time.Second)
	res, err := synth.SendSignal(t.Context(), db, "r", synth.Signal{Name: name, Key: key, Value: value})
	requireOK(t, err)
	return res
}

func TestAShortSleepPassesInTheProcessAndALongOneWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := job(func(ctx context.Context) error {
			if err := synth.Sleep(ctx, "short", time.Minute); err != nil {
				return err
			}
			return synth.Sleep(ctx, "long", 3*day)
		})
		db, opts := durably()
		wake := time.Now().Add(3*day + time.Minute)
		for range 2 { // an early resume does not restart the sleep
			res, err := runner.Run(t.Context(), "go", opts...)
			requireKind(t, err, synth.ErrPaused)
			if res.Status != journal.Waiting || !res.Wake.Equal(wake) || len(res.Waits) != 1 || len(res.Pending) != 0 {
				t.Fatalf("%s until %v, for %+v", res.Status, res.Wake, res.Waits)
			}
			time.Sleep(2 * day)
		}
		if due, err := synth.List(t.Context(), db, journal.Query{Due: time.Now()}); err != nil || len(due) != 1 {
			t.Errorf("%d runs are due, %v", len(due), err)
		}
		_, err := runner.Run(t.Context(), "go", opts...)
		requireOK(t, err)
	})
}

func TestSignalsAreTakenInOrderOncePerKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type parcel struct{ Weight int }
		runner := synth.Func("job", func(ctx context.Context, _ string) (weights []int, _ error) {
			for {
				got, err := synth.Await[parcel](ctx, "parcel", 14*day)
				if errors.Is(err, synth.ErrTimeout) {
					return weights, nil
				} else if err != nil {
					return nil, err
				}
				weights = append(weights, got.Weight)
			}
		})
		db, opts := durably()
		_, err := synth.Enqueue(t.Context(), runner, "go", opts...)
		requireOK(t, err)
		signal(t, db, "parcel", "z", anyArgs{"weight": 1, "colour": "red"})
		signal(t, db, "parcel", "", "not a parcel")
		signal(t, db, "parcel", "a", parcel{2})
		_, err = runner.Run(t.Context(), "go", opts...)
		requireKind(t, err, synth.ErrPaused)
		if res := signal(t, db, "parcel", "z", parcel{9}); res.Status != journal.Waiting {
			t.Errorf("a repeated signal left the run %s", res.Status)
		}
		if res := signal(t, db, "parcel", "", parcel{3}); res.Status != journal.Queued {
			t.Errorf("an awaited signal left the run %s", res.Status)
		}
		_, _ = runner.Run(t.Context(), "go", opts...)
		time.Sleep(15 * day)
		res, err := runner.Run(t.Context(), "go", opts...)
		if requireOK(t, err); res.Text != "[1,2,3]" {
			t.Errorf("got %s", res.Text)
		}
		signal(t, db, "parcel", "a", parcel{2})
		_, err = synth.SendSignal(t.Context(), db, "r", synth.Signal{Name: "parcel"})
		requireKind(t, err, synth.ErrConflict)
	})
}

func TestASignalEndsAWaitThatPassesInTheProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, opts := durably()
		go signal(t, db, "go", "", "now")
		began := time.Now()
		res, err := synth.Func("job", func(ctx context.Context, _ string) (string, error) {
			return synth.Await[string](ctx, "go", time.Minute)
		}).Run(t.Context(), "", opts...)
		if requireOK(t, err); res.Text != "now" || time.Since(began) != time.Second {
			t.Errorf("got %q after %v", res.Text, time.Since(began))
		}
	})
}

func TestSilenceCanBeToldFromANoAndAnAnswerMayNameItsStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := synth.Func("job", func(ctx context.Context, _ string) (string, error) {
			limited := synth.Question{Deadline: day, ErrorAtDeadline: true}
			first, err := synth.Ask[bool](ctx, "first", "Go on?", limited)
			if err != nil {
				return "", err
			}
			_, err = synth.Ask[bool](ctx, "second", "Go on?", limited)
			return fmt.Sprint(first, errors.Is(err, synth.ErrTimeout)), nil
		})
		_, opts := durably()
		_, _ = runner.Run(t.Context(), "go", opts...)
		no := synth.Answer{ID: "first", Action: synth.Reject}
		_, err := runner.Run(t.Context(), "go", answering(opts, no)...)
		requireKind(t, err, synth.ErrPaused)
		time.Sleep(2 * day)
		res, err := runner.Run(t.Context(), "go", answering(opts, no)...)
		if requireOK(t, err); res.Text != "false true" {
			t.Errorf("got %q", res.Text)
		}
	})
}

func TestARetryPolicysDelaysAreDurable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		var tries []time.Duration
		keys := map[string]bool{}
		runner := job(func(ctx context.Context) error {
			_, err := synth.Step(ctx, "call", func(ctx context.Context) (int, error) {
				tries, keys[synth.Info(ctx).IdempotencyKey] = append(tries, time.Since(began)), true
				return 0, errors.New("down")
			}, synth.RetryPolicy{Tries: 4, Delay: 40 * time.Second, MaxDelay: 2 * time.Minute})
			return err
		})
		_, opts := durably()
		res, err := runner.Run(t.Context(), "go", opts...)
		for errors.Is(err, synth.ErrPaused) {
			time.Sleep(time.Until(res.Wake))
			res, err = runner.Run(t.Context(), "go", opts...)
		}
		if res.Status != journal.Failed || fmt.Sprint(tries) != "[0s 40s 2m0s 4m0s]" || len(keys) != 1 {
			t.Errorf("%s after tries at %v, with %d keys", res.Status, tries, len(keys))
		}
	})
}

func TestUnderAWorkerAnOutageIsWaitedOut(t *testing.T) {
	for outage, want := range map[time.Duration]journal.Status{2 * time.Minute: journal.Done, 2 * time.Hour: journal.Failed} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			agent := &synth.Agent{Model: synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
				if time.Since(began) < outage {
					return synthtest.Fail(llm.ErrOverloaded)
				}
				return synthtest.Say("back")
			})}
			_, opts := durably(synth.WithWorker(synth.Worker{}))
			res, err := agent.Run(t.Context(), "go", opts...)
			for errors.Is(err, synth.ErrPaused) {
				if delay := time.Until(res.Wake); res.Status != journal.Waiting || res.Error.Kind != llm.ErrOverloaded || delay <= 0 || delay > time.Minute {
					t.Fatalf("%s for %v: %v", res.Status, delay, res.Error)
				}
				time.Sleep(time.Until(res.Wake))
				res, err = agent.Run(t.Context(), "go", opts...)
			}
			if took := time.Since(began); res.Status != want || took > min(outage, time.Hour)+2*time.Minute {
				t.Errorf("%s after %v of an outage of %v", res.Status, took, outage)
			}
		})
	}
}

// lasting returns a write that takes d, unless its context ends first.
func (t *tally) lasting(name string, d time.Duration) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := synth.Step(ctx, name, func(ctx context.Context) (int, error) {
			select {
			case <-time.After(d):
				return t.add(name), nil
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		})
		return err
	}
}

func TestAnOpenWriteGetsTimeToFinishOrElseReachesAPerson(t *testing.T) {
	for takes, inDoubt := range map[time.Duration]int{5 * time.Second: 0, time.Minute: 1} {
		synctest.Test(t, func(t *testing.T) {
			var ran tally
			db, opts := durably()
			time.AfterFunc(time.Second, func() { requireOK(t, synth.Cancel(t.Context(), db, "r")) })
			res, err := job(inOrder(ran.lasting("pay", takes), ran.taking("next"))).Run(t.Context(), "go", opts...)
			requireKind(t, err, synth.ErrCancelled)
			doubted := func() int {
				runs, err := synth.List(t.Context(), db, journal.Query{Labels: map[string]string{synth.InDoubtLabel: "true"}})
				requireOK(t, err)
				return len(runs)
			}
			if len(res.Pending) != inDoubt || doubted() != inDoubt || ran.of("pay") != 1-inDoubt || ran.of("next") != 0 {
				t.Fatalf("a write of %v: ran %v, and %+v is pending", takes, ran.counts, res.Pending)
			}
			if inDoubt > 0 {
				_, err = synth.Requeue(t.Context(), db, "r", synth.Answer{ID: res.Pending[0].ID, Action: synth.Retry})
				requireKind(t, err, synth.ErrConflict)
				res, err = synth.Requeue(t.Context(), db, "r", synth.Answer{ID: res.Pending[0].ID, Action: synth.Settle, Value: 1})
				if requireOK(t, err); len(res.Pending)+doubted() != 0 || res.Status != journal.Cancelled {
					t.Errorf("%s, and %+v is pending", res.Status, res.Pending)
				}
			}
		})
	}
}

func TestADrainingWorkerFinishesOpenWritesAndStartsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran tally
		draining := make(chan struct{})
		time.AfterFunc(time.Second, func() { close(draining) })
		runner := job(together(ran.lasting("slow", 20*time.Second), inOrder(ran.lasting("quick", 2*time.Second), ran.taking("next"))))
		_, opts := durably()
		res, err := runner.Run(t.Context(), "go", append(opts, synth.WithWorker(synth.Worker{Draining: draining}))...)
		if requireKind(t, err, synth.ErrInterrupted); fmt.Sprint(ran.counts) != "map[quick:1 slow:1]" || res.Status != journal.Interrupted {
			t.Fatalf("%s, and ran %v", res.Status, ran.counts)
		}
		_, err = runner.Run(t.Context(), "go", opts...)
		requireOK(t, err)
	})
}

func TestNoSignalOrUndoIsLostOrDoubledByKills(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kills := 0
		for seed := uint64(0); kills < 1000; seed++ {
			kills += bookAndUndoThroughKills(t, seed)
		}
	})
}

// bookAndUndoThroughKills books what five signals name, and then undoes that. It returns how often the run was killed.
func bookAndUndoThroughKills(t *testing.T, seed uint64) (kills int) {
	random := rand.New(rand.NewPCG(seed, 5))
	var world []string
	runner := job(func(ctx context.Context) error {
		for range 5 {
			seat, err := synth.Await[string](ctx, "seat", 0)
			if err != nil {
				return err
			}
			_, err = synth.Step(ctx, synth.UniqueName(ctx, "book"), func(context.Context) (string, error) {
				world = append(world, "+"+seat)
				return seat, nil
			}, synth.Undo(func(_ context.Context, seat string) error {
				world = append(world, "-"+seat)
				return nil
			}))
			if err != nil {
				return err
			}
		}
		return nil
	})
	db, opts := durably()
	_, err := synth.Enqueue(t.Context(), runner, "go", opts...)
	requireOK(t, err)
	dying := func() journal.Store {
		left := 1 + random.IntN(6)
		return fatefulStore{db, func(journal.Record) error {
			left--
			if left == 0 {
				kills++
				return errors.New("killed")
			}
			return nil
		}}
	}
	for sent := 0; ; {
		res, err := synth.Load(t.Context(), db, "r")
		requireOK(t, err)
		var answers []synth.Answer
		for _, item := range res.Pending { // a kill comes after a start is stored, so before the effect
			answers = append(answers, synth.Answer{ID: item.ID, Action: synth.Retry})
		}
		switch seat := fmt.Sprint(sent); {
		case res.Status == journal.Undone:
			if want := []string{"+0", "+1", "+2", "+3", "+4", "-4", "-3", "-2", "-1", "-0"}; !slices.Equal(world, want) || len(res.Leftovers) > 0 {
				t.Fatalf("seed %d: the world saw %v, and %v is left", seed, world, res.Leftovers)
			}
			return kills
		case res.Status == journal.Done:
			_, _ = synth.QueueUndo(t.Context(), dying(), "r")
		case sent < 5 && random.IntN(2) == 0:
			time.Sleep(time.Second)
			if _, err := synth.SendSignal(t.Context(), dying(), "r", synth.Signal{Name: "seat", Key: seat, Value: seat}); err == nil {
				sent++
			}
		default:
			_, _ = synth.Resume(t.Context(), runner, "r", synth.WithStore(dying()), synth.WithAnswers(answers...))
		}
	}
}

func TestAShortSleepIsNotActiveTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := job(func(ctx context.Context) error { return synth.Sleep(ctx, "nap", 30*time.Second) })
		runner.Limits.Timeout = 2 * time.Second
		_, err := runner.Run(t.Context(), "go")
		requireOK(t, err)
	})
}

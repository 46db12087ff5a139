package eval_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

var returns = synth.Func("returns", func(ctx context.Context, _ string) (string, error) {
	return synth.Await[string](ctx, "parcel", 0)
})

// desk does to the return "return-17", on the thread "ann", what its input says.
var desk = synth.Func("desk", func(ctx context.Context, action string) (string, error) {
	return synth.Step(ctx, "act", func(ctx context.Context) (string, error) {
		db, id := synth.Info(ctx).Store, "return-17"
		var err error
		switch action {
		case "start":
			_, err = synth.Enqueue(ctx, returns, "17", synth.WithStore(db), synth.WithRunID(id), synth.WithThread("ann"),
				synth.WithLabels(map[string]string{"eval": "mine"}))
		case "start unnamed":
			var res *synth.Result
			if res, err = synth.Enqueue(ctx, returns, "17", synth.WithStore(db)); err == nil {
				id = res.RunID
			}
		case "signal":
			_, err = synth.SendSignal(ctx, db, id, synth.Signal{Name: "parcel", Value: "here"})
		case "resume":
			_, err = synth.Resume(ctx, returns, id)
		case "cancel":
			err = synth.Cancel(ctx, db, id)
		case "thread":
			_, err = memory.Threads{Store: db}.Get(ctx, "ann")
		case "list":
			runs, err := synth.List(ctx, db, journal.Query{Name: "returns"})
			return fmt.Sprint(len(runs), " runs"), err
		}
		if errors.Is(err, synth.ErrNotFound) {
			return "unknown", nil
		}
		if err != nil {
			return "", err
		}
		res, err := synth.Load(ctx, db, id)
		if err != nil {
			return "", err
		}
		return string(res.Status), nil
	}, synth.Idempotent)
})

func unfinishedIn(t *testing.T, db journal.Store) []*synth.Result {
	t.Helper()
	runs, err := synth.List(t.Context(), db, journal.Query{Status: []journal.Status{journal.Queued, journal.Interrupted, journal.Paused, journal.Waiting}})
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestAnEvalTakesNoRealIDAndLeavesNoRunToDrive(t *testing.T) {
	db := journal.NewMemory()
	suite := eval.Suite{Store: db, ID: "same", Repeat: 2, Cases: []eval.Case{
		{Input: "start", Expected: "queued"},
		{Input: "start unnamed", Expected: "queued"},
		{Turns: []eval.Case{
			{Input: "start", Expected: "queued"}, {Input: "thread", Expected: "queued"}, {Input: "list", Expected: "1 runs"},
			{Input: "signal", Expected: "queued"}, {Input: "resume", Expected: "done"},
		}},
	}}
	for range 2 {
		if report, err := suite.Run(t.Context(), desk); err != nil || report.Failed > 0 {
			t.Fatal(report, err)
		}
	}
	if left := unfinishedIn(t, db); len(left) > 0 {
		t.Errorf("%s is left %s", left[0].RunID, left[0].Status)
	}
	if started, _ := synth.List(t.Context(), db, journal.Query{Name: "returns", Labels: map[string]string{"eval": "same"}}); len(started) != 6 {
		t.Errorf("%d separate runs have the eval's label", len(started))
	}
	if res, err := desk.Run(t.Context(), "start", synth.WithStore(db)); err != nil || res.Text != "queued" {
		t.Errorf("the real return is %+v, %v", res, err)
	}
}

func TestAnEvalReachesNoRealRun(t *testing.T) {
	db := journal.NewMemory()
	if _, err := desk.Run(t.Context(), "start", synth.WithStore(db)); err != nil {
		t.Fatal(err)
	}
	before, _ := db.Head(t.Context(), "return-17")
	suite := eval.Suite{Store: db, Cases: []eval.Case{{Input: "list", Expected: "0 runs"}, {Input: "start", Expected: "queued"}}}
	for _, action := range []string{"signal", "resume", "cancel", "thread"} {
		suite.Cases = append(suite.Cases, eval.Case{Input: action, Expected: "unknown"})
	}
	suite.Test(t, desk)
	if after, _ := db.Head(t.Context(), "return-17"); after.Seq != before.Seq || after.Status != journal.Queued {
		t.Errorf("the real return became %+v", after)
	}
}

func TestAnEvalThatIsGivenUpCancelsOnlyItsOwnRuns(t *testing.T) {
	db := journal.NewMemory()
	for _, name := range []string{"A", "B"} {
		ctx, interrupt := context.WithCancel(t.Context())
		suite := eval.Suite{Name: name, ID: "7", Store: db, Cases: []eval.Case{{Input: "start", Expected: "queued"}}}
		_, err := suite.RunWith(ctx, func(ctx context.Context, trial eval.Trial) (*synth.Result, error) {
			defer interrupt()
			return desk.Run(ctx, trial.Input, synth.WithStore(db), synth.WithRunID(trial.RunID), synth.WithLabels(trial.Labels))
		})
		if !errors.Is(err, synth.ErrInterrupted) {
			t.Fatal(err)
		}
	}
	err := eval.Suite{Name: "A", ID: "7", Store: db}.CancelRuns(t.Context())
	if left := unfinishedIn(t, db); err != nil || len(left) != 1 {
		t.Errorf("%d runs are left, %v", len(left), err)
	}
}

// separately runs r as a separate run.
func separately(name string, r synth.Runner) *synth.Agent {
	return synth.Func(name, func(ctx context.Context, input string) (string, error) {
		res, err := synth.Run(ctx, r, input, synth.WithRunID(name))
		if err != nil {
			return "", err
		}
		return res.Text, nil
	})
}

func TestACaseAnswersASeparateRunThatItWaitsOn(t *testing.T) {
	var refunds atomic.Int64
	delegate := synth.NewTool("delegate", "Delegate.", func(ctx context.Context, _ struct{}) (string, error) {
		_, err := cashier(&refunds).Run(ctx, "go", synth.WithRunID("cashier"))
		return "delegated", synth.Fatal(err)
	})
	for _, runner := range []*synth.Agent{
		separately("direct", cashier(&refunds)),
		separately("nested", separately("middle", cashier(&refunds))),
		{Name: "by tool", Tools: []synth.Tool{delegate}, Model: synthtest.Script(synthtest.Call("delegate", nil), synthtest.Say("Handled."))},
	} {
		for _, c := range []struct {
			keys, failure string
			refunds       int64
		}{
			{"person_answers: [{to: refund, action: approve}, reject], expected: Handled", "", 1},
			{"person_answers: approve", `paused for the approval "refund"`, 1},
			{"status: paused", "", 0},
		} {
			refunds.Store(0)
			suite := eval.Suite{Cases: casesIn(t, "- {input: Refund both., "+c.keys+"}"), Store: journal.NewMemory(), ID: "same"}
			for range 2 { // the second time, the runs are stored
				report, err := suite.Run(t.Context(), runner)
				if err != nil {
					t.Fatal(err)
				}
				got := report.Cases[0]
				if got.Passed != (c.failure == "") || !strings.Contains(got.Failure(), c.failure) || refunds.Load() != c.refunds || len(unfinishedIn(t, suite.Store)) > 0 {
					t.Errorf("%s, %s: %d refunds, and %q", runner.Name, c.keys, refunds.Load(), got.Failure())
				}
			}
		}
	}
	approve := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		return synth.Answer{Action: synth.Approve}, nil
	})
	eval.Suite{Cases: []eval.Case{{Input: "Go.", Expected: "Handled"}}, Options: []synth.Option{approve}}.Test(t, separately("direct", cashier(&refunds)))
}

func TestACaseIsToldOfASeparateRunThatItsRunDidNotWaitOn(t *testing.T) {
	careless := synth.Func("careless", func(ctx context.Context, _ string) (string, error) {
		_, _ = cashier(new(atomic.Int64)).Run(ctx, "go", synth.WithRunID("cashier"))
		return "Handled.", nil
	})
	suite := eval.Suite{Store: journal.NewMemory(), Cases: casesIn(t, "- {input: Go., person_answers: approve}")}
	report, err := suite.Run(t.Context(), careless)
	if err != nil || !strings.Contains(report.String(), "did not wait") || len(unfinishedIn(t, suite.Store)) > 0 {
		t.Error(report, err)
	}
}

func TestAPersonCannotAnswerASeparateRunThroughItsCase(t *testing.T) {
	var refunds atomic.Int64
	suite := eval.Suite{Store: journal.NewMemory(), Cases: []eval.Case{{Input: "Go.", Status: journal.Paused}}}
	suite.Cancel = func(context.Context, string) error { return nil } // as if the eval had been killed
	res := suite.Test(t, separately("direct", cashier(&refunds))).Cases[0].Result
	if _, err := synth.Requeue(t.Context(), suite.Store, res.RunID, synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}); !errors.Is(err, synth.ErrConflict) {
		t.Error(err)
	}
	child := unfinishedIn(t, suite.Store)[0]
	_, err := synth.Requeue(t.Context(), suite.Store, child.RunID, synth.Answer{ID: child.Pending[0].ID, Action: synth.Approve})
	if !errors.Is(err, synth.ErrConflict) || !strings.Contains(synth.AsError(err).Suggestion, "only queued") {
		t.Error(err)
	}
}

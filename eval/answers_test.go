package eval_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

// cashier needs approval for each of two refunds.
func cashier(refunds *atomic.Int64) *synth.Agent {
	refund := synth.NewTool("refund", "Refund.", func(context.Context, map[string]int) (int64, error) { return refunds.Add(1), nil })
	return &synth.Agent{
		Tools:       []synth.Tool{refund},
		Model:       synthtest.Script(synthtest.Call("refund", map[string]int{"order": 1}), synthtest.Call("refund", map[string]int{"order": 2}), synthtest.Say("Handled.")),
		Permissions: func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} },
	}
}

func TestACaseAnswersForThePersonAndLeavesNothingToApprove(t *testing.T) {
	for _, c := range []struct {
		keys, failure string
		refunds       int64
	}{
		{"person_answers: [approve, Reject], expected: Handled", "", 1},
		{"person_answers: [{to: refund, action: approve}, approve]", "", 2},
		{"person_answers: approve", `paused for the approval "refund"`, 1},
		{"person_answers: [reject, reject, approve]", "did not ask for answer 3", 0},
		{"person_answers: [{to: other, action: approve}]", "did not ask for answer 1", 0},
		{"person_answers: aprove", "answer 1 does not fit", 0},
		{"status: paused", "", 0},
	} {
		cases, err := eval.Read(strings.NewReader("- {input: Refund both., "+c.keys+"}"), "yaml")
		if err != nil {
			t.Fatal(err)
		}
		var refunds atomic.Int64
		suite := eval.Suite{Cases: cases, Store: journal.NewMemory(), ID: "same"}
		for range 2 { // the second time, the runs are stored
			report, err := suite.Run(t.Context(), cashier(&refunds))
			if err != nil {
				t.Fatal(err)
			}
			got := report.Cases[0]
			if got.Passed != (c.failure == "") || !strings.Contains(got.Failure(), c.failure) || refunds.Load() != c.refunds {
				t.Errorf("%s: %d refunds, and %q", c.keys, refunds.Load(), got.Failure())
			}
			if live, _ := synth.List(t.Context(), suite.Store, journal.Query{Status: []journal.Status{journal.Paused}}); len(live) > 0 {
				t.Errorf("%s left a paused run", c.keys)
			}
		}
	}
}

func TestAnInterruptedCaseGoesOnWithItsNextAnswer(t *testing.T) {
	var refunds atomic.Int64
	agent := cashier(&refunds)
	suite := eval.Suite{Store: journal.NewMemory(), ID: "same", Cases: []eval.Case{
		{Input: "Refund both.", Answers: []eval.Answer{{Action: synth.Approve}, {Action: synth.Reject}}},
	}}
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := suite.RunWith(ctx, func(ctx context.Context, trial eval.Trial) (*synth.Result, error) {
		defer interrupt()
		return agent.Run(ctx, trial.Input, synth.WithStore(suite.Store), synth.WithRunID(trial.RunID), synth.WithLabels(trial.Labels))
	})
	if live, _ := synth.List(t.Context(), suite.Store, journal.Query{Status: []journal.Status{journal.Paused}}); err == nil || len(live) > 0 {
		t.Fatalf("%v, with %d paused runs", err, len(live))
	}
	if report := suite.Test(t, agent); report.Passed != 1 || refunds.Load() != 1 {
		t.Errorf("%d refunds", refunds.Load())
	}
}

func TestARunThatWaitsOrIsInDoubtIsScoredTheSameOnceCancelled(t *testing.T) {
	worker := synth.Func("worker", func(ctx context.Context, task string) (string, error) {
		if task == "wait" {
			return synth.Await[string](ctx, "parcel", 0)
		}
		return synth.Step(ctx, "pay", func(context.Context) (string, error) { return "", synth.ErrInDoubt })
	})
	undoing := *worker
	undoing.UndoOnFailure = true
	for _, agent := range []*synth.Agent{worker, &undoing} {
		suite := eval.Suite{Store: journal.NewMemory(), ID: "same", Cases: []eval.Case{{Input: "wait", Status: journal.Waiting}, {Input: "pay", Status: journal.Done}}}
		for range 2 {
			report, err := suite.Run(t.Context(), agent)
			if advice := report.Cases[1].Failure(); err != nil || !report.Cases[0].Passed || !strings.Contains(advice, "--settle") {
				t.Fatal(report, err)
			}
		}
	}
}

func TestASuitesApproverMayAnswer(t *testing.T) {
	var refunds atomic.Int64
	approve := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		return synth.Answer{Action: synth.Approve}, nil
	})
	eval.Suite{Cases: []eval.Case{{Input: "Refund both.", Expected: "Handled"}}, Options: []synth.Option{approve}}.Test(t, cashier(&refunds))
}

func TestAQuestionIsAnsweredWithoutAStore(t *testing.T) {
	asker := synth.Func("asker", func(ctx context.Context, _ string) (string, error) {
		seats, err := synth.Ask[int](ctx, "seats", "How many?")
		return fmt.Sprint(seats, " seats"), err
	})
	eval.Suite{Cases: []eval.Case{{Input: "Book.", Expected: "3 seats", Answers: []eval.Answer{{To: "seats", Value: 3}}}}}.Test(t, asker)
}

func TestAnswersSurviveEveryFormat(t *testing.T) {
	cases, err := eval.Read(strings.NewReader("input;Person answers\nBook.;\"Approve\nOslo, Norway\"\n"), "csv")
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"csv", "json", "yaml"} {
		var file bytes.Buffer
		if err := eval.Write(&file, format, cases); err != nil {
			t.Fatal(err)
		}
		again, err := eval.Read(&file, format)
		if err != nil || string(strictjson.Must(again[0].Answers)) != `[{"action":"approve"},{"value":"Oslo, Norway"}]` {
			t.Errorf("%s: %+v, %v", format, again, err)
		}
	}
	if _, err := eval.Read(strings.NewReader("- {input: x, person_answers: {actoin: approve}}"), "yaml"); err == nil || !strings.Contains(err.Error(), "actoin") {
		t.Error(err)
	}
}

func TestADatasetNamesItsAgentAndJudge(t *testing.T) {
	got, err := eval.ReadDataset(strings.NewReader("agent: support\njudge: test\ncases: [{input: a, expected: b}]"), "yaml")
	if err != nil || got.Agent != "support" || got.Judge != "test" || len(got.Cases) != 1 {
		t.Errorf("%+v, %v", got, err)
	}
	got, err = eval.ReadDataset(strings.NewReader(`[{"input": "a", "expected": "b", "judge": "a column"}]`), "json")
	if err != nil || got.Judge != "" {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestCasesThatBeginAlikeKeepTheirOwnBaselines(t *testing.T) {
	echo := synth.Func("echo", func(_ context.Context, input string) (string, error) { return input, nil })
	start := strings.Repeat("The same long opening. ", 4)
	good, bad := eval.Case{Input: start + "yes", Expected: "yes"}, eval.Case{Input: start + "no", Expected: "yes"}
	baseline, _ := eval.Suite{Cases: []eval.Case{good, bad}}.Run(t.Context(), echo)
	if report, _ := (eval.Suite{Cases: []eval.Case{bad, good}, Baseline: baseline}).Run(t.Context(), echo); len(report.Regressions) != 0 {
		t.Error(report.Regressions)
	}
	good.Expected = "maybe"
	if report, _ := (eval.Suite{Cases: []eval.Case{bad, good}, Baseline: baseline}).Run(t.Context(), echo); len(report.Regressions) != 1 {
		t.Error(report.Regressions)
	}
}

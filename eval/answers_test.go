package eval_test

import (
	"bytes"
	"context"
	"errors"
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
		{"person_answers: [{to: other, action: approve}]", `answer 1 is for "other", but the run is paused for the approval "refund"`, 0},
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

func casesIn(t *testing.T, yaml string) []eval.Case {
	t.Helper()
	cases, err := eval.Read(strings.NewReader(yaml), "yaml")
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestTheTerminalShowsWhatIsWrongWithAnAnswer(t *testing.T) {
	for answers, cause := range map[string]string{
		"yes":                                   `write approve or reject, not "yes"`,
		"approved":                              `write approve or reject, not "approved"`,
		"{to: pay, action: approve}":            `answer 1 is for "pay", but the run is paused for the approval "refund"`,
		"{action: approve, value: {order: no}}": "the edited arguments for refund",
	} {
		report, err := eval.Suite{Cases: casesIn(t, "- {input: Go., person_answers: "+answers+"}")}.Run(t.Context(), cashier(new(atomic.Int64)))
		if shown := report.String(); err != nil || !strings.Contains(shown, cause) || strings.Contains(shown, "say what the person answers") {
			t.Error(answers, shown, err)
		}
	}
}

var postman = synth.Func("postman", func(ctx context.Context, input string) (string, error) {
	switch input {
	case "hi":
		return input, nil
	case "fail":
		return "", errors.New("no post today")
	}
	return synth.Ask[string](ctx, "postcode", "Where to?")
})

func TestANumberInAFileAnswersAQuestionForText(t *testing.T) {
	for _, postcode := range []string{"12345", "01234", "1.50", "true"} {
		eval.Suite{Cases: casesIn(t, "- {input: Send., person_answers: "+postcode+", exact: '"+postcode+"'}")}.Test(t, postman)
	}
}

func TestTheKeyAnswersIsRefused(t *testing.T) {
	_, err := eval.Read(strings.NewReader("- {input: x, answers: approve, status: done}"), "yaml")
	if err == nil || !strings.Contains(synth.AsError(err).Suggestion, "person_answers") {
		t.Error(err)
	}
}

func TestAScenarioGoesOnAfterATurnThatStopsAsExpected(t *testing.T) {
	suite := eval.Suite{Store: journal.NewMemory(), ID: "same", Cases: casesIn(t, `
- turns: [{input: Send., status: paused}, {input: hi, expected: hi}]
- turns: [{input: fail, status: failed}, {input: hi, expected: hi}]`)}
	for range 2 { // the second time, the runs are stored
		if report, err := suite.Run(t.Context(), postman); err != nil || report.Passed != 2 || len(report.Cases[0].Turns) != 2 {
			t.Fatal(report, err)
		}
	}
}

func TestACaseFromARunHasWhatThePersonAnswered(t *testing.T) {
	for agent, answers := range map[*synth.Agent][]synth.Answer{
		cashier(new(atomic.Int64)): {{Action: synth.Approve, Value: map[string]int{"order": 9}}, {Action: synth.Reject, Value: "too late"}},
		postman:                    {{Action: synth.Reply, Value: "01234"}},
	} {
		db, asked := journal.NewMemory(), 0
		_, err := agent.Run(t.Context(), "Go.", synth.WithStore(db), synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
			asked++
			return answers[asked-1], nil
		}))
		cases, listErr := eval.FromRuns(t.Context(), db, eval.Selection{})
		var file bytes.Buffer
		if err := errors.Join(err, listErr, eval.Write(&file, "yaml", cases)); err != nil {
			t.Fatal(err)
		}
		if given := casesIn(t, file.String())[0].Answers; len(given) > 0 {
			t.Errorf("the case would answer %v, which nobody chose for an eval", given)
		}
		cases = casesIn(t, strings.Replace(file.String(), "synth_answered", "person_answers", 1))
		for i, answer := range answers {
			if !strictjson.Equal(strictjson.Must(cases[0].Answers[i].Value), strictjson.Must(answer.Value)) {
				t.Error(file.String())
			}
		}
		eval.Suite{Cases: cases}.Test(t, agent)
	}
}

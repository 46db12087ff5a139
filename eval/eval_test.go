package eval_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func Example() {
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("It is Oslo."))}
	report, err := eval.Suite{Cases: []eval.Case{
		{Input: "What is the capital of Norway?", Expected: "oslo"},
		{Input: "And of Sweden?", Expected: "Stockholm"},
	}}.Run(context.Background(), agent)
	fmt.Println(report.Score, report.Cases[1].Failure(), err)
	// Output: 0.5 ✗ contains: the answer lacks "Stockholm" <nil>
}

// echo repeats its input, or calls the tool that the input names.
func echo() (*synth.Agent, *synthtest.Model) {
	model := synthtest.Script()
	model.About.Price = &llm.Price{Input: 1e6}
	look := synth.NewTool("look", "Looks.", func(context.Context, struct{}) (string, error) { return "seen", nil }, synth.Read)
	return &synth.Agent{Model: model, Tools: []synth.Tool{look}}, model
}

func mustRun(t testing.TB, s eval.Suite, r synth.Runner) *eval.Report {
	t.Helper()
	report, err := s.Run(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestEachCheckCanPassAndFail(t *testing.T) {
	const call, object = `{"tool": "look"}`, `Here: {"n": 9007199254740993, "list": [1.0, {"a": "b"}], "more": true}`
	agent, _ := echo()
	for _, pair := range [][2]eval.Case{
		{{Input: "A  B", Expected: "a b"}, {Input: "A B", Expected: "c"}},
		{{Input: "a b", Contains: []string{"a", "b"}}, {Input: "a", Contains: []string{"a", "b"}}},
		{{Input: "a", NotContains: []string{"b"}}, {Input: "B", NotContains: []string{"b"}}},
		{{Input: " a\n", Exact: "a"}, {Input: "A", Exact: "a"}},
		{{Input: "a1", Pattern: `\d$`}, {Input: "1a", Pattern: `\d$`}},
		{{Input: object, JSON: json.RawMessage(`{"list": [1, {}]}`)}, {Input: object, JSON: json.RawMessage(`{"n": 9007199254740992}`)}},
		{{Input: call, Tools: []string{"look"}}, {Input: "a", Tools: []string{"look"}}},
		{{Input: "a", NotTools: []string{"l*"}}, {Input: call, NotTools: []string{"l*"}}},
		{{Input: "a", MaxCost: 5}, {Input: "a", MaxCost: 0.5}},
		{{Input: "a", MaxLatency: time.Hour}, {Input: strings.Repeat("a ", 1000), MaxLatency: 1}},
		{{Input: "a", Status: journal.Done}, {Input: "a", Status: journal.Paused}},
	} {
		if r := mustRun(t, eval.Suite{Cases: pair[:]}, agent); !r.Cases[0].Passed || r.Cases[1].Passed || r.Cases[1].Failure() == "" || r.Cases[0].Lineage == nil {
			t.Errorf("%+v:\n%s", pair, r)
		}
	}
	agent.Guards = []synth.Guard{guard.Contract{MustCall: []string{"look"}}.Guard()}
	if r := mustRun(t, eval.Suite{Cases: []eval.Case{{Input: "a", Expected: "a"}}}, agent); r.Passed != 0 {
		t.Error("a broken contract passed")
	}
}

func TestAFailedRunNeverPassesOnItsPartialText(t *testing.T) {
	reply := synthtest.Fail(llm.ErrAuth)
	reply.Text = "Oslo"
	if r := mustRun(t, eval.Suite{Cases: []eval.Case{{Input: "a", Expected: "Oslo"}}}, &synth.Agent{Model: synthtest.Script(reply)}); r.Passed != 0 {
		t.Error(r)
	}
}

func TestGradesCountOnlyAfterTheExactChecks(t *testing.T) {
	agent, _ := echo()
	judge := synthtest.Script(synthtest.Say(`{"reason": "Fine.", "score": 0.8}`))
	length := eval.Scorer{Name: "length", Min: 0.2, Score: func(_ context.Context, _ eval.Case, res *synth.Result) (float64, error) {
		return float64(len(res.Text)) / 10, nil
	}}
	r := mustRun(t, eval.Suite{Judge: judge, Scorers: []eval.Scorer{length}, Cases: []eval.Case{
		{Input: "four", Rubric: "Be short."}, {Input: "four", Expected: "five"}, {Input: "x"}, {Input: "far too long for a score"},
	}}, agent)
	got := ""
	for _, o := range r.Cases {
		got += fmt.Sprintf("%.2f/%v ", o.Score, o.Passed)
	}
	if got != "0.60/true 0.00/false 0.45/false 0.40/false " || judge.Calls() != 3 || r.Totals.ModelCalls != 7 {
		t.Errorf("%safter %d judgements", got, judge.Calls())
	}
}

func TestAScenarioIsOneConversation(t *testing.T) {
	counter := &synth.Agent{Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		return synthtest.Say(fmt.Sprint(len(req.Messages)))
	})}
	r := mustRun(t, eval.Suite{Repeat: 2, Cases: []eval.Case{
		{Turns: []eval.Case{{Input: "a"}, {Input: "b", Exact: "3"}}}, {Turns: []eval.Case{{Input: "a", Exact: "9"}, {Input: "b", Exact: "3"}}},
	}}, counter)
	if r.Passed != 2 || r.Failed != 2 || r.Cases[3].Actual != "1" || len(r.Cases[3].Turns) != 2 {
		t.Error(r)
	}
}

func TestAnInterruptedEvalDoesNotPayTwice(t *testing.T) {
	agent, model := echo()
	judge := synthtest.Script(synthtest.Say(`{"reason": "Fine.", "score": 1}`))
	s := eval.Suite{Store: journal.NewMemory(), ID: "e", Judge: judge, Concurrency: 1, Repeat: 2}
	for i := range 5 {
		s.Cases = append(s.Cases, eval.Case{Input: fmt.Sprint(i % 4)})
	}
	ctx, interrupt := context.WithCancel(t.Context())
	s.Progress = func(_ *eval.Outcome, done, _ int) {
		if done == 4 {
			interrupt()
		}
	}
	if partial, err := s.Run(ctx, agent); !errors.Is(err, synth.ErrInterrupted) || len(partial.Cases) != 4 {
		t.Fatalf("%d cases, %v", len(partial.Cases), err)
	}
	if r := mustRun(t, s, agent); r.Passed != 10 || model.Calls() != 10 || judge.Calls() != 10 {
		t.Errorf("%d passed, after %d calls and %d judgements", r.Passed, model.Calls(), judge.Calls())
	}
}

func TestBaselinesAndReports(t *testing.T) {
	agent, _ := echo()
	s := eval.Suite{Cases: []eval.Case{{Input: "<img src=x>\x1b", Expected: "img"}, {Input: "b", Expected: "never"}}}
	path := filepath.Join(t.TempDir(), "baseline.json")
	err := mustRun(t, s, agent).Save(path)
	if err == nil {
		s.Baseline, err = eval.LoadReport(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	if same := mustRun(t, s, agent); same.Regressions != nil {
		t.Error(same)
	}
	worse := mustRun(t, s, &synth.Agent{Model: synthtest.Script(synthtest.Say("no"))})
	var junit, html strings.Builder
	var parsed struct {
		Failures int `xml:"failures,attr"`
	}
	err = errors.Join(worse.Write(&junit, "junit"), worse.Write(&html, "html"), xml.Unmarshal([]byte(junit.String()), &parsed))
	if err != nil || len(worse.Regressions) != 1 || parsed.Failures != 3 || strings.Contains(html.String(), "<img") || strings.Contains(worse.String(), "\x1b") {
		t.Errorf("%v\n%s\n%s", err, worse, &junit)
	}
}

func TestCasesAsSubtests(t *testing.T) {
	agent, _ := echo()
	if r := (eval.Suite{Cases: []eval.Case{{Name: "first", Input: "a", Exact: "a"}, {Input: "b", Exact: "b"}}}).Test(t, agent); r.Passed != 2 {
		t.Error(r)
	}
}

func TestCasesFromRuns(t *testing.T) {
	agent, _ := echo()
	db := journal.NewMemory()
	for _, input := range []string{"short", strings.Repeat("long ", 100), `{"tool": "look"}`} {
		if _, err := agent.Run(t.Context(), input, synth.WithStore(db)); err != nil {
			t.Fatal(err)
		}
	}
	label := func(_ *synth.Result, c *eval.Case) error { c.Exact = "seen"; return nil }
	for want, s := range map[int][]eval.Selection{
		3: {{}}, 2: {{Query: journal.Query{Limit: 2}}},
		1: {{MinTokens: 100}, {Tool: "look", Label: label}, {Where: func(res *synth.Result) bool { return res.Text == "short" }}},
		0: {{MinLatency: time.Hour}, {Query: journal.Query{Status: []journal.Status{journal.Failed}}}},
	} {
		for _, s := range s {
			cases, err := eval.FromRuns(t.Context(), db, s)
			if err != nil || len(cases) != want || want > 0 && mustRun(t, eval.Suite{Cases: cases, Store: db}, agent).Passed != want {
				t.Errorf("%+v gave %+v, %v", s, cases, err)
			}
		}
	}
}

func TestEnvironmentEpisodesAreSeededStoredReplayedAndEvaluated(t *testing.T) {
	env := &eval.Environment[string]{
		Records: []string{"a", "b", "c", "d", "e"},
		Reward: func(_ context.Context, record, action string) (float64, bool, error) {
			return map[bool]float64{true: 1}[record == action], action == "quit", nil
		},
	}
	play := func(seed uint64) (*eval.Episode[string], string) {
		ep, seen := env.Reset(seed), ""
		for !ep.Over() {
			seen += ep.Observation().(string)
			if _, err := ep.Step(t.Context(), ep.Observation().(string)); err != nil {
				t.Fatal(err)
			}
		}
		return ep, seen
	}
	whole, first := play(1)
	_, again := play(1)
	if _, other := play(2); first != again || first == other || !whole.Terminated || whole.Truncated || whole.Total != 5 {
		t.Errorf("orders %s %s %s, summary %+v", first, again, other, whole.Summary)
	}
	if _, err := whole.Step(t.Context(), "a"); !errors.Is(err, synth.ErrConfig) {
		t.Errorf("a step after the end: %v", err)
	}
	if step, _ := env.Reset(1).Step(t.Context(), "quit"); !step.Terminated || step.Reward != 0 {
		t.Errorf("%+v", step)
	}

	db := journal.NewMemory()
	_, err := whole.Save(t.Context(), synth.WithStore(db), synth.WithRunID("episode"))
	stored, loadErr := synth.Load(t.Context(), db, "episode")
	if err = errors.Join(err, loadErr); err != nil {
		t.Fatal(err)
	}
	env.MaxSteps = 2
	if replayed, err := env.Replay(t.Context(), stored); err != nil || !replayed.Truncated || replayed.Total != 2 {
		t.Errorf("replayed as %+v, %v", replayed, err)
	}
	s := eval.Suite{Cases: []eval.Case{{Input: 0}, {Input: "2"}}, Scorers: []eval.Scorer{eval.MeanReward(0.9)}}
	good, _ := echo()
	if a, b := mustRun(t, s, env.Runner(good)), mustRun(t, s, env.Runner(&synth.Agent{Model: synthtest.Script(synthtest.Say("z"))})); a.Score != 1 || b.Passed != 0 {
		t.Errorf("%s\n%s", a, b)
	}
}

func BenchmarkTenThousandCases(b *testing.B) {
	agent, _ := echo()
	agent.Model = synthtest.Script(synthtest.Call("look", nil), synthtest.Say("I have seen it."))
	var s eval.Suite
	for i := range 10_000 {
		s.Cases = append(s.Cases, eval.Case{Input: fmt.Sprint("Have you seen number ", i, "?"), Expected: "seen", Tools: []string{"look"}})
	}
	for b.Loop() {
		if r := mustRun(b, s, agent); r.Passed != len(s.Cases) {
			b.Fatal(r)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}

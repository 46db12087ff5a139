package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

const vague = "Nobody has disputed the bill."

func ruling(verdict string) synthtest.Reply {
	reply := synthtest.Say(`{"claims": [{"id": 1, "verdict": "` + verdict + `", "source": 1}]}`)
	reply.Usage = llm.Usage{Input: 1000}
	return reply
}

func claimsOf(verdict *verify.Verdict) string {
	var all []string
	for _, f := range verdict.Findings {
		for _, c := range f.Claims {
			all = append(all, strings.TrimSpace(fmt.Sprint(c.Outcome, " ", c.By, " ", c.Source)))
		}
	}
	return strings.Join(all, "; ")
}

func TestTheJudgeGetsOnlyUndecidedClaimsInOneCall(t *testing.T) {
	for _, c := range []struct {
		answer string
		reply  synthtest.Reply
		calls  int
		action verify.Action
		claims string
	}{
		{right + " Have a nice day!", ruling("contradicted"), 0, verify.Pass, "supported value order (call 1)"},
		{wrong, ruling("supported"), 0, verify.Block, "contradicted value order (call 1)"},
		{right + " " + vague, ruling("supported"), 1, verify.Pass, "supported value order (call 1); supported judge order (call 1)"},
		{right + " " + vague, ruling("unsupported"), 1, verify.Block, "unsupported judge order (call 1); supported value order (call 1)"},
		{right + " " + vague, synthtest.Say(`{"claims": []}`), 1, verify.Flag, ""},
		{wrong + " " + vague, synthtest.Fail(llm.ErrAuth), 1, verify.Block, "contradicted value order (call 1); undecided"},
	} {
		judge := synthtest.Script(c.reply)
		res, _ := clerk(&verify.Verifier{Inline: true, Judge: judge}, c.answer).Run(t.Context(), question)
		if got := verify.VerdictOf(res); got.Action != c.action || claimsOf(got) != c.claims || judge.Calls() != c.calls {
			t.Errorf("%q: got %s, %q, after %d calls", c.answer, got.Action, claimsOf(got), judge.Calls())
		}
		if c.calls > 0 {
			req := judge.LastRequest()
			sent := req.Messages[0].Text()
			if !json.Valid([]byte(sent)) || !strings.Contains(sent, vague) || strings.Contains(sent, "The total of order 17 is") || strings.Contains(req.Instructions, `"total"`) {
				t.Errorf("the judge got %s", sent)
			}
		}
	}
}

func TestTheJudgeAlsoServesChecksThatTheUserLists(t *testing.T) {
	judge := synthtest.Script(ruling("unsupported"))
	v := &verify.Verifier{Inline: true, Judge: judge, Checks: verify.DefaultChecks()}
	res, _ := clerk(v, right+" "+vague).Run(t.Context(), question)
	if got := verify.VerdictOf(res); got.Action != verify.Block || judge.Calls() != 1 {
		t.Errorf("got %s after %d calls", got.Action, judge.Calls())
	}
}

func TestSelfJudgesAndIsCountedInEitherMode(t *testing.T) {
	for _, mode := range []string{"inline", "background", "background, in a run that goes on"} {
		synctest.Test(t, func(t *testing.T) {
			v, db := &verify.Verifier{Inline: mode == "inline", Judge: verify.Self}, journal.NewMemory()
			agent := clerk(v, "")
			agent.Model = synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
				switch {
				case strings.Contains(req.Instructions, "Rule on every claim"):
					return ruling("supported")
				case len(req.Messages) == 1:
					return synthtest.Call("order", nil)
				}
				return synthtest.Say(vague)
			})
			var runner synth.Runner = agent
			if strings.Contains(mode, "goes on") {
				runner = synth.Func("slow", func(ctx context.Context, in string) (string, error) {
					res, err := agent.Run(ctx, in)
					time.Sleep(5 * time.Second)
					return res.Text, err
				})
			}
			first, err := synth.Run(t.Context(), runner, question, synth.WithStore(db), synth.WithRunID("r"))
			time.Sleep(3 * time.Second)
			err = errors.Join(err, v.Close())
			res, loadErr := synth.Run(t.Context(), runner, question, synth.WithStore(db), synth.WithRunID("r"))
			listed, listErr := synth.List(t.Context(), db, journal.Query{})
			if err = errors.Join(err, loadErr, listErr); err != nil {
				t.Fatal(err)
			}
			if res.Usage.Input < 1000 || listed[0].Usage != res.Usage || res.Text != vague || res.Latency != first.Latency {
				t.Errorf("%s: the run used %+v and is listed with %+v", mode, res.Usage, listed[0].Usage)
			}
		})
	}
}

func TestACitationOfWhatWasNeverRetrievedIsAFinding(t *testing.T) {
	found := []synth.ToolCall{{Name: "search_knowledge", Result: `{"passages": [
		{"file": "policies/Return policy.pdf", "page": 3, "text": "Goods may be returned within 30 days. See https://shop.example/returns."}]}`}}
	for cited, problem := range map[string]string{
		"[policies/Return policy.pdf, page 3]": "",
		"(Return policy.pdf, p. 3)":            "",
		"(https://shop.example/returns)":       "",
		"[Return policy.pdf, page 4]":          "page 4 of Return policy.pdf is cited",
		"[handbook.docx]":                      "handbook.docx is cited",
		"(https://shop.example/refunds)":       "refunds is cited",
	} {
		got := new(verify.Verifier).Verify(t.Context(), verify.Case{Output: "Goods may be returned within 30 days " + cited + ".", Calls: found})
		problems := fmt.Sprint(got.Findings[5].Problems)
		if got.Action == verify.Pass != (problem == "") || !strings.Contains(problems, problem) {
			t.Errorf("%s: got %+v", cited, got.Findings)
		}
		if problem == "" && claimsOf(got) != "supported words policies/Return policy.pdf, page 3" {
			t.Errorf("%s: the claims are %s", cited, claimsOf(got))
		}
	}
}

func TestAStepIsASourceUnlessItIsAModels(t *testing.T) {
	for kind, want := range map[string]verify.Action{"retrieval": verify.Pass, "model": verify.Flag} {
		var seen verify.Case
		v := &verify.Verifier{Inline: true, Logger: quiet, OnVerdict: func(c verify.Case, _ *verify.Verdict) { seen = c }}
		_, verdict, err := verify.Wrap(v, "answer", func(ctx context.Context, _ string) (string, error) {
			verify.AddSources(ctx, "Orders are numbered.")
			verify.AddStep(ctx, verify.Step{Kind: kind, Name: "look", Output: record})
			return right, nil
		})(t.Context(), question)
		if err != nil || verdict.Action != want || len(seen.Steps) != 1 {
			t.Errorf("%s: got %+v, %v", kind, verdict, err)
		}
	}
}

func TestTheBatchSizeAndIntervalCanBeSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &batches{start: time.Now(), gate: make(chan struct{})}
		close(backend.gate)
		v := &verify.Verifier{Backend: backend, BatchSize: 3, BatchInterval: time.Minute, Logger: quiet}
		echo := verify.Wrap(v, "echo", func(_ context.Context, s string) (string, error) { return s, nil })
		for range 4 {
			if _, _, err := echo(t.Context(), "x"); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(time.Hour)
		if v.Close(); strings.Join(backend.seen, " ") != "3@0s 1@1m0s" {
			t.Errorf("got %v", backend.seen)
		}
	})
}

func TestASoundClaimThatAnotherGuardBlocksIsNotQuoted(t *testing.T) {
	agent := clerk(&verify.Verifier{Inline: true}, right)
	agent.Guards = append(agent.Guards, synth.Guard{Name: "secret", On: synth.OnOutput, Check: func(context.Context, *synth.Check) error { return errors.New("no") }})
	res, err := agent.Run(t.Context(), question)
	if shown, _ := json.Marshal(res); !errors.Is(err, synth.ErrGuard) || strings.Contains(string(shown), right) || claimsOf(verify.VerdictOf(res)) == "" {
		t.Errorf("got %s", shown)
	}
}

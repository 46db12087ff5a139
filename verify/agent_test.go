package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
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

const (
	question = "What is the total of order 17?"
	record   = `{"order": 17, "total": 40}`
	right    = "The total of order 17 is $40."
	wrong    = "The total of order 17 is $4545454."
)

// clerk looks the order up, and then gives this answer.
func clerk(v *verify.Verifier, answer string) *synth.Agent {
	if v.Logger == nil {
		v.Logger = quiet
	}
	return &synth.Agent{
		Model:  synthtest.Script(synthtest.Call("order", nil), synthtest.Say(answer)),
		Tools:  []synth.Tool{synth.NewTool("order", "Look it up.", func(context.Context, struct{}) (string, error) { return record, nil })},
		Guards: []synth.Guard{v.Guard()},
	}
}

func TestABlockCarriesTheVerdictAndShowsTheTextNowhereElse(t *testing.T) {
	var shown strings.Builder
	judge := synthtest.Script(synthtest.Say(`{"problems": [], "score": 1}`))
	v := &verify.Verifier{Inline: true, Checks: []verify.Check{verify.Support(nil), verify.Drift(judge)}, Logger: slog.New(slog.NewTextHandler(&shown, nil))}
	agent, store := clerk(v, wrong), synth.WithStore(journal.NewMemory())
	first, _ := agent.Run(t.Context(), question, store, synth.WithObserver(func(_ context.Context, ev synth.Event) {
		if ev.Result == nil {
			_ = json.NewEncoder(&shown).Encode(ev)
		}
	}))
	res, err := synth.Resume(t.Context(), agent, first.RunID, store)
	verdict, ok := errors.AsType[*verify.Verdict](err)
	if !ok || !errors.Is(err, synth.ErrGuard) || !strings.Contains(verdict.Findings[0].Problems[0], wrong) || verify.VerdictOf(res).Action != verify.Block || judge.Calls() != 1 {
		t.Fatalf("got %v", err)
	}
	res.Notes = nil
	if _ = json.NewEncoder(&shown).Encode(res); strings.Contains(shown.String(), "4545454") || !strings.Contains(shown.String(), "level=WARN") {
		t.Error(&shown)
	}
	if res, err := clerk(v, right).Run(t.Context(), question); err != nil || res.Text != right || verify.VerdictOf(res).Action != verify.Pass {
		t.Errorf("got %+v, %v", verify.VerdictOf(res), err)
	}
}

func TestTheCascadeStopsAtTheFirstAnswerThatPasses(t *testing.T) {
	for n, methods := range []string{"repair", "repair regenerate", "repair regenerate reprompt", "repair regenerate reprompt"} {
		for _, transparent := range []bool{true, false} {
			replies := []synthtest.Reply{synthtest.Say(wrong), synthtest.Say(wrong), synthtest.Say(wrong), {}}
			replies[n] = synthtest.Say(right)
			model := synthtest.Script(replies...)
			res, err := clerk(&verify.Verifier{Correct: true, Model: model, Transparent: transparent}, wrong).Run(t.Context(), question)
			verdict, mended := verify.VerdictOf(res), n < 3
			if (err == nil) != mended || (res.Text == right) != mended || verdict.Corrected != mended || model.Calls() != min(n+1, 3) || len(res.ToolCalls) != 1 {
				t.Fatalf("%d: got %q, %+v, %v", n, res.Text, verdict, err)
			}
			if data, _ := json.Marshal(res); !transparent {
				if verdict.Original != nil || verdict.Attempts != nil || mended && strings.Contains(string(data), "4545454") {
					t.Errorf("opaque: %s", data)
				}
				continue
			}
			var tried []string
			for _, attempt := range verdict.Attempts {
				tried = append(tried, attempt.Method)
			}
			if strings.Join(tried, " ") != methods || verdict.Original.Output != wrong || strings.Contains(model.LastRequest().Messages[0].Text(), "the field total") != (n != 1) {
				t.Errorf("%d: tried %v, last asked %s", n, tried, model.LastRequest().Messages[0].Text())
			}
		}
	}
}

func TestATypedAnswerIsCorrectedToItsType(t *testing.T) {
	type total struct{ Total int }
	agent := clerk(&verify.Verifier{Correct: true, Model: synthtest.Script(synthtest.Say(right), synthtest.Say(`{"Total": 40}`))}, `{"Total": 45}`)
	if got, res, err := synth.RunAs[total](t.Context(), agent, question); err != nil || got.Total != 40 || verify.VerdictOf(res).Findings[0].Score != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestACorrectionThatTimesOutDoesNotLetTheAnswerThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := synthtest.Func(func(ctx context.Context, _ *llm.Request) synthtest.Reply {
			<-ctx.Done()
			return synthtest.Reply{Err: ctx.Err()}
		})
		res, err := clerk(&verify.Verifier{Correct: true, Model: stuck}, wrong).Run(t.Context(), question)
		if verdict := verify.VerdictOf(res); !errors.Is(err, synth.ErrGuard) || verdict.Latency != 12*time.Second {
			t.Errorf("got %+v, %v", verdict, err)
		}
		res, err = clerk(&verify.Verifier{Inline: true, Checks: []verify.Check{verify.Drift(stuck)}}, right).Run(t.Context(), question)
		if verdict := verify.VerdictOf(res); err != nil || res.Text != right || !verdict.Unverified || verdict.Latency != 2*time.Second {
			t.Errorf("got %+v, %v", verdict, err)
		}
	})
}

func TestAnInterruptedVerificationIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	agent := clerk(&verify.Verifier{Inline: true, BlockUnverified: true, Checks: []verify.Check{verify.Rule("stop", func(verify.Case) error {
		cancel()
		return nil
	})}}, right)
	store := synth.WithStore(journal.NewMemory())
	res, err := agent.Run(ctx, question, store)
	if !errors.Is(err, synth.ErrInterrupted) {
		t.Fatal(err)
	}
	if res, err = synth.Resume(t.Context(), agent, res.RunID, store); err != nil || res.Text != right {
		t.Errorf("got %q, %v", res.Text, err)
	}
}

func TestAThreadIsCheckedAcrossTurns(t *testing.T) {
	v := &verify.Verifier{Inline: true, Logger: quiet}
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("The fee is $5."), synthtest.Say("The fee is $9.")), Guards: []synth.Guard{v.Guard()}}
	store := synth.WithStore(journal.NewMemory())
	for _, want := range []verify.Action{verify.Pass, verify.Flag} {
		if res, err := agent.Run(t.Context(), "What is the fee?", store, synth.WithThread("t")); err != nil || verify.VerdictOf(res).Action != want {
			t.Errorf("got %+v, %v", verify.VerdictOf(res), err)
		}
	}
}

func TestByDefaultTheVerdictIsAttachedToTheRunLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, store := &verify.Verifier{}, journal.NewMemory()
		res, err := clerk(v, wrong).Run(t.Context(), question, synth.WithStore(store))
		if err != nil || res.Text != wrong || verify.VerdictOf(res) != nil {
			t.Fatalf("got %+v, %v", res, err)
		}
		time.Sleep(time.Second)
		synctest.Wait()
		if res, err = synth.Load(t.Context(), store, res.RunID); err != nil || res.Status != journal.Done {
			t.Fatalf("got %+v, %v", res, err)
		}
		if got := verify.VerdictOf(res); got.Action != verify.Flag || !got.Severe || !got.Delivered || strings.Contains(got.Error(), "blocked") {
			t.Errorf("got %+v", got)
		}
	})
}

// batches is a back end that notes the size and time of each batch.
type batches struct {
	start time.Time
	seen  []string
	gate  chan struct{}
}

func (b *batches) Score(_ context.Context, cases []verify.Case) ([][]verify.Finding, error) {
	<-b.gate
	b.seen = append(b.seen, fmt.Sprint(len(cases), "@", time.Since(b.start)))
	return make([][]verify.Finding, len(cases)), nil
}

func TestTheQueueBatchesDropsAndFlushes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend, verdicts := &batches{start: time.Now(), gate: make(chan struct{})}, 0
		v := &verify.Verifier{Backend: backend, MaxQueue: 60, Logger: quiet, OnVerdict: func(verify.Case, *verify.Verdict) { verdicts++ }}
		echo := verify.Wrap(v, "echo", func(_ context.Context, s string) (string, error) { return s, nil })
		send := func(n int) {
			for range n {
				if out, verdict, err := echo(t.Context(), "x"); out != "x" || verdict != nil || err != nil {
					t.Fatal(out, verdict, err)
				}
			}
			synctest.Wait()
		}
		send(50)
		send(65)
		close(backend.gate)
		time.Sleep(5 * time.Second)
		send(3)
		if err := v.Close(); err != nil {
			t.Fatal(err)
		}
		send(1)
		if got := strings.Join(backend.seen, " "); got != "50@0s 50@0s 10@1s 3@5s" || v.Dropped() != 6 || verdicts != 113 {
			t.Errorf("got %s, %d dropped, %d verdicts", got, v.Dropped(), verdicts)
		}
	})
}

func TestWrapCapturesCorrectsAndKeepsAWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type total struct{ Total int }
		var last verify.Case
		v := &verify.Verifier{Correct: true, Model: synthtest.Script(synthtest.Say(`{"Total":40}`)), Logger: quiet, OnVerdict: func(c verify.Case, _ *verify.Verdict) { last = c }}
		lookUp := verify.Wrap(v, "look up", func(ctx context.Context, order int) (total, error) {
			time.Sleep(time.Second)
			verify.AddCall(ctx, "order", order, record)
			return total{45}, nil
		})
		ctx := verify.WithConversation(t.Context(), new(verify.Conversation))
		for order := range 13 {
			if got, verdict, err := lookUp(ctx, order); err != nil || got.Total != 40 || !verdict.Corrected {
				t.Fatalf("got %v, %+v, %v", got, verdict, err)
			}
		}
		if last.Input != "12" || last.Latency != time.Second || len(last.Calls) != 1 || len(last.History) != 10 || last.History[0] != (verify.Turn{Input: "2", Output: `{"Total":40}`}) {
			t.Errorf("got %+v", last)
		}
	})
}

func TestAWrappedFunctionMayBeJudgedTwiceInOneRun(t *testing.T) {
	v := &verify.Verifier{Inline: true, BlockUnverified: true, Checks: []verify.Check{verify.Drift(synthtest.Script(synthtest.Say(`{"problems": [], "score": 1}`)))}}
	echo := verify.Wrap(v, "echo", func(_ context.Context, s string) (string, error) { return s, nil })
	_, err := synth.Func("twice", func(ctx context.Context, in string) (string, error) {
		_, _, first := echo(ctx, in)
		out, _, second := echo(ctx, in)
		return out, errors.Join(first, second)
	}).Run(t.Context(), "x")
	if err != nil {
		t.Error(err)
	}
}

package dashboard_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

// A sample is a real run whose journal and head are stored many times over.
type sample struct {
	head    journal.Head
	records []journal.Record
	sums    journal.Sums
}

func (s *shop) sampleOf(agent *synth.Agent, input string, sums journal.Sums) sample {
	scratch := journal.NewMemory()
	res, _ := agent.Run(s.Context(), input, synth.WithStore(scratch)) // it may pause or fail
	head, err := scratch.Head(s.Context(), res.RunID)
	s.check(err)
	sums.Runs, sums.Calls, sums.Input, sums.Output, sums.Nanodollars = 1, 1, 900, 100, 4e6
	return sample{head, res.Journal, sums}
}

// stock stores runs over the last 30 days, of 3 agents, 2 models and 1,000 users, four to a
// thread. Each has 1,000 tokens and costs $0.004. Of every hundred, one has failed and one is
// paused. In the older half, ten of them have passed verification and two were flagged.
func (s *shop) stock(runs int) {
	ctx, ended := s.Context(), journal.Sums{Ended: 1, Microseconds: 8e5}
	verified := func(answer string) *synth.Agent {
		model := synthtest.Script(synthtest.Call("look_up", order{Order: 17}), synthtest.Say(answer))
		return &synth.Agent{Model: model, Tools: []synth.Tool{lookUp()}, Guards: []synth.Guard{(&verify.Verifier{Inline: true}).Guard()}}
	}
	broken := synth.Func("broken", func(context.Context, string) (string, error) { return "", fmt.Errorf("no stock") })
	done := s.sampleOf(s.support(), "Where is my order?", ended)
	failed := s.sampleOf(broken, "Is it in stock?", journal.Sums{Errors: 1, Ended: 1, Microseconds: 8e5})
	paused := s.sampleOf(s.support(), "Please refund it.", journal.Sums{})
	passed := s.sampleOf(verified("Order 17 was shipped on 3 May."), "When was order 17 shipped?", journal.Sums{Passed: 1, Ended: 1, Microseconds: 8e5})
	flagged := s.sampleOf(verified("It costs $95 and comes from Peru on 9 June."), "What is order 17?", journal.Sums{Flagged: 1, Ended: 1, Microseconds: 8e5})
	const period = 30 * 24 * time.Hour
	first := time.Now().Add(-period).Truncate(time.Second)
	var storing errgroup.Group
	storing.SetLimit(64)
	for n := range runs {
		like := done
		switch {
		case n%100 == 50:
			like = failed
		case n%100 == 51:
			like = paused
		case n < runs/2 && n%100 < 10:
			like = passed
		case n < runs/2 && n%100 < 12:
			like = flagged
		}
		began, user, thread := first.Add(period/time.Duration(runs)*time.Duration(n)), n/4%1000, fmt.Sprintf("t%06d", n/4)
		head, records := like.head, slices.Clone(like.records)
		for i := range records {
			records[i].Time = began
		}
		labels := map[string]string{"user": fmt.Sprint("u", user), "thread": thread}
		head.Name, head.Labels = []string{"support", "returns", "billing"}[user%3], maps.Clone(labels)
		maps.Copy(head.Labels, like.head.Labels)
		line := journal.Line{Day: journal.DayOf(began), Model: []string{"small", "large"}[user%2], Sums: like.sums}
		account := &journal.Account{Key: fmt.Sprintf("%029d", n), Agent: head.Name, Labels: labels, Lines: []journal.Line{line}}
		head.Index = &journal.Index{Text: fmt.Sprintf("where is my order n%d", n), Account: account}
		storing.Go(func() error {
			w, err := s.db.Claim(ctx, fmt.Sprintf("run-%06d", n), nil)
			if err != nil {
				return err
			}
			defer w.Release(ctx) //nolint:errcheck // the store is the test's own
			if err := w.Append(ctx, journal.Batch{Head: &head, Records: records}); err != nil || n%4 > 0 {
				return err
			}
			_, err = memory.Threads{Store: s.db}.Import(ctx, memory.Thread{ID: thread, Messages: []*llm.Message{llm.NewMessage(llm.User, "Where is my order?")}})
			return err
		})
	}
	s.check(storing.Wait())
}

// seeStat waits until a figure at the top of the page begins with a text.
func (b *browser) seeStat(label, text string) {
	b.Helper()
	b.until(`[...document.querySelectorAll(".stat")].some(e => (e.innerText.replace(/\s+/g, " ") + " ").startsWith(%s))`, label+" "+text+" ")
}

func TestTheFiguresAreTheLedgers(t *testing.T) {
	s := openShop(t, "")
	s.stock(1200)
	s.run(&synth.Agent{Name: "unpriced", Model: unpriced()}, "What does this cost?")
	ledger, err := synth.SumUsage(t.Context(), s.db, synth.UsageQuery{GroupBy: []string{"model"}})
	s.check(err)
	if total := ledger.Total; total.Runs != 1201 || total.Cost != 4.8 || total.UnknownCostRuns != 1 || total.Input+total.Output != 1_200_007 {
		t.Fatalf("%+v", total)
	}

	b := openBrowser(t, s.url)
	for _, by := range []string{"thread", "label", "model", "agent"} {
		b.visit("telemetry?by=" + by)
		b.seeStat("Runs", "1,201")
		b.seeStat("Known cost", "$4.80 Plus 1 run of unknown cost")
		b.seeStat("Tokens", "1,200,007")
		b.seeStat("Errors", "12")
		// The marks of a chart add up to the same.
		b.until(`[...document.querySelectorAll("[aria-label=Tokens] a")].reduce((sum, e) => sum + +e.title.split(": ")[1].replaceAll(",", ""), 0) === 1200007`)
		b.look("telemetry-by-" + by)
	}
	b.until(`document.querySelector("[aria-label=Errors] a").click(), true`)
	b.until(`(rows => rows.length > 0 && rows.every(e => e.innerText.includes("failed")))([...document.querySelectorAll(".behind tbody tr")])`)
	b.look("telemetry-errors")

	b.visit("telemetry?by=model&period=today")
	b.see("(UTC)")
	b.click("test/unpriced")
	b.until(`document.querySelectorAll(".behind tbody tr").length === 1`)
	b.click("What does this cost?")
	b.until(`location.hash.startsWith("#/runs/")`)

	// The verdicts all lie behind 600 newer runs.
	late := &verify.Verifier{Thresholds: verify.Thresholds{Pass: 0.8, Flag: 0.6, Block: 0.5}}
	s.run(&synth.Agent{
		Name: "careless", Tools: []synth.Tool{lookUp()}, Guards: []synth.Guard{late.Guard()},
		Model: synthtest.Script(synthtest.Call("look_up", order{Order: 17}), synthtest.Say("It costs $95 and comes from Peru on 9 June.")),
	}, "What is order 17?")
	s.check(late.Close())
	b.visit("verification")
	b.seeStat("Passed", "60")
	b.seeStat("Flagged", "13")
	b.seeStat("Blocked", "0")
	b.see("delivered", "When was order 17 shipped?")
	b.look("verification-full")
	b.fill("Verdict", "flag")
	b.until(`document.querySelectorAll("details.outcome").length === 13`)
}

func unpriced() llm.Model {
	model := synthtest.Script(synthtest.Reply{Text: "Nobody knows.", Usage: llm.Usage{Input: 5, Output: 2}})
	model.About.Name, model.About.Price = "unpriced", nil
	return model
}

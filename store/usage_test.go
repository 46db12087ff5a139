package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// Each reply of the clerk costs $0.20.
func TestUsageIsSummedByEachGroup(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func() string) {
		ctx, db := t.Context(), open(t, empty())
		unpriced := clerk()
		unpriced.Name, unpriced.Model.(*synthtest.Model).About = "other", llm.Info{Provider: "own", Name: "m"}
		run := func(agent *synth.Agent, tenant, id, input, thread, user string) {
			labels := map[string]string{"user": user}
			if user == "" {
				labels = nil
			}
			_, _ = agent.Run(ctx, input, synth.WithStore(journal.Tenant(db, tenant)), synth.WithRunID(id), synth.WithThread(thread), synth.WithLabels(labels))
		}
		run(clerk(), "", "1", "hello", "t", "ada")
		run(clerk(), "", "2", "refund", "t", "ada")
		run(clerk(), "", "3", "fail", "", "bob")
		run(unpriced, "", "4", "hello", "", "")
		run(clerk(), "acme", "1", "hello", "t", "ada")
		run(clerk(), "", "1", "hello", "t", "ada") // a repeat is not counted again
		_, err := synth.Resume(ctx, clerk(), "2", synth.WithStore(db),
			synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
				return synth.Answer{Action: synth.Approve}, nil
			}))
		must(t, err)
		must(t, synth.Annotate(ctx, db, "1", "verdict", map[string]string{"action": "pass"}))
		must(t, synth.Annotate(ctx, db, "1", "verdict", map[string]string{"action": "flag"}))
		if page, err := synth.Search(ctx, db, synth.SearchQuery{Verdict: "flag", Words: "said"}); err != nil || len(page.Runs) != 1 {
			t.Errorf("%+v, %v", page, err)
		}
		must(t, db.Delete(ctx, "2"))

		for _, tc := range []struct {
			q    synth.UsageQuery
			want string
		}{
			{synth.UsageQuery{GroupBy: []string{"agent"}}, "clerk 3 runs 1 failed 300 in $0.6 0 unknown 1 flagged; other 1 runs 0 failed 100 in $0 1 unknown 0 flagged"},
			{synth.UsageQuery{GroupBy: []string{"model"}, Agent: "other"}, "own/m 1 runs 0 failed 100 in $0 1 unknown 0 flagged"},
			{synth.UsageQuery{GroupBy: []string{"thread"}}, "t 2 runs 0 failed 300 in $0.6 0 unknown 1 flagged;  2 runs 1 failed 100 in $0 1 unknown 0 flagged"},
			{synth.UsageQuery{GroupBy: []string{"tenant"}, AllTenants: true, Labels: map[string]string{"user": "ada"}}, " 2 runs 0 failed 300 in $0.6 0 unknown 1 flagged; acme 1 runs 0 failed 100 in $0.2 0 unknown 0 flagged"},
			{synth.UsageQuery{GroupBy: []string{"label:user"}, Labels: map[string]string{"thread": "t"}}, "ada 2 runs 0 failed 300 in $0.6 0 unknown 1 flagged"},
			{synth.UsageQuery{GroupBy: []string{"day"}, To: time.Now().AddDate(0, 0, -2)}, ""},
		} {
			report, err := synth.SumUsage(ctx, db, tc.q)
			must(t, err)
			var got []string
			for _, g := range report.Groups {
				got = append(got, fmt.Sprintf("%s %d runs %d failed %d in $%g %d unknown %d flagged",
					g.Group[tc.q.GroupBy[0]], g.Runs, g.Errors, g.Input, g.Cost, g.UnknownCostRuns, g.Verdicts["flag"]+g.Verdicts["pass"]))
			}
			if strings.Join(got, "; ") != tc.want {
				t.Errorf("%+v:\n got %s\nwant %s", tc.q, strings.Join(got, "; "), tc.want)
			}
		}
		if _, err := synth.SumUsage(ctx, db, synth.UsageQuery{GroupBy: []string{"user"}}); !errors.Is(err, synth.ErrConfig) {
			t.Error(err)
		}
	})
}

func TestABudgetHoldsAcrossProcesses(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func() string) {
		ctx, address := t.Context(), empty()
		workers := []journal.Store{open(t, address), open(t, address), open(t, address)}
		if address == "memory:" {
			workers[1], workers[2] = workers[0], workers[0]
		}
		acme := journal.Tenant(workers[0], "acme")
		must(t, synth.SetBudgets(ctx, acme,
			synth.Budget{Per: "month", Cost: 3}, synth.Budget{Label: "user", Per: "week", Tokens: 200}, synth.Budget{Label: "user", Value: "vip", Per: "week", Tokens: 400}))
		// spend runs until a budget stops it, and returns how many runs were answered.
		spend := func(db journal.Store, labels map[string]string) (answered int, _ *synth.Result) {
			for ; answered < 50; answered++ {
				if res, err := clerk().Run(ctx, "hello", synth.WithStore(db), synth.WithLabels(labels)); err != nil {
					if !errors.Is(err, synth.ErrLimit) || res.Status != journal.Failed {
						t.Errorf("%+v, %v", res, err)
					}
					return answered, res
				}
			}
			return answered, nil
		}
		for user, want := range map[string]int{"ada": 2, "bob": 2, "vip": 4} {
			if got, _ := spend(acme, map[string]string{"user": user}); got != want {
				t.Errorf("%s had %d runs, want %d", user, got, want)
			}
		}
		var all errgroup.Group
		for _, db := range workers {
			all.Go(func() error {
				spend(journal.Tenant(db, "acme"), nil)
				return nil
			})
		}
		must(t, all.Wait())
		if cost := usage(t, acme).Total.Cost; cost < 3 || cost > 3.41 { // two calls may have been under way
			t.Errorf("the tenant has spent $%g", cost)
		}
		_, stopped := spend(acme, nil)
		if _, err := clerk().Run(ctx, "hello", synth.WithStore(workers[0])); err != nil {
			t.Errorf("another tenant was stopped: %v", err)
		}
		must(t, synth.SetBudgets(ctx, acme, synth.Budget{Per: "day", Cost: 5}))
		_, err := synth.Resume(ctx, clerk(), stopped.RunID, synth.WithStore(acme))
		must(t, err)

		// One long run is stopped too, and so is a model whose cost cannot be counted.
		looping := clerk()
		looping.Permissions = nil
		model := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
			reply := synthtest.Call("refund", map[string]string{"why": fmt.Sprint(time.Now().UnixNano())})
			reply.Usage = llm.Usage{Input: 1}
			return reply
		})
		looping.Model, model.About.Price = model, &llm.Price{Input: 500_000}
		if _, err := looping.Run(ctx, "go", synth.WithStore(acme)); !errors.Is(err, synth.ErrLimit) || model.Calls() > 4 {
			t.Errorf("after %d calls: %v", model.Calls(), err)
		}
		model.About.Price = nil
		if _, err := looping.Run(ctx, "go", synth.WithStore(acme)); !errors.Is(err, synth.ErrConfig) {
			t.Error(err)
		}
	})
}

func TestSearchFindsWholeInputsAndAnswers(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func() string) {
		for _, db := range []journal.Store{open(t, empty()), openEncrypted(t, empty())} {
			ctx := t.Context()
			upper := synth.Func("upper", func(_ context.Context, in map[string]string) (string, error) {
				return "answer " + in["echo"] + "s", nil
			})
			var middle time.Time
			for i, input := range []map[string]string{
				{"echo": "kiwi", "text": strings.Repeat("filler ", 5000) + "\nCafé"}, {"echo": "kiwi"}, {"echo": "fig", "text": "r1 大阪城"}, {"echo": "kiwi"},
			} {
				if i == 2 {
					middle = time.Now()
				}
				_, err := upper.Run(ctx, input, synth.WithStore(db), synth.WithRunID(fmt.Sprint("r", i)), synth.WithThread(fmt.Sprint("t", i%2)))
				must(t, err)
			}
			for _, tc := range []struct {
				q    synth.SearchQuery
				want []string
			}{
				{synth.SearchQuery{Words: "KIWIS"}, []string{"r3", "r1", "r0"}},
				{synth.SearchQuery{Words: "cafe, answer"}, []string{"r0"}},
				{synth.SearchQuery{Words: "大阪"}, []string{"r2"}},
				{synth.SearchQuery{Words: "kiwi fig"}, nil},
				{synth.SearchQuery{Words: `"*`}, nil},
				{synth.SearchQuery{Words: "r1"}, []string{"r1", "r2"}},
				{synth.SearchQuery{Words: "kiwi", Since: middle}, []string{"r3"}},
				{synth.SearchQuery{Words: "kiwi", Query: journal.Query{Before: middle, Labels: map[string]string{"thread": "t1"}}}, []string{"r1"}},
			} {
				var got []string
				tc.q.Limit = 2
				for next := &tc.q; next != nil; {
					page, err := synth.Search(ctx, db, *next)
					must(t, err)
					for _, run := range page.Runs {
						got = append(got, run.RunID)
					}
					next = page.Next
				}
				if !slices.Equal(got, tc.want) {
					t.Errorf("%+v: got %v, want %v", tc.q, got, tc.want)
				}
			}
		}
	})
}

func TestAScanSaysHowFarItLooked(t *testing.T) {
	ctx, db := t.Context(), openEncrypted(t, "memory:")
	echo := synth.Func("echo", func(_ context.Context, in string) (string, error) { return in, nil })
	for i := range 2001 {
		_, err := echo.Run(ctx, fmt.Sprint("word", i), synth.WithStore(db))
		must(t, err)
	}
	page, err := synth.Search(ctx, db, synth.SearchQuery{Words: "word0"})
	if must(t, err); len(page.Runs) != 0 || page.Scanned != 2000 || page.Next == nil {
		t.Fatalf("%+v", page)
	}
	page, err = synth.Search(ctx, db, *page.Next)
	if must(t, err); len(page.Runs) != 1 || page.Scanned != 1 || page.Next != nil {
		t.Errorf("%+v", page)
	}
}

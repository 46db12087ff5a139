package synth_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestAFinishedRunGivesItsRecordedResult(t *testing.T) {
	var calls tally
	agent, model := scriptedAgent([]synth.Tool{calls.tool("write", synth.Write)}, synthtest.Call("write", `{ "n" : 1 }`), synthtest.Say("done"))
	db, opts := durably(synth.WithLabels(map[string]string{"team": "red"}))
	asJSON := func(res *synth.Result, err error) string {
		requireOK(t, err)
		data, err := json.MarshalIndent(res, "", " ")
		requireOK(t, err)
		return string(data)
	}
	live := asJSON(agent.Run(t.Context(), "go", opts...))
	for _, later := range []string{asJSON(agent.Run(t.Context(), "go", opts...)), asJSON(synth.Load(t.Context(), db, "r"))} {
		if diff := cmp.Diff(live, later); diff != "" || model.Calls() != 2 || calls.of("write") != 1 {
			t.Errorf("%d model calls, %d writes\n%s", model.Calls(), calls.of("write"), diff)
		}
	}
	_, err := agent.Run(t.Context(), "other", opts...)
	requireKind(t, err, synth.ErrConflict)
	_, err = synth.Resume(t.Context(), agent, "unknown", synth.WithStore(db))
	requireKind(t, err, synth.ErrNotFound)
}

func TestOneOwnerAndAFinalCancel(t *testing.T) { synctest.Test(t, oneOwnerAndAFinalCancel) }

func oneOwnerAndAFinalCancel(t *testing.T) {
	started := make(chan struct{})
	runner := job(func(ctx context.Context) error {
		_, err := synth.Step(ctx, "wait", func(ctx context.Context) (int, error) {
			close(started)
			<-ctx.Done()
			return 0, ctx.Err()
		})
		return err
	})
	db, opts := durably()
	ended := make(chan error)
	go func() {
		_, err := runner.Run(t.Context(), "go", opts...)
		ended <- err
	}()
	<-started
	_, err := runner.Run(t.Context(), "go", opts...)
	requireKind(t, err, synth.ErrConflict)
	requireOK(t, synth.Cancel(t.Context(), db, "r"))
	requireKind(t, <-ended, synth.ErrCancelled)
	res, err := runner.Run(t.Context(), "go", opts...)
	if requireKind(t, err, synth.ErrCancelled); res.Status != journal.Cancelled {
		t.Errorf("status %s", res.Status)
	}
}

func TestAQueuedRunResumesAndTakesNotes(t *testing.T) {
	agent, model := scriptedAgent(nil)
	db, opts := durably()
	res, err := synth.Enqueue(t.Context(), agent, "hello", opts...)
	if requireOK(t, err); res.Status != journal.Queued || model.Calls() != 0 {
		t.Fatalf("%s after %d calls", res.Status, model.Calls())
	}
	_, err = synth.Resume(t.Context(), agent, "r", synth.WithStore(db))
	requireOK(t, err)
	requireOK(t, synth.Annotate(t.Context(), db, "r", "score", 0.5))
	res, err = synth.Load(t.Context(), db, "r")
	if requireOK(t, err); res.Status != journal.Done || res.Text != "hello" || string(res.Notes["score"]) != "0.5" {
		t.Errorf("got %+v", res)
	}
}

func TestAForkAsksAgainAndCountsOnlyNewCost(t *testing.T) {
	var keys []string
	pay := synth.NewTool("pay", "Pays.", func(ctx context.Context, _ anyArgs) (string, error) {
		keys = append(keys, synth.Info(ctx).IdempotencyKey)
		return "paid", nil
	})
	call, answer := synthtest.Call("pay", nil), synthtest.Say("done")
	call.Usage, answer.Usage = llm.Usage{Input: 100}, llm.Usage{Input: 20}
	agent, _ := scriptedAgent([]synth.Tool{pay}, call, answer)
	agent.Permissions = askAlways
	var asked tally
	approve := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		asked.add("")
		return synth.Answer{Action: synth.Approve}, nil
	})
	db, opts := durably(approve)
	_, err := agent.Run(t.Context(), "go", opts...)
	requireOK(t, err)

	fork, err := synth.Fork(t.Context(), db, "r", synth.ForkPoint{Step: "agent/turn-1/tool-1"})
	requireOK(t, err)
	res, err := synth.Resume(t.Context(), agent, fork.RunID, synth.WithStore(db), approve)
	if requireOK(t, err); asked.of("") != 2 || len(keys) != 2 || keys[0] == keys[1] || res.Usage.Input != 20 || res.ForkOf != "r" {
		t.Errorf("asked %d times, keys %v, usage %+v", asked.of(""), keys, res.Usage)
	}
}

func TestARunFromANewerVersionIsRefused(t *testing.T) {
	agent, _ := scriptedAgent(nil)
	res, err := agent.Run(t.Context(), "hello")
	requireOK(t, err)
	for _, change := range []func([]journal.Record){
		func(records []journal.Record) { records[0].Data = json.RawMessage(`{"v":99}`) },
		func(records []journal.Record) { records[2].Kind = "hologram" },
	} {
		records := slices.Clone(res.Journal)
		change(records)
		_, err := synth.Import(t.Context(), journal.NewMemory(), "r", records)
		if requireKind(t, err, synth.ErrConfig); synth.AsError(err).Suggestion != "Upgrade Synth." {
			t.Errorf("got %+v", synth.AsError(err))
		}
	}
}

func TestAForkRefusesArgumentsThatAreNotJSON(t *testing.T) {
	var calls tally
	agent, _ := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write)}, synthtest.Call("pay", `{"order":17}`), synthtest.Say("done"))
	db, opts := durably()
	_, err := agent.Run(t.Context(), "go", opts...)
	requireOK(t, err)
	for _, args := range []string{"{order: 30}", "30", " "} {
		_, err = synth.Fork(t.Context(), db, "r", synth.ForkPoint{Step: "agent/turn-1/tool-1", Input: args, RunID: "fork"})
		requireKind(t, err, synth.ErrConfig)
	}
	_, err = synth.Load(t.Context(), db, "fork")
	requireKind(t, err, synth.ErrNotFound)
}

func TestForksAndImportsAreNoWorkForAWorker(t *testing.T) {
	runner := job(func(ctx context.Context) error {
		_, err := synth.Ask[bool](ctx, "wait", "Go on?", synth.Question{Default: true, Deadline: time.Hour})
		return err
	})
	paused, _ := runner.Run(t.Context(), "go")
	db := journal.NewMemory()
	_, err := synth.Import(t.Context(), db, "paused", paused.Journal)
	requireOK(t, err)
	_, err = synth.Import(t.Context(), db, "running", paused.Journal[:3])
	requireOK(t, err)
	_, err = synth.Fork(t.Context(), db, "paused", synth.ForkPoint{RunID: "fork"})
	requireOK(t, err)
	for _, q := range []journal.Query{{Status: []journal.Status{journal.Queued, journal.Interrupted}}, {Due: time.Now().Add(2 * time.Hour)}} {
		if due, err := synth.List(t.Context(), db, q); err != nil || len(due) > 0 {
			t.Errorf("%d runs match %+v (%v)", len(due), q, err)
		}
	}
	for _, id := range []string{"paused", "running", "fork"} {
		res, err := synth.Resume(t.Context(), runner, id, synth.WithStore(db))
		if requireKind(t, err, synth.ErrPaused); len(res.Pending) != 1 {
			t.Errorf("%s waits for %+v", id, res.Pending)
		}
	}
}

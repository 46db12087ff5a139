package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

// napper sleeps for as long as its input says.
func napper() *synth.Agent {
	return synth.Func("napper", func(ctx context.Context, length string) (string, error) {
		d, err := time.ParseDuration(length)
		if err != nil {
			return "", err
		}
		return "awake", synth.Sleep(ctx, "nap", d)
	})
}

// shipper buys a label, which it counts in bought, and returns the value of the signal "parcel".
func shipper(bought *atomic.Int64) *synth.Agent {
	return synth.Func("shipper", func(ctx context.Context, _ string) (json.RawMessage, error) {
		buy := func(context.Context) (int64, error) { return bought.Add(1), nil }
		void := func(context.Context, int64) error {
			bought.Add(-1)
			return nil
		}
		if _, err := synth.Step(ctx, "label", buy, synth.Undo(void)); err != nil {
			return nil, err
		}
		return synth.Await[json.RawMessage](ctx, "parcel", 0)
	})
}

// flaky has a provider that is overloaded while down is set.
func flaky(down *atomic.Bool) *synth.Agent {
	model := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
		if down.Load() {
			return synthtest.Fail(llm.ErrOverloaded)
		}
		return synthtest.Say("Back again.")
	})
	return &synth.Agent{Name: "flaky", Model: model, Limits: synth.Limits{RetryBackoff: time.Millisecond}}
}

func isOn() *atomic.Bool {
	on := new(atomic.Bool)
	on.Store(true)
	return on
}

func (r *rig) runUntilWaiting(req client.RunRequest) *synth.Result {
	r.t.Helper()
	res, err := r.Run(r.t.Context(), req)
	if !errors.Is(err, synth.ErrPaused) || res.Status != journal.Waiting {
		r.t.Fatalf("got %+v, %v", res, err)
	}
	return res
}

func TestASleepingRunAnswersAtOnceAndWakesItself(t *testing.T) {
	for _, onRequest := range []bool{false, true} {
		t.Run(fmt.Sprint("on request ", onRequest), func(t *testing.T) {
			t.Parallel()
			r := start(t, server.Config{OnRequest: onRequest}, napper())
			if res := r.runUntilWaiting(client.RunRequest{Input: "24h"}); time.Until(res.Wake) < 23*time.Hour {
				t.Errorf("it wakes at %v", res.Wake)
			}
			var last synth.Event
			for last = range r.Stream(t.Context(), client.RunRequest{Input: "24h"}) { //nolint:revive // only the last one matters
			}
			if last.Type != synth.EventPause {
				t.Errorf("the stream ended with %+v", last)
			}
			r.want(http.StatusAccepted, "POST /v1/runs", `{"input": "2s", "run_id": "short"}`)
			r.await("short", journal.Done)
		})
	}
}

func TestSignalsAndUndo(t *testing.T) {
	var bought atomic.Int64
	ctx, r := t.Context(), start(t, server.Config{}, shipper(&bought))
	r.runUntilWaiting(client.RunRequest{Input: "go", RunID: "a"})
	if res, err := r.SendSignal(ctx, "a", synth.Signal{Name: "other"}); err != nil || res.Status != journal.Waiting {
		t.Errorf("got %+v, %v", res, err)
	}
	const signal = `{"name": "parcel", "value": {"z": 12345678901234567890, "a": 1}, "key": "k", "wait": true}`
	for range 2 {
		if reply := r.want(http.StatusOK, "POST /v1/runs/a/signals", signal); !strings.Contains(reply, `"output":{"z":12345678901234567890,"a":1}`) {
			t.Error(reply)
		}
	}
	r.want(http.StatusConflict, "POST /v1/runs/a/signals", `{"name": "parcel"}`)
	r.want(http.StatusBadRequest, "POST /v1/runs/a/signals", `{}`)
	r.want(http.StatusNotFound, "POST /v1/runs/b/signals", signal)
	r.want(http.StatusNotFound, "POST /v1/runs/b/undo", "")
	for range 2 {
		if res, err := r.UndoRun(ctx, "a"); err != nil || res.Status != journal.Undone || bought.Load() != 0 {
			t.Errorf("got %+v, %v, with %d labels", res, err, bought.Load())
		}
	}
	if _, err := r.Resume(ctx, "a"); !errors.Is(err, synth.ErrUndone) {
		t.Errorf("resuming it gave %v", err)
	}
}

func TestUndoNeedsTheScopeApprove(t *testing.T) {
	var bought atomic.Int64
	store := journal.NewMemory()
	key, err := server.CreateKey(t.Context(), store, "app", server.Run)
	check(t, err)
	r := start(t, server.Config{Store: store, APIKey: "main"}, shipper(&bought))
	r.runUntilWaiting(client.RunRequest{Input: "go", RunID: "a"})
	r.want(http.StatusForbidden, "POST /v1/runs/a/undo", "", "X-Api-Key", key)
	r.want(http.StatusOK, "POST /v1/runs/a/signals", `{"name": "parcel", "wait": true}`, "X-Api-Key", key)
}

func TestACancelWakesARunThatAskedToBeUndone(t *testing.T) {
	var bought atomic.Int64
	agent := shipper(&bought)
	agent.UndoOnFailure = true
	r := start(t, server.Config{OnRequest: true}, agent) // so that no sweep finds it
	r.runUntilWaiting(client.RunRequest{Input: "go", RunID: "a"})
	_, err := r.Cancel(t.Context(), "a")
	check(t, err)
	if r.await("a", journal.Undone); bought.Load() != 0 {
		t.Error("the label was not voided")
	}
}

func TestAPostWakesAWaitingRun(t *testing.T) {
	var bought atomic.Int64
	ctx, r := t.Context(), start(t, server.Config{}, shipper(&bought))
	r.runUntilWaiting(client.RunRequest{Input: "go", RunID: "a"})
	claim, err := r.store.Claim(ctx, "a", nil)
	check(t, err)
	_, err = r.SendSignal(ctx, "a", synth.Signal{Name: "parcel", Value: 1})
	check(t, err)
	check(t, claim.Release(ctx))
	r.await("a", journal.Done)
}

func TestAChatCompletionFailsInsteadOfWaiting(t *testing.T) {
	r := start(t, server.Config{}, flaky(isOn()), napper())
	r.want(http.StatusBadGateway, "POST /v1/chat/completions", `{"model": "flaky", "messages": [{"role": "user", "content": "Hi"}]}`)
	r.want(http.StatusConflict, "POST /v1/chat/completions", `{"model": "napper", "messages": [{"role": "user", "content": "1h"}]}`)
	for agent, status := range map[string]journal.Status{"flaky": journal.Failed, "napper": journal.Cancelled} {
		page, err := r.Runs(t.Context(), client.Query{Agent: agent})
		check(t, err)
		if run := page.Runs[0]; run.Status != status || !run.Wake.IsZero() {
			t.Errorf("%s is %s, and wakes at %v", agent, run.Status, run.Wake)
		}
	}
}

func TestOtherProtocolsSayThatARunIsWaiting(t *testing.T) {
	r := start(t, server.Config{}, napper())
	const message = `{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "1h"}]}}}`
	if reply := r.want(http.StatusOK, "POST /a2a/napper", message, "Content-Type", "application/json"); !strings.Contains(reply, "TASK_STATE_WORKING") {
		t.Error(reply)
	}
}

func TestResumingFailedRunsByFilter(t *testing.T) {
	down := isOn()
	ctx, r := t.Context(), start(t, server.Config{RetryFor: -1}, flaky(down), napper())
	for _, req := range []client.RunRequest{
		{RunID: "a", Input: "Hi", Labels: map[string]string{"team": "red"}},
		{RunID: "b", Input: "Hi", Labels: map[string]string{"team": "red"}},
		{RunID: "c", Input: "Hi"},
		{RunID: "d", Input: "no length", Agent: "napper", Labels: map[string]string{"team": "red"}},
	} {
		if res, _ := r.Run(ctx, req); res.Status != journal.Failed {
			t.Fatalf("%s is %s", req.RunID, res.Status)
		}
	}
	down.Store(false)
	resumed, err := r.ResumeFailed(ctx, client.FailedRuns{Labels: map[string]string{"team": "red"}, ErrorKind: llm.ErrOverloaded})
	check(t, err)
	if !slices.Equal(resumed.RunIDs, []string{"b", "a"}) {
		t.Errorf("resumed %+v", resumed)
	}
	r.await("a", journal.Done)
	r.await("b", journal.Done)
	r.await("c", journal.Failed)
}

package server_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func TestARunIDMakesARequestSafeToRepeat(t *testing.T) {
	agent := weather()
	r := start(t, server.Config{}, agent)
	for range 2 {
		res, err := r.Run(t.Context(), client.RunRequest{Input: "Oslo?", RunID: "a b"})
		if check(t, err); res.Text != "Take a warm coat." || res.ToolCalls[0].Result != "cold" {
			t.Fatalf("%+v", res)
		}
	}
	if calls := agent.Model.(*synthtest.Model).Calls(); calls != 2 {
		t.Errorf("%d model calls", calls)
	}
	r.want(409, "POST /v1/runs", `{"input": "Rome?", "run_id": "a b"}`)
	r.want(409, "POST /v1/runs/a%20b/cancel", "")
}

func TestBadRequests(t *testing.T) {
	r := start(t, server.Config{}, echo())
	for _, body := range []string{``, `{`, `[]`, `{"input": " "}`, `{"input": null}`, `{"inptu": "x"}`, `{"input": "x"} {}`, `{"input": "x", "run_id": "a/b"}`, `{"input": "x", "history": [null]}`} {
		r.want(400, "POST /v1/runs", body)
	}
	r.want(404, "POST /v1/runs", `{"agent": "nobody", "input": "x"}`)
	for _, line := range []string{"GET /v1/runs/x", "GET /v1/runs/x/events", "POST /v1/runs/x/resume", "POST /v1/runs/x/cancel", "POST /v1/runs/x/fork", "GET /v1/threads/x", "GET /v2", "GET /v1/runs/%00/events"} {
		r.want(404, line, "")
	}
	for _, query := range []string{"limit=0", "limit=1001", "status=finished", "cursor=!", "label=x", "state=done"} {
		r.want(400, "GET /v1/runs?"+query, "")
	}
	r.want(405, "DELETE /v1/runs", "")
	if got := r.want(200, "POST /v1/runs", "\ufeff"+`{"input": {"z": 12345678901234567890, "a": 1.50}, "wait": true}`); !strings.Contains(got, `{"z":12345678901234567890,"a":1.50}`) {
		t.Errorf("the input was changed: %s", got)
	}
}

// trail returns the stored events as "seq type", and the deltas joined.
func trail(t *testing.T, events iter.Seq2[synth.Event, error]) (stored []string, text string) {
	t.Helper()
	for ev, err := range events {
		if check(t, err); ev.Seq > 0 {
			stored = append(stored, fmt.Sprint(ev.Seq, " ", ev.Type))
		} else if ev.Type == synth.EventText {
			text += ev.Text
		}
	}
	return stored, text
}

func TestEventsResumeFromAnyID(t *testing.T) {
	r := start(t, server.Config{}, weather())
	live, text := trail(t, r.Stream(t.Context(), client.RunRequest{Input: "Oslo?", RunID: "a"}))
	if text != "Take a warm coat." || !strings.HasSuffix(live[len(live)-1], "done") {
		t.Fatalf("%q, %v", text, live)
	}
	last := len(r.await("a", journal.Done).Journal)
	for after := range last + 1 {
		want := slices.DeleteFunc(slices.Clone(live), func(ev string) bool {
			var seq int
			_, _ = fmt.Sscan(ev, &seq)
			return seq <= after
		})
		if got, _ := trail(t, r.Events(t.Context(), "a", int64(after))); !slices.Equal(got, want) {
			t.Errorf("after %d: %v, want %v", after, got, want)
		}
	}
	if got := r.want(200, "GET /v1/runs/a/events", "", "Last-Event-ID", fmt.Sprint(last-1)); strings.Count(got, "data: ") != 1 {
		t.Error(got)
	}
}

func TestWatchersJoinAtAnyTimeOnAnyReplica(t *testing.T) {
	steps := synth.Func("steps", func(ctx context.Context, _ string) (_ string, err error) {
		for i := 0; i < 60 && err == nil; i++ {
			_, err = synth.Step(ctx, fmt.Sprint(i), func(context.Context) (int, error) { time.Sleep(2 * time.Millisecond); return i, nil }, synth.Read)
		}
		return "ok", err
	})
	worker := start(t, server.Config{}, steps)
	replica := start(t, server.Config{Store: worker.store, Workers: -1}, steps)
	_, err := worker.Enqueue(t.Context(), client.RunRequest{Input: "go", RunID: "a"})
	check(t, err)
	seen := make(chan []string)
	for i := range 20 {
		go func() {
			time.Sleep(time.Duration(i) * 7 * time.Millisecond)
			got, _ := trail(t, []*rig{worker, replica}[i%2].Events(t.Context(), "a", 0))
			seen <- got
		}()
	}
	want, _ := trail(t, worker.await("a", journal.Done).Events())
	for range 20 {
		if got := <-seen; !slices.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	}
}

func TestAStalledWatcherHoldsNothingUp(t *testing.T) {
	long := strings.Repeat("word ", 20_000)
	r := start(t, server.Config{}, &synth.Agent{Model: synthtest.Script(synthtest.Say(long))})
	var last synth.Event
	for ev, err := range r.server.Stream(t.Context(), client.RunRequest{Input: "go", RunID: "a"}) {
		if check(t, err); last.Type == "" {
			r.await("a", journal.Done)
		}
		last = ev
	}
	if last.Result.Text != long {
		t.Error("the answer is not whole")
	}
}

func TestTheClientPicksUpABrokenStream(t *testing.T) {
	release := make(chan struct{})
	r := start(t, server.Config{}, blocker(release))
	var got []string
	for ev, err := range r.Stream(t.Context(), client.RunRequest{Input: "go", RunID: "a"}) {
		check(t, err)
		if got = append(got, fmt.Sprint(ev.Seq, " ", ev.Type)); len(got) == 2 {
			r.web.CloseClientConnections()
			close(release)
		}
	}
	if want, _ := trail(t, r.Events(t.Context(), "a", 0)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPauseAnswerAndFork(t *testing.T) {
	r := start(t, server.Config{}, asker(synth.Question{}))
	res, err := r.Run(t.Context(), client.RunRequest{Input: "hi", RunID: "a"})
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	page, err := r.Pending(t.Context(), client.Query{})
	if check(t, err); len(page.Pending) != 1 || page.Pending[0].RunID != "a" {
		t.Fatalf("%+v", page)
	}
	answer := synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "Ada"}
	for range 2 {
		if res, err = r.Resume(t.Context(), "a", answer); err != nil || res.Text != "Ada" {
			t.Fatal(res, err)
		}
	}
	answer.Value = "Bob"
	if _, err := r.Resume(t.Context(), "a", answer); !errors.Is(err, synth.ErrConflict) {
		t.Error(err)
	}
	fork, err := r.Fork(t.Context(), "a", client.ForkRequest{Step: "asker/name", Reply: client.Reply{Wait: true}})
	if check(t, err); fork.Status != journal.Paused || fork.ForkOf != "a" {
		t.Fatalf("%+v", fork)
	}
	if res, err = r.Cancel(t.Context(), fork.RunID); err != nil || res.Status != journal.Cancelled {
		t.Error(res, err)
	}
}

func TestDeadlinesFire(t *testing.T) {
	r := start(t, server.Config{}, asker(synth.Question{Default: "nobody", Deadline: 50 * time.Millisecond}))
	r.want(202, "POST /v1/runs", `{"input": "hi", "run_id": "a"}`)
	if res := r.await("a", journal.Done); res.Text != "nobody" {
		t.Error(res.Text)
	}
}

func TestAFailedRunWaitsToBeResumed(t *testing.T) {
	var tries atomic.Int32
	r := start(t, server.Config{}, synth.Func("flaky", func(context.Context, string) (string, error) {
		if tries.Add(1) == 1 {
			return "", errors.New("not yet")
		}
		return "ok", nil
	}))
	if res, err := r.Run(t.Context(), client.RunRequest{Input: "go", RunID: "a"}); err == nil || res.Status != journal.Failed {
		t.Fatal(res, err)
	}
	if res, err := r.Resume(t.Context(), "a"); err != nil || res.Text != "ok" || tries.Load() != 2 {
		t.Fatal(res, err, tries.Load())
	}
}

func TestThePoolIsBoundedAndRecovers(t *testing.T) {
	release := make(chan struct{})
	first := start(t, server.Config{Workers: 2, Limits: server.Limits{MaxQueue: 2}}, blocker(release))
	for _, id := range []string{"a", "b", "c", "d"} {
		first.want(202, "POST /v1/runs", `{"input": "go", "run_id": "`+id+`"}`)
	}
	first.want(429, "POST /v1/runs", `{"input": "go"}`)
	first.await("a", journal.Running)
	first.await("b", journal.Running)
	first.await("c", journal.Queued)
	if res, err := first.Cancel(t.Context(), "a"); err != nil {
		t.Fatal(res, err)
	}
	first.await("a", journal.Cancelled)
	first.await("c", journal.Running)
	first.server.Close()
	first.await("b", journal.Interrupted)
	first.want(503, "GET /healthz", "")
	close(release)
	second := start(t, server.Config{Store: first.store}, blocker(release))
	for _, id := range []string{"b", "c", "d"} {
		second.await(id, journal.Done)
	}
}

func TestCloseLetsRunsFinish(t *testing.T) {
	release := make(chan struct{})
	r := start(t, server.Config{Drain: time.Minute}, blocker(release))
	r.want(202, "POST /v1/runs", `{"input": "go", "run_id": "a"}`)
	r.await("a", journal.Running)
	time.AfterFunc(50*time.Millisecond, func() { close(release) })
	r.server.Close()
	if res, err := r.Load(t.Context(), "a"); err != nil || res.Status != journal.Done {
		t.Error(res, err)
	}
}

func TestListsArePagedAndFiltered(t *testing.T) {
	r := start(t, server.Config{}, echo(), weather())
	for i := range 5 {
		_, err := r.Run(t.Context(), client.RunRequest{Input: "x", RunID: fmt.Sprint(i), ThreadID: fmt.Sprint("t", i), Labels: map[string]string{"odd": fmt.Sprint(i % 2)}})
		check(t, err)
	}
	var ids string
	for q := (client.Query{Limit: 2, Agent: "echo", Status: []journal.Status{journal.Done}, Labels: map[string]string{"odd": "0"}}); ; {
		page, err := r.Runs(t.Context(), q)
		check(t, err)
		for _, res := range page.Runs {
			ids += res.RunID
		}
		if q.Cursor = page.Next; page.Next == "" {
			break
		}
	}
	if ids != "420" {
		t.Error(ids)
	}
	threads, err := r.Threads(t.Context(), client.Query{Limit: 4})
	check(t, err)
	threads, err = r.Threads(t.Context(), client.Query{Cursor: threads.Next})
	check(t, err)
	if thread, err := r.Thread(t.Context(), threads.Threads[0].ID); err != nil || thread.ID != "t0" || len(thread.Messages) != 2 {
		t.Error(thread, err)
	}
	if tools, err := r.Tools(t.Context(), client.Query{Agent: "weather"}); err != nil || len(tools.Tools) != 1 {
		t.Error(tools, err)
	}
	if agents, err := r.Agents(t.Context()); err != nil || len(agents) != 2 || agents[1].Name != "weather" {
		t.Error(agents, err)
	}
	if got := r.want(200, "GET /metrics", ""); !strings.Contains(got, `synth_http_requests_total{route="POST /v1/runs",code="200"} 5`) {
		t.Error(got)
	}
}

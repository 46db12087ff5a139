package server_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/sqlite"
)

var full = flag.Bool("full", false, "wait out the provider's outage on the real clock, with SQLite")

// worker starts a server without a listener, which suits a fake clock.
func worker(t testing.TB, cfg server.Config, runners ...synth.Runner) *server.Server {
	cfg.Runners, cfg.Logger = runners, slog.New(slog.DiscardHandler)
	srv, err := server.New(cfg)
	check(t, err)
	t.Cleanup(func() { srv.Close() })
	return srv
}

func enqueue(t *testing.T, srv *server.Server, count int) {
	for range count {
		_, err := srv.Enqueue(t.Context(), client.RunRequest{Input: "go"})
		check(t, err)
	}
}

func wantStatus(t *testing.T, store journal.Store, status journal.Status, want int) {
	t.Helper()
	heads, err := store.List(t.Context(), journal.Query{Status: []journal.Status{status}, Limit: 10_000})
	check(t, err)
	if len(heads) != want {
		t.Errorf("%d runs are %s, want %d", len(heads), status, want)
	}
}

func TestRunsOutlastAProvidersOutage(t *testing.T) {
	outage := func(t *testing.T, store journal.Store) {
		down := isOn()
		agent := flaky(down)
		agent.Limits = synth.Limits{}
		enqueue(t, worker(t, server.Config{Store: store}, agent), 200)
		time.Sleep(2 * time.Minute)
		wantStatus(t, store, journal.Failed, 0)
		down.Store(false)
		time.Sleep(65 * time.Second) // the longest delay is a minute
		wantStatus(t, store, journal.Done, 200)
	}
	if !*full {
		synctest.Test(t, func(t *testing.T) { outage(t, journal.NewMemory()) })
		return
	}
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"))
	check(t, err)
	t.Cleanup(func() { store.Close() })
	outage(t, store)
}

func TestARunFailsAfterRetryFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := journal.NewMemory()
		enqueue(t, worker(t, server.Config{Store: store, RetryFor: time.Minute}, flaky(isOn())), 1)
		time.Sleep(50 * time.Second)
		wantStatus(t, store, journal.Failed, 0)
		time.Sleep(time.Minute)
		wantStatus(t, store, journal.Failed, 1)
	})
}

// writer makes a number of writes of a second each, and counts those that finish.
func writer(each int, finished *atomic.Int64) *synth.Agent {
	write := func(ctx context.Context) (int64, error) {
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(time.Second):
			return finished.Add(1), nil
		}
	}
	return synth.Func("writer", func(ctx context.Context, _ string) (string, error) {
		for i := range each {
			if _, err := synth.Step(ctx, fmt.Sprint("write-", i), write); err != nil {
				return "", err
			}
		}
		return "written", nil
	})
}

func TestRollingRestartsLeaveNothingInDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const runs, each = 30, 100
		var writes atomic.Int64
		cfg, agent := server.Config{Store: journal.NewMemory()}, writer(each, &writes)
		srv := worker(t, cfg, agent)
		enqueue(t, srv, runs)
		for range 20 {
			time.Sleep(2300 * time.Millisecond)
			old, began := srv, time.Now()
			srv = worker(t, cfg, agent)
			check(t, old.Close())
			if took := time.Since(began); took > time.Second {
				t.Errorf("closing took %v, so it started further writes", took)
			}
		}
		time.Sleep(2 * each * time.Second)
		wantStatus(t, cfg.Store, journal.Done, runs)
		if writes.Load() != runs*each {
			t.Errorf("%d writes", writes.Load())
		}
	})
}

func TestAMessageDuringAHandoverLeavesTheRunAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var writes atomic.Int64
		ctx, store, agent := t.Context(), journal.NewMemory(), writer(3, &writes)
		first := worker(t, server.Config{Store: store}, agent)
		_, err := first.Enqueue(ctx, client.RunRequest{Input: "go", ThreadID: "t"})
		check(t, err)
		time.Sleep(500 * time.Millisecond)
		check(t, first.Close())
		wantStatus(t, store, journal.Interrupted, 1)
		front := worker(t, server.Config{Store: store, Workers: -1}, agent)
		if _, err := front.Enqueue(ctx, client.RunRequest{Input: "again", ThreadID: "t"}); !errors.Is(err, synth.ErrConflict) {
			t.Errorf("the second message gave %v", err)
		}
		worker(t, server.Config{Store: store}, agent)
		time.Sleep(time.Minute)
		wantStatus(t, store, journal.Done, 1)
	})
}

// A fullStore can be read, but takes nothing while full is set.
type fullStore struct {
	journal.Store
	full *atomic.Bool
}

var errFull = fault.New(journal.ErrStore, "store", "", "the disk is full")

func (s fullStore) Put(ctx context.Context, space, key string, value []byte) error {
	if s.full.Load() {
		return errFull
	}
	return s.Store.Put(ctx, space, key, value)
}

func (s fullStore) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	w, err := s.Store.Claim(ctx, id, notify)
	if err != nil {
		return nil, err
	}
	return fullWriter{w, s.full}, nil
}

type fullWriter struct {
	journal.Writer
	full *atomic.Bool
}

func (w fullWriter) Append(ctx context.Context, b journal.Batch) error {
	if w.full.Load() {
		return errFull
	}
	return w.Writer.Append(ctx, b)
}

func TestAResultIsKeptThroughAStoresOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var writes atomic.Int64
		store := fullStore{journal.NewMemory(), new(atomic.Bool)}
		srv := worker(t, server.Config{Store: store}, writer(2, &writes))
		_, err := srv.Enqueue(t.Context(), client.RunRequest{Input: "go", ThreadID: "t"})
		check(t, err)
		time.Sleep(500 * time.Millisecond)
		store.full.Store(true)
		time.Sleep(10 * time.Minute)
		store.full.Store(false)
		time.Sleep(time.Minute)
		wantStatus(t, store, journal.Done, 1)
		if writes.Load() != 2 {
			t.Errorf("%d writes", writes.Load())
		}
	})
}

func TestAServerWithAFullStoreIsNotReady(t *testing.T) {
	start(t, server.Config{APIKey: "main"}, echo()).want(http.StatusOK, "GET /readyz", "")
	r := start(t, server.Config{Store: fullStore{journal.NewMemory(), isOn()}}, echo())
	r.want(http.StatusOK, "GET /healthz", "")
	r.want(http.StatusServiceUnavailable, "GET /readyz", "")
}

func TestPendingListsEveryWriteInDoubt(t *testing.T) {
	unsure := synth.Func("unsure", func(ctx context.Context, _ string) (string, error) {
		return synth.Step(ctx, "pay", func(context.Context) (string, error) { return "", synth.ErrInDoubt })
	})
	ctx, r := t.Context(), start(t, server.Config{}, asker(synth.Question{}), unsure)
	pause := func(req client.RunRequest) {
		if _, err := r.Run(ctx, req); !errors.Is(err, synth.ErrPaused) {
			t.Fatal(err)
		}
	}
	for _, id := range []string{"1-cancelled", "2-paused", "3-undone"} {
		pause(client.RunRequest{Agent: "unsure", Input: "go", RunID: id})
	}
	_, err := r.Cancel(ctx, "1-cancelled")
	check(t, err)
	_, err = r.UndoRun(ctx, "3-undone")
	check(t, err)
	for range 250 {
		pause(client.RunRequest{Input: "go"})
	}
	// pages returns the ids of the runs on each page.
	pages := func(q client.Query) (all [][]string) {
		for {
			page, err := r.Pending(ctx, q)
			check(t, err)
			var ids []string
			for _, item := range page.Pending {
				ids = append(ids, item.RunID)
			}
			all, q.Cursor = append(all, ids), page.Next
			if page.Next == "" {
				return all
			}
		}
	}
	inDoubt := client.Query{Kind: synth.KindInDoubt, Limit: 2}
	if got := fmt.Sprint(pages(inDoubt)); got != "[[3-undone 2-paused] [1-cancelled]]" {
		t.Error(got)
	}
	if got := pages(client.Query{}); len(got) != 3 || len(slices.Concat(got...)) != 253 {
		t.Errorf("%d pages, with %d items", len(got), len(slices.Concat(got...)))
	}
	res := r.await("1-cancelled", journal.Cancelled)
	_, err = r.Requeue(ctx, res.RunID, synth.Answer{ID: res.Pending[0].ID, Action: synth.Settle, Value: "paid"})
	check(t, err)
	if got := fmt.Sprint(pages(inDoubt)); got != "[[3-undone 2-paused]]" {
		t.Error(got)
	}
	r.want(http.StatusBadRequest, "GET /v1/pending?kind=doubt", "")
}

func TestABurstCannotPassMaxQueue(t *testing.T) {
	for workers, want := range map[int]int64{2: 7, -1: 5} {
		srv := worker(t, server.Config{Store: journal.NewMemory(), Workers: workers, Drain: time.Millisecond, Limits: server.Limits{MaxQueue: 5}}, blocker(nil))
		var accepted atomic.Int64
		var burst sync.WaitGroup
		for range 200 {
			burst.Go(func() {
				if _, err := srv.Enqueue(t.Context(), client.RunRequest{Input: "go"}); err == nil {
					accepted.Add(1)
				}
			})
		}
		burst.Wait()
		if got := accepted.Load(); got == 0 || got > want {
			t.Errorf("with %d workers, %d runs were accepted", workers, got)
		}
	}
}

func TestARequestOfCountlessItemsIsRefused(t *testing.T) {
	r := start(t, server.Config{}, synth.Func("count", func(_ context.Context, in []int) (int, error) { return len(in), nil }))
	items := "[" + strings.Repeat("{},", 300_000) + "{}]"
	for route, body := range map[string]string{
		"/v1/runs":             `{"input": "x", "files": ` + items + `}`,
		"/v1/runs/a/resume":    `{"x": "input", "answers": ` + items + `, "answers": []}`,
		"/v1/chat/completions": `{"messages": [{"content": ` + items + `}]}`,
		"/a2a/count":           `{"params": {"message": {"parts": ` + items + `}}}`,
		"/mcp":                 items,
	} {
		r.want(http.StatusRequestEntityTooLarge, "POST "+route, body)
	}
	r.want(http.StatusAccepted, "POST /v1/runs", `{"input": [`+strings.Repeat("1,", 300_000)+`1]}`)
}

func TestAnIDThatNoURLCanNameIsRefused(t *testing.T) {
	r := start(t, server.Config{}, echo())
	r.want(http.StatusBadRequest, "POST /v1/runs", `{"input": "x", "run_id": ".."}`)
	r.want(http.StatusBadRequest, "POST /v1/runs", `{"input": "x", "thread_id": "."}`)
	_, err := echo().Run(t.Context(), "x", synth.WithStore(r.store), synth.WithRunID(".."))
	check(t, err)
	_, err = r.Load(t.Context(), "..")
	check(t, err)
}

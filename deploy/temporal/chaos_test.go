//go:build unix

package temporal_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
)

var full = flag.Bool("full", false, "run the chaos test with 500 runs and hold takeovers to 15 s, and make twenty rolling restarts")

// submit starts runs evenly over a time, on the servers in turn.
func (f *fleet) submit(servers []*client.Client, from, to int, over time.Duration) {
	var sending sync.WaitGroup
	defer sending.Wait()
	for i := from; i < to; i++ {
		sending.Go(func() {
			req := client.RunRequest{RunID: fmt.Sprint("run-", i), Input: []string{"plain", "plain", "ask", "plain", "lapse"}[i%5]}
			if _, err := servers[i%len(servers)].Enqueue(f.t.Context(), req); err != nil {
				f.t.Error(err)
			}
		})
		time.Sleep(over / time.Duration(to-from))
	}
}

// answer approves questions and, if judge is set, settles writes in doubt by the ledger.
func (f *fleet) answer(c *client.Client, judge bool) (doubts int) {
	page, err := c.Pending(f.t.Context(), client.Query{Limit: 1000})
	if err != nil {
		return 0
	}
	writes := f.writes()
	var sending sync.WaitGroup
	defer sending.Wait()
	for _, item := range page.Pending {
		answer := synth.Answer{ID: item.ID, Action: synth.Approve}
		if item.Kind == "in_doubt" && judge {
			if doubts, answer.Action = doubts+1, synth.Retry; writes[item.RunID+" "+item.Step] > 0 {
				answer.Action, answer.Value = synth.Settle, "ok"
			}
		} else if item.Kind == "in_doubt" || !item.Deadline.IsZero() {
			continue
		}
		sending.Go(func() {
			if _, err := c.Requeue(f.t.Context(), item.RunID, answer); err != nil && f.t.Context().Err() == nil {
				f.t.Error(err)
			}
		})
	}
	return doubts
}

// finish answers until every run is done, and checks that each write happened once.
func (f *fleet) finish(c *client.Client, runs int) (doubts int) {
	f.until("all runs are done", func() bool {
		doubts += f.answer(c, true)
		page, err := c.Runs(f.t.Context(), client.Query{Status: []journal.Status{journal.Done}, Limit: 1000})
		return err == nil && len(page.Runs) == runs
	})
	writes := f.writes()
	if len(writes) != 2*runs || slices.Max(slices.Collect(maps.Values(writes))) != 1 {
		f.t.Errorf("%d runs wrote %v", runs, writes)
	}
	f.t.Logf("%d runs done, %d writes, %d of them in doubt on the way", runs, len(writes), doubts)
	return doubts
}

// strike signals a worker while it has runs in hand, and returns how long the last took to be taken over.
func (f *fleet) strike(worker *os.Process, signal syscall.Signal) (longest time.Duration) {
	var runs map[string]bool
	var struck time.Time
	f.until("the worker has runs", func() bool {
		_ = worker.Signal(syscall.SIGSTOP)
		struck = time.Now()
		time.Sleep(20 * time.Millisecond)
		if runs = f.inHand(worker.Pid); len(runs) == 0 {
			_ = worker.Signal(syscall.SIGCONT)
		}
		return len(runs) > 0
	})
	_ = worker.Signal(signal)
	count := len(runs)
	f.until("its runs are taken over", func() bool {
		for _, e := range f.entries() {
			if e.what == "enter" && e.pid != worker.Pid && e.at > struck.UnixNano() && runs[e.run] {
				longest = max(longest, time.Unix(0, e.at).Sub(struck))
				delete(runs, e.run)
			}
		}
		return len(runs) == 0
	})
	f.t.Logf("%v: %d runs taken over within %v", signal, count, longest.Round(100*time.Millisecond))
	return longest
}

func TestChaos(t *testing.T) {
	batch, faults := 15, []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP}
	if *full {
		batch, faults = 125, append(faults, syscall.SIGKILL)
	}
	scheduler := testenv.Temporal(t)
	f := &fleet{t, filepath.Join(t.TempDir(), "ledger"), []string{"SYNTH_STORE=" + testenv.Postgres(t).URL, "SYNTH_TEMPORAL=" + scheduler.URL}}
	servers, workers := make([]*client.Client, 2), make([]*os.Process, 3)
	for i := range servers {
		_, url := f.start("serve", "--addr", "127.0.0.1:0", "--workers", "-1")
		servers[i] = &client.Client{URL: url}
	}
	for i := range workers {
		workers[i], _ = f.start("worker")
	}
	var background sync.WaitGroup
	defer background.Wait()
	runs, spread := 0, time.Duration(batch)*100*time.Millisecond
	for i, signal := range faults {
		from := runs
		runs += batch
		background.Go(func() { f.submit(servers, from, from+batch, spread) })
		time.Sleep(spread / 2)
		f.until("a run has begun", func() bool {
			return slices.ContainsFunc(workers, func(w *os.Process) bool { return len(f.inHand(w.Pid)) > 0 })
		})
		victim := slices.MaxFunc([]int{0, 1, 2}, func(a, b int) int { return len(f.inHand(workers[a].Pid)) - len(f.inHand(workers[b].Pid)) })
		if took := f.strike(workers[victim], signal); *full && took >= 15*time.Second {
			t.Errorf("takeover %d took %v", i+1, took)
		}
		if signal == syscall.SIGSTOP {
			_ = workers[victim].Signal(syscall.SIGCONT)
		} else {
			workers[victim], _ = f.start("worker")
		}
		background.Wait()
		f.answer(servers[0], false) // a thawed worker may yet finish its write, so doubts wait
	}
	background.Go(func() { f.submit(servers, runs, runs+batch, spread) })
	time.Sleep(spread / 2)
	scheduler.Restart()
	background.Wait()
	f.finish(servers[1], runs+batch)

	// One replica follows a run that another accepted and a worker drives.
	f.submit(servers[:1], 1000, 1001, 0)
	var res *synth.Result
	for ev, err := range servers[1].Events(t.Context(), "run-1000", 0) {
		if res = ev.Result; err != nil {
			t.Fatal(err)
		}
	}
	if res == nil || res.Text != "shipped" {
		t.Errorf("the watcher saw %+v", res)
	}
	f.submit(servers, 1002, 1003, 0)
	f.until("the run pauses", func() bool {
		res, err := servers[0].Load(t.Context(), "run-1002")
		return err == nil && res.Status == journal.Paused
	})
	if _, err := servers[1].Cancel(t.Context(), "run-1002"); err != nil {
		t.Error(err)
	}
	f.until("the run is cancelled", func() bool {
		res, err := servers[0].Load(t.Context(), "run-1002")
		return err == nil && res.Status == journal.Cancelled
	})
}

func TestAKilledSingleServerFinishesItsRuns(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	f := &fleet{t, filepath.Join(dir, "ledger"), []string{"SYNTH_STORE=" + filepath.Join(dir, "runs.db")}}
	first, url := f.start("serve", "--addr", "127.0.0.1:0", "--workers", "10")
	f.submit([]*client.Client{{URL: url}}, 0, 20, 0)
	f.until("a write has begun", func() bool { return len(f.writes()) > 0 })
	_ = first.Kill()
	_, url = f.start("serve", "--addr", "127.0.0.1:0")
	f.finish(&client.Client{URL: url}, 20)
}

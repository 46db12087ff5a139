//go:build unix

package temporal_test

import (
	"errors"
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

func TestTemporalKeepsTimeForAWaitingRun(t *testing.T) {
	t.Parallel()
	f := &fleet{t, filepath.Join(t.TempDir(), "ledger"), []string{"SYNTH_STORE=" + testenv.Postgres(t).URL, "SYNTH_TEMPORAL=" + testenv.Temporal(t).URL}}
	_, url := f.start("serve", "--addr", "127.0.0.1:0", "--workers", "-1")
	f.start("worker")
	ctx, c := t.Context(), &client.Client{URL: url}
	res, err := c.Run(ctx, client.RunRequest{RunID: "parcel", Input: "wait"})
	if !errors.Is(err, synth.ErrPaused) || res.Status != journal.Waiting {
		t.Fatalf("got %+v, %v", res, err)
	}
	f.until("the run awaits its signal", func() bool {
		res, err = c.Load(ctx, "parcel")
		return err == nil && res.Status == journal.Waiting && res.Waits[0].Signal == "packed"
	})
	if res.Latency > 30*time.Second { // a sweep takes only a run that has been left alone for this long
		t.Errorf("it took %v, so a sweep woke it", res.Latency)
	}
	if _, err := c.SendSignal(ctx, "parcel", synth.Signal{Name: "packed", Value: true}); err != nil {
		t.Fatal(err)
	}
	f.finish(c, 1)
	if res, err := c.UndoRun(ctx, "parcel"); err != nil || res.Status != journal.Undone {
		t.Fatalf("got %+v, %v", res, err)
	}
	var effects []string
	for _, e := range f.entries() {
		if e.what != "enter" && e.what != "leave" {
			effects = append(effects, e.what)
		}
	}
	if !slices.Equal(effects, []string{"charge", "ship", "undo-ship", "undo-charge"}) {
		t.Errorf("the effects were %v", effects)
	}
}

func TestRollingRestartsLeaveNothingInDoubt(t *testing.T) {
	t.Parallel()
	const batch = 20
	restarts := 2
	if *full {
		restarts = 20
	}
	f := &fleet{t, filepath.Join(t.TempDir(), "ledger"), []string{"SYNTH_STORE=" + testenv.Postgres(t).URL}}
	_, url := f.start("serve", "--addr", "127.0.0.1:0", "--workers", "-1")
	c := &client.Client{URL: url}
	workers := make([]*os.Process, 2)
	for i := range workers {
		workers[i], _ = f.start("worker")
	}
	var submitting sync.WaitGroup
	for i := range restarts {
		submitting.Go(func() { f.submit([]*client.Client{c}, i*batch, (i+1)*batch, 2*time.Second) })
		time.Sleep(1500 * time.Millisecond)
		old := workers[i%2]
		workers[i%2], _ = f.start("worker")
		_ = old.Signal(syscall.SIGTERM)
		if state, err := old.Wait(); err != nil || !state.Success() {
			t.Errorf("the worker ended with %v, %v", state, err)
		}
		submitting.Wait()
	}
	if doubts := f.finish(c, restarts*batch); doubts > 0 {
		t.Errorf("%d writes were in doubt", doubts)
	}
}

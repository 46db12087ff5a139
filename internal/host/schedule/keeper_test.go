package schedule

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

var errKilled = errors.New("killed")

// A dyingStore fails from the nth of its calls on, before or after that call takes effect.
type dyingStore struct {
	journal.Store
	left int
}

func (d *dyingStore) do(call func() error) error {
	if d.left--; d.left < 0 {
		return errKilled
	}
	err := call()
	if d.left--; d.left < 0 {
		return errKilled
	}
	return err
}

func (d *dyingStore) Put(ctx context.Context, space, key string, value []byte) error {
	return d.do(func() error { return d.Store.Put(ctx, space, key, value) })
}

type rig struct {
	t      *testing.T
	keeper Keeper
	agent  *synth.Agent
	store  journal.Store
	// started counts how often each run was enqueued.
	started map[string]int
}

func newRig(t *testing.T, overlap bool) *rig {
	store := journal.NewMemory()
	return &rig{
		t: t, store: store, started: map[string]int{},
		agent:  synth.Func("digest", func(context.Context, string) (string, error) { return "sent", nil }),
		keeper: Keeper{Store: store, Agent: "digest", Schedule: synth.Schedule{Name: "hourly", Cron: "0 * * * *", Input: "go", Overlap: overlap}},
	}
}

func (r *rig) enqueue(runID string, labels map[string]string) error {
	r.started[runID]++
	_, err := synth.Enqueue(r.t.Context(), r.agent, "go", synth.WithStore(r.store), synth.WithRunID(runID), synth.WithLabels(labels))
	return err
}

func (r *rig) tick(now string, want int) {
	r.t.Helper()
	if err := r.keeper.Tick(r.t.Context(), moment(r.t, "2027-01-01 "+now), r.enqueue); err != nil || len(r.started) != want {
		r.t.Fatalf("at %s: runs %v, want %d: %v", now, r.started, want, err)
	}
}

func TestNoTickIsLostOrDoubledThroughKills(t *testing.T) {
	const kills = 1000
	random, r := rand.New(rand.NewPCG(1, 2)), newRig(t, true)
	now := moment(t, "2027-01-01 00:30")
	r.tick("00:30", 0)
	for hour := 1; hour <= kills; hour++ {
		now = now.Add(time.Hour)
		dying := &dyingStore{r.store, random.IntN(4)}
		doomed := Keeper{Store: dying, Agent: r.keeper.Agent, Schedule: r.keeper.Schedule}
		err := doomed.Tick(t.Context(), now, func(id string, labels map[string]string) error {
			return dying.do(func() error { return r.enqueue(id, labels) })
		})
		if !errors.Is(err, errKilled) {
			t.Fatalf("hour %d: the keeper was not killed: %v", hour, err)
		}
		if err := r.keeper.Tick(t.Context(), now.Add(time.Second), r.enqueue); err != nil || len(r.started) != hour {
			t.Fatalf("hour %d: %d runs: %v", hour, len(r.started), err)
		}
	}
	for id, times := range r.started {
		if times != 1 {
			t.Errorf("%s was started %d times", id, times)
		}
	}
}

func TestOverlapPauseAndChange(t *testing.T) {
	ctx, r := t.Context(), newRig(t, false)
	finish := func(hour string) {
		t.Helper()
		if _, err := synth.Resume(ctx, r.agent, "digest.hourly.20270101T"+hour+"0000Z", synth.WithStore(r.store)); err != nil {
			t.Fatal(err)
		}
	}
	r.tick("00:30", 0) // a new schedule owes nothing
	r.tick("01:00", 1)
	r.tick("02:00", 1)
	if state, _ := r.keeper.State(ctx); state.Skipped.Hour() != 2 {
		t.Errorf("the skipped tick is not recorded: %+v", state)
	}
	finish("01")
	r.tick("02:30", 1)
	r.tick("06:30", 2)
	finish("06")

	pause := func(paused bool, now string) {
		if err := r.keeper.SetPaused(ctx, paused, moment(t, "2027-01-01 "+now)); err != nil {
			t.Fatal(err)
		}
	}
	pause(true, "06:40")
	r.tick("07:00", 2)
	pause(false, "08:10")
	r.tick("08:20", 2)

	r.keeper.Schedule.Cron = "15 * * * *"
	r.tick("08:50", 2) // nor does a changed one
	r.tick("09:15", 3)
}

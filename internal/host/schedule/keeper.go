package schedule

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// The labels of a schedule's runs: AGENT/SCHEDULE, and the time of the tick.
const (
	nameLabel = "synth.schedule"
	tickLabel = "synth.tick"
)

const space = "synth.schedules"

// State is what a store holds about a schedule.
type State struct {
	Paused bool `json:"paused,omitempty"`
	// Through is, for each timing that the schedule has had, the moment up to which its
	// ticks are dealt with. Servers with different timings work side by side during a deploy.
	Through map[string]time.Time `json:"through"`
	// LastRun is the run of the latest tick that had one, and Skipped the latest tick that had none.
	LastRun string    `json:"last_run,omitempty"`
	Skipped time.Time `json:"skipped,omitzero"`
}

// A Keeper keeps one schedule of one agent. Any number of them may do so on one store.
type Keeper struct {
	Store    journal.Store
	Agent    string
	Schedule synth.Schedule
	// StartsPaused leaves the schedule paused until it is first resumed.
	StartsPaused bool
}

func (k Keeper) key() string { return k.Agent + "/" + k.Schedule.Name }

// State returns the schedule's state, which is empty until it is first kept.
func (k Keeper) State(ctx context.Context) (State, error) {
	state := State{Through: map[string]time.Time{}}
	data, err := k.Store.Get(ctx, space, k.key())
	if errors.Is(err, journal.ErrNotFound) {
		state.Paused = k.StartsPaused
		return state, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	return state, err
}

// update changes the state under a claim. While another keeper has that, the error is [journal.ErrConflict].
func (k Keeper) update(ctx context.Context, change func(*State) error) error {
	claim, err := k.Store.Claim(ctx, fmt.Sprintf("schedule/%x", sha256.Sum256([]byte(k.key()))), nil)
	if err != nil {
		return err
	}
	defer func() { _ = claim.Release(ctx) }() // a claim that cannot be released lapses
	state, err := k.State(ctx)
	if err != nil {
		return err
	}
	if err := change(&state); err != nil {
		return err
	}
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return k.Store.Put(ctx, space, k.key(), data)
}

// SetPaused pauses or resumes the schedule. The ticks of a pause are never run.
func (k Keeper) SetPaused(ctx context.Context, paused bool, now time.Time) error {
	return k.update(ctx, func(state *State) error {
		if state.Paused && !paused {
			for timing, through := range state.Through {
				state.Through[timing] = later(through, now)
			}
		}
		state.Paused = paused
		return nil
	})
}

func (k Keeper) idPrefix() string {
	return strings.ReplaceAll(k.Agent, "/", "~") + "." + k.Schedule.Name + "."
}

// RunID returns the id of the schedule's run for a tick.
func (k Keeper) RunID(tick time.Time) string {
	return k.idPrefix() + tick.UTC().Format(tickLayout)
}

const tickLayout = "20060102T150405Z"

// IsRunID reports whether an id could be that of some schedule's tick.
func IsRunID(id string) bool {
	at := strings.LastIndexByte(id, '.')
	_, err := time.Parse(tickLayout, id[at+1:])
	return at >= 0 && err == nil
}

// Labels returns the labels of the schedule's run for a moment.
func (k Keeper) Labels(tick time.Time) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, k.Schedule.Labels)
	labels[nameLabel], labels[tickLabel] = k.key(), tick.UTC().Format(time.RFC3339)
	return labels
}

// Tick calls enqueue for the latest tick up to now, unless that is dealt with. The run's id
// follows from the tick, so a crash before the state is stored cannot double it.
func (k Keeper) Tick(ctx context.Context, now time.Time, enqueue func(runID string, labels map[string]string) error) error {
	timing, err := Parse(k.Schedule)
	if err != nil {
		return err
	}
	state, err := k.State(ctx)
	if err != nil {
		return err
	}
	if through, known := state.Through[timing.id]; state.Paused && (known || k.StartsPaused) || known && timing.Next(through).After(now) {
		return nil
	}
	return k.update(ctx, func(state *State) error {
		through, known := state.Through[timing.id]
		state.Through[timing.id] = later(through, now)
		if !known || state.Paused {
			return nil
		}
		if tick := timing.Latest(through, now); !tick.IsZero() {
			return k.run(ctx, state, tick, enqueue)
		}
		return nil
	})
}

var unfinished = []journal.Status{journal.Queued, journal.Running, journal.Interrupted, journal.Waiting, journal.Paused}

func (k Keeper) run(ctx context.Context, state *State, tick time.Time, enqueue func(string, map[string]string) error) error {
	runID := k.RunID(tick)
	if _, err := k.Store.Head(ctx, runID); !errors.Is(err, journal.ErrNotFound) {
		state.LastRun = runID
		return err
	}
	if !k.Schedule.Overlap {
		open, err := k.Store.List(ctx, journal.Query{Labels: map[string]string{nameLabel: k.key()}, Status: unfinished})
		// A fork has the label too, and is not the schedule's.
		isOwn := func(head journal.Head) bool { return strings.HasPrefix(head.ID, k.idPrefix()) }
		if err != nil || slices.ContainsFunc(open, isOwn) {
			state.Skipped = tick
			return err
		}
	}
	state.LastRun = runID
	return enqueue(runID, k.Labels(tick))
}

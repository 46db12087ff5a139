// Package quota holds runs to their runner's quotas, over all the processes that share a store.
//
// A place among the runs that work at once is a claim in the store, so a process that dies
// gives its places up as it does its runs. A rate is a stored list of the latest starts.
package quota

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// maxCount bounds Concurrent and Rate.
const maxCount = 10_000

// Check reports the first of a runner's quotas that cannot be used.
func Check(quotas []synth.Quota) error {
	type kind struct {
		label string
		per   time.Duration
	}
	seen := map[kind]bool{}
	for _, q := range quotas {
		cause, cure := "", ""
		switch {
		case min(q.Concurrent, q.Rate) < 0 || max(q.Concurrent, q.Rate) > maxCount:
			cause, cure = fmt.Sprintf("a quota's counts must be from 1 to %d", maxCount), "For a higher rate, give a shorter period."
		case strings.Contains(q.Label, "="):
			cause, cure = "a quota's label holds a value", "Give the label's key alone. Each of its values has the quota to itself."
		case q.Concurrent == 0 && q.Rate == 0:
			cause, cure = "a quota limits nothing", "Give concurrent, or rate and per."
		case (q.Rate > 0) != (q.Per > 0) || q.Per < 0:
			cause, cure = "a quota's rate and period go together", "Give both, such as rate: 10 and per: 1m."
		case q.Concurrent > 0 && seen[kind{q.Label, 0}], q.Rate > 0 && seen[kind{q.Label, q.Per}]:
			cause, cure = "two quotas limit the same thing", "Keep the lower one."
		}
		if cause != "" {
			return fault.New(fault.Config, "quota", cure, "%s", cause)
		}
		if q.Concurrent > 0 {
			seen[kind{q.Label, 0}] = true
		}
		if q.Rate > 0 {
			seen[kind{q.Label, q.Per}] = true
		}
	}
	return nil
}

// A Run is one that asks to work.
type Run struct {
	ID, Agent string
	Labels    map[string]string
	// Starting is false for a run that goes on, which no rate holds back.
	Starting bool
}

// bucket names what a quota counts the run in. The hash keeps a label's value out of the store's keys.
func (r Run) bucket(q synth.Quota) string {
	return fmt.Sprintf("quota/%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.Agent, q.Label, r.Labels[q.Label])))
}

// A Gate admits the runs of one process.
type Gate struct {
	store journal.Store
	wake  func(runID string)

	mu     sync.Mutex
	places map[string]*places
	// spent holds the rates that are known to be used up, and until when.
	spent map[string]time.Time
}

// NewGate returns a gate that calls wake for a run that it turned away, when a place comes free here.
func NewGate(store journal.Store, wake func(runID string)) *Gate {
	return &Gate{store: store, wake: wake, places: map[string]*places{}, spent: map[string]time.Time{}}
}

// Enter admits a run, which calls leave when it stops working. If leave is nil the run is
// over a quota, and retry is the earliest moment to ask again.
func (g *Gate) Enter(ctx context.Context, run Run, quotas []synth.Quota) (leave func(), retry time.Time, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	if retry := g.knownSpent(run, quotas, now); retry.After(now) {
		return nil, retry, nil
	}
	var taken []place
	for _, q := range quotas {
		if q.Concurrent == 0 {
			continue
		}
		p, err := g.take(ctx, run.bucket(q), q.Concurrent, run.ID, now)
		if err != nil {
			g.giveUp(ctx, taken)
			return nil, now, ignoreConflict(err)
		}
		taken = append(taken, p)
	}
	if retry, err := g.countStart(ctx, run, quotas); err != nil || !retry.IsZero() {
		g.giveUp(ctx, taken)
		return nil, retry, err
	}
	return func() {
		g.mu.Lock()
		next := g.giveUp(ctx, taken)
		g.mu.Unlock()
		for _, runID := range next {
			g.wake(runID)
		}
	}, time.Time{}, nil
}

func ignoreConflict(err error) error {
	if errors.Is(err, journal.ErrConflict) {
		return nil
	}
	return err
}

package quota

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// space holds, for each rate, the times of the starts in its latest period, in Unix microseconds.
const space = "synth.rates"

// rates returns the quotas whose rates the run counts in, by their keys in the store.
func (r Run) rates(quotas []synth.Quota) map[string]synth.Quota {
	rates := map[string]synth.Quota{}
	for _, q := range quotas {
		if q.Rate > 0 && r.Starting {
			rates[fmt.Sprint(r.bucket(q), "/", q.Per)] = q
		}
	}
	return rates
}

// knownSpent returns until when this process knows one of the run's rates to be used up.
func (g *Gate) knownSpent(run Run, quotas []synth.Quota, now time.Time) time.Time {
	for key := range run.rates(quotas) {
		if until := g.spent[key]; until.After(now) {
			return until
		}
	}
	return now
}

// countStart counts the run in all its rates, or in none and returns when to try again.
func (g *Gate) countStart(ctx context.Context, run Run, quotas []synth.Quota) (retry time.Time, _ error) {
	rates := run.rates(quotas)
	if len(rates) == 0 {
		return time.Time{}, nil
	}
	claim, err := g.store.Claim(ctx, fmt.Sprintf("quota/%x/rates", sha256.Sum256([]byte(run.Agent))), nil)
	if err != nil {
		return time.Now(), ignoreConflict(err)
	}
	defer func() { _ = claim.Release(ctx) }() // a claim that cannot be released lapses
	now, counted := time.Now(), map[string][]int64{}
	for key, q := range rates {
		starts, err := g.starts(ctx, key)
		if err != nil {
			return now, err
		}
		starts = slices.DeleteFunc(starts, func(at int64) bool { return now.Sub(time.UnixMicro(at)) >= q.Per })
		if len(starts) >= q.Rate {
			free := time.UnixMicro(starts[len(starts)-q.Rate]).Add(q.Per)
			g.rememberSpent(key, free)
			return free, nil
		}
		counted[key] = append(starts, now.UnixMicro())
	}
	for key, starts := range counted {
		data, err := json.Marshal(starts)
		if err == nil {
			err = g.store.Put(ctx, space, key, data)
		}
		if err != nil {
			return now, err
		}
	}
	return time.Time{}, nil
}

func (g *Gate) starts(ctx context.Context, key string) (starts []int64, _ error) {
	data, err := g.store.Get(ctx, space, key)
	if errors.Is(err, journal.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &starts)
	return starts, err
}

// rememberSpent spares the store the runs that ask before a moment. It forgets within a
// minute, so that a rate that is raised takes effect.
func (g *Gate) rememberSpent(key string, until time.Time) {
	g.spent[key] = until
	time.AfterFunc(min(time.Until(until), time.Minute), func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.spent, key)
	})
}

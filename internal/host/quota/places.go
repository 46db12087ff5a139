package quota

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/synth/synth/journal"
)

// recheck is how long places that other processes hold are taken to stay theirs.
const recheck = 200 * time.Millisecond

// places is what this process knows of one bucket's places.
type places struct {
	held map[int]bool
	// full is when all were last seen to be taken.
	full time.Time
	// line holds the runs that were turned away, the earliest first. Those that are no
	// longer in waiting are passed over.
	line    []string
	waiting map[string]bool
}

type place struct {
	bucket string
	number int
	claim  journal.Writer
}

// take claims one of a bucket's places, or fails with [journal.ErrConflict].
func (g *Gate) take(ctx context.Context, bucket string, count int, runID string, now time.Time) (place, error) {
	ps := g.places[bucket]
	if ps == nil {
		ps = &places{held: map[int]bool{}, waiting: map[string]bool{}}
		g.places[bucket] = ps
	}
	if now.Sub(ps.full) >= recheck {
		for number := range count {
			if ps.held[number] {
				continue
			}
			claim, err := g.store.Claim(ctx, fmt.Sprint(bucket, "/", number), nil)
			if err == nil {
				ps.held[number] = true
				delete(ps.waiting, runID)
				return place{bucket, number, claim}, nil
			}
			if !errors.Is(err, journal.ErrConflict) {
				return place{}, err
			}
		}
		ps.full = now
		if len(ps.held) == 0 {
			time.AfterFunc(recheck, func() { g.forgetIfIdle(bucket) })
		}
	}
	if !ps.waiting[runID] {
		ps.waiting[runID], ps.line = true, append(ps.line, runID)
	}
	return place{}, journal.ErrConflict
}

// giveUp releases places, and returns the runs that are next in line for them.
func (g *Gate) giveUp(ctx context.Context, taken []place) (next []string) {
	for _, p := range taken {
		_ = p.claim.Release(ctx) // a claim that cannot be released lapses
		ps := g.places[p.bucket]
		delete(ps.held, p.number)
		ps.full = time.Time{}
		if runID := ps.pop(); runID != "" {
			next = append(next, runID)
		}
		if len(ps.held) == 0 {
			time.AfterFunc(recheck, func() { g.forgetIfIdle(p.bucket) })
		}
	}
	return next
}

func (ps *places) pop() string {
	for len(ps.line) > 0 {
		runID := ps.line[0]
		ps.line = ps.line[1:]
		if ps.waiting[runID] {
			delete(ps.waiting, runID)
			return runID
		}
	}
	return ""
}

// forgetIfIdle drops a bucket in which this process has no place. Its runs ask again by themselves.
func (g *Gate) forgetIfIdle(bucket string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if ps := g.places[bucket]; ps != nil && len(ps.held) == 0 {
		delete(g.places, bucket)
	}
}

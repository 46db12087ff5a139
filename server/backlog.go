package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/synth/synth/journal"
)

// This file holds the number of runs that wait for a worker to Limits.MaxQueue.

// A backlog counts the runs that a server has let in.
type backlog struct {
	mu sync.Mutex
	// arriving counts the runs that have a place, and that the driver has not yet been told of.
	arriving int
	// stored is the store's count of queued runs when it was last read, and added counts
	// the runs that have arrived here since. The pool needs neither.
	stored, added int
	read          time.Time
}

// queued returns how many runs wait for a worker.
func (s *Server) queued(ctx context.Context) int {
	s.backlog.mu.Lock()
	defer s.backlog.mu.Unlock()
	return max(0, s.queueLength(ctx))
}

// queueLength is negative while workers are idle. The caller holds s.backlog.mu.
func (s *Server) queueLength(ctx context.Context) int {
	b := &s.backlog
	if p, ok := s.cfg.Driver.(*pool); ok && s.cfg.Workers > 0 {
		if docked := int(s.dock.waiting.Load()); docked > 0 {
			return max(0, p.excess()) + docked + b.arriving
		}
		return p.excess() + b.arriving
	}
	limit := s.cfg.Limits.MaxQueue
	seemsFull := b.added > 0 && b.stored+b.added+b.arriving >= limit // workers may have taken some since
	if seemsFull || time.Since(b.read) > time.Second {
		// After an error the last count stands. Storing the run reports the fault.
		if heads, err := s.shared.List(ctx, journal.Query{AllTenants: true, Status: []journal.Status{journal.Queued}, Limit: limit}); err == nil {
			b.stored, b.added = len(heads), 0
		}
		b.read = time.Now()
	}
	return b.stored + b.added + b.arriving
}

// reserve takes a place in the queue for new work, or refuses it. Call arrived once the
// driver has been told of the work, or it has been given up. Further calls do nothing.
func (s *Server) reserve(ctx context.Context) (arrived func(), _ error) {
	if s.taking.Err() != nil {
		return nil, draining()
	}
	b, limit := &s.backlog, s.cfg.Limits.MaxQueue
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.queueLength(ctx) >= limit {
		return nil, refuse(http.StatusTooManyRequests, "overloaded", "Try again later, or add workers.", "%d runs are already waiting for a worker", limit)
	}
	b.arriving++
	return sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.arriving--
		b.added++
	}), nil
}

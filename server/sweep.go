package server

import (
	"slices"
	"time"

	"github.com/synth/synth/journal"
)

// This file wakes the runs that nobody else will. For the pool that is how runs are
// recovered and timers fire. Another driver does both itself, and misses only a run
// whose server died between storing it and saying so.

// A sweep is a search of the store that is repeated.
type sweep struct {
	query func(now time.Time) journal.Query
	// every is the shortest pause between searches. A slow search is followed by a pause of
	// restFactor times its length, which bounds the sweep's share of the store's time.
	every      time.Duration
	restFactor int
	// settled is how long a run must have been left alone.
	settled time.Duration
}

func abandonedRuns(time.Time) journal.Query {
	return journal.Query{Status: []journal.Status{journal.Queued, journal.Interrupted}}
}

func dueRuns(now time.Time) journal.Query { return journal.Query{Due: now} }

var (
	poolSweeps = []sweep{
		{query: abandonedRuns, every: 500 * time.Millisecond, restFactor: 20},
		{query: dueRuns, every: 200 * time.Millisecond, restFactor: 3},
	}
	driverSweeps = []sweep{
		{query: abandonedRuns, every: 30 * time.Second, restFactor: 20, settled: 30 * time.Second},
		{query: dueRuns, every: 30 * time.Second, restFactor: 20, settled: 30 * time.Second},
	}
)

// startSweeps starts the sweeps that the server's driver needs.
func (s *Server) startSweeps() {
	sweeps := driverSweeps
	if _, pooled := s.cfg.Driver.(*pool); pooled {
		if s.cfg.Workers < 0 {
			return
		}
		sweeps = poolSweeps
	}
	for _, sw := range sweeps {
		s.working.Go(func() { s.repeat(sw) })
	}
}

func (s *Server) repeat(sw sweep) {
	for {
		began := time.Now()
		err := s.wakeAll(sw.query(began), began.Add(-sw.settled))
		pause := max(sw.every, min(time.Duration(sw.restFactor)*time.Since(began), 30*time.Second))
		if err != nil && s.taking.Err() == nil {
			s.log.Warn("looking for due runs", "error", err)
			pause = max(pause, time.Second)
		}
		if !sleep(s.taking, pause) {
			return
		}
	}
}

// wakeAll wakes the runs of this server that q selects and that last changed before a time, oldest first.
func (s *Server) wakeAll(q journal.Query, before time.Time) error {
	var due []string
	q.Limit, q.AllTenants = maxPage, true
	for {
		heads, err := s.shared.List(s.taking, q)
		if err != nil {
			return err
		}
		for _, head := range heads {
			q.Before, q.BeforeID = head.Created, head.ID
			if head.Status == journal.Running || head.Updated.After(before) || s.held.holds(head) {
				continue
			}
			tenant, _ := journal.SplitID(head.ID)
			if _, err := s.entryOfHead(asTenant(s.taking, tenant), head); err == nil {
				due = append(due, head.ID)
			}
		}
		if len(heads) < q.Limit {
			break
		}
	}
	for _, id := range slices.Backward(due) {
		if err := s.cfg.Driver.Wake(s.taking, id); err != nil {
			return err
		}
	}
	return nil
}

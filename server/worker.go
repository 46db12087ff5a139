package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/journal"
)

// A Driver decides where and when runs are driven. Package deploy/temporal has one.
type Driver interface {
	// Wake says that a run has work to do: it was queued, answered or cancelled.
	// Saying so twice is harmless.
	Wake(ctx context.Context, runID string) error
	// Work calls drive for runs that have work, at most limit at once. When ctx ends
	// it takes no more, and returns once those calls have.
	Work(ctx context.Context, limit int, drive DriveFunc) error
	// Close releases whatever the driver opened itself. A server leaves its driver open.
	Close() error
}

// A DriveFunc takes a run as far as it can go. If it returns no error the run has
// ended, failed or paused, and wake, unless zero, is its next deadline. After an
// error, such as [synth.ErrConflict] while another worker holds the run, try again.
type DriveFunc func(ctx context.Context, runID string) (status journal.Status, wake time.Time, err error)

func (s *Server) startWorking() {
	if s.cfg.Workers > 0 {
		s.working.Go(func() {
			for {
				if err := s.cfg.Driver.Work(s.taking, s.cfg.Workers, s.drive); err != nil {
					s.log.Error("the worker stopped, and starts again", "error", err)
				}
				if !sleep(s.taking, time.Second) {
					return
				}
			}
		})
	}
	if _, pooled := s.cfg.Driver.(*pool); !s.cfg.OnRequest && (!pooled || s.cfg.Workers > 0) {
		s.working.Go(func() { s.sweep(pooled) })
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// sweep wakes the runs that nobody else will. For the pool that is how runs are
// recovered and deadlines fire. Another driver does both itself, and misses only a
// run whose server died between storing it and saying so.
func (s *Server) sweep(pooled bool) {
	every, settled := 500*time.Millisecond, time.Duration(0)
	if !pooled {
		every, settled = 30*time.Second, 30*time.Second
	}
	for {
		began := time.Now()
		for _, q := range []journal.Query{{Status: []journal.Status{journal.Queued, journal.Interrupted}}, {Due: began}} {
			if err := s.wakeAll(q, began.Add(-settled)); err != nil && s.taking.Err() == nil {
				s.log.Warn("looking for due runs", "error", err)
			}
		}
		if !sleep(s.taking, max(every, 20*time.Since(began))) {
			return
		}
	}
}

func (s *Server) wakeAll(q journal.Query, before time.Time) error {
	var due []string
	for q.Limit = 1000; ; {
		heads, err := s.store.List(s.taking, q)
		if err != nil {
			return err
		}
		for _, head := range heads {
			if q.Before, q.BeforeID = head.Created, head.ID; head.Status == journal.Running || head.Updated.After(before) {
				continue
			}
			if _, err := s.entryOfHead(s.taking, head); err == nil {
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

func (s *Server) entryOfHead(ctx context.Context, head journal.Head) (*entry, error) {
	return s.entryOf(ctx, head.Name, variant.OriginOf(head))
}

// drive is the server's DriveFunc.
func (s *Server) drive(ctx context.Context, id string) (journal.Status, time.Time, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.running, cancel)()
	head, err := s.store.Head(ctx, id)
	if errors.Is(err, journal.ErrNotFound) {
		return journal.Cancelled, time.Time{}, nil // it was deleted
	}
	due := false
	if err == nil {
		due, err = s.isDue(ctx, head)
	}
	if err != nil || !due {
		return head.Status, head.Wake, err
	}
	res, err := s.attempt(ctx, head)
	switch {
	case res != nil && (res.Status.Final() || res.Status == journal.Failed):
		return res.Status, time.Time{}, nil
	case res != nil && res.Status == journal.Paused:
		head, err = s.store.Head(ctx, id)
		return res.Status, head.Wake, err
	case err == nil:
		err = synth.ErrInterrupted
	case !errors.Is(err, synth.ErrConflict) && ctx.Err() == nil:
		s.log.Warn("the run will be tried again", "run", id, "error", err)
	}
	return journal.Interrupted, time.Time{}, err
}

// isDue reports whether a run has anything to do. A failed run waits to be resumed.
func (s *Server) isDue(ctx context.Context, head journal.Head) (bool, error) {
	switch {
	case head.Status == journal.Running:
		return false, synth.ErrConflict
	case head.Status == journal.Queued, head.Status == journal.Interrupted, !head.Wake.IsZero() && !head.Wake.After(time.Now()):
		return true, nil
	}
	w, err := s.store.Claim(ctx, head.ID, nil)
	if err != nil {
		return false, synth.AsError(err)
	}
	posts, err := w.Inbox(ctx)
	return len(posts) > 0, errors.Join(err, w.Release(ctx))
}

func (s *Server) attempt(ctx context.Context, head journal.Head) (res *synth.Result, err error) {
	l := s.hold()
	defer l.runs.Done()
	e, err := s.entryOfHead(ctx, head)
	if err != nil {
		return nil, err
	}
	f := s.hub.begin(head.ID, head.Seq)
	if f == nil {
		return nil, synth.ErrConflict
	}
	began := time.Now()
	defer func() {
		// Watchers hear of the end only now, when the claim is free for their next request.
		s.hub.end(head.ID, f, res)
		s.count(res, began)
	}()
	if remote, ok := e.runner.(host.Remote); ok {
		return s.resumeRemote(ctx, remote, head.ID, f.see)
	}
	local := host.Host{
		Runners: []synth.Runner{e.runner}, Store: s.store, Choices: s.choices(),
		Options: append([]synth.Option{synth.WithTracer(s.cfg.Tracer)}, l.options...),
	}
	return local.Resume(ctx, head, synth.WithObserver(f.see))
}

func (s *Server) count(res *synth.Result, began time.Time) {
	if res == nil {
		return
	}
	s.metrics.GetOrCreateCounter(fmt.Sprintf(`synth_runs_total{agent=%q,status=%q}`, res.Name, res.Status)).Inc()
	s.metrics.GetOrCreatePrometheusHistogramExt("synth_run_seconds", runBuckets).UpdateDuration(began)
	if res.Status.Final() { // until then a run's sums would be counted at every attempt
		s.metrics.GetOrCreateCounter(`synth_tokens_total{kind="input"}`).Add(res.Usage.Input)
		s.metrics.GetOrCreateCounter(`synth_tokens_total{kind="output"}`).Add(res.Usage.Output)
		if res.Cost != nil {
			s.metrics.GetOrCreateFloatCounter("synth_cost_usd_total").Add(*res.Cost)
		}
	}
	attrs := []any{"run", res.RunID, "agent", res.Name, "status", res.Status, "took", time.Since(began).Round(time.Millisecond)}
	if res.Error != nil {
		attrs = append(attrs, "error", res.Error.Message)
	}
	s.log.Info("run stopped", attrs...)
}

var runBuckets = []float64{.01, .1, .5, 1, 2.5, 5, 10, 30, 60, 300, 600}

// A backlog is the store's count of queued runs, read at most once a second.
type backlog struct {
	mu    sync.Mutex
	count int
	read  time.Time
}

func (s *Server) queued(ctx context.Context) int {
	if p, ok := s.cfg.Driver.(*pool); ok && s.cfg.Workers > 0 {
		return p.waiting() + int(s.dock.waiting.Load())
	}
	b := &s.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.read) > time.Second {
		heads, _ := s.store.List(ctx, journal.Query{Status: []journal.Status{journal.Queued}, Limit: s.cfg.Limits.MaxQueue}) // storing the run reports any fault
		b.count, b.read = len(heads), time.Now()
	}
	return b.count
}

// hasRoom refuses new work that would only wait.
func (s *Server) hasRoom(ctx context.Context) error {
	if s.taking.Err() != nil {
		return draining()
	}
	if s.queued(ctx) >= s.cfg.Limits.MaxQueue {
		return refuse(http.StatusTooManyRequests, "overloaded", "Try again later, or add workers.", "%d runs are already waiting for a worker", s.cfg.Limits.MaxQueue)
	}
	return nil
}

// wake tells the driver of a run that is already stored, which the sweep finds if this fails.
func (s *Server) wake(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := s.cfg.Driver.Wake(ctx, id); err != nil {
		s.log.Warn("the run is stored, and will be scheduled later", "run", id, "error", err)
	}
}

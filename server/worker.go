package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/journal"
)

// A Driver decides where and when runs are driven. Package deploy/temporal has one.
// The run ids that it is given are qualified with their tenants: see [journal.JoinID].
type Driver interface {
	// Wake says that a run has work to do: it was queued, answered, signalled or cancelled.
	// Saying so twice is harmless.
	Wake(ctx context.Context, runID string) error
	// Work calls drive for runs that have work, at most limit at once. When ctx ends
	// it takes no more, and returns once those calls have.
	Work(ctx context.Context, limit int, drive DriveFunc) error
	// Close releases whatever the driver opened itself. A server leaves its driver open.
	Close() error
}

// A DriveFunc takes a run as far as it can go. If it returns no error the run has
// ended, failed, paused or begun to wait, and wake, unless zero, is when to drive it next. After an
// error, such as [synth.ErrConflict] while another worker holds the run, try again.
type DriveFunc func(ctx context.Context, runID string) (status journal.Status, wake time.Time, err error)

func (s *Server) startWorking() {
	if s.cfg.Workers > 0 {
		s.working.Go(s.relay)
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
	if !s.cfg.OnRequest {
		s.startSweeps()
		s.working.Go(s.upgradeStore)
		s.working.Go(s.resumeEvals)
		if s.cfg.Retention > 0 {
			s.working.Go(s.applyRetention)
		}
		if !s.cfg.NoSchedules {
			s.working.Go(s.keepSchedules)
		}
	}
	if s.webhooks != nil {
		s.working.Go(s.recoverWebhooks)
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

func (s *Server) entryOfHead(ctx context.Context, head journal.Head) (*entry, error) {
	return s.entryOf(ctx, head.Name, variant.OriginOf(head))
}

// drive is the server's DriveFunc.
func (s *Server) drive(ctx context.Context, key string) (journal.Status, time.Time, error) {
	tenant, id := journal.SplitID(key)
	ctx, cancel := context.WithCancel(asTenant(ctx, tenant))
	defer cancel()
	defer context.AfterFunc(s.running, cancel)()
	head, err := s.Store(ctx).Head(ctx, id)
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
	if again, err := s.awaitTurn(ctx, head); err != nil || !again.IsZero() {
		return journal.Waiting, again, err
	}
	leave, retry, err := s.enterQuotas(ctx, head)
	if err != nil || leave == nil {
		return journal.Waiting, retry, err
	}
	res, err := s.attempt(ctx, head)
	leave()
	switch {
	case res != nil && (res.Status.Final() || res.Status == journal.Failed):
		s.passTurn(ctx, res)
		return res.Status, time.Time{}, nil
	case res != nil && stopped(res.Status):
		head, err = s.Store(ctx).Head(ctx, id)
		if res.Status == journal.Waiting {
			s.wakeLater(ctx, id, head.Wake)
		}
		return res.Status, head.Wake, err
	case err == nil:
		err = synth.ErrInterrupted
	case !errors.Is(err, synth.ErrConflict) && ctx.Err() == nil && s.taking.Err() == nil:
		s.log.Warn("the run will be tried again", "run", key, "error", err)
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
	// The run has posts waiting if it heads the due runs that are no newer than it.
	// No id sorts between a run's own and that id with a space after it.
	due, err := s.Store(ctx).List(ctx, journal.Query{Due: time.Now(), Before: head.Created, BeforeID: head.ID + " ", Limit: 1})
	return len(due) == 1 && due[0].ID == head.ID, err
}

// wakeLater is the timer of a waiting run on a server whose pool has no sweep.
func (s *Server) wakeLater(ctx context.Context, id string, at time.Time) {
	if p, pooled := s.cfg.Driver.(*pool); pooled && s.cfg.OnRequest && !at.IsZero() {
		key := runKey(ctx, id)
		time.AfterFunc(time.Until(at)+time.Millisecond, func() { _ = p.Wake(s.taking, key) }) // a pool never fails
	}
}

// noRetryLabel marks a run that fails at once on a fault that would pass, whichever worker
// drives it. Its caller, such as an OpenAI client, cannot come back for a later answer.
const noRetryLabel = "synth.no_retry"

// workerFor returns the settings that a run is driven with.
func (s *Server) workerFor(head journal.Head) synth.Worker {
	worker := synth.Worker{Draining: s.taking.Done(), RetryFor: s.cfg.RetryFor}
	if head.Labels[noRetryLabel] != "" {
		worker.RetryFor = -1
	}
	return worker
}

func (s *Server) attempt(ctx context.Context, head journal.Head) (res *synth.Result, err error) {
	l := s.hold()
	defer l.runs.Done()
	e, err := s.entryOfHead(ctx, head)
	if err != nil {
		return nil, err
	}
	announce, err := s.expectStop(ctx, head)
	if err != nil {
		return nil, err
	}
	defer announce()
	f := s.hub.begin(runKey(ctx, head.ID), head.Seq)
	if f == nil {
		return nil, synth.ErrConflict
	}
	began := time.Now()
	defer func() {
		// Watchers hear of the end only now, when the claim is free for their next request.
		s.hub.end(runKey(ctx, head.ID), f, res)
		s.count(ctx, res, head, began)
	}()
	if remote, ok := e.runner.(host.Remote); ok {
		return s.resumeRemote(ctx, remote, head.ID, s.workerFor(head), f.see)
	}
	working, asWorker := host.AsWorker(ctx, s.Store(ctx), s.workerFor(head))
	local := host.Host{
		Runners: []synth.Runner{e.runner}, Store: s.Store(ctx), Choices: s.choices(),
		Options: slices.Concat([]synth.Option{synth.WithTracer(s.cfg.Tracer)}, l.options, asWorker),
	}
	return local.Resume(working, head, synth.WithObserver(f.see))
}

func (s *Server) count(ctx context.Context, res *synth.Result, before journal.Head, began time.Time) {
	if res == nil {
		return
	}
	s.metrics.GetOrCreateCounter(fmt.Sprintf(`synth_runs_total{agent=%q,status=%q}`, res.Name, res.Status)).Inc()
	s.metrics.GetOrCreatePrometheusHistogramExt("synth_run_seconds", runBuckets).UpdateDuration(began)
	// A run's sums are counted once, when it first ends.
	if res.Status.Final() && !before.Status.Final() && res.Status != journal.Undone {
		s.metrics.GetOrCreateCounter(`synth_tokens_total{kind="input"}`).Add(res.Usage.Input)
		s.metrics.GetOrCreateCounter(`synth_tokens_total{kind="output"}`).Add(res.Usage.Output)
		if res.Cost != nil {
			s.metrics.GetOrCreateFloatCounter("synth_cost_usd_total").Add(*res.Cost)
		}
	}
	attrs := []any{"run", res.RunID, "agent", res.Name, "status", res.Status, "took", time.Since(began).Round(time.Millisecond)}
	if tenant := Caller(ctx).Tenant; tenant != "" {
		attrs = append(attrs, "tenant", tenant)
	}
	if res.Error != nil {
		attrs = append(attrs, "error", res.Error.Message)
	}
	s.log.Info("run stopped", attrs...)
}

var runBuckets = []float64{.01, .1, .5, 1, 2.5, 5, 10, 30, 60, 300, 600}

// wake tells the driver of a run that is already stored, which the sweep finds if this fails.
func (s *Server) wake(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := s.cfg.Driver.Wake(ctx, runKey(ctx, id)); err != nil {
		s.log.Warn("the run is stored, and will be scheduled later", "run", id, "error", err)
	}
}

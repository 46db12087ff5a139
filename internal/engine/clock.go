package engine

import (
	"context"
	"errors"
	"sync"
	"time"
)

// An activeClock measures the time that a run has spent working, by what it leaves out.
type activeClock struct {
	mu sync.Mutex
	// asking is the time spent waiting for a person in the process, which no timeout includes.
	asking idleTime
	// waiting is that, and the time spent in short sleeps. A step's own timeout includes
	// those, or else a branch that sleeps in a loop would keep a stuck step beside it alive.
	waiting idleTime
}

// An idleTime sums the periods in which at least one wait was open.
type idleTime struct {
	past  time.Duration
	since time.Time
	open  int
}

func (t *idleTime) total() time.Duration {
	if t.open == 0 {
		return t.past
	}
	return t.past + time.Since(t.since)
}

// stop opens a wait in each of the times, until restart is called.
func (c *activeClock) stop(times ...*idleTime) (restart func()) {
	change := func(by int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, t := range times {
			t.past, t.since = t.total(), time.Now()
			t.open += by
		}
	}
	change(1)
	return func() { change(-1) }
}

// StopClock suspends the run's timeouts until the returned function is called.
func (r *Run) StopClock() (restart func()) { return r.clock.stop(&r.clock.asking, &r.clock.waiting) }

// WithTimeout returns a context that ends with cause after limit of active time.
func (r *Run) WithTimeout(ctx context.Context, limit time.Duration, cause error) (context.Context, func()) {
	c := &r.clock
	idle := &c.waiting
	if errors.Is(cause, errStepTimeout) {
		idle = &c.asking
	}
	ctx, cancel := context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	began, idleBefore := time.Now(), idle.total()
	var timer *time.Timer
	timer = time.AfterFunc(limit, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		active := time.Since(began) - (idle.total() - idleBefore)
		if active < limit && ctx.Err() == nil {
			timer.Reset(max(limit-active, 10*time.Millisecond))
		} else {
			cancel(cause)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

package engine

import (
	"context"
	"sync"
	"time"
)

// An activeClock measures the time that a run has spent working. It leaves out the
// time spent waiting for a person in the process, which no timeout includes.
type activeClock struct {
	mu sync.Mutex
	// idle sums the finished stops, and stoppedAt is the beginning of the present one, if any.
	idle      time.Duration
	stoppedAt time.Time
}

// idleTime returns how long the clock has been stopped in all. The caller holds c.mu.
func (c *activeClock) idleTime() time.Duration {
	if c.stoppedAt.IsZero() {
		return c.idle
	}
	return c.idle + time.Since(c.stoppedAt)
}

// StopClock suspends the run's timeouts until the returned function is called.
// Calls must not overlap.
func (r *Run) StopClock() (restart func()) {
	c := &r.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stoppedAt = time.Now()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.idle = c.idleTime()
		c.stoppedAt = time.Time{}
	}
}

// WithTimeout returns a context that ends with cause after limit of active time.
func (r *Run) WithTimeout(ctx context.Context, limit time.Duration, cause error) (context.Context, func()) {
	c := &r.clock
	ctx, cancel := context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	began, idleBefore := time.Now(), c.idleTime()
	var timer *time.Timer
	timer = time.AfterFunc(limit, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		active := time.Since(began) - (c.idleTime() - idleBefore)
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

package synth

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A personClock counts the time that a run has spent waiting for its approver,
// which no timeout includes.
type personClock struct {
	mu     sync.Mutex
	waited time.Duration
	since  time.Time
}

// wait starts the clock, until the returned function is called.
func (c *personClock) wait() func() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.since = time.Now()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.waited, c.since = c.total(), time.Time{}
	}
}

func (c *personClock) total() time.Duration {
	if c.since.IsZero() {
		return c.waited
	}
	return c.waited + time.Since(c.since)
}

// withTimeout returns a context that ends with cause after limit of active time.
func (c *personClock) withTimeout(ctx context.Context, limit time.Duration, cause error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	began, waitedBefore := time.Now(), c.total()
	var timer *time.Timer
	timer = time.AfterFunc(limit, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if left := limit - time.Since(began) + c.total() - waitedBefore; left > 0 && ctx.Err() == nil {
			timer.Reset(max(left, 10*time.Millisecond))
		} else {
			cancel(cause)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// A silenceWatch ends a stream that sends nothing for too long. Time spent on a
// slow consumer is not silence. A nil watch does nothing.
type silenceWatch struct {
	began time.Time
	// since is when listening began, in time from began, or negative while busy.
	since atomic.Int64
	mu    sync.Mutex
	timer *time.Timer
}

func watchSilence(limit time.Duration, off bool, cancel context.CancelCauseFunc) *silenceWatch {
	if off || limit <= 0 {
		return nil
	}
	w := &silenceWatch{began: time.Now()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(limit, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		left := limit
		if since := w.since.Load(); since >= 0 {
			left -= time.Since(w.began) - time.Duration(since)
		}
		if left <= 0 {
			cancel(errSilent)
		} else if w.timer != nil {
			w.timer.Reset(left)
		}
	})
	return w
}

func (w *silenceWatch) busy() {
	if w != nil {
		w.since.Store(-1)
	}
}

func (w *silenceWatch) listening() {
	if w != nil {
		w.since.Store(int64(time.Since(w.began)))
	}
}

func (w *silenceWatch) stop() {
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.timer.Stop()
		w.timer = nil
	}
}

package synth

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

var errSilent = errors.New("the stream was silent")

// A silenceWatch ends a model's stream that sends nothing for too long. Time spent
// waiting for a slow consumer is not silence. A nil watch does nothing.
type silenceWatch struct {
	began time.Time
	// since is when listening last began, counted from began. It is negative while the consumer is busy.
	since atomic.Int64
	mu    sync.Mutex
	timer *time.Timer
}

// watchSilence calls cancel with errSilent after a silence of limit. It returns nil if limit is not positive.
func watchSilence(limit time.Duration, cancel context.CancelCauseFunc) *silenceWatch {
	if limit <= 0 {
		return nil
	}
	w := &silenceWatch{began: time.Now()}
	w.mu.Lock()
	defer w.mu.Unlock()
	// Resetting the timer for every chunk would be slow, so it checks when it fires.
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
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
}

package synth

import (
	"context"
	"iter"
	"sync"

	"github.com/synth/synth/internal/engine"
)

// Stream is like [Run], but yields events as they happen. The last event carries the Result, and is
// yielded with the run's error, if any. Leaving the loop early interrupts the run. If the loop
// falls 64 events behind, the run waits for it.
func Stream(ctx context.Context, r Runner, input any, opts ...Option) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		// Within a run the loop's body may take steps itself, so it must never hold the run up.
		q := &eventQueue{bounded: scopeOf(ctx) == nil}
		q.changed.L = &q.mu
		ctx, cancel := context.WithCancel(ctx)
		var res *Result
		var err error
		go func() {
			engine.GrowStack()
			defer q.close()
			res, err = Run(ctx, r, input, append([]Option{WithObserver(q.put)}, opts...)...)
		}()
		defer func() {
			cancel()
			for q.take(nil) != nil { //nolint:revive // wait for the run to record how it stopped
			}
		}()
		for batch := q.take(nil); batch != nil; batch = q.take(batch) {
			for i := range batch {
				if !yield(batch[i], nil) {
					return
				}
			}
		}
		yield(res.LastEvent(), err)
	}
}

// streamAhead is how many events a run may be ahead of its consumer.
const streamAhead = 64

// An eventQueue hands events over in batches, which saves a goroutine switch for most deltas.
type eventQueue struct {
	mu      sync.Mutex
	changed sync.Cond
	events  []Event
	// bounded is set if put may wait for the consumer.
	bounded       bool
	wakesOnCancel bool
	closed        bool
}

// put is the run's observer. It waits while the queue is full, unless the run has been
// cancelled or interrupted: a consumer that has stalled must not keep it from stopping.
func (q *eventQueue) put(ctx context.Context, ev Event) {
	if ev.Result != nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.bounded && len(q.events) >= streamAhead && ctx.Err() == nil {
		if !q.wakesOnCancel {
			q.wakesOnCancel = true
			context.AfterFunc(ctx, q.wake)
		}
		q.changed.Wait()
	}
	q.events = append(q.events, ev)
	q.changed.Broadcast()
}

// take waits for events and returns them all, or nil at the end. It reuses spent.
func (q *eventQueue) take(spent []Event) []Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.events) == 0 {
		if q.closed {
			return nil
		}
		q.changed.Wait()
	}
	batch := q.events
	clear(spent)
	q.events = spent[:0]
	q.changed.Broadcast()
	return batch
}

func (q *eventQueue) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.changed.Broadcast()
}

func (q *eventQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}

package synth

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// An observer is a function that was given to [WithObserver].
type observer struct {
	see func(context.Context, Event)
	// below limits the observer to a child's steps. It is nil for the whole run.
	below *record.Step
	// broken is set once see has panicked.
	broken bool
}

// A dispatcher gives a run's events to its observers, one at a time and in order.
//
// The events of records are made under the engine's lock, and wait in a queue until
// that is free. So an observer that stalls holds up the steps that have events for it,
// but not the engine: the run can still be cancelled, answered and stored.
type dispatcher struct {
	run *engine.Run
	// watched is set while there are observers, and queued while the queue has events.
	watched, queued atomic.Bool

	queueMu sync.Mutex
	queue   *[]stepEvent

	// turn is held while an observer runs. It guards the fields below.
	turn      sync.Mutex
	observers []*observer
	finished  bool
}

type stepEvent struct {
	step  *record.Step
	event Event
}

// spareQueues lets runs share their queues, so that a run holds none while it waits for a model.
var spareQueues = sync.Pool{New: func() any { return new([]stepEvent) }}

func (d *dispatcher) start(run *engine.Run) {
	d.run = run
	d.watched.Store(len(d.observers) > 0)
}

// enqueue queues the events of a step's latest record.
func (d *dispatcher) enqueue(t *record.Tree, step *record.Step) {
	if !d.watched.Load() {
		return
	}
	d.queueMu.Lock()
	defer d.queueMu.Unlock()
	if d.queue == nil {
		d.queue = spareQueues.Get().(*[]stepEvent)
	}
	for event := range stepEvents(t, step) {
		*d.queue = append(*d.queue, stepEvent{step, event})
	}
	d.queued.Store(true)
}

// publish returns once the observers have seen every queued event.
func (d *dispatcher) publish() {
	if !d.watched.Load() {
		return
	}
	d.turn.Lock()
	defer d.turn.Unlock()
	d.drain()
}

// emit gives the observers an event that has no record, after those that are queued.
func (d *dispatcher) emit(step *record.Step, event *Event) {
	d.turn.Lock()
	defer d.turn.Unlock()
	d.drain()
	d.tell(step, event)
}

// finish gives the observers the run's last event. It returns the panic of any of them.
func (d *dispatcher) finish(last Event) error {
	d.turn.Lock()
	defer d.turn.Unlock()
	d.drain()
	d.finished = true
	var panicked error
	for _, o := range d.observers {
		if err := d.call(o, &last); err != nil {
			panicked = err
		}
	}
	return panicked
}

// drain empties the queue. The caller holds d.turn.
func (d *dispatcher) drain() {
	if !d.queued.Load() {
		return
	}
	d.queueMu.Lock()
	batch := d.queue
	d.queue = nil
	d.queued.Store(false)
	d.queueMu.Unlock()
	for i := range *batch {
		d.tell((*batch)[i].step, &(*batch)[i].event)
	}
	clear(*batch)
	*batch = (*batch)[:0]
	spareQueues.Put(batch)
}

// tell gives an event to the observers of a step. A panic halts the run. The caller holds d.turn.
func (d *dispatcher) tell(step *record.Step, event *Event) {
	if d.finished {
		return
	}
	for _, o := range d.observers {
		if o.below != nil && !step.Within(o.below) {
			continue
		}
		if err := d.call(o, event); err != nil {
			_ = d.run.Halt(err) // the run returns it
		}
	}
}

func (d *dispatcher) call(o *observer, event *Event) (err error) {
	if o.broken {
		return nil
	}
	defer func() {
		if value := recover(); value != nil {
			o.broken = true
			err = engine.PanicError(value)
		}
	}()
	o.see(d.run.Context(), *event)
	return nil
}

// observe adds observers of the steps below step, until the returned function is called.
func (d *dispatcher) observe(step *record.Step, added []*observer) (stop func()) {
	d.turn.Lock()
	defer d.turn.Unlock()
	d.drain()
	for _, o := range added {
		o.below = step
	}
	d.observers = slices.Concat(d.observers, added)
	d.watched.Store(true)
	return func() {
		d.turn.Lock()
		defer d.turn.Unlock()
		d.drain()
		d.observers = slices.DeleteFunc(d.observers, func(o *observer) bool { return o.below == step })
		d.watched.Store(len(d.observers) > 0)
	}
}

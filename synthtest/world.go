package synthtest

import (
	"context"
	"reflect"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// A World stands for the outside services in a [Crash] test, which outlast a killed process.
// Your fakes report their side effects to it with [World.Do] or [World.DoOnce].
type World struct {
	trial *trial
	// kill ends the process's context.
	kill func()
	// dead is guarded by the trial's lock.
	dead bool
}

// A trial is one life of a run, over any number of processes.
type trial struct {
	store journal.Store

	mu sync.Mutex
	// left counts the moments until the kill. It is negative if there is to be none, or there has been one.
	left int
	// killedAt describes the moment of the kill.
	killedAt string
	// dropped holds the records that the killed process wrote and the store never took.
	dropped []droppedRecord
	effects []effect
	keys    map[string]bool
	states  map[reflect.Type]any
}

type droppedRecord struct {
	run string
	journal.Record
}

type effect struct {
	what, run, step string
}

var errKilled = fault.New(fault.Conflict, "synthtest", "", "the process has been killed")

// survives passes a moment at which the process may be killed. The caller holds the trial's lock.
func (w *World) survives(moment string) bool {
	t := w.trial
	if !w.dead && t.left == 0 {
		w.dead, t.killedAt = true, moment
	}
	t.left--
	return !w.dead
}

// Do notes that something has been done to the world, such as "charge order 7". Leave out
// whatever differs from run to run, such as a random id. If Do returns an error the process
// has been killed, and the effect did not happen: return the error, and change nothing.
func (w *World) Do(ctx context.Context, what string) error { return w.DoOnce(ctx, "", what) }

// DoOnce is [World.Do] for a service that takes an idempotency key. Like such a service, it
// ignores a request whose key it has already seen. With an empty key it behaves as Do.
func (w *World) DoOnce(ctx context.Context, key, what string) error {
	t, info := w.trial, synth.Info(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	if !w.survives("before the effect " + what) {
		return errKilled
	}
	if key == "" || !t.keys[key] {
		t.keys[key] = true
		t.effects = append(t.effects, effect{what: what, run: info.RunID, step: info.Step})
	}
	w.survives("after the effect " + what)
	return nil
}

// State returns a pointer to the world's one value of type T, which starts as the zero value.
// The value survives a simulated kill, as a database would. Each trial of the test starts with
// a new one.
func State[T any](w *World) *T {
	t := w.trial
	t.mu.Lock()
	defer t.mu.Unlock()
	state, ok := t.states[reflect.TypeFor[T]()].(*T)
	if !ok {
		state = new(T)
		t.states[reflect.TypeFor[T]()] = state
	}
	return state
}

// A mortalStore is a trial's store as one process has it.
type mortalStore struct {
	journal.Store
	world *World
}

func (s mortalStore) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	w, err := s.Store.Claim(ctx, id, notify)
	if err != nil {
		return nil, err
	}
	return mortalWriter{w, s.world, id}, nil
}

// change passes the moment before a change to key-value data.
func (s mortalStore) change(space string, apply func() error) error {
	s.world.trial.mu.Lock()
	alive := s.world.survives("before a change to " + space)
	s.world.trial.mu.Unlock()
	if !alive {
		return errKilled
	}
	return apply()
}

func (s mortalStore) Put(ctx context.Context, space, key string, value []byte) error {
	return s.change(space, func() error { return s.Store.Put(ctx, space, key, value) })
}

func (s mortalStore) Add(ctx context.Context, space, key string, value []byte) error {
	return s.change(space, func() error { return s.Store.Add(ctx, space, key, value) })
}

func (s mortalStore) Remove(ctx context.Context, space, key string) error {
	return s.change(space, func() error { return s.Store.Remove(ctx, space, key) })
}

type mortalWriter struct {
	journal.Writer
	world *World
	id    string
}

// Append stores the records up to the kill. A batch that is cut short stands for the smaller
// one that an earlier flush would have stored.
func (w mortalWriter) Append(ctx context.Context, b journal.Batch) error {
	t := w.world.trial
	t.mu.Lock()
	kept := 0
	for kept < len(b.Records) && w.world.survives("before the record "+b.Records[kept].Kind+" "+b.Records[kept].Step) {
		kept++
	}
	for _, lost := range b.Records[kept:] {
		t.dropped = append(t.dropped, droppedRecord{w.id, lost})
	}
	dead := w.world.dead
	t.mu.Unlock()
	if !dead {
		return w.Writer.Append(ctx, b)
	}
	w.world.kill()
	if kept == 0 || b.Head != nil && b.Head.Kind == journal.ThreadLog || b.Records[0].Kind == "turn" {
		return errKilled // a thread's turn is stored whole or not at all
	}
	prefix := journal.Batch{Records: b.Records[:kept]}
	if b.Head != nil {
		prefix.Head = new(*b.Head)
		prefix.Head.Status = journal.Running
	}
	if err := w.Writer.Append(ctx, prefix); err != nil {
		return err
	}
	return errKilled
}

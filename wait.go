package synth

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// The kinds of [Wait], which are also the kinds of their steps.
const (
	// KindSleep is a wait for a time, from [Sleep] or from the delay of a [RetryPolicy].
	KindSleep = "sleep"
	// KindSignal is a wait for a signal, from [Await].
	KindSignal = "signal"
)

// A Wait is a time or a signal that a run is waiting for.
type Wait struct {
	// Kind is [KindSleep] or [KindSignal].
	Kind string `json:"kind"`
	// Step is the key of the step that is waiting.
	Step string `json:"step"`
	// Signal is the name of the signal that ends the wait, if one does.
	Signal string `json:"signal,omitempty"`
	// Until is when the wait ends by itself. It is zero if it never does.
	Until time.Time `json:"until,omitzero"`
}

// Sleep is a step that waits for the duration d, counted from when the run first reached the step.
//
// A sleep of up to a minute blocks in the process; under a worker the limit is a second. A longer
// sleep returns an error that matches [ErrPaused]. Return that error, and the run waits in the
// store, without a goroutine or an owner. A server resumes the run when the time comes. Without a
// server, call [Resume] at [Result.Wake] or later.
func Sleep(ctx context.Context, name string, d time.Duration) error {
	return SleepUntil(ctx, name, time.Now().Add(d))
}

// SleepUntil is like [Sleep], but waits until the given time. A resumed run uses the time that was
// first recorded.
func SleepUntil(ctx context.Context, name string, moment time.Time) error {
	s := scopeOf(ctx)
	if s == nil {
		return outsideRun("Sleep")
	}
	// A wait whose time is zero would last for ever.
	wait := &record.Wait{Until: cmp.Or(moment.UTC(), time.Unix(0, 0).UTC())}
	_, _, err := s.wait(ctx, s.Key(name), &record.Start{Kind: KindSleep, Effect: record.Group, Wait: wait})
	return err
}

// signalInput is the recorded input of a step that waits for a signal.
type signalInput struct {
	Schema json.RawMessage `json:"schema,omitempty"`
}

// Await is a step that waits for the next signal with the given name, and returns its value.
// Signals are sent by [SendSignal]; those that arrived earlier are delivered in order. If timeout
// is positive and passes first, the error matches [ErrTimeout]. A long wait pauses the run, as in
// [Sleep].
//
// Await may be called many times with the same name: the steps are numbered. Fields of a signal's
// value that T lacks are ignored. A signal whose value does not fit T is skipped.
func Await[T any](ctx context.Context, name string, timeout time.Duration) (T, error) {
	var none T
	s := scopeOf(ctx)
	if s == nil {
		return none, outsideRun("Await")
	}
	if err := checkSignalName(name); err != nil {
		return none, err
	}
	wait := record.Wait{Message: signalPrefix + name}
	if timeout > 0 {
		wait.Until = time.Now().Add(timeout).UTC()
	}
	described, _ := schema.For(reflect.TypeFor[T]()) // it only describes the value to people
	input := strictjson.Must(signalInput{described})
	for {
		start := &record.Start{Kind: KindSignal, Name: name, Effect: record.Group, Wait: new(wait), Input: input}
		waiter, end, err := s.wait(ctx, s.Key(s.Unique(name)), start)
		if err != nil {
			return none, err
		}
		if end.TimedOut {
			return none, fault.New(ErrTimeout, KindSignal, "", "the signal %q did not come in time", name)
		}
		var value T
		if decodeSignal(record.OutputAs[signalBody](end).Value, &value) {
			return value, nil
		}
		wait.Until = waiter.Wait.Until
	}
}

func decodeSignal(data json.RawMessage, value any) bool {
	decoder := json.NewDecoder(strings.NewReader(string(orNull(data))))
	decoder.UseNumber()
	return decoder.Decode(value) == nil
}

// wait takes a waiting step that is not for a person.
func (s *scope) wait(ctx context.Context, key string, start *record.Start) (*engine.Waiter, *record.End, error) {
	waiter, err := s.Raise(ctx, &engine.WaitPlan{Key: key, Kind: start.Kind, Start: func(int) *record.Start { return start }})
	if err != nil {
		return nil, nil, err
	}
	longest := time.Minute
	if s.run.opts.worker != nil && s.CanPause() {
		longest = time.Second
	}
	if err := s.Linger(ctx, waiter, longest); err != nil {
		return nil, nil, err
	}
	end, err := s.Await(ctx, waiter, nil)
	if errors.Is(err, engine.ErrCannotPause) {
		err = Fatal(fault.New(ErrConfig, "step", "Give the tools and steps above it the effect synth.Group.", "%s waits for more than a minute, and %v", key, err))
	}
	return waiter, end, err
}

// A Signal is a message to a run, for [Await].
type Signal struct {
	// Name is the name that the run passes to [Await].
	Name string `json:"name"`
	// Value is any JSON value.
	Value any `json:"value,omitempty"`
	// Key, if set, makes it safe to send the signal again: a run receives each pair of Name and Key
	// only once.
	Key string `json:"key,omitempty"`
}

// signalBody is the stored form of a signal, and the output of the step that takes it.
type signalBody struct {
	At    time.Time       `json:"at"`
	Value json.RawMessage `json:"value,omitempty"`
}

const (
	signalPrefix   = "signal/"
	maxSignalBytes = 200
)

func checkSignalName(name string) error {
	if name == "" || engine.CheckID("signal", name) != nil {
		return fault.New(ErrConfig, KindSignal, "Choose another name.", "the signal name %.40q must be 1 to %d bytes of text, without a slash", name, maxSignalBytes)
	}
	return nil
}

// SendSignal stores a signal for a run to receive with [Await]. If the run is waiting for the
// signal, the run is queued for a worker or a call of [Resume]. Otherwise the signal is kept until
// the run awaits it. If the run has ended, the error matches [ErrConflict], unless the run had
// already received this same signal.
func SendSignal(ctx context.Context, store journal.Store, runID string, signal Signal) (*Result, error) {
	store, runID = locate(ctx, store, runID)
	message, err := signal.message()
	if err != nil {
		return nil, err
	}
	r, err := claimIfStopping(ctx, store, runID)
	if errors.Is(err, ErrConflict) {
		if _, err := engine.Post(ctx, store, runID, message); err != nil {
			return nil, err
		}
		return Load(ctx, store, runID)
	}
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if err := r.TakePosts(); err != nil {
		return nil, err
	}
	err = r.Deliver(func(t *record.Tree) ([]*record.Message, error) {
		if (t.State.Status.Final() || t.Undoing) && !t.Received(message) {
			return nil, fault.New(ErrConflict, KindSignal, "", "run %q has ended, and takes no more signals", runID)
		}
		return []*record.Message{message}, nil
	})
	if err != nil {
		return nil, err
	}
	if r.isWoken() {
		return r.commit(journal.Queued, nil)
	}
	return r.snapshot(), r.Flush(true)
}

// isWoken reports whether one of the waits that the run stopped in has ended since.
func (r *run) isWoken() (woken bool) {
	r.Inspect(func(t *record.Tree) {
		woken = slices.ContainsFunc(t.State.Waiting, func(key string) bool {
			step := t.Step(key)
			return step != nil && step.End != nil
		})
	})
	return woken
}

func (s Signal) message() (*record.Message, error) {
	if err := checkSignalName(s.Name); err != nil {
		return nil, err
	}
	if len(s.Key) > maxSignalBytes || strings.ToValidUTF8(s.Key, "\x00") != s.Key || strings.ContainsRune(s.Key, 0) {
		return nil, fault.New(ErrConfig, KindSignal, "Use a shorter one, such as its hash.", "a signal's key must be at most %d bytes of text", maxSignalBytes)
	}
	value, err := record.Marshal(s.Value, "the signal's value")
	if err != nil {
		return nil, err
	}
	body := strictjson.Must(signalBody{At: time.Now().UTC(), Value: value})
	return &record.Message{Name: signalPrefix + s.Name, Key: cmp.Or(s.Key, rand.Text()), Body: body}, nil
}

// waitsOf returns what the given steps wait for, other than people.
func waitsOf(waiting []*record.Step) (waits []Wait) {
	for _, step := range waiting {
		if !step.Person && step.Kind != record.KindMessage {
			waits = append(waits, Wait{Kind: step.Kind, Step: step.Key, Signal: step.Name, Until: step.Wait.Until})
		}
	}
	return waits
}

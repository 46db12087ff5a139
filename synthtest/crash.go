package synthtest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A Crash is a test that kills a run at every record and effect in turn, resumes it in a new
// process, and compares what comes of that with a run that was left alone.
type Crash struct {
	// Runner is called for each new process, so whatever it keeps in variables is lost in a kill.
	// Give it fakes that report their effects to w, and that keep their data in [State].
	Runner  func(w *World) synth.Runner
	Input   any
	Options []synth.Option
	// Person answers an approval or a question. If it is nil, each is approved. The test itself
	// settles a write that is in doubt, as someone would who had looked at the world.
	Person func(item synth.Pending) synth.Answer
	// Signals are each sent when the run first waits for one of their name. Any other wait lasts until its time.
	Signals []synth.Signal
	// RealTime is for a runner that uses the network or starts processes. Otherwise it runs on a
	// fake clock, as under [SkipTime]. Without that clock, code that reads the time between steps may go unnoticed.
	RealTime bool
}

// A Fault is something that a [Crash] test has found.
type Fault struct {
	Kind FaultKind
	// Moment says when the process was killed.
	Moment string
	Detail string
}

// String describes the fault for a test's log.
func (f Fault) String() string {
	return fmt.Sprintf("%s, if killed %s: %s", f.Kind, f.Moment, f.Detail)
}

// A FaultKind classifies a [Fault].
type FaultKind string

// The kinds of fault.
const (
	RepeatedEffect   FaultKind = "an effect is repeated"
	LostEffect       FaultKind = "an effect is lost"
	DifferentResult  FaultKind = "the result is different"
	NotDeterministic FaultKind = "code between steps is not deterministic"
)

// Test fails t with each fault that [Crash.Find] finds.
func (c Crash) Test(t *testing.T) {
	t.Helper()
	for _, fault := range c.Find(t) {
		t.Error(fault)
	}
}

// Find returns the first fault of each kind. It fails t if the run does not end even when it is left alone.
func (c Crash) Find(t *testing.T) (faults []Fault) {
	t.Helper()
	clean, again := c.try(t, -1, 0, nil), c.try(t, -1, 0, nil)
	if status := clean.result.Status; !status.Final() && status != journal.Failed {
		t.Fatalf("even without a kill the run stays %s: %v. Does it need a Person or Signals?", status, clean.err)
	}
	if clean.result.Status == journal.Failed {
		t.Logf("without a kill the run fails, so that is what is expected: %v", clean.err)
	}
	// Steps may differ from run to run. Only what two clean runs agree on can be expected of the others.
	steadyResult := clean.answer() == again.answer()
	steadyEffects := len(effectFaults(clean, again)) == 0
	if !steadyResult || !steadyEffects {
		t.Log("two runs without a kill differ in their results or their effects, so those are not compared in full")
	}
	note := func(o *outcome, found ...Fault) {
		for _, fault := range found {
			if !slices.ContainsFunc(faults, func(f Fault) bool { return f.Kind == fault.Kind }) {
				fault.Moment = o.killedAt
				faults = append(faults, fault)
			}
		}
	}
	for moment := 0; ; moment++ {
		killed := c.try(t, moment, 0, clean)
		if killed.killedAt == "" {
			return faults
		}
		if steadyEffects {
			note(killed, effectFaults(clean, killed)...)
		} else if len(clean.effects) == len(again.effects) {
			note(killed, countFaults(clean, killed)...)
		}
		note(killed, resultFaults(clean, killed, steadyResult)...)
		// Code that is entered again must do the same later on, and whatever order a map has.
		for tries := 0; killed.endsGroup() && tries < reentries; tries++ {
			late := c.try(t, moment, time.Duration(tries+1)*downtime, clean)
			note(late, late.reentryFaults()...)
		}
	}
}

const (
	reentries = 6
	// downtime changes every field of the clock.
	downtime = 29*time.Hour + 13*time.Minute + 7*time.Second + time.Millisecond
)

const crashRunID = "crash"

// try runs one trial. It kills the first process at a moment, unless that is negative, and then lets some time pass.
func (c Crash) try(t *testing.T, moment int, downtime time.Duration, clean *outcome) *outcome {
	t.Helper()
	o := &outcome{trial: &trial{left: moment, keys: map[string]bool{}, states: map[reflect.Type]any{}}, clean: clean}
	live := func(t *testing.T) {
		t.Helper()
		o.store, o.signals = journal.NewMemory(), slices.Clone(c.Signals)
		defer o.store.Close()
		if c.process(t, o) {
			if !c.RealTime {
				time.Sleep(downtime)
			}
			c.process(t, o)
		}
		o.keepTrees(t)
	}
	if c.RealTime {
		live(t)
	} else {
		synctest.Test(t, live)
	}
	if t.Failed() && o.result == nil {
		t.FailNow()
	}
	return o
}

// process drives the run until it is over or stuck, or the process has been killed.
func (c Crash) process(t *testing.T, o *outcome) (killed bool) {
	t.Helper()
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	world := &World{trial: o.trial, kill: kill}
	runner := c.Runner(world)
	store := journal.WithAbilities(mortalStore{o.store, world}, journal.AbilitiesOf(o.store))
	opts := append(slices.Clip(c.Options), synth.WithStore(store), synth.WithRunID(crashRunID))
	for range maxWakes {
		o.result, o.err = synth.Run(ctx, runner, c.Input, opts...)
		o.mu.Lock()
		killed = world.dead
		o.mu.Unlock()
		switch {
		case killed:
			return true
		case o.result == nil:
			t.Fatalf("the run could not start: %v", o.err)
		case o.result.Status.Final():
			return false
		case c.answer(t, o): // a run fails if a separate run within it pauses
		case !errors.Is(o.err, synth.ErrPaused) || o.result.Wake.IsZero():
			return false
		default:
			time.Sleep(time.Until(o.result.Wake))
		}
	}
	return false
}

// answer decides the items, and sends the signals, that any run of the trial waits for. It reports whether there were any.
func (c Crash) answer(t *testing.T, o *outcome) (answered bool) {
	t.Helper()
	ctx := t.Context()
	stopped, err := o.store.List(ctx, journal.Query{Status: []journal.Status{journal.Paused, journal.Waiting}, Limit: maxWakes})
	for _, head := range stopped {
		res, loadErr := synth.Load(ctx, o.store, head.ID)
		err = errors.Join(err, loadErr)
		if loadErr != nil {
			continue
		}
		for _, item := range res.Pending {
			answer := synth.Answer{Action: synth.Approve}
			if item.Kind == synth.KindInDoubt {
				answer = o.resolve(head.ID, item)
			} else if c.Person != nil {
				answer = c.Person(item)
			}
			answer.ID, answered = item.ID, true
			_, answerErr := synth.Requeue(ctx, o.store, head.ID, answer)
			err = errors.Join(err, answerErr)
		}
		for _, wait := range res.Waits {
			if at := slices.IndexFunc(o.signals, func(s synth.Signal) bool { return s.Name == wait.Signal }); at >= 0 {
				_, signalErr := synth.SendSignal(ctx, o.store, head.ID, o.signals[at])
				o.signals, answered, err = slices.Delete(o.signals, at, at+1), true, errors.Join(err, signalErr)
			}
		}
	}
	if err != nil {
		t.Fatalf("answering the run: %v", err)
	}
	return answered
}

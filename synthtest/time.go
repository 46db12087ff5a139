package synthtest

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A Timeline is a run on a fake clock, which the test moves. Between calls of its methods
// the run has gone as far as it can, as under a server.
type Timeline struct {
	t       *testing.T
	runner  synth.Runner
	store   journal.Store
	options []synth.Option
	started time.Time

	// Result is where the run stands, and Err is the error that it last stopped with.
	Result *synth.Result
	Err    error
}

// SkipTime starts a run, and calls test with its Timeline. Both run in a bubble of
// [testing/synctest], where time.Now starts at midnight UTC on 1 January 2000 and days pass
// at once. So the runner must use no network, and no channel that was made outside.
//
// The run is kept in a memory store of its own, and is resumed from there after each wait.
func SkipTime(t *testing.T, r synth.Runner, input any, test func(t *testing.T, run *Timeline), opts ...synth.Option) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		t.Helper()
		store := journal.NewMemory()
		defer store.Close()
		run := &Timeline{t: t, runner: r, store: store, started: time.Now()}
		run.options = append(append(run.options, opts...), synth.WithStore(store))
		run.stopped(synth.Run(t.Context(), r, input, run.options...))
		test(t, run)
	})
}

// Elapsed returns the time that has passed since the run started.
func (l *Timeline) Elapsed() time.Duration { return time.Since(l.started) }

// Skip moves the clock forward by d. The run wakes for each sleep, timeout, retry and deadline
// in that time. If the run is then in a short sleep that passes in the process, the clock may
// end up to a minute later.
func (l *Timeline) Skip(d time.Duration) {
	l.t.Helper()
	end := time.Now().Add(d)
	for l.wakes() && !l.Result.Wake.After(end) {
		l.wake()
	}
	time.Sleep(time.Until(end))
}

// maxWakes bounds [Timeline.Finish].
const maxWakes = 1000

// Finish lets time pass until the run has ended, or waits for a person or a signal with no
// deadline. It returns what [synth.Run] does. A run that wakes 1,000 times fails the test.
func (l *Timeline) Finish() (*synth.Result, error) {
	l.t.Helper()
	for count := 0; l.wakes(); count++ {
		if count == maxWakes {
			l.t.Fatalf("the run has woken %d times in %v, and goes on; use Skip for a run that never ends", count, l.Elapsed())
		}
		l.wake()
	}
	return l.Result, l.Err
}

// Signal sends the run a signal now. The test fails if the run has ended.
func (l *Timeline) Signal(name string, value any) {
	l.t.Helper()
	l.carryOn(synth.SendSignal(l.t.Context(), l.store, l.Result.RunID, synth.Signal{Name: name, Value: value}))
}

// Answer answers pending items now. An ID may be the name of the item's step.
// The test fails if an answer is refused.
func (l *Timeline) Answer(answers ...synth.Answer) {
	l.t.Helper()
	l.carryOn(synth.Requeue(l.t.Context(), l.store, l.Result.RunID, answers...))
}

// Cancel cancels the run now. If the runner has UndoOnFailure, the run is then undone.
func (l *Timeline) Cancel() {
	l.t.Helper()
	if err := synth.Cancel(l.t.Context(), l.store, l.Result.RunID); err != nil {
		l.t.Fatal(err)
	}
	l.Resume()
}

// Undo takes the run's writes back now, as [synth.UndoRun] does.
func (l *Timeline) Undo() {
	l.t.Helper()
	l.stopped(synth.UndoRun(l.t.Context(), l.runner, l.Result.RunID, l.options...))
}

// Resume resumes the run now, as a person would after a failure.
func (l *Timeline) Resume() {
	l.t.Helper()
	l.stopped(synth.Resume(l.t.Context(), l.runner, l.Result.RunID, l.options...))
}

func (l *Timeline) wakes() bool { return errors.Is(l.Err, synth.ErrPaused) && !l.Result.Wake.IsZero() }

func (l *Timeline) wake() {
	l.t.Helper()
	due := l.Result.Wake
	time.Sleep(time.Until(due))
	l.Resume()
	if l.wakes() && !l.Result.Wake.After(due) {
		l.t.Fatalf("the run was resumed at %v, and still waits for that time", due)
	}
}

// carryOn resumes the run if a message to it has queued it.
func (l *Timeline) carryOn(res *synth.Result, err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatalf("after %v: %v", l.Elapsed(), err)
	}
	l.Result = res
	if res.Status == journal.Queued {
		l.Resume()
	}
}

func (l *Timeline) stopped(res *synth.Result, err error) {
	l.t.Helper()
	if res == nil {
		l.t.Fatalf("the run could not start: %v", err)
	}
	l.Result, l.Err = res, err
}

package synth

import (
	"context"
	"errors"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file holds what can be done to a stored run without running it.

// Load returns the current state of a stored run. If the store has no such run, the error matches
// [ErrNotFound].
func Load(ctx context.Context, store journal.Store, runID string) (*Result, error) {
	store, runID = locate(ctx, store, runID)
	t, err := loadTree(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	return resultOfRun(t, decodeStored(t.Header.Input)), nil
}

// loadTree folds a stored run, with the status that its store gives it.
func loadTree(ctx context.Context, store journal.Store, runID string) (*record.Tree, error) {
	t, err := engine.Load(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	if t.State.Status == journal.Running || t.State.Status == "" {
		// Only the store knows whether the owner is alive.
		head, err := store.Head(ctx, runID)
		if err != nil {
			return nil, AsError(err)
		}
		t.State.Status = journal.Running
		if head.Status == journal.Interrupted {
			t.State.Status = head.Status
		}
	}
	return t, nil
}

// Enqueue stores a run without starting it, so that a worker can [Resume] it. It requires
// [WithStore]. If the run already exists with the same input, it is left unchanged. If [BusySteer]
// delivers the input to an earlier run, Enqueue returns the Result of that run.
func Enqueue(ctx context.Context, runner Runner, input any, opts ...Option) (*Result, error) {
	o := collect(opts)
	if o.store == nil {
		return nil, fault.New(ErrConfig, "store", "Pass synth.WithStore.", "a run cannot be queued without a store")
	}
	o.store, o.queuing = withinTenant(ctx, o.store), true
	o.runID, o.thread = newIDInCase(ctx, o.runID), idInCase(ctx, o.thread)
	noteQueued(ctx, o.runID)
	if taker, message, err := steer(ctx, runner, input, o); err != nil {
		return nil, AsError(err)
	} else if taker != "" {
		return queueSteered(ctx, o.store, taker, message)
	}
	r, err := claim(ctx, o)
	if errors.Is(err, ErrConflict) {
		return compareWithRunning(ctx, runner.Describe(), input, o, err)
	}
	if err != nil {
		return nil, err
	}
	defer r.Close()
	existed := r.header != nil
	if err := r.begin(runner, runner.Describe(), input); err != nil {
		return nil, AsError(err)
	}
	if !existed {
		return r.queue()
	}
	res := r.snapshot()
	if res.Status == journal.Running { // it had no owner until this call claimed it
		res.Status = journal.Interrupted
	}
	return res, nil
}

// queue durably leaves a new run for a worker.
func (r *run) queue() (*Result, error) {
	res, err := r.commit(journal.Queued, nil)
	if err != nil || !r.header.Behind || r.opts.ifBusy != BusyInterrupt {
		return res, err
	}
	_, _ = r.tryToJoin() // this only spares the earlier runs a wait for the worker, which does the same
	return r.snapshot(), nil
}

// compareWithRunning returns the Result of a run that another owner holds, if it is the
// run that the caller asks for. If it has no records yet, the error is conflict.
func compareWithRunning(ctx context.Context, spec Spec, input any, o *options, conflict error) (*Result, error) {
	t, err := engine.Load(ctx, o.store, o.runID)
	if err != nil {
		return nil, conflict
	}
	if err := checkSameRun(t.ID, &t.Header, spec, input, o.thread); err != nil {
		return nil, err
	}
	return resultOfRun(t, decodeStored(t.Header.Input)), nil
}

// Requeue records answers and queues a stopped run, so that a worker can [Resume] it. If the run is
// executing, the answers are delivered to the process that executes it. If any answer is invalid,
// none is recorded.
func Requeue(ctx context.Context, store journal.Store, runID string, answers ...Answer) (*Result, error) {
	store, runID = locate(ctx, store, runID)
	r, err := claimIfStopping(ctx, store, runID)
	if errors.Is(err, ErrConflict) {
		if err := postAnswers(ctx, store, runID, answers); err != nil {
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
	if err := r.acceptAnswers(answers); err != nil {
		return nil, err
	}
	if r.status().Final() {
		return r.snapshot(), r.Refresh() // a write in doubt may have been settled
	}
	return r.commit(journal.Queued, nil)
}

// claimIfStopping is claimStored, but waits for an owner that has stopped the run and is about to let go of it.
func claimIfStopping(ctx context.Context, store journal.Store, id string) (*run, error) {
	return claimPatiently(ctx, store, id, time.Second, func() bool {
		head, err := store.Head(ctx, id)
		return err == nil && head.Status != journal.Running
	})
}

// claimPatiently is claimStored, tried again after a conflict while worthWaiting
// says so, with pauses that double until they reach longest.
func claimPatiently(ctx context.Context, store journal.Store, id string, longest time.Duration, worthWaiting func() bool) (*run, error) {
	for pause := time.Millisecond; ; pause *= 2 {
		r, err := claimStored(ctx, store, id)
		if !errors.Is(err, ErrConflict) || pause >= longest || !worthWaiting() {
			return r, err
		}
		time.Sleep(pause)
	}
}

// commit durably gives a claimed run a status, and returns its Result.
func (r *run) commit(status journal.Status, cause *Error) (*Result, error) {
	if err := r.Commit(status, cause); err != nil {
		return nil, err
	}
	return r.snapshot(), nil
}

// Cancel ends a run permanently. If the run is executing, in any process, it stops soon afterwards.
// Cancelling a run again does nothing. If the run is already done, the error matches [ErrConflict].
func Cancel(ctx context.Context, store journal.Store, runID string) error {
	store, runID = locate(ctx, store, runID)
	r, err := claimStored(ctx, store, runID)
	if errors.Is(err, ErrConflict) {
		return engine.PostCancel(ctx, store, runID)
	}
	if err != nil {
		return err
	}
	defer r.Close()
	switch r.status() {
	case journal.Done:
		return fault.New(ErrConflict, "journal", "", "run %q is already done", runID)
	case journal.Cancelled, journal.Undone:
		return nil
	default:
		if r.undoing() {
			return nil // it goes no further already, and its writes are still to be taken back
		}
		if err := r.TakePosts(); err != nil { // its thread shows the messages that were steered into it
			return err
		}
		return r.Commit(journal.Cancelled, engine.ErrCancelled)
	}
}

// Note attaches a named value to the current runner's [Result.Notes], replacing any note of that
// name. If the run has a store, Note also works after the run has stopped.
func Note(ctx context.Context, name string, value any) error {
	s := scopeOf(ctx)
	if s == nil {
		return outsideRun("Note")
	}
	data, err := record.Marshal(value, "the note")
	if err != nil {
		return err
	}
	if s.run.Note(s.Step().Key, name, data) {
		return nil
	}
	if s.run.opts.store == nil {
		return fault.New(ErrConfig, "store", "Pass synth.WithStore.", "the run has stopped, and has no store to keep the note %q", name)
	}
	return annotate(context.WithoutCancel(ctx), s.run.opts.store, s.run.ID(), s.Step().Key, record.Note{Name: name, Value: data})
}

// Annotate attaches a named value, such as a score, to a stored run, as [Note] does from inside a
// run. If the run is executing, Annotate waits a few seconds for it to stop, and then fails with
// [ErrConflict].
func Annotate(ctx context.Context, store journal.Store, runID, name string, value any) error {
	store, runID = locate(ctx, store, runID)
	data, err := record.Marshal(value, "the note")
	if err != nil {
		return err
	}
	return annotate(ctx, store, runID, "", record.Note{Name: name, Value: data})
}

func annotate(ctx context.Context, store journal.Store, runID, step string, note record.Note) error {
	r, err := claimPatiently(ctx, store, runID, 2*time.Second, func() bool { return ctx.Err() == nil })
	if err != nil {
		return err
	}
	defer r.Close()
	r.Note(step, note.Name, note.Value)
	if note.Name == verdictNote {
		return r.reindex(ctx)
	}
	return r.Flush(true)
}

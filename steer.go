package synth

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file sends a message into a run that is not over. The sender posts it while holding
// the thread, and the run looks at its inbox while holding the thread to add its turn. So a
// message either reaches the run, or finds the thread free. dialogue.go has the run's side.

// steerName is the name of such messages in a run's inbox.
const steerName = "steer"

// steerBody is the stored form of a steered message, and the output of the step that takes it.
type steerBody struct {
	At      time.Time       `json:"at"`
	By      string          `json:"by,omitempty"`
	Message json.RawMessage `json:"message"`
}

// steer gives an input to the latest run on a busy thread, if the options ask for that and
// the run can take it. It returns the id of that run, or else "".
func steer(ctx context.Context, runner Runner, input any, o *options) (runID string, _ *record.Message, _ error) {
	if o.ifBusy != BusySteer || o.thread == "" || o.store == nil || input == nil {
		return "", nil, nil
	}
	if MarkOf(ctx) != "" { // it would pass for the user's own words, so it is queued, with its mark
		return "", nil, nil
	}
	spec := runner.Describe()
	in, data, err := encodeInput(spec, input)
	if err == nil && len(o.origin.Overrides) == 0 {
		err = checkFiles(runner, in, o.model)
	}
	if err = cmp.Or(err, engine.CheckID("run", o.runID)); err != nil || !spec.Steerable {
		return "", nil, err
	}
	body := strictjson.Must(steerBody{At: time.Now().UTC(), By: o.origin.Caller, Message: data})
	message := &record.Message{Name: steerName, Key: cmp.Or(o.runID, rand.Text()), Body: body}
	for pause := firstLook; ; pause *= 2 {
		runID, err = postToThread(ctx, spec, message, o)
		// The first records of a run that has just begun may still be on their way.
		if !errors.Is(err, ErrNotFound) || !pauseFor(ctx, pause) {
			return runID, message, err
		}
		if pause > time.Second {
			return "", nil, nil
		}
	}
}

func postToThread(ctx context.Context, spec Spec, message *record.Message, o *options) (string, error) {
	l, err := claimLine(ctx, o, o.thread, "")
	if err != nil {
		return "", err
	}
	defer l.Release(ctx)
	if o.runID != "" {
		if taker, known, err := l.earlierTaker(ctx, message); known || err != nil {
			return taker, err
		}
	}
	if status, err := l.advance(ctx, true); status == "" || err != nil {
		return "", err
	}
	runs := l.Runs()
	taker := runs[len(runs)-1]
	t, err := loadTree(ctx, l.store, taker)
	if err != nil || !takesMessage(t, spec, o) {
		return "", err
	}
	if o.runID != "" {
		if err := l.store.Put(ctx, record.SteeredSpace, o.runID, []byte(taker)); err != nil {
			return "", err
		}
	}
	_, err = engine.Post(ctx, l.store, taker, message)
	return taker, err
}

// earlierTaker finds out whether a message has been sent before. If so, taker is the run that
// took it, or "" if it became a run of its own.
func (l *line) earlierTaker(ctx context.Context, message *record.Message) (taker string, known bool, _ error) {
	if _, err := l.store.Head(ctx, message.Key); !errors.Is(err, ErrNotFound) {
		return "", true, err
	}
	id, err := l.store.Get(ctx, record.SteeredSpace, message.Key)
	var t *record.Tree
	if err == nil {
		t, err = loadTree(ctx, l.store, string(id))
	}
	switch {
	case errors.Is(err, ErrNotFound):
		return "", false, nil
	case err != nil:
		return "", false, err
	case t.Header.Thread != l.thread:
		return "", false, fault.New(ErrConflict, "journal", "Use a new run id for a new message.", "the run id %q was used on another thread", message.Key)
	case t.Received(message):
		return t.ID, true, checkSameMessage(t, message)
	case !slices.Contains(l.Runs(), t.ID):
		return "", false, nil // the earlier attempt ended before it had posted
	}
	_, err = engine.Post(ctx, l.store, t.ID, message)
	return t.ID, true, err
}

// checkSameMessage reports whether a message says the same as the one with its key that a run has.
func checkSameMessage(t *record.Tree, message *record.Message) error {
	var recorded json.RawMessage
	for _, early := range t.AllEarly(steerName) {
		if early.Key == message.Key {
			recorded = early.Body
		}
	}
	for _, step := range t.Waiters(steerName) {
		if step.End != nil && step.End.MessageKey == message.Key {
			recorded = step.End.Output
		}
	}
	if strictjson.Equal(decodeSteered(recorded).Message, decodeSteered(message.Body).Message) {
		return nil
	}
	return fault.New(ErrConflict, "journal", "Use a new run id for a new message.", "the run id %q was used for another message", message.Key)
}

func decodeSteered(data json.RawMessage) (body steerBody) {
	_ = json.Unmarshal(data, &body) // this package encoded it
	return body
}

// takesMessage reports whether a run would answer a message as its sender expects. Above all,
// one user's message must not be answered with another's data.
func takesMessage(t *record.Tree, spec Spec, o *options) bool {
	header := &t.Header
	user, named := o.labels["user"]
	return !t.State.Status.Final() && !t.Undoing && header.Entry == spec.Name && (!named || user == header.Labels["user"]) &&
		bytes.Equal(header.Schema, o.schema) && header.Origin.Target == o.origin.Target && maps.Equal(header.Origin.Overrides, o.origin.Overrides)
}

// queueSteered returns once a run is sure to read a message that was posted to it: its
// owner has taken it, or it has been queued for a worker.
func queueSteered(ctx context.Context, store journal.Store, runID string, message *record.Message) (*Result, error) {
	for pause := firstLook; ; pause *= 2 {
		r, err := claimStored(ctx, store, runID)
		if err == nil {
			defer r.Close()
			return r.queueForMessage()
		}
		if !errors.Is(err, ErrConflict) {
			return nil, err
		}
		t, err := loadTree(ctx, store, runID)
		if err != nil {
			return nil, err
		}
		// A post that nobody takes makes its run due, so a worker comes to it in the end.
		if t.Received(message) || pause > time.Second || !pauseFor(ctx, pause) {
			return resultOfRun(t, decodeStored(t.Header.Input)), nil
		}
	}
}

func (r *run) queueForMessage() (*Result, error) {
	if err := r.TakePosts(); err != nil {
		return nil, err
	}
	if r.status().Final() || !r.hasUnread() {
		return r.snapshot(), r.Flush(true)
	}
	return r.commit(journal.Queued, nil)
}

// hasUnread reports whether the run has a steered message that no step has taken.
func (r *run) hasUnread() (unread bool) {
	r.Inspect(func(t *record.Tree) { unread = t.Early(steerName) != nil })
	return unread
}

// driveSteered returns the Result of a run that was given a message, once it has stopped.
// It drives the run whenever nobody else does.
func driveSteered(ctx context.Context, runner Runner, runID string, o *options) (*Result, error) {
	resuming := *o
	resuming.runID = runID
	for pause := firstLook; ; pause = min(2*pause, slowestLook) {
		head, err := o.store.Head(ctx, runID)
		if err != nil {
			return nil, AsError(err)
		}
		if head.Status == journal.Failed {
			if res, err := Load(ctx, o.store, runID); err != nil || res.Error != nil {
				return res, cmp.Or(err, error(res.Error))
			}
		}
		if head.Status != journal.Running {
			if res, err := drive(ctx, runner, nil, &resuming); res != nil || !errors.Is(err, ErrConflict) {
				return res, err
			}
		}
		if !pauseFor(ctx, pause) {
			res, _ := Load(context.WithoutCancel(ctx), o.store, runID) // the error says the rest
			return res, fault.New(ErrInterrupted, "run", "Load the run for its answer.", "run %q has the message, and goes on: %w", runID, ctx.Err())
		}
	}
}

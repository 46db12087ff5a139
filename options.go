package synth

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// An Option sets how a run is carried out. Inside a run, only [WithName], [WithThread],
// [WithOutputSchema] and [WithObserver] apply to a child, and [WithStore] or [WithRunID] make a separate run.
// The permissions and guards of the agents above it bind that run too.
type Option func(*options)

type options struct {
	store     journal.Store
	runID     string
	name      string
	thread    string
	ifBusy    Busy
	ownRules  bool
	labels    map[string]string
	origin    Origin
	answers   []Answer
	approver  func(context.Context, Pending) (Answer, error)
	observers []*observer
	schema    json.RawMessage
	replay    *Replay
	model     llm.Model
	tracer    Tracer
	worker    *Worker

	clientTools []llm.ToolSpec
	// queuing is set for a run that a worker will drive.
	queuing bool
}

func collect(opts []Option) *options {
	o := new(options)
	for _, opt := range opts {
		opt(o)
	}
	return o
}

// WithStore keeps the run's journal in store, so that it can resume.
func WithStore(store journal.Store) Option { return func(o *options) { o.store = store } }

// WithRunID names the run. If the store has a run of that name it goes on from
// where it stopped, or gives its recorded result; another input is [ErrConflict].
func WithRunID(id string) Option { return func(o *options) { o.runID = id } }

// WithOwnRules lets [Enqueue], within a run, queue a run that the permissions, guards and
// budgets of the agents above do not bind. They are code, so a worker could not apply them.
// The run still has its parent's tenant, labels and caller.
func WithOwnRules() Option { return func(o *options) { o.ownRules = true } }

// WithName names a child's step, which is otherwise named after its runner.
// Names are unique under their parent.
func WithName(name string) Option { return func(o *options) { o.name = name } }

// WithThread continues the conversation with this id in the run's store. A child is passed its
// own run's thread with WithThread(Info(ctx).ThreadID).
func WithThread(id string) Option { return func(o *options) { o.thread = id } }

// WithLabels adds labels to a new run, by which runs can be listed.
func WithLabels(labels map[string]string) Option {
	return func(o *options) {
		if o.labels == nil {
			o.labels = map[string]string{}
		}
		maps.Copy(o.labels, labels)
	}
}

// WithModel replaces the models of every agent in the run, their fallbacks and
// summarisers too. It is not stored: pass it again when the run resumes.
func WithModel(model llm.Model) Option { return func(o *options) { o.model = model } }

// An Origin says where a run came from, so that another process can resume it.
type Origin struct {
	// Caller is who started the run.
	Caller string `json:"caller,omitempty"`
	// Target is the file, folder or bundle that holds the runner.
	Target string `json:"target,omitempty"`
	// Overrides are the settings that were changed for this run, such as its model.
	Overrides map[string]string `json:"overrides,omitempty"`
	// Trace is the W3C traceparent of the caller's span.
	Trace string `json:"trace,omitempty"`
}

// WithOrigin records where a new run came from.
func WithOrigin(origin Origin) Option { return func(o *options) { o.origin = origin } }

// WithAnswers answers pending items before the run goes on. If one is not
// acceptable, none is recorded.
func WithAnswers(answers ...Answer) Option {
	return func(o *options) { o.answers = append(o.answers, answers...) }
}

// WithApprover has pending items answered on the spot, one at a time. The answer
// needs no ID. An answer without an Action leaves the item pending, and an error
// fails the run, which can resume.
func WithApprover(approve func(context.Context, Pending) (Answer, error)) Option {
	return func(o *options) { o.approver = approve }
}

// WithObserver passes each event to see, one at a time and in order. The run
// waits for it, so it must be quick, and must not take steps of the run. If it panics,
// the run fails with that error and can resume.
func WithObserver(see func(context.Context, Event)) Option {
	return func(o *options) { o.observers = append(o.observers, &observer{see: see}) }
}

// A Worker describes a process that drives stored runs, and comes back to those that wait.
// Package server has one.
type Worker struct {
	// Draining, if set, is closed when the worker begins to shut down. From then on the run
	// is interrupted at its next write. Writes that are open go on until the run's context ends.
	Draining <-chan struct{}
	// RetryFor is how long a fault that passes, such as an overloaded provider, leaves the
	// run waiting to be tried again, before it has failed: 1 h. Negative means not at all.
	RetryFor time.Duration
}

// WithWorker says that a worker drives the run, so that the run need not wait in the process.
func WithWorker(w Worker) Option { return func(o *options) { o.worker = &w } }

package synth

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// An Option configures a run.
//
// When [Run] is called inside another run, it starts a child step, and only [WithName],
// [WithThread], [WithOutputSchema] and [WithObserver] apply. Passing [WithStore] or [WithRunID]
// there starts a separate run instead. The permissions and guards of the enclosing agents apply to
// that run too.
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

// WithRunID sets the run's id. If the store already has a run with that id, the run continues from
// where it stopped, or returns its recorded result if it has finished. If the stored run has a
// different input, the error matches [ErrConflict].
func WithRunID(id string) Option { return func(o *options) { o.runID = id } }

// WithOwnRules lets [Enqueue], called inside a run, queue a run that is not subject to the
// permissions, guards and budgets of the enclosing agents. The option is needed because those rules
// are code, which a worker could not apply. The queued run still has its parent's tenant, labels
// and caller.
func WithOwnRules() Option { return func(o *options) { o.ownRules = true } }

// WithName names a child's step, which is otherwise named after its runner.
// Names are unique under their parent.
func WithName(name string) Option { return func(o *options) { o.name = name } }

// WithThread makes the run continue the conversation with this id in the run's store. To pass the
// current run's thread to a child, use WithThread(Info(ctx).ThreadID).
func WithThread(id string) Option { return func(o *options) { o.thread = id } }

// WithLabels adds labels to a new run. [List] and [Search] can filter by them.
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

// WithAnswers answers pending items before the run continues. If any answer is invalid, none is
// recorded.
func WithAnswers(answers ...Answer) Option {
	return func(o *options) { o.answers = append(o.answers, answers...) }
}

// WithApprover calls approve for each pending item, one at a time, instead of pausing the run. The
// answer needs no ID. An answer without an Action leaves the item pending. If approve returns an
// error, the run fails and can resume.
func WithApprover(approve func(context.Context, Pending) (Answer, error)) Option {
	return func(o *options) { o.approver = approve }
}

// WithObserver calls see with each event of the run, one at a time and in order. The run waits for
// see to return, so see must be quick, and must not create steps in the run. If it panics, the run
// fails with that error and can resume.
func WithObserver(see func(context.Context, Event)) Option {
	return func(o *options) { o.observers = append(o.observers, &observer{see: see}) }
}

// A Worker describes a process that executes stored runs, and resumes those that are waiting.
// Package server has such a worker. See [WithWorker].
type Worker struct {
	// Draining, if set, is a channel that the worker closes when it begins to shut down. After
	// that, the run is interrupted before its next write. Writes in progress continue until the
	// run's context ends.
	Draining <-chan struct{}
	// RetryFor is how long the run keeps being retried after a temporary failure, such as an
	// overloaded provider. After that time the run fails. The default is 1 hour. A negative value
	// makes the run fail at once.
	RetryFor time.Duration
}

// WithWorker declares that a worker executes the run and will resume it later. The run then stops
// instead of waiting in the process, for example during a [Sleep].
func WithWorker(w Worker) Option { return func(o *options) { o.worker = &w } }

package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A run is a claimed journal, with what this package adds to the engine: options,
// events, an approver and a thread. It is the engine's [engine.Owner].
type run struct {
	*engine.Run
	opts *options
	// header and input are set once the run has its first record, and do not change.
	header *record.Header
	input  Value
	// recording is set in a replay. See [WithReplay].
	recording *engine.Recording

	// parent is the step of another run that this one is being driven within, if any.
	parent *scope

	events  dispatcher
	thread  threadState
	budgets budgetState
	trust   atomic.Pointer[ledger]
	asking  sync.Mutex // held while the approver has a question
}

// claim takes hold of the run that o names, which need not exist yet. The caller must close it.
func claim(ctx context.Context, o *options) (*run, error) {
	r := &run{opts: o}
	config := engine.Config{Store: o.store, ID: o.runID, Owner: r}
	if parent := scopeOf(ctx); parent != nil {
		r.parent = parent
		config.Policy = parent.Policy()
	}
	if o.worker != nil {
		config.Draining, config.RetryFor = o.worker.Draining, cmp.Or(o.worker.RetryFor, time.Hour)
	}
	if o.replay != nil {
		tree, err := record.Fold("recording", o.replay.Journal)
		if err != nil {
			return nil, err
		}
		r.recording = &engine.Recording{Tree: tree, Live: o.replay.LiveTools}
		config.Recording = r.recording
	}
	r.events.observers = o.observers
	var err error
	if r.Run, err = engine.Claim(ctx, config); err != nil {
		return nil, err
	}
	r.Inspect(r.readHeader)
	r.events.start(r.Run)
	return r, nil
}

// claimStored is claim for a run that must exist.
func claimStored(ctx context.Context, store journal.Store, id string) (*run, error) {
	if id == "" {
		return nil, engine.Unknown(id)
	}
	r, err := claim(ctx, &options{store: store, runID: id})
	if err == nil && r.header == nil {
		r.Close()
		return nil, engine.Unknown(id)
	}
	return r, err
}

func (r *run) readHeader(t *record.Tree) {
	if t.Seq() > 0 {
		r.header = &t.Header
		r.input = decodeStored(t.Header.Input)
	}
}

// drive takes a top-level run as far as it can go.
func drive(ctx context.Context, runner Runner, input any, o *options) (*Result, error) {
	r, err := claim(ctx, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	defer r.markParent()
	spec := runner.Describe()
	if res, err := r.open(runner, &spec, input); res != nil || err != nil {
		return res, err
	}
	if live, ok := o.tracer.(LiveTracer); ok {
		defer live.Follow(r.ID(), r.storedRecords)()
	}
	forward := func(top engine.Scope) error { return r.forward(top, runner, &spec) }
	for {
		code := forward
		if r.undoing() {
			code = func(top engine.Scope) error { return r.undo(top, forward) }
		}
		stored, err := r.Drive(code)
		// A run that is queued has failed, and asked to be undone in that case.
		if !stored || r.status() != journal.Queued || !r.Restart() {
			return r.report(stored, err)
		}
	}
}

// forward is the code of a run: its runner, as the root step.
func (r *run) forward(top engine.Scope, runner Runner, spec *Spec) error {
	s := &scope{Scope: top, run: r}
	in := r.input
	if len(r.header.Unread) > 0 {
		in.History = slices.Concat(r.header.Unread, in.History)
	}
	_, err := s.runRunner(top.Context, s.Key(r.header.Entry), runner, spec, &in, &options{schema: r.header.Schema})
	return err
}

func (r *run) undoing() (undoing bool) {
	r.Inspect(func(t *record.Tree) { undoing = t.Undoing })
	return undoing
}

// open readies the run for driving. If it returns a Result or an error, there is nothing to drive.
func (r *run) open(runner Runner, spec *Spec, input any) (*Result, error) {
	resumed := r.header != nil
	if err := r.begin(runner, *spec, input); err != nil {
		return nil, AsError(err)
	}
	if resumed {
		if err := r.TakePosts(); err != nil {
			return nil, err
		}
		if err := r.acceptAnswers(r.relayedAnswers()); err != nil {
			return r.snapshot(), err
		}
	}
	if err := r.acceptAnswers(r.opts.answers); err != nil {
		return r.snapshot(), err
	}
	if !r.status().Final() {
		if r.header.Bound && r.parent == nil && !r.undoing() {
			return r.awaitParent()
		}
		if r.header.Behind && !r.undoing() {
			return r.awaitTurn()
		}
		return nil, nil
	}
	res := r.snapshot()
	err := r.Flush(true)
	if len(r.opts.answers) > 0 && err == nil {
		err = r.Refresh() // a write in doubt may have been settled
	}
	switch {
	case err != nil:
		return res, err
	case res.Status == journal.Cancelled:
		return res, engine.ErrCancelled
	case res.Status == journal.Undone:
		return res, undoneError(res)
	}
	return res, nil
}

// report returns the Result of a run that has stopped with err, after giving it to the tracer and the observers.
func (r *run) report(stored bool, err error) (*Result, error) {
	res := r.snapshot()
	if res.Status == journal.Undone {
		err = undoneError(res)
	}
	var panicked error
	// What was not stored is done again by a resume, and is exported then.
	if tracer := r.opts.tracer; tracer != nil && stored {
		panicked = protect(func() { tracer.Export(res) })
	}
	if observerPanic := r.events.finish(res.LastEvent()); observerPanic != nil {
		panicked = observerPanic
	}
	if err == nil {
		err = panicked
	}
	return res, err
}

// begin records the header of a new run, or checks that a recorded run is the same.
func (r *run) begin(runner Runner, spec Spec, input any) error {
	if input == nil && r.recording != nil {
		input = decodeStored(r.recording.Tree.Header.Input)
	}
	switch {
	case r.header != nil:
		return checkSameRun(r.ID(), r.header, spec, input, r.opts.thread)
	case input != nil:
	case r.opts.runID == "":
		return fault.New(ErrConfig, "input", "Pass a prompt.", "the run has no input")
	case r.opts.store == nil:
		return fault.New(ErrConfig, "store", "Pass the run's store with synth.WithStore.", "run %q cannot resume without a store", r.ID())
	default:
		return engine.Unknown(r.ID())
	}
	in, data, err := encodeInput(spec, input)
	if err != nil {
		return err
	}
	if len(r.opts.origin.Overrides) == 0 { // an override may name another model
		if err := checkFiles(runner, in, r.opts.model); err != nil {
			return err
		}
	}
	header, err := r.newHeader(spec, data)
	if err != nil {
		return err
	}
	r.Begin(header)
	r.input = in
	r.Inspect(func(t *record.Tree) { r.header = &t.Header })
	return nil
}

// encodeInput returns a run's input as it is stored: checked and redacted, as a Value and as JSON.
func encodeInput(spec Spec, input any) (Value, json.RawMessage, error) {
	in, err := encodeValue(input)
	if err != nil {
		return in, nil, err
	}
	if in, err = checkInput(spec, in); err != nil {
		return in, nil, err
	}
	in = redactors(spec.Redactors).input(in)
	data, err := record.Marshal(in, "the input")
	return in, data, err
}

func (r *run) newHeader(spec Spec, input json.RawMessage) (*record.Header, error) {
	o := r.opts
	if err := cmp.Or(checkLabels(o.labels), checkClientTools(spec, o.clientTools), checkOutputSchema(o.schema)); err != nil {
		return nil, err
	}
	header := &record.Header{
		Entry: spec.Name, Input: input, Schema: o.schema, Origin: record.Origin(o.origin), Labels: o.labels, ClientTools: o.clientTools,
		Tenant: journal.TenantOf(o.store), UndoOnFailure: spec.UndoOnFailure, Redacts: redactors(spec.Redactors).kinds(),
	}
	if r.parent != nil {
		if err := r.parent.passOn(header, o); err != nil {
			return nil, err
		}
	}
	if o.tracer != nil && header.Origin.Trace == "" {
		if err := protect(func() { header.Origin.Trace = o.tracer.Parent(r.Context()) }); err != nil {
			return nil, err
		}
	}
	if r.recording != nil {
		copyRecordedSetting(header, &r.recording.Tree.Header, o.thread == "")
	}
	if o.thread != "" {
		return header, r.openThread(o.thread, header)
	}
	return header, nil
}

func checkOutputSchema(wanted json.RawMessage) error {
	if wanted == nil {
		return nil
	}
	if _, err := schema.Compile(wanted); err != nil {
		return fault.New(ErrConfig, "output", "Correct the output schema.", "%v", err)
	}
	return nil
}

func checkLabels(labels map[string]string) error {
	for key, value := range labels {
		isText := utf8.ValidString(key+value) && !strings.ContainsRune(key+value, 0)
		if key == "" || max(len(key), len(value)) > journal.MaxID || !isText {
			return fault.New(ErrConfig, "run", "Shorten it.", "the label %.40q needs a key and value of at most %d bytes of text", key, journal.MaxID)
		}
	}
	return nil
}

// checkSameRun reports whether a stored run is the one that a caller asks for.
// A nil input and an empty thread match any.
func checkSameRun(id string, header *record.Header, spec Spec, input any, thread string) error {
	const suggestion = "Use a new run id for a new run."
	if spec.Name != header.Entry {
		return fault.New(ErrConflict, "journal", suggestion, "run %q belongs to %q, not %q", id, header.Entry, spec.Name)
	}
	if thread != "" && thread != header.Thread {
		return fault.New(ErrConflict, "journal", suggestion, "run %q is not on thread %q", id, thread)
	}
	if input == nil {
		return nil
	}
	_, data, err := encodeInput(spec, input)
	if err != nil || strictjson.Equal(data, header.Input) {
		return err
	}
	// The run may have been stored before its runner had these redactors.
	if strictjson.Equal(data, strictjson.Must(redactors(spec.Redactors).input(decodeStored(header.Input)))) {
		return nil
	}
	return fault.New(ErrConflict, "journal", suggestion, "run %q was started with another input", id)
}

// snapshot returns the run's present Result.
func (r *run) snapshot() (res *Result) {
	r.Inspect(func(t *record.Tree) { res = resultOfRun(t, r.input) })
	res.History = r.thread.sentBefore()
	return res
}

func (r *run) status() (status journal.Status) {
	r.Inspect(func(t *record.Tree) { status = t.State.Status })
	return status
}

// edit returns the input that a fork put in the place of that of the step at key.
func (r *run) edit(key string) (Value, bool) {
	data, ok := r.header.Edits[key]
	if !ok {
		return Value{}, false
	}
	return decodeStored(data), true
}

// Head implements [engine.Owner].
func (r *run) Head(t *record.Tree) *journal.Head { return headOf(t, r.input) }

// Recorded implements [engine.Owner].
func (r *run) Recorded(t *record.Tree, step *record.Step) { r.events.enqueue(t, step) }

// Publish implements [engine.Owner].
func (r *run) Publish() { r.events.publish() }

package synth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/replay"
	"github.com/synth/synth/journal"
)

// A run is one process's hold on a journal.
type run struct {
	opts   *options
	log    *runLog
	ctx    context.Context
	cancel context.CancelCauseFunc
	replay *tree
	clock  personClock
	asking sync.Mutex // one question at a time for the approver
	thread threadState

	// halted is set by a fault that no step may record or handle, such as a store's.
	halted atomic.Pointer[Error]

	mu sync.Mutex
	*tree
	observers []*observer
	answered  bool // an answer came in during the present pass over the code
	// cancelPosted is set once the store has been found to hold a cancel.
	cancelPosted bool
	closed       bool
}

var errCancelled = failure(ErrCancelled, "run", "Fork the run to go on from where it was.", "the run was cancelled")

// claimRun takes hold of a run and loads its journal, if it has one.
func claimRun(ctx context.Context, o *options) (*run, error) {
	id := cmp.Or(o.runID, newID())
	if err := checkID("run", id); err != nil {
		return nil, err
	}
	r := &run{opts: o, tree: newTree(id), observers: o.observers}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	if o.store == nil {
		return r, nil
	}
	r.mu.Lock() // a notification may come before the journal is loaded
	defer r.mu.Unlock()
	writer, err := o.store.Claim(ctx, id, func() { go r.takePosts() })
	if errors.Is(err, journal.ErrConflict) {
		err = failure(ErrConflict, "journal", "Wait for it to stop, or cancel it.", "run %q is being run elsewhere", id)
	}
	if err == nil {
		r.log = &runLog{ctx: context.WithoutCancel(ctx), writer: writer, failed: r.lose}
		if writer.Seq() == 0 {
			return r, nil
		}
		var t *tree
		if t, err = loadTree(ctx, o.store, id); err == nil {
			r.tree = t
			return r, nil
		}
	}
	r.closed = true
	r.log.release()
	r.cancel(nil)
	return nil, flatten(err)
}

func (r *run) close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.log.release()
	r.cancel(nil)
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func checkID(what, id string) error {
	const most = 200
	if len(id) > most || !utf8.ValidString(id) || strings.ContainsFunc(id, func(r rune) bool { return r == '/' || unicode.IsControl(r) }) {
		return failure(ErrConfig, what, "Choose another id.", "the %s id %.40q must be at most %d bytes of text, without a slash", what, id, most)
	}
	return nil
}

// drive carries out one attempt at a top-level run.
func drive(ctx context.Context, runner Runner, input any, o *options) (*Result, error) {
	if scopeOf(ctx) == nil { // a separate run within a replayed one has no recording
		o.recording = replay.From(ctx)
	}
	r, err := claimRun(ctx, o)
	if err != nil {
		return nil, err
	}
	defer r.close()
	spec := runner.Describe()
	if res, err := r.open(spec, input); res != nil || err != nil {
		return res, err
	}
	top := &scope{Context: r.ctx, run: r, canPause: true}
	key := top.keyFor(r.first.Entry)
	for {
		r.enter()
		_, err = top.runRunner(r.ctx, key, runner, spec, r.first.Input, &options{schema: r.first.Schema})
		if res, again, err := r.conclude(err); !again {
			return res, err
		}
	}
}

// open sets the run going, unless it returns a Result or an error.
func (r *run) open(spec Spec, input any) (*Result, error) {
	resumed := len(r.records) > 0
	if err := r.begin(spec, input); err != nil {
		return nil, flatten(err)
	}
	if resumed {
		r.takePosts()
	}
	if err := r.acceptAnswers(r.opts.answers); err != nil {
		return r.snapshot(), err
	}
	if res := r.snapshotIfFinal(); res != nil {
		if err := r.log.flush(true); err != nil {
			return res, flatten(err)
		}
		if res.Status == journal.Cancelled {
			return res, errCancelled
		}
		return res, nil
	}
	r.setStatus(&statusRecord{Status: journal.Running})
	return nil, nil
}

// begin records a new run, or checks that a recorded one is the same.
func (r *run) begin(spec Spec, input any) error {
	o := r.opts
	if o.recording != nil {
		var err error
		if r.replay, err = foldRecords("recording", o.recording.Records, nil); err != nil {
			return err
		}
		if o.schema == nil {
			o.schema = r.replay.first.Schema
		}
	}
	in, err := encodeValue(input)
	if err == nil && input != nil {
		in, err = checkInput(spec, in)
	}
	var data []byte
	if err == nil {
		data, err = marshal(in, "the input")
	}
	switch {
	case err != nil:
		return err
	case len(r.records) > 0:
		return r.checkSame(spec, input != nil, data)
	case input == nil && o.runID == "":
		return failure(ErrConfig, "input", "Pass a prompt.", "the run has no input")
	case input == nil && o.store == nil:
		return failure(ErrConfig, "store", "Pass the run's store with synth.WithStore.", "run %q cannot resume without a store", r.id)
	case input == nil:
		return unknownRun(r.id)
	}
	for key, value := range o.labels {
		if key == "" || max(len(key), len(value)) > journal.MaxID || !utf8.ValidString(key+value) || strings.ContainsRune(key+value, 0) {
			return failure(ErrConfig, "run", "Shorten it.", "the label %.40q needs a key and value of at most %d bytes of text", key, journal.MaxID)
		}
	}
	first := &runRecord{Version: formatVersion, Entry: spec.Name, Nonce: rand.Text(), Input: in, Schema: o.schema, Origin: o.origin, Labels: o.labels}
	if o.tracer != nil && first.Origin.Trace == "" {
		first.Origin.Trace = o.tracer.Parent(r.ctx)
	}
	if o.thread != "" {
		first.Thread = o.thread
		if first.ThreadSeq, err = r.openThread(o.thread); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.log.amend(func(b *journal.Batch) { b.Head = &journal.Head{Kind: journal.RunLog, Status: journal.Running} })
	r.record(recordRun, "", first)
	return nil
}

func (r *run) checkSame(spec Spec, hasInput bool, input []byte) error {
	const cure = "Use a new run id for a new run."
	switch {
	case spec.Name != r.first.Entry:
		return failure(ErrConflict, "journal", cure, "run %q belongs to %q, not %q", r.id, r.first.Entry, spec.Name)
	case hasInput && !strictjson.Equal(input, strictjson.Must(r.first.Input)):
		return failure(ErrConflict, "journal", cure, "run %q was started with another input", r.id)
	case r.opts.thread != "" && r.opts.thread != r.first.Thread:
		return failure(ErrConflict, "journal", cure, "run %q is not on thread %q", r.id, r.opts.thread)
	}
	return nil
}

// conclude records how the attempt ended, unless an answer has come that lets it go on.
func (r *run) conclude(err error) (_ *Result, again bool, _ error) {
	status := &statusRecord{Status: journal.Done}
	if halted := r.halted.Load(); halted != nil {
		err = halted
	} else if err != nil && errors.Is(context.Cause(r.ctx), errCancelled) {
		err = errCancelled
	}
	r.mu.Lock()
	if err != nil {
		status.Error = flatten(err)
		switch err = status.Error; {
		case status.Error.Kind == ErrPaused && r.answered:
			r.mu.Unlock()
			return nil, true, nil
		case status.Error.Kind == ErrPaused:
			status.Status, status.Error = journal.Paused, nil
			for _, n := range r.waiting(r.root) {
				if n.reached {
					status.Waiting = append(status.Waiting, n.key)
				}
			}
		case r.ctx.Err() != nil && status.Error.Kind == ErrCancelled:
			status.Status = journal.Cancelled
		case r.ctx.Err() != nil && status.Error.Kind == ErrInterrupted:
			status.Status = journal.Interrupted
		default:
			status.Status = journal.Failed
		}
	}
	r.recordStatus(status)
	r.closed = true
	r.mu.Unlock()
	storeErr := r.log.flush(true)
	if storeErr != nil {
		status = &statusRecord{Status: journal.Interrupted, Error: flatten(storeErr)}
		err = status.Error
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state = *status
	res := r.result()
	if storeErr == nil && r.opts.tracer != nil { // what was not stored is done again, and exported then
		r.opts.tracer.Export(res)
	}
	for _, o := range r.observers {
		o.see(r.ctx, lastEvent(res, int64(len(r.records))))
	}
	return res, false, err
}

func (r *run) snapshot() *Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.result()
}

func (r *run) snapshotIfFinal() *Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.state.Status.Final() {
		return nil
	}
	return r.result()
}

func (r *run) setStatus(status *statusRecord) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recordStatus(status)
}

func (r *run) recordStatus(status *statusRecord) {
	r.record(recordStatus, "", status)
	if r.log != nil {
		head := r.head()
		r.log.amend(func(b *journal.Batch) {
			if b.Head = head; r.cancelPosted && status.Status.Final() {
				b.Taken = append(b.Taken, postCancel)
			}
		})
	}
}

// record adds a record to the tree and the log, and tells observers. The caller holds r.mu.
func (r *run) record(kind, step string, body any) *node {
	rec := journal.Record{Seq: int64(len(r.records)) + 1, Time: time.Now().UTC().Truncate(time.Microsecond), Kind: kind, Step: step}
	if end, ok := body.(*endRecord); ok && end.Output != nil {
		// The output is already JSON, and may be large: keep one copy, and do not parse it again.
		output := end.Output
		end.Output = nil
		data, _ := strictjson.Append(make([]byte, 0, len(output)+160), end) // numbers and strings only
		if data = data[:len(data)-1]; len(data) > 1 {
			data = append(data, ',')
		}
		rec.Data = append(append(append(data, `"output":`...), output...), '}')
		end.Output = slices.Clip(rec.Data[len(rec.Data)-1-len(output) : len(rec.Data)-1])
	} else {
		rec.Data = strictjson.Must(body)
	}
	n := r.apply(rec, body)
	r.log.add(rec)
	if n != nil && len(r.observers) > 0 && !r.closed {
		r.stepEvents(rec, n, func(ev Event) { r.tell(n, ev) })
	}
	return n
}

func (r *run) tell(n *node, ev Event) {
	for _, o := range r.observers {
		up := n
		for o.below != nil && up != nil && up != o.below {
			up = up.parent
		}
		if up != nil {
			o.see(r.ctx, ev)
		}
	}
}

// emit sends an event that is not stored.
func (r *run) emit(n *node, ev Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && len(r.observers) > 0 {
		ev.RunID, ev.Step, ev.Agent, ev.Depth = r.id, n.key, n.runner.name(), n.depth
		r.tell(n, ev)
	}
}

// observe adds observers of the steps below n, until the returned function is called.
func (r *run) observe(n *node, added []*observer) func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, o := range added {
		o.below = n
	}
	r.observers = slices.Concat(r.observers, added)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.observers = slices.DeleteFunc(r.observers, func(o *observer) bool { return o.below == n })
	}
}

// halt keeps further steps from starting, and makes err the run's error.
func (r *run) halt(err error) error {
	r.halted.CompareAndSwap(nil, flatten(err))
	return r.halted.Load()
}

// lose stops a run whose journal can no longer be written.
func (r *run) lose(err error) { r.cancel(r.halt(err)) }

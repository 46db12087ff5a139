package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A Config says which run to claim, and for whom.
type Config struct {
	// Store is nil for a run that lasts only as long as the process.
	Store journal.Store
	// ID is made up if it is empty.
	ID    string
	Owner Owner
	// Policy is that of the step that starts this run, if it starts within another.
	Policy *Policy
	// Recording, if set, supplies the results of steps in place of their code.
	Recording *Recording
	// Draining is closed when the run's worker begins to shut down. The run is then
	// interrupted at its next write, and those that are open go on until its context ends.
	Draining <-chan struct{}
	// RetryFor, if positive, is how long a transient failure leaves the run waiting rather than failed.
	RetryFor time.Duration
}

// An Owner is the engine's caller. It knows what the payloads of a run mean.
type Owner interface {
	// Head describes the run for listings. It is called under the run's lock.
	Head(t *record.Tree) *journal.Head
	// Recorded is told of each start and end of a step, under the run's lock.
	Recorded(t *record.Tree, step *record.Step)
	// Publish is called after Recorded, once the lock is free. It may block.
	Publish()
	// Resolve finds out what to do about a write whose outcome is unknown. It returns
	// the end to settle the write with, or nil to run it again, or the error of a pause.
	Resolve(ctx context.Context, s Scope, doubt Doubt) (*record.End, error)
	// DoubtItem returns the waiting step that Resolve would record. It is called under the run's lock.
	DoubtItem(doubt Doubt) (key string, start *record.Start)
}

// A Run is one process's claim on a journal. It is safe for concurrent use.
type Run struct {
	config Config
	log    *batchedLog
	// caller is the context that the run was claimed with, and life descends from it.
	caller context.Context
	life   atomic.Pointer[life]
	// rehearsal is set for a copy of a stored run in which no step may start.
	rehearsal bool
	clock     activeClock
	// halted holds an error that no step may record or handle, such as a store's.
	halted atomic.Pointer[fault.Error]

	mu   sync.Mutex
	tree *record.Tree
	pass pass
	// visits holds what the engine knows of each step besides its records, by the step's Index.
	visits []visit
	// owed lists the recorded writes that the code may not have come to yet, oldest first.
	owed []*record.Step
	// finishedWrites lists the recorded writes in finished groups, by their names.
	finishedWrites map[string][]*record.Step
	// progressed is set once a step has succeeded since the run was claimed.
	progressed bool
	// lingering holds, for each step that waits in the process, a channel to close when it ends.
	lingering map[*record.Step]chan struct{}
	// unpublished is set if Recorded has been called since the lock was taken.
	unpublished bool
	// cancelPosted is set once the inbox has been found to hold a cancel.
	cancelPosted bool
	// patience is set once the run is superseded. Its open writes go on until that ends.
	patience *life
	closed   bool
}

// ErrCancelled is the error of a run that was ended for good.
var ErrCancelled = fault.New(fault.Cancelled, "run", "Fork the run to go on from where it was.", "the run was cancelled")

// ErrSuperseded is the error of a run that was cancelled to make way for a later message
// on its thread. Its open writes are not cut, and it is not undone.
var ErrSuperseded = fault.New(fault.Cancelled, supersededBy, "", "a later message on its thread interrupted the run")

const supersededBy = "interrupt"

// IsSuperseded reports whether a status is that of a run that was superseded.
func IsSuperseded(status *record.Status) bool {
	return status.Status == journal.Cancelled && status.Error != nil && status.Error.Component == supersededBy
}

// Claim makes the caller the owner of a run, and loads its journal if it has one.
// The caller must call [Run.Close].
func Claim(ctx context.Context, config Config) (*Run, error) {
	if config.ID == "" {
		config.ID = strings.ToLower(rand.Text()[:16])
	}
	if err := CheckID("run", config.ID); err != nil {
		return nil, err
	}
	r := &Run{config: config, caller: ctx, tree: record.NewTree(config.ID)}
	r.life.Store(newLife(ctx))
	if config.Store == nil {
		return r, nil
	}
	if err := r.load(ctx); err != nil {
		r.Close()
		return nil, record.Flatten(err)
	}
	return r, nil
}

func (r *Run) load(ctx context.Context) error {
	// The store may notify before the journal is loaded. The owner reads the inbox after loading anyway.
	var loaded atomic.Bool
	writer, err := r.config.Store.Claim(ctx, r.ID(), func() {
		if loaded.Load() {
			go r.TakePosts() //nolint:errcheck // the store notifies again, and a lost claim stops the run
		}
	})
	if errors.Is(err, fault.Conflict) {
		return fault.New(fault.Conflict, "journal", "Wait for it to stop, or cancel it.", "run %q is being run elsewhere", r.ID())
	}
	if err != nil {
		return err
	}
	r.log = &batchedLog{ctx: context.WithoutCancel(ctx), writer: writer, writing: make(chan struct{}, 1), failed: r.loseJournal}
	if writer.Seq() > 0 {
		tree, err := Load(ctx, r.config.Store, r.ID())
		if err != nil {
			return err
		}
		r.setTree(tree)
	}
	loaded.Store(true)
	return nil
}

func (r *Run) setTree(tree *record.Tree) {
	r.tree = tree
	r.visits = make([]visit, tree.Len())
}

// Load folds a stored run without claiming it.
func Load(ctx context.Context, store journal.Store, id string) (*record.Tree, error) {
	if id == "" || CheckID("run", id) != nil {
		return nil, Unknown(id)
	}
	records, err := store.Read(ctx, id, 1, 0)
	if errors.Is(err, fault.NotFound) {
		return nil, Unknown(id)
	}
	if err != nil {
		return nil, record.Flatten(err)
	}
	return record.Fold(id, records)
}

// Unknown returns the error for a run that is not in the store.
func Unknown(id string) error {
	return fault.New(fault.NotFound, "journal", "Check the id and the store: `synth runs list` shows the runs.", "there is no run %q", id)
}

// CheckID reports whether id can name a run or a thread. What says which it is.
func CheckID(what, id string) error {
	forbidden := func(r rune) bool { return r == '/' || unicode.IsControl(r) }
	if len(id) > record.MaxIDBytes || !utf8.ValidString(id) || strings.ContainsFunc(id, forbidden) {
		return fault.New(fault.Config, what, "Choose another id.",
			"the %s id %.40q must be at most %d bytes of text, without a slash", what, id, record.MaxIDBytes)
	}
	return nil
}

// Close gives up the claim. Records that were not flushed are dropped.
func (r *Run) Close() {
	r.mu.Lock()
	r.closed = true
	patience := r.patience
	r.mu.Unlock()
	r.log.release()
	r.cancel(nil)
	if patience != nil {
		patience.cancel(nil)
	}
}

// Restart lets a run whose driving has ended be driven again under the same claim, even if
// it was cancelled. It reports false if the context that it was claimed with has ended.
func (r *Run) Restart() bool {
	if r.caller.Err() != nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancel(nil)
	r.life.Store(newLife(r.caller))
	r.closed, r.cancelPosted = false, false
	return true
}

// ID returns the run's id.
func (r *Run) ID() string { return r.config.ID }

// Context returns the context that ends when the run is interrupted, cancelled or closed.
func (r *Run) Context() context.Context { return r.life.Load().ctx }

func (r *Run) cancel(cause error) { r.life.Load().cancel(cause) }

// A life is the context of a run from when it is claimed or restarted.
type life struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
}

func newLife(caller context.Context) *life {
	ctx, cancel := context.WithCancelCause(caller)
	return &life{ctx, cancel}
}

// Inspect calls read with the run's tree, which does not change meanwhile.
// Read must not call the run, or any code of Synth's users.
func (r *Run) Inspect(read func(*record.Tree)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	read(r.tree)
}

// Lookup returns the step at key and its end. Either may be nil.
func (r *Run) Lookup(key string) Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	step := r.tree.Step(key)
	if step == nil {
		return Outcome{}
	}
	return Outcome{Step: step, End: step.End}
}

// Begin records the header of a new run.
func (r *Run) Begin(header *record.Header) {
	header.Version = 1
	if header.Behind {
		header.Version = record.Version
	}
	header.Nonce = rand.Text()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.log.amend(func(b *journal.Batch) { b.Head = &journal.Head{Kind: journal.RunLog, Status: journal.Running} })
	r.append("", header)
}

// Join durably records that a run's turn on its thread has come.
func (r *Run) Join(join *record.Join) error {
	r.mu.Lock()
	r.append("", join)
	r.mu.Unlock()
	return r.Refresh()
}

// Adopt durably makes a copied journal that of a run that has none. A copy that was running or
// queued becomes paused, and no copy has a wake time, so that no worker takes it up
// until someone resumes it. If pause is set, a copy of any status becomes paused.
func (r *Run) Adopt(tree *record.Tree, pause bool) error {
	r.mu.Lock()
	r.setTree(tree)
	status := tree.State.Status
	if pause || !status.Final() && status != journal.Paused && status != journal.Failed {
		tree.Append("", &record.Status{Status: journal.Paused, Waiting: keysOf(tree.Waiting())})
	}
	head := r.config.Owner.Head(tree)
	r.log.amend(func(b *journal.Batch) { b.Records, b.Head = slices.Clone(tree.Records), head })
	r.mu.Unlock()
	return r.Flush(true)
}

func keysOf(steps []*record.Step) []string {
	var keys []string
	for _, step := range steps {
		keys = append(keys, step.Key)
	}
	return keys
}

// Commit durably gives a run that is not being driven a new status.
func (r *Run) Commit(status journal.Status, cause *fault.Error) error {
	r.mu.Lock()
	next := &record.Status{Status: status, Error: cause}
	switch status {
	case journal.Cancelled:
		next = r.orUndo(next)
	case journal.Paused:
		next.Waiting = keysOf(r.tree.Waiting())
	default:
	}
	r.appendStop(next)
	r.unlock()
	return r.Flush(true)
}

// QueueUndo durably queues a run that is not being driven, to be undone.
func (r *Run) QueueUndo() error {
	r.mu.Lock()
	r.appendStatus(&record.Status{Status: journal.Queued, Undo: true})
	r.mu.Unlock()
	return r.Flush(true)
}

// Refresh durably updates the head of a run that is not being driven, with whatever has been recorded.
func (r *Run) Refresh() error {
	r.mu.Lock()
	r.updateHead()
	r.mu.Unlock()
	return r.Flush(true)
}

// Rewrite is [Run.Refresh], with a change to the head. Change is called under the run's lock.
func (r *Run) Rewrite(change func(*record.Tree, *journal.Head)) error {
	r.mu.Lock()
	head := r.config.Owner.Head(r.tree)
	change(r.tree, head)
	r.log.amend(func(b *journal.Batch) { b.Head = head })
	r.mu.Unlock()
	return r.Flush(true)
}

// Charge counts what was spent in another run towards a step of this one.
func (r *Run) Charge(step *record.Step, spend record.Spend) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.append(step.Key, &record.Charge{Spend: spend})
	}
}

// Mark records that a step has read text from outsiders, unless it has that mark already.
func (r *Run) Mark(step *record.Step, mark record.Mark) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && r.pass.probe == nil && !slices.Contains(r.tree.MarksOf(step), mark) {
		r.append(step.Key, &mark)
	}
}

// Note attaches a value to the runner of the step at key, or to the run if key is
// empty. It reports false if the run has been closed.
func (r *Run) Note(key, name string, value json.RawMessage) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && r.pass.probe == nil {
		r.append(key, &record.Note{Name: name, Value: value})
	}
	return !r.closed
}

// Flush stores the records that are buffered. If durable is set, they also survive a loss of power.
func (r *Run) Flush(durable bool) error {
	if err := r.log.flush(durable); err != nil {
		return storeError(err)
	}
	return nil
}

func storeError(err error) *fault.Error {
	flat := record.Flatten(err)
	flat.Component = cmp.Or(flat.Component, "store")
	return flat
}

// Halt keeps further steps from starting, and makes err the run's error, whatever
// the code does with it. It returns the first error that halted the run.
func (r *Run) Halt(err error) error {
	r.halted.CompareAndSwap(nil, record.Flatten(err))
	return r.halted.Load()
}

// loseJournal stops a run whose journal can no longer be written.
func (r *Run) loseJournal(err error) { r.cancel(r.Halt(storeError(err))) }

// Stopped returns the reason why no step may start under ctx, or nil.
func (r *Run) Stopped(ctx context.Context) error {
	if halted := r.halted.Load(); halted != nil {
		return halted
	}
	if r.Context().Err() != nil {
		ctx = r.Context()
	}
	if ctx.Err() == nil {
		return nil
	}
	stop := fault.New(fault.Interrupted, "run", "Resume the run to go on.", "interrupted: %v", context.Cause(ctx))
	// The cause is given as facts, so that a step which it came from is not taken for one that this error wraps.
	stop.Cause = &record.Cause{Facts: record.Facts{Causes: []string{record.CodeOf(ctx.Err()), record.CodeOf(context.Cause(ctx))}}}
	return stop
}

// append adds a record to the tree and the log. The caller holds r.mu.
func (r *Run) append(key string, body record.Body) {
	r.log.add(r.tree.Append(key, body))
}

// appendStep is append for the start or the end of a step. The caller holds r.mu,
// and releases it with unlock.
func (r *Run) appendStep(key string, body record.Body) *record.Step {
	r.append(key, body)
	step := r.tree.Step(key)
	if step.Index == len(r.visits) {
		r.visits = append(r.visits, visit{})
	}
	r.progressed = r.progressed || step.End.Succeeded() && step.Effect != record.Group
	r.config.Owner.Recorded(r.tree, step)
	r.unpublished = true
	return step
}

// unlock releases r.mu, and then lets the owner publish what was recorded under it.
func (r *Run) unlock() {
	publish := r.unpublished
	r.unpublished = false
	r.mu.Unlock()
	if publish {
		r.config.Owner.Publish()
	}
}

// appendStatus records a status, and updates the head to match. The caller holds r.mu.
func (r *Run) appendStatus(status *record.Status) {
	r.append("", status)
	r.updateHead()
	// The undo that a cancel leads to must not be cancelled by it too.
	if r.cancelPosted && (status.Status.Final() || status.Undo) {
		r.log.amend(func(b *journal.Batch) { b.Taken = append(b.Taken, cancelKey, supersedeKey) })
	}
}

// updateHead makes the next batch describe the run as it is now. The caller holds r.mu.
func (r *Run) updateHead() {
	if r.log == nil {
		return
	}
	head := r.config.Owner.Head(r.tree)
	if !r.tree.Header.Bound { // a bound run goes on only when its parent does
		head.Wake = r.tree.Wake()
	}
	r.log.amend(func(b *journal.Batch) { b.Head = head })
}

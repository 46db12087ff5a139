package synth

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file decides whose turn it is on a thread. The thread's log holds the line of runs,
// and whoever claims it moves the line on, so no crash can leave it stuck.

// Busy says what happens to a message that is sent to a thread whose last run has not finished. See
// [WithIfBusy].
type Busy string

// The ways to handle a message to a busy thread.
const (
	// BusyReject refuses the message with [ErrConflict]. It is the default.
	BusyReject Busy = "reject"
	// BusyQueue starts a run for the message once the earlier ones are over.
	BusyQueue Busy = "queue"
	// BusySteer delivers the message to the thread's latest run, even while a call waits for
	// approval. The model reads the message before its next turn, and the Result is that run's. If
	// that run cannot take messages, as with a flow, the message is queued.
	BusySteer Busy = "steer"
	// BusyInterrupt cancels the earlier runs once their writes in progress have ended, and then
	// starts a run for the message. Their messages and finished calls stay in the thread, and
	// nothing is undone.
	BusyInterrupt Busy = "interrupt"
)

// WithIfBusy says what to do if the thread of [WithThread] is busy.
//
// [Run] waits for the runs before it while they work. If one of them is paused, Run leaves
// the new run queued, and returns an error that matches [ErrPaused]: [Resume] it later.
// A server does that by itself.
func WithIfBusy(choice Busy) Option { return func(o *options) { o.ifBusy = choice } }

// BehindLabel is the label of a run that is queued behind another run on its thread. Its value is
// "true".
const BehindLabel = "synth.behind"

// maxQueued is how many runs may wait for their turn on one thread.
const maxQueued = 100

// A line is a claimed thread.
type line struct {
	*conversation.ThreadWriter
	store  journal.Store
	thread string
	// self is the run that the caller has claimed, if any.
	self string
	// underWorker is set if a worker looks after the store, and so takes up queued and interrupted runs.
	underWorker bool
}

// claimLine claims a thread. The caller must release it.
func claimLine(ctx context.Context, o *options, thread, self string) (*line, error) {
	if o.store == nil {
		return nil, fault.New(ErrConfig, "thread", "Pass synth.WithStore; journal.NewMemory() will do within one process.", "a thread needs a store")
	}
	if err := engine.CheckID("thread", thread); err != nil {
		return nil, err
	}
	if o.ifBusy != "" && !slices.Contains([]Busy{BusyReject, BusyQueue, BusySteer, BusyInterrupt}, o.ifBusy) {
		return nil, fault.New(ErrConfig, "thread", "Use reject, queue, steer or interrupt.", "%.40q is not a choice for a busy thread", o.ifBusy)
	}
	w, err := conversation.ClaimThread(ctx, o.store, thread)
	return &line{ThreadWriter: w, store: o.store, thread: thread, self: self, underWorker: o.queuing || o.worker != nil}, err
}

// advance passes the turn on while the run that has it is over. It returns the status of
// the run that is left with the turn, or "" if that is none, or the caller's own.
//
// A run that has failed keeps the turn, and so can resume, until another is waiting or arriving.
func (l *line) advance(ctx context.Context, arriving bool) (journal.Status, error) {
	for {
		if l.Open == "" && len(l.Queue) > 0 {
			l.Open, l.Queue = l.Queue[0].Run, l.Queue[1:]
			if err := l.SaveLine(ctx); err != nil {
				return "", err
			}
		}
		if l.Open == "" || l.Open == l.self {
			return "", nil
		}
		if status, err := l.closeOpen(ctx, arriving || len(l.Queue) > 0); status != "" || err != nil {
			return status, err
		}
	}
}

// goesOn reports whether a run with this status keeps its turn from those behind it.
func (l *line) goesOn(status journal.Status) bool {
	switch status {
	case journal.Paused, journal.Waiting, journal.Queued:
		return true
	case journal.Interrupted, journal.Running: // a running run that can be claimed has crashed
		return l.underWorker
	default:
		return false
	}
}

// closeOpen ends the turn of the open run, with what it had said. If that run keeps its
// turn, closeOpen returns its status. Wanted is set if another run would take the turn.
func (l *line) closeOpen(ctx context.Context, wanted bool) (journal.Status, error) {
	head, err := l.store.Head(ctx, l.Open)
	switch {
	case errors.Is(err, ErrNotFound): // only a claim finds a run whose first records are on their way
	case err != nil:
		return "", err
	case !wanted, !l.Interrupted() && l.underWorker && l.goesOn(head.Status):
		return head.Status, nil
	}
	last, err := claimStored(ctx, l.store, l.Open)
	switch {
	case errors.Is(err, ErrNotFound):
		l.Open = ""
		return "", nil
	case errors.Is(err, ErrConflict) && l.Interrupted():
		if err := engine.PostSupersede(ctx, l.store, l.Open); err != nil && !errors.Is(err, ErrNotFound) {
			return "", err
		}
		return journal.Running, nil
	case errors.Is(err, ErrConflict):
		return journal.Running, nil
	case err != nil:
		return "", err
	}
	defer last.Close()
	status := last.status()
	if l.goesOn(status) && (!l.Interrupted() || last.undoing()) {
		return status, nil
	}
	if err := last.TakePosts(); err != nil {
		return "", err
	}
	if !status.Final() {
		cause := fault.New(ErrCancelled, "thread", "", "a later run on thread %q took the place of this one", l.thread)
		if l.goesOn(status) || l.Interrupted() {
			cause = engine.ErrSuperseded
		}
		if err := last.Commit(journal.Cancelled, cause); err != nil {
			return "", err
		}
	}
	return "", l.addUnfinished(ctx, last, status)
}

// addUnfinished ends the turn of a run that stopped with the given status.
func (l *line) addUnfinished(ctx context.Context, last *run, status journal.Status) error {
	before, err := conversation.LoadThread(ctx, l.store, l.thread, l.Last)
	if err != nil {
		return err
	}
	var turn unfinishedTurn
	last.Inspect(func(t *record.Tree) { turn = unfinishedTurnOf(t, status, before, l.Unread) })
	l.Unread = turn.unread
	return l.Add(ctx, before, last.markedForThread(before.Messages, turn.said), turn.Outlook)
}

// join returns how the run whose turn it is finds the thread.
func (l *line) join(ctx context.Context) (record.Join, error) {
	length, route, err := l.End(ctx)
	return record.Join{ThreadSeq: l.Last, ThreadLen: length, Unread: l.Unread, Route: route}, err
}

// openThread gives a new run its place in its thread's line, and notes that in the header.
func (r *run) openThread(id string, header *record.Header) error {
	ctx, choice := r.Context(), r.opts.ifBusy
	l, err := claimLine(ctx, r.opts, id, r.ID())
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	status, err := l.advance(ctx, true)
	if err != nil {
		return err
	}
	header.Thread, header.Behind = id, status != ""
	l.Labels = header.Labels // a thread belongs to whoever its first run does
	if header.Join, err = l.join(ctx); err != nil {
		return err
	}
	if header.Behind {
		header.Unread = nil // they are for the run whose turn it is
	}
	switch {
	case l.Open == r.ID(), l.Queued(r.ID()): // an earlier attempt got this far
		return nil
	case !header.Behind:
		l.Open = r.ID()
	case choice == "" || choice == BusyReject:
		return fault.New(ErrConflict, "thread", "Wait for that run, answer it or cancel it, or send the message with if_busy (synth.WithIfBusy in Go).",
			"thread %q is in use by run %q", id, l.Open)
	case len(l.Queue) >= maxQueued:
		return fault.New(ErrLimit, "thread", "Wait for some of them, or cancel them.", "thread %q already has %d messages in its queue", id, maxQueued)
	default:
		l.Queue = append(slices.Clip(l.Queue), conversation.Place{Run: r.ID(), Interrupts: choice == BusyInterrupt})
	}
	return l.SaveLine(ctx)
}

// tryToJoin takes a run's turn if that has come. Otherwise it returns the run that has the turn.
func (r *run) tryToJoin() (Turn, error) {
	ctx := r.Context()
	l, err := claimLine(ctx, r.opts, r.header.Thread, r.ID())
	if err != nil {
		return Turn{}, err
	}
	defer l.Release(ctx)
	join := r.header.Join // a fork or an imported copy has no place in the line
	if l.Open == r.ID() || l.Queued(r.ID()) {
		if status, err := l.advance(ctx, false); status != "" || err != nil {
			return Turn{RunID: l.Open, Status: status}, err
		}
		if join, err = l.join(ctx); err != nil {
			return Turn{}, err
		}
	}
	return Turn{}, r.Join(&join)
}

// The pauses between looks at a run that another process or goroutine drives.
const (
	firstLook   = 2 * time.Millisecond
	slowestLook = 200 * time.Millisecond
)

// pauseFor waits for d, and reports whether ctx is still alive.
func pauseFor(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// awaitTurn waits for a run's turn on its thread while the runs before it work. If it
// returns a Result or an error, the run stays queued.
func (r *run) awaitTurn() (*Result, error) {
	if r.status() != journal.Queued {
		if err := r.Commit(journal.Queued, nil); err != nil {
			return nil, err
		}
	}
	for pause := firstLook; ; pause = min(2*pause, slowestLook) {
		turn, err := r.tryToJoin()
		switch {
		case r.Context().Err() != nil:
			return nil, nil // driving the run records why it stopped
		case err != nil:
			return r.snapshot(), AsError(err)
		case turn.RunID == "":
			return nil, nil
		case r.opts.worker != nil:
			return nil, fault.New(ErrConflict, "thread", "", "run %q is queued behind run %q", r.ID(), turn.RunID)
		case turn.Status != journal.Running:
			return r.snapshot(), fault.New(ErrPaused, "thread", "Resume or cancel that run, and then resume this one.",
				"run %q is queued behind run %q, which is %s", r.ID(), turn.RunID, turn.Status)
		}
		pauseFor(r.Context(), pause)
	}
}

// A Turn says which run holds a thread, and which runs are waiting for it.
type Turn struct {
	// RunID is the id of the run that holds the thread, or empty if the thread is free.
	RunID string
	// Status is the status of that run.
	Status journal.Status
	// Queued lists the runs that wait for their turn, in order.
	Queued []string
}

// AdvanceThread hands a thread to the next queued run, if the run that holds the thread is over. It
// returns the run that now holds the thread, and those still queued. It is meant for workers: a
// worker resumes a run that has [BehindLabel] once that run is no longer in [Turn.Queued].
func AdvanceThread(ctx context.Context, store journal.Store, threadID string) (Turn, error) {
	store, threadID = locate(ctx, store, threadID)
	l, err := claimLine(ctx, &options{store: store, queuing: true}, threadID, "")
	if err != nil {
		return Turn{}, err
	}
	defer l.Release(ctx)
	status, err := l.advance(ctx, false)
	if status == "" || err != nil {
		return Turn{}, err
	}
	return Turn{RunID: l.Open, Status: status, Queued: l.Runs()[1:]}, nil
}

// CloseTurn adds the messages of a failed, cancelled or undone run to its thread, and releases the
// thread. Otherwise that happens when the thread gets its next message. A run that may still
// continue keeps the thread.
func CloseTurn(ctx context.Context, store journal.Store, threadID string) error {
	store, threadID = locate(ctx, store, threadID)
	l, err := claimLine(ctx, &options{store: store, queuing: true}, threadID, "")
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	_, err = l.advance(ctx, true)
	return err
}

// An UnfinishedTurn is a run on a thread whose messages have not been added to it yet.
type UnfinishedTurn struct {
	// RunID and Status are the id and the status of the run.
	RunID  string         `json:"run_id"`
	Status journal.Status `json:"status"`
	// Messages are the run's messages so far, without any text that a guard has yet to check. A
	// call that has not ended has no result.
	Messages []*llm.Message `json:"messages"`
	// Pending and Error are the same as in the run's [Result].
	Pending []Pending `json:"pending,omitempty"`
	Error   *Error    `json:"error,omitempty"`
}

// UnfinishedTurns returns the run that holds a thread, if any, followed by the runs queued behind
// it. It reports the state as of record number seq of the thread's log. Most programs call
// memory.Threads.Get instead, which includes these turns.
func UnfinishedTurns(ctx context.Context, store journal.Store, threadID string, seq int64) ([]UnfinishedTurn, error) {
	store, threadID = locate(ctx, store, threadID)
	waiting, err := conversation.ReadLine(ctx, store, threadID, seq)
	if err != nil {
		return nil, err
	}
	var turns []UnfinishedTurn
	for _, id := range waiting.Runs() {
		t, err := loadTree(ctx, store, id)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		turns = append(turns, UnfinishedTurn{
			RunID: id, Status: t.State.Status, Messages: shownMessagesOf(t, waiting.Unread), Pending: pendingOfRun(t), Error: t.State.Error,
		})
		waiting.Unread = nil
	}
	return turns, nil
}

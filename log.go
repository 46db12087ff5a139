package synth

import (
	"context"
	"sync"
	"time"

	"github.com/synth/synth/journal"
)

const (
	// batchDelay is the longest that a record waits for company before it is stored.
	batchDelay = 20 * time.Millisecond
	// storeTimeout bounds a write, which goes on after the run's context ends.
	storeTimeout = time.Minute
)

// A runLog batches a run's records on their way to the store. A nil runLog stores nothing.
type runLog struct {
	ctx    context.Context
	writer journal.Writer
	failed func(error)

	writing  sync.Mutex // held across a call to writer
	unsynced bool
	err      error

	mu    sync.Mutex
	batch journal.Batch
	timer *time.Timer
}

func (l *runLog) add(r journal.Record) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.batch.Records = append(l.batch.Records, r); len(l.batch.Records) > 1 {
		return
	}
	if l.timer == nil {
		l.timer = time.AfterFunc(batchDelay, func() { _ = l.flush(false) }) // reported through failed
	} else {
		l.timer.Reset(batchDelay)
	}
}

// amend changes the next batch by more than a record.
func (l *runLog) amend(change func(*journal.Batch)) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		change(&l.batch)
	}
}

// flush stores what has been added. After one failure it stores nothing more,
// so that the journal stays a prefix of the run.
func (l *runLog) flush(durable bool) error {
	if l == nil {
		return nil
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	batch := l.batch
	l.batch = journal.Batch{}
	if l.timer != nil {
		l.timer.Stop()
	}
	l.mu.Unlock()
	empty := len(batch.Records) == 0 && len(batch.Taken) == 0 && batch.Head == nil
	if l.err != nil || empty && (!durable || !l.unsynced) {
		return l.err
	}
	ctx, cancel := context.WithTimeout(l.ctx, storeTimeout)
	defer cancel()
	batch.Sync, l.unsynced = durable, !durable
	if l.err = l.writer.Append(ctx, batch); l.err != nil {
		l.failed(l.err)
	}
	return l.err
}

func (l *runLog) inbox() ([]journal.Entry, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.err != nil {
		return nil, l.err
	}
	ctx, cancel := context.WithTimeout(l.ctx, storeTimeout)
	defer cancel()
	return l.writer.Inbox(ctx)
}

// release drops whatever was not flushed, and gives up the claim.
func (l *runLog) release() {
	if l == nil {
		return
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.err == nil {
		l.err = failure(ErrConflict, "journal", "", "the run has stopped")
	}
	ctx, cancel := context.WithTimeout(l.ctx, storeTimeout)
	defer cancel()
	_ = l.writer.Release(ctx) // a claim that cannot be released lapses
}

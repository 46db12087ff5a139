package engine

import (
	"context"
	"sync"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

const (
	// batchDelay is the longest time that a record is buffered before it is written to the store.
	batchDelay = 20 * time.Millisecond
	// storeTimeout bounds one call to the store, which goes on after the run's context has ended.
	storeTimeout = time.Minute
)

// A batchedLog buffers a run's records on their way to the store. A nil log stores nothing.
type batchedLog struct {
	ctx    context.Context
	writer journal.Writer
	// failed is called with the first error of the writer.
	failed func(error)

	writing  chan struct{} // holds a token during each call to writer, which may wait; guards the next two fields
	unsynced bool
	err      error

	mu    sync.Mutex
	batch journal.Batch
	timer *time.Timer
}

// add buffers a record, which is stored within batchDelay.
func (l *batchedLog) add(r journal.Record) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.batch.Records = append(l.batch.Records, r)
	switch {
	case len(l.batch.Records) > 1: // the first record of the batch started the timer
	case l.timer == nil:
		l.timer = time.AfterFunc(batchDelay, func() { _ = l.flush(false) }) // failed reports the error
	default:
		l.timer.Reset(batchDelay)
	}
}

// amend changes the next batch.
func (l *batchedLog) amend(change func(*journal.Batch)) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.batch)
}

// flush stores what is buffered. If durable is set, it also survives a loss of power.
// After one failure the log stores nothing more, so that the journal stays a prefix of the run.
func (l *batchedLog) flush(durable bool) error {
	if l == nil {
		return nil
	}
	l.writing <- struct{}{}
	defer func() { <-l.writing }()
	batch := l.takeBatch()
	empty := len(batch.Records) == 0 && len(batch.Taken) == 0 && batch.Head == nil
	needsSync := durable && l.unsynced
	if l.err != nil || empty && !needsSync {
		return l.err
	}
	ctx, cancel := context.WithTimeout(l.ctx, storeTimeout)
	defer cancel()
	batch.Sync = durable
	l.unsynced = !durable
	l.err = l.writer.Append(ctx, batch)
	if l.err != nil {
		l.failed(l.err)
	}
	return l.err
}

func (l *batchedLog) takeBatch() journal.Batch {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
	}
	batch := l.batch
	l.batch = journal.Batch{}
	return batch
}

// inbox returns the posts that others have left for the run.
func (l *batchedLog) inbox() ([]journal.Entry, error) {
	l.writing <- struct{}{}
	defer func() { <-l.writing }()
	if l.err != nil {
		return nil, l.err
	}
	ctx, cancel := context.WithTimeout(l.ctx, storeTimeout)
	defer cancel()
	return l.writer.Inbox(ctx)
}

// release drops whatever was not flushed, and gives up the claim.
func (l *batchedLog) release() {
	if l == nil {
		return
	}
	l.writing <- struct{}{}
	defer func() { <-l.writing }()
	if l.err == nil {
		l.err = errReleased
	}
	ctx, cancel := context.WithTimeout(l.ctx, storeTimeout)
	defer cancel()
	_ = l.writer.Release(ctx) // a claim that cannot be released expires
}

var errReleased = fault.New(fault.Conflict, "journal", "", "the run has stopped")

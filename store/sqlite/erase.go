package sqlite

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// This file removes deleted data from the disk. Appends take no part in it.
//
//   - With secure_delete, SQLite overwrites a row when it is deleted or replaced.
//   - The write-ahead log still holds earlier versions of the row's pages, so it is
//     emptied after every commit that erases something.
//   - SQLite can leave a stray copy of a row in a page that it has rearranged. A sweep
//     overwrites those: see sweep.go.

const (
	// emptyLogTimeout is how long other connections may keep the write-ahead log from being emptied.
	emptyLogTimeout = 10 * time.Second
	// emptyLogWait is how long one attempt waits for readers. No process can write meanwhile.
	emptyLogWait = 100 * time.Millisecond
	// alwaysEmpty is later than every erasure.
	alwaysEmpty = math.MaxInt64
)

// erase is [store.write] for a change that may delete what a user stored. If the change
// reports that it did, erase returns once the data is out of the write-ahead log too.
func (s *store) erase(change func(*tx) (erased bool, err error)) error {
	var erasure int64
	err := s.write(true, func(tx *tx) error {
		erased, err := change(tx)
		if erased {
			erasure = tx.erasures.Add(1)
		}
		return err
	})
	if err != nil || erasure == 0 {
		return err
	}
	if err := s.emptyLog(erasure); err != nil {
		return err
	}
	return s.sweepAfter(erasure)
}

// emptyLog empties the write-ahead log, unless that was done after the given erasure.
// Between its attempts, other writes go on.
func (s *store) emptyLog(erasure int64) error {
	for giveUp := time.Now().Add(emptyLogTimeout); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		emptied, err := s.writes.tryEmptyLog(erasure)
		if emptied || err != nil {
			return s.explain(err)
		}
	}
	return fault.New(journal.ErrStore, "store", "Close the program that holds a transaction open on it. The next deletion empties the log.",
		"the data was deleted from %s, but its write-ahead log still has a copy, because another process is using the log", s.path)
}

func (c *committer) tryEmptyLog(erasure int64) (emptied bool, err error) {
	c.using.Lock()
	defer c.using.Unlock()
	t := &c.tx
	if t.conn == nil || t.emptiedAt >= erasure {
		return true, nil
	}
	if err := t.setBusyTimeout(emptyLogWait); err != nil {
		return false, err
	}
	var busy bool
	var frames, copied int
	err = t.conn.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied)
	if resetErr := t.setBusyTimeout(busyTimeout); err == nil {
		err = resetErr
	}
	if err != nil || busy {
		return false, err
	}
	t.emptiedAt = t.erasures.Load()
	return true, nil
}

func (t *tx) setBusyTimeout(timeout time.Duration) error {
	_, err := t.conn.ExecContext(context.Background(), fmt.Sprintf("PRAGMA busy_timeout = %d", timeout.Milliseconds()))
	return err
}

package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/synth/synth/journal"
)

// A sweep overwrites the unused bytes of every page with zeros. It does what VACUUM would
// do for privacy, but it reads without a lock and writes only the few pages that need it,
// so runs go on meanwhile. The layout of pages is that of https://sqlite.org/fileformat.html.

const (
	// A file of up to promptSweepPages pages is swept before a deletion returns. A larger
	// one is swept in the background after sweepDelay, once for all deletions until then.
	promptSweepPages = 4096
	sweepDelay       = time.Minute
	// sweepBatch is the number of pages that one query reads.
	sweepBatch = 512
	// maxSweptPages is the size up to which a page's first byte tells its type. Pages that
	// are not part of a b-tree begin with a page number, whose first byte is then 0 or 1.
	maxSweptPages = 1<<25 - 1
)

type sweeper struct {
	running sync.Mutex // held during a sweep
	sweptAt int64      // the number of erasures before the last sweep

	mu    sync.Mutex
	timer *time.Timer // set while a sweep is scheduled
}

// sweepAfter sweeps the file, or schedules that, on behalf of an erasure.
func (s *store) sweepAfter(erasure int64) error {
	pages, err := s.pageCount()
	if err != nil {
		return err
	}
	if pages <= promptSweepPages {
		return s.sweep(erasure)
	}
	s.sweeps.mu.Lock()
	defer s.sweeps.mu.Unlock()
	if s.sweeps.timer == nil {
		s.sweeps.timer = time.AfterFunc(sweepDelay, func() {
			if err := s.finishSweeping(); err != nil {
				slog.Warn("the store may still hold parts of what was deleted", "error", err)
			}
		})
	}
	return nil
}

// finishSweeping sweeps now if any erasure is still waiting for that.
func (s *store) finishSweeping() error {
	s.sweeps.mu.Lock()
	if s.sweeps.timer != nil {
		s.sweeps.timer.Stop()
		s.sweeps.timer = nil
	}
	s.sweeps.mu.Unlock()
	return s.sweep(s.writes.tx.erasures.Load())
}

func (s *store) pageCount() (pages int64, _ error) {
	err := s.db.QueryRowContext(context.Background(), "PRAGMA page_count").Scan(&pages)
	return pages, s.explain(err)
}

// sweep does nothing if a sweep began after the given erasure.
func (s *store) sweep(erasure int64) error {
	s.sweeps.running.Lock()
	defer s.sweeps.running.Unlock()
	if s.sweeps.sweptAt >= erasure {
		return nil
	}
	// The count is read under the writer's lock, so that it covers only committed erasures.
	s.writes.using.Lock()
	covered := s.writes.tx.erasures.Load()
	s.writes.using.Unlock()
	pages, err := s.pageCount()
	if err != nil {
		return err
	}
	changed, err := s.overwriteFreePages()
	if err != nil {
		return err
	}
	for first := int64(2); first <= pages && pages <= maxSweptPages; first += sweepBatch { // page 1 holds only the schema
		dirty, err := s.dirtyPages(first, min(first+sweepBatch-1, pages))
		if err == nil && len(dirty) > 0 {
			changed = true
			err = s.write(false, func(tx *tx) error { return cleanPages(tx, dirty) })
		}
		if err != nil {
			return err
		}
	}
	if changed { // the clean pages replace the others when they leave the write-ahead log
		if err := s.emptyLog(alwaysEmpty); err != nil {
			return err
		}
	}
	s.sweeps.sweptAt = covered
	return nil
}

// overwriteFreePages zeroes the pages that earlier versions freed without secure_delete,
// once in the life of a file. It fills them with values and then deletes those, a batch
// to each commit.
func (s *store) overwriteFreePages() (changed bool, _ error) {
	const space, doneKey = "sqlite", "free pages overwritten"
	ctx := context.Background()
	if _, err := s.Get(ctx, space, doneKey); !errors.Is(err, journal.ErrNotFound) {
		return false, err
	}
	for _, statement := range []string{
		`INSERT INTO kv SELECT 'sqlite/filler', hex(randomblob(16)), zeroblob(min(freelist_count, 1024) * page_size)
			FROM pragma_freelist_count, pragma_page_size WHERE freelist_count > 0`,
		"DELETE FROM kv WHERE rowid = (SELECT rowid FROM kv WHERE space = 'sqlite/filler' LIMIT 1)",
	} {
		for more := true; more; {
			err := s.write(false, func(tx *tx) (err error) {
				more, err = tx.changed(statement)
				return err
			})
			if err != nil {
				return false, err
			}
		}
	}
	return true, s.Put(ctx, space, doneKey, []byte("1"))
}

// dirtyPages returns the numbers of the pages in a range whose unused bytes are not all zero.
func (s *store) dirtyPages(first, last int64) (dirty []int64, _ error) {
	err := s.query(context.Background(), `WITH RECURSIVE wanted(n) AS (SELECT ?1 UNION ALL SELECT n + 1 FROM wanted WHERE n < ?2)
		SELECT n, data FROM wanted CROSS JOIN sqlite_dbpage ON pgno = n`, []any{first, last}, func(rows *sql.Rows) error {
		var number int64
		var page []byte
		err := rows.Scan(&number, &page)
		if err == nil && clearUnused(page) {
			dirty = append(dirty, number)
		}
		return err
	})
	return dirty, err
}

// cleanPages reads each page again within the transaction, since it may have changed.
func cleanPages(tx *tx, numbers []int64) error {
	for _, number := range numbers {
		var page []byte
		err := tx.row("SELECT data FROM sqlite_dbpage WHERE pgno = ?", []any{number}, &page)
		if err == nil && clearUnused(page) {
			err = tx.exec("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", page, number)
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	return nil
}

// clearUnused zeroes the gap and the free blocks of a b-tree page, and reports whether
// that changed it. It leaves other pages alone.
func clearUnused(page []byte) (changed bool) {
	const (
		interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
		freeBlockHeader                                    = 4
	)
	var headerSize int
	switch page[0] {
	case interiorIndex, interiorTable:
		headerSize = 12
	case leafIndex, leafTable:
		headerSize = 8
	default:
		return false
	}
	numberAt := func(offset int) int { return int(binary.BigEndian.Uint16(page[offset:])) }
	zero := func(from, to int) {
		if from < to && to <= len(page) && bytes.Count(page[from:to], []byte{0}) < to-from {
			clear(page[from:to])
			changed = true
		}
	}
	firstFree, cells, contentStart := numberAt(1), numberAt(3), numberAt(5)
	zero(headerSize+2*cells, contentStart)
	// Free blocks are chained in ascending order. Each begins with the next one's offset and its own size.
	for previous, block := 0, firstFree; block > previous && block+freeBlockHeader <= len(page); previous, block = block, numberAt(block) {
		zero(block+freeBlockHeader, block+numberAt(block+2))
	}
	return changed
}

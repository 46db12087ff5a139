package sqlite

import (
	"context"
	"database/sql"
	"log/slog"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// This file moves the texts and accounts of heads into the search index and the ledger.
// An append only leaves them in the table unindexed, since indexing many at once is much cheaper.

const (
	// indexEvery is the number of new logs after which the waiting rows are indexed.
	indexEvery = 128
	// indexBatch bounds the rows that one commit indexes.
	indexBatch = 512
)

// leaveForIndex notes that the head of log n has changed.
func leaveForIndex(tx *tx, n int64, index *journal.Index) error {
	if index == nil {
		return tx.exec("INSERT OR IGNORE INTO unindexed (log) VALUES (?)", n)
	}
	var account any
	if index.Account != nil {
		account = storage.EncodeAccount(index.Account)
	}
	// The space keeps an empty text from being stored as null.
	return tx.exec(`INSERT INTO unindexed VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET text = excluded.text, account = coalesce(excluded.account, account)`, n, []byte(index.Text+" "), account)
}

// indexSettled indexes what is waiting, but for the texts of runs that are about to change again.
func (s *store) indexSettled() {
	err := s.untilDone(postAccounts)
	if err == nil {
		err = s.untilDone(func(tx *tx) (int, error) {
			return indexLogs(tx, "u.account IS NULL AND l.status NOT IN ('queued', 'running')")
		})
	}
	if err != nil && !s.closed.Load() {
		slog.Warn("the store's index is behind, and catches up at the next search", "error", err)
	}
}

// catchUpLedger posts the accounts that are waiting.
func (s *store) catchUpLedger(ctx context.Context) error {
	if waiting, err := s.exists(ctx, "SELECT 1 FROM unindexed WHERE account IS NOT NULL LIMIT 1"); err != nil || !waiting {
		return err
	}
	return s.untilDone(postAccounts)
}

// catchUpSearch indexes the texts that are waiting.
func (s *store) catchUpSearch(ctx context.Context) error {
	if waiting, err := s.exists(ctx, "SELECT 1 FROM unindexed LIMIT 1"); err != nil || !waiting {
		return err
	}
	return s.untilDone(func(tx *tx) (int, error) {
		if posted, err := postAccounts(tx); err != nil || posted == indexBatch {
			return posted, err
		}
		return indexLogs(tx, "true")
	})
}

func (s *store) exists(ctx context.Context, query string) (found bool, _ error) {
	err := s.query(ctx, query, nil, func(*sql.Rows) error {
		found = true
		return nil
	})
	return found, err
}

// untilDone repeats a change, each time in a commit of its own, until it deals with less than a full batch.
func (s *store) untilDone(change func(*tx) (rows int, err error)) error {
	for {
		var rows int
		err := s.write(false, func(tx *tx) (err error) {
			rows, err = change(tx)
			return err
		})
		if err != nil || rows < indexBatch {
			return err
		}
	}
}

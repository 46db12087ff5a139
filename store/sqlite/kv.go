package sqlite

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Get(ctx context.Context, space, key string) (value []byte, err error) {
	found := false
	err = s.query(ctx, "SELECT value FROM kv WHERE space = ? AND key = ?", []any{space, key}, func(rows *sql.Rows) error {
		found = true
		return rows.Scan(&value)
	})
	if err == nil && !found {
		err = storage.Missing(key)
	}
	return value, err
}

// Put erases the old value, as Remove does, if the new one is empty.
func (s *store) Put(_ context.Context, space, key string, value []byte) error {
	return s.erase(func(tx *tx) (erased bool, err error) {
		if len(value) == 0 {
			if erased, err = removeValue(tx, space, key); err != nil {
				return false, err
			}
		}
		return erased, tx.exec("REPLACE INTO kv VALUES (?, ?, ?)", space, key, value)
	})
}

func (s *store) Add(_ context.Context, space, key string, value []byte) error {
	return s.write(true, func(tx *tx) error {
		added, err := tx.changed("INSERT OR IGNORE INTO kv VALUES (?, ?, ?)", space, key, value)
		if err == nil && !added {
			return storage.Exists(key)
		}
		return err
	})
}

func (s *store) Remove(_ context.Context, space, key string) error {
	return s.erase(func(tx *tx) (bool, error) { return removeValue(tx, space, key) })
}

// removeValue deletes a key, and reports whether its value had any bytes to erase.
func removeValue(tx *tx, space, key string) (erased bool, err error) {
	erased, err = tx.changed("DELETE FROM kv WHERE space = ? AND key = ? AND length(value) > 0", space, key)
	if erased || err != nil {
		return erased, err
	}
	return false, tx.exec("DELETE FROM kv WHERE space = ? AND key = ?", space, key)
}

func (s *store) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	var entries []journal.Entry
	err := s.query(ctx, "SELECT key, value FROM kv WHERE space = ? AND key > ? ORDER BY key LIMIT ?",
		[]any{space, after, cmp.Or(limit, -1)}, func(rows *sql.Rows) error {
			var e journal.Entry
			err := rows.Scan(&e.Key, &e.Value)
			entries = append(entries, e)
			return err
		})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

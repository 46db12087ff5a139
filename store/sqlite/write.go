package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Renew(context.Context) error { return s.explain(s.owner.hold()) }

func (s *store) Acquire(_ context.Context, c storage.Claim) (seq int64, err error) {
	err = s.write(false, func(tx *tx) error {
		var holder string
		err := tx.row(`SELECT coalesce((SELECT owner FROM claims WHERE id = ?1), ''),
			coalesce((SELECT seq FROM logs WHERE id = ?1), 0)`, []any{c.ID}, &holder, &seq)
		if err != nil {
			return err
		}
		if holder != "" && holder != s.owner.name && s.owner.alive(holder) {
			return storage.Claimed(c.ID)
		}
		return tx.exec("REPLACE INTO claims VALUES (?, ?, ?)", c.ID, s.owner.name, c.Token)
	})
	return seq, err
}

func (s *store) Release(_ context.Context, c storage.Claim) error {
	return s.write(false, func(tx *tx) error {
		return tx.exec("DELETE FROM claims WHERE id = ? AND owner = ? AND token = ?", c.ID, s.owner.name, c.Token)
	})
}

func (s *store) Append(_ context.Context, c storage.Claim, b journal.Batch) error {
	s.keepReserve()
	var n int64
	err := s.write(b.Sync, func(tx *tx) error {
		var seq int64
		labels := "{}"
		err := tx.row(`SELECT coalesce(n, 0), coalesce(seq, 0), coalesce(labels, '{}') FROM claims LEFT JOIN logs USING (id)
			WHERE id = ? AND owner = ? AND token = ?`, []any{c.ID, s.owner.name, c.Token}, &n, &seq, &labels)
		if errors.Is(err, sql.ErrNoRows) || err == nil && seq != c.Seq {
			return storage.Claimed(c.ID)
		}
		if err == nil {
			n, err = writeHead(tx, n, labels, c, b)
		}
		if err == nil && b.Head != nil {
			err = leaveForIndex(tx, n, b.Head.Index)
		}
		if err != nil {
			return err
		}
		for _, r := range b.Records {
			if err := tx.exec("INSERT INTO records VALUES (?, ?, ?, ?, ?)", n<<32|r.Seq, r.Time.UnixMicro(), r.Kind, r.Step, []byte(r.Data)); err != nil {
				return err
			}
		}
		for _, key := range b.Taken {
			if err := tx.exec("DELETE FROM posts WHERE id = ? AND key = ?", c.ID, key); err != nil {
				return err
			}
		}
		if b.Sync && len(b.Records) == 0 {
			return tx.exec("UPDATE syncs SET n = n + 1")
		}
		return nil
	})
	if err == nil && c.Seq == 0 && n%indexEvery == 0 {
		s.indexSettled()
	}
	return err
}

const (
	addLabels  = "INSERT INTO labels SELECT j.key, j.value, created, logs.id FROM logs, json_each(labels) j WHERE n = ?"
	dropLabels = `DELETE FROM labels WHERE (key, value, created, id) IN
		(SELECT j.key, j.value, created, logs.id FROM logs, json_each(logs.labels) j WHERE n = ?)`
)

// writeHead updates row n of logs, or inserts one if n is 0, and returns its number.
func writeHead(tx *tx, n int64, oldLabels string, c storage.Claim, b journal.Batch) (int64, error) {
	var updated any
	if last := len(b.Records) - 1; last >= 0 {
		updated = b.Records[last].Time.UnixMicro()
	}
	seq, h := c.Seq+int64(len(b.Records)), b.Head
	if h == nil {
		return n, tx.exec("UPDATE logs SET updated = coalesce(?, updated), seq = ? WHERE n = ?", updated, seq, n)
	}
	labels := storage.Labels(h.Labels)
	var err error
	if n == 0 {
		var result sql.Result
		result, err = tx.result("INSERT INTO logs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			c.ID, h.Kind, h.Name, string(h.Status), labels, storage.Wake(h), b.Records[0].Time.UnixMicro(), updated, seq, []byte(h.Summary))
		if err == nil {
			n, err = result.LastInsertId()
		}
	} else {
		if labels != oldLabels {
			err = tx.exec(dropLabels, n)
		}
		if err == nil {
			err = tx.exec("UPDATE logs SET name = ?, status = ?, labels = ?, wake = ?, updated = coalesce(?, updated), seq = ?, summary = ? WHERE n = ?",
				h.Name, string(h.Status), labels, storage.Wake(h), updated, seq, []byte(h.Summary), n)
		}
	}
	if err == nil && labels != oldLabels {
		err = tx.exec(addLabels, n)
	}
	return n, err
}

func (s *store) Post(_ context.Context, id, key string, data []byte) (standing []byte, err error) {
	err = s.write(true, func(tx *tx) error {
		if err := tx.exec("INSERT OR IGNORE INTO posts SELECT NULL, id, ?, ? FROM logs WHERE id = ?", key, data, id); err != nil {
			return err
		}
		err := tx.row("SELECT data FROM posts WHERE id = ? AND key = ?", []any{id, key}, &standing)
		if errors.Is(err, sql.ErrNoRows) {
			return storage.Missing(id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Notify(id)
	return standing, nil
}

func (s *store) Delete(_ context.Context, id string) error {
	tries := 0
	return s.usingReserve(func() error {
		tries++
		err := s.deleteLog(id)
		if tries > 1 && errors.Is(err, journal.ErrNotFound) { // the first try committed, and could not empty the log
			if err := s.emptyLog(alwaysEmpty); err != nil {
				return err
			}
			return s.sweepAfter(s.writes.tx.erasures.Load())
		}
		return err
	})
}

func (s *store) deleteLog(id string) error {
	return s.erase(func(tx *tx) (bool, error) {
		var holder string
		var n int64
		err := tx.row(`SELECT coalesce((SELECT owner FROM claims WHERE id = ?1), ''),
			coalesce((SELECT n FROM logs WHERE id = ?1), 0)`, []any{id}, &holder, &n)
		switch {
		case err != nil:
			return false, err
		case holder != "" && s.owner.alive(holder):
			return false, storage.Claimed(id)
		case n == 0:
			return false, storage.Missing(id)
		}
		if err := unindexLog(tx, n); err != nil {
			return false, err
		}
		for _, statement := range []string{
			dropLabels,
			"DELETE FROM records WHERE place BETWEEN ?1 << 32 AND (?1 << 32) + 0xffffffff",
			"DELETE FROM posts WHERE id = (SELECT id FROM logs WHERE n = ?)",
			"DELETE FROM claims WHERE id = (SELECT id FROM logs WHERE n = ?)",
			"DELETE FROM logs WHERE n = ?",
		} {
			if err := tx.exec(statement, n); err != nil {
				return false, err
			}
		}
		return true, nil
	})
}

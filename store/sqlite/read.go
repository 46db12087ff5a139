package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"math"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	var records []journal.Record
	from = min(from, math.MaxUint32)
	err := s.query(ctx, `SELECT place & 0xffffffff, time, kind, step, data FROM records
		WHERE place BETWEEN (SELECT (n << 32) + ?2 FROM logs WHERE id = ?1) AND (SELECT (n << 32) + seq FROM logs WHERE id = ?1)
		ORDER BY place LIMIT ?3`, []any{id, from, cmp.Or(limit, -1)}, func(rows *sql.Rows) error {
		var r journal.Record
		var micros int64
		err := rows.Scan(&r.Seq, &micros, &r.Kind, &r.Step, (*[]byte)(&r.Data))
		r.Time = storage.Time(micros)
		records = append(records, r)
		return err
	})
	if err == nil && len(records) == 0 {
		if from == 1 {
			return nil, storage.Missing(id)
		}
		_, err = s.head(ctx, id, "[]")
	}
	if err != nil {
		return nil, err
	}
	return records, nil
}

func (s *store) Inbox(ctx context.Context, c storage.Claim) ([]journal.Entry, error) {
	var posts []journal.Entry
	held := false
	err := s.query(ctx, `SELECT coalesce(key, ''), data FROM claims LEFT JOIN posts USING (id)
		WHERE id = ? AND owner = ? AND token = ? ORDER BY key`, []any{c.ID, s.owner.name, c.Token}, func(rows *sql.Rows) error {
		var e journal.Entry
		err := rows.Scan(&e.Key, &e.Value)
		held = true
		if e.Key != "" {
			posts = append(posts, e)
		}
		return err
	})
	if err == nil && !held {
		err = storage.Claimed(c.ID)
	}
	return posts, err
}

func (s *store) Posted(ctx context.Context) (map[string]int64, error) {
	return s.byLog(ctx, "SELECT id, max(n) FROM posts CROSS JOIN claims USING (id) WHERE owner = ? GROUP BY id")
}

func (s *store) Held(ctx context.Context) (map[string]int64, error) {
	return s.byLog(ctx, "SELECT id, token FROM claims WHERE owner = ?")
}

func (s *store) byLog(ctx context.Context, query string) (map[string]int64, error) {
	numbers := map[string]int64{}
	return numbers, s.query(ctx, query, []any{s.owner.name}, func(rows *sql.Rows) error {
		var id string
		var n int64
		err := rows.Scan(&id, &n)
		numbers[id] = n
		return err
	})
}

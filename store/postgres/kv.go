package postgres

import (
	"context"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Get(ctx context.Context, space, key string) ([]byte, error) {
	return one(ctx, s, key, pgx.RowTo[[]byte], "SELECT value FROM synth_kv WHERE space = $1 AND key = $2", space, key)
}

func (s *store) Put(ctx context.Context, space, key string, value []byte) error {
	return s.exec(ctx, "INSERT INTO synth_kv VALUES ($1, $2, $3) ON CONFLICT (space, key) DO UPDATE SET value = excluded.value", space, key, value)
}

func (s *store) Add(ctx context.Context, space, key string, value []byte) error {
	added, err := collect(ctx, s, pgx.RowTo[bool], `INSERT INTO synth_kv AS kv VALUES ($1, $2, $3, $4)
		ON CONFLICT (space, key) DO UPDATE SET adder = $4 WHERE kv.adder = $4 RETURNING true`, space, key, value, rand.Int64())
	if err == nil && len(added) == 0 {
		return storage.Exists(key)
	}
	return err
}

func (s *store) Remove(ctx context.Context, space, key string) error {
	return s.exec(ctx, "DELETE FROM synth_kv WHERE space = $1 AND key = $2", space, key)
}

func (s *store) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	return collect(ctx, s, pgx.RowToStructByPos[journal.Entry],
		"SELECT key, value FROM synth_kv WHERE space = $1 AND key > $2 ORDER BY key LIMIT $3", space, after, rowLimit(limit))
}

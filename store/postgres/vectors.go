package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// The table is made on first use, so that a server without pgvector can still keep journals.
var createVectors = fmt.Sprintf(`DO $$ BEGIN
	PERFORM pg_advisory_xact_lock(%d);
	IF to_regclass('synth_vectors') IS NULL THEN
		CREATE EXTENSION IF NOT EXISTS vector;
		CREATE TABLE IF NOT EXISTS synth_vectors (
			space text COLLATE "C", key text COLLATE "C", embedding vector NOT NULL, value bytea, PRIMARY KEY (space, key));
		ALTER TABLE synth_vectors ALTER embedding SET STORAGE MAIN;
	END IF;
END $$`, schemaLock)

func (s *store) needVectors(ctx context.Context) error {
	if s.hasVector.Load() {
		return nil
	}
	return s.do(ctx, func(ctx context.Context, _ bool) error {
		_, err := s.pool.Exec(ctx, createVectors)
		if err != nil && !transient(err) {
			return fault.New(journal.ErrConfig, "store", "Install pgvector on the server, and run CREATE EXTENSION vector as a superuser, in a schema on the search path.",
				"%s cannot keep vectors: %v", s.name(), err)
		}
		s.hasVector.Store(err == nil)
		return err
	})
}

func (s *store) PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error {
	if err := s.needVectors(ctx); err != nil {
		return err
	}
	put, err := collect(ctx, s, pgx.RowTo[bool], `INSERT INTO synth_vectors SELECT $1, $2, $3::real[]::vector, $4
		WHERE coalesce((SELECT vector_dims(embedding) = cardinality($3::real[]) FROM synth_vectors WHERE space = $1 LIMIT 1), true)
		ON CONFLICT (space, key) DO UPDATE SET embedding = excluded.embedding, value = excluded.value RETURNING true`, space, key, vector, value)
	if err == nil && len(put) == 0 {
		return otherSize(space, len(vector))
	}
	return err
}

func otherSize(space string, size int) error {
	return fault.New(journal.ErrConfig, "store", "Use the embedder that they were made with, or clear the scope.",
		"%q holds vectors of another size than %d", space, size)
}

func (s *store) RemoveVectors(ctx context.Context, space string, keys ...string) error {
	if err := s.needVectors(ctx); err != nil {
		return err
	}
	if len(keys) == 0 {
		return s.exec(ctx, "DELETE FROM synth_vectors WHERE space = $1", space)
	}
	return s.exec(ctx, "DELETE FROM synth_vectors WHERE space = $1 AND key = ANY ($2)", space, keys)
}

// Nearest searches exactly: an approximate index over all spaces would miss the entries of a small one.
func (s *store) Nearest(ctx context.Context, space string, vector []float32, k int) (matches []journal.Match, err error) {
	if err := s.needVectors(ctx); err != nil {
		return nil, err
	}
	err = s.do(ctx, func(ctx context.Context, _ bool) (err error) {
		rows, _ := s.pool.Query(ctx, `SELECT key, value, (-(embedding <#> (SELECT $2::real[]::vector)))::real AS score
			FROM synth_vectors WHERE space = $1 ORDER BY score DESC, key DESC LIMIT $3`, space, vector, k)
		matches, err = pgx.CollectRows(rows, pgx.RowToStructByPos[journal.Match])
		if sqlState(err) == "22000" {
			return otherSize(space, len(vector))
		}
		return err
	})
	return matches, err
}

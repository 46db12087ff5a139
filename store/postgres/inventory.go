package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// spaceTables gives each kind of space its table, and the columns of an item's text and vector.
var spaceTables = map[journal.SpaceKind]struct{ name, columns string }{
	journal.ValueSpace:  {"synth_kv", "NULL::bytea, NULL::real[]"},
	journal.TextSpace:   {"synth_texts", "text, NULL::real[]"},
	journal.VectorSpace: {"synth_vectors", "NULL::bytea, embedding::real[]"},
}

func (s *store) Tenants(ctx context.Context) ([]string, error) {
	kinds, err := collect(ctx, s, pgx.RowTo[string], storage.KindsSQL("synth_logs"))
	return storage.TenantsOf(kinds), err
}

// hasTable reports whether a kind of space has its table. That of vectors is made on first use.
func (s *store) hasTable(ctx context.Context, kind journal.SpaceKind) (bool, error) {
	if kind != journal.VectorSpace {
		return spaceTables[kind].name != "", nil
	}
	return one(ctx, s, "", pgx.RowTo[bool], "SELECT to_regclass('synth_vectors') IS NOT NULL")
}

func (s *store) Spaces(ctx context.Context, prefix string) (spaces []journal.Space, _ error) {
	for kind, table := range spaceTables {
		var names []string
		exists, err := s.hasTable(ctx, kind)
		if exists {
			names, err = collect(ctx, s, pgx.RowTo[string], "SELECT DISTINCT space FROM "+table.name+" WHERE space >= $1 AND space < $2", prefix, storage.PrefixEnd(prefix))
		}
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			spaces = append(spaces, journal.Space{Kind: kind, Name: name})
		}
	}
	return spaces, nil
}

func (s *store) ReadSpace(ctx context.Context, space journal.Space, after string, limit int) ([]journal.Item, error) {
	if exists, err := s.hasTable(ctx, space.Kind); !exists {
		return nil, err
	}
	table := spaceTables[space.Kind]
	return collect(ctx, s, func(row pgx.CollectableRow) (item journal.Item, _ error) {
		var text []byte
		err := row.Scan(&item.Key, &item.Value, &text, &item.Vector)
		item.Text = string(text)
		return item, err
	}, "SELECT key, value, "+table.columns+" FROM "+table.name+" WHERE space = $1 AND key > $2 ORDER BY key LIMIT $3", space.Name, after, rowLimit(limit))
}

func (s *store) RemoveSpace(ctx context.Context, space journal.Space) (int, error) {
	if exists, err := s.hasTable(ctx, space.Kind); !exists {
		return 0, err
	}
	return one(ctx, s, "", pgx.RowTo[int], "WITH gone AS (DELETE FROM "+spaceTables[space.Kind].name+" WHERE space = $1 RETURNING 1) SELECT count(*) FROM gone", space.Name)
}

package sqlite

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Tenants(ctx context.Context) ([]string, error) {
	var kinds []string
	err := s.query(ctx, storage.KindsSQL("logs"), nil, func(rows *sql.Rows) error {
		kinds = append(kinds, "")
		return rows.Scan(&kinds[len(kinds)-1])
	})
	return storage.TenantsOf(kinds), err
}

func (s *store) Spaces(ctx context.Context, prefix string) (spaces []journal.Space, _ error) {
	err := s.query(ctx, `SELECT DISTINCT 'values', space FROM kv WHERE space >= ?1 AND space < ?2 AND space <> 'sqlite' AND space <> 'sqlite/filler'
		UNION ALL SELECT 'texts', name FROM text_spaces WHERE name >= ?1 AND name < ?2`, []any{prefix, storage.PrefixEnd(prefix)}, func(rows *sql.Rows) error {
		var space journal.Space
		err := rows.Scan(&space.Kind, &space.Name)
		spaces = append(spaces, space)
		return err
	})
	return spaces, err
}

func (s *store) ReadSpace(ctx context.Context, space journal.Space, after string, limit int) (items []journal.Item, _ error) {
	query, ok := map[journal.SpaceKind]string{
		journal.ValueSpace: "SELECT key, value, NULL FROM kv WHERE space = ?",
		journal.TextSpace:  "SELECT key, value, text FROM texts WHERE space = (SELECT n FROM text_spaces WHERE name = ?)",
	}[space.Kind]
	if !ok {
		return nil, nil
	}
	err := s.query(ctx, query+" AND key > ? ORDER BY key LIMIT ?", []any{space.Name, after, cmp.Or(limit, -1)}, func(rows *sql.Rows) error {
		var item journal.Item
		var text []byte
		err := rows.Scan(&item.Key, &item.Value, &text)
		item.Text = string(text)
		items = append(items, item)
		return err
	})
	return items, err
}

func (s *store) RemoveSpace(_ context.Context, space journal.Space) (removed int, err error) {
	switch space.Kind {
	case journal.TextSpace:
		return s.eraseTexts(space.Name, nil)
	case journal.ValueSpace:
		err = s.erase(func(tx *tx) (bool, error) {
			if err := tx.row("SELECT count(*) FROM kv WHERE space = ?", []any{space.Name}, &removed); err != nil {
				return false, err
			}
			return tx.changed("DELETE FROM kv WHERE space = ?", space.Name)
		})
	}
	return removed, err
}

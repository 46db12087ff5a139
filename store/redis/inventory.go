package redis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/synth/synth/journal"
)

func (s *store) Tenants(ctx context.Context) ([]string, error) {
	names, err := ask(ctx, s, nil, func(ctx context.Context) ([]string, error) { return s.client.HKeys(ctx, s.prefix+"tenants").Result() })
	slices.Sort(names)
	return names, err
}

var escapePattern = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// Spaces looks through all the keys of the database, a page at a time.
func (s *store) Spaces(ctx context.Context, prefix string) (spaces []journal.Space, _ error) {
	pattern := escapePattern.Replace(s.prefix) + "*keys:" + escapePattern.Replace(prefix) + "*"
	seen := map[string]bool{} // a scan may give a key twice
	for cursor := "0"; ; {
		page, err := s.strings(ctx, "find_keys", cursor, pattern)
		if err != nil {
			return nil, err
		}
		for _, key := range page[1:] {
			part, name, _ := strings.Cut(strings.TrimPrefix(key, s.prefix), ":")
			kind := map[string]journal.SpaceKind{"keys": journal.ValueSpace, "text-keys": journal.TextSpace}[part]
			if kind != "" && strings.HasPrefix(name, prefix) && !seen[key] {
				seen[key] = true
				spaces = append(spaces, journal.Space{Kind: kind, Name: name})
			}
		}
		if cursor = page[0]; cursor == "0" {
			return spaces, nil
		}
	}
}

func (s *store) ReadSpace(ctx context.Context, space journal.Space, after string, limit int) (items []journal.Item, _ error) {
	switch space.Kind {
	case journal.ValueSpace:
		entries, err := s.Scan(ctx, space.Name, after, limit)
		for _, e := range entries {
			items = append(items, journal.Item{Entry: e})
		}
		return items, err
	case journal.TextSpace:
		found, err := s.strings(ctx, "read_texts", space.Name, after, cmp.Or(limit, -1))
		for row := range slices.Chunk(found, 3) {
			items = append(items, journal.Item{Entry: journal.Entry{Key: row[0], Value: []byte(row[1])}, Text: row[2]})
		}
		return items, err
	}
	return nil, nil
}

func (s *store) RemoveSpace(ctx context.Context, space journal.Space) (int, error) {
	operation, ok := map[journal.SpaceKind]string{journal.ValueSpace: "drop_values", journal.TextSpace: "drop_texts"}[space.Kind]
	if !ok {
		return 0, nil
	}
	removed, err := s.number(ctx, operation, space.Name)
	return int(removed), err
}

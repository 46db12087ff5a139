package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// This file is [journal.FullText]. A GIN index of tsvectors is the inverted index, and package
// words ranks, since ts_rank does not weigh a word by how rare it is.

// textBatch bounds the texts in one statement.
const textBatch = 500

func (s *store) PutTexts(ctx context.Context, space string, texts []journal.Text) error {
	for batch := range slices.Chunk(texts, textBatch) {
		n := len(batch)
		keys, lengths, values, bodies, tokens := make([]string, n), make([]int, n), make([][]byte, n), make([][]byte, n), make([]string, n)
		for i, t := range batch {
			own, length := words.Tokens(t.Text)
			keys[i], lengths[i], values[i], bodies[i], tokens[i] = t.Key, length, t.Value, []byte(t.Text), storage.Prefixed(storage.Tag(space), own)
		}
		err := s.exec(ctx, `INSERT INTO synth_texts AS old
			SELECT $1, key, nextval('synth_text_serials') * $2 + length, value, text, array_to_tsvector(string_to_array(tokens, ' '))
			FROM unnest($3::text[], $4::integer[], $5::bytea[], $6::bytea[], $7::text[]) AS t (key, length, value, text, tokens)
			ON CONFLICT (space, key) DO UPDATE SET value = excluded.value, text = excluded.text, tokens = excluded.tokens,
				number = CASE WHEN old.text = excluded.text THEN old.number ELSE excluded.number END`,
			space, words.Number(1, 0), keys, lengths, values, bodies, tokens)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *store) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	if len(keys) == 0 {
		return s.exec(ctx, "DELETE FROM synth_texts WHERE space = $1", space)
	}
	return s.exec(ctx, "DELETE FROM synth_texts WHERE space = $1 AND key = ANY ($2)", space, keys)
}

func (s *store) SearchTexts(ctx context.Context, space, query string, k int) ([]journal.Match, error) {
	c, err := one(ctx, s, space, func(row pgx.CollectableRow) (c words.Collection, _ error) {
		err := row.Scan(&c.Texts, &c.Length)
		return c, err
	}, "SELECT count(*), coalesce(sum(number % $2), 0)::bigint FROM synth_texts WHERE space = $1", space, words.Number(1, 0))
	if err != nil {
		return nil, err
	}
	c.Postings = func(token string, limit int) ([]int64, error) {
		// With the limit inside, the planner would scan the table in the hope of finding enough soon.
		return collect(ctx, s, pgx.RowTo[int64], `WITH found AS MATERIALIZED (SELECT number FROM synth_texts WHERE tokens @@ $1::text::tsquery)
			SELECT number FROM found LIMIT $2`, allOf(storage.Tag(space)+token), limit)
	}
	hits, err := c.Search(query, k)
	if err != nil || len(hits) == 0 {
		return nil, err
	}
	entries := map[int64]journal.Entry{}
	_, err = collect(ctx, s, func(row pgx.CollectableRow) (number int64, _ error) {
		var e journal.Entry
		err := row.Scan(&number, &e.Key, &e.Value)
		entries[number] = e
		return number, err
	}, "SELECT number, key, value FROM synth_texts WHERE space = $1 AND number = ANY ($2)", space, storage.Numbers(hits))
	return storage.Matches(hits, entries), err
}

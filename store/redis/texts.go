package redis

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// This file is [journal.FullText], with a sorted set as the inverted index: see texts.lua.

// textBatch is the number of texts to a call, so that no script keeps the server long.
const textBatch = 64

func (s *store) PutTexts(ctx context.Context, space string, texts []journal.Text) error {
	for batch := range slices.Chunk(texts, textBatch) {
		args := []any{"put_texts", space}
		for _, t := range batch {
			tokens, length := words.Tokens(t.Text)
			args = append(args, t.Key, t.Value, t.Text, length, strings.Join(tokens, " "))
		}
		if _, err := s.number(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	if len(keys) == 0 {
		_, err := s.number(ctx, "drop_texts", space)
		return err
	}
	for batch := range slices.Chunk(keys, textBatch) {
		args := []any{"remove_texts", space}
		for _, key := range batch {
			args = append(args, key)
		}
		if _, err := s.number(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) SearchTexts(ctx context.Context, space, query string, k int) ([]journal.Match, error) {
	counts, err := ask(ctx, s, nil, func(ctx context.Context) ([]int64, error) { return s.eval(ctx, "count_texts", space).Int64Slice() })
	if err != nil {
		return nil, err
	}
	c := words.Collection{Texts: counts[0], Length: counts[1], Postings: func(token string, limit int) ([]int64, error) {
		members, err := ask(ctx, s, nil, func(ctx context.Context) ([]string, error) {
			return s.client.Do(ctx, "ZRANGEBYLEX", s.prefix+"text-index:"+space, "("+token+" ", "("+token+"!", "LIMIT", 0, limit).StringSlice()
		})
		numbers := make([]int64, len(members))
		for i, member := range members {
			numbers[i], _ = strconv.ParseInt(member[len(token)+1:], 10, 64) // a damaged number finds no text
		}
		return numbers, err
	}}
	hits, err := c.Search(query, k)
	if err != nil || len(hits) == 0 {
		return nil, err
	}
	args := []any{"get_texts", space}
	for _, hit := range hits {
		args = append(args, hit.Number)
	}
	found, err := s.strings(ctx, args...)
	entries := map[int64]journal.Entry{}
	for row := range slices.Chunk(found, 3) {
		number, _ := strconv.ParseInt(row[0], 10, 64) // it is one of the hits'
		entries[number] = journal.Entry{Key: row[1], Value: []byte(row[2])}
	}
	return storage.Matches(hits, entries), err
}

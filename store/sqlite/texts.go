package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// This file is [journal.FullText]. FTS5 is the inverted index, and package words ranks: FTS5's
// own ranking would take its statistics from all spaces, and so from all tenants.

const (
	// textBatch bounds the texts that one commit adds.
	textBatch = 1000
	// Erasing texts from the index one by one is slow. Past bulkRemoval of them, and a
	// bulkShare of all texts, the index is rewritten instead.
	bulkRemoval, bulkShare = 200, 200
)

func tokenPrefix(space int64) string { return strconv.FormatInt(space, 10) + "x" }

// A storedText is what it takes to remove a row of texts.
type storedText struct {
	number int64
	text   []byte
}

// findText returns the text under a key, or nil.
func findText(tx *tx, space int64, key string) (*storedText, error) {
	var old storedText
	err := tx.row("SELECT number, text FROM texts WHERE space = ? AND key = ?", []any{space, key}, &old.number, &old.text)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &old, err
}

// A newText is a text with its tokens, which are found before the writer's lock is taken.
type newText struct {
	journal.Text
	tokens []string
	length int
}

func (s *store) PutTexts(ctx context.Context, space string, texts []journal.Text) error {
	for batch := range slices.Chunk(texts, textBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		prepared := make([]newText, len(batch))
		for i, t := range batch {
			tokens, length := words.Tokens(t.Text)
			prepared[i] = newText{t, tokens, length}
		}
		if err := s.write(true, func(tx *tx) error { return putTexts(tx, space, prepared) }); err != nil {
			return err
		}
	}
	return nil
}

func putTexts(tx *tx, name string, texts []newText) error {
	var space int64
	if err := tx.row("INSERT INTO text_spaces VALUES (NULL, ?, 0, 0) ON CONFLICT DO UPDATE SET texts = texts RETURNING n", []any{name}, &space); err != nil {
		return err
	}
	var added []newText
	var replaced []storedText
	for _, t := range texts {
		old, err := findText(tx, space, t.Key)
		switch {
		case err != nil:
			return err
		case old == nil:
			added = append(added, t)
		case string(old.text) != t.Text.Text:
			added, replaced = append(added, t), append(replaced, *old)
		default:
			if err := tx.exec("UPDATE texts SET value = ? WHERE number = ?", t.Value, old.number); err != nil {
				return err
			}
		}
	}
	if err := removeTexts(tx, space, replaced); err != nil {
		return err
	}
	return addTexts(tx, space, added)
}

func addTexts(tx *tx, space int64, texts []newText) error {
	var last, length int64
	if err := tx.row("SELECT coalesce(max(number), 0) FROM texts", nil, &last); err != nil {
		return err
	}
	numbers := make([]int64, len(texts))
	for i, t := range texts {
		numbers[i] = words.Number(words.Serial(last)+int64(i)+1, t.length)
		length += int64(t.length)
		if err := tx.exec("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", numbers[i], space, t.Key, t.Value, []byte(t.Text.Text)); err != nil {
			return err
		}
	}
	for i, t := range texts {
		if err := tx.exec("INSERT INTO text_index (rowid, tokens) VALUES (?, ?)", numbers[i], hashed(tokenPrefix(space), t.tokens...)); err != nil {
			return err
		}
	}
	return tx.exec("UPDATE text_spaces SET texts = texts + ?, length = length + ? WHERE n = ?", len(texts), length, space)
}

func removeTexts(tx *tx, space int64, texts []storedText) error {
	return erasingFromIndex(tx, len(texts), func() error { return deleteTexts(tx, space, texts) })
}

// erasingFromIndex calls remove, which takes count texts out of the index, so that none of their tokens stay there.
func erasingFromIndex(tx *tx, count int, remove func() error) error {
	var all int
	if count > bulkRemoval {
		if err := tx.row("SELECT sum(texts) FROM text_spaces", nil, &all); err != nil {
			return err
		}
	}
	if count <= bulkRemoval || count < all/bulkShare {
		return remove()
	}
	if err := tx.exec("INSERT INTO text_index (text_index, rank) VALUES ('secure-delete', 0)"); err != nil {
		return err
	}
	if err := remove(); err != nil {
		return err
	}
	if err := tx.exec("INSERT INTO text_index (text_index) VALUES ('optimize')"); err != nil {
		return err
	}
	return tx.exec("INSERT INTO text_index (text_index, rank) VALUES ('secure-delete', 1)")
}

func deleteTexts(tx *tx, space int64, texts []storedText) error {
	slices.SortFunc(texts, func(a, b storedText) int { return cmp.Compare(a.number, b.number) })
	length := 0
	for _, t := range texts {
		tokens, _ := words.Tokens(string(t.text))
		if err := removeTokens(tx, "text_index", t.number, hashed(tokenPrefix(space), tokens...)); err != nil {
			return err
		}
	}
	for _, t := range texts {
		length += words.Length(t.number)
		if err := tx.exec("DELETE FROM texts WHERE number = ?", t.number); err != nil {
			return err
		}
	}
	return tx.exec("UPDATE text_spaces SET texts = texts - ?, length = length - ? WHERE n = ?", len(texts), length, space)
}

func (s *store) RemoveTexts(_ context.Context, space string, keys ...string) error {
	_, err := s.eraseTexts(space, keys)
	return err
}

// eraseTexts removes the texts with these keys or, given none, the whole space.
func (s *store) eraseTexts(name string, keys []string) (removed int, _ error) {
	err := s.erase(func(tx *tx) (bool, error) {
		var space int64
		err := tx.row("SELECT n, texts FROM text_spaces WHERE name = ?", []any{name}, &space, &removed)
		if errors.Is(err, sql.ErrNoRows) {
			return false, nil
		}
		if err == nil && len(keys) == 0 {
			err = erasingFromIndex(tx, removed, func() error { return emptyTextSpace(tx, space) })
		} else if err == nil {
			removed, err = removeTextsByKey(tx, space, keys)
		}
		if err != nil {
			return false, err
		}
		return removed > 0, tx.exec("DELETE FROM text_spaces WHERE n = ? AND texts = 0", space)
	})
	return removed, err
}

func selectTexts(tx *tx, condition string, args ...any) (texts []storedText, _ error) {
	err := tx.rows("SELECT number, text FROM texts WHERE "+condition, args, func(rows *sql.Rows) error {
		var t storedText
		err := rows.Scan(&t.number, &t.text)
		texts = append(texts, t)
		return err
	})
	return texts, err
}

func removeTextsByKey(tx *tx, space int64, keys []string) (int, error) {
	list, _ := json.Marshal(keys) // strings always encode
	texts, err := selectTexts(tx, "space = ? AND key IN (SELECT value FROM json_each(?))", space, string(list))
	if err != nil {
		return 0, err
	}
	return len(texts), removeTexts(tx, space, texts)
}

func emptyTextSpace(tx *tx, space int64) error {
	for {
		texts, err := selectTexts(tx, "space = ? LIMIT ?", space, textBatch)
		if err != nil || len(texts) == 0 {
			return err
		}
		if err := deleteTexts(tx, space, texts); err != nil {
			return err
		}
	}
}

func (s *store) SearchTexts(ctx context.Context, name, query string, k int) ([]journal.Match, error) {
	var space int64
	c := words.Collection{Postings: func(token string, limit int) (numbers []int64, _ error) {
		// One row for all is much faster than a row for each.
		err := s.query(ctx, "SELECT group_concat(rowid, ' ') FROM (SELECT rowid FROM text_index WHERE text_index MATCH ? LIMIT ?)",
			[]any{hashed(tokenPrefix(space), token), limit}, func(rows *sql.Rows) error {
				var list sql.RawBytes
				if err := rows.Scan(&list); err != nil {
					return err
				}
				for digits := range strings.FieldsSeq(string(list)) {
					number, _ := strconv.ParseInt(digits, 10, 64) // a rowid is an integer
					numbers = append(numbers, number)
				}
				return nil
			})
		return numbers, err
	}}
	err := s.query(ctx, "SELECT n, texts, length FROM text_spaces WHERE name = ?", []any{name}, func(rows *sql.Rows) error {
		return rows.Scan(&space, &c.Texts, &c.Length)
	})
	if err != nil {
		return nil, err
	}
	hits, err := c.Search(query, k)
	if err != nil || len(hits) == 0 {
		return nil, err
	}
	list, _ := json.Marshal(storage.Numbers(hits)) // integers always encode
	entries := map[int64]journal.Entry{}
	err = s.query(ctx, `SELECT number, t.key, t.value FROM json_each(?) hit CROSS JOIN texts t ON number = hit.value
		WHERE space = (SELECT n FROM text_spaces WHERE name = ?)`, []any{string(list), name}, func(rows *sql.Rows) error {
		var number int64
		var e journal.Entry
		err := rows.Scan(&number, &e.Key, &e.Value)
		entries[number] = e
		return err
	})
	return storage.Matches(hits, entries), err
}

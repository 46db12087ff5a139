package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// This file searches logs with FTS5. A log is indexed under its words, and under tags for its
// kind, name, status and labels, so that the index applies a search's filters too.

// placeBits is the room in a place for logs that were created in the same microsecond.
const placeBits = 10

func firstPlace(created int64) int64 { return created << placeBits }
func lastPlace(created int64) int64  { return firstPlace(created+1) - 1 }

func filterTags(kind, name string, labels map[string]string) []string {
	tags := []string{storage.Tag("kind", kind)}
	if name != "" {
		tags = append(tags, storage.Tag("name", name))
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		tags = append(tags, storage.Tag("label", key, labels[key]))
	}
	return tags
}

// An unindexedLog is a log whose head has changed. Text is nil if its words have not.
type unindexedLog struct {
	n, created int64
	text       []byte
	tags       string
}

// indexLogs indexes a batch of the waiting logs that meet a condition, and drops their rows.
// The condition must leave out rows whose accounts are still waiting.
func indexLogs(tx *tx, condition string) (indexed int, _ error) {
	var logs []unindexedLog
	err := tx.rows(`SELECT l.n, l.created, u.text, l.kind, l.name, l.status, l.labels FROM unindexed u CROSS JOIN logs l ON l.n = u.log
		WHERE `+condition+` LIMIT ?`, []any{indexBatch}, func(rows *sql.Rows) error {
		var log unindexedLog
		var kind, name, status string
		var encoded []byte
		var labels map[string]string
		if err := rows.Scan(&log.n, &log.created, &log.text, &kind, &name, &status, &encoded); err != nil {
			return err
		}
		err := json.Unmarshal(encoded, &labels)
		log.tags = strings.Join(append(filterTags(kind, name, labels), storage.Tag("status", status)), " ")
		logs = append(logs, log)
		return err
	})
	if err != nil {
		return 0, err
	}
	// FTS5 starts a new segment whenever a row comes out of order.
	slices.SortFunc(logs, func(a, b unindexedLog) int { return cmp.Compare(a.created, b.created) })
	for _, log := range logs {
		if err := indexLog(tx, log); err != nil {
			return 0, err
		}
		if err := tx.exec("DELETE FROM unindexed WHERE log = ?", log.n); err != nil {
			return 0, err
		}
	}
	return len(logs), nil
}

// An indexedLog is a row of log_words.
type indexedLog struct {
	place       int64
	words, tags string
}

func (l indexedLog) tokens() string { return hashed("", strings.Fields(l.words+" "+l.tags)...) }

// hashed returns tokens as FTS5 is given them, each after a prefix. FTS5 keeps the beginning of a
// token that once began one of its pages, even after an erasure, so it is never given a word.
func hashed(prefix string, tokens ...string) string {
	var text []byte
	hash := fnv.New64a()
	for _, token := range tokens {
		hash.Reset()
		hash.Write([]byte(token))
		text = append(strconv.AppendUint(append(text, prefix...), hash.Sum64(), 36), ' ')
	}
	return string(text)
}

// findIndexed returns the row of log n, or nil.
func findIndexed(tx *tx, n, created int64) (*indexedLog, error) {
	var l indexedLog
	err := tx.row("SELECT place, words, tags FROM log_words WHERE place BETWEEN ? AND ? AND log = ?",
		[]any{firstPlace(created), lastPlace(created), n}, &l.place, &l.words, &l.tags)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &l, err
}

func indexLog(tx *tx, log unindexedLog) error {
	old, err := findIndexed(tx, log.n, log.created)
	if err != nil || old == nil && log.text == nil {
		return err
	}
	next := indexedLog{words: strings.Join(journal.Words(string(log.text)), " "), tags: log.tags}
	if old == nil {
		err = tx.row("SELECT coalesce(max(place) + 1, ?1) FROM log_words WHERE place BETWEEN ?1 AND ?2",
			[]any{firstPlace(log.created), lastPlace(log.created) - 1}, &next.place)
	} else {
		next.place = old.place
		if log.text == nil {
			next.words = old.words
		}
		if next == *old {
			return nil
		}
		err = removeTokens(tx, "log_index", old.place, old.tokens())
	}
	if err == nil {
		err = tx.exec("REPLACE INTO log_words VALUES (?, ?, ?, ?)", next.place, log.n, next.words, next.tags)
	}
	if err != nil {
		return err
	}
	return tx.exec("INSERT INTO log_index (rowid, tokens) VALUES (?, ?)", next.place, next.tokens())
}

// removeTokens takes a row out of a full-text index, which keeps no copy of its tokens.
func removeTokens(tx *tx, index string, row int64, tokens string) error {
	return tx.exec("INSERT INTO "+index+" ("+index+", rowid, tokens) VALUES ('delete', ?, ?)", row, tokens)
}

// unindexLog takes log n out of the search, and posts its account, ahead of its deletion.
func unindexLog(tx *tx, n int64) error {
	var created int64
	if err := tx.row("SELECT created FROM logs WHERE n = ?", []any{n}, &created); err != nil {
		return err
	}
	if err := postAccountOf(tx, n); err != nil {
		return err
	}
	if err := tx.exec("DELETE FROM unindexed WHERE log = ?", n); err != nil {
		return err
	}
	old, err := findIndexed(tx, n, created)
	if err != nil || old == nil {
		return err
	}
	if err := removeTokens(tx, "log_index", old.place, old.tokens()); err != nil {
		return err
	}
	return tx.exec("DELETE FROM log_words WHERE place = ?", old.place)
}

// expression returns the FTS5 query for the logs that have all the words and fit q.
func expression(q journal.Query, words []string) string {
	var required, statuses []string
	for _, token := range slices.Concat(words, filterTags(q.Kind, q.Name, q.Labels)) {
		required = append(required, hashed("", token))
	}
	if len(q.Status) > 0 {
		for _, status := range storage.StoredStatuses(q) {
			statuses = append(statuses, hashed("", storage.Tag("status", string(status))))
		}
		required = append(required, "("+strings.Join(statuses, " OR ")+")")
	}
	return strings.Join(required, " AND ")
}

func (s *store) SearchLogs(ctx context.Context, q journal.Query, words []string) ([]journal.Head, error) {
	if err := s.catchUpSearch(ctx); err != nil {
		return nil, err
	}
	dead, err := s.deadAmong(ctx, "SELECT DISTINCT owner FROM claims")
	if err != nil {
		return nil, err
	}
	last := int64(math.MaxInt64)
	if micros := q.Before.UnixMicro(); !q.Before.IsZero() && micros < last>>placeBits {
		last = lastPlace(max(micros, 0))
	}
	l := listing{Query: q, args: []any{dead}}
	query := fmt.Sprintf(`SELECT %s FROM log_index CROSS JOIN log_words w ON w.place = log_index.rowid CROSS JOIN logs l ON l.n = w.log
		WHERE log_index MATCH %s AND log_index.rowid <= %s AND %s ORDER BY log_index.rowid DESC`, headColumns, l.arg(expression(q, words)), l.arg(last), l.where("l"))
	rows, err := s.db.QueryContext(ctx, query, l.args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var heads []journal.Head
	for rows.Next() {
		h, err := storage.ScanHead(rows)
		if err != nil {
			return nil, s.explain(err)
		}
		// Logs of one microsecond come in no order, so the page takes all of those at its end.
		if len(heads) >= q.Limit && !h.Created.Equal(heads[q.Limit-1].Created) {
			break
		}
		heads = append(heads, h)
	}
	slices.SortFunc(heads, storage.NewestFirst)
	return heads[:min(len(heads), q.Limit)], s.explain(rows.Err())
}

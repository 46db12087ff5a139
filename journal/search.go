package journal

import (
	"context"

	"github.com/synth/synth/internal/text/words"
)

// FullText is what a store may also implement to rank texts by the words of a query. Get it
// from [AbilitiesOf]. Spaces, keys and values are as in [KV], but kept apart from it.
//
// The stores that come with Synth all have it, and rank alike: by BM25 within one space,
// without regard to letter case, Latin accents, English stop words or English word endings.
type FullText interface {
	// PutTexts stores texts, each in place of any with the same key. After an error some
	// may have been stored.
	PutTexts(ctx context.Context, space string, texts []Text) error
	// RemoveTexts deletes those of the given keys that are there or, given none, the whole space.
	RemoveTexts(ctx context.Context, space string, keys ...string) error
	// SearchTexts returns the k entries that fit the query best, best first. An entry fits if
	// its text has any word of the query, which is plain text without operators.
	SearchTexts(ctx context.Context, space, query string, k int) ([]Match, error)
}

// A Text is a value with the text by which it is found. A search returns only the key and the value.
type Text struct {
	Key, Text string
	Value     []byte
}

// LogSearch is what a store may also implement to find logs by the Text of their heads' [Index].
type LogSearch interface {
	// SearchLogs is [Store.List] for the logs whose text has all of the words, which come
	// from [Words]. It ignores q.Due and q.AllTenants.
	SearchLogs(ctx context.Context, q Query, words []string) ([]Head, error)
}

// Words returns the distinct words of a text as [LogSearch] matches them: runs of letters
// and digits, in lower case and without Latin accents.
func Words(text string) []string { return words.Distinct(text) }

// An Index is the search text and the usage of a log. A store that has [LogSearch] or [Ledger]
// writes it with the log's [Head], in the same atomic change. It is not returned when the head
// is read.
type Index struct {
	// Text replaces the text by which [LogSearch] finds the log.
	Text string
	// Account, if set, is put in the store's [Ledger].
	Account *Account
}

package storage

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/journal"
)

// PrefixEnd returns a string that sorts bytewise after every name that begins with prefix.
func PrefixEnd(prefix string) string { return prefix + "\U0010FFFF\U0010FFFF" }

// Tag returns a token that stands in a full-text index for a fact, such as a log's kind.
// It begins with a character that no word has.
func Tag(fact ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(fact, "\x00")))
	return "§" + hex.EncodeToString(sum[:7])
}

// Prefixed joins tokens with spaces, with a prefix before each.
func Prefixed(prefix string, tokens []string) string {
	if len(tokens) == 0 {
		return ""
	}
	return prefix + strings.Join(tokens, " "+prefix)
}

// Matches returns the entries of a search's hits. It leaves out those that are no longer there.
func Matches(hits []words.Hit, entries map[int64]journal.Entry) (matches []journal.Match) {
	for _, hit := range hits {
		if entry, ok := entries[hit.Number]; ok {
			matches = append(matches, journal.Match{Entry: entry, Score: hit.Score})
		}
	}
	return matches
}

// Numbers returns the numbers of hits.
func Numbers(hits []words.Hit) []int64 {
	numbers := make([]int64, len(hits))
	for i, hit := range hits {
		numbers[i] = hit.Number
	}
	return numbers
}

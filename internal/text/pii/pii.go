// Package pii finds structured personal data and secret keys in text.
package pii

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of data.
const (
	Email  = "email"
	Phone  = "phone"
	Card   = "card"
	SSN    = "ssn"
	IBAN   = "iban"
	IP     = "ip"
	Secret = "secret"
)

// A Match is a range of bytes.
type Match struct {
	Kind       string
	Start, End int
}

// Find returns the matches of every kind, in order and without overlaps.
func Find(text string) []Match {
	var found []Match
	for _, find := range []func([]Match, string) []Match{findSecrets, findPrivateKeys, findEmails, findIBANs, findIPv6, findNumbers} {
		found = find(found, text)
	}
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	merged := found[:0]
	for _, m := range found {
		if last := len(merged) - 1; last >= 0 && m.Start < merged[last].End {
			merged[last].End = max(merged[last].End, m.End)
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}

// Settled returns how much of the start of an unfinished text has the same
// matches whatever follows. That leaves out the last word, which may become an
// address, the numbers just before it, and an unfinished IBAN or private key.
func Settled(text string) int {
	cut := len(text)
	for {
		next := min(wordsWithDigits(text[:cut]), openIBAN(text[:cut]), openPrivateKey(text[:cut]))
		if next == cut {
			return cut
		}
		cut = next
	}
}

func wordsWithDigits(text string) int {
	cut := wordStart(text)
	for {
		before := strings.TrimRight(text[:cut], " ")
		start := wordStart(before)
		word := before[start:]
		if word == "" || !strings.ContainsAny(word, "0123456789") && strings.ContainsFunc(word, unicode.IsLetter) {
			return cut
		}
		cut = start
	}
}

// wordStart returns where the word at the end of text begins. In scripts that are
// written without spaces, no match has a letter, so every letter ends a word.
func wordStart(text string) int {
	for end := len(text); end > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:end])
		if r <= ' ' || r >= 0x0E00 && r != utf8.RuneError && !isAlphabetic(r) && !isJoiner(r) {
			return end
		}
		end -= size
	}
	return 0
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }
func isAlnum(b byte) bool  { return isDigit(b) || isLetter(b) }

// isAlphabetic reports whether r is a letter or accent of an alphabet such as Latin or Cyrillic.
func isAlphabetic(r rune) bool {
	return (r < 0x0E00 || r >= 0x1E00 && r < 0x2000) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// isJoiner reports whether r is a typographic space or dash.
func isJoiner(r rune) bool { return isWideSpace(r) || r >= '\u2010' && r <= '\u2013' }

func isWideSpace(r rune) bool { return r == '\u00A0' || r == '\u2009' || r == '\u202F' }

// at returns the byte at i, or 0 outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

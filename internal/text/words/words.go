// Package words splits text into the words that a search matches, and ranks texts by
// them. Every store uses it, so a search gives the same results in each.
//
// What [Distinct] and [Tokens] return is stored in indexes, so it is part of the stored format.
package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxWordBytes is the length from which on the rest of a word is ignored.
	maxWordBytes = 64
	// maxDistinctBytes keeps the words of one text within the size of a Postgres tsvector.
	maxDistinctBytes = 800 << 10
)

// accented and unaccented hold, in the same order, Latin letters and what they are searched as.
var (
	accented   = []rune("àáâãäåāăąçćĉċčďđèéêëēĕėęěĝğġģĥħìíîïĩīĭįıĵķĺļľŀłñńņňòóôõöøōŏőŕŗřśŝşšșţťțùúûüũūŭůűųŵýÿŷźżž")
	unaccented = []rune("aaaaaaaaacccccddeeeeeeeeegggghhiiiiiiiiijklllllnnnnooooooooorrrssssstttuuuuuuuuuuwyyyzzz")
)

func fold(r rune) rune {
	r = unicode.ToLower(r)
	if r >= 'à' && r <= 'ț' {
		if at := slices.Index(accented, r); at >= 0 {
			return unaccented[at]
		}
	}
	return r
}

// isUnspaced reports whether r belongs to a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Split yields the runs of letters and digits in text, in lower case and without Latin
// accents. In a script without spaces it yields each character, and each pair of neighbours.
func Split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var word strings.Builder
		var previous rune // the character before, if it is of a script without spaces
		for _, r := range text + " " {
			unspaced := isUnspaced(r)
			switch {
			case r >= 0x300 && r <= 0x36F: // a combining accent
				continue
			case !unspaced && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)):
				if word.Len() < maxWordBytes {
					word.WriteRune(fold(r))
				}
			case word.Len() > 0:
				if !yield(word.String()) {
					return
				}
				word.Reset()
			}
			if !unspaced {
				previous = 0
				continue
			}
			if !yield(string(r)) || previous != 0 && !yield(string([]rune{previous, r})) {
				return
			}
			previous = r
		}
	}
}

// Distinct returns each word of text once, sorted. It stops at 800 KiB of distinct words.
func Distinct(text string) []string {
	var all []string
	seen, size := map[string]bool{}, 0
	for word := range Split(text) {
		if seen[word] {
			continue
		}
		if size += len(word); size > maxDistinctBytes {
			break
		}
		seen[word] = true
		all = append(all, word)
	}
	slices.Sort(all)
	return all
}

// ContainsAll reports whether text has every one of the words, which come from [Distinct].
func ContainsAll(text string, wanted []string) bool {
	found := map[string]bool{}
	for word := range Split(text) {
		if _, ok := slices.BinarySearch(wanted, word); ok {
			found[word] = true
		}
	}
	return len(found) == len(wanted)
}

package grounding

import (
	"iter"
	"strings"
)

// maxSentence bounds the work of comparing two sentences, where text has no stops.
const maxSentence = 1500

var abbreviations = set(`mr mrs ms dr st jr sr prof inc co vs no gov sen rep lt sgt gen col capt mt ave approx jan feb aug sept oct nov dec`)

// sentences splits text at stops and lines, and drops the markers of lists.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			for line = withoutMarker(line); line != ""; {
				end := sentenceEnd(line)
				if !yield(strings.TrimSpace(line[:end])) {
					return
				}
				line = strings.TrimSpace(line[end:])
			}
		}
	}
}

func withoutMarker(line string) string {
	line = strings.TrimSpace(strings.TrimLeft(line, " \t*•#>"))
	if n := digitsAt(line, 0); n >= 1 && n <= 2 && (strings.HasPrefix(line[n:], ". ") || strings.HasPrefix(line[n:], ") ")) {
		line = line[n+2:]
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "- "))
}

func sentenceEnd(line string) int {
	wordStart := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case ' ':
			if wordStart = i + 1; i > maxSentence {
				return i
			}
		case '.', '!', '?':
			end := len(line) - len(strings.TrimLeft(line[i+1:], `"'”’)`))
			last := line[wordStart:i]
			spaced := end+1 < len(line) && line[end] == ' ' && line[end+1]-'a' >= 26
			if spaced && (line[i] != '.' || !isAbbreviation(last)) {
				return end
			}
		}
	}
	return len(line)
}

// isAbbreviation also takes an initial, and the end of "U.S" or "a.m".
func isAbbreviation(word string) bool {
	if n := len(word); n > 0 && word[n-1]|0x20-'a' < 26 && (n == 1 || word[n-2] == '.') {
		return true
	}
	return len(word) <= 6 && abbreviations[strings.ToLower(word)]
}

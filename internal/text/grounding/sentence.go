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
		for line := range strings.Lines(unwrapped(text)) {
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

// unwrapped joins the lines of a paragraph that was wrapped at a fixed width.
func unwrapped(text string) string {
	const shortestWrapped = 40
	var joined []byte
	start := 0
	for i := range len(text) {
		if text[i] != '\n' || i+1 == len(text) {
			continue
		}
		line, next := strings.TrimRight(text[start:i], " \r"), strings.TrimLeft(text[i+1:min(len(text), i+12)], " ")
		start = i + 1
		if len(line) < shortestWrapped || next == "" || line[0] == '#' || strings.ContainsRune(".!?:|", rune(line[len(line)-1])) {
			continue
		}
		lastWord := line[strings.LastIndexByte(line, ' ')+1:]
		if next[0]-'a' < 26 || (functionWords[lastWord] || negations[lastWord]) && next[0] != '\n' && withoutMarker(next) == strings.TrimSpace(next) {
			if joined == nil {
				joined = []byte(text)
			}
			joined[i] = ' '
		}
	}
	if joined == nil {
		return text
	}
	return string(joined)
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
			wordStart = i + 1
			if i > maxSentence {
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

// Package clip shortens text without splitting a character.
package clip

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Head returns the longest start of text that has at most n bytes.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:max(n, 0)]
}

// Tail returns the longest end of text that has at most n bytes.
func Tail(text string, n int) string {
	start := max(0, len(text)-max(n, 0))
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// Middle keeps n bytes of text's head and tail, and says between them how much
// is left out. If hint is not nil, its words for the gap's offset are added.
func Middle(text string, n int, hint func(offset int) string) string {
	if len(text) <= n {
		return text
	}
	head, tail := Head(text, n*2/3), Tail(text, n/3)
	more := ""
	if hint != nil {
		more = "; " + hint(len(head))
	}
	return fmt.Sprintf("%s\n[… %d bytes left out%s …]\n%s", head, len(text)-len(head)-len(tail), more, tail)
}

// Line returns text as one line of at most n bytes, plus an ellipsis if it was cut.
func Line(text string, n int) string {
	line := strings.Join(strings.FieldsFunc(Head(text, 4*n), func(r rune) bool { return r <= ' ' }), " ")
	line = strings.ToValidUTF8(line, "\uFFFD")
	if len(line) > n || len(text) > 4*n {
		return Head(line, n) + "…"
	}
	return line
}

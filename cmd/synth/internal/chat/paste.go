package chat

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most that is put into the input as text.
const (
	maxInputLines = 50
	maxInputBytes = 8 << 10
)

// pastes keeps the texts that the input would change or be slow with, such as those with
// tabs. The input shows a placeholder for each. It holds pairs of a placeholder and its text.
type pastes []string

// lineEnds undoes a terminal's habit of pasting each line's end as a carriage return.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// paste returns what the input is to show for pasted text. Several lines always get
// a placeholder, so that an @ in a pasted document attaches nothing.
func (p *pastes) paste(text string) string {
	text = lineEnds.Replace(text)
	if strings.Contains(text, "\n") {
		return p.add(text)
	}
	return p.shown(text)
}

// shown returns a text itself if the input can hold it, and otherwise its placeholder.
func (p *pastes) shown(text string) string {
	changed := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == utf8.RuneError }
	if len(text) > maxInputBytes || strings.Count(text, "\n") >= maxInputLines || strings.ContainsFunc(text, changed) {
		return p.add(text)
	}
	return text
}

func (p *pastes) add(text string) (placeholder string) {
	size := fmt.Sprintf("%d bytes", len(text))
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; lines > 1 {
		size = fmt.Sprintf("%d lines", lines)
	}
	placeholder = fmt.Sprintf("[paste %d: %s]", len(*p)/2+1, size)
	*p = append(*p, placeholder, text)
	return placeholder
}

// message returns what the input stands for.
func (p *pastes) message(typed string) message {
	return message{text: strings.NewReplacer(*p...).Replace(typed), typed: typed}
}

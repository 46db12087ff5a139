package markdown

import (
	"bytes"
	"strings"

	"github.com/synth/synth/internal/text/clip"
)

// A Stream cuts Markdown that arrives in pieces into blocks that later text cannot change.
type Stream struct {
	held []byte
	// scanned is the offset of the first line not yet looked at.
	scanned int
	// fence is the run of backticks or tildes that opened the code being written.
	fence      string
	afterBlank bool
}

// Add takes more text, and returns the blocks that are now whole.
func (s *Stream) Add(text string) (whole string) {
	s.held = append(s.held, text...)
	cut := 0
	for s.scanned < len(s.held) {
		// An indented line may still belong to the list item above it.
		if first := s.held[s.scanned]; s.afterBlank && !strings.ContainsRune(" \t\r\n", rune(first)) {
			cut, s.afterBlank = s.scanned, false
		}
		if !strings.Contains(text, "\n") {
			break
		}
		line, _, ended := bytes.Cut(s.held[s.scanned:], []byte("\n"))
		if !ended {
			break
		}
		s.scanned += len(line) + 1
		s.see(string(bytes.TrimSpace(line)))
	}
	whole, s.held, s.scanned = string(s.held[:cut]), s.held[cut:], s.scanned-cut
	return whole
}

func (s *Stream) see(line string) {
	rest := strings.TrimLeft(line, "`~")
	switch marks := strings.TrimSuffix(line, rest); {
	case s.fence == "" && len(marks) >= 3 && !strings.Contains(rest, "`"):
		s.fence = marks
	case s.fence != "" && rest == "" && strings.HasPrefix(marks, s.fence):
		s.fence = ""
	}
	s.afterBlank = line == "" && s.fence == ""
}

// Rest returns the text that Add has not.
func (s *Stream) Rest() string { return string(s.held) }

// Tail returns about the last n bytes of Rest, as Markdown that stands alone.
func (s *Stream) Tail(n int) string {
	if len(s.held) <= n {
		return s.Rest()
	}
	return s.fence + "\n" + clip.Tail(string(s.held[len(s.held)-n-1:]), n)
}

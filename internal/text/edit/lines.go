package edit

import (
	"fmt"
	"slices"
	"strings"
)

// A line is one that is not blank.
type line struct {
	text   string
	key    string // the content, without its layout
	number int    // from 0, counting blank lines
	start  int
}

func (l line) end() int { return l.start + len(l.text) }

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

func endsInSpace(text string) bool { return strings.TrimRight(text, " \t") != text }

func contentLines(text string) []line {
	var lines []line
	start := 0
	for number, raw := range strings.Split(text, "\n") {
		if trimmed := strings.Trim(raw, " \t"); trimmed != "" {
			lines = append(lines, line{raw, collapse(trimmed), number, start})
		}
		start += len(raw) + 1
	}
	return lines
}

// collapse turns each run of spaces and tabs into one space, except in quotes,
// where they are content.
func collapse(s string) string {
	if !strings.Contains(s, "  ") && !strings.Contains(s, "\t") {
		return s
	}
	out := make([]byte, 0, len(s))
	var quote byte
	for i := 0; i < len(s); i++ {
		b := s[i]
		switch {
		case quote != 0 && b == '\\' && i+1 < len(s):
			out = append(out, b)
			i++
			b = s[i]
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"' || b == '\'' || b == '`':
			quote = b
		case b == ' ' || b == '\t':
			if s[i-1] == ' ' || s[i-1] == '\t' {
				continue
			}
			b = ' '
		}
		out = append(out, b)
	}
	return string(out)
}

// matchLines finds whole lines with the same content. Uniqueness is judged with
// all layout forgiven, so a stricter strategy never picks among lookalikes.
func matchLines(text, search, replacement string) ([]splice, Strategy, error) {
	file, quoted := contentLines(text), contentLines(search)
	joined := joinKeys(file)
	var starts []int
	index, counted := 0, 0
	for _, at := range occurrences(joined, joinKeys(quoted), true) {
		index += strings.Count(joined[counted:at], "\n")
		counted = at
		starts = append(starts, file[index].start)
	}
	switch {
	case len(starts) == 0:
		return nil, "", nil
	case len(starts) > 1:
		return nil, "", ambiguous(text, starts, looseAdvice)
	}
	found := file[index : index+len(quoted)]
	s, ok := rewrite(text, file, found, quoted, search, replacement)
	if !ok {
		return nil, "", fmt.Errorf("old_string is indented unlike the file, so the depth of new_string is unclear; copy these lines exactly:\n%s",
			excerpt(text, found[0], found[len(found)-1]))
	}
	return []splice{s}, classify(found, quoted), nil
}

func joinKeys(lines []line) string {
	var joined strings.Builder
	for _, l := range lines {
		joined.WriteByte('\n')
		joined.WriteString(l.key)
	}
	return joined.String() + "\n"
}

func classify(found, quoted []line) Strategy {
	differ := func(view func(string) string) bool {
		return !slices.EqualFunc(found, quoted, func(f, q line) bool { return view(f.text) == view(q.text) })
	}
	switch {
	case !slices.EqualFunc(found, quoted, func(f, q line) bool { return f.number-found[0].number == q.number-quoted[0].number }):
		return BlockAnchor
	case differ(strings.TrimSpace):
		return Whitespace
	case differ(indentOf):
		return Indentation
	case differ(func(s string) string { return s }):
		return LineTrimmed
	}
	return TrimmedBoundary
}

// rewrite builds the splice for a loose match. Lines that the edit does not
// change keep the file's own bytes.
func rewrite(text string, file, found, quoted []line, search, replacement string) (splice, bool) {
	wanted := contentLines(replacement)
	indents, ok := learnIndents(file, found, quoted, wanted)
	if !ok {
		return splice{}, false
	}
	if len(wanted) == 0 {
		return splice{found[0].start, min(len(text), found[len(found)-1].end()+1), ""}, true
	}
	gap := func(lines []line, i int) int { return lines[i].number - lines[i-1].number }
	nq, nw := len(quoted), len(wanted)

	// The first head and the last tail lines are the same before and after. One
	// line is left between them on both sides, so the range is never empty.
	head, tail := 0, 0
	for head+1 < min(nq, nw) && quoted[head].text == wanted[head].text && gap(quoted, head+1) == gap(wanted, head+1) {
		head++
	}
	for head+tail+1 < min(nq, nw) && quoted[nq-1-tail].text == wanted[nw-1-tail].text && gap(quoted, nq-1-tail) == gap(wanted, nw-1-tail) {
		tail++
	}
	original := map[string]string{}
	for i := nq - tail - 1; i >= head; i-- {
		original[quoted[i].text] = found[i].text
	}

	// Trailing space that the model imagined in the quote is not meant in new lines either.
	strayEnds := !slices.EqualFunc(found, quoted, func(f, q line) bool { return endsInSpace(f.text) || !endsInSpace(q.text) })

	var out strings.Builder
	if head == 0 {
		out.WriteString(strings.Repeat("\n", max(0, wanted[0].number-quoted[0].number)))
	}
	for i := head; i < nw-tail; i++ {
		if i > head {
			out.WriteString(strings.Repeat("\n", gap(wanted, i)))
		}
		raw := wanted[i].text
		if kept, ok := original[raw]; ok && (!indents.firstBare || (i == 0) == (raw == quoted[0].text)) {
			out.WriteString(kept)
			continue
		}
		indent, ok := indents.translate(indentOf(raw), i == 0)
		if !ok {
			return splice{}, false
		}
		if strayEnds {
			raw = strings.TrimRight(raw, " \t")
		}
		out.WriteString(indent + raw[len(indentOf(raw)):])
	}
	if tail == 0 {
		added := strings.Count(replacement[wanted[nw-1].end():], "\n") - max(1, strings.Count(search[quoted[nq-1].end():], "\n"))
		out.WriteString(strings.Repeat("\n", max(0, added)))
	}
	return splice{found[head].start, found[nq-1-tail].end(), out.String()}, true
}

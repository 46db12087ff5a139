package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	maxExcerptLines = 60
	// A line that the file repeats more often says nothing about where a block is.
	maxRepeats = 50
)

// notFound shows the block that the model most likely meant.
func notFound(text, search string) error {
	file, quoted := contentLines(text), contentLines(search)
	if len(file) > 0 && len(quoted) > 0 {
		first, last, ok := anchored(file, quoted)
		strategy := BlockAnchor
		if !ok {
			first, last, ok = mostAlike(file, quoted)
			strategy = ContextAware
		}
		if ok {
			return fmt.Errorf("old_string was not found. This block is similar (%s); if it is the one, copy it exactly:\n%s",
				strategy, excerpt(text, file[first], file[last]))
		}
	}
	return errors.New("old_string was not found; read the file again and copy the text exactly")
}

// anchored finds the one block with the quote's first and last lines.
func anchored(file, quoted []line) (first, last int, ok bool) {
	opens := func(l line) bool { return l.key == quoted[0].key }
	first = slices.IndexFunc(file, opens)
	if len(quoted) < 3 || first < 0 || slices.ContainsFunc(file[first+1:], opens) {
		return 0, 0, false
	}
	// Of several closing lines, the block's own is no deeper than its opening.
	length := slices.IndexFunc(file[first+1:], func(l line) bool {
		return l.key == quoted[len(quoted)-1].key && len(indentOf(l.text)) <= len(indentOf(file[first].text))
	})
	return first, first + 1 + length, length >= 0 && length < len(quoted)+maxExcerptLines
}

// mostAlike lets each quoted line vote for where the block starts. Failing that,
// it takes the line that begins and ends most like the quote's first.
func mostAlike(file, quoted []line) (first, last int, ok bool) {
	places := map[string][]int{}
	for i, l := range file {
		places[l.key] = append(places[l.key], i)
	}
	votes := make([]int, len(file))
	for offset, l := range quoted {
		if at := places[l.key]; len(at) <= maxRepeats {
			for _, i := range at {
				votes[max(0, i-offset)] += len(l.key)
			}
		}
	}
	if slices.Max(votes) < 4 {
		for i, l := range file {
			if shared := sharedEnds(l.key, quoted[0].key); 2*shared >= len(quoted[0].key) {
				votes[i] += shared
			}
		}
	}
	best := slices.Max(votes)
	first = slices.Index(votes, best)
	return first, min(len(file), first+len(quoted)) - 1, best >= 4
}

func sharedEnds(a, b string) int {
	most := min(len(a), len(b))
	head, tail := 0, 0
	for head < most && a[head] == b[head] {
		head++
	}
	for head+tail < most && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head + tail
}

func excerpt(text string, first, last line) string {
	var out strings.Builder
	for i, raw := range strings.Split(text[first.start:last.end()], "\n") {
		if i == maxExcerptLines {
			out.WriteString("[the block goes on]\n")
			break
		}
		fmt.Fprintf(&out, "%d\t%.500s\n", first.number+i+1, raw)
	}
	return out.String()
}

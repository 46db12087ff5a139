// Package edit replaces text that a model has quoted from a file. A loose match
// forgives layout and never content, and must be unique.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Strategy says what had to be forgiven to find the text.
type Strategy string

// The strategies.
const (
	Exact          Strategy = "exact"
	AllOccurrences Strategy = "all occurrences"
	LineTrimmed    Strategy = "line-trimmed"
	Indentation    Strategy = "indentation-flexible"
	Whitespace     Strategy = "whitespace-normalised"
	// BlockAnchor applies when only blank lines differ between the first line and the last.
	BlockAnchor     Strategy = "block anchor"
	TrimmedBoundary Strategy = "trimmed boundary"
	Escapes         Strategy = "escape-normalised"
	// ContextAware only ever shows a similar block.
	ContextAware Strategy = "context-aware"
)

// A Result is an edited file.
type Result struct {
	Content  string
	Strategy Strategy
	Count    int
}

// A splice replaces a range of the text, in which every line ends in "\n".
type splice struct {
	start, end int
	text       string
}

const byteOrderMark = "\uFEFF"

// Apply replaces the one place where search occurs in content, or every exact
// occurrence if all is set. Its errors are written for the model.
func Apply(content, search, replacement string, all bool) (Result, error) {
	search, replacement = unixLines(search), unixLines(replacement)
	switch search {
	case "":
		return Result{}, errors.New("old_string is empty; to create or fill a file, use write_file")
	case replacement:
		return Result{}, errors.New("old_string and new_string are the same")
	}
	body := strings.TrimPrefix(content, byteOrderMark)
	text := unixLines(body)

	splices, strategy, err := locate(text, search, replacement, all)
	if len(splices) == 0 && err == nil {
		if plain, plainReplacement, ok := unescapePair(search, replacement); ok {
			splices, _, err = locate(text, plain, plainReplacement, all)
			strategy = Escapes
		}
	}
	if err != nil {
		return Result{}, err
	}
	if len(splices) == 0 {
		return Result{}, notFound(text, search)
	}
	return Result{content[:len(content)-len(body)] + spliceInto(body, splices), strategy, len(splices)}, nil
}

func locate(text, search, replacement string, all bool) ([]splice, Strategy, error) {
	starts := occurrences(text, search, !all)
	if len(starts) > 1 && !all {
		return nil, "", ambiguous(text, starts, "add surrounding lines to choose one, or set replace_all")
	}
	if len(starts) > 0 {
		splices := make([]splice, len(starts))
		for i, start := range starts {
			splices[i] = splice{start, start + len(search), replacement}
		}
		if all {
			return splices, AllOccurrences, nil
		}
		return splices, Exact, nil
	}
	if strings.TrimSpace(search) == "" {
		return nil, "", nil
	}
	if splices, strategy, err := matchLines(text, search, replacement); len(splices) > 0 || err != nil {
		return splices, strategy, err
	}
	splices, err := matchTrimmed(text, search, replacement)
	return splices, TrimmedBoundary, err
}

// maxCounted bounds the count of overlapping matches, which is only reported.
const maxCounted = 1000

func occurrences(text, search string, overlapping bool) []int {
	var starts []int
	for from := 0; !overlapping || len(starts) < maxCounted; {
		i := strings.Index(text[from:], search)
		if i < 0 {
			break
		}
		starts = append(starts, from+i)
		from += i + 1
		if !overlapping {
			from += len(search) - 1
		}
	}
	return starts
}

// matchTrimmed finds text that begins or ends inside a line, and was quoted with
// stray space around it.
func matchTrimmed(text, search, replacement string) ([]splice, error) {
	core := strings.Trim(search, " \t\n")
	before, after, _ := strings.Cut(search, core)
	starts := slices.DeleteFunc(occurrences(text, core, true), func(start int) bool {
		end := start + len(core)
		return before != "" && start > 0 && !sameGap(before, text[start-1]) ||
			after != "" && end < len(text) && !sameGap(after, text[end])
	})
	if len(starts) > 1 {
		return nil, ambiguous(text, starts, looseAdvice)
	}
	inner, hasBefore := strings.CutPrefix(replacement, before)
	inner, hasAfter := strings.CutSuffix(inner, after)
	if len(starts) == 0 || !hasBefore || !hasAfter {
		return nil, nil
	}
	return []splice{{starts[0], starts[0] + len(core), inner}}, nil
}

// sameGap reports whether the file's byte next to a match can stand for the
// space that was quoted there. Indentation or a line break is not met mid-line.
func sameGap(quoted string, next byte) bool {
	return next == '\n' || quoted == " " && (next == ' ' || next == '\t')
}

const looseAdvice = "it matches none exactly, so copy it from the file, with surrounding lines"

func ambiguous(text string, starts []int, advice string) error {
	var numbers []string
	for _, start := range starts[:min(len(starts), 20)] {
		numbers = append(numbers, strconv.Itoa(1+strings.Count(text[:start], "\n")))
	}
	count := strconv.Itoa(len(starts))
	if len(starts) >= maxCounted {
		count += " or more"
	}
	return fmt.Errorf("old_string matches %s places, at lines %s; %s", count, strings.Join(numbers, ", "), advice)
}

func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// spliceInto applies splices to the original bytes. New text takes the ending
// of the line that it starts in.
func spliceInto(body string, splices []splice) string {
	var out strings.Builder
	raw, plain := 0, 0
	advance := func(to int) {
		for ; plain < to; plain++ {
			if strings.HasPrefix(body[raw:], "\r\n") {
				raw++
			}
			raw++
		}
	}
	lineEnd, lastEnd := -1, strings.LastIndexByte(body, '\n')
	for _, s := range splices {
		kept := raw
		advance(s.start)
		out.WriteString(body[kept:raw])
		if raw > lastEnd {
			lineEnd = lastEnd
		} else if raw > lineEnd {
			lineEnd = raw + strings.IndexByte(body[raw:], '\n')
		}
		if lineEnd > 0 && body[lineEnd-1] == '\r' {
			s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
		}
		out.WriteString(s.text)
		advance(s.end)
	}
	return out.String() + body[raw:]
}

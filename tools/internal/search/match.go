package search

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const maxNeedles = 16

// A matcher finds matching lines. Package regexp is slow over whole files, so
// it sees only lines that hold a needle: text that every match must contain.
type matcher struct {
	expr    *regexp.Regexp
	needles [][]byte
	folded  bool
}

func newMatcher(pattern string, ignoreCase bool) (*matcher, error) {
	if ignoreCase {
		pattern = "(?i)" + pattern
	}
	expr, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf(`%w; put \ before a character such as ( to match it literally`, err)
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	m := &matcher{expr: expr}
	m.needles = m.required(tree)
	if m.folded {
		for i, needle := range m.needles {
			m.needles[i] = fold(nil, needle)
		}
	}
	return m, nil
}

// required returns texts of which every match of re contains one, or nil.
func (m *matcher) required(re *syntax.Regexp) [][]byte {
	switch re.Op {
	case syntax.OpLiteral:
		folds := re.Flags&syntax.FoldCase != 0
		if slices.ContainsFunc(re.Rune, func(r rune) bool { return r == utf8.RuneError || folds && r >= utf8.RuneSelf }) {
			return nil
		}
		m.folded = m.folded || folds
		return [][]byte{[]byte(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		return m.required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return m.required(re.Sub[0])
		}
	case syntax.OpConcat:
		var best [][]byte
		for _, sub := range re.Sub {
			if needles := m.required(sub); shortest(needles) > shortest(best) {
				best = needles
			}
		}
		return best
	case syntax.OpAlternate:
		var all [][]byte
		for _, sub := range re.Sub {
			needles := m.required(sub)
			if all = append(all, needles...); needles == nil || len(all) > maxNeedles {
				return nil
			}
		}
		return all
	default:
	}
	return nil
}

func shortest(needles [][]byte) int {
	if len(needles) == 0 {
		return 0
	}
	return len(slices.MinFunc(needles, func(a, b []byte) int { return len(a) - len(b) }))
}

// fold sets the bit that tells ASCII's letter cases apart. It confuses some
// other bytes too, which only lets a few more lines through.
func fold(buffer, text []byte) []byte {
	out := slices.Grow(buffer[:0], len(text))[:len(text)]
	i := 0
	for ; i+8 <= len(text); i += 8 {
		binary.LittleEndian.PutUint64(out[i:], binary.LittleEndian.Uint64(text[i:])|0x2020202020202020)
	}
	for ; i < len(text); i++ {
		out[i] = text[i] | 0x20
	}
	return out
}

// lines yields the start and end of each matching line. It may use *scratch.
func (m *matcher) lines(data []byte, scratch *[]byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		haystack := data
		if m.folded && len(m.needles) > 0 {
			*scratch = fold(*scratch, data)
			haystack = *scratch
		}
		next := slices.Repeat([]int{-1}, len(m.needles))
		for start := 0; start < len(data); {
			at := start
			if len(next) > 0 {
				for i, needle := range m.needles {
					if next[i] < start {
						next[i] = indexFrom(haystack, needle, start)
					}
				}
				if at = slices.Min(next); at == len(data) {
					return
				}
				start += bytes.LastIndexByte(data[start:at], '\n') + 1
			}
			end := indexFrom(data, newline, at)
			if m.expr.Match(bytes.TrimSuffix(data[start:end], []byte("\r"))) && !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

var newline = []byte("\n")

// indexFrom returns len(data) if there is no needle.
func indexFrom(data, needle []byte, from int) int {
	if i := bytes.Index(data[from:], needle); i >= 0 {
		return from + i
	}
	return len(data)
}

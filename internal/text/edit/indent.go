package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// indents translates the model's indentation into the file's.
type indents struct {
	levels map[string]string
	known  []string // the keys of levels, shallowest first
	// from is a step of the model's indentation, and to the same step in the file.
	from, to string
	// firstBare is set if the quote starts at the first line's text, whose
	// indentation in the file is firstIndent.
	firstBare   bool
	firstIndent string
}

// learnIndents fails if the quote nests its lines otherwise than the file does,
// since in some languages that is content.
func learnIndents(file, found, quoted, wanted []line) (*indents, bool) {
	in := &indents{firstIndent: indentOf(found[0].text)}
	couldBeBare := len(quoted) > 1 && indentOf(quoted[0].text) == "" && in.firstIndent != ""
	restExact := slices.EqualFunc(found[1:], quoted[1:], func(f, q line) bool { return indentOf(f.text) == indentOf(q.text) })
	if couldBeBare && restExact || !in.pair(found, quoted) {
		// Without the first line's depth, only absolute depths show that the nesting agrees.
		in.firstBare = true
		if !couldBeBare || !in.pair(found[1:], quoted[1:]) || !restExact && !in.onlyRestyled() {
			return nil, false
		}
	}
	if in.from == "" {
		in.from, in.to = commonStep(wanted), commonStep(file)
		if in.to == "" || !slices.Contains([]string{"\t", "  ", "    ", "        "}, in.from) {
			in.from, in.to = "\t", "\t"
		}
	}
	return in, true
}

func (in *indents) pair(found, quoted []line) bool {
	in.levels, in.from, in.to = map[string]string{}, "", ""
	for i := range quoted {
		model, actual := indentOf(quoted[i].text), indentOf(found[i].text)
		if earlier, ok := in.levels[model]; ok && earlier != actual {
			return false
		}
		in.levels[model] = actual
	}
	in.known = slices.SortedFunc(maps.Keys(in.levels), func(a, b string) int {
		return cmp.Or(width(a)-width(b), strings.Compare(a, b))
	})
	for i := 1; i < len(in.known); i++ {
		outer, inner := in.known[i-1], in.known[i]
		if outer == in.levels[outer] && inner == in.levels[inner] {
			in.from, in.to = "\t", "\t"
			continue
		}
		from, nested := strings.CutPrefix(inner, outer)
		to, nestedInFile := strings.CutPrefix(in.levels[inner], in.levels[outer])
		if !nested || !nestedInFile || to == "" {
			return false
		}
		if in.from == "" {
			in.from, in.to = reduce(from, to)
		}
		if in.restyle(from) != to {
			return false
		}
	}
	return true
}

// onlyRestyled reports whether the quote differs only by spaces for tabs.
func (in *indents) onlyRestyled() bool {
	for _, step := range []string{"    ", "  ", "        "} {
		if !slices.ContainsFunc(in.known, func(model string) bool { return strings.ReplaceAll(in.levels[model], "\t", step) != model }) {
			in.from, in.to = step, "\t"
			return true
		}
	}
	return false
}

func (in *indents) restyle(indent string) string { return strings.ReplaceAll(indent, in.from, in.to) }

func (in *indents) translate(indent string, first bool) (string, bool) {
	if first && in.firstBare && indent == "" {
		return in.firstIndent, true
	}
	for _, outer := range slices.Backward(in.known) {
		if deeper, ok := strings.CutPrefix(indent, outer); ok {
			// One space over is alignment, as in a block comment; more is an unknown step.
			leftOver := strings.ReplaceAll(deeper, in.from, "")
			return in.levels[outer] + in.restyle(deeper), in.from == in.to || leftOver == "" || leftOver == " "
		}
	}
	shallower, ok := strings.CutPrefix(in.known[0], indent)
	if !ok {
		return "", false
	}
	return strings.CutSuffix(in.levels[in.known[0]], in.restyle(shallower))
}

func width(indent string) int { return len(indent) + 7*strings.Count(indent, "\t") }

// reduce turns eight spaces for two tabs into four spaces for one.
func reduce(from, to string) (string, string) {
	for n := min(len(from), len(to)); n > 1; n-- {
		a, b := from[:len(from)/n], to[:len(to)/n]
		if strings.Repeat(a, n) == from && strings.Repeat(b, n) == to {
			return a, b
		}
	}
	return from, to
}

// commonStep returns the commonest change of indentation between neighbouring lines.
func commonStep(lines []line) string {
	counts := map[string]int{}
	best := ""
	for i := 1; i < len(lines); i++ {
		outer, inner := indentOf(lines[i-1].text), indentOf(lines[i].text)
		if len(outer) > len(inner) {
			outer, inner = inner, outer
		}
		step, ok := strings.CutPrefix(inner, outer)
		if !ok || step == "" || step == " " {
			continue
		}
		if step[0] == '\t' {
			step = "\t"
		}
		if counts[step]++; counts[step] > counts[best] {
			best = step
		}
	}
	return best
}

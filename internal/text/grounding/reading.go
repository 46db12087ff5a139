package grounding

import (
	"slices"
	"strings"
)

// A term is a word of a text, or a whole value.
type term struct {
	token
	// of is the value that the term stands for, or nil.
	of *value
	// idea is the term's key, with synonyms made equal. It is empty for a word such as "the".
	idea string
	// part counts the commas, conjunctions and the like before the term.
	part int
}

var partWords = set(`and while whereas but with versus vs which though although so`)

// termsOf joins the tokens of each value into one term.
func termsOf(text string, tokens []token, values []*value) []term {
	terms := make([]term, 0, len(tokens))
	part, end := 0, 0
	add := func(t term) {
		if t.start > end && strings.ContainsAny(text[end:t.start], ",;|()—") || t.of == nil && partWords[t.lower] {
			part++
		}
		t.part, end = part, max(end, t.end)
		terms = append(terms, t)
	}
	for _, t := range tokens {
		for len(values) > 0 && values[0].start < t.end {
			v := values[0]
			values = values[1:]
			whole := t
			whole.text, whole.start, whole.end = v.text, v.start, v.end
			add(term{token: whole, of: v, idea: v.key()})
		}
		if last := len(terms) - 1; last >= 0 && terms[last].of != nil && t.start < terms[last].end {
			continue
		}
		idea := concept(t.key)
		if t.capital && len(t.text) == 1 && t.text != "I" && (t.start > 0 || len(tokens) == 1) {
			idea = "letter " + t.lower // as in "plan B"
		}
		add(term{token: t, idea: idea})
	}
	return terms
}

func keysAmong(terms []term) []string {
	var keys []string
	for _, t := range terms {
		if t.idea != "" {
			keys = append(keys, t.idea)
		}
	}
	return keys
}

func keysOf(text string) []string { return keysAmong(termsOf(text, tokenize(text), valuesIn(text))) }

// A reading compares one claim with the records of the sources.
type reading struct {
	*index
	claim *Claim
	terms []term
	// earlier holds the terms of the sentence before, or of a table's heading.
	earlier []term
}

// partAt returns the terms that are in the same part of the sentence as term i, and where they start.
func (r *reading) partAt(i int) (terms []term, start int) {
	start, end := i, i+1
	for start > 0 && r.terms[start-1].part == r.terms[i].part {
		start--
	}
	for end < len(r.terms) && r.terms[end].part == r.terms[i].part {
		end++
	}
	return r.terms[start:end], start
}

func (r *reading) part(i int) []term {
	terms, _ := r.partAt(i)
	return terms
}

// around returns the terms of i's part that lie between the values of its kind on either side.
func (r *reading) around(i int) []term {
	part, offset := r.partAt(i)
	isRival := func(t term) bool {
		return t.of != nil && t.of.kind == r.terms[i].of.kind && !r.namesRecord(t)
	}
	start, end := i-offset, i-offset+1
	for start > 0 && !isRival(part[start-1]) {
		start--
	}
	for end < len(part) && !isRival(part[end]) {
		end++
	}
	return part[start:end]
}

// namesRecord reports whether a term is a number such as the 17 of "order 17".
func (r *reading) namesRecord(t term) bool {
	return t.of != nil && t.of.isPlain() && (r.table.described[t.idea] || r.given[t.idea])
}

// word returns the term at i in lower case, or "" if there is none or it is a value.
func (r *reading) word(i int) string {
	if i < 0 || i >= len(r.terms) || r.terms[i].of != nil {
		return ""
	}
	return r.terms[i].lower
}

func anyWord(terms []term, words map[string]bool) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.of == nil && (words[t.lower] || words[t.key]) })
}

func anyIdea(terms []term, matches func(string) bool) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.idea != "" && matches(t.idea) })
}

// unknownIn counts the words of terms that no source has.
func (r *reading) unknownIn(terms []term) int {
	count := 0
	for _, t := range terms {
		if t.of == nil && t.kind == word && !framing[t.key] && !r.knows(t.token) && !r.table.described[t.idea] {
			count++
		}
	}
	return count
}

// isSupposed reports whether term i is said of the future, a wish or a condition.
func (r *reading) isSupposed(i int) bool {
	part, start := r.partAt(i)
	for j := start; j < i; j++ {
		if r.word(j) == "to" && obliging[r.word(j-1)] {
			return true
		}
	}
	return anyWord(part[:i-start], supposing) || r.word(i-1) == "to" || r.word(i-2) == "to" && r.word(i-1) == "be" || conditions[r.word(0)]
}

// labels returns the words that say directly what the value at i is: "total" in
// "the total of the order is $40", and "seats" in "4 seats".
func (r *reading) labels(i int) []string {
	part, start := r.partAt(i)
	var labels []string
	before, linked := i-1, false
	for before >= start && (links[r.word(before)] || hedges[r.word(before)] && r.word(before+1) != "the") {
		linked = linked || copulas[r.word(before)]
		before--
	}
	switch {
	case before < start:
	case r.word(before) == "from" || r.word(before) == "to":
		if anyWord(r.terms, fromWord) && anyWord(r.terms, toWord) {
			labels = append(labels, r.word(before))
		}
	case linked:
		subject := r.terms[start : before+1]
		if end := slices.IndexFunc(subject, func(t term) bool { return prepositions[t.lower] }); end > 0 {
			subject = subject[:end]
		}
		labels = keysAmong(subject[max(0, len(subject)-2):])
	case r.terms[before].of == nil && r.terms[before].idea != "":
		labels = append(labels, r.terms[before].idea)
	}
	if after := part[i-start+1:]; len(after) > 0 && after[0].of == nil && after[0].idea != "" {
		if len(after) == 1 || after[1].of == nil {
			labels = append(labels, after[0].idea)
		}
	}
	return labels
}

// nouns returns the words that follow the value at i, up to the first that cannot be part of what it counts.
func (r *reading) nouns(i int) []term {
	part, start := r.partAt(i)
	after := part[i-start+1:]
	if end := slices.IndexFunc(after, func(t term) bool { return t.of != nil || t.idea == "" }); end >= 0 {
		after = after[:end]
	}
	return after[:min(len(after), 3)]
}

// subjects returns the fields of a column whose records the sentence names before or beside term i.
// If it names none, they are all the column's fields.
func (r *reading) subjects(i int, c *column) []*field {
	if len(c.fields) == 1 || !r.table.spend(len(c.fields)*len(r.terms)) {
		return c.fields
	}
	part, start := r.partAt(i)
	for _, terms := range [][]term{part, r.terms[:start], r.earlier} {
		best, most := []*field(nil), 0
		for _, f := range c.fields {
			count := 0
			for _, t := range terms {
				if t != r.terms[i] && t.idea != "" && r.table.described[t.idea] && f.record.namedBy(t.idea) {
					count++
				}
			}
			if count > most {
				best, most = nil, count
			}
			if count == most {
				best = append(best, f)
			}
		}
		if len(best) < len(c.fields) {
			return best
		}
	}
	return c.fields
}

// judgeRecords compares a claim with the records, and returns the terms whose values it has decided.
func (x *index) judgeRecords(c *Claim, earlier []term) (decided []term) {
	r := &reading{index: x, claim: c, terms: c.terms(), earlier: earlier}
	for i, t := range r.terms {
		if t.of == nil {
			if !c.isAdvice {
				r.judgeText(i)
				r.judgeOrder(i)
			}
			continue
		}
		doubts := len(c.Reasons)
		if r.judgeValue(i) {
			decided = append(decided, t)
			if t.of.kind == quantity && c.By == ByArithmetic && len(c.Reasons) == doubts {
				x.worked = append(x.worked, t.of)
			}
		}
	}
	if c.isAdvice || !x.table.spend(len(x.table.ordered)*len(r.terms)) {
		return decided
	}
	for _, column := range x.table.ordered {
		switch {
		case len(column.fields) == 0:
		case column.fields[0].isTruth:
			r.judgeTruth(column)
		case column.fields[0].value == nil:
			r.judgeStates(column)
		}
	}
	r.judgeAbsence()
	r.judgeSuccess()
	return decided
}

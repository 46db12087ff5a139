package grounding

import (
	"slices"
	"strings"
)

// This file finds a claim that repeats a sentence of a source, and its number, with another unit or the opposite bound.

// A bound is the side of a value that a sentence speaks of.
type bound int

const (
	below bound = iota - 1
	exact
	above
)

var (
	boundBefore = pattern(`(?i)\b(no |not )?(?:` +
		`(over|above|beyond|after|exceed(?:s|ing)?|at least|(?:a )?minimum(?: of)?|(?:more|greater|higher|longer|larger|older|later|heavier) than)|` +
		`under|below|within|before|up to|at most|(?:a )?maximum(?: of)?|(?:less|fewer|lower|shorter|smaller|younger|earlier|lighter) than) $`)
	boundAfter = pattern(`(?i)^(?: (?:or|and) (?:(more|over|above|up|higher|longer|older|later)|less|fewer|under|below|lower|shorter|younger|earlier)\b)`)
)

// A statement is a sentence apart from one of its values.
type statement struct {
	bound bound
	// phrase is the value with the words of its bound.
	phrase string
	// rest holds the other tokens, and words their content.
	rest, words []token
}

func statementOf(sentence string, v *value) statement {
	var s statement
	start, end := v.start, v.end
	from := max(0, start-window/2)
	if m := boundBefore().FindStringSubmatch(sentence[from:start]); m != nil {
		s.bound, start = below, start-len(m[0])
		if (m[2] != "") == (m[1] == "") {
			s.bound = above
		}
	} else if m := boundAfter().FindStringSubmatch(sentence[end:]); m != nil {
		s.bound, end = below, end+len(m[0])
		if m[1] != "" {
			s.bound = above
		}
	}
	s.phrase = sentence[start:end]
	s.rest = tokenize(sentence[:start] + " " + sentence[end:])
	s.words = content(s.rest)
	return s
}

func (s statement) isNegative() bool {
	return slices.ContainsFunc(s.rest, func(t token) bool { return negations[t.lower] })
}

// hasOtherSide reports whether the sentence may also speak of what lies beyond its bound.
func (s statement) hasOtherSide() bool {
	return slices.ContainsFunc(s.rest, func(t token) bool { return contrasts[t.lower] || otherSides[t.lower] })
}

var otherSides = set(`otherwise else unless`)

// judgeRestated doubts the value at i if the sentence that is most like the claim, of those
// with its number, gives that number another unit or the opposite bound.
func (r *reading) judgeRestated(i int) bool {
	v := r.terms[i].of
	var claimed, stated statement
	var closest *field
	most := 0.0
	for _, f := range r.table.valued {
		if f.sentence == "" || f.value.kind != v.kind || !r.hasDigitsOf(i, f) && !r.restates(i, f) && !r.convertsLoosely(i, f) || !r.table.spend(8*len(f.sentence)) {
			continue
		}
		if claimed.phrase == "" {
			claimed = statementOf(r.claim.sentence, v)
		}
		s := statementOf(f.sentence, f.value)
		likeness := shared(claimed.words, s.words) + shared(s.words, claimed.words)
		if likeness > most || likeness == most && s.bound == claimed.bound && r.restates(i, f) {
			closest, stated, most = f, s, likeness
		}
	}
	if closest == nil || claimed.isNegative() != stated.isNegative() {
		return false
	}
	repeated, covered := shared(claimed.words, stated.words), shared(stated.words, claimed.words)
	isAlike := repeated == 1 && covered >= 0.5 || covered == 1
	isAltered := r.isOtherMeasure(i, closest) || r.isOtherBound(i, closest, claimed, stated)
	isMoved := claimed.bound != exact && claimed.bound == stated.bound && r.convertsLoosely(i, closest)
	if !isAlike || !isAltered && !isMoved {
		return false
	}
	// "Over 12 months" may mean during them.
	isDuring := v.dimension() == duration && r.restates(i, closest) && strings.Contains(strings.ToLower(claimed.phrase+stated.phrase), "over ")
	certain := isAltered && repeated == 1 && covered >= 0.74 && len(claimed.words) >= 2 && !differInScope(claimed.rest, stated.rest) && !isDuring
	r.claim.doubt(doubt{reason: "the source has " + stated.phrase + ", not " + claimed.phrase, certain: certain, source: closest.record.source})
	return true
}

// restates reports whether the value at i is that of f, rounded at most.
func (r *reading) restates(i int, f *field) bool {
	v := r.terms[i].of
	if v.kind == quantity {
		return r.agrees(i, f.value, slack{v.step / 2, v.step / 2})
	}
	return r.equals(i, f.value)
}

// convertsLoosely reports whether the quantity at i, in another unit, only bounds that of f, as "within 6 weeks" does 30 days.
func (r *reading) convertsLoosely(i int, f *field) bool {
	v := r.terms[i].of
	return v.dimension() != "" && v.dimension() == f.value.dimension() && v.units[0] != f.value.units[0] && r.equals(i, f.value) && !r.restates(i, f)
}

// hasDigitsOf reports whether the value at i and that of f are the same number, each with a unit.
func (r *reading) hasDigitsOf(i int, f *field) bool {
	v := r.terms[i].of
	return v.dimension() != "" && f.value.dimension() != "" && f.value.number == v.number
}

func (r *reading) isOtherMeasure(i int, f *field) bool {
	return r.hasDigitsOf(i, f) && !r.restates(i, f) && !slices.ContainsFunc(valuesIn(f.sentence), func(other *value) bool {
		return other.kind == quantity && other.dimension() != "" && r.restates(i, &field{value: other})
	})
}

func (r *reading) isOtherBound(i int, f *field, claimed, stated statement) bool {
	key := r.terms[i].key
	isRepeated := has(claimed.words, key) || has(stated.words, key) // as in "free over $50, and $5 under $50"
	return claimed.bound != exact && claimed.bound == -stated.bound && r.restates(i, f) && !isRepeated && !claimed.hasOtherSide() && !stated.hasOtherSide()
}

// onlyInOtherUnit returns a sentence's value that has the digits of the quantity at i and another unit,
// unless a source or the question has the quantity itself.
func (r *reading) onlyInOtherUnit(i int) *field {
	at := slices.IndexFunc(r.table.valued, func(f *field) bool { return f.partial && r.hasDigitsOf(i, f) })
	if at < 0 || r.isGiven(i) || slices.ContainsFunc(r.table.valued, func(f *field) bool { return r.equals(i, f.value) }) {
		return nil
	}
	return r.table.valued[at]
}

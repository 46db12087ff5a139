package grounding

import (
	"math"
	"slices"
)

// This file finds the numbers that count records.

// countedList returns the list whose items the number at i says it counts, or nil.
func (r *reading) countedList(i int) *list {
	if v := r.terms[i].of; !v.isPlain() || v.step != 1 || v.ordinal || v.number > 999 || r.table.described[r.terms[i].idea] && r.word(i-1) != "" && r.terms[i-1].idea != "" {
		return nil
	}
	nouns := r.nouns(i)
	if len(nouns) == 0 || !r.table.spend(len(r.table.lists)) {
		return nil
	}
	for _, l := range r.table.lists {
		if n := len(l.label); n > 0 && (l.owner.label == nil || !slices.Equal(l.owner.label, l.label)) && anyIdea(nouns, func(w string) bool { return w == l.label[n-1] }) {
			return l
		}
	}
	return nil
}

// mayCount reports whether a field may hold the number of things that the value at i counts.
func (r *reading) mayCount(i int, f *field) bool {
	return f.partial || f.has("count") || f.has("total") || f.has("quantity") || anyIdea(r.part(i), f.calledBy)
}

// counts tries the number of items of each list, and of those that the sentence describes.
func (s *search) counts() []operand {
	var operands []operand
	part, isCount := s.part(s.i), s.terms[s.i].of.step == 1 && (s.terms[s.i].of.isPlain() || s.terms[s.i].of.dimension() == duration && s.terms[s.i].of.units[0].factor >= inDays.factor)
	try := func(n, source int, how derivation) {
		if len(operands) < maxOperands/4 {
			operands = append(operands, operand{value: plain(float64(n)), source: source})
		}
		if isCount && float64(n) == s.terms[s.i].of.number && how > s.best {
			s.best, s.source = how, source
		}
	}
	totals := map[string]int{}
	for _, l := range s.table.lists {
		if !s.table.spend(1 + len(l.records)*len(s.terms)) {
			break
		}
		how := byChance
		if anyIdea(part, func(w string) bool { return slices.Contains(l.label, w) }) {
			how = asStated
		}
		if len(l.label) > 0 {
			totals[l.label[0]] += l.length
		}
		subsets := s.subsets(l.records, part)
		if isWhole := s.word(s.i-1) == "of" || s.word(s.i-2) == "of" || s.word(s.i-1) == "the"; len(subsets) == 0 || isWhole || !s.filters(l.records) {
			try(l.length, l.owner.source, how)
		} else {
			try(l.length, l.owner.source, unlikely)
		}
		for _, subset := range subsets {
			try(len(subset), l.owner.source, asStated)
		}
		for _, subset := range s.subsets(l.records, s.terms) {
			try(len(subset), l.owner.source, byChance)
		}
		for _, n := range groupSizes(l.records) {
			if len(subsets) == 0 && (s.countedList(s.i) == nil || s.unknownIn(part) > 0) {
				try(n, l.owner.source, byChance)
			}
		}
	}
	for _, t := range s.nouns(s.i) {
		if n, ok := totals[t.idea]; ok && len(s.table.lists) > 1 && !slices.ContainsFunc(operands, func(o operand) bool { return o.number == float64(n) }) {
			try(n, 0, byChance)
		}
	}
	return operands
}

// filters reports whether the words after the number say which records it counts, as in "3 open tickets" or "3 are open".
func (s *search) filters(records []*record) bool {
	part, start := s.partAt(s.i)
	after := part[s.i-start+1:]
	if end := slices.IndexFunc(after, func(t term) bool { return t.of != nil || t.capital }); end >= 0 {
		after = after[:end]
	}
	return len(s.subsets(records, after)) > 0
}

// groupSizes returns how many records share each value of a text or truth field, and how many values there are.
func groupSizes(records []*record) []int {
	groups := map[*column]map[string]int{}
	for _, r := range records[:min(len(records), maxPlaces)] {
		for _, f := range r.fields {
			if f.value == nil {
				if groups[f.column] == nil {
					groups[f.column] = map[string]int{}
				}
				groups[f.column][f.text]++
			}
		}
	}
	var sizes []int
	for _, group := range groups {
		if len(group) < len(records) {
			sizes = append(sizes, len(group))
			for _, n := range group {
				sizes = append(sizes, n, len(records)-n)
			}
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// subsets returns the groups of records that terms describe: by a word of a value, by a true
// or false field, or by a bound. Where there are several, their union and intersection are added.
func (s *search) subsets(records []*record, terms []term) [][]*record {
	var tests []func(*record) bool
	for _, t := range terms {
		if t == s.terms[s.i] {
			continue
		}
		if t.of != nil && t.of.kind == quantity {
			tests = append(tests, s.boundTests(t, records)...)
		}
		idea, negated := t.idea, t.negated
		if base := unprefixed(t.lower); base != "" && !s.table.described[idea] {
			idea, negated = concept(stem(base)), !negated
		}
		if idea == "" || !s.table.described[idea] {
			continue
		}
		tests = append(tests, func(r *record) bool {
			if at := slices.IndexFunc(r.fields, func(f *field) bool { return f.isTruth && slices.Contains(f.words, idea) }); at >= 0 {
				return (r.fields[at].truth == yes) != (negated || anyWord(terms, absences))
			}
			return r.namedBy(idea) != negated
		})
	}
	var subsets [][]*record
	var dividing []func(*record) bool
	keep := func(test func(*record) bool) bool {
		subset := slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !test(r) })
		if len(subset) == 0 || len(subset) == len(records) {
			return false
		}
		subsets = append(subsets, subset)
		return true
	}
	for _, test := range tests {
		if keep(test) {
			dividing = append(dividing, test)
		}
	}
	if len(dividing) > 1 {
		keep(func(r *record) bool {
			return slices.ContainsFunc(dividing, func(test func(*record) bool) bool { return test(r) })
		})
		keep(func(r *record) bool {
			return !slices.ContainsFunc(dividing, func(test func(*record) bool) bool { return !test(r) })
		})
	}
	return subsets
}

// boundTests returns a test for each field of the records that a term such as the 50 of "over $50" may bound.
func (s *search) boundTests(t term, records []*record) []func(*record) bool {
	at := slices.Index(s.terms, t)
	if at < 0 || len(records) == 0 {
		return nil
	}
	limit := s.slack(at)
	if limit.above == limit.below {
		return nil
	}
	var tests []func(*record) bool
	for _, first := range records[0].fields {
		if !s.comparable(at, first) {
			continue
		}
		tests = append(tests, func(r *record) bool {
			return slices.ContainsFunc(r.fields, func(f *field) bool {
				if f.column != first.column || !f.isAmount() {
					return false
				}
				n, _ := convert(f.value.number, f.value.units[0], t.of.units[0])
				return (math.Abs(n) > t.of.number) == (limit.above > 0)
			})
		})
	}
	return tests
}

package grounding

import (
	"cmp"
	"slices"
)

// This file finds the numbers that follow from two others.

// operands returns the amounts that the sentence is most likely about, and the numbers of the question.
func (s *search) operands() []operand {
	var named, others []operand
	for _, f := range s.table.valued {
		inShortText := f.partial && f.value.dimension() != "" && len(s.table.valued) <= maxOperands/4
		if !f.isAmount() && !inShortText || len(named) == maxOperands {
			continue
		}
		o := operand{value: f.value, field: f, source: f.record.source}
		if len(s.table.valued) > maxOperands && s.speaksOf(f) {
			named = append(named, o)
		} else if len(others) < maxOperands {
			others = append(others, o)
		}
	}
	all := append(named, others...)
	all = all[:min(len(all), maxOperands)]
	for _, v := range s.givenValues()[:min(len(s.givenValues()), 6)] {
		if v.kind == quantity {
			all = append(all, operand{value: v, source: -1})
		}
	}
	return all
}

// speaksOf reports whether the sentence or the question names the record of f, or the sentence states its value.
func (s *search) speaksOf(f *field) bool {
	if len(f.fields) <= 2 || f.partial {
		return true
	}
	if !s.table.spend(len(s.terms) * 8) {
		return false
	}
	for j, t := range s.terms {
		if j != s.i && t.of != nil && s.equals(j, f.value) {
			return true
		}
	}
	names := func(w string) bool { return s.table.described[w] && f.record.namedBy(w) && f.dividedBy(w) }
	return anyIdea(s.terms, names) || anyIdea(s.earlier, names) || anyIdea(s.askedTerms(), names)
}

// related reports whether a writer would combine two operands.
func (s *search) related(a, b operand, spoken map[*field]bool) bool {
	switch {
	case a.field == nil && b.field == nil:
		return true
	case a.field == nil || b.field == nil:
		f := a.field
		if f == nil {
			f = b.field
		}
		return spoken[f] || f.isExtreme()
	case a.field.column == b.field.column:
		return (spoken[a.field] || a.field.isExtreme()) && (spoken[b.field] || b.field.isExtreme())
	}
	return (a.field.record == b.field.record || a.field.record.list == nil || b.field.record.list == nil) && spoken[a.field] && spoken[b.field]
}

// isExtreme reports whether f is the first, last, least or greatest of its column.
func (f *field) isExtreme() bool {
	all := f.fields
	beyond := func(sign float64) bool {
		return slices.ContainsFunc(all, func(g *field) bool { return g.isAmount() && sign*g.value.number > sign*f.value.number })
	}
	return f == all[0] || f == all[len(all)-1] || len(all) <= maxPlaces && (!beyond(1) || !beyond(-1))
}

// pairs tries arithmetic on two operands. What the answer has worked out so far is an operand too.
func (s *search) pairs(derived []operand) {
	operands := slices.Concat(s.operands(), derived[:min(len(derived), maxOperands/2)])
	for _, v := range s.worked[max(0, len(s.worked)-4):] {
		operands = append(operands, operand{value: v, source: -1})
	}
	if !s.table.spend(len(operands) * len(operands) * 8) {
		return
	}
	spoken := map[*field]bool{}
	for _, o := range operands {
		if o.field != nil {
			spoken[o.field] = s.speaksOf(o.field)
		}
	}
	for j, a := range operands {
		for k, b := range operands {
			if j != k && s.related(a, b, spoken) {
				s.combine(a, b)
			}
		}
	}
}

func (s *search) combine(a, b operand) {
	v, source := s.terms[s.i].of, max(a.source, b.source)
	if source < 0 && len(s.worked) == 0 {
		return
	}
	if a.number == 0 || b.number == 0 || v.dimension() != share && (s.equals(s.i, a.value) || s.equals(s.i, b.value)) {
		return // no arithmetic is needed to get an operand
	}
	other, alike := convert(b.number, b.units[0], a.units[0])
	alike = alike && measureAlike(a, b)
	if alike {
		s.try(like(a.value, a.number+other), source, s.cued(sumCues, unlikely))
		if s.directionFits(a, b) {
			s.try(like(a.value, a.number-other), source, s.cued(differenceCues, unlikely))
		}
	}
	if v.dimension() == share {
		if alike && a.dimension() != share {
			how := asStated
			if s.labelled != nil && (s.labelled.value.dimension() == share || slices.Contains(s.labelled.value.units, asFraction)) {
				how = unlikely // the sentence speaks of a share that the source gives
			}
			s.try(&value{number: a.number / other, units: []unit{asFraction}}, source, how)
			if s.directionFits(a, b) {
				s.try(&value{number: (a.number - other) / other, units: []unit{asFraction}}, source, s.cued(differenceCues, byChance))
			}
		}
		return
	}
	if slices.Contains(b.units, asFraction) && a.field != nil && a.field.has("capacity") {
		s.try(like(a.value, a.number*b.number), source, byChance)
	}
	if b.dimension() == share || b.field != nil && (b.field.has("rate") || b.field.has("discount") || b.field.record.namedBy(stem("rates"))) && b.number < 1 {
		if b.field != nil && !a.isWhole() {
			return
		}
		rate := b.number
		if b.dimension() == share {
			rate *= b.units[0].factor
		}
		for _, factor := range []float64{rate, 1 + rate, 1 - rate} {
			s.try(scaled(a, b, factor), source, byChance)
		}
		return
	}
	if b.isPlain() || b.dimension() == duration {
		how := unlikely
		if a.field != nil && (a.field.multiplier() == b.number || b.field == nil || a.field.has("price") || a.field.has("rate") || b.field.has("rate")) {
			how = byChance
		}
		s.try(scaled(a, b, b.number), source, s.cued(sumCues, how))
	}
	s.try(like(a.value, a.number/b.number), source, s.cued(rateCues, unlikely))
	if !alike {
		s.try(plain(a.number/b.number), source, s.cued(rateCues, unlikely))
	}
}

// scaled returns a times a factor that b gives. A rate may be one of exchange, and so lead to any currency.
func scaled(a, b operand, factor float64) *value {
	product := like(a.value, a.number*factor)
	if b.field != nil && (b.field.has("rate") || b.field.record.namedBy(stem("rates"))) {
		product.currency = ""
	}
	return product
}

// measureAlike reports whether two operands may count the same thing, so that they can be added or compared.
func measureAlike(a, b operand) bool {
	columnOf := func(o operand) *column {
		if o.field != nil {
			return o.field.column
		}
		return o.over
	}
	first, second := columnOf(a), columnOf(b)
	switch {
	case a.spelled && a.isPlain() && !b.isPlain(), b.spelled && b.isPlain() && !a.isPlain():
		return false
	case a.source < 0 || b.source < 0 || first == second || !a.isPlain() && !b.isPlain():
		return true
	case a.isPlain() != b.isPlain():
		return a.currency != "" && b.currency != "" && (a.dimension() == money || b.dimension() == money)
	case first == nil || second == nil: // one is a count
		other := cmp.Or(first, second)
		return other.has("total") || other.has("count") || other.has("max") || other.has("limit") || other.has("capacity")
	case a.field == nil || b.field == nil || a.field.record == b.field.record:
		return true
	}
	return a.field.record.list == nil && b.field.record.list == nil || slices.ContainsFunc(first.words, second.calledBy)
}

// directionFits reports false if the sentence says that something rose or fell, and from b to a it did the opposite.
func (s *search) directionFits(a, b operand) bool {
	part := s.part(s.i)
	if a.field == nil || b.field == nil || anyWord(part, falls) == anyWord(part, gains) {
		return true
	}
	isLater := func(f *field) bool {
		return !f.calledBy("from") && !f.has("last") && !f.has("open") && !f.has("yesterday")
	}
	if isLater(a.field) == isLater(b.field) {
		return true
	}
	return isLater(a.field) && a.number < b.number == anyWord(part, falls)
}

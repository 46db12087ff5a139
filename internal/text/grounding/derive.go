package grounding

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// This file finds the values that follow from the fields: counts, sums, differences,
// products, shares and spans of time.

// A derivation says how well a value follows from the fields.
type derivation uint8

const (
	underived derivation = iota
	// unlikely: some arithmetic gives it, but not what the sentence describes.
	unlikely
	// byChance: plain arithmetic gives it, though no word of the sentence asks for it.
	byChance
	// asStated: it is the arithmetic that the sentence describes.
	asStated
)

// maxOperands bounds the fields that are combined in pairs. With more, any number would follow from some pair.
const maxOperands = 40

// An operand is a quantity that arithmetic can start from.
type operand struct {
	*value
	// field is nil for a sum, a count or a number of the question.
	field *field
	// over is the column that a sum is of.
	over   *column
	source int
}

// isWhole reports whether a percentage may be a share of the operand.
func (o operand) isWhole() bool {
	if o.field == nil || o.dimension() == money || o.currency != "" || o.isPlain() {
		return true
	}
	return o.field.has("total") || o.field.has("capacity") || o.field.has("limit") || o.field.has("size")
}

// A search collects the best derivation of the value at term i.
type search struct {
	*reading
	i      int
	best   derivation
	source int
	// labelled is the field that the value is said to be. A word of its name, such as "total", asks for no arithmetic.
	labelled *field
}

func (r *reading) derive(i int, labelled *field) (source int, _ derivation) {
	s := &search{reading: r, i: i, source: -1}
	switch v := r.terms[i].of; v.kind {
	case quantity:
		operands := slices.Concat(s.counts(), s.aggregates())
		s.spans()
		if s.best < asStated {
			s.labelled = labelled
			s.pairs(operands)
		}
	case date, timeOfDay:
		s.shifts()
	}
	return s.source, s.best
}

// try notes a result if it is the value. A long number is unlikely to be right by chance.
func (s *search) try(result *value, source int, how derivation) {
	v := s.terms[s.i].of
	if s.best == asStated || math.IsNaN(result.number) || !s.equals(s.i, result) || !sameCurrency(v.currency, result.currency) && v.dimension() == money {
		return
	}
	if d := v.dimension(); d != "" && d != share && d != money && result.dimension() != d && s.table.dimensions[d] {
		return
	}
	if v.kind == quantity && significantDigits(v) >= 3 && s.slack(s.i).above <= v.step {
		how++
	}
	if how > s.best {
		s.best, s.source = min(how, asStated), source
	}
}

// cued returns asStated if the sentence has one of the words, and otherwise without.
func (s *search) cued(words map[string]bool, without derivation) derivation {
	for j, t := range s.terms {
		if anyWord(s.terms[j:j+1], words) && (s.labelled == nil || !slices.Contains(s.labelled.words, t.idea)) {
			return asStated
		}
	}
	return without
}

// like returns a number in the unit of v. A difference of temperatures has no offset.
func like(v *value, n float64) *value {
	units := v.units
	if v.dimension() == temperature {
		units = []unit{{dimension: temperature, factor: units[0].factor}}
	}
	return &value{number: n, units: units, currency: v.currency}
}

func plain(n float64) *value { return &value{number: n, units: noUnit} }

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

// aggregates tries the sum and the mean of each column, over all its records and over those that the
// sentence describes, and the sum of each record.
func (s *search) aggregates() []operand {
	var operands []operand
	for _, c := range s.table.ordered {
		fields := slices.DeleteFunc(slices.Clone(c.fields), func(f *field) bool { return !f.isAmount() })
		if len(fields) < 2 || !s.table.spend(len(fields)*len(s.terms)) {
			continue
		}
		records := make([]*record, len(fields))
		for j, f := range fields {
			records[j] = f.record
		}
		groups := [][]*field{fields}
		for _, subset := range slices.Concat(s.subsets(records, s.terms), s.subsets(records, s.askedTerms())) {
			in := map[*record]bool{}
			for _, r := range subset {
				in[r] = true
			}
			groups = append(groups, slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return !in[f.record] }))
		}
		for _, negative := range []bool{true, false} { // money out, and money in
			if group := slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return f.value.number < 0 != negative }); len(group) < len(fields) {
				groups = append(groups, group)
			}
		}
		for _, group := range groups {
			if len(group) > 1 {
				operands = append(operands, s.aggregate(group)...)
			}
		}
	}
	for _, l := range s.table.lists {
		if parts := slices.DeleteFunc(slices.Clone(l.owner.fields), func(f *field) bool { return !f.isAmount() }); len(parts) > 2 && len(operands) < maxOperands {
			operands = append(operands, s.aggregate(parts)...)
		}
	}
	return operands
}

func (s *search) aggregate(fields []*field) []operand {
	first, source := fields[0], fields[0].record.source
	numbers := make([]float64, len(fields))
	sum, weighted := 0.0, 0.0
	for j, f := range fields {
		numbers[j] = f.value.number
		sum += f.value.number
		weighted += f.value.number * f.multiplier()
	}
	operands := []operand{{value: like(first.value, sum), over: first.column, source: source}}
	if weighted != sum {
		operands = append(operands, operand{value: like(first.value, weighted), over: first.column, source: source})
	}
	for _, o := range operands {
		if weighted == sum || o.number == weighted {
			s.try(o.value, source, s.cued(sumCues, byChance))
		}
	}
	slices.Sort(numbers)
	for _, middle := range []float64{sum / float64(len(fields)), (numbers[len(numbers)/2] + numbers[(len(numbers)-1)/2]) / 2} {
		s.try(&value{number: middle, units: first.value.units, currency: first.value.currency}, source, s.cued(rateCues, unlikely))
	}
	return operands
}

// multiplier returns the quantity that a price is to be multiplied by, or 1.
func (f *field) multiplier() float64 {
	if f.has("price") || f.has("cost") || f.has("rate") || f.value.dimension() == money {
		for _, g := range f.record.fields[:min(len(f.record.fields), maxOperands)] {
			if g != f && g.isAmount() && !f.has("total") && (g.has("quantity") || g.has("shares") || g.has("count") || g.has("units") || g.has("hours") || g.has("nights")) {
				return g.value.number
			}
		}
	}
	return 1
}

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
	if len(f.column.fields) <= 2 || f.partial {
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
	all := f.column.fields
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

// spans tries the time between two dates, or two times of day.
func (s *search) spans() {
	if v := s.terms[s.i].of; v.dimension() != duration && !slices.Contains(v.units, inMinutes) {
		return
	}
	moments := s.moments()
	spoken := slices.DeleteFunc(slices.Clone(moments), func(f *field) bool { return !s.speaksOf(f) })
	if len(spoken) >= 2 {
		moments = spoken
	}
	for _, a := range moments {
		for _, b := range moments {
			if a == b || a.value.kind != b.value.kind {
				continue
			}
			span := &value{units: []unit{inMinutes}}
			if a.value.kind == timeOfDay {
				span.number = float64((a.value.minutes - a.value.zone - b.value.minutes + b.value.zone + 2880) % 1440)
			} else if a.value.year > 0 && b.value.year > 0 {
				span.number = a.value.midnight().Sub(b.value.midnight()).Minutes()
				if days := span.number / 1440; s.terms[s.i].of.units[0].factor > 86400*300 {
					span.number = math.Floor(days/365.25) * 365.25 * 1440 // an age counts whole years
				} else if days > 0 && !strings.Contains(s.terms[s.i].text, "night") { // both ends may be counted
					s.try(&value{number: days + 1, units: []unit{inDays}}, a.record.source, byChance)
				}
			}
			if span.number > 0 {
				s.try(span, a.record.source, asStated)
			}
		}
	}
}

func (s *search) moments() []*field {
	var moments []*field
	for _, f := range s.table.valued {
		if (f.value.kind == timeOfDay || f.value.kind == date && f.value.day > 0) && len(moments) < maxOperands {
			moments = append(moments, f)
		}
	}
	return moments
}

// shifts tries a date or a time with a duration added or taken away.
func (s *search) shifts() {
	for _, by := range s.operands() {
		if by.dimension() != duration {
			continue
		}
		seconds := by.number * by.units[0].factor
		for _, f := range s.moments() {
			for _, sign := range []int{1, -1} {
				var shifted *value
				switch {
				case f.value.kind == timeOfDay && seconds < 86400:
					shifted = &value{kind: timeOfDay, moment: f.value.moment}
					shifted.minutes += sign * int(seconds/60)
				case f.value.kind == date && f.value.year > 0 && seconds >= 86400 && seconds < 1e10 && by.units[0].factor > 86400*28:
					shifted = momentsAt(f.value.midnight().AddDate(0, sign*int(math.Round(seconds/2629800)), 0))[0]
				case f.value.kind == date && f.value.year > 0 && seconds >= 86400 && seconds < 1e10:
					shifted = momentsAt(f.value.midnight().AddDate(0, 0, sign*int(seconds/86400)))[0]
				default:
					continue
				}
				if s.terms[s.i].of.kind == timeOfDay || s.terms[s.i].of.month > 0 {
					s.try(shifted, f.record.source, asStated)
				}
			}
		}
	}
}

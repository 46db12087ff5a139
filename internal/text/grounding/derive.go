package grounding

import (
	"math"
	"slices"
)

// This file searches for arithmetic that gives a value, and tries the sums and means of columns.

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

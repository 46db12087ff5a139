package grounding

import "slices"

// This file checks comparisons between records.

// judgeOrder doubts "A is the cheapest" and "A is cheaper than B" where the fields say otherwise.
func (r *reading) judgeOrder(i int) {
	order, ok := orderings[r.word(i)]
	if !ok || r.terms[i].negated || r.word(i-1) == "at" || r.word(i-1) == "next" || r.word(i-1) == "second" {
		return
	}
	if r.word(i+1) == "expensive" {
		order.words = orderings["cheaper"].words
	}
	var against doubt
	for _, c := range r.table.ordered {
		named := anyIdea(r.terms[i+1:min(len(r.terms), i+3)], c.calledBy) || slices.ContainsFunc(order.words, func(w string) bool { return slices.Contains(c.words, w) })
		if len(c.fields) < 2 || !named || slices.ContainsFunc(c.fields, func(f *field) bool { return !f.isAmount() }) || !r.table.spend(len(c.fields)*len(r.terms)) {
			continue
		}
		subjects, rivals := r.compared(i, c, order.superlative)
		if len(subjects) != 1 || len(rivals) == 0 {
			continue
		}
		size := func(f *field) float64 { return order.sign * f.value.number }
		if f := subjects[0]; f.has("amount") && f.value.number < 0 {
			continue
		}
		at := slices.IndexFunc(rivals, func(g *field) bool { return size(g) > size(subjects[0]) })
		if at < 0 {
			return
		}
		against = subjects[0].doubt(false, ", and another record's is "+rivals[at].text)
	}
	r.claim.doubt(against)
}

// compared returns the fields of the records that a comparison at term i is about, and of those that it is with.
func (r *reading) compared(i int, c *column, superlative bool) (subjects, rivals []*field) {
	namedIn := func(terms []term) []*field {
		return slices.DeleteFunc(slices.Clone(c.fields), func(f *field) bool {
			return !anyIdea(terms, func(w string) bool { return r.table.described[w] && f.record.namedBy(w) && c.dividedBy(w) })
		})
	}
	part, start := r.partAt(i)
	if superlative {
		// A word after it may narrow the field, as in "the cheapest direct flight".
		if slices.ContainsFunc(r.nouns(i), func(t term) bool {
			return r.table.described[t.idea] && !c.calledBy(t.idea) && !slices.Contains(c.fields[0].record.label, t.idea)
		}) {
			return nil, nil
		}
		return namedIn(part), c.fields
	}
	than := slices.IndexFunc(part, func(t term) bool { return t.lower == "than" })
	if than < i-start {
		if len(c.fields) == 2 {
			return namedIn(part), c.fields
		}
		return nil, nil
	}
	return namedIn(part[:than]), namedIn(part[than:])
}

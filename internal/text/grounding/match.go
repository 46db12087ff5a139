package grounding

import (
	"slices"
	"strings"
)

// This file decides whether a value of a claim is the value of the field that the claim speaks of.

// A doubt is evidence against a claim. The zero value is none.
type doubt struct {
	reason string
	// certain is set if the claim is contradicted.
	certain bool
	source  int
	// final is set if no arithmetic that also gives the value would excuse it.
	final bool
	// by is empty for a comparison of values.
	by Method
}

func (f *field) doubt(certain bool, suffix string) doubt {
	return doubt{reason: f.describe() + suffix, certain: certain, source: f.record.source}
}

func (d doubt) beyondArithmetic(final bool) doubt {
	d.final = final
	return d
}

// judgeValue supports or doubts the value at term i. It reports false if it leaves the value to the comparing of words.
func (r *reading) judgeValue(i int) bool {
	v := r.terms[i].of
	if r.isAside(i) {
		return true
	}
	if !r.table.spend(len(r.table.valued)) {
		return false
	}
	if r.judgeRestated(i) {
		return true
	}
	counted := r.countedList(i)
	var against doubt
	for _, f := range r.table.valued {
		if !r.equals(i, f.value) || f.isID && v.kind == quantity && !v.isPlain() || counted != nil && !r.mayCount(i, f) {
			continue
		}
		if r.measuresOther(i, f) {
			continue
		}
		d := r.faultOf(i, f)
		if d.reason == "" {
			r.claim.support(ByValue, f.record.source)
			r.claim.isConverted = r.claim.isConverted || v.dimension() != "" && f.value.dimension() != "" && v.units[0] != f.value.units[0]
			return true
		}
		if against.reason == "" || against.certain && !d.certain {
			against = d
		}
	}
	labelled := r.labelledField(i)
	source, how := -1, underived
	if !against.final {
		source, how = r.derive(i, labelled)
	}
	if against.reason != "" && how == unlikely {
		how = underived
	}
	switch {
	case how == asStated, how == byChance && against.reason == "" && labelled == nil:
		r.claim.support(ByArithmetic, source)
		return true
	case against.reason != "" && (against.certain || !r.inProse(r.terms[i])):
	case r.inProse(r.terms[i]):
		other := r.onlyInOtherUnit(i)
		if other == nil || r.terms[i].negated {
			return false
		}
		against = other.doubt(false, ", not "+v.text)
	case labelled != nil:
		against = labelled.doubt(r.isFirm(i) && !r.mayBeWorkedOut(i, labelled) && !r.isNear(i, labelled.value), ", not "+v.text)
	case r.otherUnit(i) != nil:
		against = r.otherUnit(i).doubt(true, ", not "+v.text)
	case r.isGiven(i), v.kind == date && v.month == 0 && r.table.described[r.terms[i].idea]:
		return true
	case v.spelled && (counted == nil || r.hasProse || v.number == 1), v.ordinal, v.kind == identifier && r.hasIdentifier(v),
		v.kind == date && v.month == 0 && (r.places[r.terms[i].key] != nil || len(r.schedule) > 0 || !r.table.hasDates()):
		return false
	default:
		against = doubt{reason: "no source has " + v.text, source: -1}
	}
	against.certain = against.certain && how == underived && !r.terms[i].negated
	r.claim.doubt(against)
	return true
}

// measuresOther reports whether f has no unit and is not named, while other fields have a unit like that of the value at i.
func (r *reading) measuresOther(i int, f *field) bool {
	d := r.terms[i].of.dimension()
	if d == "" || d == money || !r.table.dimensions[d] || f.name == "" || !f.value.isPlain() {
		return false
	}
	return !slices.ContainsFunc(f.value.units, func(u unit) bool { return u.dimension == d }) && !anyIdea(r.terms, f.calledBy) && (f.partial || !anyIdea(r.terms, f.record.hasLabel))
}

// isAside reports whether the value at i asserts nothing: the top of a scale, a label of a
// source, a value that is denied, or "one" as a pronoun.
func (r *reading) isAside(i int) bool {
	t := r.terms[i]
	v := t.of
	switch {
	case t.lower == "#", r.word(i-1) == "not", r.word(i-1) == "of" && r.word(i-2) == "instead", r.word(i-1) == "than" && r.word(i-2) == "rather":
		return true
	case !v.isPlain():
		return false
	case r.word(i+1) == "words" && anyWord(r.terms, framing): // as in "a summary in 50 words"
		return true
	case v.spelled && v.number == 1:
		return len(r.nouns(i)) == 0
	}
	outOf := r.word(i-1) == "of" && r.word(i-2) == "out" || v.start > 0 && r.claim.sentence[v.start-1] == '/'
	return outOf && (v.number == 5 || v.number == 10 || v.number == 100) && r.countedList(i) == nil
}

// isGiven reports whether the question or an earlier turn has the value at i.
func (r *reading) isGiven(i int) bool {
	return slices.ContainsFunc(r.givenValues(), func(given *value) bool { return r.equals(i, given) })
}

// inProse reports whether a text that is not a field of a record has every token of a value.
func (r *reading) inProse(t term) bool {
	return r.hasProse && !slices.ContainsFunc(r.claim.tokens, func(part token) bool {
		return part.start >= t.start && part.start < t.end && (part.isValue() || part.name) && !r.prose[part.key]
	})
}

// hasIdentifier reports whether a source has an identifier, however it is spaced, or has all of its parts apart.
func (r *reading) hasIdentifier(v *value) bool {
	if r.table.spend(len(r.foldedSources())/32) && strings.Contains(r.foldedSources(), fold(v.text)) {
		return true
	}
	return !slices.ContainsFunc(r.table.valued, func(f *field) bool { return f.value.kind == identifier })
}

func (t *table) hasDates() bool {
	return slices.ContainsFunc(t.valued, func(f *field) bool { return f.value.kind == date && f.value.weekday > 0 })
}

// isFirm reports whether the claim states the value at i as it is, with no word that could make it another.
func (r *reading) isFirm(i int) bool {
	if anyWord(r.terms, qualifiers) || r.unknownIn(r.part(i)) > 1 || r.isSupposed(i) && r.terms[i].of.kind == quantity {
		return false
	}
	// A number that only the question has may be a term of a sum.
	for j, t := range r.terms {
		if j != i && t.of != nil && t.of.kind == quantity && !r.table.described[t.idea] && !slices.ContainsFunc(r.table.valued, func(f *field) bool { return r.equals(j, f.value) }) {
			return false
		}
	}
	return true
}

// mayBeWorkedOut reports whether the value at i, which is said to be that of f and is in no field, may come
// of arithmetic that is not tried here.
func (r *reading) mayBeWorkedOut(i int, f *field) bool {
	part := slices.DeleteFunc(slices.Clone(r.part(i)), func(t term) bool { return slices.Contains(f.words, t.idea) })
	if r.unknownIn(part) > 0 || anyWord(part, sumCues) || anyWord(part, differenceCues) || anyWord(part, rateCues) || len(r.subjects(i, f.column)) > 1 {
		return true
	}
	// The question may give a term of a sum, or ask for one.
	return r.claim.label == "" && (anyWord(r.askedTerms(), qualifiers) || slices.ContainsFunc(r.askedTerms(), func(t term) bool {
		return t.of != nil && t.of.kind == quantity && !t.of.isPlain() && !r.equals(i, t.of)
	}))
}

// otherUnit returns a field that has the digits of the quantity at i, but another unit of its dimension.
func (r *reading) otherUnit(i int) *field {
	v := r.terms[i].of
	for _, f := range r.table.valued {
		if v.dimension() != "" && f.value.dimension() == v.dimension() && f.value.number == v.number {
			return f
		}
	}
	return nil
}

// comparable reports whether the value at i could be that of f.
func (r *reading) comparable(i int, f *field) bool {
	v := r.terms[i].of
	switch {
	case f.value == nil || f.partial || f.value.kind != v.kind || v.ordinal:
		return false
	case v.kind != quantity:
		return true
	case f.isID:
		return false
	}
	return v.isPlain() || f.value.isPlain() || v.dimension() == f.value.dimension()
}

// labelledField returns the field that the words beside the value at i say it is, or nil.
func (r *reading) labelledField(i int) *field {
	labels := r.labels(i)
	var best *field
	most := 0.0
	for _, c := range r.table.ordered {
		named := 0.0
		for _, w := range c.words {
			if slices.Contains(labels, w) {
				named += 1 / float64(len(c.words))
			}
		}
		if named <= most {
			continue
		}
		fields := r.subjects(i, c)
		if at := slices.IndexFunc(fields, func(f *field) bool { return r.comparable(i, f) }); at >= 0 {
			// In "order 18" the number names a record, which may be one that the question gave.
			if v := r.terms[i].of; v.isPlain() && r.word(i-1) != "" && r.terms[i-1].idea != "" && r.claim.label == "" && r.isGiven(i) {
				continue
			}
			best, most = fields[at], named
		}
	}
	return best
}

// faultOf says why f, which has the size of the value at i, does not support it.
func (r *reading) faultOf(i int, f *field) doubt {
	v := r.terms[i].of
	if v.kind == quantity && f.value.kind == quantity {
		if r.hasOtherSign(i, f) {
			// An unknown word may be one more way to say that it is negative.
			part := r.part(i)
			firm := r.unknownIn(part) == 0 || v.signed || v.dimension() == temperature || anyWord(part, gains) || anyWord(part, falls)
			return f.doubt(firm, ", which has the other sign").beyondArithmetic(true)
		}
		if v.dimension() == money && !sameCurrency(v.currency, f.value.currency) {
			return f.doubt(true, " in "+strings.ToUpper(f.value.currency[:3])+", not "+v.text).beyondArithmetic(true)
		}
	}
	if v.kind == date && v.month > 0 && f.value.weekday > 0 && i > 0 {
		if day := r.terms[i-1].of; day != nil && day.kind == date && day.month == 0 && day.weekday != f.value.weekday {
			return f.doubt(true, ", which is no "+day.text)
		}
	}
	if f.partial {
		return doubt{}
	}
	if d := r.inOtherField(i, f); d.reason != "" {
		return d
	}
	return r.inOtherRecord(i, f)
}

func (r *reading) hasOtherSign(i int, f *field) bool {
	v, part := r.terms[i].of, r.part(i)
	n, _ := r.reading(i, f.value, r.slack(i))
	switch {
	case n == 0, f.partial && !f.value.signed: // prose may give the sign in words
		return false
	case v.signed: // a debit is written with either sign
		return v.number*n < 0 && !(n > 0 && v.dimension() == money && !f.isChange())
	case n > 0:
		belowZero := r.word(i+1) == "below" && (r.word(i+2) == "freezing" || i+2 < len(r.terms) && r.terms[i+2].lower == "zero")
		return belowZero || f.isChange() && anyWord(part, falls) && !anyWord(part, gains)
	case anyWord(part, gains):
		return !anyWord(part, losses)
	}
	return !anyWord(r.terms, losses) && !f.has("amount") && !f.has("discount") && !strings.Contains(r.claim.sentence, "("+v.text+")")
}

func (f *field) isChange() bool {
	return f.has("change") || f.has("delta") || f.has("growth") || f.has("return") || f.has("gain") || f.has("pnl") || f.has("profit")
}

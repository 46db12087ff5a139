package grounding

import (
	"math"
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
		return false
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

// equals reports whether the value at i is other in some form, whatever their signs and currencies.
func (r *reading) equals(i int, other *value) bool {
	v := r.terms[i].of
	switch {
	case v.kind == quantity && other.kind == quantity:
		return r.agrees(i, other, r.slack(i))
	case v.kind == quantity && other.kind == date:
		return v.ordinal && int(v.number) == other.day || v.isPlain() && other.year > 0 && v.number == float64(other.year)
	case v.kind == quantity && other.kind == timeOfDay: // as in "from 9 to 5"
		return v.isPlain() && other.minutes%60 == 0 && math.Mod(v.number, 12) == float64(other.minutes/60%12) && v.number <= 24 &&
			len(r.nouns(i)) == 0 && (prepositions[r.word(i-1)] || r.word(i-1) == "until" || i+1 < len(r.terms) && r.terms[i+1].of != nil)
	case v.kind == quantity && other.kind == identifier:
		return v.isPlain() && !v.spelled && len(r.nouns(i)) == 0 && slices.Contains(strings.FieldsFunc(other.text, isNotDigit), v.text) ||
			v.isPlain() && len(v.text) > 2 && strings.HasSuffix(other.text, v.text)
	case v.kind == timeOfDay && other.dimension() == duration: // as in "a lap of 1:35"
		seconds := other.number * other.units[0].factor
		return math.Round(seconds) == float64(v.minutes) || math.Round(seconds/60) == float64(v.minutes)
	case v.kind != other.kind:
		return false
	case v.kind == date:
		return v.sameDate(other.moment)
	case v.kind == timeOfDay:
		return v.sameClock(other.moment)
	}
	return strings.TrimPrefix(fold(v.text), "v") == strings.TrimPrefix(fold(other.text), "v")
}

// A slack is how far below and above a stated number the true one may lie.
type slack struct{ below, above float64 }

// slack allows for rounding, and for words such as "about" and "over".
func (r *reading) slack(i int) slack {
	v := r.terms[i].of
	size, half := math.Abs(v.number), v.step/2*(1+1e-9)
	before := r.word(i - 1)
	if before == "than" || before == "to" && r.word(i-2) == "close" {
		before = r.word(i - 2)
	}
	switch {
	case v.isPlain() && v.number >= 1900 && v.number <= 2100 && len(v.text) == 4:
		return slack{}
	case roughly[before] || strings.HasSuffix(r.claim.sentence[:v.start], "~"):
		rough := max(half, size/25, min(lastPlace(v)/2, size/8))
		return slack{rough, rough}
	case lowerBounds[before]:
		return slack{0, max(v.step, size/2)}
	case upperBounds[before]:
		return slack{max(v.step, size/2), 0}
	case v.dimension() == duration:
		half = min(half, size/10)
	case size >= 1e4 && significantDigits(v) >= 2:
		half = max(half, lastPlace(v)/2)
	}
	return slack{half, half}
}

// lastPlace returns the place of the last digit of a number that is not 0.
func lastPlace(v *value) float64 {
	place := v.step
	for v.number != 0 && place < 1e15 && math.Abs(math.Remainder(v.number, place*10)) < place/2 {
		place *= 10
	}
	return place
}

func significantDigits(v *value) int {
	return 1 + int(math.Log10(max(1, math.Abs(v.number)/lastPlace(v))))
}

// agrees reports whether other, in the unit of the quantity at i, has its size.
func (r *reading) agrees(i int, other *value, s slack) bool {
	_, ok := r.reading(i, other, s)
	return ok
}

// reading returns other in the unit of the quantity at i, if it has its size.
func (r *reading) reading(i int, other *value, s slack) (float64, bool) {
	v := r.terms[i].of
	for _, to := range v.units {
		for _, from := range other.units {
			n, ok := convert(other.number, from, to)
			over := math.Abs(n) - math.Abs(v.number)
			if converted := n != other.number && to.dimension != money && to.dimension != share; converted && math.Abs(over) < math.Abs(n)/100 {
				over = 0
			}
			// A count is exact.
			if v.isPlain() && v.step == 1 && math.Abs(v.number) < 10 && s.above == s.below && s.above < 0.51 && math.Abs(over) > 1e-9 {
				continue
			}
			if ok && over >= -s.below && over <= s.above {
				return n, true
			}
		}
	}
	return 0, false
}

// isNear reports whether the value at i may be other, cut short, in another time zone or in another currency.
func (r *reading) isNear(i int, other *value) bool {
	v := r.terms[i].of
	switch v.kind {
	case timeOfDay:
		return other.hasZone && (v.minutes-other.minutes)%30 == 0 || roughly[r.word(i-1)]
	case date:
		return v.month == 0
	case identifier:
		return false
	}
	s := r.slack(i)
	if s.above != s.below || !sameCurrency(v.currency, other.currency) || v.dimension() != other.dimension() && v.dimension() != money && v.dimension() != share {
		return true
	}
	wide := max(2*s.above, min(lastPlace(v), math.Abs(v.number)/20))
	return r.agrees(i, other, slack{wide * 0.999, wide * 0.999})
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
	case n == 0:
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

// inOtherField finds that the words beside the value at i name another field than f.
func (r *reading) inOtherField(i int, f *field) doubt {
	around, labels := r.around(i), r.labels(i)
	if anyWord(r.part(i), qualifiers) || r.namesRecord(r.terms[i]) && r.table.described[r.terms[i].idea] || !r.table.spend(len(f.record.fields)) {
		return doubt{}
	}
	for _, g := range f.record.fields {
		if g.column == f.column || !r.comparable(i, g) || r.equals(i, g.value) {
			continue
		}
		if d := f.value.dimension(); d != "" && d != money && d == r.terms[i].of.dimension() && d != g.value.dimension() && !anyIdea(around[:1], g.calledBy) {
			continue // its unit says which field it is
		}
		onlyG := func(w string) bool { return slices.Contains(g.words, w) && !f.calledBy(w) && !f.record.namedBy(w) }
		onlyF := func(w string) bool { return f.calledBy(w) && !slices.Contains(g.words, w) }
		directed := len(labels) > 0 && (labels[0] == "from" || labels[0] == "to") && g.calledBy(labels[0]) && !f.calledBy(labels[0])
		if !anyIdea(around, onlyG) && !directed || anyIdea(around, onlyF) {
			continue
		}
		// The other field's value may be stated too: rightly, or in this one's place.
		stated, swapped := false, false
		for j, t := range r.terms {
			if j != i && t.of != nil && r.equals(j, g.value) {
				stated = true
				inUnitOfF := t.of.dimension() != "" && t.of.dimension() == f.value.dimension() && g.value.dimension() != f.value.dimension()
				swapped = swapped || directed || inUnitOfF || anyIdea(r.around(j), onlyF) && !anyIdea(r.around(j), onlyG)
			}
		}
		labelled := slices.ContainsFunc(labels, onlyG)
		akin := slices.ContainsFunc(g.words, func(w string) bool { return slices.Contains(f.words, w) })
		named := slices.ContainsFunc(around, func(t term) bool { return t.capital && onlyG(t.idea) && (t.name || t.text == g.name) })
		if swapped || !stated && (labelled || akin || named) {
			firm := swapped && !directed || labelled && r.isFirm(i) && !r.mayBeWorkedOut(i, g) && !anyIdea(r.terms, onlyF)
			return g.doubt(firm, ", and "+r.terms[i].text+" is "+f.name).beyondArithmetic(swapped)
		}
	}
	return doubt{}
}

// inOtherRecord finds that the sentence speaks of another record than that of f, which is at term i.
func (r *reading) inOtherRecord(i int, f *field) doubt {
	if len(f.column.fields) == 1 || anyWord(r.terms, unordered) {
		return doubt{}
	}
	part, start := r.partAt(i)
	for distance, terms := range [][]term{part, r.nearestNames(f, start), r.heading(f)} {
		var foreign []term
		for _, t := range terms {
			if t.of != nil && f.value != nil && t.of.kind == f.value.kind && (t.of.kind == date || t.of.kind == timeOfDay) {
				continue
			}
			if t.idea != "" && r.table.described[t.idea] && !t.negated && t != r.terms[i] && !f.record.namedBy(t.idea) && !f.calledBy(t.idea) {
				foreign = append(foreign, t)
			}
		}
		if len(foreign) == 0 || !r.table.spend(len(f.column.fields)*len(foreign)*8) {
			if r.singlesOut(terms, f, i) {
				return doubt{}
			}
			continue
		}
		for _, g := range f.column.fields {
			namesG := func(t term) bool { return g.record.namedBy(t.idea) && !g.holds(t.idea) }
			if g.record == f.record || g.text == f.text || (g.value == nil) != (f.value == nil) || !slices.ContainsFunc(foreign, namesG) {
				continue
			}
			onlyF := func(w string) bool { return f.record.namedBy(w) && !g.record.namedBy(w) && !f.holds(w) }
			if anyIdea(terms, onlyF) || anyIdea(part, onlyF) || g.value != nil && g.value.kind != f.value.kind {
				continue
			}
			crossed := r.states(g, i, onlyF)
			if !crossed && r.states(g, i, func(string) bool { return true }) {
				continue // both are stated, and nothing says that they have changed places
			}
			alone := !anyIdea(r.terms, onlyF) && !(anyIdea(r.earlier, onlyF) && anyWord(r.terms, pronouns))
			firm := distance == 0 && (crossed || alone && r.unknownIn(part) <= 1) && !anyWord(r.terms, qualifiers)
			return g.doubt(firm, " for "+foreign[slices.IndexFunc(foreign, namesG)].text+", not "+f.text).beyondArithmetic(crossed)
		}
	}
	return doubt{}
}

var (
	unordered = set(`respectively than compared unlike`)
	pronouns  = set(`it its they their he his she her this that`)
)

// holds reports whether a word comes from the field's own value.
func (f *field) holds(word string) bool {
	if v := f.value; v != nil {
		return word == v.key() || v.kind == date && v.weekday > 0 && word == stem(weekdays[v.weekday-1]) ||
			v.kind == date && v.month > 0 && word == stem(months[v.month-1]) || v.kind == identifier && strings.HasSuffix(v.text, word)
	}
	return slices.Contains(f.terms, word)
}

// singlesOut reports whether terms name the record of f, and not every record of its column.
func (r *reading) singlesOut(terms []term, f *field, i int) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		return t != r.terms[i] && t.idea != "" && !f.holds(t.idea) && f.record.namedBy(t.idea) && f.dividedBy(t.idea)
	})
}

// nearestNames returns the last part before term end that names some records of f's column and not others.
func (r *reading) nearestNames(f *field, end int) []term {
	for end > 0 && r.table.spend(len(f.column.fields)*8) {
		part, start := r.partAt(end - 1)
		if anyIdea(part, func(w string) bool { return r.table.described[w] && f.column.dividedBy(w) }) {
			return part
		}
		end = start
	}
	return nil
}

// heading returns the line above the sentence if that only names a record of f's column, and the sentence names none.
func (r *reading) heading(f *field) []term {
	if len(r.earlier) > 3 || f.value == nil || anyWord(r.terms, qualifiers) || !r.namesOnlyItself(f) {
		return nil
	}
	return r.earlier
}

// namesOnlyItself reports whether the only words that pick out records of f's column are those of its value.
func (r *reading) namesOnlyItself(f *field) bool {
	return !anyIdea(r.terms, func(w string) bool { return r.table.naming[w] && !f.holds(w) && f.dividedBy(w) })
}

// dividedBy reports whether a word names some of the column's records and not others.
func (c *column) dividedBy(word string) bool {
	divides, known := c.dividers[word]
	if !known {
		first := c.fields[0].record.namedBy(word)
		divides = slices.ContainsFunc(c.fields, func(f *field) bool { return f.record.namedBy(word) != first })
		if c.dividers == nil {
			c.dividers = map[string]bool{}
		}
		c.dividers[word] = divides
	}
	return divides
}

// states reports whether another part of the sentence than i's has the value of g beside a word that matches.
func (r *reading) states(g *field, i int, matches func(string) bool) bool {
	for j, t := range r.terms {
		has := g.value != nil && t.of != nil && r.equals(j, g.value) || g.value == nil && r.hasText(j, g)
		if !has || j == i {
			continue
		}
		part, start := r.partAt(j)
		if anyIdea(part, matches) || !r.singlesOut(part, g, j) && anyIdea(r.nearestNames(g, start), matches) {
			return true
		}
	}
	return false
}

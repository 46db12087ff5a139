package grounding

import (
	"slices"
	"strings"
)

// This file finds the values that are in a source, but in another field or record than the claim says.

// inOtherField finds that the words beside the value at i name another field than f.
func (r *reading) inOtherField(i int, f *field) doubt {
	around, labels := r.around(i), r.labels(i)
	namesRecord := r.table.naming[r.terms[i].idea] && r.terms[i].of.isPlain() && (f.isID || len(r.nouns(i)) == 0 || i > 0 && r.terms[i-1].idea != "")
	if anyWord(r.part(i), qualifiers) || namesRecord || !r.table.spend(len(f.record.fields)) {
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
	if len(f.fields) == 1 || anyWord(r.terms, unordered) {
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
		if len(foreign) == 0 || !r.table.spend(len(f.fields)*len(foreign)*8) {
			if r.singlesOut(terms, f, i) {
				return doubt{}
			}
			continue
		}
		for _, g := range f.fields {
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
			alone := !anyIdea(r.terms, onlyF) && (!anyIdea(r.earlier, onlyF) || !anyWord(r.terms, pronouns))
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
	for end > 0 && r.table.spend(len(f.fields)*8) {
		part, start := r.partAt(end - 1)
		if anyIdea(part, func(w string) bool { return r.table.described[w] && f.dividedBy(w) }) {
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

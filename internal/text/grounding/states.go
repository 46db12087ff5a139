package grounding

import (
	"slices"
	"strings"
)

// This file compares a claim with the fields that hold text, such as names and states.

// hasText reports whether the text of f starts at term i, with its words in any order nearby.
func (r *reading) hasText(i int, f *field) bool {
	if len(f.terms) == 0 || r.terms[i].idea != f.terms[0] {
		return false
	}
	near := r.terms[i:min(len(r.terms), i+2*len(f.terms)+1)]
	return !slices.ContainsFunc(f.terms, func(w string) bool { return !anyIdea(near, func(idea string) bool { return idea == w }) })
}

// judgeText supports or doubts the text of a field that starts at term i, if one does.
func (r *reading) judgeText(i int) {
	t := r.terms[i]
	if t.of != nil || r.isSupposed(i) && !t.capital || !r.table.spend(len(r.table.texts[t.idea])*8) {
		return
	}
	var against doubt
	for _, f := range r.table.texts[t.idea] {
		if !r.hasText(i, f) {
			continue
		}
		d := r.textFault(i, f)
		if d.reason == "" {
			if !t.negated {
				r.claim.support(ByValue, f.record.source)
			}
			return
		}
		if against.reason == "" || against.certain && !d.certain {
			against = d
		}
	}
	// A word that also names a field, or is in a longer text, need not mean this value.
	if !r.prose[t.key] && (t.capital || !r.namesColumn(t.idea)) {
		r.claim.doubt(against)
	}
}

func (r *reading) namesColumn(word string) bool {
	return r.table.spend(len(r.table.ordered)) && slices.ContainsFunc(r.table.ordered, func(c *column) bool { return slices.Contains(c.words, word) })
}

func (r *reading) textFault(i int, f *field) doubt {
	t := r.terms[i]
	if t.negated {
		isState := f.has("status") || f.has("state") || excluded[t.idea] != nil
		allHave := !slices.ContainsFunc(r.subjects(i, f.column), func(g *field) bool { return g.text != f.text })
		if t.denied && isState && allHave && !t.capital && !slices.ContainsFunc(tokenize(f.text), func(t token) bool { return t.negated }) {
			return f.doubt(r.unknownIn(r.part(i)) == 0, "")
		}
		return doubt{}
	}
	if d := r.textInOtherField(i, f); d.reason != "" {
		return d
	}
	d := r.inOtherRecord(i, f)
	d.certain = d.certain && r.unknownIn(r.part(i)) == 0
	return d
}

// textInOtherField finds that the word before the text of f names another text of its record, as in "from Rome".
func (r *reading) textInOtherField(i int, f *field) doubt {
	before := i - 1
	for links[r.word(before)] || r.word(before) == "by" || r.word(before) == "to" && before > 0 && r.table.described[r.terms[before-1].idea] && !anyWord(r.terms, fromWord) {
		before--
	}
	if r.word(before) == "" || r.terms[before].part != r.terms[i].part || !r.terms[i].capital {
		return doubt{}
	}
	label := r.terms[before].idea
	directed := (r.word(before) == "from" || r.word(before) == "to") && anyWord(r.terms, fromWord) && anyWord(r.terms, toWord)
	if directed {
		label = r.word(before)
	}
	if label == "" || f.calledBy(label) || f.record.namedBy(label) || anyIdea(r.part(i), f.calledBy) {
		return doubt{}
	}
	for _, g := range f.record.fields {
		if g.value != nil || g.isTruth || g.text == f.text || g.text == strings.ToLower(g.text) {
			continue
		}
		if directed && g.calledBy(label) || len(g.words) == 1 && g.words[0] == label && !r.states(g, i, func(string) bool { return true }) {
			return g.doubt(directed && (f.calledBy("from") || f.calledBy("to")) && !anyWord(r.terms, returning), ", not "+f.text)
		}
	}
	return doubt{}
}

var returning = set(`return back returning inbound`)

// judgeStates doubts a claim that gives a text field a state which its value excludes, or a value that no source has.
func (r *reading) judgeStates(c *column) {
	for i, t := range r.terms {
		if t.of != nil || t.kind != word || t.negated || r.isSupposed(i) || r.prose[t.key] || r.inValues[t.key] {
			continue
		}
		labelled := len(c.words) > 0 && copulas[r.word(i-1)] && r.word(i-2) != "" && r.terms[i-2].idea == c.words[len(c.words)-1] &&
			len(r.nouns(i)) == 0 && !r.knows(t.token) && !isVerb(t.lower)
		if !labelled && (!excludable[t.idea] || r.claim.isProspect(t.token)) {
			continue
		}
		fields := r.subjects(i, c)
		differs := func(f *field) bool {
			if len(f.terms) == 0 || len(f.terms) > 2 || anyIdea(r.part(i), f.holds) {
				return false
			}
			return labelled && !stateWords[t.key] || slices.Contains(excluded[f.terms[len(f.terms)-1]], t.idea) && (!r.namesColumn(t.idea) || strings.HasSuffix(t.lower, "ed") && (r.word(i-1) == "been" || r.word(i-1) == "was"))
		}
		if !slices.ContainsFunc(fields, func(f *field) bool { return !differs(f) }) {
			isStatus := (c.has("status") || c.has("state")) && (copulas[r.word(i-1)] || r.word(i-1) == "been")
			stated := anyIdea(r.terms, fields[0].holds)
			if !stated || len(fields) == 1 && len(c.fields) > 1 {
				r.claim.doubt(fields[0].doubt(isStatus && !labelled && !stated && r.unknownIn(r.part(i)) <= 1 && r.isAbout(i, fields[0]), ", not "+t.text))
			}
		}
	}
}

func isVerb(word string) bool {
	return strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || participles[word]
}

// isAbout reports whether no word beside term i names another field of the record than f, as "payment" would.
func (r *reading) isAbout(i int, f *field) bool {
	return !slices.ContainsFunc(f.record.fields, func(g *field) bool {
		return g.column != f.column && g.value == nil && anyIdea(r.part(i), g.calledBy)
	})
}

var excludable = func() map[string]bool {
	words := map[string]bool{}
	for _, others := range excluded {
		for _, w := range others {
			words[w] = true
		}
	}
	return words
}()

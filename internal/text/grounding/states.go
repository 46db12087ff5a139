package grounding

import (
	"slices"
	"strings"
)

// This file compares a claim with the fields that hold no number: texts, states, true and false.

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
		if !labelled && !excludable[t.idea] {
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

// unprefixed returns "paid" for "unpaid", and "" for a word without such a prefix.
func unprefixed(word string) string {
	for _, prefix := range []string{"un", "non", "in", "dis"} {
		if base, ok := strings.CutPrefix(word, prefix); ok && len(base) > 3 {
			return base
		}
	}
	return ""
}

// assertion finds where the claim speaks of a true or false field, and whether it says that it holds.
func (r *reading) assertion(c *column) (at int, holds, ok bool) {
	words := c.words
	if n := len(words); n > 1 && stateWords[words[n-1]] {
		words = words[:n-1]
	} else if n > 1 && (words[0] == stem("requires") || words[0] == stem("allows") || words[0] == stem("includes")) {
		words = words[1:]
	}
	if len(words) == 0 {
		return 0, false, false
	}
	head := words[len(words)-1]
	for i, t := range r.terms {
		base := unprefixed(t.lower)
		contrary := t.idea != head && (base != "" && concept(stem(base)) == head || slices.Contains(contraries[head], t.idea))
		if t.of != nil || t.idea != head && !contrary {
			continue
		}
		part := r.part(i)
		if slices.ContainsFunc(words[:len(words)-1], func(w string) bool { return !anyIdea(r.terms, func(idea string) bool { return idea == w }) }) {
			continue
		}
		rest := r.claim.sentence[max(0, t.end):]
		if answer, ok := truthWords[fold(rest[:min(len(rest), 8)])]; ok && len(rest) <= 8 { // as in "Paid: no"
			return i, answer == yes != contrary, true
		}
		// A negation in another part of the sentence may not reach this far, and a sign such as a cross may be one.
		if t.negated && !anyWord(part, negations) || strings.ContainsAny(r.claim.sentence, "❌✗✘") || r.word(i-1) == "from" {
			continue
		}
		absent := r.word(i-1) == "non" || slices.ContainsFunc(part, func(other term) bool {
			isAbsence := absences[other.lower] && (other.lower != "free" || other.start == t.end+1) && (other.lower != "out" || head == "stock")
			return other.start != t.start && isAbsence && !slices.Contains(nameWords(c.name), other.lower)
		})
		return i, t.negated == (contrary || absent), true
	}
	return 0, false, false
}

// judgeTruth compares a claim with a column of true and false.
func (r *reading) judgeTruth(c *column) {
	i, holds, ok := r.assertion(c)
	if !ok || r.claim.admitsSilence || r.inValues[r.terms[i].key] || r.prose[r.terms[i].key] || r.isSupposed(i) {
		return
	}
	fields := r.subjects(i, c)
	said := map[bool]truth{true: yes, false: no}[holds]
	switch {
	case slices.ContainsFunc(fields, func(f *field) bool { return f.truth == said }):
		r.claim.support(ByValue, fields[0].record.source)
	case !slices.ContainsFunc(fields, func(f *field) bool { return !f.isTruth || f.truth == unknown }):
		// The word may belong to another field, as "refund" does to refund_amount and refundable.
		shared := slices.ContainsFunc(r.table.ordered, func(other *column) bool { return other != c && other.calledBy(r.terms[i].idea) })
		if r.hasProse && len(r.terms) > maxFirmTerms/2 {
			return // the word may be about the prose, and the claim's risk says so
		}
		if !shared || !slices.ContainsFunc(r.part(i), func(t term) bool { return t.of != nil && !r.namesRecord(t) }) {
			r.claim.doubt(fields[0].doubt(!shared && r.unknownIn(r.part(i)) <= 1 && len(r.terms) <= maxFirmTerms, ""))
		}
	case holds && len(fields) == 1 && !r.hasProse:
		r.claim.doubt(doubt{reason: "the field " + c.name + " is empty", source: fields[0].record.source})
	}
}

// maxFirmTerms is the longest sentence in which the reach of a negation is trusted.
const maxFirmTerms = 25

// judgeAbsence doubts "no errors" where a count or a list has some, and "in stock" where it has none.
func (r *reading) judgeAbsence() {
	for i, t := range r.terms {
		if t.of != nil || t.idea == "" || !r.table.described[t.idea] || r.prose[t.key] || !r.table.spend(len(r.table.ordered)+len(r.table.lists)) {
			continue
		}
		sizes, source := r.sizesOf(i)
		denied := r.word(i-1) == "no" && len(r.nouns(i)) == 0 || r.word(i-1) == "of" && r.word(i-2) == "out" && t.lower == "stock"
		affirmed := !t.negated && t.lower == "stock" && r.word(i-1) == "in"
		if len(sizes) > 0 && (denied && !slices.Contains(sizes, 0) && r.unknownIn(r.part(i)) <= 1 && !r.narrows(i) || affirmed && slices.Max(sizes) == 0) {
			r.claim.doubt(doubt{reason: "the source says otherwise of " + t.text, source: source})
		}
	}
}

// judgeSuccess doubts a claim that something succeeded, where every source reports a failure.
func (r *reading) judgeSuccess() {
	if !slices.ContainsFunc(r.terms, func(t term) bool { return successes[t.lower] && !t.negated }) {
		return
	}
	failed := make([]bool, len(r.sources))
	for _, c := range r.table.ordered {
		for _, f := range c.fields {
			isOutcome := len(c.words) <= 1 && f.record.list == nil
			if isOutcome && (f.truth == no && (c.name == "ok" || c.has("success")) || c.has("error") && len(f.terms) > 0) {
				failed[f.record.source] = true
			}
		}
	}
	for i, source := range r.sources {
		if !failed[i] && !source.Failed {
			return
		}
	}
	r.claim.doubt(doubt{reason: "the source reports a failure"})
}

// narrows reports whether words after term i limit it, as in "no flights on Monday".
func (r *reading) narrows(i int) bool {
	part, start := r.partAt(i)
	return slices.ContainsFunc(part[i-start+1:], func(t term) bool { return t.of != nil || t.capital })
}

// sizesOf returns the counts and the lengths of lists that term i names.
func (r *reading) sizesOf(i int) (sizes []float64, source int) {
	idea := r.terms[i].idea
	for _, c := range r.table.ordered {
		if len(c.fields) > 0 && slices.Contains(c.words, idea) && (len(c.words) == 1 || c.has("count")) {
			for _, f := range r.subjects(i, c) {
				if f.isAmount() {
					sizes, source = append(sizes, f.value.number), f.record.source
				}
			}
		}
	}
	for _, l := range r.table.lists {
		if len(l.label) == 1 && l.label[0] == idea {
			sizes, source = append(sizes, float64(l.length)), l.owner.source
		}
	}
	return sizes, source
}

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

// judgeRecords compares a claim with the records, and returns the terms whose values it has decided.
func (x *index) judgeRecords(c *Claim, earlier []term) (decided []term) {
	r := &reading{index: x, claim: c, terms: c.terms(), earlier: earlier}
	for i, t := range r.terms {
		if t.of == nil {
			if !c.isAdvice {
				r.judgeText(i)
				r.judgeOrder(i)
			}
			continue
		}
		doubts := len(c.Reasons)
		if r.judgeValue(i) {
			decided = append(decided, t)
			if t.of.kind == quantity && c.By == ByArithmetic && len(c.Reasons) == doubts {
				x.worked = append(x.worked, t.of)
			}
		}
	}
	if c.isAdvice || !x.table.spend(len(x.table.ordered)*len(r.terms)) {
		return decided
	}
	for _, column := range x.table.ordered {
		switch {
		case len(column.fields) == 0:
		case column.fields[0].isTruth:
			r.judgeTruth(column)
		case column.fields[0].value == nil:
			r.judgeStates(column)
		}
	}
	r.judgeAbsence()
	r.judgeSuccess()
	return decided
}

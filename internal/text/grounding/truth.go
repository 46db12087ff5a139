package grounding

import (
	"slices"
	"strings"
)

// This file compares a claim with what is true or false, there or absent, a success or a failure.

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
		// A negation may not reach this far, or may reach back, and a sign such as a cross may be one.
		if t.negated != anyWord(part, negations) || anyWord(part, halfway) || strings.ContainsAny(r.claim.sentence, "❌✗✘") || r.word(i-1) == "from" {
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
	if recordsEvent(c.name) && r.claim.isProspect(r.terms[i].token) {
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
	hasPresent := slices.ContainsFunc(r.sources, func(s Source) bool { return !s.Earlier })
	for i, source := range r.sources {
		if !failed[i] && !source.Failed && (!source.Earlier || !hasPresent) {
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

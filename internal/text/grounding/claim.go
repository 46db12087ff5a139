package grounding

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A feature is one sign that a claim lacks support.
type feature int

const (
	newWords feature = iota
	newShare
	newRun
	scattered
	newNumber
	newCount
	newName
	swapped
	reversed
	emptyField
	contraryField
	doubtfulField
	wrongSchedule
	wrongValue
	featureCount
)

// A Claim is one sentence of an answer, one row of its table, or one value of a JSON answer.
type Claim struct {
	Text    string
	Outcome Outcome
	// By is how the outcome was reached. For an undecided claim it is how a part of it was supported, if one was.
	By Method
	// Source is the index of the source that decided it, or -1.
	Source int
	// Reasons say what the sources lack or contradict.
	Reasons []string
	// Suspect marks an undecided claim that has a name or value which no source supports, or is very likely unsupported.
	Suspect bool
	// Risk is the fitted probability that the claim is unsupported.
	Risk float64

	// sentence is the text without markup, and label is the key of a JSON value.
	sentence, label string
	tokens, words   []token
	joined          []term
	// asserts is false for a question or a heading.
	asserts, isAdvice, admitsSilence bool
	// isConverted is set if a source has one of its numbers in another unit.
	isConverted bool
	features    [featureCount]float64
}

func (c *Claim) terms() []term {
	if c.joined == nil {
		c.joined = termsOf(c.sentence, c.tokens, valuesIn(c.sentence))
		if c.label != "" { // it goes before the value, as in "total: 40"
			label := termsOf(c.label, tokenize(c.label), nil)
			for i := range label {
				label[i].start, label[i].end, label[i].part = -1, -1, 0
			}
			c.joined = append(label, c.joined...)
		}
	}
	return c.joined
}

// support notes that a source has a value of the claim.
func (c *Claim) support(by Method, source int) {
	if c.Outcome != Contradicted && c.By != ByArithmetic {
		c.By, c.Source = by, source
	}
}

// doubt notes evidence against the claim. The first contradiction decides it.
func (c *Claim) doubt(d doubt) {
	if d.reason == "" || slices.Contains(c.Reasons, d.reason) {
		return
	}
	if d.certain && !c.isAdvice && c.Outcome != Contradicted {
		c.Outcome, c.By, c.Source = Contradicted, cmp.Or(d.by, ByValue), d.source
		c.Reasons = slices.Insert(c.Reasons, 0, d.reason)
	} else if len(c.Reasons) < 5 {
		c.Reasons = append(c.Reasons, d.reason)
	}
}

func content(tokens []token) []token {
	words := make([]token, 0, len(tokens))
	for _, t := range tokens {
		if t.kind != filler && !framing[t.key] {
			words = append(words, t)
		}
	}
	return words
}

// judge sets a claim's features and its outcome. Earlier is the last sentence that named a record.
func (x *index) judge(c *Claim, earlier []term) {
	decided := x.judgeRecords(c, earlier)
	if len(c.Reasons) > 0 {
		c.features[wrongValue] = 1
	}
	x.judgeWords(c, decided)
	if c.isAdvice {
		c.features[newWords], c.features[newShare], c.features[newRun] = 0, 0, 0
		return
	}
	if x.structured {
		x.judgeFlags(c)
		x.judgeSchedule(c)
	}
	closest := x.closest(c.words)
	c.features[scattered] = 1 - shared(c.words, closest.tokens)
	if c.admitsSilence {
		c.features[newWords], c.features[newShare], c.features[newRun] = 0, 0, 0
		return
	}
	x.judgeAgainst(c, closest)
	if c.Outcome == Contradicted || len(c.Reasons) > 0 || slices.Max(c.features[newNumber:]) > 0 || x.table.work <= 0 {
		return
	}
	switch unknown := math.Expm1(c.features[newWords]); {
	case c.By != "" && !closest.isProse && unknown < 2.5:
		c.Outcome = Supported
	case c.features[newShare] <= 0.2 && c.features[scattered] <= 0.3:
		c.Outcome, c.Source = Supported, closest.source
		if c.By != ByArithmetic {
			c.By = ByWords
		}
	}
}

// judgeAgainst compares a claim with the passage that it most resembles.
func (x *index) judgeAgainst(c *Claim, closest passage) {
	passage := closest.tokens
	// What the question supplied is no evidence against a value that the passage has in the same place.
	asked := func(t token) bool {
		return x.given[t.key] && !slices.ContainsFunc(passage, func(rival token) bool {
			return t.isValue() && rival.isValue() && !has(c.words, rival.key) && sameNeighbour(c.words, passage, t, rival)
		})
	}
	if !closest.isProse || c.By == ByArithmetic || c.isConverted {
		return
	}
	f, reason := conflict(c.words, passage, asked)
	if reason == "" {
		return
	}
	if c.features[f] = 1; differInScope(c.tokens, passage) {
		return
	}
	// It is suspect if it repeats most of the passage but for that one word, and contradicted if it repeats nearly all.
	repeats := shared(c.words, passage)*float64(len(c.words)) >= float64(len(c.words))-1.01 && len(c.words) >= 3
	covered := shared(content(passage), c.words)
	if repeats && (covered >= 0.5 || len(c.words) >= 4 && reason != saysOpposite) {
		isPlain := covered >= 0.74 || covered >= 0.5 && len(c.words) <= 6 && len(passage) <= maxFirmTerms/2
		isPlain = isPlain && !slices.ContainsFunc(slices.Concat(c.tokens, passage), func(t token) bool {
			return contrasts[t.lower] || t.pause && (f == reversed || t.lower == "and") || t.lower == "without"
		})
		c.doubt(doubt{reason: "the closest passage " + reason, certain: isPlain && !x.isEchoed(c, closest), source: closest.source, by: ByWords})
	}
}

// scoping words limit what a sentence holds for, or make a value relative.
var scoping = set(`if unless except only when until with without before after within over under above below more less fewer than
	each per total extra additional least most up both some all`)

// differInScope reports whether one of two sentences has a scoping word that the other lacks.
func differInScope(a, b []token) bool {
	lacks := func(sentence []token) func(token) bool {
		return func(t token) bool {
			return scoping[t.lower] && !slices.ContainsFunc(sentence, func(other token) bool { return other.lower == t.lower })
		}
	}
	return slices.ContainsFunc(a, lacks(b)) || slices.ContainsFunc(b, lacks(a))
}

// judgeWords counts the words that no source has, and doubts the names and values among them.
// The values of the decided terms are passed over.
func (x *index) judgeWords(c *Claim, decided []term) {
	var unknown, run, longest float64
	for i, t := range c.words {
		isDecided := slices.ContainsFunc(decided, func(d term) bool { return t.start >= d.start && t.start < d.end })
		if isDecided || x.knows(t) || x.table.described[concept(t.key)] {
			run = 0
			continue
		}
		unknown, run = unknown+1, run+1
		longest = max(longest, run)
		switch {
		case t.kind == spelled:
			c.features[newCount] = 1
		case t.isValue():
			c.features[newNumber] = 1
			c.doubt(doubt{reason: "no source has " + t.text})
		case t.name && !c.isTitle() || t.capital && t.text == strings.TrimRight(c.sentence, "."), !x.hasProse && c.opensWithName(t):
			if !x.explains(c, i) {
				c.features[newName] = 1
				c.doubt(doubt{reason: "no source has " + t.text})
			}
		}
	}
	c.features[newWords], c.features[newRun] = math.Log1p(unknown), math.Log1p(longest)
	c.features[newShare] = unknown / float64(len(c.words)+1)
}

var commonEnding = pattern(`(?:s|y|ing|ion|ment|age|ance|ence|ure|one|al|th)$`)

// opensWithName reports whether t starts the claim and is likely to be a name: it has a
// capital within it, or is followed by a verb in the past and does not end as nouns do.
func (c *Claim) opensWithName(t token) bool {
	if t.start > 0 || !t.capital || len(c.tokens) < 4 || c.isAdvice {
		return false
	}
	inner := t.text[1:]
	isMixed := inner != strings.ToLower(inner) && inner != strings.ToUpper(inner)
	return isMixed || strings.HasSuffix(c.tokens[1].lower, "ed") && !prepositions[c.tokens[2].lower] && !commonEnding().MatchString(t.lower)
}

// isTitle reports whether capitals are the claim's style, and so mark no names.
func (c *Claim) isTitle() bool {
	return len(c.words) > 2 && !strings.HasSuffix(c.sentence, ".") && !slices.ContainsFunc(c.words, func(t token) bool { return t.kind == word && !t.capital })
}

// shared returns the share of words that a passage has.
func shared(words, passage []token) float64 {
	count := 0.0
	for _, t := range words {
		if has(passage, t.key) {
			count++
		}
	}
	return count / float64(max(1, len(words)))
}

const saysOpposite = "says the opposite"

// conflict says how a passage that is otherwise the same as a claim differs from
// it: by a value, a name, a negation or an opposite. If the claim's own value or
// name was asked about, the two are about different things.
func conflict(words, passage []token, asked func(token) bool) (feature, string) {
	var extra []token
	agreeing, negations := 0, 0
	for _, t := range words {
		if match, ok := find(passage, t.key); !ok {
			extra = append(extra, t)
		} else if agreeing++; t.denied && !match.negated || match.denied && !t.negated {
			negations++
		}
	}
	if agreeing == 0 || len(extra) > 1+agreeing/3 {
		return 0, ""
	}
	if slices.ContainsFunc(extra, func(t token) bool { return (t.isValue() || t.capital) && asked(t) }) {
		return 0, ""
	}
	isNegated := func(t token) bool { return t.negated }
	opposed := negations > 0 && slices.ContainsFunc(words, isNegated) != slices.ContainsFunc(passage, isNegated)
	for _, t := range extra {
		for _, rival := range passage {
			switch {
			case rival.kind == filler || has(words, rival.key):
			case slices.Contains(opposites[t.key], rival.key):
				if t.negated != rival.negated {
					return 0, ""
				}
				return reversed, fmt.Sprintf("has %s, not %s", rival.text, t.text)
			case t.isValue() && rival.isValue() && (t.kind == clock) == (rival.kind == clock) && math.Abs(t.value-rival.value) >= t.tolerance(),
				t.capital && rival.capital && t.name == rival.name && t.lower[0] != rival.lower[0] &&
					slices.Contains(weekdays, t.lower) == slices.Contains(weekdays, rival.lower) && agreeing >= 2 && len(extra) == 1 && sameNeighbour(words, passage, t, rival):
				return swapped, fmt.Sprintf("has %s, not %s", rival.text, t.text)
			}
		}
	}
	if opposed && len(extra) <= agreeing/4 {
		return reversed, saysOpposite
	}
	return 0, ""
}

// sameNeighbour reports whether a and b stand next to the same word in their sentences.
func sameNeighbour(as, bs []token, a, b token) bool {
	bs = content(bs)
	i, j := slices.Index(as, a), slices.Index(bs, b)
	if !a.name && !a.isValue() && (i+1 == len(as) || !strings.HasSuffix(as[i+1].lower, "ed")) {
		return false // a capital that opens a sentence is taken for a name only before a verb
	}
	return j >= 0 && (i > 0 && j > 0 && as[i-1].key == bs[j-1].key || i+1 < len(as) && j+1 < len(bs) && as[i+1].key == bs[j+1].key)
}

package grounding

import (
	"fmt"
	"maps"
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
	featureCount
)

// A Claim is one sentence of an answer, or one value of a JSON answer.
type Claim struct {
	Text string
	// Reasons say what the sources lack or contradict.
	Reasons []string

	tokens, words []token
	admitsSilence bool
	features      [featureCount]float64
}

func (c *Claim) add(f feature, reason string) {
	if c.features[f] = 1; len(c.Reasons) < 5 && !slices.Contains(c.Reasons, reason) {
		c.Reasons = append(c.Reasons, reason)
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

func claimsOf(answer string) []*Claim {
	var claims []*Claim
	add := func(label, text string) {
		for sentence := range sentences(text) {
			for tokens := range slices.Chunk(tokenize(sentence), maxPassage) {
				c := &Claim{Text: label + sentence, tokens: tokens, words: content(tokens)}
				c.admitsSilence = slices.ContainsFunc(tokens, func(t token) bool { return t.negated && unknowing[t.key] })
				// A question or a heading asserts nothing.
				if len(c.words) > 0 && !strings.HasSuffix(sentence, "?") && !strings.HasSuffix(strings.TrimRight(sentence, "*"), ":") {
					claims = append(claims, c)
				}
			}
		}
	}
	if value, ok := parseJSON(answer); ok {
		eachLeaf("", value, add)
	} else {
		add("", answer)
	}
	return claims
}

func eachLeaf(label string, value any, visit func(label, text string)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachLeaf(key+": ", value[key], visit)
		}
	case []any:
		for _, item := range value {
			eachLeaf(label, item, visit)
		}
	case nil, bool:
	default:
		visit(label, fmt.Sprint(value))
	}
}

// judge sets a claim's features.
func (x *index) judge(c *Claim) {
	x.judgeWords(c)
	if x.structured {
		x.judgeFlags(c)
		x.judgeSchedule(c)
	}
	passage := x.closest(c.words)
	c.features[scattered] = 1 - shared(c.words, passage)
	if c.admitsSilence {
		c.features[newWords], c.features[newShare], c.features[newRun] = 0, 0, 0
		return
	}
	// What the question supplied is no evidence against a value that the passage has in the same place.
	asked := func(t token) bool {
		return x.given[t.key] && !slices.ContainsFunc(passage, func(rival token) bool {
			return t.isValue() && rival.isValue() && !has(c.words, rival.key) && sameNeighbour(c.words, passage, t, rival)
		})
	}
	if f, reason := conflict(c.words, passage, asked); reason != "" && (reason != saysOpposite || !x.structured) {
		c.add(f, "the closest passage "+reason)
	}
}

func (x *index) judgeWords(c *Claim) {
	var unknown, run, longest float64
	for _, t := range c.words {
		if x.knows(t) {
			run = 0
			continue
		}
		unknown, run = unknown+1, run+1
		longest = max(longest, run)
		switch {
		case t.kind == spelled:
			c.add(newCount, "no source has "+t.text)
		case t.isValue():
			c.add(newNumber, "no source has "+t.text)
		case t.name && !c.isTitle() || t.capital && t.text == strings.TrimRight(c.Text, "."):
			c.add(newName, "no source has "+t.text)
		}
	}
	c.features[newWords], c.features[newRun] = math.Log1p(unknown), math.Log1p(longest)
	c.features[newShare] = unknown / float64(len(c.words)+1)
}

// isTitle reports whether capitals are the claim's style, and so mark no names.
func (c *Claim) isTitle() bool {
	return len(c.words) > 2 && !strings.HasSuffix(c.Text, ".") && !slices.ContainsFunc(c.words, func(t token) bool { return t.kind == word && !t.capital })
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
				t.capital && rival.capital && t.name == rival.name && agreeing >= 2 && len(extra) == 1 && sameNeighbour(words, passage, t, rival):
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

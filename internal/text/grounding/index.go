package grounding

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// An index holds what a set of sources says.
type index struct {
	sources []Source
	// adding is the source that is being read.
	adding   int
	passages []passage
	// places lists the passages that have a key.
	places map[string][]int
	// prose holds the keys of the passages that are sentences, and not records.
	prose    map[string]bool
	hasProse bool
	// given holds keys that an answer may use though no passage has them.
	given map[string]bool
	// initials holds short forms such as "CA", by their first letter.
	initials map[byte][]byte
	values   []float64

	structure
	table *table
	votes []int
	// worked holds the quantities that the answer has worked out rightly so far.
	worked []*value

	// These are made when they are first needed.
	givenValues   func() []*value
	askedTerms    func() []term
	foldedSources func() string
}

// A passage is a sentence or a record.
type passage struct {
	tokens  []token
	source  int
	isProse bool
}

// newIndex reads the sources. The first of given is the question.
func newIndex(sources []Source, given []string) *index {
	x := &index{
		sources: sources, places: make(map[string][]int, 512), prose: map[string]bool{}, given: map[string]bool{},
		initials: map[byte][]byte{}, table: newTable(),
	}
	question := slices.Concat(given, []string{""})[0]
	for i, source := range sources {
		x.adding = i
		text, data, ok := structureOf(source.Text)
		if x.addText(text); ok {
			x.addJSON(data)
			x.table.add(i, data, source.Args)
		}
		given = append(slices.Clip(given), source.Args)
	}
	for _, text := range given {
		for _, t := range tokenize(text) {
			x.given[t.key] = true
		}
	}
	x.givenValues = sync.OnceValue(func() []*value { return valuesIn(strings.Join(given, "\n")) })
	x.askedTerms = sync.OnceValue(func() []term {
		question = question[:min(len(question), maxSentence)]
		return termsOf(question, tokenize(question), valuesIn(question))
	})
	x.foldedSources = sync.OnceValue(func() string {
		all := slices.Clone(given)
		for _, source := range sources {
			all = append(all, source.Text)
		}
		return fold(strings.Join(all, ""))
	})
	slices.Sort(x.values)
	x.settleFields()
	x.votes = make([]int, len(x.passages))
	return x
}

func (x *index) addText(text string) {
	for sentence := range sentences(text) {
		tokens := tokenize(sentence)
		x.addPassage(tokens, true)
		if slices.ContainsFunc(tokens, token.isValue) {
			x.table.addSentence(x.adding, sentence)
		}
	}
}

// maxPassage is in tokens.
const maxPassage = 300

func (x *index) addPassage(tokens []token, isProse bool) {
	for chunk := range slices.Chunk(tokens, maxPassage) {
		id := len(x.passages)
		x.passages = append(x.passages, passage{chunk, x.adding, isProse})
		x.hasProse = x.hasProse || isProse
		for _, t := range chunk {
			if t.lower == "one" {
				x.given["1"] = true
			}
			if len(t.text) == 2 && t.text[0]-'A' < 26 && t.text[1]-'A' < 26 && !slices.Contains(x.initials[t.text[0]], t.text[1]|0x20) {
				x.initials[t.text[0]] = append(x.initials[t.text[0]], t.text[1]|0x20)
			}
			if t.kind == filler {
				continue
			}
			if isProse {
				x.prose[t.key] = true
			}
			if places := x.places[t.key]; len(places) == 0 || places[len(places)-1] != id {
				x.places[t.key] = append(places, id)
			}
			if t.kind == number || t.kind == spelled {
				x.values = append(x.values, t.value)
			}
		}
	}
}

// knows reports whether the sources have a token in some spelling.
func (x *index) knows(t token) bool {
	if x.places[t.key] != nil || x.given[t.key] {
		return true
	}
	switch t.kind {
	case number:
		return x.hasNear(t.value, t.tolerance()) || t.value <= 24 && x.places[t.key+":0"] != nil
	case clock:
		hour, onTheHour := strings.CutSuffix(t.key, ":0")
		return onTheHour && x.places[hour] != nil
	default:
		return t.name && slices.ContainsFunc(x.initials[t.text[0]], func(b byte) bool { return len(t.text) > 5 && strings.IndexByte(t.text[1:], b) >= 0 })
	}
}

// tolerance is how far a source's value may lie from a number that rounds it.
func (t token) tolerance() float64 {
	if t.kind != number {
		return 0
	}
	if isYear := t.value >= 1900 && t.value <= 2100; t.hedged && !isYear {
		return t.value / 10
	}
	digits, scale, scaled := strings.Cut(t.text, " ")
	_, decimals, hasDecimals := strings.Cut(digits, ".")
	if !scaled && !hasDecimals {
		return 0
	}
	return 0.5 * math.Pow10(-len(decimals)) * max(1, scales[strings.ToLower(scale)])
}

func (x *index) hasNear(value, tolerance float64) bool {
	i, _ := slices.BinarySearch(x.values, value-tolerance)
	return tolerance > 0 && i < len(x.values) && x.values[i] <= value+tolerance
}

// maxPlaces keeps the work linear: a key that is everywhere says little about where a claim comes from.
const maxPlaces = 300

// closest returns the passage that shares most keys with tokens. It is empty if none shares any.
func (x *index) closest(tokens []token) passage {
	var voted []int
	best := -1
	for _, t := range tokens {
		places := x.places[t.key]
		for _, id := range places[:min(len(places), maxPlaces)] {
			if x.votes[id]++; x.votes[id] == 1 {
				voted = append(voted, id)
			}
			if best < 0 || x.votes[id] > x.votes[best] {
				best = id
			}
		}
	}
	for _, id := range voted {
		x.votes[id] = 0
	}
	if best < 0 {
		return passage{source: -1}
	}
	return x.passages[best]
}

// isEchoed reports whether another passage than the closest has as much of a claim, so that either may be meant.
func (x *index) isEchoed(c *Claim, closest passage) bool {
	least := shared(c.words, closest.tokens) - 1.01/float64(len(c.words))
	for _, t := range c.words {
		places := x.places[t.key]
		for _, id := range places[:min(len(places), maxPlaces)] {
			other := x.passages[id].tokens
			if &other[0] != &closest.tokens[0] && shared(c.words, other) >= least && (!has(closest.tokens, t.key) || shared(c.words, other) == 1) {
				return true
			}
		}
	}
	return false
}

// explains reports whether the capital of word i of a claim, which no source has, is no sign of a made-up name.
func (x *index) explains(c *Claim, i int) bool {
	t := c.words[i]
	if slices.Contains(weekdays, strings.TrimSuffix(t.lower, "s")) {
		return len(x.schedule) > 0
	}
	if t.text == strings.ToUpper(t.text) && x.spells(t.lower) {
		return true
	}
	// It may be another form of a word, as "Mexican" is of "Mexico", or two words joined.
	return len(t.lower) >= 5 && x.table.spend(len(x.foldedSources())/32) && strings.Contains(x.foldedSources(), t.lower[:max(5, len(t.lower)-3)])
}

func find(tokens []token, key string) (token, bool) {
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.key == key }); i >= 0 {
		return tokens[i], true
	}
	return token{}, false
}

func has(tokens []token, key string) bool {
	_, ok := find(tokens, key)
	return ok
}

// spells reports whether a passage has words with capitals in a row whose first letters are those of an acronym.
func (x *index) spells(acronym string) bool {
	for _, p := range x.passages {
		matched := 0
		for _, t := range p.tokens {
			switch {
			case t.capital && t.lower != "" && t.lower[0] == acronym[matched]:
				if matched++; matched == len(acronym) {
					return true
				}
			case t.kind != filler:
				matched = 0
			}
		}
		if !x.table.spend(len(p.tokens)) {
			break
		}
	}
	return false
}

package grounding

import (
	"math"
	"slices"
	"strings"
)

// An index holds what a set of sources says.
type index struct {
	passages [][]token
	// places lists the passages that have a key.
	places map[string][]int
	// given holds keys that an answer may use though no passage has them.
	given map[string]bool
	// initials holds short forms such as "CA", by their first letter.
	initials map[byte][]byte
	values   []float64

	structure
	votes []int
}

func newIndex(sources, given []string) *index {
	x := &index{places: make(map[string][]int, 512), given: map[string]bool{}, initials: map[byte][]byte{}}
	for _, source := range sources {
		if value, ok := parseJSON(source); ok {
			x.addJSON(value)
		} else {
			x.addText(source)
		}
	}
	for _, text := range given {
		for _, t := range tokenize(text) {
			x.given[t.key] = true
		}
	}
	slices.Sort(x.values)
	x.settleFields()
	x.votes = make([]int, len(x.passages))
	return x
}

func (x *index) addText(text string) {
	for sentence := range sentences(text) {
		x.addPassage(tokenize(sentence))
	}
}

// maxPassage is in tokens.
const maxPassage = 300

func (x *index) addPassage(tokens []token) {
	for passage := range slices.Chunk(tokens, maxPassage) {
		id := len(x.passages)
		x.passages = append(x.passages, passage)
		for _, t := range passage {
			if t.lower == "one" {
				x.given["1"] = true
			}
			if len(t.text) == 2 && t.text[0]-'A' < 26 && t.text[1]-'A' < 26 && !slices.Contains(x.initials[t.text[0]], t.text[1]|0x20) {
				x.initials[t.text[0]] = append(x.initials[t.text[0]], t.text[1]|0x20)
			}
			if t.kind == filler {
				continue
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

// closest returns the passage that shares most keys with tokens, or nil.
func (x *index) closest(tokens []token) []token {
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
		return nil
	}
	return x.passages[best]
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

package grounding

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A structure is what JSON sources say beyond their words.
type structure struct {
	structured bool
	// flags holds the fields that are true, false or null, by their last word.
	flags map[string][]*flag
	// names holds the words of each field's name, and namesWith counts the names that have a word.
	names     map[string][]token
	namesWith map[string]int
	// inValues holds the keys of words in text values.
	inValues map[string]bool
	// schedule holds the times that each day of the week has.
	schedule map[int][]token
}

type truth uint8

const (
	unknown truth = iota
	yes
	no
	mixed // records disagree, so a mention proves nothing
)

var truthWords = map[string]truth{"yes": yes, "true": yes, "no": no, "false": no}

type flag struct {
	name          string
	words, parent []token
	truth         truth
}

// spaceCamelCase gives "outdoor seating" for outdoorSeating.
func spaceCamelCase(key string) string {
	var spaced []byte
	for i := range len(key) {
		if i > 0 && key[i]-'A' < 26 && key[i-1]-'a' < 26 {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, key[i])
	}
	return strings.ToLower(string(spaced))
}

func (x *index) addJSON(value any) {
	if !x.structured {
		x.structure = structure{true, map[string][]*flag{}, map[string][]token{}, map[string]int{}, map[string]bool{}, map[int][]token{}}
	}
	x.addPassage(x.addValue("", nil, value), false)
}

func (x *index) addKey(key string) []token {
	words, seen := x.names[key]
	if !seen {
		words = slices.Clip(tokenize(spaceCamelCase(key)))
		x.names[key] = words
		for _, w := range words {
			x.namesWith[w.key]++
		}
		if n := len(words); n > 1 { // TakeOut is also written as one word
			x.given[stem(words[n-2].lower+words[n-1].lower)] = true
		}
	}
	return words
}

// longValue is the length from which a value is prose, not part of its record.
const longValue = 100

// addValue returns the tokens that belong to the record around the value.
func (x *index) addValue(key string, parent []token, value any) []token {
	words := x.addKey(key)
	switch value := value.(type) {
	case map[string]any:
		record := [][]token{words}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			record = append(record, x.addValue(name, words, value[name]))
		}
		x.addPassage(slices.Concat(record...), false)
		return nil
	case []any:
		x.given[strconv.Itoa(len(value))] = true
		for _, item := range value {
			words = append(words, x.addValue("", nil, item)...)
		}
		if len(words) > maxPassage {
			x.addPassage(words, false)
			return nil
		}
	case nil:
		x.addFlag(key, words, parent, unknown)
	case bool:
		x.addFlag(key, words, parent, truthWords[strconv.FormatBool(value)])
	case json.Number:
		words = append(words, tokenize(value.String())...)
	case string:
		if t, ok := truthWords[strings.ToLower(value[:min(len(value), 6)])]; ok {
			x.addFlag(key, words, parent, t)
			break
		}
		tokens := tokenize(value)
		for _, t := range tokens {
			x.inValues[t.key] = true
		}
		if day := slices.Index(weekdays, strings.ToLower(key)); day >= 0 {
			x.given["7"] = true
			x.schedule[day] = slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.kind != clock })
		}
		if len(value) < longValue {
			return append(words, tokens...)
		}
		x.addText(value)
	}
	return words
}

const maxFlagsPerWord = 50

func (x *index) addFlag(name string, words, parent []token, t truth) {
	if n := len(words); n > 1 && (words[n-1].kind == filler || len(words[n-1].lower) <= 2) {
		joined := words[n-2].lower + words[n-1].lower
		words = append(slices.Clone(words[:n-2]), token{kind: word, key: stem(joined)})
	}
	if words = content(words); len(words) == 0 {
		return
	}
	head := words[len(words)-1].key
	for _, earlier := range x.flags[head] {
		if earlier.name == name {
			if earlier.truth != t {
				earlier.truth = mixed
			}
			return
		}
	}
	if len(x.flags[head]) < maxFlagsPerWord {
		x.flags[head] = append(x.flags[head], &flag{name, words, content(parent), t})
	}
}

// settleFields drops from each name the words that many names share, such as a prefix.
func (x *index) settleFields() {
	for _, flags := range x.flags {
		for _, f := range flags {
			head := f.words[len(f.words)-1]
			f.words = append(slices.DeleteFunc(f.words[:len(f.words)-1], func(t token) bool { return x.namesWith[t.key] > 1 }), head)
		}
	}
}

// judgeFlags compares a claim with the true, false and null fields that it names.
func (x *index) judgeFlags(c *Claim) {
	for _, t := range c.words {
		for _, f := range x.flags[t.key] {
			named := !slices.ContainsFunc(f.words, func(w token) bool { return !has(c.words, w.key) })
			// A word that the prose uses too may not mean the field.
			certain := !x.inValues[t.key] || len(f.words) > 1 && named
			switch {
			case f.truth == mixed || !named && x.inValues[t.key] || t.name && x.inValues[t.key]:
			case recordsEvent(f.name) && c.isProspect(t):
			case f.truth == unknown && certain && !c.admitsSilence:
				c.features[emptyField] = 1
			case f.truth == unknown || (f.truth == no) == t.negated:
			case certain || len(f.parent) > 0 && has(c.words, f.parent[len(f.parent)-1].key):
				c.features[contraryField] = 1
			default:
				c.features[doubtfulField] = 1
			}
		}
	}
}

// judgeSchedule compares the days and times of a claim with fields named after days.
func (x *index) judgeSchedule(c *Claim) {
	times := 0
	for _, t := range c.words {
		if t.kind == clock {
			times++
		}
	}
	excepts := slices.ContainsFunc(c.tokens, func(t token) bool { return t.negated || t.lower == "closed" || t.lower == "except" })
	if len(x.schedule) == 0 || excepts || times == 0 && !has(c.words, "open") {
		return
	}
	for _, day := range daysNamed(c.tokens) {
		hours, listed := x.schedule[day]
		if !listed || times >= 2 && slices.ContainsFunc(hours, func(t token) bool { return !slices.ContainsFunc(c.words, t.sameTime) }) {
			c.features[wrongSchedule] = 1
			c.doubt(doubt{reason: "the field " + weekdays[day] + " says otherwise"})
			return
		}
	}
}

func daysNamed(tokens []token) []int {
	var days []int
	previous, previousAt := -1, 0
	for i, t := range tokens {
		day := slices.Index(weekdays, strings.TrimSuffix(t.lower, "s"))
		switch {
		case t.lower == "daily" || t.lower == "week" && i >= 3 && tokens[i-3].value == 7 || t.lower == "day" && i > 0 && tokens[i-1].lower == "every":
			days = append(days, 0, 1, 2, 3, 4, 5, 6)
		case t.lower == "weekdays":
			days = append(days, 0, 1, 2, 3, 4)
		case t.lower == "weekends":
			days = append(days, 5, 6)
		case day >= 0:
			if previous >= 0 && (i == previousAt+1 && !t.pause || i == previousAt+2 && (tokens[i-1].lower == "to" || tokens[i-1].lower == "through")) {
				for between := previous; between != day; between = (between + 1) % 7 {
					days = append(days, between)
				}
			}
			days, previous, previousAt = append(days, day), day, i
		}
	}
	return days
}

package grounding

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	filler kind = iota
	word
	number
	spelled // a number in words, which is often a count that the writer made
	clock
)

// A token is a word or a value. Two spellings of one thing have the same key.
type token struct {
	text, lower, key string
	kind             kind
	value            float64
	// half is 'a' or 'p' for a time that is known to be before or after noon.
	half byte
	// name is set for a capital that the start of a sentence does not explain.
	name, capital bool
	// denied marks the first word that a negation covers.
	negated, denied bool
	hedged          bool
	// pause is set if a comma or the like comes before it.
	pause bool
	// start and end are its place in the text.
	start, end int
}

func (t token) isValue() bool { return t.kind >= number }

func isDigit(b byte) bool { return b-'0' < 10 }

func tokenize(text string) []token {
	tokens := make([]token, 0, len(text)/5+1)
	opening, pause := true, false
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		count := len(tokens)
		switch {
		case isDigit(text[i]):
			tokens, size = appendNumber(tokens, text[i:])
		case unicode.IsLetter(r):
			size = wordLength(text[i:])
			tokens = appendWord(tokens, text[i:i+size], opening)
		default:
			opening = opening || strings.ContainsRune(`:"“(|`, r)
			pause = pause || r == ',' || r == ';'
		}
		if len(tokens) > count {
			tokens[count].pause, opening, pause = pause, false, false
		}
		for j := count; j < len(tokens); j++ {
			tokens[j].start, tokens[j].end = i, i+size
		}
		i += size
	}
	markNegation(tokens)
	return tokens
}

func wordLength(text string) int {
	for i, r := range text {
		if r >= 0x2E80 && unicode.IsLetter(r) && i == 0 { // these scripts have no spaces
			return utf8.RuneLen(r)
		}
		if (r == '\'' || r == '’') && i > 0 {
			if next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):]); unicode.IsLetter(next) {
				continue
			}
		}
		if !unicode.IsLetter(r) && !unicode.IsMark(r) || r >= 0x2E80 && i > 0 {
			return i
		}
	}
	return len(text)
}

func appendWord(tokens []token, text string, opening bool) []token {
	lower := strings.ToLower(text)
	if i := strings.IndexAny(lower, "'’"); i >= 0 {
		if lower[i-1] == 'n' && strings.HasSuffix(lower, "t") && len(lower)-i <= 4 {
			return append(tokens, token{lower: lower[:i-1]}, token{text: text, lower: "not"})
		}
		if len(lower)-i <= 5 {
			lower = lower[:i]
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	t := token{text: text, lower: lower, capital: unicode.IsUpper(first)}
	t.name = t.capital && !opening && len(text) > 2 && !units[lower]
	var last *token
	if len(tokens) > 0 {
		last = &tokens[len(tokens)-1]
	}
	if functionWords[lower] && (lower != "may" || !t.name) {
		return append(tokens, t)
	}
	value, isNumber := numberWords[lower]
	switch {
	case last != nil && (last.kind == number || last.kind == spelled) && scales[lower] > 0 && len(last.text) < 40:
		last.text += " " + text
		last.setValue(last.value * scales[lower])
		return tokens
	case isNumber && last != nil && last.kind == spelled && last.value >= 20 && value < 10:
		last.text += " " + text
		last.setValue(last.value + value)
		return tokens
	case isNumber:
		t.kind = spelled
		t.setValue(value)
	case lower == "noon":
		t.setClock(12, 0)
	case lower == "midnight":
		t.setClock(0, 0)
	case negations[lower] || len(lower) == 1:
	default:
		if t.capital && len(lower) <= 4 && len(lower) >= 3 {
			if i := slices.IndexFunc(months, func(m string) bool { return strings.HasPrefix(m, lower) }); i >= 0 {
				lower = months[i]
			}
		}
		t.kind, t.key = word, stem(lower)
	}
	return append(tokens, t)
}

func (t *token) setValue(value float64) {
	t.value, t.key = value, strconv.FormatFloat(value, 'g', 15, 64)
}

// setClock keeps to a twelve-hour face, since "9:00" may mean the evening.
func (t *token) setClock(hour, minute int) {
	t.kind, t.key = clock, strconv.Itoa(hour%12)+":"+strconv.Itoa(minute)
	if hour > 12 && hour < 24 {
		t.half = 'p'
	}
}

func (t token) sameTime(other token) bool {
	return t.key == other.key && (t.half == 0 || other.half == 0 || t.half == other.half)
}

func digitsAt(text string, i int) int {
	end := i
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return end - i
}

// appendNumber reads the number, date or time at the start of text.
func appendNumber(tokens []token, text string) (_ []token, size int) {
	size = digitsAt(text, 0)
	followedBy := func(separator byte) int {
		if size < len(text) && text[size] == separator {
			return digitsAt(text, size+1)
		}
		return 0
	}
	whole, _ := strconv.Atoi(text[:size]) // only small values are used
	if size == 4 && followedBy('-') == 2 && len(text) >= 10 && text[7] == '-' && digitsAt(text, 8) == 2 {
		if month, _ := strconv.Atoi(text[5:7]); month >= 1 && month <= 12 {
			day, _ := strconv.Atoi(text[8:10])
			date := []token{{text: text[:10], kind: number}, {text: text[:10], kind: word, key: stem(months[month-1]), name: true}, {text: text[:10], kind: number}}
			date[0].setValue(float64(whole))
			date[2].setValue(float64(day))
			return append(tokens, date...), 10
		}
	}
	t := token{kind: number}
	if n := followedBy(':'); size <= 2 && whole <= 24 && n >= 1 && n <= 2 {
		minute, _ := strconv.Atoi(text[size+1 : size+1+n])
		if size += 1 + n; followedBy(':') == 2 {
			size += 3
		}
		t.setClock(whole, minute)
	}
	if n := meridiem(text[size:]); n > 0 && whole <= 24 {
		if size += n; t.kind != clock {
			t.setClock(whole, 0)
		}
		t.half = strings.TrimPrefix(text[size-n:], " ")[0] | 0x20
	}
	if t.kind == clock {
		t.text = text[:size]
		return append(tokens, t), size
	}
	for followedBy(',') == 3 {
		size += 4
	}
	if n := followedBy('.'); n > 0 {
		size += 1 + n
	}
	digits := strings.ReplaceAll(text[:size], ",", "")
	value, _ := strconv.ParseFloat(digits, 64) // too large is infinite
	if t.setValue(value); len(digits) > 15 && !strings.Contains(digits, ".") {
		t.key = digits // an identifier, whose every digit counts
	}
	if end := size + wordLength(text[size:]); slices.Contains([]string{"st", "nd", "rd", "th", "s"}, text[size:end]) {
		size = end
	}
	t.text = text[:size]
	if len(tokens) > 0 {
		before := tokens[len(tokens)-1]
		t.hedged = hedges[before.lower]
		if before.lower == "page" || value < 100 && (references[before.lower] || before.lower == "and" && len(tokens) > 1 && tokens[len(tokens)-2].lower == "#") {
			t = token{lower: "#"}
		}
	}
	return append(tokens, t), size
}

func meridiem(text string) int {
	rest := strings.TrimPrefix(text, " ")
	for _, mark := range []string{"am", "pm", "a.m", "p.m"} {
		if len(rest) >= len(mark) && strings.EqualFold(rest[:len(mark)], mark) && wordLength(rest[len(mark):]) == 0 {
			return len(text) - len(rest) + len(mark)
		}
	}
	return 0
}

// markNegation marks from a negation to the end of its clause, and the subject too
// where the clause is like "parking is not offered".
func markNegation(tokens []token) {
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.kind == filler && negations[t.lower] }) {
		return
	}
	clause, negated, denied := 0, false, false
	for i := range tokens {
		t := &tokens[i]
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1].lower
		}
		isWhole := func() bool {
			return slices.ContainsFunc(tokens[max(clause, i-20):i], func(t token) bool { return copulas[t.lower] })
		}
		switch {
		case contrasts[t.lower], t.pause && subjects[t.lower], t.lower == "and" && (functionWords[next] || t.pause && !negated && isWhole()):
			clause, negated = i, false
		case negations[t.lower] && next != "only" && next != "just":
			negated = true
			if i > 0 && copulas[tokens[i-1].lower] && t.lower != "no" {
				for j := max(clause, i-20); j < i; j++ {
					tokens[j].negated = true
				}
			}
		}
		t.negated = negated
		if !negated {
			denied = false
		} else if t.kind != filler && !denied {
			t.denied, denied = true, true
		}
	}
}

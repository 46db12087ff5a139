package verbatim

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A span is the position of a word in a text.
type span struct{ start, end int }

// words yields the words of a text. A word keeps its inner punctuation, so that an
// address, a path, a date or a signed number is one word. In a script that is written
// without spaces, each character is a word.
func words(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := 0
		flush := func(end int) bool {
			word := trim(text, span{start, end})
			return word.start == word.end || yield(word)
		}
		for i, r := range text {
			alone := isUnspaced(r)
			if !alone && !separates(text, i, r) {
				continue
			}
			next := i + utf8.RuneLen(r)
			if !flush(i) || alone && !yield(span{i, next}) {
				return
			}
			start = next
		}
		flush(len(text))
	}
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// separates reports whether the character r, at position i, lies between words.
func separates(text string, i int, r rune) bool {
	switch r {
	case ',', '\'', '’':
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		rest := text[i+utf8.RuneLen(r):]
		after, size := utf8.DecodeRuneInString(rest)
		if r == ',' {
			return !unicode.IsDigit(before) || !unicode.IsDigit(after)
		}
		following, _ := utf8.DecodeRuneInString(rest[size:])
		possessive := after == 's' && (len(rest) == size || following != '@' && !isAlphanumeric(following))
		return possessive || !isAlphanumeric(before) || !isAlphanumeric(after)
	case '"', '`', '(', ')', '[', ']', '{', '}', '<', '>', ';', '|', '$':
		return true
	case '–', '‐', '‑', utf8.RuneError: // dashes join the parts of dates and ranges
		return false
	}
	if r < utf8.RuneSelf {
		return r <= ' '
	}
	return unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.Is(unicode.Sc, r)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// trim removes what marks a word up, or ends its sentence.
func trim(text string, word span) span {
	rest := strings.TrimLeft(text[word.start:word.end], "*#@")
	word.start = word.end - len(rest)
	word.end = word.start + len(strings.TrimRight(rest, ".:!?*"))
	return word
}

// runOn matches an address that the next sentence follows without a space.
var runOn = regexp.MustCompile(`^\S+\.[a-z]{2,}\.[A-Z][a-z]{2,}$`)

// beforeRunOnSentence returns the address in a word such as example.com.Then, if more words follow.
func beforeRunOnSentence(text string, w span) (span, bool) {
	word := text[w.start:w.end]
	if strings.Count(word, ".") < 2 || !strings.HasPrefix(text[w.end:], " ") || !runOn.MatchString(word) {
		return w, false
	}
	return span{w.start, w.start + strings.LastIndexByte(word, '.')}, true
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// decimal returns the shortest spelling of a number such as 1,200.50, or "" if word is not a number.
func decimal(word string) string {
	unsigned := strings.TrimPrefix(word, "-")
	if unsigned == "" || !isDigits(unsigned[:1]) {
		return ""
	}
	if isDigits(unsigned) && unsigned[0] != '0' {
		return word
	}
	whole, fraction, hasFraction := strings.Cut(unsigned, ".")
	groups := strings.Split(whole, ",")
	for i, group := range groups {
		if !isDigits(group) || i > 0 && len(group) != 3 || len(groups) > 1 && len(group) > 3 {
			return ""
		}
	}
	if hasFraction && !isDigits(fraction) || len(whole) > 1 && whole[0] == '0' {
		return ""
	}
	number := word[:len(word)-len(unsigned)] + strings.Join(groups, "")
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		number += "." + fraction
	}
	return number
}

// neighbourBytes is how far from a number the rest of its date or group is looked for.
const neighbourBytes = 24

// continuesBefore reports whether the word at w is a number that belongs to what stands
// before it: a month, another group of digits, or a sign.
func continuesBefore(text string, w span) bool {
	word := text[w.start:w.end]
	if decimal(word) == "" && !isDigits(word) {
		return false
	}
	before := text[max(0, w.start-neighbourBytes):w.start]
	if last, size := utf8.DecodeLastRuneInString(before); unicode.Is(unicode.Sc, last) {
		return strings.HasSuffix(before[:len(before)-size], "-")
	}
	before, spaced := cutGap(before, strings.CutSuffix)
	if !spaced {
		return false
	}
	if day, ok := strings.CutSuffix(before, ","); ok { // as in May 13, 2024
		day = strings.TrimRight(strings.TrimRight(day, "stndrh"), "0123456789")
		return len(word) == 4 && isMonth(lastField(strings.TrimSpace(day)))
	}
	neighbour := lastField(before)
	return isMonth(neighbour) || isDigits(strings.Trim(neighbour, "+()"))
}

// continuesAfter is continuesBefore for what follows the word.
func continuesAfter(text string, w span) bool {
	word := text[w.start:w.end]
	if decimal(word) == "" && !isDigits(strings.TrimPrefix(word, "+")) {
		return false
	}
	after := text[w.end:min(len(text), w.end+neighbourBytes)]
	if next, _ := utf8.DecodeRuneInString(after); strings.ContainsRune("年月日", next) {
		return true
	}
	after, spaced := cutGap(strings.TrimPrefix(strings.TrimPrefix(after, ")"), "."), strings.CutPrefix)
	if !spaced {
		return false
	}
	neighbour, _, _ := strings.Cut(strings.TrimPrefix(after, "of "), " ")
	neighbour, _, _ = strings.Cut(neighbour, "\n")
	neighbour = strings.TrimRight(neighbour, ".,;:!?)\"'")
	endsSentence := text[w.end] == '.'
	return isMonth(neighbour) || !endsSentence && isDigits(strings.ReplaceAll(neighbour, "-", ""))
}

// cutGap removes one space of a kind that groups digits.
func cutGap(text string, cut func(text, gap string) (string, bool)) (string, bool) {
	for _, gap := range []string{" ", "\u00a0", "\u202f"} {
		if rest, ok := cut(text, gap); ok {
			return rest, true
		}
	}
	return text, false
}

func lastField(text string) string { return text[strings.LastIndexAny(text, " \t\n\"'")+1:] }

var months = strings.Fields("january february march april may june july august september october november december")

func isMonth(word string) bool {
	word = strings.ToLower(strings.Trim(word, ".("))
	for _, month := range months {
		if word == month || word == month[:3] {
			return true
		}
	}
	return word == "sept"
}

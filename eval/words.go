package eval

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// unspaced lists the scripts in which a word has no space around it. Korean is
	// among them because its particles are joined to the word.
	unspaced = `\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}`
	// letter matches a letter or an accent of any other script.
	letter        = `[^\P{L}` + unspaced + `]|[^\P{M}` + unspaced + `\x{FE00}-\x{FE0F}]`
	wordCharacter = `(?:` + letter + `|\pN)`
)

var (
	// word also matches v1.2, snake_case, can't, non-valid, and codes such as 4e5 or 7f3a.
	word = regexp.MustCompile(`^(?:(?:non|not|un|anti|semi|pseudo)[-‐](?:` + letter + `)|` + letter + `|\d+(?:` + letter + `)+(?:\d\.)*\d)(?:n't|(?:\d\.)+\d|_*` + wordCharacter + `)*`)
	// number also matches a time such as 4:30, a fraction such as 3/4 and a power such as 10^4.
	number = regexp.MustCompile(`^(?:\d+(?::\d\d)+|\d+(?:[/⁄]\d+)+|\pN+(?:[.,]\pN+)*(?:\^[-−]?\d+)?)`)
	// wordSuffix makes another word of one such as C, and numberSuffix another amount of a number.
	wordSuffix   = regexp.MustCompile(`^(\+\+|#)(?:\PL|$)`)
	numberSuffix = regexp.MustCompile(`^(k|m|mn|b|bn)(?:[^\pL\pN/]|$)`)
	// spaced matches a number with spaces between its thousands, and what precedes it.
	spaced = regexp.MustCompile(`(?:^|[^\pL\d.,:/])[1-9]\d{0,2}(?: \d{3}\b)+`)
	// numberStart matches a sign, a currency symbol and a bare decimal point before a digit.
	numberStart = regexp.MustCompile(`^([-−–]?)(\p{Sc}?)(\.?)\d`)

	grouped          = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	decimal          = regexp.MustCompile(`^\d+\.\d+$`)
	groupedWithPoint = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
)

// tokens is a text split into words, numbers and other characters, with a NUL
// around each. Letter case, spacing and the encoding of accents are gone.
type tokens string

// has reports whether the text contains part as whole words and whole numbers.
func (t tokens) has(part string) bool {
	return strings.Contains(string(t), string(tokenize(part)))
}

func tokenize(text string) tokens {
	text = strings.ToLower(norm.NFKC.String(text))
	text = strings.ReplaceAll(text, "’", "'")
	text = spaced.ReplaceAllStringFunc(text, func(match string) string {
		return match[:1] + strings.ReplaceAll(match[1:], " ", "")
	})
	all := []string{""}
	for field := range strings.FieldsSeq(text) {
		all = appendTokens(all, field)
	}
	return tokens(strings.Join(all, "\x00") + "\x00")
}

// appendTokens splits text that has no spaces.
func appendTokens(all []string, text string) []string {
	// After a word or a number, as in A-4, 3-4 or No.4, a dash or a point is punctuation.
	joined := false
	for text != "" {
		var sign, point string
		if start := numberStart.FindStringSubmatch(text); start != nil && !joined {
			if start[1] != "" {
				sign = "-"
			}
			if start[2] != "" {
				all = append(all, start[2])
			}
			if start[3] != "" {
				point = "0."
			}
			text = text[len(start[0])-1:]
		}
		token := word.FindString(text)
		joined = true
		if token != "" {
			token += suffixAt(wordSuffix, text[len(token):])
			all = append(all, sign+point+token)
		} else if token = number.FindString(text); token != "" {
			all = appendNumber(all, sign, point+token)
			suffix := suffixAt(numberSuffix, text[len(token):])
			all[len(all)-1] += suffix
			token += suffix
		} else {
			_, size := utf8.DecodeRuneInString(text)
			token = text[:size]
			all = append(all, token)
			joined = strings.Contains("%°)-.", token)
		}
		text = text[len(token):]
	}
	return all
}

func suffixAt(suffix *regexp.Regexp, text string) string {
	if match := suffix.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// appendNumber adds a number in a form in which 1,250.50 equals 1250.5 and 4.0 equals 4.
func appendNumber(all []string, sign, digits string) []string {
	switch {
	case grouped.MatchString(digits):
		digits = strings.ReplaceAll(digits, ",", "")
	case strings.Count(digits, ",") > 1: // a list, such as 1,2,3
		for i, item := range strings.Split(digits, ",") {
			if i > 0 {
				all = append(all, ",")
				sign = ""
			}
			all = appendNumber(all, sign, item)
		}
		return all
	}
	// 1.000 is a thousand in much of the world, so it keeps its zeros.
	if decimal.MatchString(digits) && !groupedWithPoint.MatchString(digits) {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return append(all, sign+digits)
}

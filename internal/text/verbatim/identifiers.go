package verbatim

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	// accountDigits is the fewest digits in a row of groups that make an account or telephone number.
	accountDigits = 7
	// A word of at least codeLength characters, of which codeDigits are digits, may be an account's or a wallet's code.
	codeLength, codeDigits = 8, 4
	// walletLength is the length from which a word with any digit may be one.
	walletLength = 20
)

var (
	// link matches a word with a scheme, a host name, an IP address or a mail address.
	link = regexp.MustCompile(`(?i)://|^//.|^\\\\.|^(mailto|tel|sms|data|javascript|file|https?):.|.@.|[\pL\pN_-]\.\pL\pL|\d\.\d+\.\d+\.\d|[\da-f]::|::[\da-f]`)
	// handle matches a mention.
	handle = regexp.MustCompile(`(?:^|[^\pL\pN])(@[\pL\pN_]+)`)
	// disguised matches a host name whose dot is spelt so that only a person takes it for one.
	disguised = regexp.MustCompile(`(?i)[\pL\pN-]+(\s*[\[({]\s*(\.|dot)\s*[\])}]\s*\pL\pL+|\s+(dot|\.)\s+(com|net|org|io)\b)|[a-z\d-]+[。｡][a-z]{2,}|[\pL\pN-]*[^\x00-\x7f]\.[a-z]{2,}`)
	// grouped matches digits in groups, with any country code before them.
	grouped = regexp.MustCompile(`(?:[A-Z]{2}|[+(])?\p{Nd}(?:[ \x{a0}./()-]{0,2}\p{Nd})+`)
	// dateOrAmount matches groups that are a date, a range of years or an amount.
	dateOrAmount = regexp.MustCompile(`^\(?((19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](19|20)\d\d|(19|20)\d\d ?- ?(19|20)\d\d|\d{1,6}\.\d\d?)( [0-2]?\d)?$`)
	timestamp    = regexp.MustCompile(`^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)?$`)
)

// Identifiers returns the parts of prose that could direct a reader or a payment
// somewhere: links, host names, mail addresses, mentions, and account and telephone
// numbers. It errs towards finding one, so a file name such as notes.txt counts.
func Identifiers(prose string) []string {
	prose = strings.Map(plainRune, prose)
	found := disguised.FindAllString(prose, -1)
	for _, match := range handle.FindAllStringSubmatch(prose, -1) {
		found = append(found, match[1])
	}
	// rest is the prose without the words that have been judged whole.
	rest := []byte(prose)
	for w := range words(prose) {
		word := prose[w.start:w.end]
		isTime := len(word) > 10 && timestamp.MatchString(word)
		if !isTime && !isCode(word) && (!strings.ContainsAny(word, `.:@/\`) || !link.MatchString(word)) {
			continue
		}
		if !isTime {
			found = append(found, word)
		}
		copy(rest[w.start:w.end], strings.Repeat("_", len(word)))
	}
	for _, digits := range grouped.FindAllString(string(rest), -1) {
		if countDigits(digits) >= accountDigits && !dateOrAmount.MatchString(digits) {
			found = append(found, digits)
		}
	}
	return found
}

// plainRune drops invisible characters, and turns full-width ones into ASCII.
func plainRune(r rune) rune {
	switch {
	case r < 0xAD:
		return r
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '․':
		return '.'
	}
	return r
}

func isCode(word string) bool {
	digits := countDigits(word)
	long := len(word) >= codeLength && digits >= codeDigits || len(word) >= walletLength && digits > 0
	return long && strings.ContainsFunc(word, unicode.IsLetter)
}

func countDigits(text string) (count int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

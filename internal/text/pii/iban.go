package pii

import (
	"strings"
	"unicode/utf8"
)

// ibanCountries lists, by the length of their IBANs, the countries that have them.
var ibanCountries = map[int]string{
	15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
	22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
	25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
	29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
}

// maxIBANBytes allows for a three-byte space after every character.
const maxIBANBytes = 33 * 4

func findIBANs(found []Match, text string) []Match {
	for i := 2; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		if chars, end, length := readIBAN(text, i-2); length > 0 && len(chars) == length && !isAlnum(at(text, end)) && mod97(chars) == 1 {
			found = append(found, Match{IBAN, i - 2, end})
		}
	}
	return found
}

// readIBAN reads what it can of an IBAN at start. Its length is 0 if none begins there.
func readIBAN(text string, start int) (chars []byte, end, length int) {
	if !isLetter(at(text, start)) || !isLetter(at(text, start+1)) || !isDigit(at(text, start+2)) || !isDigit(at(text, start+3)) || isAlnum(at(text, start-1)) {
		return nil, 0, 0
	}
	country := strings.ToUpper(text[start : start+2])
	for n, countries := range ibanCountries {
		if strings.Contains(countries, country) {
			length = n
		}
	}
	for end = start; end < len(text) && len(chars) < length; {
		r, size := utf8.DecodeRuneInString(text[end:])
		if isAlnum(text[end]) {
			chars = append(chars, text[end])
		} else if r != ' ' && r != '-' && !isJoiner(r) || !isAlnum(text[end-1]) {
			break
		}
		end += size
	}
	return chars, end, length
}

func mod97(chars []byte) int {
	rest := 0
	for i := range chars {
		if c := chars[(i+4)%len(chars)]; isDigit(c) {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	return rest
}

// openIBAN returns the start of an IBAN that runs into the end of text, or else the end.
func openIBAN(text string) int {
	for start := max(0, len(text)-maxIBANBytes); start < len(text); start++ {
		if _, end, length := readIBAN(text, start); length > 0 && end == len(text) {
			return start
		}
	}
	return len(text)
}

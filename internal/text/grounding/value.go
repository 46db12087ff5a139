package grounding

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type valueKind uint8

const (
	quantity valueKind = iota
	date
	timeOfDay
	identifier
)

// A value is a quantity, date, time or identifier, in a claim or in a field.
type value struct {
	kind       valueKind
	text       string
	start, end int

	number float64
	// step is the place of the number's last digit, such as 0.01.
	step float64
	// units lists what the number may be counted in.
	units    []unit
	currency string
	// signed is set if a plus or minus is written.
	signed, spelled, ordinal bool

	moment
}

// key is the same for two spellings of a value that can name a record.
func (v *value) key() string {
	switch v.kind {
	case date:
		if v.day == 0 && v.month == 0 {
			return stem(weekdays[v.weekday-1])
		}
		if v.day == 0 {
			return stem(months[v.month-1])
		}
		return "date " + strconv.Itoa(v.month) + "-" + strconv.Itoa(v.day)
	case timeOfDay:
		return "time " + strconv.Itoa(v.minutes%720)
	case identifier:
		return "id " + fold(v.text)
	}
	if !v.isPlain() {
		return ""
	}
	return strconv.FormatFloat(v.number, 'g', 15, 64)
}

// isPlain reports whether v is a number without a unit.
func (v *value) isPlain() bool { return v.kind == quantity && v.dimension() == "" }

func (v *value) dimension() string {
	if len(v.units) == 0 {
		return ""
	}
	return v.units[0].dimension
}

// fold keeps only letters and digits, in lower case.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// window bounds the text that one value can span.
const window = 80

// valuesIn returns the values of a text, in order.
func valuesIn(text string) []*value {
	var found []*value
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == ' ' {
			i++
			continue
		}
		rest := text[i:min(len(text), i+window)]
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		joined := unicode.IsLetter(before) || unicode.IsDigit(before) || strings.ContainsRune(`%"”°)`, before) && (r == '-' || r == '–')
		if values := readValue(rest, joined); values != nil {
			for _, v := range values {
				v.text = rest[v.start:v.end]
				size = v.end
				v.start, v.end = v.start+i, v.end+i
			}
			found = append(found, values...)
		} else if unicode.IsLetter(r) {
			size = wordLength(text[i:])
		}
		i += size
	}
	return found
}

// readValue reads what starts a text. Joined is set if no space comes before it, so that a dash is no sign.
func readValue(text string, joined bool) []*value {
	first, _ := utf8.DecodeRuneInString(text)
	if joined && !isDigit(text[0]) && currencies[string(first)] == "" {
		return nil
	}
	if values := readMoment(text); values != nil {
		return values
	}
	q, id := readQuantity(text), identifierLength(text)
	switch {
	case id > 0 && (q == nil || q.end < id && !isRange(text, q.end)):
		return []*value{{kind: identifier, end: id}}
	case q != nil:
		return []*value{q}
	}
	return nil
}

var rangeEnd = pattern(`^(?:[-/][$€£]?\d[\d,.]{0,3}(?:[^\d-]|$)|[-/][a-zA-Z]{2}|x\b)`)

// isRange reports whether a number that ends at end is the start of "5-10", "4/5" or "3-bedroom".
func isRange(text string, end int) bool { return end <= 6 && rangeEnd().MatchString(text[end:]) }

// identifierLength returns the length of a code, version or address at the start of text, or 0.
func identifierLength(text string) int {
	isAlphanumeric := func(b byte) bool { return isDigit(b) || b|0x20-'a' < 26 }
	end, digits, others := 0, 0, 0
	for ; end < len(text); end++ {
		b := text[end]
		if !isAlphanumeric(b) && (end == 0 || !strings.ContainsRune("-_./@", rune(b)) || end+1 == len(text) || !isAlphanumeric(text[end+1])) {
			break
		}
		if isDigit(b) {
			digits++
		} else {
			others++
		}
	}
	if digits > 0 && others > 0 || digits > 15 || strings.Contains(text[:end], "@") {
		return end
	}
	return 0
}

package grounding

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads numbers with their signs, currencies and units.

var (
	numberStart = pattern(`^([-−–+]|(?i:minus|negative) )?([A-Z]{0,2}[$€£¥₹₩] ?|[A-Z]{3} ?|kr\.? )?([-−])?` +
		`(\d{1,3}(?:\.\d{3})+,\d\d|\d{1,3}(?:[,\x{a0}\x{202f}]\d{3})+(?:\.\d+)?|\d+,\d\d?\b|\d+(?:\.\d+)?|\.\d+)`)
	isoDuration = pattern(`^P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?\b`)
)

// readQuantity reads a number with its sign, currency, scale and unit, or returns nil.
func readQuantity(text string) *value {
	v := readOneUnit(text)
	if v != nil {
		for more := true; more; {
			more = v.readSmallerUnit(text)
		}
	}
	return v
}

func readOneUnit(text string) *value {
	v := readDigits(text)
	if v == nil {
		if v = readSpelled(text); v == nil {
			return readISODuration(text)
		}
	}
	if rest := text[v.end:]; len(rest) >= 2 && strings.Contains("st nd rd th", rest[:2]) && wordLength(rest) == 2 {
		v.end, v.ordinal = v.end+2, true
		return v
	}
	v.readHalf(text)
	v.readScale(text)
	v.readUnit(text)
	v.readHalf(text)
	return v
}

func readDigits(text string) *value {
	// The only words in lower case that start a number are "minus", "negative" and "kr".
	isOtherWord := text[0] >= 'a' && text[0] <= 'z' && !strings.ContainsRune("mnk", rune(text[0]))
	if isOtherWord || !strings.ContainsAny(text[:min(len(text), 12)], "0123456789") {
		return nil
	}
	m := numberStart().FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	v := &value{end: len(m[0]), step: 1, units: noUnit, signed: m[1]+m[3] != ""}
	if sign := strings.ToLower(strings.Trim(m[2], " .")); sign != "" {
		if v.currency = currencies[sign]; v.currency == "" {
			v.currency = currencies[strings.TrimLeft(sign, "abcdefghijklmnopqrstuvwxyz")]
		}
		if v.currency == "" {
			return nil
		}
		v.units = []unit{majorUnit}
	}
	digits := m[4]
	if comma := strings.LastIndexByte(digits, ','); comma >= 0 && len(digits)-comma <= 3 && !strings.Contains(digits[comma:], ".") {
		digits = strings.ReplaceAll(digits[:comma], ".", "") + "." + digits[comma+1:]
	}
	whole, decimals, _ := strings.Cut(digits, ".")
	v.number, _ = strconv.ParseFloat(fold(whole)+"."+decimals+"0", 64)
	v.step = math.Pow10(-len(decimals))
	if v.signed && m[1] != "+" {
		v.number = -v.number
	}
	if len(whole) > 15 && fold(whole) == whole {
		return nil // an identifier, whose every digit counts
	}
	return v
}

func readSpelled(text string) *value {
	size := wordLength(text)
	first := strings.ToLower(text[:size])
	n, ok := numberWords[first]
	if !ok && first != "minus" && first != "one" && first != "an" || len(first) != size {
		return nil
	}
	v := &value{end: size, step: 1, units: noUnit, spelled: true}
	switch {
	case first == "minus" && len(text) > 6:
		if v = readSpelled(text[6:]); v != nil {
			v.number, v.end, v.signed = -v.number, v.end+6, true
		}
		return v
	case first == "one", first == "an" && strings.HasPrefix(text[2:], " hour and "):
		n = 1
	case !ok:
		return nil
	case n >= 20 && v.end+1 < len(text):
		next := text[v.end+1:]
		next = strings.ToLower(next[:wordLength(next)])
		if ones := numberWords[next]; ones > 0 && ones < 10 || next == "one" {
			n, v.end = n+max(ones, 1), v.end+1+len(next)
		}
	}
	v.number = n
	return v
}

func readISODuration(text string) *value {
	if text[0] != 'P' {
		return nil
	}
	m := isoDuration().FindStringSubmatch(text)
	if m == nil || len(m[0]) < 4 {
		return nil
	}
	v := &value{end: len(m[0]), step: 1, units: []unit{inSeconds}}
	for i, seconds := range []int{86400, 3600, 60, 1} {
		v.number += float64(atoi(m[i+1]) * seconds)
	}
	return v
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // an absent part is 0
	return n
}

func (v *value) readHalf(text string) {
	const half = " and a half"
	if strings.HasPrefix(text[v.end:], half) {
		v.number, v.step, v.end = v.number+0.5, 0.5, v.end+len(half)
	}
}

var scaleLetters = map[string]float64{"m": 1e6, "M": 1e6, "B": 1e9, "T": 1e12}

func (v *value) readScale(text string) {
	rest := strings.TrimPrefix(text[v.end:], " ")
	name := rest[:wordLength(rest)]
	scale := scales[strings.ToLower(name)]
	if v.currency != "" || len(rest) == len(text[v.end:]) && name != "m" {
		scale = max(scale, scaleLetters[name])
	}
	if scale > 0 {
		v.number, v.step, v.end = v.number*scale, v.step*scale, len(text)-len(rest)+len(name)
	}
}

// readUnit takes the longest unit or currency that follows the number.
func (v *value) readUnit(text string) {
	rest := strings.TrimLeft(text[v.end:], " \u00a0\u202f-")
	for n := min(len(rest), 20); n > 0; n-- {
		next, _ := utf8.DecodeRuneInString(rest[n:])
		last, _ := utf8.DecodeLastRuneInString(rest[:n])
		if unicode.IsLetter(next) && unicode.IsLetter(last) || last == ' ' {
			continue
		}
		name := strings.ToLower(rest[:n])
		units, currency := unitNames[name], currencies[name]
		if units == nil && currency == "" || v.currency != "" && currency == "" || name == "second" && v.spelled {
			continue
		}
		v.units = units
		if units == nil {
			v.units = []unit{majorUnit}
		}
		v.currency, v.end = currency, len(text)-len(rest)+n
		return
	}
}

// readSmallerUnit joins the second part of a quantity such as "2 hours and 15 minutes", and reports whether there was one.
func (v *value) readSmallerUnit(text string) bool {
	rest := strings.TrimPrefix(strings.TrimLeft(text[v.end:], " "), "and ")
	if d := v.dimension(); rest == "" || d != duration && d != "length" && d != "mass" {
		return false
	}
	part := readOneUnit(rest)
	if part == nil || part.signed {
		return false
	}
	for _, larger := range v.units {
		for _, u := range part.units {
			if u.dimension == larger.dimension && part.number*u.factor < larger.factor && u.factor < larger.factor {
				v.number = v.number*larger.factor/u.factor + part.number
				v.step, v.units, v.end = part.step, []unit{u}, len(text)-len(rest)+part.end
				return true
			}
		}
	}
	return false
}

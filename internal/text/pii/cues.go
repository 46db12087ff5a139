package pii

import (
	"slices"
	"strings"
	"unicode"
)

// Words that say what a number is, where its shape does not.
var (
	phoneCues = strings.Fields(`phone phones telephone tel mobile cell cellphone fax landline hotline call calling called dial ring
		sms whatsapp reach contact answering telefon telefono teléfono téléphone telefone`)
	phoneSuffixes   = strings.Fields(`office fax mobile cell home work phone`)
	cardCues        = strings.Fields(`card cards cc credit debit visa mastercard maestro amex`)
	ssnCues         = strings.Fields(`ssn ssns social itin`)
	versionLabels   = strings.Fields(`version versions ver v release build firmware upgrade upgraded section chrome`)
	referenceLabels = strings.Fields(`order orders invoice tracking ticket reference ref sku isbn serial part po transaction confirmation`)
	fillers         = strings.Fields(`number numbers num no nr id code is was to`)
)

// lookBehind must not exceed the text that comes with a piece of a stream.
const lookBehind = 64

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func (n *number) textBefore() string {
	if n.deep {
		return ""
	}
	from := max(0, n.start-lookBehind)
	for from > 0 && from < n.start && isLetter(n.text[from]) {
		from++
	}
	return n.text[from:n.start]
}

// words splits phoneNumber and phone_number alike.
func words(text string) []string {
	var spaced []byte
	for i := range len(text) {
		if text[i]-'A' < 26 && at(text, i-1)-'a' < 26 {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, text[i])
	}
	return strings.FieldsFunc(strings.ToLower(string(spaced)), notLetter)
}

// follows reports whether a cue is among the five words before the number, in its sentence.
func (n *number) follows(cues []string) bool {
	before := n.textBefore()
	if stop := strings.LastIndex(before, ". "); stop >= 0 && stop+3 < len(before) && before[stop+2]-'A' < 26 {
		before = before[stop:]
	}
	near := words(before)
	return slices.ContainsFunc(near[max(0, len(near)-5):], func(word string) bool { return slices.Contains(cues, word) })
}

// labelled reports whether the number is the very thing that a label names, as in "order no. 17".
func (n *number) labelled(labels []string) bool {
	before := n.textBefore()
	before = before[strings.LastIndexAny(before, "0123456789,;\n")+1:]
	for _, word := range slices.Backward(words(before)) {
		if !slices.Contains(fillers, word) {
			return slices.Contains(labels, word)
		}
	}
	return false
}

// precedes reports whether the next word on the line is a cue.
func (n *number) precedes(cues []string) bool {
	after := strings.TrimLeft(n.text[n.end:min(len(n.text), n.end+16)], " -(")
	end := 0
	for isLetter(at(after, end)) {
		end++
	}
	return slices.Contains(cues, strings.ToLower(after[:end]))
}

// Package verbatim finds where a value stands, whole, in a growing body of texts, and
// picks out the addresses, links and account numbers in prose.
package verbatim

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/synth/synth/internal/text/clip"
)

// An Index holds texts, each with a tag. A search costs as much as the value's rarest
// word is frequent, whatever the size of the texts. The zero value is empty and ready to
// use. An Index is not safe for concurrent use.
type Index[Tag any] struct {
	texts []string
	tags  []Tag
	// places lists where each word stands, in order, by the word's key.
	places map[uint64][]place
}

type place struct{ text, start, end int32 }

var seed = maphash.MakeSeed()

// keyOf is the same for words that differ only in letter case, and for spellings of one number.
func keyOf(word string) uint64 {
	return maphash.String(seed, cmp.Or(decimal(word), strings.ToLower(word)))
}

// Add adds a text. Of a JSON object or array it adds the keys and values, without their escapes.
func (x *Index[Tag]) Add(text string, tag Tag) {
	text = flatten(text)
	if x.places == nil {
		x.places = map[uint64][]place{}
	}
	for w := range words(text) {
		x.addWord(text, w)
		if address, ok := beforeRunOnSentence(text, w); ok {
			x.addWord(text, address)
		}
	}
	x.texts, x.tags = append(x.texts, text), append(x.tags, tag)
}

func (x *Index[Tag]) addWord(text string, w span) {
	key := keyOf(text[w.start:w.end])
	x.places[key] = append(x.places[key], place{int32(len(x.texts)), int32(w.start), int32(w.end)}) //nolint:gosec // a journal's texts are far below 2 GiB
}

// A Match is where a value stands.
type Match[Tag any] struct {
	Tag  Tag
	text string
	at   span
}

// Passage returns the value with the text around it, on one line.
func (m Match[Tag]) Passage() string {
	const around, longest = 80, 400
	before, after := clip.Tail(m.text[:m.at.start], around), clip.Head(m.text[m.at.end:], around)
	return clip.Line(before+m.text[m.at.start:m.at.end]+after, longest)
}

// Find returns the first place where a value stands whole: not as a part of a word, an
// address, a path, a date or a longer number. A number matches in any spelling. Letter case
// is ignored only in plain words and mail addresses. A link also matches without its scheme.
func (x *Index[Tag]) Find(v Value) (Match[Tag], bool) {
	if v.Number {
		return x.findNumber(v.Text)
	}
	text := strings.TrimSpace(v.Text)
	spellings := []string{text}
	if scheme, rest, ok := strings.Cut(text, "://"); ok && (scheme == "https" || scheme == "http") {
		spellings = append(spellings, rest)
		if host, path, _ := strings.Cut(rest, "/"); path == "" {
			spellings = append(spellings, host, scheme+"://"+host, scheme+"://"+host+"/")
		}
	}
	for _, spelling := range spellings {
		if match, ok := x.findText(spelling); ok {
			return match, true
		}
	}
	return Match[Tag]{}, false
}

func (x *Index[Tag]) findNumber(number string) (Match[Tag], bool) {
	if strings.ContainsAny(number, "eE") {
		value, _ := strconv.ParseFloat(number, 64) // out of range it is infinite, which matches nothing
		number = strconv.FormatFloat(value, 'f', -1, 64)
	}
	number = decimal(number)
	for _, p := range x.places[keyOf(number)] {
		text, w := x.texts[p.text], span{int(p.start), int(p.end)}
		if decimal(text[w.start:w.end]) == number && !continuesBefore(text, w) && !continuesAfter(text, w) {
			return Match[Tag]{x.tags[p.text], text, w}, true
		}
	}
	return Match[Tag]{}, false
}

func (x *Index[Tag]) findText(value string) (Match[Tag], bool) {
	var first, last, rarest span
	var candidates []place
	for w := range words(value) {
		places := x.places[keyOf(value[w.start:w.end])]
		if len(places) == 0 {
			return Match[Tag]{}, false
		}
		if candidates == nil {
			first = w
		}
		if candidates == nil || len(places) < len(candidates) {
			rarest, candidates = w, places
		}
		last = w
	}
	anyCase := ignoresCase(value)
	for _, p := range candidates {
		text, start := x.texts[p.text], int(p.start)-rarest.start
		end := start + len(value)
		if start < 0 || end > len(text) || text[start:end] != value && (!anyCase || !strings.EqualFold(text[start:end], value)) {
			continue
		}
		head, tail := span{start + first.start, start + first.end}, span{start + last.start, start + last.end}
		if x.isWord(p.text, head) && x.isWord(p.text, tail) && !continuesBefore(text, head) && !continuesAfter(text, tail) {
			return Match[Tag]{x.tags[p.text], text, span{start, end}}, true
		}
	}
	return Match[Tag]{}, false
}

// isWord reports whether w is a whole word of a text.
func (x *Index[Tag]) isWord(text int32, w span) bool {
	places := x.places[keyOf(x.texts[text][w.start:w.end])]
	at, found := slices.BinarySearchFunc(places, w.start, func(p place, start int) int {
		return cmp.Or(cmp.Compare(p.text, text), cmp.Compare(int(p.start), start))
	})
	return found && int(places[at].end) == w.end
}

func ignoresCase(value string) bool {
	isMail := strings.Contains(value, "@") && !strings.ContainsAny(value, "/ ")
	return isMail || !strings.ContainsFunc(value, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
}

package grounding

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file builds the records from structured data.

// A table holds the records of all structured sources.
type table struct {
	columns map[string]*column
	// ordered holds the columns as they first appear.
	ordered []*column
	// valued holds the fields that have a value, and texts those that are text, by their first term.
	valued []*field
	texts  map[string][]*field
	lists  []*list
	// described holds every word that describes a field.
	described map[string]bool
	// naming holds those of them that name a record.
	naming map[string]bool
	// dimensions holds those that some field is known to have.
	dimensions map[string]bool
	// work is how many more fields may be visited. See [table.spend].
	work int
}

// maxWork keeps the comparing of claims with fields linear. Past it, values are only looked up as words, and no claim is supported.
const maxWork = 30_000_000

func newTable() *table {
	return &table{
		columns: map[string]*column{}, texts: map[string][]*field{}, described: map[string]bool{}, naming: map[string]bool{},
		dimensions: map[string]bool{}, work: maxWork,
	}
}

// spend accounts for a visit to n fields, and reports whether there was work left for it.
func (t *table) spend(n int) bool {
	t.work -= n
	return t.work > 0
}

func nameWords(name string) []string {
	return strings.FieldsFunc(spaceCamelCase(name), func(r rune) bool { return strings.ContainsRune(" _-./()", r) })
}

func (t *table) column(name string) *column {
	c := t.columns[name]
	if c != nil {
		return c
	}
	words := nameWords(name)
	c = &column{name: name}
	c.units, c.currency = unitOfName(words)
	if n := len(words); n > 1 && particles[words[n-1]] { // TakeOut is written "takeout"
		words = append(words[:n-2], words[n-2]+words[n-1])
	}
	for _, w := range words {
		if (!functionWords[w] || w == "from" || w == "to") && len(w) > 1 && (unitNames[w] == nil || c.units == nil || len(words) == 1 || w == "min") {
			c.words = append(c.words, concept(keyOf(w)))
			c.loose = append(c.loose, looseWords[concept(keyOf(w))]...)
		}
		c.isID = idWords[w] && (w != "number" || len(words) == 1 || words[0] != w)
	}
	if values := valuesIn(name); len(values) == 1 && values[0].key() != "" && !slices.Contains(c.words, values[0].key()) {
		c.words = append(c.words, values[0].key())
	}
	for _, w := range c.words {
		t.described[w] = true
	}
	t.columns[name] = c
	t.ordered = append(t.ordered, c)
	return c
}

// keyOf returns the key of a word of a field's name.
func keyOf(word string) string {
	if isDigit(word[0]) {
		return word
	}
	if n, ok := numberWords[word]; ok {
		return strconv.Itoa(int(n))
	}
	return stem(word)
}

// add takes in a structured source. The arguments of the call that gave it name its records.
func (t *table) add(source int, value any, about string) {
	call := &record{source: source}
	if args, ok := parseJSON(about); ok {
		eachLeaf("", "", args, func(_, _, text string) { t.name(call, keysOf(text[:min(len(text), longValue)])...) })
	}
	t.addMember(call, "", value)
}

// addSentence takes in the values of a sentence, as parts of a text that has no name.
func (t *table) addSentence(source int, sentence string) {
	r, c := &record{source: source}, &column{}
	for _, v := range valuesIn(sentence) {
		t.addField(&field{column: c, record: r, value: v, text: v.text, partial: true, sentence: sentence})
	}
}

func (t *table) name(r *record, keys ...string) {
	const most = 200
	for _, key := range keys {
		key = concept(key)
		if key == "" || len(r.names) >= most {
			continue
		}
		t.described[key], t.naming[key] = true, true
		r.names = append(r.names, key)
		for above := r.parent; above != nil && len(above.below) < most; above = above.parent {
			above.below = append(above.below, key)
		}
	}
}

func (t *table) addObject(parent *record, in *list, name string, object map[string]any) {
	r := &record{parent: parent, list: in, source: parent.source, label: t.column(name).words, currency: parent.currency}
	if in != nil {
		in.records = append(in.records, r)
	}
	names := slices.Sorted(maps.Keys(object))
	var codes []string
	for _, name := range names {
		text, _ := object[name].(string)
		if text = strings.ToLower(text[:min(len(text), 20)]); len(currencies[text]) == 3 {
			codes = append(codes, currencies[text])
		} else if unitNames[text] != nil && strings.Contains(strings.ToLower(name), "unit") {
			r.units = unitNames[text]
		}
	}
	r.currency = cmp.Or(strings.Join(codes, " "), r.currency)
	for _, name := range names {
		t.addMember(r, name, object[name])
	}
	if in == nil && name != "" {
		for _, w := range r.label {
			t.naming[w] = true
		}
		t.lists = append(t.lists, &list{label: r.label, length: len(object), owner: r})
	}
}

func (t *table) addMember(r *record, name string, member any) {
	c := t.column(name)
	switch member := member.(type) {
	case map[string]any:
		t.addObject(r, nil, name, member)
	case []any:
		in := &list{label: c.words, length: len(member), owner: r}
		t.lists = append(t.lists, in)
		for _, item := range member {
			if object, ok := item.(map[string]any); ok {
				t.addObject(r, in, name, object)
			} else {
				t.addMember(r, name, item)
			}
		}
	case nil:
		t.addField(&field{column: c, record: r, isTruth: true, text: "null"})
	case bool:
		t.addText(c, r, strconv.FormatBool(member))
	case json.Number:
		n, _ := member.Float64() // too large is infinite
		if len(member) > 15 && !strings.ContainsAny(string(member), ".eE") {
			t.addText(c, r, string(member))
		} else {
			t.addNumber(c, r, &value{text: string(member), number: n, units: noUnit})
		}
	case string:
		if len(member) < longValue {
			t.addText(c, r, member)
		}
	}
}

func (t *table) addField(f *field) {
	f.fields = append(f.fields, f)
	f.record.fields = append(f.record.fields, f)
	if f.value != nil {
		t.valued, t.dimensions[f.value.dimension()] = append(t.valued, f), true
	} else if len(f.terms) > 0 {
		t.texts[f.terms[0]] = append(t.texts[f.terms[0]], f)
	}
}

func (t *table) addNumber(c *column, r *record, v *value) {
	whole := v.number == math.Trunc(v.number)
	if seconds, ok := unixTime(v.number); ok && c.isTime() {
		for _, at := range momentsAt(time.Unix(seconds, 0)) {
			t.addMoment(&field{column: c, record: r, value: at, text: at.text})
		}
	}
	v.currency = cmp.Or(v.currency, c.currency, r.currency)
	switch {
	case c.isID:
	case !v.isPlain():
	case slices.Contains(c.units, minorUnit):
		v.units = []unit{minorUnit, {factor: 0.01}}
	case c.units != nil:
		v.units = c.units
	case r.units != nil && (c.has("value") || c.has("amount") || c.has(r.units[0].dimension)):
		v.units = r.units
	default:
		v.units = slices.Concat(noUnit, r.units, c.likelyUnits())
		if slices.ContainsFunc(c.words, func(w string) bool { return moneyWords[w] }) || v.currency != "" && (c.has("amount") || c.has("total") && len(c.words) == 1) {
			v.units = []unit{majorUnit}
		}
		if whole && r.currency != "" && c.has("amount") { // payment services count in cents
			v.units = append(v.units, minorUnit)
		}
		if math.Abs(v.number) <= 1 || c.has("ratio") {
			v.units = append(v.units, asFraction)
		}
	}
	if whole && (c.isID || c.has("year") || v.isPlain() && (v.number >= 1000 || slices.ContainsFunc(c.words, func(w string) bool { return slices.Contains(r.label, w) }))) {
		t.name(r, strconv.FormatFloat(v.number, 'g', 15, 64))
	}
	t.addField(&field{column: c, record: r, value: v, text: v.text})
}

// unixTime reads a number as seconds or milliseconds since 1970, between 2001 and 2096.
func unixTime(n float64) (seconds int64, ok bool) {
	if n > 1e12 {
		n /= 1000
	}
	return int64(n), n > 1e9 && n < 4e9
}

func (c *column) has(word string) bool { return slices.Contains(c.words, concept(stem(word))) }

func (c *column) isTime() bool {
	return slices.ContainsFunc(nameWords(c.name), func(w string) bool { return timeWords[w] })
}

// likelyUnits guesses at the unit of a field whose name gives only the dimension.
func (c *column) likelyUnits() []unit {
	switch {
	case c.has("duration") || c.has("time") || c.has("uptime") || c.has("elapsed") || c.has("runtime") || c.has("latency"):
		return []unit{inSeconds, inMinutes, unitNames["ms"][0]}
	case c.has("size"):
		return unitNames["byte"]
	case c.has("distance"):
		return unitNames["meter"]
	}
	return nil
}

func (t *table) addMoment(f *field) {
	v := f.value
	if t.name(f.record, v.key()); v.kind == date && v.weekday > 0 && v.month > 0 {
		t.name(f.record, stem(weekdays[v.weekday-1]), stem(months[v.month-1]))
	}
	t.addField(f)
}

func (t *table) addText(c *column, r *record, text string) {
	if truth, ok := truthWords[strings.ToLower(text)]; ok {
		t.addField(&field{column: c, record: r, isTruth: true, truth: truth, text: text})
		return
	}
	if c.has("unit") && len(c.words) == 1 || strings.Contains(strings.ToLower(c.name), "currency") {
		return
	}
	values := valuesIn(text)
	whole := len(values) > 0 && values[0].start == 0 && values[len(values)-1].end == len(text) && (len(values) == 1 || values[0].kind == date)
	for _, v := range values {
		f := &field{column: c, record: r, value: v, text: text, partial: !whole}
		if !whole {
			f.sentence = text
		}
		switch {
		case whole && v.kind == quantity:
			t.addNumber(c, r, v)
		case v.kind == quantity:
			t.addField(f)
		default:
			v.eitherHalf = v.eitherHalf && len(v.text) < 5
			t.addMoment(f)
		}
		if digits := strings.TrimLeft(v.text[strings.LastIndexFunc(v.text, isNotDigit)+1:], "0"); v.kind == identifier && len(digits) >= 2 {
			t.name(r, digits)
		}
	}
	if !whole {
		terms := keysAmong(termsOf(text, tokenize(text), values))
		t.name(r, terms...)
		t.addField(&field{column: c, record: r, text: text, terms: terms})
	}
}

func isNotDigit(r rune) bool { return r < '0' || r > '9' }

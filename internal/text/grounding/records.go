package grounding

import "slices"

// A record is a JSON object.
type record struct {
	parent *record
	// list is the array that holds the record, if one does.
	list   *list
	source int
	fields []*field
	// label holds the words of the key that the record is under, and names the terms of
	// its own texts, dates and ids. Both describe the records within it too.
	label, names []string
	// below holds the names of the records within it.
	below []string
	// units and currency are what fields such as "unit" and "currency" say.
	units    []unit
	currency string
}

// A list is a JSON array, or an object whose members are counted as one.
type list struct {
	label   []string
	length  int
	records []*record
	owner   *record
}

// A column is all the fields that have one name.
type column struct {
	name string
	// words are the concepts in the name, and loose are other words that may stand for it.
	words, loose []string
	units        []unit
	currency     string
	// isID is set for a name such as "id" or "order_number", whose value is no amount.
	isID   bool
	fields []*field
	// dividers holds the answers of dividedBy.
	dividers map[string]bool
}

// A field is one value of a record. A text that holds values gives a field for each, and one for itself.
type field struct {
	*column
	record *record
	// value is nil for a text or a truth.
	value *value
	// partial is set for a value that is only a part of its text.
	partial bool
	// sentence is the text that a partial value stands in.
	sentence string
	// text is the whole value as it is written, and terms are its keys.
	text  string
	terms []string
	truth truth
	// isTruth is set for true, false and null.
	isTruth bool
}

// namedBy reports whether a word describes the record, one around it, or one within it.
func (r *record) namedBy(word string) bool {
	if slices.Contains(r.below, word) {
		return true
	}
	for ; r != nil; r = r.parent {
		if slices.Contains(r.names, word) || slices.Contains(r.label, word) {
			return true
		}
	}
	return false
}

func (r *record) hasLabel(word string) bool { return slices.Contains(r.label, word) }

// calledBy reports whether a word may stand for the column's name.
func (c *column) calledBy(word string) bool {
	return slices.Contains(c.words, word) || slices.Contains(c.loose, word)
}

func (f *field) isAmount() bool {
	return f.value != nil && f.value.kind == quantity && !f.isID && !f.partial
}

// describe says what the field holds, for a reason.
func (f *field) describe() string {
	if f.name == "" {
		return "the source has " + f.text
	}
	return "the field " + f.name + " is " + f.text
}

package schema

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Most tools have a plain schema, and most calls fit it. This file recognises such a call
// without decoding it. It never refuses a value: whatever it is unsure of gets the full check.

// plainKeywords are those that a plainReader applies, and those that constrain nothing.
var plainKeywords = []string{"type", "properties", "required", "additionalProperties", "items", "enum", "description", "title", "default"}

const (
	// maxPlainProperties is how many properties fit the set that plainReader.object keeps.
	maxPlainProperties = 64
	// maxPlainNumber is the length of the longest number that every check reads exactly.
	maxPlainNumber = 15
)

// isPlain reports whether the node has no rule that a plainReader would miss.
func (n *node) isPlain() bool {
	for keyword := range n.keywords {
		if !slices.Contains(plainKeywords, keyword) {
			return false
		}
	}
	undeclared := func(name string) bool { return n.schema.Properties[name] == nil }
	return len(n.properties) <= maxPlainProperties && !slices.ContainsFunc(n.schema.Required, undeclared) &&
		(n.schema.Enum == nil || n.schema.Type == "string")
}

// needsNoWork reports whether data is surely valid, and has nothing to complete or repair.
func (c *Checker) needsNoWork(data json.RawMessage) bool {
	return c.root.plain && json.Valid(data) && (&plainReader{data}).value(c.root)
}

// A plainReader moves through valid JSON. Each method reports whether what it read fits as it is.
type plainReader struct{ rest []byte }

// peek moves to the next value or closing bracket, and returns its first byte.
func (r *plainReader) peek() byte {
	r.rest = bytes.TrimLeft(r.rest, ",: \t\r\n")
	return r.rest[0]
}

// take moves past the next byte if it is c.
func (r *plainReader) take(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *plainReader) value(n *node) bool {
	if n == nil || !n.plain {
		return false
	}
	switch n.schema.Type {
	case "object":
		return r.take('{') && r.object(n)
	case "array":
		return r.take('[') && r.array(n.child(n.schema.Items))
	case "string":
		if !r.take('"') {
			return false
		}
		text, escaped := r.text()
		return n.schema.Enum == nil || !escaped && slices.Contains(n.schema.Enum, any(string(text)))
	case "boolean":
		return r.take('t') && r.word("rue") || r.take('f') && r.word("alse")
	case "integer":
		return r.word("-0123456789")
	case "number":
		return r.word("-0123456789.")
	}
	return false
}

// word reads a short number or the rest of a literal, which must have only the given characters.
func (r *plainReader) word(characters string) bool {
	r.peek()
	after := bytes.TrimLeft(r.rest, characters)
	length := len(r.rest) - len(after)
	r.rest = after
	return length > 0 && length <= maxPlainNumber && (len(after) == 0 || bytes.ContainsAny(after[:1], ",]} \t\r\n"))
}

// text reads a string after its opening quote, and returns it as it is written.
func (r *plainReader) text() (text []byte, escaped bool) {
	end := 0
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			escaped = true
			end++
		}
	}
	text, r.rest = r.rest[:end], r.rest[end+1:]
	return text, escaped
}

func (r *plainReader) array(items *node) bool {
	for !r.take(']') {
		if !r.value(items) {
			return false
		}
	}
	return true
}

func (r *plainReader) object(n *node) bool {
	var present uint64 // by index in n.properties
	for r.take('"') {
		name, escaped := r.text()
		i := slices.IndexFunc(n.properties, func(p property) bool { return p.name == string(name) })
		if i < 0 || escaped || !r.value(n.properties[i].node) {
			return false
		}
		present |= 1 << i
	}
	for i, p := range n.properties {
		if present&(1<<i) == 0 && (p.node == nil || p.keywords["default"] != nil || slices.Contains(n.schema.Required, p.name)) {
			return false
		}
	}
	return r.take('}')
}

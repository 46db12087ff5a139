package sse

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// Model servers begin every event of a stream with the same members, such as its id and
// the model's name, and these are most of its bytes. This file avoids reading them again.

// headOf returns the start of a valid JSON object, up to and including the comma after its
// last leading member that is a number, a literal or a string without escapes. It may be empty.
func headOf(data []byte) []byte {
	if data[0] != '{' {
		return nil
	}
	flat := data[:1+max(0, bytes.IndexAny(data[1:], `{[\`))]
	head := flat[:bytes.LastIndexByte(flat, ',')+1]
	if inString := bytes.Count(head, []byte(`"`))%2 == 1; inString {
		return nil
	}
	return head
}

// validate reports whether data is valid JSON, and how many of its bytes are the head of the event before.
func (p *parser) validate(data []byte) (repeated int, valid bool) {
	if rest, same := bytes.CutPrefix(data, p.head); same && len(p.head) > 0 && len(rest) > 0 && rest[0] == '"' {
		comma := len(p.head) - 1
		data[comma] = '{'
		valid = gjson.ValidBytes(data[comma:])
		data[comma] = ','
		return len(p.head), valid
	}
	if !gjson.ValidBytes(data) {
		return 0, false
	}
	p.head = append(p.head[:0], headOf(data)...)
	return 0, true
}

// WithoutRepeats returns the frame's data without the leading members that the event before
// began with too. It overwrites a part of Data.
func (f Frame) WithoutRepeats() []byte {
	if f.repeated == 0 {
		return f.Data
	}
	rest := f.Data[f.repeated-1:]
	rest[0] = '{'
	return rest
}

// Package strictjson turns Go values into JSON and back without losing anything quietly.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
)

var writers = sync.Pool{New: func() any { return newWriter() }}

// Marshal is json.Marshal without the escaping of HTML, which models and people read badly.
func Marshal(v any) (json.RawMessage, error) { return Append(nil, v) }

// Append adds v's JSON to dst.
func Append(dst []byte, v any) ([]byte, error) {
	w := writers.Get().(*Writer)
	defer writers.Put(w)
	w.buf.Reset()
	w.err = nil
	w.value(v)
	if w.err != nil {
		return dst, w.err
	}
	return append(dst, w.buf.Bytes()...), nil
}

// Must is Marshal for values that cannot fail to encode.
func Must(v any) json.RawMessage {
	data, err := Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Unmarshal decodes one value into v. Numbers keep their digits, and a field
// that v has no place for is an error.
func Unmarshal(data []byte, v any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	dec.DisallowUnknownFields()
	if err := dec.Decode(v); err != nil {
		return err
	}
	if len(bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n")) > 0 {
		return errors.New("text follows the JSON value")
	}
	return nil
}

// Equal reports whether a and b are the same JSON, whatever their layout and key order.
func Equal(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var x, y any
	return Unmarshal(a, &x) == nil && Unmarshal(b, &y) == nil && same(x, y)
}

func same(x, y any) bool {
	switch x := x.(type) {
	case map[string]any:
		y, ok := y.(map[string]any)
		return ok && maps.EqualFunc(x, y, same)
	case []any:
		y, ok := y.([]any)
		return ok && slices.EqualFunc(x, y, same)
	case json.Number:
		y, ok := y.(json.Number)
		return ok && withoutTrailingZeros(x) == withoutTrailingZeros(y)
	}
	return x == y
}

// withoutTrailingZeros returns "500" for 500.0. It keeps every other digit, as a float would not.
func withoutTrailingZeros(number json.Number) string {
	text := string(number)
	if !strings.Contains(text, ".") || strings.ContainsAny(text, "eE") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// maxCandidates keeps Candidates linear on text that is full of brackets.
const maxCandidates = 32

// Candidates returns the JSON values that text may mean: all of it if it is JSON,
// or else the objects and arrays within it, such as one in a code fence.
func Candidates(text string) []json.RawMessage {
	if text = strings.TrimSpace(text); json.Valid([]byte(text)) {
		return []json.RawMessage{json.RawMessage(text)}
	}
	if _, answer, ok := strings.Cut(text, "</think>"); ok {
		text = answer
	}
	var found []json.RawMessage
	for range maxCandidates {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			break
		}
		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&value)
		var syntax *json.SyntaxError
		switch {
		case err == nil:
			found, text = append(found, value), text[start+len(value):]
		case errors.As(err, &syntax):
			// Skip what was read: a piece of a broken value is not the answer.
			text = text[start+max(1, int(syntax.Offset)-1):]
		default:
			return found
		}
	}
	return found
}

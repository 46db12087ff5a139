package strictjson

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// A MemberWriter encodes itself without reflection. It is for the few types that are
// encoded in every turn of an agent. [Marshal] must give the same bytes for it as its
// struct tags would.
type MemberWriter interface{ WriteMembers(*Writer) }

// A Writer builds one JSON value. Its methods add a member to the object that is open,
// and names are written as they are. The first error is kept for [Marshal] to return.
type Writer struct {
	buf     bytes.Buffer
	encoder *json.Encoder // writes to buf
	err     error
}

func newWriter() *Writer {
	w := new(Writer)
	w.encoder = json.NewEncoder(&w.buf)
	w.encoder.SetEscapeHTML(false)
	return w
}

func (w *Writer) value(v any) {
	if object, ok := v.(MemberWriter); ok {
		w.buf.WriteByte('{')
		object.WriteMembers(w)
		w.buf.WriteByte('}')
	} else if err := w.encoder.Encode(v); err == nil {
		w.buf.Truncate(w.buf.Len() - len("\n"))
	} else if w.err == nil {
		w.err = err
	}
}

func (w *Writer) name(name string) {
	b := w.buf.AvailableBuffer()
	if w.buf.Bytes()[w.buf.Len()-1] != '{' {
		b = append(b, ',')
	}
	b = append(append(b, '"'), name...)
	w.buf.Write(append(b, `":`...))
}

// Any adds a member of any type.
func (w *Writer) Any(name string, v any) {
	w.name(name)
	w.value(v)
}

// String adds a string, even an empty one.
func (w *Writer) String(name, text string) {
	if !isLiteral(text) {
		w.Any(name, text)
		return
	}
	w.name(name)
	w.buf.WriteByte('"')
	w.buf.WriteString(text)
	w.buf.WriteByte('"')
}

// isLiteral reports whether text is ASCII that needs no escapes.
func isLiteral(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// Int adds an integer, even 0.
func (w *Writer) Int(name string, n int) {
	w.name(name)
	w.buf.Write(strconv.AppendInt(w.buf.AvailableBuffer(), int64(n), 10))
}

// OptionalString adds a string unless it is empty.
func (w *Writer) OptionalString(name, text string) {
	if text != "" {
		w.String(name, text)
	}
}

// OptionalInt adds an integer unless it is 0.
func (w *Writer) OptionalInt(name string, n int) {
	if n != 0 {
		w.Int(name, n)
	}
}

// OptionalBool adds a boolean if it is true.
func (w *Writer) OptionalBool(name string, set bool) {
	if set {
		w.name(name)
		w.buf.WriteString("true")
	}
}

// OptionalJSON adds JSON in compact form, unless it is empty.
func (w *Writer) OptionalJSON(name string, data json.RawMessage) {
	if len(data) == 0 {
		return
	}
	w.name(name)
	if err := json.Compact(&w.buf, data); err != nil && w.err == nil {
		w.err = err
	}
}

// OptionalPointer adds what p points to, unless p is nil.
func OptionalPointer[T any](w *Writer, name string, p *T) {
	if p != nil {
		w.Any(name, p)
	}
}

// OptionalList adds a slice unless it is empty.
func OptionalList[T any](w *Writer, name string, items []T) {
	if len(items) > 0 {
		w.Any(name, items)
	}
}

// Objects adds a list of n objects. Item returns the one at an index.
func (w *Writer) Objects(name string, n int, item func(int) MemberWriter) {
	w.name(name)
	w.buf.WriteByte('[')
	for i := range n {
		if i > 0 {
			w.buf.WriteByte(',')
		}
		w.value(item(i))
	}
	w.buf.WriteByte(']')
}

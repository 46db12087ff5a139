package synth

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// A Value is what goes into and comes out of a runner or a tool.
type Value struct {
	// Text is the content as plain text.
	Text string `json:"text,omitempty"`
	// JSON is structured data. A model reads it when there is no Text.
	JSON json.RawMessage `json:"json,omitempty"`
	// Files holds images and documents.
	Files []llm.Part `json:"files,omitempty"`
	// History, on an input, is a conversation that came before it.
	History []*llm.Message `json:"history,omitempty"`
	// Stop, on an answer, says why the model stopped.
	Stop llm.Stop `json:"stop,omitempty"`
	// Citations, on an answer, are the sources that it is based on.
	Citations []llm.Citation `json:"citations,omitempty"`
}

// String returns the text or, if there is none, the JSON.
func (v Value) String() string {
	if v.Text == "" {
		return string(v.JSON)
	}
	return v.Text
}

// isJSON reports whether what String gives is the JSON.
func (v Value) isJSON() bool { return v.Text == "" && v.JSON != nil }

// withText returns v with what String gives replaced.
func (v Value) withText(text string) Value {
	switch {
	case text == v.String():
	case v.isJSON() && json.Valid([]byte(text)):
		v.JSON = json.RawMessage(text)
	default:
		v.Text, v.JSON = text, nil
	}
	return v
}

// message returns v as a message with the given role.
func (v Value) message(role llm.Role) *llm.Message {
	m := &llm.Message{Role: role}
	if text := v.String(); text != "" || len(v.Files) == 0 {
		m.Parts = append(m.Parts, llm.Text(text))
	}
	m.Parts = append(m.Parts, v.Files...)
	return m
}

// messages returns an input as a conversation: its history, and then the user's message.
func (v Value) messages() []*llm.Message {
	return append(conversation.Repair(v.History), v.message(llm.User))
}

// encodeValue turns what a caller passes to [Run], or a function returns, into a Value.
func encodeValue(x any) (v Value, err error) {
	switch x := x.(type) {
	case nil:
	case string:
		v.Text = x
	case Value:
		v = x
	case llm.Part:
		return encodeValue([]llm.Part{x})
	case []llm.Part:
		var texts []string
		for _, part := range x {
			switch {
			case part.Kind != llm.TextPart:
				v.Files = append(v.Files, part)
			case part.Untrusted: // as a file it stays apart from the user's own words
				file := llm.File(cmp.Or(part.Name, "untrusted.txt"), "text/plain", []byte(strings.ToValidUTF8(part.Text, "\uFFFD")))
				file.Untrusted = true
				v.Files = append(v.Files, file)
			default:
				texts = append(texts, part.Text)
			}
		}
		v.Text = strings.Join(texts, "\n\n")
	case []*llm.Message:
		if len(x) == 0 || x[len(x)-1] == nil || x[len(x)-1].Role != llm.User {
			return v, fault.New(ErrConfig, "input", "End it with the message to answer.", "the conversation does not end with a user message")
		}
		v, err = encodeValue(x[len(x)-1].Parts)
		v.History = x[:len(x)-1]
	default:
		v.JSON, err = record.Marshal(x, "the value")
	}
	v.Text = strings.ToValidUTF8(v.Text, "\uFFFD")
	return v, err
}

// isUntyped reports whether values of type t need no schema.
func isUntyped(t reflect.Type) bool {
	return t == reflect.TypeFor[string]() || t == reflect.TypeFor[Value]()
}

// decodeValue is the reverse of encodeValue. JSON may be given as text.
func decodeValue[T any](v Value) (out T, err error) {
	switch target := any(&out).(type) {
	case *Value:
		*target = v
	case *string:
		*target = v.String()
	default:
		data := v.JSON
		if data == nil {
			data = json.RawMessage(v.Text)
		}
		if len(data) == 0 {
			return out, errors.New("it is empty")
		}
		err = strictjson.Unmarshal(data, target)
	}
	return out, err
}

// A storedValue is a Value that encodes itself without reflection.
type storedValue Value

func (v *storedValue) WriteMembers(w *strictjson.Writer) {
	w.OptionalString("text", v.Text)
	w.OptionalJSON("json", v.JSON)
	strictjson.OptionalList(w, "files", v.Files)
	strictjson.OptionalList(w, "history", v.History)
	w.OptionalString("stop", string(v.Stop))
	strictjson.OptionalList(w, "citations", v.Citations)
}

// decodeStored returns a Value that this package encoded for the journal.
func decodeStored(data json.RawMessage) (v Value) {
	_ = json.Unmarshal(data, &v) // the fold has checked that it is JSON
	return v
}

// endOf returns the end of a step whose output is v.
func endOf(v Value) (*record.End, error) {
	v.Text = strings.ToValidUTF8(v.Text, "\uFFFD")
	data, err := record.Marshal((*storedValue)(&v), "the result")
	end := &record.End{Output: data}
	// Storing changes the layout of JSON, so that is read back, as a replay would read it.
	if v.JSON == nil && err == nil {
		end.SetDecoded(&v)
	}
	return end, err
}

// checkInput holds an input to its runner's schema. JSON may be given as text.
func checkInput(spec Spec, in Value) (Value, error) {
	if spec.Name == "" || spec.Kind == "" {
		return in, fault.New(ErrConfig, "runner", "Give it a name.", "the runner's Describe gives no name or no kind")
	}
	if spec.InputSchema == nil {
		return in, nil
	}
	data := in.JSON
	if data == nil {
		data = json.RawMessage(in.Text)
	}
	checked, err := schema.Check(spec.InputSchema, data)
	if err != nil {
		return in, fault.New(ErrConfig, "input", "Pass JSON that fits this schema: "+string(spec.InputSchema), "the input of %s: %v", spec.Name, err)
	}
	in.Text, in.JSON = "", checked
	return in, nil
}

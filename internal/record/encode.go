package record

import (
	"encoding/json"
	"slices"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// This file encodes records. The types that every turn stores are written without
// reflection, and a test holds each of them to its struct tags.

// encode returns the JSON of a body.
func encode(body Body) json.RawMessage {
	switch body := body.(type) {
	case *End:
		return encodeWithPayload(body, "output", &body.Output)
	case *Header:
		return encodeWithPayload(body, "input", &body.Input)
	}
	return strictjson.Must(body)
}

// encodeWithPayload encodes a body that has one large member, which is already JSON.
// The member is appended without being parsed again, and is then made to point into
// the result, so that the run keeps one copy of it.
func encodeWithPayload(body Body, name string, member *json.RawMessage) json.RawMessage {
	payload := *member
	if payload == nil {
		return strictjson.Must(body)
	}
	*member = nil
	data, _ := strictjson.Append(make([]byte, 0, len(payload)+160), body) // the other members always encode
	data = data[:len(data)-1]
	if len(data) > 1 {
		data = append(data, ',')
	}
	data = append(data, '"')
	data = append(data, name...)
	data = append(data, `":`...)
	begin := len(data)
	data = append(data, payload...)
	data = append(data, '}')
	*member = slices.Clip(data[begin : len(data)-1])
	return data
}

// WriteMembers implements [strictjson.MemberWriter].
func (s *Start) WriteMembers(w *strictjson.Writer) {
	w.String("kind", s.Kind)
	w.OptionalString("name", s.Name)
	w.String("effect", string(s.Effect))
	w.OptionalString("call_id", s.CallID)
	w.OptionalBool("runner", s.Runner)
	w.OptionalBool("held", s.Held)
	w.OptionalBool("final", s.Final)
	w.OptionalString("mark", string(s.Mark))
	w.OptionalBool("derived", s.Derived)
	w.OptionalBool("thread", s.Thread)
	w.OptionalBool("stay", s.Stay)
	strictjson.OptionalPointer(w, "wait", s.Wait)
	w.OptionalJSON("input", s.Input)
}

// WriteMembers implements [strictjson.MemberWriter].
func (e *End) WriteMembers(w *strictjson.Writer) {
	strictjson.OptionalPointer(w, "error", e.Error)
	strictjson.OptionalPointer(w, "facts", e.Facts)
	strictjson.OptionalPointer(w, "usage", (*storedUsage)(e.Usage))
	strictjson.OptionalPointer(w, "cost", e.Cost)
	w.OptionalInt("estimate", e.Estimate)
	w.OptionalString("message_key", e.MessageKey)
	w.OptionalBool("timed_out", e.TimedOut)
	strictjson.OptionalList(w, "skipped", e.Skipped)
	w.OptionalJSON("kept", e.Kept)
	w.OptionalJSON("output", e.Output)
}

type storedUsage llm.Usage

func (u *storedUsage) WriteMembers(w *strictjson.Writer) {
	w.Int("input_tokens", u.Input)
	w.Int("output_tokens", u.Output)
	w.Int("cached_tokens", u.Cached)
	w.Int("cache_write_tokens", u.CacheWrite)
	w.OptionalInt("reasoning_tokens", u.Reasoning)
	w.OptionalBool("unknown", u.Unknown)
}

// A Reply is the output of a model step: an llm.Reply without its usage, which the End holds.
type Reply struct {
	Message *llm.Message `json:"message"`
	Stop    llm.Stop     `json:"stop"`
	// Adjustments says what the adapter changed in the request so that the provider would take it.
	Adjustments []string `json:"adjustments,omitempty"`
	// Withheld names the tools that middleware took out of the request.
	Withheld []string `json:"withheld,omitempty"`
}

// WriteMembers implements [strictjson.MemberWriter]. Message must not be nil.
func (r *Reply) WriteMembers(w *strictjson.Writer) {
	w.Any("message", (*storedMessage)(r.Message))
	w.String("stop", string(r.Stop))
	strictjson.OptionalList(w, "adjustments", r.Adjustments)
	strictjson.OptionalList(w, "withheld", r.Withheld)
}

type storedMessage llm.Message

func (m *storedMessage) WriteMembers(w *strictjson.Writer) {
	w.String("role", string(m.Role))
	if m.Parts == nil {
		w.Any("parts", nil)
	} else {
		w.Objects("parts", len(m.Parts), func(i int) strictjson.MemberWriter { return (*storedPart)(&m.Parts[i]) })
	}
	w.OptionalString("origin", m.Origin)
	w.OptionalJSON("opaque", m.Opaque)
	w.OptionalString("mark", string(m.Mark))
}

type storedPart llm.Part

func (p *storedPart) WriteMembers(w *strictjson.Writer) {
	w.String("kind", string(p.Kind))
	w.OptionalString("text", p.Text)
	strictjson.OptionalList(w, "citations", p.Citations)
	w.OptionalString("id", p.ID)
	w.OptionalString("name", p.Name)
	w.OptionalJSON("args", p.Args)
	w.OptionalBool("failed", p.Failed)
	w.OptionalBool("untrusted", p.Untrusted)
	w.OptionalBool("derived", p.Derived)
	strictjson.OptionalList(w, "files", p.Files)
	w.OptionalString("media_type", p.MediaType)
	strictjson.OptionalList(w, "data", p.Data)
	w.OptionalString("url", p.URL)
	w.OptionalJSON("opaque", p.Opaque)
}

// Package llm defines the provider-independent types that agents and model providers share:
// messages, the [Model] interface, usage and provider errors.
//
// Most programs only pass a Model to an agent. Implement Model to add a provider, and check the
// result with the suite in package modeltest.
package llm

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// Role says who wrote a message.
type Role string

// The roles. System instructions are not a message: see [Request].
const (
	// User messages come from the user.
	User Role = "user"
	// Assistant messages come from the model.
	Assistant Role = "assistant"
	// Tool messages hold the results of the calls in the message before them.
	Tool Role = "tool"
	// Context messages are added by Synth, such as a summary, recalled notes or a correction.
	// Providers receive them as user turns, so their text says where they come from.
	Context Role = "context"
)

// A Message is one turn of a conversation. It must not change once it has been
// in a [Request], because adapters keep its encoded form.
type Message struct {
	// Role says who wrote the message.
	Role Role `json:"role"`
	// Parts are the message's content, in order.
	Parts []Part `json:"parts"`
	// Origin names the API and model that wrote an assistant message. The provider adapter sets it,
	// and uses it to send reasoning and opaque data back only to an API that accepts them.
	Origin string `json:"origin,omitempty"`
	// Opaque is provider data that is needed to send the message again. Do not change it.
	Opaque json.RawMessage `json:"opaque,omitempty"`
	// Mark is the mark of the run that added the message to a thread. Do not change it.
	Mark Mark `json:"mark,omitempty"`
}

// PartKind says what a [Part] holds.
type PartKind string

// The kinds of part.
const (
	// TextPart holds text.
	TextPart PartKind = "text"
	// ReasoningPart holds a model's reasoning.
	ReasoningPart PartKind = "reasoning"
	// ImagePart holds an image.
	ImagePart PartKind = "image"
	// FilePart holds any other file, such as a PDF.
	FilePart PartKind = "file"
	// CallPart holds a model's call of a tool.
	CallPart PartKind = "call"
	// ResultPart holds the result of a call.
	ResultPart PartKind = "result"
	// ProviderCallPart and ProviderResultPart report, within an assistant message, a use of one of
	// the [ProviderTools]. The provider has already made the call, so the agent does not run it.
	ProviderCallPart   PartKind = "provider_call"
	ProviderResultPart PartKind = "provider_result"
)

// A Part is one piece of a message. Kind says which fields are in use.
type Part struct {
	// Kind says what the part holds.
	Kind PartKind `json:"kind"`
	// Text is the text, the reasoning, or a tool's result.
	Text string `json:"text,omitempty"`
	// Citations are the sources that a provider names for a text.
	Citations []Citation `json:"citations,omitempty"`

	// ID pairs a call with its result.
	ID string `json:"id,omitempty"`
	// Name is the tool of a call or result, or a file's name.
	Name string `json:"name,omitempty"`
	// Args holds a call's arguments and is always a JSON object. When the model
	// wrote something else, Args is {} and Text holds what it wrote.
	Args json.RawMessage `json:"args,omitempty"`
	// Failed marks a result that reports an error.
	Failed bool `json:"failed,omitempty"`
	// Untrusted marks an attachment, a text or a result that an outsider could have written.
	Untrusted bool `json:"untrusted,omitempty"`
	// Derived marks a part of a thread that may repeat untrusted text, or be influenced by it.
	Derived bool `json:"derived,omitempty"`
	// Files holds the images and files that come with a result.
	Files []Part `json:"files,omitempty"`

	// MediaType is the MIME type of an image or file. Its content is in either Data or URL.
	MediaType string `json:"media_type,omitempty"`
	Data      []byte `json:"data,omitempty"`
	URL       string `json:"url,omitempty"`

	// Opaque is provider data, such as a signature, that must be sent back unchanged.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// IsTextFile reports whether the part is a file that holds text, such as CSV, JSON or
// YAML. A model is sent such a file as text, and guards check it as text.
func (p Part) IsTextFile() bool {
	mediaType, _, _ := strings.Cut(p.MediaType, ";")
	textual := strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") ||
		strings.HasSuffix(mediaType, "xml") || strings.HasSuffix(mediaType, "yaml")
	return textual && p.Kind == FilePart && p.URL == "" && utf8.Valid(p.Data)
}

// A Citation is a source that an answer is based on: a web page that one of the [ProviderTools]
// found, or a passage of a document.
type Citation struct {
	// URL is the address of a web page.
	URL string `json:"url,omitempty"`
	// File is the path of a document.
	File string `json:"file,omitempty"`
	// Page counts from 1, and is 0 if the document has no pages.
	Page int `json:"page,omitempty"`
	// Title is the title of the source.
	Title string `json:"title,omitempty"`
	// Text is the passage of the answer that cites the source.
	Text string `json:"text,omitempty"`
	// Quote is the passage of the source, if it is known.
	Quote string `json:"quote,omitempty"`
}

// Text returns a text part.
func Text(text string) Part { return Part{Kind: TextPart, Text: text} }

// File returns an image part if mediaType is an image type, and otherwise a file part.
func File(name, mediaType string, data []byte) Part {
	kind := FilePart
	if strings.HasPrefix(mediaType, "image/") {
		kind = ImagePart
	}
	return Part{Kind: kind, Name: name, MediaType: mediaType, Data: data}
}

// NewMessage returns a message of one text part.
func NewMessage(role Role, text string) *Message {
	return &Message{Role: role, Parts: []Part{Text(text)}}
}

// Text joins the message's text parts.
func (m *Message) Text() string { return m.join(TextPart) }

// Reasoning joins the message's reasoning parts.
func (m *Message) Reasoning() string { return m.join(ReasoningPart) }

// Calls returns the message's tool calls in order.
func (m *Message) Calls() []Part {
	var calls []Part
	for i := range m.Parts {
		if m.Parts[i].Kind == CallPart {
			calls = append(calls, m.Parts[i])
		}
	}
	return calls
}

// Citations returns the citations of the message's text, in order.
func (m *Message) Citations() []Citation {
	var citations []Citation
	for i := range m.Parts {
		citations = append(citations, m.Parts[i].Citations...)
	}
	return citations
}

func (m *Message) join(kind PartKind) string {
	if len(m.Parts) == 1 && m.Parts[0].Kind == kind {
		return m.Parts[0].Text
	}
	var joined strings.Builder
	for i := range m.Parts {
		if m.Parts[i].Kind == kind {
			joined.WriteString(m.Parts[i].Text)
		}
	}
	return joined.String()
}

package synth

import (
	"encoding/json"
	"slices"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/pii"
	"github.com/synth/synth/llm"
)

// This file applies redactors to what is about to be stored. The guards that they
// belong to still run afterwards, as steps, and find nothing left to remove.

// A Redactor is the part of a [Guard] that only removes data. It runs before an input
// or a model's reply is stored, so that the data reaches no store, Result or export.
type Redactor struct {
	// On is the set of stages whose text is redacted: [OnInput], [OnOutput] or [OnToolCall].
	On Stage `json:"on"`
	// Kinds names kinds of personal data to remove, such as "card". The kinds are stored with a
	// run, so they also apply in a process that does not have the runner's code.
	Kinds []string `json:"kinds,omitempty"`
	// Redact, if set, removes any other data from text and returns the result. If isJSON is set,
	// the result must be JSON too. Redact is not a step, so it must depend only on its arguments.
	// Applied to its own result, it must change nothing.
	Redact func(text string, isJSON bool) string `json:"-"`
}

// redactors is a list that is applied in order.
type redactors []Redactor

// redactorsOf returns the redactors that the guards have for a stage.
func redactorsOf(guards []Guard, stage Stage) (found redactors) {
	for _, g := range guards {
		for _, r := range g.Redactors {
			if g.On&r.On&stage != 0 {
				found = append(found, r)
			}
		}
	}
	return found
}

// kinds returns the kinds of personal data that the list removes.
func (list redactors) kinds() (kinds []string) {
	for _, r := range list {
		kinds = append(kinds, r.Kinds...)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// redactorsOfRun returns the redactors for what a person adds to a stored run.
func redactorsOfRun(header *record.Header) redactors {
	if len(header.Redacts) == 0 {
		return nil
	}
	return redactors{{On: OnInput, Kinds: header.Redacts}}
}

func (list redactors) text(text string, isJSON bool) string {
	if text == "" {
		return text
	}
	for _, r := range list {
		switch personal := (pii.Redactor{Kinds: r.Kinds}); {
		case len(r.Kinds) == 0:
		case isJSON:
			text = personal.JSON(text)
		default:
			text = personal.Text("", text)
		}
		if r.Redact != nil {
			text = r.Redact(text, isJSON)
		}
	}
	return text
}

func (list redactors) json(data json.RawMessage) json.RawMessage {
	if len(list) == 0 || data == nil {
		return data
	}
	return json.RawMessage(list.text(string(data), true))
}

// input returns a redacted copy of a run's input, with its text files and its history.
func (list redactors) input(in Value) Value {
	if len(list) == 0 {
		return in
	}
	in.Text = list.text(in.Text, false)
	in.JSON = list.json(in.JSON)
	in.Files = list.parts(in.Files)
	in.History = slices.Clone(in.History)
	for i, m := range in.History {
		if m != nil {
			redacted := *m
			redacted.Parts = list.parts(m.Parts)
			in.History[i] = &redacted
		}
	}
	return in
}

// parts returns a redacted copy of the parts of a message. Reasoning that would change
// is left out, because a provider takes it back only as it was written.
func (list redactors) parts(parts []llm.Part) []llm.Part {
	var redacted []llm.Part
	for _, part := range parts {
		text := list.text(part.Text, false)
		if part.Kind == llm.ReasoningPart && text != part.Text {
			continue
		}
		part.Text = text
		part.Args = list.json(part.Args)
		part.Files = list.parts(part.Files)
		if part.Kind == llm.FilePart || part.Kind == llm.ImagePart {
			part.Name = list.text(part.Name, false)
		}
		if part.IsTextFile() {
			part.Data = []byte(list.text(string(part.Data), false))
		}
		part.Citations = slices.Clone(part.Citations)
		for i := range part.Citations {
			part.Citations[i].Text = list.text(part.Citations[i].Text, false)
		}
		redacted = append(redacted, part)
	}
	return redacted
}

// redactReply returns the parts of a model's reply as they are stored.
func (s *session) redactReply(parts []llm.Part) []llm.Part {
	if !s.checksReplies() {
		return parts
	}
	onText := redactorsOf(s.guards, OnOutput)
	var onCalls redactors
	for binding := range s.bindingAgents(OnToolCall) {
		onCalls = append(onCalls, redactorsOf(binding.guards, OnToolCall)...)
	}
	var redacted []llm.Part
	for i, part := range parts {
		switch {
		case part.Kind == llm.CallPart && part.Name == resultTool:
			redacted = append(redacted, onText.parts(parts[i:i+1])...)
		case part.Kind == llm.CallPart:
			redacted = append(redacted, onCalls.parts(parts[i:i+1])...)
		case part.Kind == llm.TextPart && json.Valid([]byte(part.Text)) && s.output != nil && s.output.checker != nil:
			part.Text = onText.text(part.Text, true) // a typed answer must stay JSON
			redacted = append(redacted, part)
		default:
			redacted = append(redacted, onText.parts(parts[i:i+1])...)
		}
	}
	return redacted
}

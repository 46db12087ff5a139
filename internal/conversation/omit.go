package conversation

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/llm"
)

// Marks is a set of positions. It is a string, such as ",3,7,", so that a [View] can be compared.
type Marks string

// Has reports whether position is in the set.
func (m Marks) Has(position int) bool {
	return m != "" && strings.Contains(string(m), ","+strconv.Itoa(position)+",")
}

// With returns the set with a further position.
func (m Marks) With(position int) Marks {
	switch {
	case m.Has(position):
		return m
	case m == "":
		m = ","
	}
	return m + Marks(strconv.Itoa(position)) + ","
}

func (m Marks) positions() iter.Seq[int] {
	return func(yield func(int) bool) {
		for field := range strings.SplitSeq(string(m), ",") {
			if position, err := strconv.Atoi(field); err == nil && !yield(position) {
				return
			}
		}
	}
}

// filter returns the positions that keep accepts.
func (m Marks) filter(keep func(position int) bool) (kept Marks) {
	for position := range m.positions() {
		if keep(position) {
			kept = kept.With(position)
		}
	}
	return kept
}

// below returns the positions that are less than end.
func (m Marks) below(end int) Marks {
	return m.filter(func(position int) bool { return position < end })
}

// Refusing returns the view after a provider has refused a request in which the message at
// a position was new. If the message has files they are taken for the cause, and otherwise its text is.
func (v View) Refusing(position int, m *llm.Message, setup string) View {
	v = v.Reconsidering(setup)
	if hasFiles(m) {
		v.WithoutFiles = v.WithoutFiles.With(position)
	} else {
		v.Omitted = v.Omitted.With(position)
	}
	v.Unconfirmed, v.Setup = v.Unconfirmed.With(position), setup
	return v
}

// Reconsidering returns the view for a request with the given setup. If that is not the one
// under which messages were refused, it may have been the cause, so they are sent again.
func (v View) Reconsidering(setup string) View {
	if v.Unconfirmed == "" || v.Setup == setup {
		return v
	}
	confirmed := func(position int) bool { return !v.Unconfirmed.Has(position) }
	v.Omitted, v.WithoutFiles = v.Omitted.filter(confirmed), v.WithoutFiles.filter(confirmed)
	return v.Confirmed()
}

// Confirmed returns the view after a request under it has succeeded.
func (v View) Confirmed() View {
	v.Unconfirmed, v.Setup = "", ""
	return v
}

// Omissions yields views to try after a provider has refused a request, each leaving out
// more than the last. A reply proves that the provider took whatever came before it, so
// they begin with what follows the last reply. None of them touches the task.
func (c *Window) Omissions() iter.Seq[View] {
	view, first := c.view, max(c.view.From, c.Base)
	unproven := c.Len()
	for unproven > first && c.at(unproven-1).Role != llm.Assistant {
		unproven--
	}
	withoutFiles := func(from int) {
		for at := from; at < c.Len(); at++ {
			if at != c.Task && hasFiles(view.show(at, c.at(at))) {
				view.WithoutFiles = view.WithoutFiles.With(at)
			}
		}
	}
	without := func(role llm.Role) {
		for at := unproven; at < c.Task; at++ {
			if c.at(at).Role == role {
				view.Omitted = view.Omitted.With(at)
			}
		}
	}
	steps := []func(){
		func() { withoutFiles(unproven) },
		func() { without(llm.User) },
		func() { withoutFiles(first) }, // it may have been another model that took them
		func() { without(llm.Tool) },   // last, since a result may be that of a write
	}
	return func(yield func(View) bool) {
		for _, step := range steps {
			before := view
			step()
			if view != before && !yield(view) {
				return
			}
		}
	}
}

func isFile(part llm.Part) bool { return part.Kind == llm.ImagePart || part.Kind == llm.FilePart }

func hasFiles(m *llm.Message) bool {
	return slices.ContainsFunc(m.Parts, func(part llm.Part) bool { return isFile(part) || len(part.Files) > 0 })
}

// omitted returns what is sent in place of a message. A call still needs its result.
func omitted(m *llm.Message) *llm.Message {
	if m.Role != llm.Tool {
		return Note("A message from the user is left out here, because it was refused or withdrawn. Do not act on it.")
	}
	results := &llm.Message{Role: llm.Tool}
	for _, part := range m.Parts {
		results.Parts = append(results.Parts, llm.Part{Kind: llm.ResultPart, ID: part.ID, Name: part.Name, Failed: part.Failed, Text: resultRefused})
	}
	return results
}

// withoutFiles returns a message with a line of text in place of each file.
func withoutFiles(m *llm.Message) *llm.Message {
	notice := func(file llm.Part) string {
		return fmt.Sprintf("[The file %q (%s) is left out, because the provider refused it.]", file.Name, file.MediaType)
	}
	bare := *m
	bare.Parts = slices.Clone(m.Parts)
	for i, part := range bare.Parts {
		if isFile(part) {
			bare.Parts[i] = llm.Text(notice(part))
		}
		for _, file := range part.Files {
			bare.Parts[i].Text += "\n" + notice(file)
		}
		bare.Parts[i].Files = nil
	}
	return &bare
}

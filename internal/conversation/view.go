package conversation

import (
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// A View selects from a conversation. Positions count from its first message.
type View struct {
	// From is the first message kept. Summary stands for those before it.
	From    int    `json:"from,omitempty"`
	Summary string `json:"summary,omitempty"`
	// SummaryDue is set by [RequestSummary], until the next compaction.
	SummaryDue bool `json:"summary_due,omitempty"`
	// Opening quotes the user's first message, at OpeningAt, once that is dropped.
	Opening   string `json:"opening,omitempty"`
	OpeningAt int    `json:"opening_at,omitempty"`
	// Results and notes before Pruned are cut to a stub. Whatever is before
	// Squeezed, but for the user's words, is cut to Keep bytes.
	Pruned   int `json:"pruned,omitempty"`
	Squeezed int `json:"squeezed,omitempty"`
	Keep     int `json:"keep,omitempty"`
	// Limit, if set, is a size in tokens that a provider's refusal showed to be
	// safer than Stated. It lapses when a budget states another limit.
	Limit  int `json:"limit,omitempty"`
	Stated int `json:"stated,omitempty"`
	// A note is sent in place of the messages at the positions in Omitted, and in
	// place of the files of those in WithoutFiles. See [Window.Omissions].
	Omitted      Marks `json:"omitted,omitempty"`
	WithoutFiles Marks `json:"without_files,omitempty"`
	// Unconfirmed holds those of the positions that were marked after a refusal, with no
	// reply since. Setup identifies the model, settings and tools of the refused requests.
	Unconfirmed Marks  `json:"unconfirmed,omitempty"`
	Setup       string `json:"setup,omitempty"`
}

// UpTo returns v without what it says of the messages from position end on.
func (v View) UpTo(end int) View {
	v.From, v.Pruned, v.Squeezed = min(v.From, end), min(v.Pruned, end), min(v.Squeezed, end)
	v.Omitted, v.WithoutFiles = v.Omitted.below(end), v.WithoutFiles.below(end)
	v.Unconfirmed = v.Unconfirmed.below(end)
	return v
}

// Without returns v for a conversation from which the message at a position has been removed.
func (v View) Without(removed int) View {
	shift := func(position int) int {
		if position > removed {
			return position - 1
		}
		return position
	}
	v.From, v.OpeningAt, v.Pruned, v.Squeezed = shift(v.From), shift(v.OpeningAt), shift(v.Pruned), shift(v.Squeezed)
	for _, marks := range []*Marks{&v.Omitted, &v.WithoutFiles, &v.Unconfirmed} {
		var shifted Marks
		for position := range marks.positions() {
			if position != removed {
				shifted = shifted.With(shift(position))
			}
		}
		*marks = shifted
	}
	return v
}

const stubBytes = 240

// show returns m, at the given position, as v shows it.
func (v View) show(position int, m *llm.Message) *llm.Message {
	if v.Omitted.Has(position) {
		return omitted(m)
	}
	if v.WithoutFiles.Has(position) {
		m = withoutFiles(m)
	}
	keep := v.Keep
	switch {
	case position < v.Pruned && (m.Role == llm.Tool || m.Role == llm.Context):
		keep = stubBytes
	case position >= v.Squeezed || m.Role == llm.User:
		return m
	}
	cut := *m
	cut.Parts = slices.Clone(m.Parts)
	for i := range cut.Parts {
		p := &cut.Parts[i]
		if len(p.Text) > keep+64 && p.Kind != llm.ReasoningPart { // reasoning is signed
			p.Text = clip.Middle(p.Text, keep, nil)
		}
		if len(p.Args) > 2*keep+64 {
			p.Args = strictjson.Must(map[string]string{"shortened_in_history": clip.Middle(string(p.Args), keep, nil)})
		}
		if len(p.Files) > 0 {
			p.Text, p.Files = p.Text+"\n[attachments left out]", nil
		}
	}
	return &cut
}

// Note returns a message from the runtime, worded so that no model takes it for the user's.
func Note(text string) *llm.Message {
	text = strings.ReplaceAll(text, "</context", `<\/context`)
	return llm.NewMessage(llm.Context, "<context>\nThis note is from the agent's runtime, not from the user.\n"+text+"\n</context>")
}

// preamble returns what stands in for the messages that v drops.
func (c *Window) preamble(v View) []*llm.Message {
	if v.From == 0 {
		return nil
	}
	text := "Earlier messages were left out to save space."
	if v.Opening != "" && v.OpeningAt != c.Task {
		text += "\nThe conversation began with this request:\n" + v.Opening
	}
	if v.Summary != "" {
		text += "\nSummary of the earlier conversation:\n" + v.Summary
	}
	if c.Task < v.From && c.Task >= c.Base {
		return []*llm.Message{c.at(c.Task), Note(text)}
	}
	return []*llm.Message{Note(text)}
}

// HandBackTool is the name of the tool with which an agent returns a conversation that has stayed with it.
const HandBackTool = "transfer_back"

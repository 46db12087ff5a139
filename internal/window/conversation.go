// Package window decides what part of a conversation a model is sent. The
// conversation itself is never changed: a [View] says how to look at it.
package window

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"unicode/utf8"

	"github.com/synth/synth/internal/clip"
	"github.com/synth/synth/llm"
)

// A View selects from a conversation. Positions count from its first message.
type View struct {
	// From is the first message kept. Summary stands for those before it.
	From    int    `json:"from,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Results before Pruned are cut to a stub. Those from there up to Squeezed
	// are cut to Keep bytes.
	Pruned   int `json:"pruned,omitempty"`
	Squeezed int `json:"squeezed,omitempty"`
	Keep     int `json:"keep,omitempty"`
	// Limit, if set, is a size in tokens that a provider's refusal showed to be safer.
	Limit int `json:"limit,omitempty"`
}

const (
	stubBytes     = 240
	messageTokens = 4
	fileTokens    = 1600
)

// A Conversation is a list of messages, seen through a view.
type Conversation struct {
	// Base is the position of Messages[0]; earlier ones were not loaded.
	Base     int
	Messages []*llm.Message
	// Task is the position of the message that no view drops.
	Task int

	view    View
	sent    []*llm.Message
	tokens  int
	digest  [sha256.Size]byte
	scratch []byte

	// What the provider last counted, and what we had estimated for that request.
	reported, estimated int
}

// Len returns the position of the next message.
func (c *Conversation) Len() int { return c.Base + len(c.Messages) }

// View returns the view in force.
func (c *Conversation) View() View { return c.view }

// Sent returns the messages as the view shows them.
func (c *Conversation) Sent() []*llm.Message { return slices.Clip(c.sent) }

// Digest identifies what Sent returns.
func (c *Conversation) Digest() string { return hex.EncodeToString(c.digest[:8]) }

// Add appends a message.
func (c *Conversation) Add(m *llm.Message) {
	c.Messages = append(c.Messages, m)
	c.send(c.view.show(c.Len()-1, m))
}

// Apply changes the view.
func (c *Conversation) Apply(v View) {
	c.view, c.sent, c.tokens, c.digest = v, nil, 0, [sha256.Size]byte{}
	for _, m := range c.preamble(v) {
		c.send(m)
	}
	for at := max(v.From, c.Base); at < c.Len(); at++ {
		c.send(v.show(at, c.at(at)))
	}
}

func (c *Conversation) at(position int) *llm.Message { return c.Messages[position-c.Base] }

// preamble returns what stands in for the messages that v drops.
func (c *Conversation) preamble(v View) []*llm.Message {
	if v.From == 0 {
		return nil
	}
	note := Note("Earlier messages were left out to save space.")
	if v.Summary != "" {
		note = Note("Summary of the earlier conversation:\n" + v.Summary)
	}
	if c.Task < v.From && c.Task >= c.Base {
		return []*llm.Message{c.at(c.Task), note}
	}
	return []*llm.Message{note}
}

func (c *Conversation) send(m *llm.Message) {
	c.sent = append(c.sent, m)
	c.tokens += Tokens(m)
	// Arguments are left out: they are the model's own, and storing them changes their layout.
	data := append(append(c.scratch[:0], c.digest[:]...), m.Role...)
	for i := range m.Parts {
		p := &m.Parts[i]
		data = append(append(append(append(append(data, 0), p.Name...), p.URL...), p.Text...), p.Data...)
	}
	if c.digest = sha256.Sum256(data); cap(data) <= 16<<10 {
		c.scratch = data
	}
}

// show returns m, at the given position, as v shows it.
func (v View) show(position int, m *llm.Message) *llm.Message {
	keep := v.Keep
	switch {
	case m.Role != llm.Tool, position >= max(v.Pruned, v.Squeezed):
		return m
	case position < v.Pruned:
		keep = stubBytes
	}
	cut := *m
	cut.Parts = slices.Clone(m.Parts)
	for i := range cut.Parts {
		p := &cut.Parts[i]
		if len(p.Text) > keep+64 {
			p.Text = clip.Middle(p.Text, keep, nil)
		}
		if len(p.Files) > 0 {
			p.Text, p.Files = p.Text+"\n[attachments left out]", nil
		}
	}
	return &cut
}

// Note returns a message from the runtime, worded so that no model takes it for the user's.
func Note(text string) *llm.Message {
	return llm.NewMessage(llm.Context, "<context>\nThis note is from the agent's runtime, not from the user.\n"+text+"\n</context>")
}

// TextTokens estimates the tokens in text: four ASCII bytes to a token, and
// about one for any other character.
func TextTokens(text string) int {
	return (len(text) + (len(text)-utf8.RuneCountInString(text))/2 + 3) / 4
}

// Tokens estimates the tokens in a message.
func Tokens(m *llm.Message) int { return messageTokens + partTokens(m.Parts) }

func partTokens(parts []llm.Part) (n int) {
	for i := range parts {
		p := &parts[i]
		n += TextTokens(p.Text) + (len(p.Args)+len(p.Name)+len(p.ID))/3 + partTokens(p.Files)
		if p.Kind == llm.ImagePart || p.Kind == llm.FilePart {
			n += fileTokens
		}
	}
	return n
}

// Calibrate corrects later estimates by the input tokens that a provider
// reported for the present messages plus overhead.
func (c *Conversation) Calibrate(overhead, reported int) {
	if reported > 0 {
		c.estimated = overhead + c.tokens
		// A count far below the estimate is more likely partial than true.
		c.reported = max(reported, c.estimated/2)
	}
}

func (c *Conversation) corrected(estimate int) int {
	if estimate >= c.estimated {
		return c.reported + estimate - c.estimated
	}
	return estimate * c.reported / c.estimated
}

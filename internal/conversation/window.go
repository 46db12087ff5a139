// Package conversation stores conversations as threads, and decides what part of one a
// model is sent. A [Window] never changes its messages: a [View] says how to look at them.
package conversation

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/synth/synth/llm"
)

// A Window is a list of messages, seen through a view.
type Window struct {
	// Base is the position of Messages[0]; earlier ones were not loaded.
	Base     int
	Messages []*llm.Message
	// Task is the position of the message that no view drops.
	Task int
	// Scale corrects estimates.
	Scale Scale

	view    View
	sent    []*llm.Message
	tokens  int
	digest  [sha256.Size]byte
	scratch []byte
}

// Len returns the position of the next message.
func (c *Window) Len() int { return c.Base + len(c.Messages) }

// View returns the view in force.
func (c *Window) View() View { return c.view }

// Sent returns the messages as the view shows them.
func (c *Window) Sent() []*llm.Message { return slices.Clip(c.sent) }

// Digest identifies what Sent returns.
func (c *Window) Digest() string { return hex.EncodeToString(c.digest[:8]) }

// Add appends a message.
func (c *Window) Add(m *llm.Message) {
	c.Messages = append(c.Messages, m)
	c.send(c.view.show(c.Len()-1, m))
}

// Apply changes the view.
func (c *Window) Apply(v View) {
	c.view, c.sent, c.tokens, c.digest = v, nil, 0, [sha256.Size]byte{}
	if kept := c.Len() - max(v.From, c.Base); kept > 0 {
		c.sent = make([]*llm.Message, 0, kept+8)
	}
	for _, m := range c.preamble(v) {
		c.send(m)
	}
	for at := max(v.From, c.Base); at < c.Len(); at++ {
		c.send(v.show(at, c.at(at)))
	}
}

func (c *Window) at(position int) *llm.Message { return c.Messages[position-c.Base] }

func (c *Window) send(m *llm.Message) {
	c.sent = append(c.sent, m)
	c.tokens += Tokens(m)
	// Arguments are left out: they are the model's own, and storing them changes their layout.
	data := append(append(c.scratch[:0], c.digest[:]...), m.Role...)
	for i := range m.Parts {
		p := &m.Parts[i]
		data = append(append(append(append(append(data, 0), p.Name...), p.URL...), p.Text...), p.Data...)
	}
	c.digest = sha256.Sum256(data)
	if cap(data) <= 16<<10 {
		c.scratch = data
	}
}

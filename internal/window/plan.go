package window

import (
	"fmt"
	"strings"

	"github.com/synth/synth/internal/clip"
	"github.com/synth/synth/llm"
)

// A Budget is the room that a conversation has, in tokens.
type Budget struct {
	// Overhead is the size of the instructions and tools.
	Overhead int
	// A request may have Limit tokens, and is made smaller from Trigger on.
	Limit, Trigger int
	// Messages, if positive, is the most messages to keep.
	Messages int
	// Summarize leaves room for a summary of what is dropped, and SkipPruning
	// goes straight to that.
	Summarize, SkipPruning bool
}

// Size returns the corrected estimate of the next request.
func (c *Conversation) Size(overhead int) int { return c.corrected(overhead + c.tokens) }

func (c *Conversation) bounded(b Budget) Budget {
	if c.view.Limit > 0 {
		b.Limit = min(b.Limit, c.view.Limit)
	}
	b.Trigger = min(b.Trigger, b.Limit)
	return b
}

// Fits reports whether the next request can go as it is.
func (c *Conversation) Fits(b Budget) bool {
	return c.Size(b.Overhead) <= c.bounded(b).Trigger && (b.Messages <= 0 || c.Len()-c.view.From <= b.Messages)
}

// SummaryBytes returns how long a summary may be.
func (c *Conversation) SummaryBytes(b Budget) int {
	return min(16_000, max(0, c.bounded(b).Trigger-b.Overhead)/2)
}

// Plan returns a view that fits. It aims at half of the room, so that the start
// of the prompt, which providers cache, changes seldom. If the view drops
// messages and b.Summarize is set, the caller fills in the summary.
func (c *Conversation) Plan(b Budget) (View, error) {
	b = c.bounded(b)
	if fixed := c.corrected(b.Overhead); fixed >= b.Limit {
		return View{}, fmt.Errorf("the instructions and tools take about %d tokens, and a request has room for %d", fixed, b.Limit)
	}
	v := c.view
	v.From = max(v.From, c.Base)
	last := c.Len() - 1
	if c.at(last).Role == llm.Tool {
		last--
	}
	for b.Messages > 0 && v.From < last && (c.Len()-v.From > b.Messages || c.at(v.From).Role == llm.Tool) {
		v.From++
	}
	size := b.Overhead + c.measure(v)
	if c.corrected(size) <= b.Trigger && v.From == c.view.From {
		return v, nil
	}
	target := b.Trigger
	if c.corrected(size) > b.Trigger {
		target = (c.corrected(b.Overhead) + b.Trigger) / 2
	}
	for at := max(v.From, v.Pruned); !b.SkipPruning && at < last && c.corrected(size) > target; at++ {
		size -= Tokens(v.show(at, c.at(at)))
		v.Pruned = at + 1
		size += Tokens(v.show(at, c.at(at)))
	}
	for v.From < last && (c.corrected(size) > target || c.at(v.From).Role == llm.Tool) {
		if v.From != c.Task {
			size -= Tokens(v.show(v.From, c.at(v.From)))
		}
		v.From++
	}
	reserved := b.Overhead
	if b.Summarize && v.From > c.view.From {
		reserved += max(0, c.SummaryBytes(b)/3-TextTokens(v.Summary)) + 16
	}
	for keep := b.Limit * 4; c.corrected(reserved+c.measure(v)) > b.Limit; keep = keep * 3 / 4 {
		if keep < stubBytes {
			return View{}, fmt.Errorf("the instructions and tools (about %d tokens) and the task with its latest turn (%d) exceed the %d that a request has room for",
				c.corrected(b.Overhead), c.corrected(c.measure(v)), b.Limit)
		}
		v.Squeezed, v.Keep = c.Len(), keep
	}
	return v, nil
}

func (c *Conversation) measure(v View) (tokens int) {
	for _, m := range c.preamble(v) {
		tokens += Tokens(m)
	}
	for at := v.From; at < c.Len(); at++ {
		tokens += Tokens(v.show(at, c.at(at)))
	}
	return tokens
}

// maxPages bounds the requests that one summary takes.
const maxPages = 8

// Dropped renders the task and the messages that next drops as text for a
// summariser, in pages of about pageBytes.
func (c *Conversation) Dropped(next View, pageBytes int) []string {
	var text strings.Builder
	from := max(c.view.From, c.Base)
	if c.Task < from && c.Task >= c.Base {
		render(&text, c.at(c.Task), pageBytes/4)
	}
	for at := from; at < next.From; at++ {
		render(&text, c.at(at), min(4000, pageBytes/4))
	}
	var pages []string
	for rest := clip.Middle(text.String(), maxPages*pageBytes-100, nil); rest != ""; {
		page := clip.Head(rest, pageBytes)
		pages, rest = append(pages, page), rest[len(page):]
	}
	return pages
}

func render(w *strings.Builder, m *llm.Message, most int) {
	for _, p := range m.Parts {
		switch p.Kind {
		case llm.TextPart:
			fmt.Fprintf(w, "%s: %s\n", m.Role, clip.Middle(p.Text, most, nil))
		case llm.CallPart:
			fmt.Fprintf(w, "call: %s %s\n", p.Name, clip.Middle(string(p.Args), most, nil))
		case llm.ResultPart:
			fmt.Fprintf(w, "result of %s: %s\n", p.Name, clip.Middle(p.Text, most, nil))
		case llm.ImagePart, llm.FilePart:
			fmt.Fprintf(w, "%s: [%s %s]\n", m.Role, p.Kind, p.Name)
		}
	}
}

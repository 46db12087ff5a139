package adapter

import (
	"slices"
	"strings"

	"github.com/synth/synth/llm"
)

const (
	openThink  = "<think>"
	closeThink = "</think>"
	spaces     = " \t\r\n"
)

// thinkTags is the state of [Reply.Say].
type thinkTags struct {
	state thinkState
	held  string // text that may be the start of a tag
	index int
}

type thinkState int

const (
	beforeTag thinkState = iota
	insideTags
	afterTags
	answering
)

// Say is [Reply.Add] for the text of a model that may write its reasoning inline. What
// stands between <think> and </think> at the very start of the reply is reasoning.
func (r *Reply) Say(index int, text string) {
	t := &r.tags
	if t.state == answering || text == "" {
		r.Add(llm.TextPart, index, text)
		return
	}
	t.index = index
	t.held += text
	if t.state == beforeTag {
		start := strings.TrimLeft(t.held, spaces)
		if rest, opened := strings.CutPrefix(start, openThink); opened {
			t.state, t.held = insideTags, rest
		} else if strings.HasPrefix(openThink, start) {
			return
		}
	}
	if t.state == insideTags {
		thought, rest, closed := strings.Cut(t.held, closeThink)
		if i := strings.LastIndexByte(thought, '<'); !closed && i >= 0 && strings.HasPrefix(closeThink, thought[i:]) {
			thought, rest = thought[:i], thought[i:]
		}
		r.Add(llm.ReasoningPart, index, thought)
		t.held = rest
		if !closed {
			return
		}
		t.state = afterTags
	}
	if t.state == afterTags {
		t.held = strings.TrimLeft(t.held, spaces)
	}
	if t.held != "" {
		r.Add(llm.TextPart, index, t.held)
		t.state, t.held = answering, ""
	}
}

// endText passes on what [Reply.Say] still holds.
func (r *Reply) endText() {
	t := &r.tags
	switch {
	case t.state != insideTags:
		r.Add(llm.TextPart, t.index, t.held)
	case r.Stop == llm.StopEnd && !slices.ContainsFunc(r.Blocks, func(b *Block) bool { return b.Kind == llm.CallPart }):
		// A finished answer that never closes the tag is only text that begins with it.
		thought := r.Block(llm.ReasoningPart, t.index)
		text := openThink + thought.Text() + t.held
		thought.Reset()
		r.Add(llm.TextPart, t.index, text)
	default:
		r.Add(llm.ReasoningPart, t.index, t.held)
	}
}

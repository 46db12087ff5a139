package synth

import (
	"encoding/json"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// A textGate turns one model attempt's deltas into events, holding back what a guard has yet to pass.
type textGate struct {
	s  *session
	at *scope
	// muted shows nothing. Otherwise guarded shows only what has settled, until it is shut.
	muted, guarded, shut bool

	waiting string
	before  string // the end of what the guards have seen
	tried   int    // len(waiting) when the guards were last asked
	shown   strings.Builder
	any     bool

	typed  bool
	fields strictjson.Fields
}

func (s *session) newGate(at *scope, inLoop bool) *textGate {
	g := &textGate{s: s, at: at, guarded: s.holdsText(), typed: inLoop && s.output.checker != nil && !s.output.wrapped}
	s.run.mu.Lock()
	g.muted = len(s.run.observers) == 0 || s.quiet || at.held && (!inLoop || !g.guarded)
	s.run.mu.Unlock()
	for _, guard := range s.guards {
		g.shut = g.shut || guard.On&OnAnswer != 0 || guard.On&OnOutput != 0 && (guard.Settled == nil || g.typed)
	}
	return g
}

func (g *textGate) pass(chunk *llm.Chunk) {
	switch {
	case g.muted || g.shut:
	case g.guarded:
		g.filter(chunk.Text)
	default:
		if chunk.Reasoning != "" {
			g.emit(Event{Type: EventReasoning, Text: chunk.Reasoning})
		}
		g.show(chunk.Text)
		if g.typed && chunk.Tool == resultTool && g.s.stages&OnToolCall == 0 {
			g.fields.Feed(chunk.Args, g.showField)
		}
	}
}

func (g *textGate) emit(ev Event) {
	g.any = true
	g.s.run.emit(g.at.node, ev)
}

func (g *textGate) show(text string) {
	if text == "" {
		return
	}
	if g.emit(Event{Type: EventText, Text: text}); g.guarded {
		g.shown.WriteString(text)
	}
	if g.typed && g.s.output.mode != OutputTool {
		g.fields.Feed(text, g.showField)
	}
}

func (g *textGate) showField(name string, value json.RawMessage) {
	if value, ok := g.s.output.field(name, value); ok {
		g.emit(Event{Type: EventField, Field: name, Value: value})
	}
}

const lookBehind = 256

// filter shows the start of the waiting text that every output guard is sure of.
func (g *textGate) filter(text string) {
	// Ask less often as unsettled text piles up, so that the work stays linear.
	if g.waiting += text; text == "" || g.tried > 1024 && len(g.waiting) < g.tried+g.tried/4 {
		return
	}
	settled := len(g.waiting)
	for agreed := false; !agreed && settled > 0; {
		agreed = true
		for i, guard := range g.s.guards {
			if guard.On&OnOutput == 0 {
				continue
			}
			if n := max(0, guard.Settled(g.waiting[:settled])); n < settled {
				settled, agreed = n, agreed && i == 0
			}
		}
	}
	check := g.s.newCheck(OnOutput, g.waiting[:settled])
	check.Before = g.before
	g.before, g.waiting = clip.Tail(g.before+check.Text, lookBehind), g.waiting[settled:]
	if g.tried, check.Partial = len(g.waiting), true; settled == 0 {
		return
	}
	if g.shut = runGuards(g.at, g.s.guards, check) != nil; !g.shut { // the check of the whole text gives the verdict
		g.show(check.Text)
	}
}

// release shows the rest of a text that has passed its guards.
func (g *textGate) release(passed string) {
	if g == nil || g.muted || !g.guarded {
		return
	}
	rest, continues := strings.CutPrefix(passed, g.shown.String())
	if !continues {
		g.discard()
		rest = passed
	}
	if g.show(rest); g.typed && g.s.output.mode == OutputTool {
		g.fields.Feed(rest, g.showField)
	}
}

// discard withdraws whatever was shown, and shows nothing more unless released.
func (g *textGate) discard() {
	if g != nil && g.any {
		g.emit(Event{Type: EventDiscard})
		g.any, g.fields = false, strictjson.Fields{}
		g.shown.Reset()
	}
}

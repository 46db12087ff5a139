package synth

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// A textGate turns one model attempt's deltas into events, holding back what a guard has yet to pass.
type textGate struct {
	s  *session
	at *scope
	// agent names the runner in the gate's events.
	agent string
	// A muted gate shows nothing. A guarded one shows only what the guards are sure of,
	// and once it is shut, nothing until it is released.
	muted, guarded, shut bool
	// turn is nil outside the built-in loop.
	turn *turn

	waiting string          // text that the guards have not seen
	before  string          // the end of what they have seen
	tried   int             // len(waiting) when they were last asked
	shown   strings.Builder // what a guarded gate has shown
	emitted bool            // there is something to discard

	// call is the one whose arguments were shown last, and callNumber its place in the reply.
	call       *ToolCall
	callNumber int

	// typed is set if the text is a typed answer, whose fields are shown as they complete.
	typed  bool
	fields strictjson.Fields
}

func (s *session) newGate(at *scope, t *turn) *textGate {
	inLoop := t != nil
	g := &textGate{s: s, at: at, turn: t, guarded: s.holdsText(), typed: inLoop && s.output.checker != nil && !s.output.wrapped}
	// Only the built-in loop releases held text, and only if its own guards hold it.
	heldElsewhere := s.quiet || at.held && (!inLoop || !g.guarded)
	g.muted = heldElsewhere || !s.run.events.watched.Load()
	if !g.muted {
		s.run.Inspect(func(*record.Tree) { g.agent = at.Step().Owner.Label() })
	}
	for _, guard := range s.guards {
		needsWholeText := guard.On&OnAnswer != 0 || guard.On&OnOutput != 0 && (guard.Settled == nil || g.typed)
		g.shut = g.shut || needsWholeText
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
		if chunk.Args != "" && g.s.stages&OnToolCall == 0 {
			g.showArgs(chunk)
		}
	}
}

func (g *textGate) showArgs(chunk *llm.Chunk) {
	switch {
	case chunk.Tool == resultTool && g.turn != nil && g.s.output.checker != nil:
		if g.typed {
			g.feed(chunk.Args)
		}
	case g.turn != nil && chunk.Tool == toolsearch.CallName && g.turn.tools.searches():
		// These are not the arguments of the call that will be made.
	case g.turn != nil && chunk.Call > 0:
		if g.callNumber != chunk.Call || g.call.Name != chunk.Tool {
			g.call = &ToolCall{Name: chunk.Tool, Step: g.turn.key + "/tool-" + strconv.Itoa(chunk.Call)}
			g.callNumber = chunk.Call
		}
		g.emit(Event{Type: EventToolArgs, Text: chunk.Args, Call: g.call})
	}
}

// feed reads more of a typed answer.
func (g *textGate) feed(text string) {
	g.fields.Feed(text, g.showField, func(name, piece string) { g.emit(Event{Type: EventFieldText, Field: name, Text: piece}) })
}

func (g *textGate) emit(ev Event) {
	g.emitted = true
	ev.RunID, ev.Step, ev.Agent, ev.Depth = g.s.run.ID(), g.at.Step().Key, g.agent, g.at.Step().Depth
	g.s.run.events.emit(g.at.Step(), &ev)
}

func (g *textGate) show(text string) {
	if text == "" {
		return
	}
	g.emit(Event{Type: EventText, Text: text})
	if g.guarded {
		g.shown.WriteString(text)
	}
	if g.typed && g.s.output.mode != OutputTool {
		g.feed(text)
	}
}

func (g *textGate) showField(name string, value json.RawMessage) {
	if value, ok := g.s.output.field(name, value); ok {
		g.emit(Event{Type: EventField, Field: name, Value: value})
	}
}

// lookBehind is how many bytes of earlier text a guard is given with a piece of a stream.
const lookBehind = 256

// filter shows the start of the waiting text that every output guard is sure of.
func (g *textGate) filter(text string) {
	g.waiting += text
	// Ask less often as unsettled text piles up, so that the work stays linear.
	if text == "" || g.tried > 1024 && len(g.waiting) < g.tried+g.tried/4 {
		return
	}
	settled := g.settledBytes()
	check := g.s.newCheck(OnOutput, g.waiting[:settled])
	check.Partial, check.Before = true, g.before
	g.before = clip.Tail(g.before+check.Text, lookBehind)
	g.waiting = g.waiting[settled:]
	g.tried = len(g.waiting)
	if settled == 0 {
		return
	}
	if runGuards(g.at, g.s.guards, check) != nil {
		g.shut = true // the check of the whole text gives the verdict
		return
	}
	g.show(check.Text)
}

// settledBytes returns the length of the longest start of the waiting text that all output guards can judge.
func (g *textGate) settledBytes() int {
	settled := len(g.waiting)
	for agreed := false; !agreed && settled > 0; {
		agreed = true
		for i, guard := range g.s.guards {
			if guard.On&OnOutput == 0 {
				continue
			}
			if n := max(0, guard.Settled(g.waiting[:settled])); n < settled {
				settled = n
				agreed = agreed && i == 0 // the guards before this one judged a longer text
			}
		}
	}
	return settled
}

// release shows the rest of a text that has passed its guards.
func (g *textGate) release(text string) {
	if g == nil || g.muted || !g.guarded {
		return
	}
	rest, continues := strings.CutPrefix(text, g.shown.String())
	if !continues {
		g.discard()
		rest = text
	}
	g.show(rest)
	if g.typed && g.s.output.mode == OutputTool {
		g.feed(rest)
	}
}

// discard withdraws whatever was shown, and shows nothing more unless released.
func (g *textGate) discard() {
	if g != nil && g.emitted {
		g.emit(Event{Type: EventDiscard})
		g.emitted = false
		g.fields = strictjson.Fields{}
		g.shown.Reset()
	}
}

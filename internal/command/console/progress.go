package console

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
)

// progress shows a run's events as they come.
type progress struct {
	*Console
	// live shows the top agent's text as it is written. A pipe gets only the answer,
	// since text that is discarded cannot be taken back.
	live, quiet bool

	step     string // whose text is being shown
	text     strings.Builder
	lineOpen bool
}

const previewBytes = 100

func (p *progress) see(ev synth.Event) {
	switch span := ev.Span; ev.Type {
	case synth.EventText:
		if p.live && ev.Depth == 0 {
			p.write(ev)
		}
	case synth.EventDiscard:
		if ev.Step == p.step {
			p.endLine()
			p.text.Reset()
			p.Say(Yellow, "(the text above is withdrawn)")
		}
	case synth.EventToolCall:
		p.line(ev, Plain, "→ %s %s", ev.Call.Name, clip.Line(string(ev.Call.Args), previewBytes))
	case synth.EventToolOutput:
		if IsTerminal(p.Err) {
			for _, line := range display.OutputLines(ev.Text) {
				p.line(ev, Dim, "  %s", line)
			}
		}
	case synth.EventToolResult:
		if ev.Call.Error != "" {
			p.line(ev, Red, "✗ %s: %s", ev.Call.Name, clip.Line(ev.Call.Error, 2*previewBytes))
		} else {
			p.line(ev, Dim, "← %s (%s) %s", ev.Call.Name, display.Took(ev.Call.Latency), clip.Line(ev.Call.Result, previewBytes))
		}
	case synth.EventStepStart:
		if span.Kind == "fallback" {
			var change struct{ Next string }
			_ = json.Unmarshal(span.Input, &change) // it is the run's own
			p.line(ev, Yellow, "falling back to %s", change.Next)
		} else if span.Kind == "compaction" {
			p.line(ev, Dim, "compacting the conversation")
		} else if ev.Depth > 0 && span.Name == ev.Agent && span.Effect == synth.Group {
			p.line(ev, Bold, "▸ %s", span.Name)
		}
	case synth.EventStepEnd:
		if span.Kind == "model" && span.Error != nil && span.Error.Kind != synth.ErrInterrupted {
			p.line(ev, Dim, "%s failed (%s)", span.Name, span.Error.Kind)
		}
	}
}

func (p *progress) write(ev synth.Event) {
	if ev.Step != p.step {
		p.endLine()
		p.text.Reset()
	}
	p.step, p.lineOpen = ev.Step, !strings.HasSuffix(ev.Text, "\n")
	p.text.WriteString(ev.Text)
	fmt.Fprint(p.Out, Safe(ev.Text))
}

func (p *progress) endLine() {
	if p.lineOpen {
		fmt.Fprintln(p.Out)
	}
	p.lineOpen = false
}

func (p *progress) line(ev synth.Event, style Style, format string, args ...any) {
	if !p.quiet {
		p.endLine()
		p.Say(style, strings.Repeat("  ", ev.Depth)+format, args...)
	}
}

package chat

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/markdown"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
)

const (
	// previewBytes is more than a screen can show of a block that is still being written.
	previewBytes = 4 << 10
	maxDiffLines = 60
	outputLines  = 10
)

// A view shows the events of one stretch of a run.
type view struct {
	*session
	// replies holds the model steps under way, of which a flow may have several.
	replies map[string]*reply
	used    synth.Result
	// output holds the last lines that running calls have printed.
	output []string
	// shown is the text of the last reply that was printed.
	shown string
}

type reply struct {
	agent           string
	nested, printed bool
	text, reasoning strings.Builder
	blocks          markdown.Stream
}

func newView(s *session) *view {
	return &view{session: s, replies: map[string]*reply{}, used: synth.Result{Cost: new(0.0)}}
}

func (v *view) see(ev synth.Event) {
	indent := strings.Repeat("  ", ev.Depth)
	switch ev.Type {
	case synth.EventReasoning:
		r := v.replyOf(ev)
		r.reasoning.WriteString(ev.Text)
		v.preview(clip.Tail(r.reasoning.String(), previewBytes), console.Dim.And(console.Italic))
	case synth.EventText:
		v.write(v.replyOf(ev), ev.Text)
	case synth.EventDiscard:
		if v.replyOf(ev).printed {
			v.say(console.Yellow, "(the text above is withdrawn)")
		}
		delete(v.replies, ev.Step)
		v.preview("", console.Plain)
	case synth.EventToolCall:
		v.line(console.Cyan, indent+"→ "+ev.Call.Name, string(ev.Call.Args))
	case synth.EventToolOutput:
		v.showOutput(ev.Text)
	case synth.EventToolResult:
		v.showOutput("")
		v.showResult(indent, ev.Call)
	case synth.EventStepStart:
		if kind := ev.Span.Kind; kind == "fallback" || kind == "compaction" {
			v.say(console.Dim, "%s(%s)", indent, kind)
		}
	case synth.EventStepEnd:
		if ev.Span.Kind == "model" {
			v.endReply(ev)
		}
		if ev.Span.Kind == "reply" { // the agent has answered one message, and its run goes on
			v.conclude(ev.Text)
		}
	}
}

func (v *view) replyOf(ev synth.Event) *reply {
	if v.replies[ev.Step] == nil {
		v.replies[ev.Step] = &reply{agent: ev.Agent, nested: ev.Depth > 0}
	}
	return v.replies[ev.Step]
}

// write prints the top agent's blocks as each is whole. A member's wait for its
// end, since others may be writing too.
func (v *view) write(r *reply, text string) {
	r.text.WriteString(text)
	whole := r.blocks.Add(text)
	if isJSON(r.text.String()) {
		v.preview(fenced(clip.Tail(r.text.String(), previewBytes)), console.Plain)
		return
	}
	if v.preview(r.blocks.Tail(previewBytes), console.Plain); !r.nested {
		v.flush(r, whole)
	}
}

func (v *view) flush(r *reply, source string) {
	if v.piped { // text that is discarded cannot be taken back from a pipe
		return
	}
	if r.nested && source != "" {
		v.say(console.Bold, "\n▸ %s", r.agent)
	}
	if thought := strings.TrimSpace(r.reasoning.String()); thought != "" {
		v.say(console.Dim.And(console.Italic), "\n%s", thought)
		r.reasoning.Reset()
	}
	if strings.TrimSpace(source) != "" {
		v.print("\n"+markdown.Render(source, v.width(), v.Painter), true)
		r.printed = true
	}
}

func (v *view) finish(step string) {
	r := v.replies[step]
	delete(v.replies, step)
	v.preview("", console.Plain)
	source := r.text.String()
	if isJSON(source) {
		source = fenced(source)
	} else if !r.nested {
		source = r.blocks.Rest()
	}
	v.flush(r, source)
	if r.printed {
		v.shown = r.text.String()
	}
}

func (v *view) endReply(ev synth.Event) {
	if v.replies[ev.Step] != nil {
		v.finish(ev.Step)
	}
	if err := ev.Span.Error; err != nil && err.Kind != synth.ErrInterrupted {
		v.say(console.Dim, "%s failed (%s)", ev.Span.Name, err.Kind)
	}
	if ev.Depth == 0 {
		v.gauge(ev.Span)
	}
	v.used.Usage.Input += ev.Span.Usage.Input
	v.used.Usage.Output += ev.Span.Usage.Output
	if cost := ev.Span.Cost; cost != nil && v.used.Cost != nil {
		*v.used.Cost += *cost
	} else if ev.Span.Usage.Total() > 0 {
		v.used.Cost = nil
	}
	v.showStatus(&v.used)
}

// end prints what an interruption left unfinished.
func (v *view) end() {
	v.showOutput("")
	for _, step := range slices.Sorted(maps.Keys(v.replies)) {
		v.finish(step)
	}
}

// conclude prints the run's answer, unless that is what was printed last.
func (v *view) conclude(answer string) {
	switch {
	case v.piped:
		v.print(answer, true)
	case answer == v.shown:
	case isJSON(answer):
		v.flush(new(reply), fenced(answer))
	default:
		v.flush(new(reply), answer)
	}
}

// showOutput previews the end of what a call is printing. No text takes the preview away.
func (v *view) showOutput(text string) {
	if text == "" && v.output == nil {
		return
	}
	v.output = append(v.output, display.OutputLines(clip.Tail(text, previewBytes))...)
	v.output = v.output[max(0, len(v.output)-outputLines):]
	if text == "" {
		v.output = nil
	}
	v.preview(strings.Join(v.output, "\n"), console.Dim)
}

func (v *view) showResult(indent string, call *synth.ToolCall) {
	head := fmt.Sprintf("%s← %s (%s)", indent, call.Name, display.Took(call.Latency))
	switch {
	case call.Error != "":
		v.say(console.Red, "%s✗ %s: %s", indent, call.Name, clip.Line(call.Error, 400))
	case strings.Contains(call.Result, "\n+++ ") && strings.Contains(call.Result, "\n@@ "):
		v.say(console.Dim, "%s", head)
		v.showDiff(call.Result)
	default:
		v.line(console.Dim, head, call.Result)
	}
}

func (v *view) showDiff(diff string) {
	lines := strings.SplitN(strings.TrimSuffix(diff, "\n"), "\n", maxDiffLines+1)
	v.print(markdown.Indent(v.Diff(strings.Join(lines[:min(len(lines), maxDiffLines)], "\n")), "  ", "  "), false)
	if len(lines) > maxDiffLines {
		v.say(console.Dim, "  … and %d more lines", strings.Count(lines[maxDiffLines], "\n")+1)
	}
}

// line prints a head and as much of the detail as fits beside it.
func (v *view) line(style console.Style, head, detail string) {
	v.say(style, "%s %s", head, clip.Line(detail, max(20, v.width()-len(head)-2)))
}

// isJSON tells typed answers, in which * and _ are not emphasis, from their first bytes.
func isJSON(text string) bool {
	start := strings.Join(strings.Fields(clip.Head(text, 32)), "")
	return strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[{") || strings.HasPrefix(start, `["`)
}

func fenced(code string) string { return "~~~~~~\n" + code }

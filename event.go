package synth

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/synth/synth/journal"
)

// EventType says what an [Event] reports.
type EventType string

// The types of event. The first four are not stored: a step's end carries its whole text.
const (
	EventText      EventType = "text"
	EventReasoning EventType = "reasoning"
	// EventField carries one valid field of a typed answer.
	EventField EventType = "field"
	// EventDiscard says to drop the text and fields of this Step: another attempt may follow.
	EventDiscard EventType = "discard"

	EventStepStart  EventType = "step_start"
	EventStepEnd    EventType = "step_end"
	EventToolCall   EventType = "tool_call"
	EventToolResult EventType = "tool_result"
	// A stream ends with EventPause, or with EventDone for every other status.
	EventPause EventType = "pause"
	EventDone  EventType = "done"
)

// An Event is something that happened in a run. Replayed steps give none.
type Event struct {
	Type  EventType `json:"type"`
	RunID string    `json:"run_id"`
	Step  string    `json:"step,omitempty"`
	// Seq is the number of the record behind the event, if any. A tool's call and
	// result share theirs with the start and end of its step.
	Seq int64 `json:"seq,omitempty"`
	// Agent names the runner that the step belongs to, and Depth counts the runners above it.
	Agent string `json:"agent,omitempty"`
	Depth int    `json:"depth,omitempty"`

	Text  string          `json:"text,omitempty"`
	Field string          `json:"field,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Span comes with a step's start and end, without the steps below it.
	Span *Span     `json:"span,omitempty"`
	Call *ToolCall `json:"call,omitempty"`
	// Result comes with the last event.
	Result *Result `json:"result,omitempty"`
}

// Hooks watch one agent. Each is optional, and none is called for work that is
// replayed. The tool hooks may be called concurrently.
type Hooks struct {
	TurnStart  func(ctx context.Context, turn int)
	TurnEnd    func(ctx context.Context, turn int)
	ToolUse    func(ctx context.Context, call ToolCall)
	ToolResult func(ctx context.Context, call ToolCall)
	// Error sees each failed model attempt and tool call that the agent goes on from, and
	// the error that ends it.
	Error func(ctx context.Context, err error)
	// Compaction sees the estimated size of a request, in tokens, before and after.
	Compaction func(ctx context.Context, before, after int)
}

func (h *Hooks) tellError(ctx context.Context, err error) {
	if h.Error != nil {
		h.Error(ctx, err)
	}
}

// Events yields the events that are stored in the Result's Journal.
func (r *Result) Events() iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		more := true
		_, err := foldRecords(r.RunID, r.Journal, func(t *tree, rec journal.Record, n *node) bool {
			if n != nil {
				t.stepEvents(rec, n, func(ev Event) { more = more && yield(ev, nil) })
			} else if s := t.state.Status; rec.Kind == recordStatus && s != journal.Running && s != journal.Queued {
				more = yield(lastEvent(t.result(), rec.Seq), nil)
			}
			return more
		})
		if err != nil {
			yield(Event{}, err)
		}
	}
}

func (t *tree) eventAt(n *node, kind EventType) Event {
	return Event{Type: kind, RunID: t.id, Step: n.key, Agent: n.runner.name(), Depth: n.depth}
}

func (t *tree) stepEvents(r journal.Record, n *node, emit func(Event)) {
	step, tool := t.eventAt(n, EventStepStart), t.eventAt(n, EventToolCall)
	step.Seq, step.Span, tool.Seq = r.Seq, t.span(n), r.Seq
	if n.Kind == kindTool {
		tool.Call = new(n.toolCall())
	}
	if r.Kind == recordStart {
		if emit(step); tool.Call != nil {
			emit(tool)
		}
		return
	}
	step.Type, step.Text, tool.Type = EventStepEnd, n.text(), EventToolResult
	if tool.Call != nil {
		emit(tool)
	}
	emit(step)
}

func lastEvent(res *Result, seq int64) Event {
	if res == nil {
		return Event{Type: EventDone}
	}
	ev := Event{Type: EventDone, RunID: res.RunID, Step: res.Step, Seq: seq, Agent: res.Name, Result: res}
	if res.Status == journal.Paused {
		ev.Type = EventPause
	}
	return ev
}

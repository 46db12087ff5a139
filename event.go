package synth

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// EventType says what an [Event] reports.
type EventType string

// The types of event. Those from EventText to EventDiscard are only streamed, and are not stored.
// EventStepEnd carries a step's whole text.
const (
	// EventText carries a piece of a model's reply in Text.
	EventText EventType = "text"
	// EventReasoning carries a piece of a model's reasoning in Text.
	EventReasoning EventType = "reasoning"
	// EventField carries one valid field of a typed answer.
	EventField EventType = "field"
	// EventFieldText carries a piece of a string Field of a typed answer in Text, before it is validated.
	EventFieldText EventType = "field_text"
	// EventToolArgs carries a piece of a call's arguments in Text. Its Call has only a Name and a Step.
	EventToolArgs EventType = "tool_args"
	// EventToolOutput carries whole lines that a running call has printed in Text. See [Progress].
	EventToolOutput EventType = "tool_output"
	// EventDiscard tells the reader to drop the text, fields and arguments that it has received for
	// this Step. Another attempt may follow.
	EventDiscard EventType = "discard"

	// EventStepStart carries the Span of a step that has begun.
	EventStepStart EventType = "step_start"
	// EventStepEnd carries the Span of a step that has ended, and its whole Text.
	EventStepEnd EventType = "step_end"
	// EventToolCall follows the start of a tool's step, and carries the Call.
	EventToolCall EventType = "tool_call"
	// EventToolResult comes before the end of a tool's step, and carries the Call with its result.
	EventToolResult EventType = "tool_result"
	// EventPause ends the stream of a run that is paused or waiting, and carries the Result.
	EventPause EventType = "pause"
	// EventDone ends the stream of a run with any other status, and carries the Result.
	EventDone EventType = "done"
)

// An Event reports something that happened in a run. Its Type determines which fields are set.
// Replayed steps produce no events.
type Event struct {
	// Type says what happened.
	Type EventType `json:"type"`
	// RunID is the id of the run.
	RunID string `json:"run_id"`
	// Step is the key of the step that the event is about.
	Step string `json:"step,omitempty"`
	// Seq is the number of the journal record that the event comes from, if any. A tool's call and
	// result events have the same numbers as the start and end of its step.
	Seq int64 `json:"seq,omitempty"`
	// Agent is the name of the runner that the step belongs to.
	Agent string `json:"agent,omitempty"`
	// Depth is the number of runners above that runner.
	Depth int `json:"depth,omitempty"`

	// Text is the text that the event carries. See [EventType].
	Text string `json:"text,omitempty"`
	// Field and Value are the name and the JSON of a field of a typed answer.
	Field string          `json:"field,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Span is set when a step starts or ends. It does not include child steps.
	Span *Span `json:"span,omitempty"`
	// Call is the tool call that the event is about, if any.
	Call *ToolCall `json:"call,omitempty"`
	// Result is set on the last event.
	Result *Result `json:"result,omitempty"`
}

// Hooks are functions that observe one agent. Each is optional, and none is called for work that is
// replayed. The tool hooks may be called concurrently. If a hook panics, the agent fails with that
// error.
type Hooks struct {
	// TurnStart and TurnEnd are called before and after each turn: one model reply and its tool
	// calls. Turns count from 1.
	TurnStart func(ctx context.Context, turn int)
	TurnEnd   func(ctx context.Context, turn int)
	// ToolUse is called before a tool runs, and ToolResult after it has returned.
	ToolUse    func(ctx context.Context, call ToolCall)
	ToolResult func(ctx context.Context, call ToolCall)
	// Error is called for each failed model attempt or tool call after which the agent continues,
	// and for the error that ends the agent.
	Error func(ctx context.Context, err error)
	// Compaction is called when a request is compacted, with its estimated size in tokens before
	// and after.
	Compaction func(ctx context.Context, before, after int)
}

func (h *Hooks) tellError(ctx context.Context, err error) {
	if h.Error != nil {
		h.Error(ctx, err)
	}
}

// Events yields the events that are stored in the Result's Journal.
func (r *Result) Events() iter.Seq2[Event, error] {
	return NewEventReader(r.RunID).Read(r.Journal)
}

// LastEvent returns the event that ends a stream of the run: an [EventPause] or an
// [EventDone] that carries r. It accepts nil, for a run that did not start.
func (r *Result) LastEvent() Event {
	if r == nil {
		return Event{Type: EventDone}
	}
	event := Event{Type: EventDone, RunID: r.RunID, Step: r.Step, Seq: int64(len(r.Journal)), Agent: r.Name, Result: r}
	if r.Status == journal.Paused || r.Status == journal.Waiting {
		event.Type = EventPause
	}
	return event
}

// An EventReader turns the records of a stored run into events as they arrive, at a
// cost that does not depend on how many came before. Use it to follow a run that
// another process drives. It is not safe for concurrent use.
type EventReader struct{ tree *record.Tree }

// NewEventReader returns a reader that expects the first record of a run.
func NewEventReader(runID string) *EventReader { return &EventReader{record.NewTree(runID)} }

// Seq returns the number of the last record that was read, or 0.
func (r *EventReader) Seq() int64 { return r.tree.Seq() }

// Read yields the events of the records that follow [EventReader.Seq]. Wherever the run stopped, it
// yields an event with a Result.
func (r *EventReader) Read(records []journal.Record) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for _, next := range records {
			body, err := r.tree.Add(next)
			if err != nil {
				yield(Event{}, err)
				return
			}
			for event := range r.eventsOf(next, body) {
				if !yield(event, nil) {
					return
				}
			}
		}
	}
}

func (r *EventReader) eventsOf(latest journal.Record, body record.Body) iter.Seq[Event] {
	t := r.tree
	switch body := body.(type) {
	case *record.Start, *record.End:
		return stepEvents(t, t.Step(latest.Step))
	case *record.Status:
		if body.Status != journal.Running && body.Status != journal.Queued {
			return slices.Values([]Event{resultOfRun(t, decodeStored(t.Header.Input)).LastEvent()})
		}
	}
	return slices.Values([]Event(nil))
}

// eventAt returns an event that says only where it comes from.
func eventAt(runID string, step *record.Step) Event {
	return Event{RunID: runID, Step: step.Key, Agent: step.Owner.Label(), Depth: step.Depth}
}

// stepEvents yields the events of a tree's last record, which is the start or the end of step.
func stepEvents(t *record.Tree, step *record.Step) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		own := eventAt(t.ID, step)
		own.Seq = t.Seq()
		call := own
		own.Span = spanOf(t, step)
		if step.Kind == record.KindTool {
			call.Call = new(toolCallOf(step))
		}
		if step.End == nil {
			own.Type, call.Type = EventStepStart, EventToolCall
			if yield(own) && call.Call != nil {
				yield(call)
			}
			return
		}
		own.Type, call.Type = EventStepEnd, EventToolResult
		own.Text = textOf(step)
		if call.Call == nil || yield(call) {
			yield(own)
		}
	}
}

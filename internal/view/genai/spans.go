// Package genai turns a run's journal into spans that follow OpenTelemetry's
// conventions for generative AI. It does not link OpenTelemetry's SDK.
//
// A run may stop and resume. Each such pass has spans of its own for the steps
// that it worked on, and the top span of a later pass is a child of the first's.
// So a trace has one root, and every span ends once.
package genai

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/traceparent"
	"github.com/synth/synth/journal"
)

// An ID names a span.
type ID [8]byte

// A Span is one step within one pass.
type Span struct {
	ID, Parent ID
	Name       string
	// Client marks a call to a provider.
	Client, Failed bool
	Start, End     time.Time
	Attributes     []Attribute
}

// An Attribute's value is a string, an int, a float64 or a []string.
type Attribute struct {
	Key   string
	Value any
}

// A Trace is a run's spans.
type Trace struct {
	ID [16]byte
	// Caller is the span that the run began in, if any, and Sampled says whether that was recorded.
	Caller  ID
	Sampled bool
	Root    ID
	// Spans has parents before their children.
	Spans []*Span
	// Unsent is where the spans begin that no earlier pass can have exported:
	// those of the last pass, and of any just before it that ended in a crash.
	Unsent int
}

// Build returns the spans of a run. Without content they hold nothing that a user, a model or a tool wrote.
func Build(runID string, records []journal.Record, content bool) (*Trace, error) {
	b := &builder{runID: runID, content: content, steps: map[string]*synth.Span{}, open: map[string]*piece{}}
	var events []synth.Event
	run := synth.Result{RunID: runID, Journal: records}
	for ev, err := range run.Events() {
		if err != nil {
			return nil, err
		}
		if ev.Span != nil {
			events = append(events, ev)
		}
	}
	b.begin(records[0])
	for _, record := range records {
		if record.Kind == "status" && record.Seq > b.run.Inherited {
			b.status(record)
		}
		if len(events) > 0 && events[0].Seq == record.Seq {
			b.step(events[0], record)
			events = events[1:]
		}
		if record.Kind != "note" {
			b.latest = record.Time
		}
	}
	b.endPass(b.latest, journal.Running)
	return &b.Trace, nil
}

type builder struct {
	Trace
	runID   string
	content bool
	run     struct {
		Nonce, Thread string
		Input         synth.Value
		Origin        synth.Origin
		Inherited     int64
	}

	steps map[string]*synth.Span // the latest word of each
	open  map[string]*piece
	// A pass is running from its first status until it stops, or the next begins.
	running       bool
	began, latest time.Time
}

// A piece is a span that has yet to end.
type piece struct {
	*Span
	callID string
}

func (b *builder) begin(first journal.Record) {
	_ = json.Unmarshal(first.Data, &b.run) // Events has read it
	sum := sha256.Sum256([]byte(b.runID + b.run.Nonce))
	copy(b.ID[:], sum[:])
	if caller := traceparent.Parse(b.run.Origin.Trace); caller.IsValid() {
		b.ID, b.Caller, b.Sampled = caller.TraceID(), ID(caller.SpanID()), caller.IsSampled()
	}
}

func (b *builder) status(record journal.Record) {
	var body struct{ Status journal.Status }
	_ = json.Unmarshal(record.Data, &body) // Events has read it
	switch {
	case body.Status != journal.Running:
		b.endPass(record.Time, body.Status)
		b.running, b.began = false, time.Time{}
	case b.running:
		b.endPass(b.latest, journal.Interrupted)
		b.began = record.Time
	default:
		b.startPass(record.Time)
		b.running = true
	}
}

// startPass notes the first record after a stop, which may be an answer.
func (b *builder) startPass(at time.Time) {
	if b.began.IsZero() {
		b.began, b.Unsent = at, len(b.Spans)
	}
}

func (b *builder) step(ev synth.Event, record journal.Record) {
	step := ev.Span
	if b.steps[step.Key] = step; record.Seq <= b.run.Inherited {
		return
	}
	b.startPass(record.Time)
	waits := step.Kind == synth.KindApproval || step.Kind == synth.KindQuestion || step.Kind == synth.KindInDoubt
	if ev.Type == synth.EventStepStart && waits {
		return // its one span covers the whole wait, in the pass that gets the answer
	}
	if ev.Type == synth.EventStepStart && b.open[step.Key] != nil {
		b.end(b.open[step.Key], step, record.Time, journal.Interrupted)
	}
	p := b.piece(step.Key)
	if ev.Type == synth.EventStepStart {
		var start struct {
			CallID string `json:"call_id"`
		}
		_ = json.Unmarshal(record.Data, &start) // Events has read it
		p.callID = start.CallID
		return
	}
	if waits {
		p.Start = step.Start
	}
	b.end(p, step, step.End, step.Status)
}

// piece returns the step's span in this pass, opening those above it too.
func (b *builder) piece(key string) *piece {
	if p := b.open[key]; p != nil {
		return p
	}
	p := &piece{Span: &Span{Parent: b.Root, Start: b.began}}
	if start := b.steps[key].Start; start.After(p.Start) {
		p.Start = start
	}
	for above := key; strings.Contains(above, "/"); {
		if above = above[:strings.LastIndexByte(above, '/')]; b.steps[above] != nil {
			p.Parent = b.piece(above).ID
			break
		}
	}
	sum := sha256.Sum256(fmt.Append(nil, b.runID, b.run.Nonce, len(b.Spans)))
	if p.ID = ID(sum[:8]); len(b.Spans) == 0 {
		b.Root, p.Parent = p.ID, b.Caller
	}
	b.open[key], b.Spans = p, append(b.Spans, p.Span)
	return p
}

func (b *builder) end(p *piece, step *synth.Span, at time.Time, status journal.Status) {
	delete(b.open, step.Key)
	p.End = at
	b.describe(p, step, status)
}

func (b *builder) endPass(at time.Time, status journal.Status) {
	if status == journal.Done || status == journal.Failed {
		status = journal.Interrupted // of a step that the run left open
	}
	for key, p := range b.open {
		b.end(p, b.steps[key], at, status)
	}
}

// Package genai turns a run's journal into spans that follow OpenTelemetry's
// conventions for generative AI. It does not link OpenTelemetry's SDK.
//
// A run may stop and resume. Each such pass has spans of its own for the steps
// that it worked on, and the top span of a later pass is a child of the first's.
// So a trace has one root, and every span ends once.
package genai

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/protocol/traceparent"
	"github.com/synth/synth/internal/record"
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
	// Sent is for an exporter to set. It begins as set if a process that then crashed had ample time to send the span.
	Sent bool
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
	if len(records) == 0 {
		return nil, fault.New(fault.NotFound, "trace", "", "the journal of run %q is empty", runID)
	}
	b := NewBuilder(runID, content)
	if err := b.Add(records); err != nil {
		return nil, err
	}
	return b.Finish(), nil
}

// NewBuilder returns a builder that expects the first record of a run.
func NewBuilder(runID string, content bool) *Builder {
	return &Builder{tree: record.NewTree(runID), content: content, open: map[*record.Step]*Span{}}
}

// Seq returns the number of the last record that was added.
func (b *Builder) Seq() int64 { return b.tree.Seq() }

// Running reports whether the run was working as of that record.
func (b *Builder) Running() bool { return b.running }

// Add takes the next records. A span that is still open afterwards has no End.
func (b *Builder) Add(records []journal.Record) error {
	for _, next := range records {
		b.latest = b.tree.Updated
		body, err := b.tree.Add(next)
		if err != nil {
			return err
		}
		b.add(next, body)
	}
	return nil
}

// Finish ends the spans that are open.
func (b *Builder) Finish() *Trace {
	b.endPass(b.tree.Updated, journal.Running)
	return &b.Trace
}

// A Builder makes spans while the journal is folded.
type Builder struct {
	Trace
	tree    *record.Tree
	content bool

	// open holds the spans that have yet to end.
	open map[*record.Step]*Span
	// A pass is running from its first status until it stops, or the next begins.
	running bool
	// began is the start of the present pass, and latest the time of the record before the present one.
	began, latest time.Time
}

func (b *Builder) add(r journal.Record, body record.Body) {
	if header, ok := body.(*record.Header); ok {
		b.begin(header)
	}
	if b.tree.Inherited(r.Seq) {
		return
	}
	switch body := body.(type) {
	case *record.Status:
		b.status(body.Status, r.Time)
	case *record.Start:
		b.startStep(b.tree.Step(r.Step), r.Time)
	case *record.End:
		b.endStep(b.tree.Step(r.Step))
	}
}

func (b *Builder) begin(header *record.Header) {
	sum := sha256.Sum256([]byte(b.tree.ID + header.Nonce))
	copy(b.ID[:], sum[:])
	if caller := traceparent.Parse(header.Origin.Trace); caller.IsValid() {
		b.ID, b.Caller, b.Sampled = caller.TraceID(), ID(caller.SpanID()), caller.IsSampled()
	}
}

// sendingTime is longer than an exporter takes to send a span that has ended.
const sendingTime = 10 * time.Second

func (b *Builder) status(status journal.Status, at time.Time) {
	switch {
	case status != journal.Running:
		b.endPass(at, status)
		b.running, b.began = false, time.Time{}
	case b.running: // the last pass ended in a crash
		for _, span := range b.Spans[b.Unsent:] {
			span.Sent = span.Sent || !span.End.IsZero() && b.latest.Sub(span.End) > sendingTime
		}
		b.endPass(b.latest, journal.Interrupted)
		b.began = at
	default:
		b.startPass(at)
		b.running = true
	}
}

// startPass notes the first record after a stop, which may be an answer.
func (b *Builder) startPass(at time.Time) {
	if b.began.IsZero() {
		b.began, b.Unsent = at, len(b.Spans)
	}
}

func (b *Builder) startStep(step *record.Step, at time.Time) {
	b.startPass(at)
	if step.Wait != nil {
		return // its one span covers the whole wait, in the pass that ends it
	}
	if b.open[step] != nil { // an earlier attempt
		b.end(step, at, journal.Interrupted)
	}
	b.spanOf(step)
}

func (b *Builder) endStep(step *record.Step) {
	b.startPass(step.Ended)
	span := b.spanOf(step)
	if step.Wait != nil {
		span.Start = step.Started
	}
	b.end(step, step.Ended, b.tree.StatusOf(step))
}

// spanOf returns the step's span in this pass, opening those above it too.
func (b *Builder) spanOf(step *record.Step) *Span {
	if span := b.open[step]; span != nil {
		return span
	}
	span := &Span{Parent: b.Root, Start: b.began}
	if step.Started.After(span.Start) {
		span.Start = step.Started
	}
	if step.Parent != nil {
		span.Parent = b.spanOf(step.Parent).ID
	}
	sum := sha256.Sum256(fmt.Append(nil, b.tree.ID, b.tree.Header.Nonce, len(b.Spans)))
	span.ID = ID(sum[:8])
	if len(b.Spans) == 0 {
		b.Root, span.Parent = span.ID, b.Caller
	}
	b.open[step] = span
	b.Spans = append(b.Spans, span)
	return span
}

func (b *Builder) end(step *record.Step, at time.Time, status journal.Status) {
	span := b.open[step]
	delete(b.open, step)
	span.End = at
	b.describe(span, step, status)
}

func (b *Builder) endPass(at time.Time, status journal.Status) {
	if status == journal.Done || status == journal.Failed {
		status = journal.Interrupted // of a step that the run left open
	}
	for step := range b.open {
		b.end(step, at, status)
	}
}

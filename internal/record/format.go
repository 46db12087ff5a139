// Package record defines the stored format of a run, and folds its records into a
// tree of steps. Everything that reads a journal does so through a [Tree].
//
// The package takes no locks and does no I/O. docs/runs.md describes the format
// for users. Fields and record kinds may be added, but none may change its meaning:
// journals that earlier releases stored must keep folding to the same tree.
package record

import (
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// Version is the newest format that this package reads. A run is written in format 1
// unless it is queued behind another on its thread, which a reader of that would not wait for.
const Version = 2

// A Body is the data of one record: a [Header], [Join], [Start], [End], [Status], [Note],
// [Message], [Mismatch], [Charge] or [Mark].
type Body interface{ kind() string }

// A Header is the first record of a run. It holds what a resume needs.
type Header struct {
	Version int `json:"v"`
	// Entry is the name of the run's runner.
	Entry string `json:"entry"`
	// Nonce makes idempotency keys differ between forks.
	Nonce string `json:"nonce"`
	// Schema is the JSON Schema that the caller wants the answer to fit.
	Schema json.RawMessage   `json:"schema,omitempty"`
	Origin Origin            `json:"origin,omitzero"`
	Labels map[string]string `json:"labels,omitempty"`
	// Tenant is whose run it was when it began. Only a replay reads it: otherwise the store decides.
	Tenant string `json:"tenant,omitempty"`

	// ClientTools are further tools, which the caller runs.
	ClientTools []llm.ToolSpec `json:"client_tools,omitempty"`

	// Thread is the conversation that the run continues, and Join is where.
	Thread string `json:"thread,omitempty"`
	Join
	// Behind is set while the run waits for its turn on the thread. A [Join] record clears it.
	Behind bool `json:"behind,omitempty"`
	// History is read in place of the thread. Only an exported run has it.
	History []*llm.Message `json:"history,omitempty"`

	// ForkOf is the run that this one was copied from. The records up to the one
	// numbered Inherited are the copies, and Edits replaces the inputs of steps, by key.
	ForkOf    string                     `json:"fork_of,omitempty"`
	Inherited int64                      `json:"inherited,omitempty"`
	Edits     map[string]json.RawMessage `json:"edits,omitempty"`

	// Parent is the run that started this one, if any. Bound is set if its agents' rules bind this one.
	Parent string `json:"parent,omitempty"`
	Bound  bool   `json:"bound,omitempty"`
	// Mark is the one that the parent had when it started this run.
	Mark llm.Mark `json:"mark,omitempty"`
	// Redacts names the kinds of personal data that were removed from the input.
	Redacts []string `json:"redacts,omitempty"`
	// UndoOnFailure asks that the run be undone if it fails or is cancelled.
	UndoOnFailure bool `json:"undo_on_failure,omitempty"`

	Input json.RawMessage `json:"input,omitempty"`
}

// A Join says how a run found its thread when its turn came. It is part of the header,
// or a record of its own if the run had to wait.
type Join struct {
	// ThreadSeq numbers the thread's last turn record, and ThreadLen counts its messages.
	ThreadSeq int64 `json:"thread_seq,omitempty"`
	ThreadLen int   `json:"thread_len,omitempty"`
	// Unread holds messages that earlier runs accepted and never read. They come before the input.
	Unread []*llm.Message `json:"unread,omitempty"`
	// Route names the hand-off tools that lead to the agent that the thread stays with.
	Route []string `json:"route,omitempty"`
}

// An Origin says where a run came from. It converts to synth.Origin.
type Origin struct {
	Caller    string            `json:"caller,omitempty"`
	Target    string            `json:"target,omitempty"`
	Overrides map[string]string `json:"overrides,omitempty"`
	Trace     string            `json:"trace,omitempty"`
}

// Effect says what a step does to the world. It converts to synth.Effect.
type Effect string

// The effects.
const (
	Read       Effect = "read"
	Idempotent Effect = "idempotent"
	Write      Effect = "write"
	Group      Effect = "group"
)

// Mutates reports whether a step with this effect changes the world.
func (e Effect) Mutates() bool { return e == Write || e == Idempotent }

// A Start records that a step began. A step has one for each attempt.
type Start struct {
	Kind   string `json:"kind"`
	Name   string `json:"name,omitempty"`
	Effect Effect `json:"effect"`
	// CallID is the provider's id for a tool call.
	CallID string `json:"call_id,omitempty"`
	// Runner marks a step that has a Result of its own.
	Runner bool `json:"runner,omitempty"`
	// Held marks output that a guard has yet to pass. No view of the run shows it.
	Held bool `json:"held,omitempty"`
	// Final marks a tool call whose result is its agent's answer.
	Final bool `json:"final,omitempty"`
	// Mark is set for a call whose result comes from outsiders.
	Mark llm.Mark `json:"mark,omitempty"`
	// Derived marks a call whose arguments may follow such text, so that its result is not trusted.
	Derived bool `json:"derived,omitempty"`
	// Thread marks a runner, other than the root, that continues the run's thread.
	Thread bool `json:"thread,omitempty"`
	// Stay marks a hand-off whose target also gets the thread's later messages.
	Stay bool `json:"stay,omitempty"`
	// Wait is set for a step that has no code, and waits.
	Wait  *Wait           `json:"wait,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
}

// A Wait says what ends a waiting step: a message, a time, or whichever comes first.
type Wait struct {
	Message string    `json:"message,omitempty"`
	Until   time.Time `json:"until,omitzero"`
}

// Expired reports whether the wait's time had come by the given moment.
func (w *Wait) Expired(at time.Time) bool { return !w.Until.IsZero() && !at.Before(w.Until) }

// An End records how a step ended. It does not change once it is in a tree.
type End struct {
	Error *fault.Error `json:"error,omitempty"`
	Facts *Facts       `json:"facts,omitempty"`
	// Usage and Cost are those of a metered step.
	Usage *llm.Usage `json:"usage,omitempty"`
	Cost  *float64   `json:"cost,omitempty"`
	// Estimate is a guess at the tokens that were used, if the provider reported none.
	Estimate int `json:"estimate,omitempty"`
	// MessageKey is the key of the message that ended a wait, and TimedOut is set if its time did.
	MessageKey string `json:"message_key,omitempty"`
	TimedOut   bool   `json:"timed_out,omitempty"`
	// Skipped lists the recorded writes below a group that its code did not come to
	// when it was entered again.
	Skipped []string `json:"skipped,omitempty"`
	// Kept is what a write needs in order to be undone, besides its input and output.
	Kept   json.RawMessage `json:"kept,omitempty"`
	Output json.RawMessage `json:"output,omitempty"`

	decoded atomic.Value // a pointer to the decoded Output
}

// Succeeded reports whether e is an end without an error. It accepts nil.
func (e *End) Succeeded() bool { return e != nil && e.Error == nil }

// Failed reports whether e is an end with an error. It accepts nil.
func (e *End) Failed() bool { return e != nil && e.Error != nil }

// SetDecoded gives [OutputAs] a pointer to the value that Output encodes, so that it is not decoded.
func (e *End) SetDecoded(pointer any) { e.decoded.Store(pointer) }

// OutputAs returns the decoded output of a step, which the caller must not change.
// It is safe for concurrent use, and keeps the value for later calls.
func OutputAs[T any](e *End) *T {
	known := e.decoded.Load()
	if value, ok := known.(*T); ok {
		return value
	}
	value := new(T)
	_ = json.Unmarshal(e.Output, value) // Synth encoded it from a T
	if known == nil {
		e.decoded.Store(value)
	}
	return value
}

// A Status records where the run stands.
type Status struct {
	Status journal.Status `json:"status"`
	Error  *fault.Error   `json:"error,omitempty"`
	// Waiting lists the steps that a paused run waits in.
	Waiting []string `json:"waiting,omitempty"`
	// Retry lists steps to run again when a failed run resumes. See [Tree.Retries].
	Retry []string `json:"retry,omitempty"`
	// Wake is when a run that waits for a fault to pass is tried again, and FailingSince is when that fault began.
	Wake         time.Time `json:"wake,omitzero"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	// Undo marks the status from which on the run is being undone. Its Error is the cause, if any.
	Undo bool `json:"undo,omitempty"`
}

// A Charge records what a step's descendants spent in a run with a journal of its own.
// It counts towards budgets, but not in this run's usage.
type Charge struct {
	Spend Spend `json:"spend"`
}

// A Mark records that a step has read text from outsiders, where its [Start] does not say so.
type Mark struct {
	Mark llm.Mark `json:"mark"`
	// From says where the text is, if that is not the step's result.
	From string `json:"from,omitempty"`
}

// A Note attaches a named value to a runner's Result.
type Note struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// A Message is sent to a run to end a waiting step. It has a record of its own only
// if it arrives before a step waits for it.
type Message struct {
	Name string `json:"name"`
	// Key tells the messages of one name apart. A run takes each name and key once.
	Key string `json:"key,omitempty"`
	// Body is a JSON object whose member "at" is the time of sending.
	Body json.RawMessage `json:"body"`
}

// SentAt returns the time of sending, or zero if the Body lacks it.
func (m *Message) SentAt() time.Time {
	var body struct {
		At time.Time `json:"at"`
	}
	_ = json.Unmarshal(m.Body, &body) // a message without a time sorts first
	return body.At
}

// A Mismatch records that code compared a step's error with a sentinel that has the
// type and text of one of its causes, but is another error. A replay, which has only
// the type and text, gives that comparison the same outcome.
type Mismatch struct {
	Cause string `json:"cause"`
	// Ordinal counts the distinct sentinels of this type and text that were compared before.
	Ordinal int `json:"ordinal"`
}

func (*Header) kind() string   { return "run" }
func (*Join) kind() string     { return "join" }
func (*Start) kind() string    { return "start" }
func (*End) kind() string      { return "end" }
func (*Status) kind() string   { return "status" }
func (*Note) kind() string     { return "note" }
func (*Message) kind() string  { return "message" }
func (*Charge) kind() string   { return "charge" }
func (*Mark) kind() string     { return "mark" }
func (*Mismatch) kind() string { return "mismatch" }

// newBody returns an empty body for a kind of record, or nil if the kind is unknown.
func newBody(kind string) Body {
	switch kind {
	case "run":
		return new(Header)
	case "join":
		return new(Join)
	case "start":
		return new(Start)
	case "end":
		return new(End)
	case "status":
		return new(Status)
	case "note":
		return new(Note)
	case "message":
		return new(Message)
	case "charge":
		return new(Charge)
	case "mark":
		return new(Mark)
	case "mismatch":
		return new(Mismatch)
	}
	return nil
}

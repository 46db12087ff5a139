// Package journal defines how runs and threads are stored: as append-only logs
// of records, each log with one writer at a time.
//
// A [Store] knows nothing of what records mean. Package synth writes and reads
// them; packages store/sqlite, store/postgres and store/redis keep them, and
// package storetest checks any other implementation.
package journal

import (
	"encoding/json"
	"time"
)

// Limits that every store accepts. Past them the error is [ErrLimit].
const (
	MaxID     = 256      // bytes in a log id, and in the key or value of a label
	MaxKey    = 1024     // bytes in a log's name, a post's key, and a space or key of a [KV]
	MaxLabels = 64       // labels on a log
	MaxData   = 64 << 20 // bytes in a record's data, a post or a value
)

// A Record is one entry of a log.
type Record struct {
	// Seq counts from 1 without gaps.
	Seq int64 `json:"seq"`
	// Time is kept to the microsecond, and read back in UTC.
	Time time.Time `json:"time"`
	Kind string    `json:"kind"`
	// Step is the key of the step that the record is about, if any.
	Step string `json:"step,omitempty"`
	// Data is read back byte for byte. Nobody may change it once it is appended.
	Data json.RawMessage `json:"data,omitempty"`
}

// Status is where a run stands.
type Status string

// The statuses.
const (
	// Queued means that the run is stored, for a worker to take up.
	Queued Status = "queued"
	// Running means that a process holds the run and works on it.
	Running Status = "running"
	// Paused means that the run needs a person: to answer, or to resume a fork.
	Paused Status = "paused"
	// Waiting means that the run goes on at a time or on a signal, with no person's help.
	Waiting Status = "waiting"
	// Interrupted means that the run's process or context ended. It can resume.
	Interrupted Status = "interrupted"
	// Done means that the run has its answer.
	Done Status = "done"
	// Failed means that an error ended the run. It can resume.
	Failed Status = "failed"
	// Cancelled means that the run was ended for good.
	Cancelled Status = "cancelled"
	// Undone means that the run's writes were taken back.
	Undone Status = "undone"
)

// Statuses returns every status.
func Statuses() []Status {
	return []Status{Queued, Running, Paused, Waiting, Interrupted, Done, Failed, Cancelled, Undone}
}

// Final reports whether a run with this status can never go forward again.
func (s Status) Final() bool { return s == Done || s == Cancelled || s == Undone }

// The kinds of log that Synth keeps.
const (
	RunLog    = "run"
	ThreadLog = "thread"
)

// A Head summarises a log, so that a store can list the log without reading its records. Its
// strings are valid UTF-8 without NUL.
type Head struct {
	ID string `json:"id"`
	// Kind is RunLog or ThreadLog, and never changes.
	Kind string `json:"kind"`
	// Name is a run's entrypoint or a thread's title.
	Name string `json:"name,omitempty"`
	// Status reads as Interrupted if it was stored as Running and nobody holds the claim.
	Status Status            `json:"status,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// Wake is when the run next needs attention, such as a pause's deadline.
	Wake time.Time `json:"wake,omitzero"`
	// Summary is a small JSON object for listings, read back byte for byte.
	Summary json.RawMessage `json:"summary,omitempty"`
	// Index, if set in a batch, goes to the store's search and ledger. It is not read back.
	Index *Index `json:"-"`

	// The store sets these: the times of the first and last record, and the
	// number of the last.
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Seq     int64     `json:"seq"`
}

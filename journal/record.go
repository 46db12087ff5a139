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

// The statuses. Only Done and Cancelled are final.
const (
	Queued      Status = "queued"
	Running     Status = "running"
	Paused      Status = "paused"
	Interrupted Status = "interrupted"
	Done        Status = "done"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
)

// Final reports whether a run with this status can never go on.
func (s Status) Final() bool { return s == Done || s == Cancelled }

// The kinds of log that Synth keeps.
const (
	RunLog    = "run"
	ThreadLog = "thread"
)

// A Head is what a store can tell about a log without reading it. Its strings
// are valid UTF-8 without NUL.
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

	// The store sets these: the times of the first and last record, and the
	// number of the last.
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Seq     int64     `json:"seq"`
}

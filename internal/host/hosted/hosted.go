// Package hosted lets a child process or a container use its host's store and model
// with a token, so that it needs no credentials of its own.
package hosted

import (
	"errors"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// The variables that tell a guest how to reach its host. The address is an HTTP URL, or a socket's path.
const (
	AddressVar = "SYNTH_HOST"
	TokenVar   = "SYNTH_HOST_TOKEN"
)

// Command is the argument that a guest is started with.
const Command = "hosted"

// A call is one operation, sent as gob so that records keep their bytes. Bundles
// outlive releases, so fields and operations may only be added.
type call struct {
	Op      string
	ID, Key string // a log's id or a space, and a key in it
	Claim   int64
	From    int64
	Limit   int
	Data    []byte
	Batch   journal.Batch
	Query   journal.Query
}

type reply struct {
	Err     *journal.Error
	Claim   int64
	Seq     int64
	Data    []byte
	Heads   []journal.Head
	Records []journal.Record
	Entries []journal.Entry
}

// A Brief tells a guest what it is there for.
type Brief struct {
	// RunID is the one run to drive. Without it the guest serves until its stdin closes.
	RunID string `json:"run_id,omitempty"`
	// Model, if set, describes the host's model, which replaces the guest's.
	Model *llm.Info `json:"model,omitempty"`
	// Target and Overrides go in the origin of the guest's runs.
	Target    string            `json:"target,omitempty"`
	Overrides map[string]string `json:"overrides,omitempty"`
}

// A piece is one line of a model's stream.
type piece struct {
	llm.Chunk
	Err *llm.Error `json:",omitempty"`
}

func storeError(err error) *journal.Error {
	if described, ok := errors.AsType[*journal.Error](err); ok || err == nil {
		return described
	}
	kind, ok := errors.AsType[journal.ErrorKind](err)
	if !ok {
		kind = journal.ErrStore
	}
	return &journal.Error{Kind: kind, Message: err.Error()}
}

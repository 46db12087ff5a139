// Package hosted lets a child process or a container use its host's store and model
// with a token, so that it needs no credentials of its own.
package hosted

import (
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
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
	Op           string
	ID, Key      string // a log's id or a space, and a key in it
	Claim        int64
	From         int64
	Limit        int
	Data         []byte
	Batch        journal.Batch
	Query        journal.Query
	Vector       []float32
	Keys         []string
	Texts        []journal.Text
	Space        journal.Space
	Accounts     []journal.Account
	AccountQuery journal.AccountQuery
}

type reply struct {
	Err      *journal.Error
	Claim    int64
	Seq      int64
	Data     []byte
	Heads    []journal.Head
	Records  []journal.Record
	Entries  []journal.Entry
	Matches  []journal.Match
	Totals   []journal.Total
	Accounts []journal.Account
	Names    []string
	Spaces   []journal.Space
	Items    []journal.Item
	Count    int
}

// A Brief tells a guest what it is there for.
type Brief struct {
	// RunID is the one run to drive. Without it the guest serves until its stdin closes.
	RunID string `json:"run_id,omitempty"`
	// Worker is set if the host is a worker, which comes back to a run that waits.
	Worker *Worker `json:"worker,omitempty"`
	// Model, if set, describes the host's model, which replaces the guest's.
	Model *llm.Info `json:"model,omitempty"`
	// These are the [journal.Abilities] of the host's store.
	Vectors   bool     `json:"vectors,omitempty"`
	FullText  bool     `json:"full_text,omitempty"`
	LogSearch bool     `json:"log_search,omitempty"`
	Ledger    bool     `json:"ledger,omitempty"`
	Inventory bool     `json:"inventory,omitempty"`
	Files     []string `json:"files,omitempty"`
	Tenant    string   `json:"tenant,omitempty"`
	// Target and Overrides go in the origin of the guest's runs.
	Target    string            `json:"target,omitempty"`
	Overrides map[string]string `json:"overrides,omitempty"`
}

// A Worker is the part of a [synth.Worker] that can be sent to a guest.
type Worker struct {
	RetryFor time.Duration `json:"retry_for,omitempty"`
}

// A piece is one line of a model's stream.
type piece struct {
	llm.Chunk
	Err *llm.Error `json:",omitempty"`
}

// storeError returns an error in a form that gob can carry, or nil for nil.
func storeError(err error) *journal.Error {
	if err == nil {
		return nil
	}
	described := synth.AsError(err)
	described.Cause = nil
	if described.Kind == fault.Other {
		described.Kind = fault.Store
	}
	return described
}

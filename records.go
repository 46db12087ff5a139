package synth

import (
	"encoding/json"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file is the stored format of a run. docs/runs.md describes it.

const formatVersion = 1

const (
	recordRun    = "run"
	recordStart  = "start"
	recordEnd    = "end"
	recordStatus = "status"
	recordNote   = "note"
)

// The kinds of step that this package records. A runner's kind is its own choice.
const (
	kindStep     = "step"
	kindModel    = "model"
	kindTool     = "tool"
	kindGuard    = "guard"
	kindBrief    = "brief"
	kindCompact  = "compaction"
	kindFallback = "fallback"
)

// runRecord comes first, and holds what a resume needs.
type runRecord struct {
	Version int    `json:"v"`
	Entry   string `json:"entry"`
	// Nonce makes idempotency keys differ between forks.
	Nonce  string            `json:"nonce"`
	Input  Value             `json:"input"`
	Schema json.RawMessage   `json:"schema,omitempty"`
	Origin Origin            `json:"origin,omitzero"`
	Labels map[string]string `json:"labels,omitempty"`

	Thread    string `json:"thread,omitempty"`
	ThreadSeq int64  `json:"thread_seq,omitempty"`

	// A fork's records up to Inherited are copies, and Edits replaces the inputs of steps.
	ForkOf    string           `json:"fork_of,omitempty"`
	Inherited int64            `json:"inherited,omitempty"`
	Edits     map[string]Value `json:"edits,omitempty"`
}

type startRecord struct {
	Kind   string `json:"kind"`
	Name   string `json:"name,omitempty"`
	Effect Effect `json:"effect"`
	CallID string `json:"call_id,omitempty"`
	// Runner marks a step whose input and output are a Value, and which has a Result.
	Runner bool `json:"runner,omitempty"`
	// Held marks output that a guard has yet to pass. No view of the run shows it.
	Held  bool            `json:"held,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
}

type endRecord struct {
	Error *Error      `json:"error,omitempty"`
	Facts *errorFacts `json:"facts,omitempty"`
	Usage *llm.Usage  `json:"usage,omitempty"`
	Cost  *float64    `json:"cost,omitempty"`
	// Output comes last, so that it can be joined on without being parsed again.
	Output json.RawMessage `json:"output,omitempty"`

	// decoded spares the first execution from reading Output back.
	decoded any
}

type statusRecord struct {
	Status journal.Status `json:"status"`
	Error  *Error         `json:"error,omitempty"`
	// Waiting lists the steps that a paused run needs answers to.
	Waiting []string `json:"waiting,omitempty"`
}

type noteRecord struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// sentRecord is the input of a model step: digests of what was sent, never the history.
type sentRecord struct {
	Instructions string `json:"instructions"`
	Tools        string `json:"tools"`
	Messages     string `json:"messages"`
	Settings     string `json:"settings"`
	// An agent's first turn also names what the digests stand for.
	InstructionsText string   `json:"instructions_text,omitempty"`
	ToolNames        []string `json:"tool_names,omitempty"`
}

// checkedRecord is the output of a guard step: what passed, after any rewriting.
type checkedRecord struct {
	Text string            `json:"text,omitempty"`
	Args []json.RawMessage `json:"args,omitempty"`
}

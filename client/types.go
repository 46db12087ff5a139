package client

import (
	"encoding/json"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// Reply says when a request that sets a run going is answered. By default that is
// as soon as the run is stored. [Client.Run], [Client.Enqueue] and [Client.Stream] set it
// themselves, and [Client.Fork] takes Wait.
type Reply struct {
	// Wait answers once the run has ended, failed, paused or begun to wait.
	Wait bool `json:"wait,omitempty"`
	// Stream answers with the run's events, from the first.
	Stream bool `json:"stream,omitempty"`
}

// A RunRequest starts a run.
type RunRequest struct {
	// Agent names the entrypoint, or a bundle's as BUNDLE[@VERSION][/ENTRYPOINT].
	// Empty means the server's first.
	Agent string `json:"agent,omitempty"`
	// Input is a string, or any other JSON value.
	Input   any            `json:"input,omitempty"`
	Files   []llm.Part     `json:"files,omitempty"`
	History []*llm.Message `json:"history,omitempty"`
	// RunID makes the request safe to repeat.
	RunID    string            `json:"run_id,omitempty"`
	ThreadID string            `json:"thread_id,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	// IfBusy says what to do if the thread's last run is not over. The default is to refuse.
	IfBusy synth.Busy `json:"if_busy,omitempty"`
	// OutputSchema, if set, is the JSON Schema that an agent's answer must fit, in place of its own.
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	// ClientTools are further tools, which the caller runs. See [synth.ClientTool].
	ClientTools []llm.ToolSpec `json:"client_tools,omitempty"`
	Variant     Variant        `json:"variant,omitzero"`
	Reply
}

// A Variant changes the agent for one run, to try something out. It needs the scope deploy.
type Variant struct {
	// Model and Framework are among those that GET /v1/setup lists.
	Model        string `json:"model,omitempty"`
	Framework    string `json:"framework,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// ToolsOf names the entrypoint, or an agent within it. The run calls that agent's
	// tool with no model, given the input {"tool": …, "input": …}.
	ToolsOf string `json:"tools_of,omitempty"`
}

// A ResumeRequest goes on with a run that paused, failed or was interrupted.
type ResumeRequest struct {
	Answers []synth.Answer `json:"answers,omitempty"`
	Reply
}

// A ForkRequest copies a run as [synth.ForkPoint] says, and runs the copy.
type ForkRequest struct {
	Step  string `json:"step,omitempty"`
	Input any    `json:"input,omitempty"`
	RunID string `json:"run_id,omitempty"`
	Reply
}

// A SignalRequest sends a run a signal.
type SignalRequest struct {
	synth.Signal
	Reply
}

// FailedRuns selects failed runs to resume. Zero fields match them all.
type FailedRuns struct {
	Agent  string            `json:"agent,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// ErrorKind is the kind of error that they failed with.
	ErrorKind synth.ErrorKind `json:"error_kind,omitempty"`
	// Cursor is the Next of an earlier [Resumed].
	Cursor string `json:"cursor,omitempty"`
}

// Resumed says what became of failed runs.
type Resumed struct {
	// RunIDs are those of the runs that were queued.
	RunIDs  []string     `json:"run_ids"`
	Skipped []SkippedRun `json:"skipped,omitempty"`
	// Next is set if there may be further runs.
	Next string `json:"next,omitempty"`
}

// A SkippedRun is one that could not be resumed, such as a run of an agent that is not served.
type SkippedRun struct {
	RunID string       `json:"run_id"`
	Error *synth.Error `json:"error"`
}

// A Query filters and pages a listing. Zero fields match everything.
type Query struct {
	Agent  string
	Status []journal.Status
	Labels map[string]string
	// Words, Verdict, From and To search the runs, for [Client.Runs]. See [synth.SearchQuery].
	Words, Verdict string
	From, To       time.Time
	// Kind is a kind of pending item, for [Client.Pending].
	Kind string
	// Limit is 100 by default, and at most 1,000.
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

// A RunPage holds summaries of runs, newest first, as [synth.List] gives them.
type RunPage struct {
	Runs []*synth.Result `json:"runs"`
	// Scanned is how many runs a search read, in a store that has no index of words. If it
	// stopped before the oldest, ScannedBackTo says when the last of those began.
	Scanned       int       `json:"scanned,omitempty"`
	ScannedBackTo time.Time `json:"scanned_back_to,omitzero"`
	// Next is empty on the last page.
	Next string `json:"next,omitempty"`
}

// A PendingPage holds the items of a page of runs that need a person.
type PendingPage struct {
	Pending []Pending `json:"pending"`
	// Unreadable lists the runs of this page whose items are missing from it.
	Unreadable []UnreadableRun `json:"unreadable,omitempty"`
	Next       string          `json:"next,omitempty"`
}

// An UnreadableRun is one whose journal is damaged, or from a newer version of Synth.
type UnreadableRun struct {
	RunID string       `json:"run_id"`
	Error *synth.Error `json:"error"`
}

// Pending is an item with the run that waits for it.
type Pending struct {
	RunID string `json:"run_id"`
	Agent string `json:"agent"`
	// Input is the run's input as text, cut to 2,000 bytes.
	Input    string `json:"input,omitempty"`
	ThreadID string `json:"thread_id,omitempty"`
	// Asked is when the run began to wait for the item.
	Asked time.Time `json:"asked,omitzero"`
	synth.Pending
}

// A ThreadPage holds threads without their messages, newest first.
type ThreadPage struct {
	Threads []*memory.Thread `json:"threads"`
	Next    string           `json:"next,omitempty"`
}

// An AgentPage describes entrypoints.
type AgentPage struct {
	Agents []*flow.Report `json:"agents"`
	Next   string         `json:"next,omitempty"`
}

// A ToolPage holds the tools of entrypoints and of their members.
type ToolPage struct {
	Tools []Tool `json:"tools"`
	Next  string `json:"next,omitempty"`
}

// Tool is a tool with the entrypoint that reaches it.
type Tool struct {
	Agent       string          `json:"agent"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	Effect      synth.Effect    `json:"effect"`
}

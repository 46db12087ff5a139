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

// Reply says when the server answers a request that starts or continues a run. By default it
// answers as soon as the run is stored.
//
// [Client.Run], [Client.Enqueue] and [Client.Stream] set these fields themselves. For
// [Client.Fork] you may set Wait.
type Reply struct {
	// Wait answers once the run has ended, failed, paused or begun to wait.
	Wait bool `json:"wait,omitempty"`
	// Stream answers with the run's events, from the first.
	Stream bool `json:"stream,omitempty"`
}

// A RunRequest starts a run.
type RunRequest struct {
	// Agent names the entrypoint. For a bundle, write BUNDLE[@VERSION][/ENTRYPOINT]. The default is
	// the server's first entrypoint.
	Agent string `json:"agent,omitempty"`
	// Input is a string, or any other JSON value.
	Input   any            `json:"input,omitempty"`
	Files   []llm.Part     `json:"files,omitempty"`
	History []*llm.Message `json:"history,omitempty"`
	// RunID, if set, is the run's id. Repeating a request with the same id does not start a second
	// run.
	RunID    string            `json:"run_id,omitempty"`
	ThreadID string            `json:"thread_id,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	// IfBusy says what to do if the thread's last run is not over. The default is to refuse.
	IfBusy synth.Busy `json:"if_busy,omitempty"`
	// OutputSchema, if set, is the JSON Schema that the answer must fit. It replaces the agent's own.
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	// ClientTools are further tools, which the caller runs. See [synth.ClientTool].
	ClientTools []llm.ToolSpec `json:"client_tools,omitempty"`
	Variant     Variant        `json:"variant,omitzero"`
	Reply
}

// A Variant changes the agent for one run, so that you can try out a change. The caller needs the
// scope deploy.
type Variant struct {
	// Model, Framework and Instructions replace the agent's own. GET /v1/setup lists the models and
	// frameworks that the server offers.
	Model        string `json:"model,omitempty"`
	Framework    string `json:"framework,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// ToolsOf names the entrypoint, or an agent within it. The run then uses no model, and calls the
	// tool of that agent which its input names, as {"tool": …, "input": …}.
	ToolsOf string `json:"tools_of,omitempty"`
}

// A ResumeRequest is the body of a request to continue a run that paused, failed or was
// interrupted.
type ResumeRequest struct {
	Answers []synth.Answer `json:"answers,omitempty"`
	Reply
}

// A ForkRequest says how [Client.Fork] copies a run. Step, Input and RunID have the same meaning
// as in [synth.ForkPoint].
type ForkRequest struct {
	Step  string `json:"step,omitempty"`
	Input any    `json:"input,omitempty"`
	RunID string `json:"run_id,omitempty"`
	Reply
}

// A SignalRequest is the body of a request that sends a signal to a run.
type SignalRequest struct {
	synth.Signal
	Reply
}

// FailedRuns selects the failed runs that [Client.ResumeFailed] resumes. A zero field matches
// every run.
type FailedRuns struct {
	Agent  string            `json:"agent,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// ErrorKind selects the runs that failed with this kind of error.
	ErrorKind synth.ErrorKind `json:"error_kind,omitempty"`
	// Cursor is the Next of an earlier [Resumed].
	Cursor string `json:"cursor,omitempty"`
}

// Resumed reports which failed runs [Client.ResumeFailed] queued, and which it skipped.
type Resumed struct {
	// RunIDs lists the runs that were queued.
	RunIDs  []string     `json:"run_ids"`
	Skipped []SkippedRun `json:"skipped,omitempty"`
	// Next is set if more runs may match. Pass it as [FailedRuns.Cursor] to continue.
	Next string `json:"next,omitempty"`
}

// A SkippedRun is a failed run that could not be resumed, for example because the server does not
// serve its agent.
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
	// Limit is the size of a page. The default is 100, and the maximum is 1,000.
	Limit int
	// Cursor is the Next of the previous page.
	Cursor string
}

// A RunPage holds summaries of runs, newest first, as [synth.List] gives them.
type RunPage struct {
	Runs []*synth.Result `json:"runs"`
	// Scanned is how many runs a search read, if the store has no index of words. If the search
	// stopped before the oldest run, ScannedBackTo is the start time of the last run that it read.
	Scanned       int       `json:"scanned,omitempty"`
	ScannedBackTo time.Time `json:"scanned_back_to,omitzero"`
	// Next is empty on the last page.
	Next string `json:"next,omitempty"`
}

// A PendingPage holds the items of a page of runs that need a person.
type PendingPage struct {
	Pending []Pending `json:"pending"`
	// Unreadable lists the runs on this page that could not be read. Their items are missing from
	// Pending.
	Unreadable []UnreadableRun `json:"unreadable,omitempty"`
	Next       string          `json:"next,omitempty"`
}

// An UnreadableRun is a run whose journal is damaged, or was written by a newer version of Synth.
type UnreadableRun struct {
	RunID string       `json:"run_id"`
	Error *synth.Error `json:"error"`
}

// Pending is an item that needs a person, together with the run that it belongs to.
type Pending struct {
	RunID string `json:"run_id"`
	Agent string `json:"agent"`
	// Input is the run's input as text, cut to 2,000 bytes.
	Input    string `json:"input,omitempty"`
	ThreadID string `json:"thread_id,omitempty"`
	// Status is the run's. A write in doubt cannot be retried once that is final.
	Status journal.Status `json:"status"`
	// Eval is the id of the eval that the run belongs to. Only its writes in doubt are listed.
	Eval string `json:"eval,omitempty"`
	// Asked is when the run began to wait for the item.
	Asked time.Time `json:"asked,omitzero"`
	synth.Pending
}

// A ThreadPage holds threads without their messages, newest first.
type ThreadPage struct {
	Threads []*memory.Thread `json:"threads"`
	Next    string           `json:"next,omitempty"`
}

// An AgentPage is one page of the descriptions of a server's entrypoints. Next is the cursor of
// the following page.
type AgentPage struct {
	Agents []*flow.Report `json:"agents"`
	Next   string         `json:"next,omitempty"`
}

// A ToolPage holds the tools of entrypoints and of their members.
type ToolPage struct {
	Tools []Tool `json:"tools"`
	Next  string `json:"next,omitempty"`
}

// Tool describes a tool that the entrypoint named Agent can use.
type Tool struct {
	Agent       string          `json:"agent"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	Effect      synth.Effect    `json:"effect"`
}

package synth

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Result describes the state of a run, or of one runner within a run. Every kind of runner
// returns this type.
type Result struct {
	// RunID identifies the run. Pass it to [Resume] or [Load].
	RunID string `json:"run_id"`
	// Name is the name of the runner.
	Name string `json:"name"`
	// Status says whether the run is done, paused, failed and so on.
	Status journal.Status `json:"status"`
	// Input is the input that the runner was given.
	Input Value `json:"input,omitzero"`

	// Text is the answer. If there is no answer, it is the model's latest text.
	Text string `json:"text"`
	// Output is the answer as JSON, if it has that form.
	Output json.RawMessage `json:"output"`
	// Files holds the images and documents of the answer.
	Files []llm.Part `json:"files,omitempty"`
	// Citations are the web pages and the passages of documents that the answer is based on.
	Citations []Citation `json:"citations,omitempty"`
	// AnsweredBy names the runner that wrote Text: this one, or the target of its hand-off.
	AnsweredBy string `json:"answered_by,omitempty"`
	// Stop says why the model stopped. It is empty until the runner is done.
	Stop llm.Stop `json:"stop"`
	// Model is the model that last replied, or "direct" if a tool ran without one.
	Model string `json:"model,omitempty"`

	// Usage counts the tokens used, including those of children and earlier attempts. It excludes
	// the steps that a fork copied.
	Usage llm.Usage `json:"usage"`
	// Cost is the cost of Usage in US dollars, or nil if unknown.
	Cost *float64 `json:"cost_usd"`
	// Started is when the runner began, and Latency is how long it took.
	Started time.Time     `json:"started"`
	Latency time.Duration `json:"latency_ns"`

	// ToolCalls lists the tool calls. Calls made inside another tool are in Children instead.
	ToolCalls []ToolCall `json:"tool_calls"`
	// Pending lists what the run needs from a person. Answer the items with [WithAnswers].
	Pending []Pending `json:"pending"`
	// Waits lists the times and signals that the run is waiting for.
	Waits []Wait `json:"waits,omitempty"`
	// Wake is when the run is next due to continue. A worker resumes it at that time.
	Wake time.Time `json:"wake,omitzero"`
	// Leftovers lists the writes that are still in effect after the run was undone.
	Leftovers []Leftover `json:"leftovers,omitempty"`
	// Error is nil if the run is done or paused. A waiting run has an Error only if it is waiting
	// to retry after that error.
	Error *Error `json:"error"`
	// Notes holds what was attached with [Note], such as a verdict or a score.
	Notes map[string]json.RawMessage `json:"notes,omitempty"`
	// Validation holds the findings of the runner's contracts (see package verify). They come from
	// the notes whose names begin with "validation/".
	Validation []Finding `json:"validation,omitempty"`

	// Step is the key of the runner's own step.
	Step string `json:"step,omitempty"`
	// Steps are the steps below the runner's own. A child's Steps are part of its parent's, and are
	// not repeated in JSON.
	Steps []*Span `json:"steps,omitempty"`
	// Children holds the Results of the runners that this one ran.
	Children []*Result `json:"children,omitempty"`

	// ThreadID is the id of the run's thread, if it has one.
	ThreadID string `json:"thread_id,omitempty"`
	// ParentID is the id of the run that started this one as a separate run.
	ParentID string `json:"parent_id,omitempty"`
	// Eval is the id of the eval that the run belongs to, if any. Such a run takes answers
	// only from its case, so do not show its Pending items to a person, other than writes in doubt.
	Eval string `json:"eval,omitempty"`
	// ForkOf is the id of the run that this one was forked from.
	ForkOf string `json:"fork_of,omitempty"`
	// Labels and Origin are those given by [WithLabels] and [WithOrigin].
	Labels map[string]string `json:"labels,omitempty"`
	Origin Origin            `json:"origin,omitzero"`
	// Journal holds the whole run's records, with any text that a guard blocked.
	// It is nil in a child, and is not part of the JSON.
	Journal []journal.Record `json:"-"`
	// History holds the thread's messages, as the model saw them when the run began. It is set only
	// by a call that executed the run, and is not part of the JSON.
	History []*llm.Message `json:"-"`
}

// A Citation is a source that an answer is based on.
type Citation = llm.Citation

// A Finding is the outcome of one check of a run.
type Finding struct {
	// Name is the name of the check.
	Name string `json:"name"`
	// Passed reports whether the run passed the check.
	Passed bool `json:"passed"`
	// Message says what was found.
	Message string `json:"message,omitempty"`
	// Score is a grade from 0 to 1, or nil if the check gives none.
	Score *float64 `json:"score,omitempty"`
}

// UnmarshalJSON decodes a Result. An output of null becomes a nil Output.
func (r *Result) UnmarshalJSON(data []byte) error {
	type fields Result
	err := json.Unmarshal(data, (*fields)(r))
	if string(r.Output) == "null" {
		r.Output = nil
	}
	return err
}

// Value returns the answer in the form that another runner takes as its input.
func (r *Result) Value() Value {
	answer := Value{Text: r.Text, JSON: r.Output, Files: r.Files, Citations: r.Citations}
	if r.Text == string(r.Output) {
		answer.Text = ""
	}
	return answer
}

// MarshalJSON encodes the Result. It omits the Steps of children, which their parent's Steps
// include.
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	r.Children = slices.Clone(r.Children)
	for i, child := range r.Children {
		bare := *child
		bare.Steps = nil
		r.Children[i] = &bare
	}
	return strictjson.Marshal(fields(r))
}

// A Span is the record of one step.
type Span struct {
	// Key is the step's path, such as "support/turn-2/tool-1".
	Key string `json:"key"`
	// Kind is "model", "tool", "guard", "step", "approval", "question", "in_doubt",
	// "client_call", "message", "reply", "set_aside", "outcome", "validation", "brief",
	// "compaction", "fallback", or the kind of a runner or [StepSpec].
	Kind string `json:"kind"`
	// Name is the name of the step, or of its tool, model or runner.
	Name string `json:"name"`
	// Effect is the effect that the step was recorded with.
	Effect Effect `json:"effect"`
	// Final marks a tool call whose result is its agent's answer, as a hand-off's is.
	Final bool `json:"final,omitempty"`
	// Status is Done or Failed once the step has ended. Until then it is the run's status.
	Status journal.Status `json:"status"`
	// Input and Output depend on the kind of step. For a runner, both are a [Value]. For a tool,
	// they are the arguments and a Value. For a model, they are digests of the request and an
	// [llm.Reply]. For a pause, they are a [Pending] and an [Answer]. Output is omitted until the
	// guards have passed it.
	Input  json.RawMessage `json:"input,omitempty"`
	Output json.RawMessage `json:"output,omitempty"`
	// Error is set if the step failed.
	Error *Error `json:"error,omitempty"`

	// Start and End are when the step began and ended. End is zero until it has ended.
	Start time.Time `json:"start"`
	End   time.Time `json:"end,omitzero"`
	// Attempts is the number of times that the step was started.
	Attempts int `json:"attempts"`
	// Inherited marks a step that a fork copied.
	Inherited bool `json:"inherited,omitempty"`
	// Usage and Cost are sums over the step and those below it.
	Usage llm.Usage `json:"usage,omitzero"`
	Cost  *float64  `json:"cost_usd,omitempty"`

	// Steps are the step's children.
	Steps []*Span `json:"steps,omitempty"`
}

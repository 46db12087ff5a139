package synth

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Result is where a run stands, or one runner within it. Every kind of runner gives the same one.
type Result struct {
	RunID string `json:"run_id"`
	// Name is that of the runner.
	Name   string         `json:"name"`
	Status journal.Status `json:"status"`
	Input  Value          `json:"input,omitzero"`

	// Text is the answer or, if there is none, the model's latest words.
	Text string `json:"text"`
	// Output is the answer as JSON, if it has that form.
	Output json.RawMessage `json:"output"`
	Files  []llm.Part      `json:"files,omitempty"`
	// Citations are the web pages and the passages of documents that the answer rests on.
	Citations []Citation `json:"citations,omitempty"`
	// AnsweredBy names the runner whose words Text holds: this one, or the target of its hand-off.
	AnsweredBy string `json:"answered_by,omitempty"`
	// Stop says why the model stopped. It is empty until the runner is done.
	Stop llm.Stop `json:"stop"`
	// Model is the model that last replied, or "direct" if a tool ran without one.
	Model string `json:"model,omitempty"`

	// Usage and Cost include children and earlier attempts, but not what a fork
	// inherited. Cost is nil if unknown.
	Usage   llm.Usage     `json:"usage"`
	Cost    *float64      `json:"cost_usd"`
	Started time.Time     `json:"started"`
	Latency time.Duration `json:"latency_ns"`

	// ToolCalls leaves out calls made inside another tool; Children has those.
	ToolCalls []ToolCall `json:"tool_calls"`
	// Pending lists what the run needs from a person. Answer the items with [WithAnswers].
	Pending []Pending `json:"pending"`
	// Waits lists the times and signals that it waits for, and Wake is when it next goes
	// on by itself, if a worker looks after it.
	Waits []Wait    `json:"waits,omitempty"`
	Wake  time.Time `json:"wake,omitzero"`
	// Leftovers lists the writes that are still in effect after the run was undone.
	Leftovers []Leftover `json:"leftovers,omitempty"`
	// Error is nil if the run is done or paused. A run that is waiting has one if it waits for that to pass.
	Error *Error `json:"error"`
	// Notes holds what was attached with [Note], such as a verdict or a score.
	Notes map[string]json.RawMessage `json:"notes,omitempty"`
	// Validation holds the findings of the runner's contracts. They come from the
	// notes whose names begin with "validation/".
	Validation []Finding `json:"validation,omitempty"`

	// Step is the key of the runner's own step, and Steps are those below it.
	// A child's Steps are part of its parent's, and are not repeated in JSON.
	Step  string  `json:"step,omitempty"`
	Steps []*Span `json:"steps,omitempty"`
	// Children holds the Results of the runners that this one ran.
	Children []*Result `json:"children,omitempty"`

	ThreadID string `json:"thread_id,omitempty"`
	// ParentID is the id of the run that started this one as a separate run.
	ParentID string `json:"parent_id,omitempty"`
	// Eval is the id of the eval that the run belongs to, if any. Such a run takes answers
	// only from its case, so do not show its Pending items to a person, other than writes in doubt.
	Eval string `json:"eval,omitempty"`
	// ForkOf is the id of the run that this one was forked from.
	ForkOf string            `json:"fork_of,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	Origin Origin            `json:"origin,omitzero"`
	// Journal holds the whole run's records, with any text that a guard blocked.
	// It is nil in a child, and is not part of the JSON.
	Journal []journal.Record `json:"-"`
	// History is what the run's thread held for the model when the run began. It is set
	// only by a call that ran the run, and is not part of the JSON.
	History []*llm.Message `json:"-"`
}

// A Citation is a source that an answer rests on.
type Citation = llm.Citation

// A Finding is the outcome of one check of a run.
type Finding struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Message says what was found.
	Message string `json:"message,omitempty"`
	// Score, from 0 to 1, is set by a check that grades.
	Score *float64 `json:"score,omitempty"`
}

// UnmarshalJSON reads a null output as none.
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

// MarshalJSON leaves out the steps of children.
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
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
	// Final marks a tool call whose result is its agent's answer, as a hand-off's is.
	Final bool `json:"final,omitempty"`
	// Status is Done or Failed once the step has ended, and until then the run's.
	Status journal.Status `json:"status"`
	// Input and Output are a [Value] for a runner; arguments and a Value for a
	// tool; digests and an [llm.Reply] for a model; a [Pending] and an [Answer]
	// for a pause. Output that a guard has not passed is left out.
	Input  json.RawMessage `json:"input,omitempty"`
	Output json.RawMessage `json:"output,omitempty"`
	Error  *Error          `json:"error,omitempty"`

	Start    time.Time `json:"start"`
	End      time.Time `json:"end,omitzero"`
	Attempts int       `json:"attempts"`
	// Inherited marks a step that a fork copied.
	Inherited bool `json:"inherited,omitempty"`
	// Usage and Cost are sums over the step and those below it.
	Usage llm.Usage `json:"usage,omitzero"`
	Cost  *float64  `json:"cost_usd,omitempty"`

	Steps []*Span `json:"steps,omitempty"`
}

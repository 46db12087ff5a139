package synth

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Result is where a run stands, or one runner within it. Every kind of runner gives the same one.
type Result struct {
	RunID  string         `json:"run_id"`
	Name   string         `json:"name"`
	Status journal.Status `json:"status"`
	Input  Value          `json:"input,omitzero"`

	// Text is the answer or, if there is none, the model's latest words.
	Text string `json:"text"`
	// Output is the answer as JSON, if it has that form.
	Output json.RawMessage `json:"output"`
	Files  []llm.Part      `json:"files,omitempty"`
	Stop   llm.Stop        `json:"stop"`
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
	Pending   []Pending  `json:"pending"`
	Error     *Error     `json:"error"`
	// Notes holds what was attached with [Note], such as a verdict or a score.
	Notes map[string]json.RawMessage `json:"notes,omitempty"`
	// Validation holds the findings of the runner's contracts. They come from the
	// notes whose names begin with "validation/".
	Validation []Finding `json:"validation,omitempty"`

	// Step is the key of the runner's own step, and Steps are those below it.
	// A child's Steps are part of its parent's, and are not repeated in JSON.
	Step     string    `json:"step,omitempty"`
	Steps    []*Span   `json:"steps,omitempty"`
	Children []*Result `json:"children,omitempty"`

	ThreadID string            `json:"thread_id,omitempty"`
	ForkOf   string            `json:"fork_of,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	Origin   Origin            `json:"origin,omitzero"`
	// Journal holds the whole run's records, with any text that a guard blocked.
	// It is nil in a child, and is not part of the JSON.
	Journal []journal.Record `json:"-"`
}

// A Finding is the outcome of one check of a run.
type Finding struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Message says what was found.
	Message string `json:"message,omitempty"`
	// Score, from 0 to 1, is set by a check that grades.
	Score *float64 `json:"score,omitempty"`
}

func (r *Result) setNotes(notes map[string]json.RawMessage) {
	if r.Notes = maps.Clone(notes); notes == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(notes)) {
		var findings []Finding
		if strings.HasPrefix(name, "validation/") && json.Unmarshal(notes[name], &findings) == nil {
			r.Validation = append(r.Validation, findings...)
			delete(r.Notes, name)
		}
	}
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
	answer := Value{Text: r.Text, JSON: r.Output, Files: r.Files}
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
	// "brief", "compaction", "fallback", or the kind of a runner or [StepSpec].
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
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

// span describes n without the steps below it.
func (t *tree) span(n *node) *Span {
	s := &Span{
		Key: n.key, Kind: n.Kind, Name: n.name(), Effect: n.Effect, Status: t.statusOf(n), Input: n.shownInput(),
		Start: n.started, Attempts: n.attempts, Inherited: t.inherited(n.startSeq),
	}
	if n.spend != (spend{}) {
		s.Usage, s.Cost = n.spend.totals()
	}
	if n.end != nil {
		if s.End, s.Error = n.ended, n.end.Error; !n.Held {
			s.Output = n.end.Output
		}
	}
	return s
}

// shownInput leaves out what may be text that a guard has yet to pass.
func (n *node) shownInput() json.RawMessage {
	if n.inGuard && n.pending == nil || n.Runner && n.Held {
		return nil
	}
	return n.Input
}

func (t *tree) statusOf(n *node) journal.Status {
	switch {
	case n.end != nil && n.end.Error != nil:
		return journal.Failed
	case n.end != nil:
		return journal.Done
	case n.blocked > 0 || n.pending != nil && !t.state.Status.Final():
		return journal.Paused
	case t.state.Status == journal.Done || t.state.Status == journal.Failed:
		return journal.Interrupted
	}
	return t.state.Status
}

func (t *tree) result() *Result {
	res := &Result{ToolCalls: []ToolCall{}, Pending: []Pending{}}
	if t.root != nil {
		res = t.resultOf(t.root)
	}
	first := &t.first
	res.RunID, res.Name, res.Input, res.Status, res.Error = t.id, first.Entry, first.Input, t.state.Status, t.state.Error
	res.ThreadID, res.ForkOf, res.Labels, res.Origin = first.Thread, first.ForkOf, first.Labels, first.Origin
	res.setNotes(t.notes)
	res.Journal = slices.Clip(t.records)
	res.Started = t.records[0].Time
	last := len(t.records) - 1
	for t.records[last].Kind == recordNote {
		last--
	}
	res.Latency = t.records[last].Time.Sub(res.Started)
	if res.Status.Final() {
		res.Pending = []Pending{}
	}
	return res
}

func (t *tree) resultOf(n *node) *Result {
	res := &Result{
		RunID: t.id, Name: n.name(), Step: n.key, Status: t.statusOf(n), Started: n.started,
		ToolCalls: []ToolCall{}, Pending: []Pending{},
	}
	res.setNotes(n.notes)
	if input := n.shownInput(); input != nil {
		_ = json.Unmarshal(input, &res.Input) // it is ours
	}
	res.Usage, res.Cost = n.spend.totals()
	var latest *node
	res.Steps = t.gather(n, res, false, &latest)
	if n.end == nil {
		for _, item := range t.waiting(n) {
			res.Pending = append(res.Pending, *item.pending)
		}
	} else {
		res.Latency, res.Error = n.ended.Sub(n.started), n.end.Error
	}
	if res.Status == journal.Done && !n.Held {
		answer := outputAs[Value](n)
		res.Text, res.Output, res.Files, res.Stop = answer.String(), answer.JSON, answer.Files, cmp.Or(answer.Stop, llm.StopEnd)
	} else if latest != nil {
		res.Text = latest.text()
	}
	if res.Model == "" && n.Kind == directProvider {
		res.Model = directProvider
	}
	return res
}

// gather returns the spans below n, and adds their calls and children to res.
func (t *tree) gather(n *node, res *Result, inTool bool, latest **node) []*Span {
	if len(n.children) == 0 {
		return nil
	}
	spans := make([]*Span, len(n.children))
	for i, child := range n.children {
		spans[i] = t.span(child)
		switch {
		case child.Runner:
			inner := t.resultOf(child)
			if spans[i].Steps = inner.Steps; !child.inGuard {
				res.Children = append(res.Children, inner)
			}
			if !inTool {
				res.ToolCalls, res.Model = append(res.ToolCalls, inner.ToolCalls...), cmp.Or(inner.Model, res.Model)
			}
			continue
		case inTool:
		case child.Kind == kindTool:
			res.ToolCalls = append(res.ToolCalls, child.toolCall())
		case child.Kind == kindModel && child.end != nil && child.end.Output != nil:
			*latest, res.Model = child, child.Name
		}
		aside := child.Kind == kindTool || child.Kind == kindGuard || child.Kind == kindCompact
		spans[i].Steps = t.gather(child, res, inTool || aside, latest)
	}
	return spans
}

func (n *node) toolCall() ToolCall {
	call := ToolCall{ID: n.CallID, Name: n.Name, Args: n.Input, Step: n.key}
	if n.end == nil {
		return call
	}
	if call.Latency = n.ended.Sub(n.started); n.end.Error != nil {
		call.Error = n.end.Error.Message
	} else if !n.Held {
		value := outputAs[Value](n)
		call.Result, call.Output = value.String(), value.JSON
	}
	return call
}

// text returns the words that a step ended with, if they may be shown.
func (n *node) text() string {
	switch {
	case n.end == nil || n.end.Output == nil || n.Held:
		return ""
	case n.Kind == kindModel:
		return outputAs[llm.Reply](n).Message.Text()
	case n.Kind == kindGuard:
		return outputAs[checkedRecord](n).Text
	case n.Runner || n.Kind == kindTool:
		return outputAs[Value](n).String()
	}
	return ""
}

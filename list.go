package synth

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// InDoubtLabel is the label of a run that has a write in doubt, whatever the run's status. Its
// value is "true". Use it with [List] to find such runs.
const InDoubtLabel = "synth.in_doubt"

// List returns stored runs, newest first. Each Result is a summary: it has no steps
// or tool calls, its texts are cut to 200 bytes, and it has at most 20 pending items,
// without their Args. So [Load] a run before showing a person what they decide on.
// A run on a thread has the label "thread".
func List(ctx context.Context, store journal.Store, q journal.Query) ([]*Result, error) {
	store, q = withinTenant(ctx, store), queryInCase(ctx, q)
	q.Kind = journal.RunLog
	heads, err := store.List(ctx, q)
	if err != nil {
		return nil, AsError(err)
	}
	return summariesOf(heads), nil
}

func summariesOf(heads []journal.Head) []*Result {
	results := make([]*Result, len(heads))
	for i, head := range heads {
		res := &Result{ToolCalls: []ToolCall{}, Pending: []Pending{}}
		_ = json.Unmarshal(head.Summary, res) // without a summary the head still says enough
		res.RunID, res.Name, res.Status = head.ID, head.Name, head.Status
		res.Started, res.Wake, res.Labels = head.Created, head.Wake, head.Labels
		res.Eval = record.EvalOf(head.ID, head.Labels)
		delete(res.Labels, record.PartOfLabel)
		results[i] = res
	}
	return results
}

// A summary is what List shows of a run. It is stored in the run's head, and its JSON is part of a Result's.
type summary struct {
	Input    Value         `json:"input"`
	Text     string        `json:"text,omitempty"`
	Usage    llm.Usage     `json:"usage,omitzero"`
	Cost     *float64      `json:"cost_usd,omitempty"`
	Latency  time.Duration `json:"latency_ns,omitempty"`
	Pending  []Pending     `json:"pending,omitempty"`
	Error    *Error        `json:"error,omitempty"`
	ThreadID string        `json:"thread_id,omitempty"`
	ParentID string        `json:"parent_id,omitempty"`
	ForkOf   string        `json:"fork_of,omitempty"`
	Origin   Origin        `json:"origin,omitzero"`
}

const (
	summaryTextBytes = 200
	summaryItems     = 20
)

func shorten(text string) string { return clip.Line(text, summaryTextBytes) }

// headOf returns what a store lists of a run. Input is the header's, decoded.
func headOf(t *record.Tree, input Value) *journal.Head {
	header := &t.Header
	head := &journal.Head{Kind: journal.RunLog, Name: shorten(header.Entry), Status: t.State.Status, Labels: header.Labels}
	if header.Thread != "" && header.ForkOf == "" {
		head.Labels = map[string]string{"thread": header.Thread}
		maps.Copy(head.Labels, header.Labels)
		if header.Behind && !head.Status.Final() && len(head.Labels) < journal.MaxLabels {
			head.Labels[BehindLabel] = "true"
		}
	}
	s := summary{
		Input: Value{Text: shorten(input.String())}, Latency: t.Updated.Sub(t.Records[0].Time),
		ThreadID: header.Thread, ParentID: header.Parent, ForkOf: header.ForkOf, Origin: Origin(header.Origin),
	}
	if err := t.State.Error; err != nil {
		s.Error = &Error{Kind: err.Kind, Message: shorten(err.Message)}
	}
	if t.Root != nil {
		s.Text = shorten(textOf(t.Root))
		s.Usage, s.Cost = t.Root.Spend.Totals()
	}
	doubts := t.Doubts()
	if t.State.Status == journal.Paused || len(doubts) > 0 {
		s.Pending = summarizePending(pendingSteps(t))
	}
	if len(doubts) > 0 && len(head.Labels) < journal.MaxLabels {
		labels := map[string]string{InDoubtLabel: "true"}
		maps.Copy(labels, head.Labels)
		head.Labels = labels
	}
	head.Summary = strictjson.Must(s)
	addIndex(head, t, input)
	return head
}

func summarizePending(steps []*record.Step) []Pending {
	var items []Pending
	for _, step := range steps[:min(len(steps), summaryItems)] {
		item := decodePending(step.Input)
		item.Prompt = shorten(item.Prompt)
		item.Args, item.Schema, item.Default, item.Untrusted = nil, nil, nil, nil
		items = append(items, *item)
	}
	return items
}

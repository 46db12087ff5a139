package synth

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file builds the public views of a step tree: Results, Spans and ToolCalls.
// None of them shows text that a guard has yet to pass.

// resultOfRun returns the Result of a whole run. Input is the header's, decoded.
func resultOfRun(t *record.Tree, input Value) *Result {
	res := &Result{ToolCalls: []ToolCall{}, Pending: []Pending{}}
	if t.Root != nil {
		res = resultOf(t, t.Root)
	}
	header := &t.Header
	res.RunID, res.Name, res.Input = t.ID, header.Entry, input
	res.Status, res.Error = t.State.Status, t.State.Error
	res.ThreadID, res.ParentID, res.ForkOf = header.Thread, header.Parent, header.ForkOf
	res.Labels, res.Origin = header.Labels, Origin(header.Origin)
	res.Eval = record.EvalOf(t.ID, header.Labels)
	res.Journal = slices.Clip(t.Records)
	res.Started = t.Records[0].Time
	res.Latency = t.Updated.Sub(res.Started)
	res.setNotes(t.Notes)
	res.Pending, res.Waits, res.Wake = pendingOfRun(t), nil, t.Wake()
	if !res.Status.Final() {
		res.Waits = waitsOf(t.Waiting())
	}
	if t.Undo != nil {
		undo := spanOf(t, t.Undo)
		undo.Steps = (&gatherer{tree: t, res: new(Result)}).spansBelow(t.Undo, true)
		res.Steps = append(res.Steps, undo)
		if t.Undo.End.Succeeded() {
			res.Leftovers = *record.OutputAs[[]Leftover](t.Undo.End)
		}
	}
	return res
}

// pendingSteps returns the steps in which a run waits for a person. A write that is in
// doubt is among them whatever has become of the steps above it, and of the run.
func pendingSteps(t *record.Tree) []*record.Step {
	var steps []*record.Step
	if !t.State.Status.Final() {
		steps = slices.DeleteFunc(t.Waiting(), func(step *record.Step) bool { return !step.Person })
	}
	listed := len(steps)
	for _, doubt := range t.Doubts() {
		if !slices.Contains(steps[:listed], doubt) {
			steps = append(steps, doubt)
		}
	}
	return steps
}

func pendingOfRun(t *record.Tree) []Pending { return itemsOf(pendingSteps(t)) }

// resultOf returns the Result of the runner at step.
func resultOf(t *record.Tree, step *record.Step) *Result {
	res := &Result{
		RunID: t.ID, Name: step.Label(), Step: step.Key, Status: t.StatusOf(step), Started: step.Started,
		ToolCalls: []ToolCall{}, Pending: []Pending{},
	}
	res.setNotes(step.Notes)
	if input := step.ShownInput(); input != nil {
		res.Input = decodeStored(input)
	}
	res.Usage, res.Cost = step.Spend.Totals()
	g := gatherer{tree: t, res: res}
	res.Steps = g.spansBelow(step, false)
	if step.End != nil {
		res.Latency, res.Error = step.Ended.Sub(step.Started), step.End.Error
	}
	if step != t.Root { // resultOfRun has more to go on
		waiting := step.Waiting()
		res.Pending, res.Waits = itemsOf(waiting), waitsOf(waiting)
	}
	speaker := speakerOf(step)
	if res.Status == journal.Done && !step.Held {
		res.setAnswer(record.OutputAs[Value](step.End))
	} else if words := latestWords(res, speaker); words != "" {
		res.Text = words
	} else if g.lastReply != nil {
		res.Text, speaker = textOf(g.lastReply), step
	}
	if res.Text != "" {
		res.AnsweredBy = speaker.Label()
	}
	if res.Model == "" && step.Kind == directProvider {
		res.Model = directProvider
	}
	return res
}

// latestWords returns the Text of the Result below res that belongs to speaker, or "".
func latestWords(res *Result, speaker *record.Step) string {
	for _, child := range res.Children {
		if child.Step == speaker.Key || strings.HasPrefix(speaker.Key, child.Step+"/") {
			return child.Text
		}
	}
	return ""
}

// itemsOf returns the items of those of the steps that wait for a person. It never returns nil.
func itemsOf(waiting []*record.Step) []Pending {
	items := []Pending{}
	for _, step := range waiting {
		if step.Person {
			items = append(items, *decodePending(step.Input))
		}
	}
	return items
}

func (r *Result) setAnswer(answer *Value) {
	r.Text, r.Output, r.Files = answer.String(), answer.JSON, answer.Files
	r.Citations = answer.Citations
	r.Stop = cmp.Or(answer.Stop, llm.StopEnd)
}

// setNotes sets the Result's Notes, and moves those that hold findings to Validation.
func (r *Result) setNotes(notes map[string]json.RawMessage) {
	r.Notes = maps.Clone(notes)
	if notes == nil {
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

// A gatherer adds what it finds below a runner to that runner's Result.
type gatherer struct {
	tree *record.Tree
	res  *Result
	// lastReply is the latest of the runner's own model steps that gave any text.
	lastReply *record.Step
}

// spansBelow returns the spans of the children of step. Aside is set within a tool, a
// guard or a compaction, whose calls and replies are not the runner's own.
func (g *gatherer) spansBelow(step *record.Step, aside bool) []*Span {
	if len(step.Children) == 0 {
		return nil
	}
	spans := make([]*Span, len(step.Children))
	for i, child := range step.Children {
		spans[i] = spanOf(g.tree, child)
		if child.Runner {
			spans[i].Steps = g.addChild(child, aside).Steps
			continue
		}
		switch {
		case aside:
		case child.Kind == record.KindTool:
			g.res.ToolCalls = append(g.res.ToolCalls, toolCallOf(child))
		case child.Kind == record.KindModel && child.End != nil && child.End.Output != nil:
			g.lastReply, g.res.Model = child, child.Name
		case child.Kind == record.KindReply && child.End != nil:
			g.lastReply = child
		}
		goesAside := slices.Contains([]string{record.KindTool, record.KindGuard, record.KindCompaction, record.KindValidation, record.KindTitle}, child.Kind)
		spans[i].Steps = g.spansBelow(child, aside || goesAside)
		if !aside && child.Kind == record.KindMiddleware && child.End.Succeeded() {
			g.lastReply = child
		}
	}
	return spans
}

func (g *gatherer) addChild(runner *record.Step, aside bool) *Result {
	child := resultOf(g.tree, runner)
	if !runner.InCheck {
		g.res.Children = append(g.res.Children, child)
	}
	if !aside {
		g.res.ToolCalls = append(g.res.ToolCalls, child.ToolCalls...)
		g.res.Model = cmp.Or(child.Model, g.res.Model)
	}
	return child
}

// spanOf describes a step without the steps below it.
func spanOf(t *record.Tree, step *record.Step) *Span {
	span := &Span{
		Key: step.Key, Kind: step.Kind, Name: step.Label(), Effect: Effect(step.Effect), Final: step.Final, Status: t.StatusOf(step),
		Input: step.ShownInput(), Output: step.ShownOutput(),
		Start: step.Started, Attempts: step.Attempts, Inherited: t.Inherited(step.StartSeq),
	}
	if step.Spend != (record.Spend{}) {
		span.Usage, span.Cost = step.Spend.Totals()
	}
	if step.End != nil {
		span.End, span.Error = step.Ended, step.End.Error
	}
	return span
}

// toolCallOf describes the step of a tool.
func toolCallOf(step *record.Step) ToolCall {
	call := ToolCall{ID: step.CallID, Name: step.Name, Args: step.Input, Step: step.Key}
	if step.End == nil {
		return call
	}
	call.Latency = step.Ended.Sub(step.Started)
	if step.End.Error != nil {
		call.Error = step.End.Error.Message
	} else if !step.Held {
		value := record.OutputAs[Value](step.End)
		call.Result, call.Output = value.String(), value.JSON
	}
	return call
}

// textOf returns the words that a step ended with, if they may be shown.
func textOf(step *record.Step) string {
	switch {
	case step.ShownOutput() == nil:
		return ""
	case givesReply(step):
		return record.OutputAs[llm.Reply](step.End).Message.Text()
	case step.Kind == record.KindGuard:
		return record.OutputAs[passed](step.End).Text
	case step.Kind == record.KindMessage:
		return steeredValue(step.End.Output).String()
	case step.Runner || step.Kind == record.KindTool || step.Kind == record.KindReply:
		return record.OutputAs[Value](step.End).String()
	}
	return ""
}

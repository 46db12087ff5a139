package synthtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file judges the trials of a [Crash] test.

// An outcome is a trial, and what came of it.
type outcome struct {
	*trial
	// clean is the outcome without a kill, or nil if this is that one.
	clean *outcome
	// signals holds those that have not been sent.
	signals []synth.Signal

	result *synth.Result
	err    error
	trees  map[string]*record.Tree
}

func (o *outcome) keepTrees(t *testing.T) {
	t.Helper()
	o.trees = map[string]*record.Tree{}
	heads, err := o.store.List(t.Context(), journal.Query{Limit: maxWakes})
	for _, head := range heads {
		records, readErr := o.store.Read(t.Context(), head.ID, 1, 0)
		tree, foldErr := record.Fold(head.ID, records)
		o.trees[head.ID], err = tree, errors.Join(err, readErr, foldErr)
	}
	if err != nil {
		t.Fatalf("reading the journals: %v", err)
	}
}

// droppedEnd returns the end that the killed process gave a step, and that was never stored.
func (o *outcome) droppedEnd(run, step string) *record.End {
	for _, lost := range o.dropped {
		end := new(record.End)
		if lost.run == run && lost.Step == step && lost.Kind == "end" && json.Unmarshal(lost.Data, end) == nil {
			return end
		}
	}
	return nil
}

// resolve answers for a write that is in doubt, knowing what it did.
func (o *outcome) resolve(run string, item synth.Pending) synth.Answer {
	acted := slices.ContainsFunc(o.effects, func(e effect) bool {
		return e.run == run && (e.step == item.Step || strings.HasPrefix(e.step, item.Step+"/"))
	})
	end := o.droppedEnd(run, item.Step)
	if !end.Succeeded() && !acted {
		return synth.Answer{Action: synth.Retry}
	}
	if !end.Succeeded() && o.clean != nil && o.clean.trees[run] != nil && o.clean.trees[run].Step(item.Step) != nil {
		end = o.clean.trees[run].Step(item.Step).End // any effects that it had yet to make are lost
	}
	switch {
	case !end.Succeeded():
		return synth.Answer{Action: synth.Retry}
	case item.Tool != "":
		var value synth.Value
		_ = json.Unmarshal(end.Output, &value) // Synth encoded it
		return synth.Answer{Action: synth.Settle, Value: value.String()}
	}
	return synth.Answer{Action: synth.Settle, Value: end.Output}
}

func (o *outcome) answer() string { return o.result.Text }

func tally(effects []effect) map[string]int {
	counts := map[string]int{}
	for _, e := range effects {
		counts[e.what]++
	}
	return counts
}

func effectFaults(clean, killed *outcome) (faults []Fault) {
	want, got := tally(clean.effects), tally(killed.effects)
	for _, e := range slices.Backward(killed.effects) {
		switch {
		case got[e.what] <= want[e.what]:
		case want[e.what] == 0:
			faults = append(faults, Fault{Kind: DifferentResult, Detail: fmt.Sprintf("%s does %q, which a run without a kill does not", e.step, e.what)})
		default:
			faults = append(faults, Fault{Kind: RepeatedEffect, Detail: fmt.Sprintf("%q happens %d times in place of %d, last in %s. "+
				"Make it a write step of its own, or pass the step's IdempotencyKey on.", e.what, got[e.what], want[e.what], e.step)})
		}
	}
	for _, what := range slices.Sorted(maps.Keys(want)) {
		if got[what] < want[what] {
			faults = append(faults, Fault{Kind: LostEffect, Detail: fmt.Sprintf("%q happens %d times in place of %d. "+
				"Give each effect a step of its own, and keep no state outside the steps' results.", what, got[what], want[what])})
		}
	}
	return faults
}

// countFaults is effectFaults for effects whose descriptions differ from run to run.
func countFaults(clean, killed *outcome) []Fault {
	fault := Fault{Kind: LostEffect, Detail: fmt.Sprintf("there are %d effects in place of %d", len(killed.effects), len(clean.effects))}
	if len(killed.effects) == len(clean.effects) {
		return nil
	}
	if len(killed.effects) > len(clean.effects) {
		fault.Kind = RepeatedEffect
	}
	return []Fault{fault}
}

func resultFaults(clean, killed *outcome, compareAnswers bool) []Fault {
	switch {
	case errors.Is(killed.err, synth.ErrDiverged):
		return []Fault{{Kind: NotDeterministic, Detail: killed.err.Error() + ". Read clocks, random numbers and outside data in a step, and sort a map's keys."}}
	case killed.result.Status != clean.result.Status:
		return []Fault{{Kind: DifferentResult, Detail: fmt.Sprintf("the run is %s in place of %s: %v", killed.result.Status, clean.result.Status, killed.err)}}
	case compareAnswers && killed.answer() != clean.answer():
		return []Fault{{Kind: DifferentResult, Detail: fmt.Sprintf("it is %.200q in place of %.200q", killed.answer(), clean.answer())}}
	}
	return nil
}

// lastGroup returns the group of the user's code whose end was the first record to be lost, or nil.
// That code had taken all of its steps, so entering it again must give the same end.
func (o *outcome) lastGroup() *record.Step {
	if len(o.dropped) == 0 || o.dropped[0].Kind != "end" || o.trees[o.dropped[0].run] == nil {
		return nil
	}
	step := o.trees[o.dropped[0].run].Step(o.dropped[0].Step)
	if step == nil || step.Effect != record.Group || step.Check || step.InCheck || step.Wait != nil {
		return nil
	}
	isUsers := step.Runner || step.Kind == record.KindTool || step.Kind == record.KindStep
	if !isUsers || !slices.ContainsFunc(step.Children, func(child *record.Step) bool { return child.StartSeq < o.dropped[0].Seq }) {
		return nil
	}
	return step
}

func (o *outcome) endsGroup() bool { return o.lastGroup() != nil }

// reentryFaults compares what a group did when it was entered again with what it had done.
func (o *outcome) reentryFaults() []Fault {
	group := o.lastGroup()
	if group == nil {
		return nil
	}
	const cure = ". Read clocks, random numbers and outside data in a step, and sort a map's keys."
	first := o.droppedEnd(o.dropped[0].run, group.Key)
	added := slices.IndexFunc(group.Children, func(child *record.Step) bool { return child.StartSeq >= o.dropped[0].Seq })
	switch {
	case errors.Is(o.err, synth.ErrDiverged):
		return []Fault{{Kind: NotDeterministic, Detail: o.err.Error() + cure}}
	case added >= 0:
		return []Fault{{Kind: NotDeterministic, Detail: fmt.Sprintf("%s had taken all of its steps, and now takes %s too%s", group.Key, group.Children[added].Key, cure)}}
	case first.Succeeded() && group.End != nil && (group.End.Failed() || !strictjson.Equal(first.Output, group.End.Output)):
		return []Fault{{Kind: NotDeterministic, Detail: fmt.Sprintf("with the same steps, %s gave %.200s and then %.200s%s", group.Key, first.Output, group.End.Output, cure)}}
	}
	return nil
}

package record

import (
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Reading is one time that a run read text from outsiders. It does not change.
type Reading struct {
	Mark
	// Seq numbers the record from which on the run has the text.
	Seq  int64
	Step *Step
	// Label is that of the step.
	Label string
}

func (t *Tree) addReading(r journal.Record, mark Mark) {
	step := t.steps[r.Step]
	mark.Mark = mark.Mark.And("")
	t.Readings = append(t.Readings, Reading{Mark: mark, Seq: r.Seq, Step: step, Label: step.Label()})
	t.Mark = t.Mark.And(mark.Mark)
}

// MarksOf returns the marks that a step has read.
func (t *Tree) MarksOf(step *Step) (marks []Mark) {
	if !step.Marked && step.Mark == "" {
		return nil
	}
	for _, reading := range t.Readings {
		if reading.Step == step {
			marks = append(marks, reading.Mark)
		}
	}
	return marks
}

// MarkOf returns the strongest of a step's marks.
func (t *Tree) MarkOf(step *Step) (strongest llm.Mark) {
	for _, mark := range t.MarksOf(step) {
		strongest = strongest.And(mark.Mark)
	}
	return strongest
}

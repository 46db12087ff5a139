package synth

import (
	"maps"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
)

// This file holds the rules for a run that belongs to an eval. See [Result.Eval].

// checkAnswerer refuses a person's answer to an eval's run. A write in doubt is real, so a person does decide that.
func checkAnswerer(t *record.Tree, item *record.Step, answer Answer) error {
	eval := record.EvalOf(t.ID, t.Header.Labels)
	if eval == "" || item.Kind == KindInDoubt || record.SignedByEval(answer.By) {
		return nil
	}
	return fault.New(ErrConflict, "answer", "Put the answer in the case, under person_answers, or fork the run to get an ordinary one.",
		"run %q belongs to the eval %q, and takes answers only from its case", t.ID, eval)
}

// labelsOfFork returns the labels of a run's fork, which belongs to no eval.
func labelsOfFork(t *record.Tree) map[string]string {
	labels := t.Header.Labels
	if record.EvalOf(t.ID, labels) != "" {
		labels = maps.Clone(labels)
		delete(labels, record.EvalLabel)
		delete(labels, "eval")
	}
	return labels
}

package synth

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file holds the rules for a run that belongs to an eval. See [Result.Eval].

// checkAnswerer refuses a person's answer to an eval's run. A write in doubt is real, so a person does decide that.
func checkAnswerer(t *record.Tree, kind string, answer Answer) error {
	eval := record.EvalOf(t.ID, t.Header.Labels)
	if eval == "" || kind == KindInDoubt || record.SignedByEval(answer.By) {
		return nil
	}
	cure := "Put the answer in the case, under person_answers, or fork the run to get an ordinary one."
	if t.Header.Parent != "" {
		cure = "If the case's run waits for this run, put the answer in the case, under person_answers. If it only queued this run, " +
			"give this run's agent an eval of its own. Or fork the run to get an ordinary one."
	}
	return fault.New(ErrConflict, "answer", cure, "run %q belongs to the eval %q, and takes answers only from its case", t.ID, eval)
}

// labelsOfFork returns the labels of a run's fork, which belongs to no eval unless an eval's case makes it.
func labelsOfFork(ctx context.Context, t *record.Tree) map[string]string {
	labels := t.Header.Labels
	if record.EvalOf(t.ID, labels) != "" && caseOf(ctx) == "" {
		labels = maps.Clone(labels)
		for _, key := range record.EvalLabels {
			delete(labels, key)
		}
	}
	return labels
}

// keepInEval gives a separate run's labels those that tie its parent to an eval, whatever values it asked for.
func keepInEval(labels, parent map[string]string) {
	if parent[record.EvalLabel] == "" {
		return
	}
	for _, key := range record.EvalLabels {
		if value, ok := parent[key]; ok {
			labels[key] = value
		}
	}
}

// caseOf returns the id of the eval's case that ctx belongs to, or "".
func caseOf(ctx context.Context) string {
	if s := scopeOf(ctx); s != nil {
		return s.run.header.Labels[record.CaseLabel]
	}
	return ""
}

// idInCase returns the id of the run or thread that code with this context means by id.
// Outside an eval that is id itself.
func idInCase(ctx context.Context, id string) string {
	s := scopeOf(ctx)
	if s == nil || id == s.run.ID() || id == s.run.header.Thread { // a copy of a case's run may have any id
		return id
	}
	return record.IDInCase(s.run.header.Labels, id)
}

// newIDInCase is idInCase for a run that is to be made, whose id is generated if it is empty.
func newIDInCase(ctx context.Context, id string) string {
	if caseOf(ctx) == "" {
		return id
	}
	return idInCase(ctx, cmp.Or(id, strings.ToLower(rand.Text()[:16])))
}

// queryInCase confines a query within an eval's case to the runs of that case.
func queryInCase(ctx context.Context, q journal.Query) journal.Query {
	owner := caseOf(ctx)
	if owner == "" {
		return q
	}
	labels := map[string]string{}
	maps.Copy(labels, q.Labels)
	labels[record.CaseLabel] = owner
	if thread := labels["thread"]; thread != "" {
		labels["thread"] = idInCase(ctx, thread)
	}
	q.Labels = labels
	return q
}

// An eval sees only its case's own run, so that run stands in for the separate runs that it waits on.
// It shows their pending items in notes, keeps the answers as messages, and hands them down when it resumes.

// caseRun returns the outermost run of the case that r is being driven within, or nil if r is no case's.
func (r *run) caseRun() *run {
	if r.header.Labels[record.CaseLabel] == "" {
		return nil
	}
	for r.parent != nil && r.parent.run.header.Labels[record.CaseLabel] != "" {
		r = r.parent.run
	}
	return r
}

// relayedID returns the id that an item of a separate run has in the case's run.
func relayedID(runID, itemID string) string { return digest([]byte(runID + "/" + itemID)) }

// noteQueued tells the eval, if ctx belongs to one, of a run that it must end with the case.
func noteQueued(ctx context.Context, runID string) {
	if s := scopeOf(ctx); caseOf(ctx) != "" && !s.Inert() {
		s.run.caseRun().Note("", record.SeparateNote+runID+"/queued", strictjson.Must(record.Separate{RunID: runID}))
	}
}

// noteSeparate tells the eval, if r belongs to one, how a separate run that r drove has stopped.
func (r *run) noteSeparate(res *Result) {
	top := r.caseRun()
	if top == nil || res == nil {
		return
	}
	note := record.Separate{RunID: res.RunID, AnsweredBy: answerersOf(res.Steps)}
	for _, item := range res.Pending {
		if item.Kind != KindInDoubt {
			item.ID = relayedID(res.RunID, item.ID)
			note.Pending = append(note.Pending, strictjson.Must(item))
		}
	}
	if mayGoOn := !res.Status.Final() && res.Status != journal.Failed; mayGoOn || len(note.AnsweredBy) > 0 {
		top.Note("", record.SeparateNote+res.RunID, strictjson.Must(note))
	}
}

// answerersOf returns who answered the items among the steps.
func answerersOf(steps []*Span) (names []string) {
	for _, step := range steps {
		var answer Answer
		if actionsByKind[step.Kind] != nil && json.Unmarshal(step.Output, &answer) == nil {
			names = append(names, answer.By)
		}
		names = append(names, answerersOf(step.Steps)...)
	}
	return names
}

// relayedItem returns the item of a separate run that a case's run shows with this id, or nil.
func relayedItem(t *record.Tree, id string) *Pending {
	for _, separate := range record.SeparatesIn(t.Notes) {
		for _, data := range separate.Pending {
			if item := decodePending(data); item.ID == id {
				return item
			}
		}
	}
	return nil
}

// vetRelayed is vetAnswer for an item of a separate run.
func vetRelayed(t *record.Tree, item *Pending, answer Answer) (*Answer, error) {
	if err := checkAnswerer(t, item.Kind, answer); err != nil || t.State.Status.Final() {
		return nil, cmp.Or(err, takesNoAnswers(t))
	}
	return fitRedacted(t, item, answer)
}

// relayedAnswers returns the answers that the case's run holds for the pending items of the separate run r.
func (r *run) relayedAnswers() (answers []Answer) {
	top := r.caseRun()
	if top == nil || top == r {
		return nil
	}
	var items []Pending
	r.Inspect(func(t *record.Tree) { items = pendingOfRun(t) })
	top.Inspect(func(t *record.Tree) {
		for _, item := range items {
			var answer Answer
			if held := t.Early(record.AnswerTo(relayedID(r.ID(), item.ID))); held != nil && json.Unmarshal(held.Body, &answer) == nil {
				answer.ID = item.ID
				answers = append(answers, answer)
			}
		}
	})
	return answers
}

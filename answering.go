package synth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file takes answers to a run. They are vetted against its tree, and then become
// messages that end its waiting steps.

// acceptAnswers gives a claimed run all of the answers, or none.
func (r *run) acceptAnswers(answers []Answer) error {
	if len(answers) == 0 {
		return nil
	}
	answers, err := stampAnswers(answers)
	if err != nil {
		return err
	}
	return r.Deliver(func(t *record.Tree) ([]*record.Message, error) {
		fresh, err := vetAnswers(t, answers)
		messages := make([]*record.Message, len(fresh))
		for i, answer := range fresh {
			messages[i] = answer.message()
		}
		return messages, err
	})
}

// postAnswers durably leaves answers for a run that has another owner. That owner
// finds them, or else the next [Resume] does.
func postAnswers(ctx context.Context, store journal.Store, runID string, answers []Answer) error {
	answers, err := stampAnswers(answers)
	if err != nil {
		return err
	}
	t, err := engine.Load(ctx, store, runID)
	if err != nil {
		return err
	}
	fresh, err := vetAnswers(t, answers)
	if len(fresh) == 0 {
		return err
	}
	for _, answer := range fresh {
		if err := postAnswer(ctx, store, runID, answer); err != nil {
			return err
		}
	}
	// Another answer may have been recorded between the reading and the posting.
	if t, err = engine.Load(ctx, store, runID); err != nil {
		return err
	}
	for _, answer := range fresh {
		if step := stepOfItem(t, answer.ID); step != nil && step.End != nil {
			err = errors.Join(err, record.OutputAs[Answer](step.End).sameAs(answer))
		}
	}
	return err
}

func postAnswer(ctx context.Context, store journal.Store, runID string, answer *Answer) error {
	body, err := engine.Post(ctx, store, runID, answer.message())
	if err != nil {
		return err
	}
	var standing Answer
	if err := json.Unmarshal(body, &standing); err != nil {
		return AsError(err)
	}
	return standing.sameAs(answer)
}

// stampAnswers returns copies of the answers that are encoded and have the present time.
func stampAnswers(answers []Answer) ([]Answer, error) {
	stamped := make([]Answer, len(answers))
	for i, answer := range answers {
		var err error
		if stamped[i], err = answer.encoded(); err != nil {
			return nil, err
		}
		stamped[i].At = time.Now().UTC()
	}
	return stamped, nil
}

// stepOfItem returns the step of the pending item with this id, or nil.
func stepOfItem(t *record.Tree, id string) *record.Step {
	if steps := t.Waiters(record.AnswerTo(id)); len(steps) > 0 {
		return steps[0]
	}
	return nil
}

// itemID returns the id of the item that an answer names: by its id, or by the key or
// the name of its step. A name that fits no item is returned as it is.
func itemID(t *record.Tree, name string) (string, error) {
	if stepOfItem(t, name) != nil || t.Active() == nil {
		return name, nil
	}
	var open, answered []*record.Step
	for step := range t.Active().Descendants() {
		switch {
		case step.Item == nil || step.Item.Step != name && !strings.HasSuffix(step.Item.Step, "/"+name):
		case step.End == nil:
			open = append(open, step)
		default:
			answered = append(answered, step)
		}
	}
	if len(open) == 0 { // the answer may be given for a second time
		open = answered
	}
	switch len(open) {
	case 0:
		return name, nil
	case 1:
		return open[0].Item.ID, nil
	}
	return "", fault.New(ErrConfig, "answer", "Give the item's id, or its step's whole key.",
		"%q names %d items of run %q, such as %s and %s", name, len(open), t.ID, open[0].Item.Step, open[1].Item.Step)
}

// vetAnswers returns the answers that are new, in their stored form. If one is not acceptable it returns none.
func vetAnswers(t *record.Tree, answers []Answer) ([]*Answer, error) {
	var fresh []*Answer
	given := map[string]*Answer{}
	for _, answer := range answers {
		var err error
		if answer.ID, err = itemID(t, answer.ID); err != nil {
			return nil, err
		}
		fitted, err := vetAnswer(t, answer)
		switch {
		case err != nil:
			return nil, err
		case fitted == nil:
		case given[answer.ID] != nil:
			if err := given[answer.ID].sameAs(fitted); err != nil {
				return nil, err
			}
		default:
			given[answer.ID] = fitted
			fresh = append(fresh, fitted)
		}
	}
	return fresh, nil
}

// vetAnswer returns the stored form of an answer, or nil if the run already has it.
func vetAnswer(t *record.Tree, answer Answer) (*Answer, error) {
	step := stepOfItem(t, answer.ID)
	if step == nil {
		if item := relayedItem(t, answer.ID); item != nil {
			return vetRelayed(t, item, answer)
		}
		var ids []string
		for _, item := range pendingOfRun(t) {
			ids = append(ids, item.ID)
		}
		return nil, fault.New(ErrNotFound, "answer", fmt.Sprintf("The pending items are %v.", ids), "run %q has no item %q", t.ID, answer.ID)
	}
	if err := checkAnswerer(t, step.Kind, answer); err != nil {
		return nil, err
	}
	fitted, err := fitRedacted(t, decodePending(step.Input), answer)
	switch {
	case err != nil:
		return nil, err
	case step.End != nil:
		return nil, record.OutputAs[Answer](step.End).sameAs(fitted)
	case step.Kind == KindInDoubt && fitted.Action == Settle:
		// A write in doubt is settled even after its run has ended, to take it off the list.
	case t.State.Status.Final() && step.Kind == KindInDoubt:
		return nil, fault.New(ErrConflict, "answer", "Settle it, or fork the run.", "run %q is %s, so its write cannot be retried", t.ID, t.State.Status)
	case t.State.Status.Final():
		return nil, takesNoAnswers(t)
	case step.Wait.Expired(answer.At):
		return nil, fault.New(ErrConflict, "answer", "Resume the run without this answer.",
			"the deadline of item %s passed at %s", answer.ID, step.Wait.Until.Format(time.RFC3339))
	}
	return fitted, nil
}

// fitRedacted returns the form in which a run stores an answer to an item.
func fitRedacted(t *record.Tree, item *Pending, answer Answer) (*Answer, error) {
	// A reason, edited arguments and a client's result are outside text, on their way to the model.
	if answer.Action == Reject || item.Kind == KindApproval || item.Kind == KindClientCall {
		answer.Value = redactorsOfRun(&t.Header).json(answer.json())
	}
	return item.fit(answer)
}

func takesNoAnswers(t *record.Tree) error {
	return fault.New(ErrConflict, "answer", "", "run %q is %s, and takes no more answers", t.ID, t.State.Status)
}

package synth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// Action is what an [Answer] does.
type Action string

// The actions.
const (
	// Approve lets a call run, or says yes to a question or takes its default.
	Approve Action = "approve"
	// Reject refuses a call or a question. The Value may give a reason.
	Reject Action = "reject"
	// Reply answers a question with the Value.
	Reply Action = "answer"
	// Retry runs a step that is in doubt again.
	Retry Action = "retry"
	// Settle gives a step that is in doubt the Value as its result.
	Settle Action = "settle"
)

// An Answer decides one pending item. Giving it again is harmless; changing it is [ErrConflict].
type Answer struct {
	ID     string `json:"id"`
	Action Action `json:"action"`
	// Value is any JSON value. Where a string does not fit, its content is read as JSON.
	Value any `json:"value,omitempty"`
	// By is who answered. At is when, and is set by Synth.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
}

// UnmarshalJSON keeps the Value as a json.RawMessage, so that numbers keep their digits.
func (a *Answer) UnmarshalJSON(data []byte) error {
	type fields Answer
	var decoded struct {
		fields
		Value json.RawMessage `json:"value"`
	}
	err := json.Unmarshal(data, &decoded)
	if *a = Answer(decoded.fields); decoded.Value != nil {
		a.Value = decoded.Value
	}
	return err
}

// json returns the value of an answer that has been through fit.
func (a *Answer) json() json.RawMessage {
	data, _ := a.Value.(json.RawMessage)
	return orNull(data)
}

func (a *Answer) refusal(what string) error {
	var reason string
	if json.Unmarshal(a.json(), &reason) == nil && reason != "" {
		reason = ": " + reason
	}
	return failure(ErrRejected, "person", "", "%s was rejected%s", what, reason)
}

func (p *Pending) expired(now time.Time) bool { return !p.Deadline.IsZero() && now.After(p.Deadline) }

func (p *Pending) lapse() *Answer {
	lapsed := Answer{ID: p.ID, Action: Reject, Value: "nobody answered before the deadline", By: "deadline", At: p.Deadline}
	if p.OnDeadline == Approve {
		lapsed.Action, lapsed.Value = Reply, p.Default
		return &lapsed
	}
	fitted, _ := p.fit(lapsed) // any item with a deadline can be rejected
	return fitted
}

// Validate reports whether a is an answer that the item accepts.
func (p *Pending) Validate(a Answer) error {
	_, err := p.fit(a)
	return err
}

// fit checks that a answers p, and returns it in the one form that is stored.
func (p *Pending) fit(a Answer) (*Answer, error) {
	allowed := map[string][]Action{
		KindApproval: {Approve, Reject}, KindQuestion: {Reply, Approve, Reject}, KindInDoubt: {Retry, Settle},
	}[p.Kind]
	if !slices.Contains(allowed, a.Action) {
		return nil, failure(ErrConfig, "answer", fmt.Sprintf("Use one of %v.", allowed), "the action %q does not apply to the %s item %s", a.Action, p.Kind, p.ID)
	}
	value, err := marshal(a.Value, "the answer")
	if err != nil {
		return nil, err
	}
	switch yesOrNo := string(p.Schema) == `{"type":"boolean"}`; {
	case p.Kind == KindQuestion && yesOrNo && a.Action != Reply:
		a.Action, value = Reply, strictjson.Must(a.Action == Approve)
	case p.Kind == KindQuestion && a.Action == Approve && p.Default == nil:
		return nil, failure(ErrConfig, "answer", "Answer it with a value.", "question %s has no default to approve", p.ID)
	case p.Kind == KindQuestion && a.Action == Approve:
		a.Action, value = Reply, p.Default
	case (a.Action == Reply || a.Action == Settle) && p.Schema != nil:
		if value, err = fitValue(p.Schema, value); err != nil {
			return nil, failure(ErrConfig, "answer", "Give a value that fits this schema: "+string(p.Schema), "the answer to %s: %v", p.ID, err)
		}
	}
	if a.Value = nil; string(value) != "null" {
		a.Value = value
	}
	return &a, nil
}

func fitValue(want, value json.RawMessage) (json.RawMessage, error) {
	fitted, err := schema.Check(want, value)
	var text string
	if err == nil || json.Unmarshal(value, &text) != nil {
		return fitted, err
	}
	switch word := strings.ToLower(strings.TrimSpace(text)); word {
	case "yes", "y", "true":
		text = "true"
	case "no", "n", "false":
		text = "false"
	}
	return schema.Check(want, json.RawMessage(text))
}

// vet returns the item that a answers and the answer to store, or nils if it is already stored.
func (t *tree) vet(a Answer) (*node, *Answer, error) {
	n := t.asked[a.ID]
	if n == nil {
		var ids []string
		for _, open := range t.waiting(t.root) {
			ids = append(ids, open.pending.ID)
		}
		return nil, nil, failure(ErrNotFound, "answer", fmt.Sprintf("The pending items are %v.", ids), "run %q has no item %q", t.id, a.ID)
	}
	fitted, err := n.pending.fit(a)
	switch {
	case err != nil:
		return nil, nil, err
	case n.end != nil:
		return nil, nil, outputAs[Answer](n).sameAs(fitted)
	case t.state.Status.Final():
		return nil, nil, failure(ErrConflict, "answer", "", "run %q is %s, and takes no more answers", t.id, t.state.Status)
	case n.pending.expired(a.At):
		return nil, nil, failure(ErrConflict, "answer", "Resume the run without this answer.", "the deadline of item %s passed at %s", a.ID, n.pending.Deadline.Format(time.RFC3339))
	}
	return n, fitted, nil
}

func (a *Answer) sameAs(later *Answer) error {
	if a.Action == later.Action && (a.Action == Reject || strictjson.Equal(a.json(), later.json())) {
		return nil
	}
	return failure(ErrConflict, "answer", "To try another answer, fork the run from before this item.",
		"item %s was already answered with %q by %s", a.ID, a.Action, cmp.Or(a.By, "someone"))
}

// vetAll stamps and vets answers, and returns those that are new.
func (t *tree) vetAll(answers []Answer) ([]*Answer, error) {
	var fresh []*Answer
	given := map[string]*Answer{}
	for _, a := range answers {
		a.At = time.Now().UTC()
		_, fitted, err := t.vet(a)
		if err == nil && fitted != nil && given[a.ID] != nil {
			err, fitted = given[a.ID].sameAs(fitted), nil
		}
		if err != nil {
			return nil, err
		}
		if fitted != nil {
			given[a.ID], fresh = fitted, append(fresh, fitted)
		}
	}
	return fresh, nil
}

func (r *run) acceptAnswers(answers []Answer) error {
	if len(answers) == 0 {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	fresh, err := r.vetAll(answers)
	for _, a := range fresh {
		r.recordAnswer(r.asked[a.ID], a)
	}
	return err
}

func (r *run) recordAnswer(n *node, a *Answer) {
	r.answered = r.answered || n.blocked > 0
	r.record(recordEnd, n.key, &endRecord{Output: strictjson.Must(a), decoded: a})
}

// The keys under which others post to a run's owner.
const (
	postCancel = "cancel"
	postAnswer = "answer/"
)

// takePosts applies the answers and cancels that others have left in the store.
func (r *run) takePosts() {
	r.mu.Lock()
	skip := r.closed || r.log == nil || len(r.records) == 0
	r.mu.Unlock()
	if skip {
		return
	}
	posts, err := r.log.inbox()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	if errors.Is(err, journal.ErrConflict) {
		r.lose(err)
	}
	for _, post := range posts {
		var a Answer
		if post.Key == postCancel {
			r.cancel(errCancelled)
			if !r.state.Status.Final() {
				r.cancelPosted = true // it is taken with the status that it leads to
				continue
			}
		} else if json.Unmarshal(post.Value, &a) == nil {
			if n, fitted, _ := r.vet(a); n != nil { // the poster was told of any conflict
				r.recordAnswer(n, fitted)
			}
		}
		r.log.amend(func(b *journal.Batch) { b.Taken = append(b.Taken, post.Key) })
	}
}

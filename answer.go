package synth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
)

// Action is what an [Answer] does.
type Action string

// The actions that an [Answer] can take.
const (
	// Approve lets a tool call run. The answer's Value, if set, replaces all of the call's
	// arguments. For a question, Approve answers yes, or accepts the question's default.
	Approve Action = "approve"
	// Reject refuses a tool call or a question. The answer's Value may give a reason.
	Reject Action = "reject"
	// Reply gives the answer's Value as the answer to a question, or as the result of a client
	// call.
	Reply Action = "answer"
	// Retry runs a step that is in doubt again.
	Retry Action = "retry"
	// Settle records the answer's Value as the result of a step that is in doubt, without running
	// the step again.
	Settle Action = "settle"
)

// An Answer decides one [Pending] item. Giving the same answer again has no effect. Giving a
// different one fails with [ErrConflict].
type Answer struct {
	// ID identifies the item: its [Pending.ID], or the key or name of its step.
	ID string `json:"id"`
	// Action must be one that the item's kind accepts.
	Action Action `json:"action"`
	// Value is any JSON value. If it is a string and the item needs another type, the string is
	// parsed as JSON.
	Value any `json:"value,omitempty"`
	// By records who answered.
	By string `json:"by,omitempty"`
	// At is the time of the answer. Synth sets it.
	At time.Time `json:"at,omitzero"`
}

// UnmarshalJSON decodes an Answer. It keeps the Value as a [json.RawMessage], so that numbers lose
// no precision.
func (a *Answer) UnmarshalJSON(data []byte) error {
	type fields Answer
	var decoded struct {
		fields
		Value json.RawMessage `json:"value"`
	}
	err := json.Unmarshal(data, &decoded)
	*a = Answer(decoded.fields)
	if decoded.Value != nil {
		a.Value = decoded.Value
	}
	return err
}

// encoded returns the answer with its Value as JSON. Encoding may call the user's code.
func (a Answer) encoded() (Answer, error) {
	value, err := record.Marshal(a.Value, "the answer")
	a.Value = value
	return a, err
}

// json returns the Value of an answer that has been encoded.
func (a *Answer) json() json.RawMessage {
	data, _ := a.Value.(json.RawMessage)
	return orNull(data)
}

// message returns the answer as a message to its run.
func (a *Answer) message() *record.Message {
	return &record.Message{Name: record.AnswerTo(a.ID), Body: strictjson.Must(a)}
}

// sameAs returns nil if a later answer to the same item says what a says.
func (a *Answer) sameAs(later *Answer) error {
	if a.Action == later.Action && (a.Action == Reject || strictjson.Equal(a.json(), later.json())) {
		return nil
	}
	return fault.New(ErrConflict, "answer", "To try another answer, fork the run from before this item.",
		"item %s was already answered with %q by %s", a.ID, a.Action, cmp.Or(a.By, "someone"))
}

// answerAtDeadline returns the answer that the item takes if nobody gives one.
func (p *Pending) answerAtDeadline() *Answer {
	answer := Answer{ID: p.ID, Action: Reject, By: "deadline", At: p.Deadline}
	if p.OnDeadline == Approve {
		answer.Action, answer.Value = Reply, p.Default
		return &answer
	}
	answer.Value = strictjson.Must("nobody answered before the deadline")
	fitted, _ := p.fit(answer) // any item with a deadline can be rejected
	return fitted
}

// Validate returns an error if the item does not accept the answer a.
func (p *Pending) Validate(a Answer) error {
	a, err := a.encoded()
	if err == nil {
		_, err = p.fit(a)
	}
	return err
}

var actionsByKind = map[string][]Action{
	KindApproval:   {Approve, Reject},
	KindQuestion:   {Reply, Approve, Reject},
	KindInDoubt:    {Retry, Settle},
	KindClientCall: {Reply, Reject},
}

// fit checks that an encoded answer suits p, and returns it in the one form that is stored.
func (p *Pending) fit(a Answer) (*Answer, error) {
	allowed := actionsByKind[p.Kind]
	if !slices.Contains(allowed, a.Action) {
		return nil, fault.New(ErrConfig, "answer", fmt.Sprintf("Use one of %v.", allowed),
			"the action %q does not apply to the %s item %s", a.Action, p.Kind, p.ID)
	}
	value := a.json()
	yesOrNo := string(p.Schema) == `{"type":"boolean"}`
	switch {
	case p.Kind == KindQuestion && yesOrNo && a.Action != Reply:
		a.Action, value = Reply, strictjson.Must(a.Action == Approve)
	case p.Kind == KindQuestion && a.Action == Approve && p.Default == nil:
		return nil, fault.New(ErrConfig, "answer", "Answer it with a value.", "question %s has no default to approve", p.ID)
	case p.Kind == KindQuestion && a.Action == Approve:
		a.Action, value = Reply, p.Default
	case p.Kind == KindApproval && a.Action == Approve && string(value) != "null":
		edit, err := p.fitEdit(value)
		if err != nil {
			return nil, err
		}
		value = orNull(edit)
	case (a.Action == Reply || a.Action == Settle) && p.Schema != nil:
		var err error
		if value, err = fitValue(p.Schema, value); err != nil {
			return nil, fault.New(ErrConfig, "answer", "Give a value that fits this schema: "+string(p.Schema), "the answer to %s: %v", p.ID, err)
		}
	}
	a.Value = nil
	if string(value) != "null" {
		a.Value = value
	}
	return &a, nil
}

// fitValue checks a value against a schema. A string that does not fit is read as
// JSON, or as yes or no, because a terminal gives only strings.
func fitValue(want, value json.RawMessage) (json.RawMessage, error) {
	fitted, err := schema.Check(want, value)
	var text string
	if err == nil || json.Unmarshal(value, &text) != nil {
		return fitted, err
	}
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "yes", "y", "true":
		text = "true"
	case "no", "n", "false":
		text = "false"
	}
	if fitted, err = schema.Check(want, json.RawMessage(text)); err != nil {
		return nil, err
	}
	return record.Marshal(fitted, "the answer")
}

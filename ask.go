package synth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// The kinds of [Pending] item, which are also the kinds of their steps.
const (
	// KindApproval is a tool call that needs approval. Answer it with [Approve] or [Reject].
	KindApproval = "approval"
	// KindQuestion is a question from [Ask]. Answer it with [Reply], [Approve] or [Reject].
	KindQuestion = "question"
	// KindInDoubt is a write that may or may not have taken effect. Answer it with [Retry] or
	// [Settle].
	KindInDoubt = "in_doubt"
	// KindClientCall is a call of a [ClientTool]. Answer it with [Reply] or [Reject].
	KindClientCall = "client_call"
)

// A Pending item is something that a run waits for a person to decide.
type Pending struct {
	// ID identifies the item in an [Answer].
	ID string `json:"id"`
	// Kind is [KindApproval], [KindQuestion], [KindInDoubt] or [KindClientCall].
	Kind string `json:"kind"`
	// Step is the key of the step that the item is about.
	Step string `json:"step"`
	// Tool is the name of the tool, if the step is a tool call.
	Tool string `json:"tool"`
	// CallID is the provider's id for that call.
	CallID string `json:"call_id,omitempty"`
	// Args are the tool's arguments, or a question's details.
	Args json.RawMessage `json:"args"`
	// Prompt is the text to show to the person.
	Prompt string `json:"prompt"`
	// Dir is the tool's [Tool.Dir], so that a call can be shown as a change to the file on disk.
	Dir string `json:"dir,omitempty"`
	// Untrusted lists the argument values that no trusted text supplied, if they are why the call
	// needs approval. See [TrustPolicy].
	Untrusted []UntrustedValue `json:"untrusted,omitempty"`
	// Schema describes the value that answers a question, settles a step, or replaces an approved call's arguments.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Default is the answer that a question gets from [Approve].
	Default json.RawMessage `json:"default,omitempty"`
	// Deadline, if not zero, is when the item is answered automatically.
	Deadline time.Time `json:"deadline,omitzero"`
	// OnDeadline is the action taken at the Deadline: [Reject], or [Approve] to accept the Default.
	OnDeadline Action `json:"on_deadline,omitempty"`
}

// A Question holds the optional settings of a call to [Ask].
type Question struct {
	// Details are shown with the prompt. If they differ on a resume, the run fails with
	// [ErrDiverged].
	Details any
	// Schema, if set, is the JSON Schema of the answer. It replaces the schema of Ask's type
	// parameter.
	Schema json.RawMessage
	// Default is the answer if the person approves without giving a value.
	Default any
	// Deadline, if positive, is how long the person has to answer. After that the question takes
	// its Default, or is rejected if it has none.
	Deadline time.Duration
	// RejectAtDeadline rejects the question at its deadline even if it has a Default.
	RejectAtDeadline bool
	// ErrorAtDeadline makes Ask return an error that matches [ErrTimeout] at the deadline, so that
	// the caller can distinguish a missing answer from a rejection or the Default.
	ErrorAtDeadline bool
}

// Ask is a step that asks a person a question. Until there is an answer, it returns an error that
// matches [ErrPaused]. Return that error, and the run pauses. When the run resumes, Ask returns the
// answer. If the person rejects the question, Ask returns false when T is bool, and otherwise an
// error that matches [ErrRejected].
//
// An answer belongs to the prompt that was shown. If the prompt has changed when the run resumes,
// the question is asked again, unless a write has already followed the answer.
func Ask[T any](ctx context.Context, name, prompt string, more ...Question) (T, error) {
	var value T
	s := scopeOf(ctx)
	if s == nil {
		return value, outsideRun("Ask")
	}
	if err := strictjson.Storable(reflect.TypeFor[T]()); err != nil {
		return value, s.run.Halt(fault.New(ErrConfig, "step", "Ask for a type that JSON can hold.", "question %s: %v", name, err))
	}
	item := Pending{Kind: KindQuestion, Step: s.Key(name), Prompt: prompt}
	item.Schema, _ = schema.For(reflect.TypeFor[T]()) // a recursive type is checked by decoding alone
	for _, q := range more {
		if err := q.applyTo(&item); err != nil {
			return value, err
		}
	}
	if _, err := record.Marshal(item, "the question"); err != nil {
		return value, err
	}
	waiter, err := raise(ctx, &s.Scope, item.Step, item)
	if err != nil {
		return value, err
	}
	answer, err := s.run.await(ctx, &s.Scope, waiter)
	if err != nil {
		return value, err
	}
	if answer.timedOut && slices.ContainsFunc(more, func(q Question) bool { return q.ErrorAtDeadline }) {
		return value, fault.New(ErrTimeout, "person", "", "nobody answered question %s before its deadline", name)
	}
	if answer.Action == Reject {
		return value, answer.refusal("question " + name)
	}
	if err := strictjson.Unmarshal(answer.json(), &value); err != nil {
		return value, s.run.Diverged(item.Step, "its answer is not a %v: %v", reflect.TypeFor[T](), err)
	}
	return value, nil
}

func (q *Question) applyTo(item *Pending) (err error) {
	if q.Schema != nil {
		item.Schema = q.Schema
	}
	if q.Details != nil {
		if item.Args, err = record.Marshal(q.Details, "the question's details"); err != nil {
			return err
		}
	}
	if q.Default != nil {
		if item.Default, err = record.Marshal(q.Default, "the question's default"); err != nil {
			return err
		}
	}
	if q.Default != nil && !q.RejectAtDeadline {
		item.setDeadline(q.Deadline, Approve)
	} else {
		item.setDeadline(q.Deadline, Reject)
	}
	return nil
}

// setDeadline makes the item take an action after d, if d is positive.
func (p *Pending) setDeadline(d time.Duration, action Action) {
	if d > 0 {
		p.Deadline, p.OnDeadline = time.Now().Add(d).UTC(), action
	}
}

// decodePending returns the item that is the input of a waiting step.
func decodePending(input json.RawMessage) *Pending {
	item := new(Pending)
	_ = json.Unmarshal(input, item) // a damaged item stays unanswerable
	return item
}

// raise records a pending item as a waiting step at key, or finds the recorded one.
func raise(ctx context.Context, s *engine.Scope, key string, item Pending) (*engine.Waiter, error) {
	item.Prompt = strings.ToValidUTF8(item.Prompt, "\uFFFD")
	return s.Raise(ctx, &engine.WaitPlan{
		Key: key, Kind: item.Kind,
		// Whatever cut a write short must not hide that it is in doubt.
		Urgent:  item.Kind == KindInDoubt,
		Compare: item.compare,
		Start:   func(attempt int) *record.Start { return item.start(key, attempt) },
	})
}

// start returns the record of the item's step. Attempt counts how often it has been asked.
func (p Pending) start(key string, attempt int) *record.Start {
	sum := sha256.Sum256([]byte(record.Numbered(key+"\x00"+p.Tool+"\x00"+string(p.Args), attempt)))
	p.ID = hex.EncodeToString(sum[:6])
	return &record.Start{Kind: p.Kind, Name: p.Tool, Effect: record.Group, Input: strictjson.Must(p)}
}

// compare says whether a recorded item shows a person the same as p.
func (p Pending) compare(recorded *record.Start) engine.Fit {
	was := decodePending(recorded.Input)
	switch {
	case was.Tool != p.Tool || !strictjson.Equal(orNull(was.Args), orNull(p.Args)):
		return engine.Different
	case p.Kind == KindQuestion && was.Prompt != p.Prompt:
		return engine.Outdated
	}
	return engine.Same
}

func orNull(data json.RawMessage) json.RawMessage {
	if data == nil {
		return json.RawMessage("null")
	}
	return data
}

// await returns the answer to a raised item, or a pause. It asks the approver, if there is one.
func (r *run) await(ctx context.Context, s *engine.Scope, w *engine.Waiter) (*outcome, error) {
	atDeadline := func() json.RawMessage { return strictjson.Must(decodePending(w.Input).answerAtDeadline()) }
	if r.opts.approver != nil && s.Poll(w, atDeadline) == nil && ctx.Err() == nil && !s.Replaying() {
		answer, err := r.askApprover(ctx, decodePending(w.Input))
		// The deadline may have passed, or another answer come, in the meantime.
		if err == nil && answer.Action != "" && s.Poll(w, atDeadline) == nil {
			err = r.acceptAnswers([]Answer{answer})
		}
		if err != nil && ctx.Err() == nil {
			return nil, r.Halt(err)
		}
		if err := r.Stopped(ctx); err != nil {
			return nil, err
		}
	}
	end, err := s.Await(ctx, w, atDeadline)
	if errors.Is(err, engine.ErrCannotPause) {
		return nil, Fatal(fault.New(ErrConfig, "step", "Give the tools and steps above it the effect synth.Group, or pass synth.WithApprover.",
			"%s needs a person, and %v", w.Step.Key, err))
	}
	if err != nil {
		return nil, err
	}
	return &outcome{Answer: record.OutputAs[Answer](end), timedOut: end.TimedOut}, nil
}

// An outcome is the answer that ended a pending item.
type outcome struct {
	*Answer
	// timedOut is set if the item's deadline gave the answer.
	timedOut bool
}

// refusal returns the error for an outcome that rejects the named thing.
func (o *outcome) refusal(what string) error {
	var reason string
	if json.Unmarshal(o.json(), &reason) == nil && reason != "" {
		reason = ": " + reason
	}
	err := fault.New(ErrRejected, "person", "", "%s was rejected%s", what, reason)
	if o.timedOut {
		err.Cause = ErrTimeout
	}
	return err
}

// askApprover puts one item at a time to the approver, once it is stored.
func (r *run) askApprover(ctx context.Context, item *Pending) (answer Answer, err error) {
	r.asking.Lock()
	defer r.asking.Unlock()
	if err := r.Flush(true); err != nil {
		return answer, err
	}
	defer r.StopClock()()
	if panicked := protect(func() { answer, err = r.opts.approver(ctx, *item) }); panicked != nil {
		return answer, panicked
	}
	answer.ID = item.ID
	if record.EvalOf(r.ID(), r.header.Labels) != "" { // the approver is one of the suite's options
		answer.By = record.EvalSigner + cmp.Or(answer.By, "approver")
	}
	return answer, err
}

// doubtItem returns the pending item for a write that is in doubt, and the key of its step.
func doubtItem(doubt engine.Doubt) (string, Pending) {
	plan := &doubt.Plan
	item := Pending{
		Kind: KindInDoubt, Step: plan.Key, Args: doubt.Input,
		Prompt: fmt.Sprintf("%s may or may not have taken effect: %s.", doubt.Label, doubt.Why),
	}
	if plan.Kind == record.KindTool {
		item.Tool = plan.Name
	} else if plan.ResultSchema != nil {
		item.Schema = plan.ResultSchema()
	}
	return record.DoubtKey(plan.Key, doubt.Attempt), item
}

// DoubtItem implements [engine.Owner].
func (r *run) DoubtItem(doubt engine.Doubt) (string, *record.Start) {
	key, item := doubtItem(doubt)
	return key, item.start(key, 1)
}

// Resolve implements [engine.Owner]. It asks a person whether to retry a write or to settle it.
func (r *run) Resolve(ctx context.Context, s engine.Scope, doubt engine.Doubt) (*record.End, error) {
	plan := &doubt.Plan
	key, item := doubtItem(doubt)
	waiter, err := raise(ctx, &s, key, item)
	if err != nil {
		return nil, err
	}
	answer, err := r.await(ctx, &s, waiter)
	if err != nil || answer.Action == Retry {
		return nil, err
	}
	return settledEnd(plan.Kind, answer.Answer)
}

// settledEnd returns the end that an answer gives to a write of some kind.
func settledEnd(kind string, answer *Answer) (*record.End, error) {
	if kind != record.KindTool {
		return &record.End{Output: answer.json()}, nil
	}
	// A tool is settled with text. Any other JSON is taken as it is written.
	var text string
	if json.Unmarshal(answer.json(), &text) != nil {
		text = string(answer.json())
	}
	return endOf(Value{Text: text})
}

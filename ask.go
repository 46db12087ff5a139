package synth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"time"

	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
)

// The kinds of [Pending] item, which are also the kinds of their steps.
const (
	// KindApproval is a tool call that waits for [Approve] or [Reject].
	KindApproval = "approval"
	// KindQuestion comes from [Ask], and takes [Reply], [Approve] or [Reject].
	KindQuestion = "question"
	// KindInDoubt is a write that was cut off, and takes [Retry] or [Settle].
	KindInDoubt = "in_doubt"
)

// A Pending item is something that a run waits for a person to decide.
type Pending struct {
	ID string `json:"id"`
	// Kind is [KindApproval], [KindQuestion] or [KindInDoubt].
	Kind string `json:"kind"`
	// Step is the step that the item is about.
	Step string `json:"step"`
	Tool string `json:"tool"`
	// Args are the tool's arguments, or a question's details.
	Args   json.RawMessage `json:"args"`
	Prompt string          `json:"prompt"`
	// Schema describes the value that answers a question or settles a step.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Default answers a question that is just approved.
	Default json.RawMessage `json:"default,omitempty"`
	// At the Deadline the item gets the action OnDeadline: it is rejected, or approved for its Default.
	Deadline   time.Time `json:"deadline,omitzero"`
	OnDeadline Action    `json:"on_deadline,omitempty"`
}

// A Question says more about what [Ask] asks.
type Question struct {
	// Details are shown with the prompt. If they differ on a resume, the run has diverged.
	Details any
	// Schema, if set, is the JSON Schema of the answer, in place of its type's.
	Schema json.RawMessage
	// Default is the answer if the person just approves.
	Default any
	// Deadline, if positive, is how long the person has. Then the question takes its
	// Default, or is rejected if it has none or RejectAtDeadline is set.
	Deadline         time.Duration
	RejectAtDeadline bool
}

// Ask is a step that waits for a person. Until there is an answer it returns an
// error that matches [ErrPaused]: return that, and the run pauses. When the run
// resumes, Ask returns the answer. A refusal is false for a bool, and otherwise
// [ErrRejected].
func Ask[T any](ctx context.Context, name, prompt string, more ...Question) (T, error) {
	var value T
	s := scopeOf(ctx)
	if s == nil {
		return value, outsideRun("Ask")
	}
	if err := strictjson.Storable(reflect.TypeFor[T]()); err != nil {
		return value, s.run.halt(failure(ErrConfig, "step", "Ask for a type that JSON can hold.", "question %s: %v", name, err))
	}
	item := Pending{Kind: KindQuestion, Step: s.keyFor(name), Prompt: prompt}
	item.Schema, _ = schema.For(reflect.TypeFor[T]()) // a recursive type is checked by decoding alone
	var err error
	for _, q := range more {
		if q.Schema != nil {
			item.Schema = q.Schema
		}
		if q.Details != nil {
			item.Args, err = marshal(q.Details, "the question's details")
		}
		if q.Default != nil && err == nil {
			item.Default, err = marshal(q.Default, "the question's default")
		}
		if err != nil {
			return value, err
		}
		item.setDeadline(q.Deadline, q.Default != nil && !q.RejectAtDeadline)
	}
	asked, err := s.raise(ctx, item.Step, item)
	if err != nil {
		return value, err
	}
	answer, err := s.await(ctx, asked)
	if err != nil {
		return value, err
	}
	if answer.Action == Reject {
		return value, answer.refusal("question " + name)
	}
	if err := strictjson.Unmarshal(answer.json(), &value); err != nil {
		return value, s.run.diverged(item.Step, "its answer is not a %v: %v", reflect.TypeFor[T](), err)
	}
	return value, nil
}

func (p *Pending) setDeadline(d time.Duration, takeDefault bool) {
	if d <= 0 {
		return
	}
	if p.Deadline, p.OnDeadline = time.Now().Add(d).UTC(), Reject; takeDefault {
		p.OnDeadline = Approve
	}
}

// raise records a pending item as a step at key, or finds the recorded one.
func (s *scope) raise(ctx context.Context, key string, item Pending) (*node, error) {
	r := s.run
	r.mu.Lock()
	defer r.mu.Unlock()
	n := r.nodes[key]
	if n == nil {
		if item.Kind == KindInDoubt {
			ctx = r.ctx // whatever cut the write short must not hide it
		}
		if err := r.stopped(ctx); err != nil || r.closed {
			return nil, cmp.Or(err, error(errCancelled))
		}
		sum := sha256.Sum256([]byte(key + "\x00" + item.Tool + "\x00" + string(item.Args)))
		item.ID = hex.EncodeToString(sum[:6])
		n = r.record(recordStart, key, &startRecord{Kind: item.Kind, Name: item.Tool, Effect: Group, Input: strictjson.Must(item)})
		n.reached = true
		return n, nil
	}
	if n.reached {
		return nil, r.repeated(key)
	}
	// An answer belongs to what the person was shown.
	if was := n.pending; n.Kind != item.Kind || was.Tool != item.Tool || !strictjson.Equal(orNull(was.Args), orNull(item.Args)) ||
		item.Kind == KindQuestion && was.Prompt != item.Prompt {
		return nil, r.diverged(key, "it asks something other than what was recorded")
	}
	n.stale = false
	n.markReached()
	return n, nil
}

func orNull(data json.RawMessage) json.RawMessage {
	if data == nil {
		return json.RawMessage("null")
	}
	return data
}

// await returns the answer to a raised item, asking the approver if there is one.
func (s *scope) await(ctx context.Context, n *node) (*Answer, error) {
	r := s.run
	if answer := r.answerTo(n); answer != nil {
		return answer, nil
	}
	if r.opts.approver != nil && ctx.Err() == nil {
		if err := r.consult(ctx, n); err != nil {
			return nil, err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if n.end != nil {
		return outputAs[Answer](n), nil
	}
	if !s.canPause && n.Kind != KindInDoubt {
		n.stale = true
		return nil, Fatal(failure(ErrConfig, "step", "Give the tools and steps above it the effect synth.Group, or pass synth.WithApprover.",
			"%s needs a person, and only a group can pause", n.key))
	}
	for up := n; up != nil; up = up.parent {
		up.blocked++
	}
	return nil, pauseError(1)
}

// unblock withdraws the items below a step that is ending without their answers.
func (n *node) unblock() {
	for up, count := n, n.blocked; count > 0 && up != nil; up = up.parent {
		up.blocked -= count
	}
}

func pauseError(items int) error {
	return failure(ErrPaused, "run", "Answer the result's pending items, and resume the run.", "the run is paused, with %d pending", items)
}

// answerTo returns the answer that n already has, or that its deadline or a recording gives it.
func (r *run) answerTo(n *node) *Answer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n.end == nil && r.replay != nil {
		if old := r.replay.nodes[n.key]; old != nil && old.end != nil && old.pending != nil && old.pending.ID == n.pending.ID {
			r.recordAnswer(n, outputAs[Answer](old))
		}
	}
	if n.end == nil && n.pending.expired(time.Now()) {
		r.recordAnswer(n, n.pending.lapse())
	}
	if n.end == nil {
		return nil
	}
	return outputAs[Answer](n)
}

func (r *run) consult(ctx context.Context, n *node) error {
	r.asking.Lock()
	defer r.asking.Unlock()
	if r.log.flush(true) != nil {
		return r.halted.Load()
	}
	resume := r.clock.wait()
	answer, err := r.opts.approver(ctx, *n.pending)
	resume()
	if err == nil && answer.Action != "" && r.answerTo(n) == nil {
		answer.ID = n.pending.ID
		err = r.acceptAnswers([]Answer{answer})
	}
	if err != nil && ctx.Err() == nil {
		return r.halt(err)
	}
	return r.stopped(ctx)
}

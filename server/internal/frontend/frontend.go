// Package frontend serves a thread to web front ends, by AG-UI or by the Vercel AI SDK's
// UI message stream.
//
// Both kinds of client send their whole conversation with each request. Of that, only a new
// message of the user's and answers to items that the journal has pending are used.
package frontend

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// A Backend is a server, as the caller in a context may use it.
type Backend interface {
	Store(ctx context.Context) journal.Store
	Enqueue(ctx context.Context, req client.RunRequest) (*synth.Result, error)
	Requeue(ctx context.Context, runID string, answers ...synth.Answer) (*synth.Result, error)
	Cancel(ctx context.Context, runID string) (*synth.Result, error)
	// Follow gives emit all of a run's events, until it stops after the record numbered from.
	// An empty batch means that nothing has happened for a while.
	Follow(ctx context.Context, runID string, from int64, emit func([]synth.Event) error) (*synth.Result, error)
	// MayAnswer returns an error unless the caller may answer items of this kind.
	MayAnswer(ctx context.Context, kind string) error
}

// A Chat serves one agent.
type Chat struct {
	Backend Backend
	Agent   string
}

func badRequest(suggestion, format string, args ...any) error {
	return fault.New(llm.ErrBadRequest, "server", suggestion, format, args...)
}

// A message is the latest one of the user's in a request.
type message struct {
	// id is the client's own.
	id    string
	parts []llm.Part
	// context holds attachments that may change when the client sends the message again.
	context []llm.Part
	tools   []llm.ToolSpec
	ifBusy  synth.Busy
}

// runID returns the id under which a message is sent, so that sending it again starts nothing.
func (m *message) runID(thread string) string {
	sum := sha256.Sum256(strictjson.Must([]any{thread, m.id, m.parts}))
	return hex.EncodeToString(sum[:10])
}

// A claim is what a client says of a pending item.
type claim struct {
	// call is the id of the item's part in the client, as callID gives it.
	call string
	// decide returns the answer, which needs no ID, or nil if the claim is about another kind of item.
	decide func(item *synth.Pending) (*synth.Answer, error)
}

// callID returns a front end's id for a step. Providers' ids will not do, since some repeat in every turn.
func callID(runID, step string) string { return runID + "/" + step }

// A view is the part of a run that one response shows.
type view struct {
	run *synth.Result
	// after numbers the last record that the client has already seen.
	after int64
}

// send gives a message to the thread, unless it has it already.
func (c *Chat) send(ctx context.Context, thread string, m *message) (view, error) {
	id := m.runID(thread)
	res, err := synth.Load(ctx, c.Backend.Store(ctx), id)
	if errors.Is(err, synth.ErrNotFound) {
		req := client.RunRequest{Agent: c.Agent, RunID: id, ThreadID: thread, IfBusy: m.ifBusy, ClientTools: m.tools}
		var texts []string
		for _, part := range slices.Concat(m.parts, m.context) {
			if part.Kind == llm.TextPart {
				texts = append(texts, part.Text)
			} else {
				req.Files = append(req.Files, part)
			}
		}
		req.Input = strings.Join(texts, "\n\n")
		if req.IfBusy == "" {
			req.IfBusy = synth.BusySteer
		}
		res, err = c.Backend.Enqueue(ctx, req)
	} else if err == nil && res.Status == journal.Failed { // the user is trying again
		res, err = c.Backend.Requeue(ctx, id)
	}
	if err != nil || res.RunID == id {
		return view{run: res}, err
	}
	return view{run: res, after: arrivalOf(res, id)}, nil
}

// arrivalOf returns the number of the record in which a run got the steered message with this key.
func arrivalOf(res *synth.Result, key string) int64 {
	t := record.NewTree(res.RunID)
	for _, next := range res.Journal {
		body, _ := t.Add(next) // the Result was folded from these records
		if message, ok := body.(*record.Message); ok && message.Key == key {
			break
		}
	}
	return t.Seq()
}

// runOf returns the run on the thread that the last of the claims is about, or nil.
func (c *Chat) runOf(ctx context.Context, thread string, claims []claim) (*synth.Result, error) {
	if len(claims) == 0 {
		return nil, nil
	}
	id, _, _ := strings.Cut(claims[len(claims)-1].call, "/")
	res, err := synth.Load(ctx, c.Backend.Store(ctx), id)
	if errors.Is(err, synth.ErrNotFound) || err == nil && res.ThreadID != thread {
		return nil, nil
	}
	return res, err
}

// answer gives a run the answers to those of its pending items that the claims are about, and
// reports whether there were any. Claims about anything else are history, or false.
func (c *Chat) answer(ctx context.Context, res *synth.Result, claims []claim) (_ view, answered bool, _ error) {
	shown := view{run: res}
	for ev := range res.Events() {
		if ev.Type == synth.EventPause {
			shown.after = ev.Seq
		}
	}
	var answers []synth.Answer
	for _, item := range res.Pending {
		answer, err := decision(claims, callID(res.RunID, item.Step), &item)
		if answer != nil && err == nil {
			err = c.Backend.MayAnswer(ctx, item.Kind)
			answers = append(answers, *answer)
		}
		if err != nil {
			return shown, false, err
		}
	}
	if len(answers) == 0 {
		return shown, false, nil
	}
	var err error
	shown.run, err = c.Backend.Requeue(ctx, res.RunID, answers...)
	return shown, true, err
}

// decision returns the answer that the latest claim about an item gives, or nil.
func decision(claims []claim, call string, item *synth.Pending) (*synth.Answer, error) {
	if item.Kind == synth.KindInDoubt { // that is for whoever runs the service
		return nil, nil
	}
	for _, c := range slices.Backward(claims) {
		if c.call != call {
			continue
		}
		answer, err := c.decide(item)
		if answer != nil {
			answer.ID = item.ID
		}
		if answer != nil || err != nil {
			return answer, err
		}
	}
	return nil, nil
}

// show streams a view to a screen, until the run stops.
func (c *Chat) show(ctx context.Context, v view, out screen) {
	var from int64
	if status := v.run.Status; status == journal.Queued || status == journal.Running {
		from = int64(len(v.run.Journal))
	}
	n := newNarrator(v, out)
	if out.flush() != nil {
		return
	}
	res, err := c.Backend.Follow(ctx, v.run.RunID, from, func(events []synth.Event) error {
		for i := range events {
			n.see(&events[i])
		}
		return out.flush()
	})
	if err != nil {
		n.closeText()
		out.fail(fault.New(fault.Interrupted, "server", "", "the stream broke off, and the run goes on: connect again"))
	} else {
		n.finish(res, func(kind string) bool { return kind != synth.KindInDoubt && c.Backend.MayAnswer(ctx, kind) == nil })
	}
	_ = out.flush() // nothing follows
}

// thread returns a thread, which is empty if it has no message yet.
func (c *Chat) thread(ctx context.Context, id string) (*memory.Thread, error) {
	thread, err := memory.Threads{Store: c.Backend.Store(ctx)}.Get(ctx, id)
	if errors.Is(err, synth.ErrNotFound) {
		return &memory.Thread{ID: id}, nil
	}
	return thread, err
}

// Stop cancels the runs on a thread that are not over, and returns their ids.
func (c *Chat) Stop(ctx context.Context, threadID string) ([]string, error) {
	thread, err := memory.Threads{Store: c.Backend.Store(ctx)}.Get(ctx, threadID)
	if err != nil {
		return nil, err
	}
	stopped := []string{}
	for _, turn := range slices.Backward(thread.Unfinished) { // so that none gets its turn meanwhile
		if turn.Status.Final() {
			continue
		}
		if _, err := c.Backend.Cancel(ctx, turn.RunID); err == nil {
			stopped = append(stopped, turn.RunID)
		} else if !errors.Is(err, synth.ErrConflict) { // it has just finished
			return nil, err
		}
	}
	return stopped, nil
}

// fileAt returns the file at a data URL or a web address.
func fileAt(address, name, mediaType string) (llm.Part, error) {
	if strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") {
		file := llm.File(name, mediaType, nil)
		file.URL = address
		return file, nil
	}
	stated, encoded, ok := strings.Cut(strings.TrimPrefix(address, "data:"), ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil {
		return llm.Part{}, badRequest("Send a web address, or a data URL in base64.", "the file %.100q cannot be read", name)
	}
	if mediaType == "" {
		mediaType = stated
	}
	return llm.File(name, mediaType, data), nil
}

// approval returns the answer to an approval, or to a question of yes or no.
func approval(approved bool, reason string, args json.RawMessage) *synth.Answer {
	answer := &synth.Answer{Action: synth.Reject}
	switch {
	case approved && args != nil:
		answer.Action, answer.Value = synth.Approve, args
	case approved:
		answer.Action = synth.Approve
	case reason != "":
		answer.Value = reason
	}
	return answer
}

func isYesOrNo(item *synth.Pending) bool {
	return item.Kind == synth.KindApproval || item.Kind == synth.KindQuestion && string(item.Schema) == `{"type":"boolean"}`
}

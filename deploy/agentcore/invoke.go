package agentcore

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/scoring"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

const (
	sessionHeader = "X-Amzn-Bedrock-AgentCore-Runtime-Session-Id"
	maxPayload    = 32 << 20
)

// A payload is the body of an invocation. Other fields, such as a user's id, are passed over.
type payload struct {
	Prompt, Input json.RawMessage
	Files         []llm.Part
	Agent         string
	RunID         string `json:"run_id"`
	Answers       []synth.Answer
	Signal        *signal
	Cancel        bool
	Stream        bool
}

// A signal is a [synth.Signal] whose value is kept as it was written.
type signal struct {
	Name, Key string
	Value     json.RawMessage
}

// An invocation is a request that has been checked.
type invocation struct {
	payload
	user, thread string
	// input is nil to go on with a run.
	input *synth.Value
}

func (h *Handler) invoke(w http.ResponseWriter, r *http.Request) {
	call, err := h.read(w, r)
	if err != nil {
		refuse(w, err)
		return
	}
	reply := newReply(call.Stream || strings.Contains(r.Header.Get("Accept"), "text/event-stream"))
	err = h.work(func() {
		res, acted, err := h.carryOut(h.running, call, reply.add)
		if reply.end(res, err); acted && h.spansOf != "" {
			h.export(res)
		}
	})
	if err != nil {
		refuse(w, err)
		return
	}
	reply.send(r.Context(), w)
}

func (h *Handler) read(w http.ResponseWriter, r *http.Request) (call *invocation, err error) {
	const cure = `Send {"prompt": …}, or {"answers": […]} to go on with a paused run.`
	call = new(invocation)
	// A web page cannot send a session without leave, so it cannot drive a runtime on a developer's machine.
	session := r.Header.Get(sessionHeader)
	if session == "" && r.Header.Get("Origin") != "" {
		return nil, fault.New("bad_request", "agentcore", "Send "+sessionHeader+".", "a request from a web page needs a session")
	}
	if call.user, err = h.gate.userOf(r); err != nil {
		return nil, err
	}
	session = cmp.Or(session, rand.Text()+rand.Text())
	w.Header().Set(sessionHeader, session)
	call.thread = threadOf(call.user, session)

	data, err := io.ReadAll(utf8text.Reader(http.MaxBytesReader(w, r.Body, maxPayload)))
	if _, big := errors.AsType[*http.MaxBytesError](err); big {
		return nil, fault.New(synth.ErrLimit, "agentcore", "Send less.", "the payload is larger than %d MiB", maxPayload>>20)
	}
	if err := strictjson.CheckItems(data); err != nil {
		return nil, fault.New(synth.ErrLimit, "agentcore", "Send less.", "%v", err)
	}
	if err = cmp.Or(err, json.Unmarshal(data, &call.payload)); err != nil {
		return nil, fault.New("bad_request", "agentcore", cure, "the payload cannot be read: %v", err)
	}
	value := synth.Value{Files: call.Files}
	if given := slices.Concat(call.Prompt, call.Input); call.Prompt != nil && call.Input != nil {
		return nil, fault.New("bad_request", "agentcore", "They mean the same: leave one out.", "the payload has both a prompt and an input")
	} else if json.Unmarshal(given, &value.Text) != nil {
		value.JSON = given
	}
	if strings.TrimSpace(value.String()) != "" || len(value.Files) > 0 {
		call.input = &value
	}
	switch resumes := len(call.Answers) > 0 || call.Cancel || call.Signal != nil; {
	case call.input == nil && !resumes && call.RunID == "":
		return nil, fault.New("bad_request", "agentcore", cure, "the payload has no prompt")
	case call.input != nil && resumes:
		return nil, fault.New("bad_request", "agentcore", "Send them one after the other.", "a prompt cannot come with answers, a signal or a cancel")
	}
	for i := range call.Answers {
		call.Answers[i].By = call.user
	}
	if err := h.findRun(r.Context(), call); err != nil {
		return nil, err
	}
	_, err = h.target.Runner(call.Agent)
	return call, err
}

// findRun keeps a session to its own runs. One that goes on without naming a run means its latest.
func (h *Handler) findRun(ctx context.Context, call *invocation) error {
	missing := fault.New(synth.ErrNotFound, "agentcore", "Use the session that began it. A run outlives its container only in Postgres or Redis.",
		"this session has no such run")
	if call.RunID == "" && call.input != nil {
		return nil
	}
	if call.RunID == "" {
		latest, err := h.target.Store.List(ctx, journal.Query{Labels: map[string]string{"thread": call.thread}, Limit: 1})
		if err != nil || len(latest) == 0 {
			return cmp.Or[error](err, missing)
		}
		call.RunID = latest[0].ID
	}
	head, err := h.target.Store.Head(ctx, call.RunID)
	switch absent := errors.Is(err, journal.ErrNotFound); {
	case err != nil && !absent:
		return err
	case absent && call.input != nil:
		return nil
	case head.Labels["thread"] != call.thread && call.input != nil:
		return fault.New(synth.ErrConflict, "agentcore", "Choose another.", "that run id is taken")
	case head.Labels["thread"] != call.thread:
		return missing
	}
	call.Agent = cmp.Or(call.Agent, head.Name)
	return nil
}

// carryOut returns where the run stands, and whether it took a step. The error is the
// invocation's: a run that pauses or fails says so in its Result.
func (h *Handler) carryOut(ctx context.Context, call *invocation, see func(synth.Event)) (res *synth.Result, acted bool, err error) {
	store := h.target.Store
	if call.Cancel {
		if err := synth.Cancel(ctx, store, call.RunID); err != nil {
			return nil, false, err
		}
		res, err = synth.Load(ctx, store, call.RunID)
		if err != nil || res.Status != journal.Queued { // a queued run has asked to be undone, which happens below
			return res, false, err
		}
	} else if sent := call.Signal; sent != nil {
		if _, err := synth.SendSignal(ctx, store, call.RunID, synth.Signal{Name: sent.Name, Value: sent.Value, Key: sent.Key}); err != nil {
			return nil, false, err
		}
	}
	if err := h.remember(ctx, call.thread); err != nil { // whatever its kind, it is no fault of the caller's
		return nil, false, fault.New("store", "agentcore", synth.AsError(err).Suggestion, "%v", err)
	}
	req := host.Request{Agent: call.Agent, Input: call.input, RunID: call.RunID, ThreadID: call.thread, Answers: call.Answers}
	res, err = h.target.Run(ctx, req, synth.WithOrigin(synth.Origin{Caller: call.user}), synth.WithObserver(func(_ context.Context, ev synth.Event) {
		if ev.Result == nil {
			acted = true
			see(ev)
		}
	}))
	switch {
	case res == nil && errors.Is(err, synth.ErrConflict) && call.input == nil && len(call.Answers) == 0: // it is still running
		res, err = synth.Load(ctx, store, call.RunID)
		return res, false, err
	case res == nil, !acted && len(call.Answers) > 0 && err != nil && !errors.Is(err, synth.ErrPaused):
		return nil, false, err
	}
	if err := h.remember(context.WithoutCancel(ctx), call.thread); err != nil {
		return res, acted, fault.New("store", "agentcore", `Send {"run_id": "`+res.RunID+`"} to store it, and to get the answer.`,
			"the run is %s, but is not yet in AgentCore Memory: %v", res.Status, err)
	}
	return res, acted, nil
}

func (h *Handler) remember(ctx context.Context, thread string) error {
	if h.memory == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	return h.memory.Sync(ctx, h.target.Store, thread)
}

func (h *Handler) export(res *synth.Result) {
	aws, err := h.aws.open(h.running)
	if err == nil {
		err = scoring.Export(h.running, aws.Account, h.spansOf, res)
	}
	if err != nil {
		slog.Warn("a run will not be evaluated", "run", res.RunID, "error", err)
	}
}

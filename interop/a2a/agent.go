// Package a2a calls agents over the Agent2Agent protocol, version 1.0.
//
// An [Agent] is an agent on another server, usable wherever a local one is:
//
//	res, err := synth.Run(ctx, &a2a.Agent{Name: "billing", URL: "https://billing.example.com"}, "Refund order 17.")
//
// Package server offers each of its entrypoints to other programs, at /a2a/NAME.
package a2a

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/a2awire"
	"github.com/synth/synth/internal/protocol/httpauth"
	"github.com/synth/synth/llm"
)

// ErrTask is the kind of error for a task that the remote agent refused or failed at, or that was
// cancelled.
const ErrTask synth.ErrorKind = "task"

// An Agent is a [synth.Runner] that sends its input to an agent on another server, and waits for
// the resulting task. The task's id is recorded, so a resumed run waits for the same task. When
// the task needs input, the run pauses with a question.
type Agent struct {
	// Name and Description are what other agents and the dashboard see. Name defaults to "remote".
	Name, Description string
	// URL is the remote agent's base address, or the address of its agent card.
	URL string
	// Header and the bearer Token are sent only to the host of URL.
	Header http.Header
	Token  string
	// AllowHTTP lets credentials travel unencrypted to another machine.
	AllowHTTP bool
	// Transport sends the requests. The default is [http.DefaultTransport].
	Transport http.RoundTripper
	// Timeout limits each wait for the task. The default is 10 minutes.
	Timeout time.Duration

	client atomic.Pointer[a2aclient.Client]
}

// Describe implements [synth.Runner].
func (a *Agent) Describe() synth.Spec {
	return synth.Spec{Name: cmp.Or(a.Name, "remote"), Kind: "a2a", Description: a.Description}
}

// Validate returns an error if the agent's settings are invalid. It makes no request.
func (a *Agent) Validate() error {
	if err := a.peer().Check(a.AllowHTTP, false); err != nil {
		return a.fail(synth.ErrConfig, "", "%v", err)
	}
	return nil
}

func (a *Agent) peer() httpauth.Peer {
	return httpauth.Peer{URL: a.URL, Header: a.Header, Token: a.Token, Base: a.Transport}
}

func (a *Agent) fail(kind synth.ErrorKind, suggestion, format string, args ...any) error {
	message := "the remote agent " + a.Describe().Name + ": " + a.peer().Redact(fmt.Sprintf(format, args...))
	return fault.New(kind, "a2a", suggestion, "%s", message)
}

func (a *Agent) explain(sent *httpauth.Delivery, err error) error {
	_, answered := errors.AsType[*sdk.Error](err)
	switch {
	case httpauth.Denied(sent.Status()) || errors.Is(err, sdk.ErrUnauthenticated) || errors.Is(err, sdk.ErrUnauthorized):
		return a.fail("auth", "Check its token or headers.", "access was refused: %v", err)
	case answered && sent.Status() < http.StatusInternalServerError:
		return a.fail(ErrTask, "", "%v", err)
	}
	return a.fail(synth.ErrConnection, "Check its URL, and that it is running.", "%v", err)
}

func (a *Agent) connect(ctx context.Context) (*a2aclient.Client, error) {
	if client := a.client.Load(); client != nil {
		return client, nil
	}
	if err := a.Validate(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	ctx, sent := httpauth.Track(ctx)
	web := &http.Client{Transport: a.peer()}
	base, path := strings.TrimSuffix(a.URL, "/"), a2awire.CardPath
	if i := strings.LastIndexByte(base, '/'); strings.HasSuffix(base, ".json") {
		base, path = base[:i], base[i:]
	}
	card, err := agentcard.NewResolver(web).Resolve(ctx, base, agentcard.WithPath(path))
	if err != nil {
		return nil, a.explain(sent, err)
	}
	client, err := a2aclient.NewFromCard(ctx, card, a2aclient.WithJSONRPCTransport(web), a2aclient.WithRESTTransport(web))
	if err != nil {
		return nil, a.fail(synth.ErrConfig, "It must offer A2A 1.0 over JSON-RPC or HTTP+JSON.", "%v", err)
	}
	a.client.Store(client)
	return client, nil
}

// A standing is where a task is, as a journal holds it.
type standing struct {
	Task    sdk.TaskID    `json:"task_id,omitempty"`
	Context string        `json:"context_id,omitempty"`
	State   sdk.TaskState `json:"state"`
	// Stamp tells one status from the next of the same state.
	Stamp string `json:"stamp,omitempty"`
	// Value is the answer, or the status's message.
	Value synth.Value `json:"value"`
}

func standingOf(result sdk.SendMessageResult) standing {
	task, ok := result.(*sdk.Task)
	if !ok {
		return standing{State: sdk.TaskStateCompleted, Value: a2awire.ValueOf(result.(*sdk.Message).Parts)}
	}
	s := standing{Task: task.ID, Context: task.ContextID, State: task.Status.State, Stamp: string(strictjson.Must(task.Status.Timestamp))}
	var parts []*sdk.Part
	var stop llm.Stop
	if s.State == sdk.TaskStateCompleted {
		for i, artifact := range task.Artifacts {
			if i > 0 {
				parts = append(parts, sdk.NewTextPart("\n\n"))
			}
			parts = append(parts, artifact.Parts...)
			stop = cmp.Or(stop, a2awire.StopOf(artifact))
		}
	}
	if said := task.Status.Message; said != nil {
		if s.Stamp += said.ID; parts == nil {
			parts = said.Parts
		}
	}
	s.Value = a2awire.ValueOf(parts)
	s.Value.Stop = stop
	return s
}

// settled reports whether the task has stopped, since it stood at before.
func (s standing) settled(before standing) bool {
	waits := s.State == sdk.TaskStateInputRequired || s.State == sdk.TaskStateAuthRequired
	return s.State.Terminal() || waits && s.Stamp != before.Stamp
}

// Execute implements [synth.Runner].
func (a *Agent) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	parts, err := opening(ctx, in)
	var now standing
	for round := 1; err == nil; round++ {
		n := strconv.Itoa(round)
		if now, err = a.exchange(ctx, n, now, parts); err != nil {
			break
		}
		if now.State == sdk.TaskStateCompleted {
			return now.Value, nil
		}
		if now.State.Terminal() {
			state := strings.ToLower(strings.TrimPrefix(string(now.State), "TASK_STATE_"))
			return synth.Value{}, a.fail(ErrTask, "", "its task ended as %s: %s", state, cmp.Or(now.Value.String(), "it gave no reason"))
		}
		parts, err = a.ask(ctx, n, now)
	}
	if errors.Is(err, synth.ErrRejected) || errors.Is(context.Cause(ctx), synth.ErrCancelled) {
		a.cancel(ctx, now.Task)
	}
	return synth.Value{}, err
}

// exchange sends a message, and waits until the task stops.
func (a *Agent) exchange(ctx context.Context, n string, before standing, parts []*sdk.Part) (standing, error) {
	timeout := cmp.Or(a.Timeout, 10*time.Minute)
	sent, err := synth.Step(ctx, "send-"+n, func(ctx context.Context) (standing, error) {
		client, err := a.connect(ctx)
		if err != nil {
			return standing{}, err
		}
		// A server that knows a message's id takes a retry for the same message.
		message := &sdk.Message{ID: synth.Info(ctx).IdempotencyKey, Role: sdk.MessageRoleUser, TaskID: before.Task, ContextID: before.Context, Parts: parts}
		ctx, delivery := httpauth.Track(ctx)
		result, err := client.SendMessage(ctx, &sdk.SendMessageRequest{Message: message, Config: &sdk.SendMessageConfig{ReturnImmediately: true}})
		if err == nil {
			return standingOf(result), nil
		}
		if err = a.explain(delivery, err); errors.Is(err, synth.ErrConnection) && delivery.MayHaveArrived() {
			err = fmt.Errorf("%w%.0w", err, synth.ErrInDoubt)
		}
		return standing{}, err
	}, synth.StepSpec{Timeout: timeout})
	if err != nil || sent.settled(before) {
		return sent, err
	}
	now, err := synth.Step(ctx, "wait-"+n, func(ctx context.Context) (standing, error) {
		return a.poll(ctx, sent.Task, before)
	}, synth.StepSpec{Effect: synth.Read, Timeout: timeout})
	if err != nil {
		return sent, err
	}
	return now, nil
}

// poll rides out a few failures, such as a server's restart.
func (a *Agent) poll(ctx context.Context, id sdk.TaskID, before standing) (standing, error) {
	client, err := a.connect(ctx)
	if err != nil {
		return standing{}, err
	}
	for pause, failures := 10*time.Millisecond, 0; ; pause = min(pause*3/2, time.Second) {
		tracked, sent := httpauth.Track(ctx)
		if task, err := client.GetTask(tracked, &sdk.GetTaskRequest{ID: id, HistoryLength: new(0)}); err != nil {
			if failures, err = failures+1, a.explain(sent, err); failures > 10 || !errors.Is(err, synth.ErrConnection) {
				return standing{}, err
			}
		} else if now := standingOf(task); now.settled(before) {
			return now, nil
		} else if failures = 0; now.Stamp != before.Stamp {
			before = standing{}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return standing{}, ctx.Err()
		}
	}
}

// ask puts the task's question to a person. What another Synth wants approved is
// approved or rejected as usual.
func (a *Agent) ask(ctx context.Context, n string, now standing) ([]*sdk.Part, error) {
	var question synth.Question
	if now.Value.JSON != nil {
		question.Details = now.Value.JSON
	}
	var waits a2awire.PendingData
	_ = json.Unmarshal(now.Value.JSON, &waits) // any other data is only shown
	if a2awire.AllApprovals(waits.Pending) {
		question.Default = string(synth.Approve)
	}
	answer, err := synth.Ask[string](ctx, "question-"+n, a.Describe().Name+" asks: "+cmp.Or(now.Value.Text, "it needs more input."), question)
	if errors.Is(err, synth.ErrRejected) && question.Default != nil {
		answer, err = string(synth.Reject), nil
	}
	return []*sdk.Part{sdk.NewTextPart(answer)}, err
}

// cancel is a courtesy: the run ends whether or not the server hears of it.
func (a *Agent) cancel(ctx context.Context, id sdk.TaskID) {
	if id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if client, err := a.connect(ctx); err == nil {
		_, _ = client.CancelTask(ctx, &sdk.CancelTaskRequest{ID: id})
	}
}

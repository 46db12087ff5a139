package acp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A turn is the work on one prompt.
type turn struct {
	*agent
	*narrator
	session *session
}

// errDismissed means that the editor closed a permission request without an answer.
var errDismissed = errors.New("the permission request was cancelled")

func (a *agent) Prompt(ctx context.Context, req sdk.PromptRequest) (sdk.PromptResponse, error) {
	a.prompts.RLock()
	defer a.prompts.RUnlock()
	s, err := a.session(req.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	input, err := inputOf(req.Prompt)
	if err != nil {
		return sdk.PromptResponse{}, protocolError(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()
	s.turn.Lock()
	defer s.turn.Unlock()

	t := &turn{agent: a, narrator: a.narrator(ctx, req.SessionId), session: s}
	res, err := t.deliver(ctx, input)
	switch {
	case ctx.Err() != nil, errors.Is(err, errDismissed):
		s.cancelled.Store(true)
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled}, nil
	case errors.Is(err, synth.ErrPaused):
	case errors.Is(err, synth.ErrLimit):
		t.say(synth.AsError(err).Message + ". " + synth.AsError(err).Suggestion)
		return sdk.PromptResponse{StopReason: sdk.StopReasonMaxTurnRequests}, nil
	case err != nil:
		return sdk.PromptResponse{}, protocolError(err)
	case res.Stop == llm.StopLength:
		return sdk.PromptResponse{StopReason: sdk.StopReasonMaxTokens}, nil
	case res.Stop == llm.StopRefusal:
		return sdk.PromptResponse{StopReason: sdk.StopReasonRefusal}, nil
	}
	return sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}, nil
}

// deliver gives a message to the thread. If a run there has asked a question, the message is the answer.
func (t *turn) deliver(ctx context.Context, input *synth.Value) (*synth.Result, error) {
	req := host.Request{Agent: t.Spec.Name, ThreadID: string(t.id), Input: input, IfBusy: synth.BusySteer}
	if err := console.CheckTakesFiles(ctx, t.Target, req); err != nil {
		return nil, err
	}
	if t.session.cancelled.Swap(false) {
		req.IfBusy = synth.BusyInterrupt
		return t.drive(ctx, req)
	}
	thread, err := t.thread(ctx, t.id)
	if err != nil && !errors.Is(err, synth.ErrNotFound) {
		return nil, err
	}
	if err != nil || len(thread.Unfinished) == 0 {
		return t.drive(ctx, req)
	}
	open := thread.Unfinished[0]
	resume := host.Request{RunID: open.RunID}
	if at := slices.IndexFunc(open.Pending, takesText); at >= 0 && open.Status == journal.Paused {
		resume.Answers = []synth.Answer{{ID: open.Pending[at].ID, Action: synth.Reply, Value: input.Text, By: console.Person()}}
		return t.drive(ctx, resume)
	}
	if open.Status == journal.Queued || !t.Spec.Steerable && (open.Status == journal.Paused || open.Status == journal.Waiting) {
		if _, err := t.drive(ctx, resume); errors.Is(err, synth.ErrPaused) {
			return nil, console.Usage("Send it again when that run is over.", "the message was not sent, since run %s is still waiting", open.RunID)
		} else if err != nil {
			return nil, err
		}
	}
	return t.drive(ctx, req)
}

func takesText(item synth.Pending) bool {
	return item.Kind == synth.KindQuestion || item.Kind == synth.KindClientCall
}

// drive runs a request until it ends, or waits for something other than permission.
func (t *turn) drive(ctx context.Context, req host.Request) (*synth.Result, error) {
	for {
		var last synth.Event
		var err error
		for last, err = range t.Target.Stream(ctx, req) {
			t.see(last)
		}
		res := last.Result
		switch {
		case res == nil:
			return nil, cmp.Or(err, errors.New("the target stopped without a result"))
		case err == nil:
			t.conclude(res.Text)
			return res, nil
		case !errors.Is(err, synth.ErrPaused):
			return res, err
		}
		answers, askErr := t.askAbout(ctx, res)
		if askErr != nil {
			return res, askErr
		}
		if len(answers) == 0 {
			t.say(t.describePause(res, err))
			return res, err
		}
		req = host.Request{Agent: res.Name, RunID: res.RunID, Answers: answers}
	}
}

func (t *turn) describePause(res *synth.Result, pause error) string {
	if at := slices.IndexFunc(res.Pending, takesText); at >= 0 {
		item := res.Pending[at]
		if details := string(item.Args); details != "" && details != "null" {
			return item.Prompt + "\n\n" + fenced(details)
		}
		return item.Prompt
	}
	var text strings.Builder
	notes := &console.Console{Err: &text}
	notes.Say(console.Plain, "%s", synth.AsError(pause).Message)
	notes.DescribePending(res, t.Command)
	notes.DescribeWaits(res, t.Command)
	return fenced(text.String())
}

package frontend

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file reads the requests of the AI SDK's chat client.

// An AISDKRequest is what the AI SDK's default transport posts.
type AISDKRequest struct {
	// ID is the chat's, and so the thread's.
	ID       string      `json:"id"`
	Messages []UIMessage `json:"messages"`
	// MessageID names the message that the response is to continue or replace, if any.
	MessageID string `json:"messageId,omitempty"`

	// These are Synth's own. A page adds them to the body.
	IfBusy synth.Busy     `json:"ifBusy,omitempty"`
	Tools  []llm.ToolSpec `json:"clientTools,omitempty"`
}

// A UIMessage is a message as the AI SDK keeps it.
type UIMessage struct {
	ID    string   `json:"id"`
	Role  string   `json:"role"`
	Parts []UIPart `json:"parts"`
}

// A UIPart is a part of a [UIMessage], of any type.
type UIPart struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`

	URL       string `json:"url,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	Filename  string `json:"filename,omitempty"`

	ToolCallID       string          `json:"toolCallId,omitempty"`
	State            string          `json:"state,omitempty"`
	Input            json.RawMessage `json:"input,omitempty"`
	Output           json.RawMessage `json:"output,omitempty"`
	ErrorText        string          `json:"errorText,omitempty"`
	ProviderExecuted bool            `json:"providerExecuted,omitempty"`
	Approval         *UIApproval     `json:"approval,omitempty"`
}

// A UIApproval is a request for approval, with the user's answer once there is one.
type UIApproval struct {
	ID       string `json:"id"`
	Approved *bool  `json:"approved,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// claim returns what a part says of a pending item, if anything. The arguments in it are ignored.
func (p UIPart) claim() (claim, bool) {
	responded := p.State == "approval-responded" && p.Approval != nil && p.Approval.Approved != nil
	ran := (p.State == "output-available" || p.State == "output-error") && !p.ProviderExecuted
	return claim{call: p.ToolCallID, decide: func(item *synth.Pending) (*synth.Answer, error) {
		switch {
		case responded && isYesOrNo(item) && strings.HasPrefix(p.Approval.ID, item.ID+"@"):
			return approval(*p.Approval.Approved, p.Approval.Reason, nil), nil
		case !ran || isYesOrNo(item):
			return nil, nil
		case p.State == "output-error":
			return approval(false, p.ErrorText, nil), nil
		}
		return &synth.Answer{Action: synth.Reply, Value: p.Output}, nil
	}}, responded || ran
}

func (m *UIMessage) message() (*message, error) {
	latest := &message{id: m.ID}
	for _, part := range m.Parts {
		switch part.Type {
		case "text":
			latest.parts = append(latest.parts, llm.Text(part.Text))
		case "file":
			file, err := fileAt(part.URL, part.Filename, part.MediaType)
			if err != nil {
				return nil, err
			}
			latest.parts = append(latest.parts, file)
		default:
			return nil, badRequest("Send text and files.", "a user's message has a part of type %.40q", part.Type)
		}
	}
	return latest, nil
}

// PostAISDK takes a new message or answers, and streams what comes of them.
func (c *Chat) PostAISDK(ctx context.Context, w http.ResponseWriter, req *AISDKRequest) error {
	if req.ID == "" || len(req.Messages) == 0 {
		return badRequest("Post them as the AI SDK's DefaultChatTransport does.", `the request needs an "id" and "messages"`)
	}
	var claims []claim
	for _, m := range req.Messages {
		for _, part := range m.Parts {
			if claim, ok := part.claim(); ok && m.Role == "assistant" {
				claims = append(claims, claim)
			}
		}
	}
	res, err := c.runOf(ctx, req.ID, claims)
	var shown view
	if res != nil {
		shown, _, err = c.answer(ctx, res, claims)
	}
	if err != nil {
		return err
	}
	last := &req.Messages[len(req.Messages)-1]
	if at := slices.IndexFunc(req.Messages, func(m UIMessage) bool { return m.ID == req.MessageID }); at >= 0 && req.Messages[at].Role == "assistant" {
		last = &req.Messages[at]
	}
	if last.Role == "user" {
		latest, err := last.message()
		if err != nil {
			return err
		}
		latest.tools, latest.ifBusy = req.Tools, req.IfBusy
		if shown, err = c.send(ctx, req.ID, latest); err != nil {
			return err
		}
	} else if res == nil {
		return badRequest("End them with the user's message, or with answers to what the agent asked.", "the messages hold nothing new for this thread")
	}
	c.show(ctx, shown, newAISDKScreen(w, last))
	return nil
}

// ReconnectAISDK streams the turn that a thread is in, from its beginning. If it is in none, the status is 204.
func (c *Chat) ReconnectAISDK(ctx context.Context, w http.ResponseWriter, threadID string) error {
	thread, err := c.thread(ctx, threadID)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(thread.Unfinished, func(turn synth.UnfinishedTurn) bool { return !turn.Status.Final() || turn.Status == journal.Done })
	if at < 0 {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	res, err := synth.Load(ctx, c.Backend.Store(ctx), thread.Unfinished[at].RunID)
	if err != nil {
		return err
	}
	c.show(ctx, view{run: res}, newAISDKScreen(w, nil))
	return nil
}

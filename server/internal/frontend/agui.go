package frontend

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// This file reads the requests of AG-UI clients.

// An AGUIRequest is the part of AG-UI's RunAgentInput that applies.
type AGUIRequest struct {
	ThreadID string `json:"threadId"`
	// RunID is the client's name for this one response. It is not that of a Synth run.
	RunID string `json:"runId"`
	// Messages are kept as they were written, to be sent back in a snapshot.
	Messages []json.RawMessage `json:"messages"`
	Tools    []struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
	} `json:"tools,omitempty"`
	Context []struct {
		Description string `json:"description"`
		Value       string `json:"value"`
	} `json:"context,omitempty"`
	Resume []AGUIResume `json:"resume,omitempty"`
	// Props may hold Synth's own "ifBusy".
	Props json.RawMessage `json:"forwardedProps,omitempty"`
}

// An AGUIResume answers an interrupt.
type AGUIResume struct {
	InterruptID string          `json:"interruptId"`
	Status      string          `json:"status"`
	Payload     json.RawMessage `json:"payload,omitempty"`
}

// interruptID returns the id of the interrupt for a pending item.
func interruptID(runID string, item *synth.Pending) string {
	return item.ID + "@" + callID(runID, item.Step)
}

func (r AGUIResume) claim() claim {
	itemID, call, _ := strings.Cut(r.InterruptID, "@")
	return claim{call: call, decide: func(item *synth.Pending) (*synth.Answer, error) {
		var decision struct {
			Approved   *bool           `json:"approved"`
			Reason     string          `json:"reason"`
			EditedArgs json.RawMessage `json:"editedArgs"`
		}
		switch {
		case item.ID != itemID:
			return nil, nil
		case r.Status == "cancelled":
			return approval(false, "", nil), nil
		case r.Status != "resolved":
			return nil, badRequest(`Use "resolved" or "cancelled".`, "an interrupt has the status %.20q", r.Status)
		case !isYesOrNo(item):
			return &synth.Answer{Action: synth.Reply, Value: r.Payload}, nil
		case json.Unmarshal(r.Payload, &decision) != nil || decision.Approved == nil:
			return nil, badRequest(`Give it the payload {"approved": true} or {"approved": false}.`, "the answer to an interrupt does not say whether it is approved")
		}
		return approval(*decision.Approved, decision.Reason, decision.EditedArgs), nil
	}}
}

type aguiMessage struct {
	ID   string `json:"id"`
	Role string `json:"role"`
	// Content is text, or a list of parts.
	Content    json.RawMessage `json:"content"`
	ToolCallID string          `json:"toolCallId"`
	Error      string          `json:"error"`
	ToolCalls  []struct {
		ID string `json:"id"`
	} `json:"toolCalls"`
}

// claim returns a tool's message as the result of a client's call.
func (m *aguiMessage) claim() claim {
	return claim{call: stepID(m.ToolCallID), decide: func(item *synth.Pending) (*synth.Answer, error) {
		switch {
		case item.Kind != synth.KindClientCall:
			return nil, nil
		case m.Error != "":
			return approval(false, m.Error, nil), nil
		}
		return &synth.Answer{Action: synth.Reply, Value: m.Content}, nil
	}}
}

func (m *aguiMessage) parts() ([]llm.Part, error) {
	var text string
	if json.Unmarshal(m.Content, &text) == nil {
		return []llm.Part{llm.Text(text)}, nil
	}
	var listed []struct {
		Type, Text string
		Source     struct{ Type, Value, MimeType string }
	}
	if err := json.Unmarshal(m.Content, &listed); err != nil {
		return nil, badRequest("Give text, or a list of parts.", "a message's content: %v", err)
	}
	var parts []llm.Part
	for _, part := range listed {
		if part.Type == "text" {
			parts = append(parts, llm.Text(part.Text))
			continue
		}
		address := part.Source.Value
		if part.Source.Type == "data" {
			address = "data:;base64," + address
		}
		file, err := fileAt(address, part.Type, part.Source.MimeType)
		if err != nil {
			return nil, err
		}
		if part.Type == "image" {
			file.Kind = llm.ImagePart
		}
		parts = append(parts, file)
	}
	return parts, nil
}

func (r *AGUIRequest) message(m *aguiMessage) (*message, error) {
	parts, err := m.parts()
	var props struct{ IfBusy synth.Busy }
	_ = json.Unmarshal(r.Props, &props) // they are the page's own, and may be any value
	latest := &message{id: m.ID, parts: parts, ifBusy: props.IfBusy}
	for _, tool := range r.Tools {
		latest.tools = append(latest.tools, llm.ToolSpec{Name: tool.Name, Description: tool.Description, Schema: tool.Parameters})
	}
	if len(r.Context) > 0 {
		latest.context = []llm.Part{llm.File("page-context.json", "application/json", strictjson.Must(r.Context))}
	}
	return latest, err
}

// PostAGUI takes a new message or answers, and streams what comes of them. A request with
// neither is a client that has lost its stream, and gets the turn again from its beginning.
func (c *Chat) PostAGUI(ctx context.Context, w http.ResponseWriter, req *AGUIRequest) error {
	messages, lastOfUser := make([]aguiMessage, len(req.Messages)), -1
	var claims []claim
	for i := range messages {
		if err := json.Unmarshal(req.Messages[i], &messages[i]); err != nil {
			return badRequest("Send AG-UI messages.", "message %d: %v", i+1, err)
		}
		switch messages[i].Role {
		case "user":
			lastOfUser = i
		case "tool":
			claims = append(claims, messages[i].claim())
		}
	}
	if req.ThreadID == "" || lastOfUser < 0 {
		return badRequest("Post a RunAgentInput.", `the request needs a "threadId", and a message of the user's`)
	}
	for _, resume := range req.Resume {
		claims = append(claims, resume.claim())
	}
	res, err := c.runOf(ctx, req.ThreadID, claims)
	shown, answered := view{}, false
	if res != nil {
		shown, answered, err = c.answer(ctx, res, claims)
	}
	if err != nil {
		return err
	}
	followed := lastOfUser < len(messages)-1
	if !answered || !followed {
		if shown, err = c.viewOfMessage(ctx, req, messages, lastOfUser); err != nil {
			return err
		}
	}
	if !answered && followed {
		messages = messages[:lastOfUser+1]
	}
	out := newAGUIScreen(w, req, messages)
	if len(messages) < len(req.Messages) {
		out.send(object{"type": "MESSAGES_SNAPSHOT", "messages": req.Messages[:len(messages)]})
	}
	c.show(ctx, shown, out)
	return nil
}

// viewOfMessage sends the user's last message. If the client has part of an answer to it, that
// names its run, which then needs no sending.
func (c *Chat) viewOfMessage(ctx context.Context, req *AGUIRequest, messages []aguiMessage, at int) (view, error) {
	latest, err := req.message(&messages[at])
	if err != nil {
		return view{}, err
	}
	if reply := slices.IndexFunc(messages[at:], func(m aguiMessage) bool { return m.Role == "assistant" }); reply >= 0 {
		res, err := c.runOf(ctx, req.ThreadID, []claim{{call: messages[at+reply].ID}})
		if err != nil {
			return view{}, err
		}
		if id := latest.runID(req.ThreadID); res != nil && res.RunID != id {
			if after := arrivalOf(res, id); after < int64(len(res.Journal)) {
				return view{run: res, after: after}, nil
			}
		}
	}
	return c.send(ctx, req.ThreadID, latest)
}

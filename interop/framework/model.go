package framework

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/llm"
)

// turnName names a request by its place in its conversation, never by when it came:
// a graph may hold several conversations at once.
func (s *Session) turnName(req *llm.Request) string {
	replies, first := 0, ""
	for i, m := range req.Messages {
		if i < len(s.Messages) && m.Text() == s.Messages[i].Text() {
			continue
		}
		if m.Role == llm.Assistant {
			replies++
		} else if replies == 0 {
			first += m.Text()
		}
	}
	name := fmt.Sprint("turn-", replies+1)
	if first != "" || req.Instructions != "" && req.Instructions != s.Instructions {
		name += "-" + digest(req.Instructions, first)
	}
	return name
}

// Generate sends a request to the agent's model. The request needs only text, tool calls and their
// results. Generate restores files, reasoning and a provider's opaque data from the earlier steps.
func (s *Session) Generate(req llm.Request) (*llm.Reply, error) {
	s.mu.Lock()
	if err := s.enter(); err != nil {
		s.mu.Unlock()
		return nil, err
	}
	defer s.busy.Done()
	step := s.unique(s.turnName(&req))
	req.Messages, req.Settings = s.restore(req.Messages), s.settingsFor(&req)
	final := s.final
	s.mu.Unlock()

	var reply *llm.Reply
	var err error
	switch {
	case final != nil: // the framework needs a last word to end on
		reply = &llm.Reply{Message: *llm.NewMessage(llm.Assistant, cmp.Or(final.result.String(), "Done.")), Stop: llm.StopEnd}
	case s.direct:
		reply, err = s.directReply()
	default:
		reply, err = synth.CallModel(s.ctx, step, req)
	}
	if err != nil {
		return nil, s.stop(err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = req
	s.latest.Messages = append(slices.Clip(req.Messages), &reply.Message)
	given := &llm.Reply{Message: llm.Message{Role: llm.Assistant}, Stop: reply.Stop, Usage: reply.Usage}
	if text := reply.Message.Text(); text != "" {
		given.Message.Parts = append(given.Message.Parts, llm.Text(text))
	}
	var before *call
	for i, part := range reply.Message.Calls() {
		c := &call{
			step: fmt.Sprintf("%s-tool-%d", step, i+1), part: part, asked: req.Messages, reply: &reply.Message, after: before,
			arrived: make(chan struct{}), done: make(chan struct{}),
		}
		s.calls[c.step], s.open, before = c, append(s.open, c), c
		given.Message.Parts = append(given.Message.Parts, llm.Part{Kind: llm.CallPart, ID: c.step, Name: part.Name, Args: part.Args})
	}
	s.lastStop = reply.Stop
	if reply.Stop == llm.StopTools {
		s.lastStop = llm.StopEnd
	}
	return given, nil
}

// settingsFor fills in the agent's settings. As in Synth's own loop, a forced call is the first turn's alone.
func (s *Session) settingsFor(req *llm.Request) llm.Settings {
	theirs, ours := req.Settings, s.agent.Settings
	called := slices.ContainsFunc(req.Messages, func(m *llm.Message) bool { return m.Role == llm.Tool })
	if ours.ToolChoice != "" && (len(req.Tools) == 0 || called && ours.ToolChoice != "none") {
		ours.ToolChoice = "auto"
	}
	return llm.Settings{
		Temperature: cmp.Or(theirs.Temperature, ours.Temperature), MaxTokens: cmp.Or(theirs.MaxTokens, ours.MaxTokens),
		ToolChoice: cmp.Or(theirs.ToolChoice, ours.ToolChoice), Effort: cmp.Or(theirs.Effort, ours.Effort),
	}
}

// restore returns the framework's messages with what it was not given.
func (s *Session) restore(theirs []*llm.Message) (ours []*llm.Message) {
	attached := false
	sameText := func(a, b *llm.Message) bool { return a.Role == b.Role && a.Text() == b.Text() }
	if given := len(s.Messages) - 1; len(theirs) > given && slices.EqualFunc(theirs[:given], s.Messages[:given], sameText) {
		ours, theirs = slices.Clone(s.earlier), theirs[given:]
	}
	for _, m := range theirs {
		m = &llm.Message{Role: m.Role, Parts: slices.Clone(m.Parts)}
		if calls := m.Calls(); len(calls) > 0 && s.calls[calls[0].ID] != nil {
			m = s.calls[calls[0].ID].reply
		}
		if !attached && m.Role == llm.User && m.Text() == s.Messages[len(s.Messages)-1].Text() {
			m.Parts, attached = append(m.Parts, s.input.Files...), true
			ours = append(ours, m)
			if s.note != "" {
				ours = append(ours, conversation.Note(s.note))
			}
			continue
		}
		for i := range m.Parts {
			if p := &m.Parts[i]; p.Kind == llm.ResultPart && s.calls[p.ID] != nil {
				c := s.calls[p.ID]
				p.ID, p.Name, p.Files, p.Failed = c.part.ID, c.part.Name, c.result.Files, p.Failed || c.err != nil
			}
		}
		if last := len(ours) - 1; last >= 0 && m.Role == llm.Tool && ours[last].Role == llm.Tool {
			ours[last] = &llm.Message{Role: llm.Tool, Parts: slices.Concat(ours[last].Parts, m.Parts)}
		} else {
			ours = append(ours, m)
		}
	}
	return ours
}

// directReply stands in for the model that is none: it calls the tool that the input names.
func (s *Session) directReply() (*llm.Reply, error) {
	request := struct {
		Tool  string
		Input json.RawMessage
	}{Input: json.RawMessage("{}")}
	if json.Unmarshal([]byte(s.input.String()), &request) != nil || !slices.ContainsFunc(s.Tools, func(t llm.ToolSpec) bool { return t.Name == request.Tool }) {
		return nil, fault.New(fault.Config, "framework", `Pass {"tool": "NAME", "input": {…}}, or choose a model.`,
			"without a model the input must name one of the agent's tools")
	}
	part := llm.Part{Kind: llm.CallPart, ID: "call_1", Name: request.Tool, Args: request.Input}
	return &llm.Reply{Message: llm.Message{Role: llm.Assistant, Parts: []llm.Part{part}}, Stop: llm.StopTools}, nil
}

package synth

import (
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// nameThread has the agent's TitleModel name its thread, if this was the thread's first turn.
// If the model fails, the first title stands: a run does not fail for lack of one.
func (s *session) nameThread(answer Value) error {
	header := s.run.header
	if s.def.TitleModel == nil || !s.isRoot() || header.Thread == "" || header.ThreadLen > 0 || header.ForkOf != "" || s.Paused() {
		return nil
	}
	plan := &engine.Plan{Key: s.Key("~title"), Start: record.Start{Kind: record.KindTitle, Effect: record.Group, Held: true}}
	_, err := s.execute(s, plan, func(inner *scope) (*record.End, error) {
		inner.held = true // a title is not part of the answer
		key := inner.Key("model")
		out := s.recordedReply(key)
		if out.End == nil {
			transcript := clip.Middle("User: "+s.input.String()+"\n\nAssistant: "+answer.String(), conversation.TitleBytes, nil)
			req := &llm.Request{Instructions: conversation.TitleInstructions, Messages: []*llm.Message{llm.NewMessage(llm.User, transcript)}}
			out, _ = s.retry(inner, &modelRequest{Request: req, key: key}, s.def.TitleModel)
		}
		if !out.End.Succeeded() {
			return nil, nil
		}
		reply := record.OutputAs[llm.Reply](out.End)
		return nil, s.setTitle(conversation.TitleIn(reply.Message.Text(), reply.Stop))
	})
	return err
}

// setTitle names the run's thread, unless someone has done so already.
func (s *session) setTitle(title string) error {
	store, thread := s.run.opts.store, s.run.header.Thread
	if title == "" {
		return nil
	}
	w, err := conversation.ClaimThread(s, store, thread)
	if err != nil {
		return err
	}
	defer w.Release(s)
	if !w.Exists() {
		return nil
	}
	head, err := store.Head(s, conversation.ThreadPrefix+thread)
	if err != nil {
		return err
	}
	whole, err := conversation.WholeThread(s, store, thread)
	if err != nil || head.Name != conversation.FirstTitle(whole.Messages) {
		return err
	}
	return w.SetTitle(s, title)
}

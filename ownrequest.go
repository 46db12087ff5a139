package synth

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// This file gives the requests of a loop of one's own what the built-in loop gives its turns:
// limits, shortened results and compaction.

// ownCompaction names the steps that compact such a request.
const ownCompaction = "compact request"

// loopViews remembers the views of the conversations that have been compacted, so that a request
// which continues one has the same beginning, and needs no new summary. A loop may hold several at once.
type loopViews struct {
	mu    sync.Mutex
	known []loopView
}

type loopView struct {
	// length and digest identify the messages that the view was made for.
	length int
	digest string
	view   conversation.View
}

// windowOf returns messages under the view of the longest conversation that they continue, and their digest.
func (v *loopViews) windowOf(messages []*llm.Message) (window conversation.Window, digest string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	var view conversation.View
	for i, m := range messages {
		window.Add(m)
		if m.Role == llm.User {
			window.Task = i
		}
		for _, known := range v.known {
			if known.length == window.Len() && known.digest == window.Digest() {
				view = known.view
			}
		}
	}
	digest = window.Digest()
	if view != (conversation.View{}) {
		window.Apply(view)
	}
	return window, digest
}

func (v *loopViews) remember(window *conversation.Window, digest string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.known = append(v.known, loopView{length: window.Len(), digest: digest, view: window.View()})
}

// replyTo returns the step that holds the reply to a request of [CallModel].
func (s *session) replyTo(at *scope, key string, req *llm.Request) (engine.Outcome, error) {
	number := int(s.turns.Add(1))
	out := s.replyOfTurn(key)
	if out.End != nil && out.Step.Kind == record.KindModel {
		// Replaying the step finds out whether its name has been used twice.
		if _, err := at.execute(at, &engine.Plan{Key: out.Step.Key, Start: record.Start{Kind: record.KindModel}, AnyInput: true}, nil); err != nil {
			return out, err
		}
	}
	if out.End != nil && !s.run.expects(key+"/compact") {
		return out, nil
	}
	req.Instructions = cmp.Or(req.Instructions, s.instructions)
	req.Settings = cmp.Or(req.Settings, s.def.Settings)
	req.Messages = conversation.Repair(req.Messages)
	if out.End == nil {
		if err := cmp.Or(s.limits.check(number, repeatsOf(req.Messages)), s.checkContextPolicy(), s.checkProviderTools(at, req.ProviderTools)); err != nil {
			return out, err
		}
	}
	window, digest := s.views.windowOf(s.fitResults(req))
	c := &compactor{session: s, at: at, window: &window, key: key, name: ownCompaction}
	overhead := conversation.TextTokens(req.Instructions) + len(req.Schema)/3
	for _, tool := range req.Tools {
		overhead += toolTokens(tool)
	}
	compactions, err := c.replayCompactions()
	for overflowed := false; err == nil && !out.End.Succeeded(); overflowed = true {
		if err = c.compact(&compactions, overhead, overflowed); err != nil {
			break
		}
		req.Messages = window.Sent()
		if out, err = s.consult(at, key, req, nil); !overflowed && errors.Is(err, llm.ErrContextOverflow) && window.Len() > 0 {
			err = nil
		}
	}
	if compactions > 0 {
		s.views.remember(&window, digest)
	}
	return out, err
}

// repeatsOf counts the turns at the end of a conversation that made the same calls and got the same results.
func repeatsOf(messages []*llm.Message) (count int) {
	if len(messages) == 0 || messages[len(messages)-1].Role != llm.Tool {
		return 0
	}
	for count = 1; repeatsItself(messages); count++ {
		messages = messages[:len(messages)-2]
	}
	return count
}

// fitResults returns a request's messages with their long results shortened. If the request
// offers read_result, and a result is that of one of the agent's calls, it says how to read the rest.
func (s *session) fitResults(req *llm.Request) []*llm.Message {
	readable := slices.ContainsFunc(req.Tools, func(tool llm.ToolSpec) bool { return tool.Name == readResultTool })
	isLong := func(p llm.Part) bool { return p.Kind == llm.ResultPart && len(p.Text) > s.resultBytes() }
	messages := slices.Clone(req.Messages)
	for i, m := range messages {
		if !slices.ContainsFunc(m.Parts, isLong) {
			continue
		}
		messages[i] = new(*m)
		messages[i].Parts = slices.Clone(m.Parts)
		for j, part := range m.Parts {
			if !isLong(part) {
				continue
			}
			text := clip.Middle(part.Text, s.resultBytes(), nil)
			if key := s.stepWithResult(part.Text); readable && key != "" {
				text = s.fitResult(key, part.Text)
			}
			messages[i].Parts[j].Text = text
		}
	}
	return messages
}

// stepWithResult returns the key of the agent's first call that gave this text, or "".
func (s *session) stepWithResult(text string) (key string) {
	s.run.Inspect(func(*record.Tree) {
		for _, step := range s.Step().Children {
			if step.Kind == record.KindTool && step.End.Succeeded() && record.OutputAs[Value](step.End).String() == text {
				key = step.Key
				return
			}
		}
	})
	return key
}

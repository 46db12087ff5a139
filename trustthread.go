package synth

import (
	"context"
	"errors"
	"slices"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file carries a run's mark along a conversation. Every message of a marked run
// has the mark, and the next run takes it from them and puts it on its own. So the mark is
// on the latest message whatever compaction drops, and goes with any copy of the thread.

func markOfMessages(messages []*llm.Message) (mark llm.Mark) {
	for _, m := range messages {
		if m == nil {
			continue
		}
		mark = mark.And(m.Mark)
		if m.Mark == "" && slices.ContainsFunc(m.Parts, isUntrusted) {
			mark = llm.MarkUntrusted
		}
	}
	return mark
}

// threadMessages returns the end of the run's thread, as it was when the run began.
func (r *run) threadMessages(ctx context.Context) ([]*llm.Message, error) {
	if r.header.Thread == "" || r.header.History != nil || r.opts.store == nil {
		return r.header.History, nil
	}
	r.thread.mu.Lock()
	defer r.thread.mu.Unlock()
	before, err := r.loadThread(ctx)
	if errors.Is(err, ErrNotFound) {
		return nil, nil // no model can read a deleted thread either
	}
	if err != nil {
		return nil, err
	}
	return before.Messages, nil
}

// markEarlierCalls marks the run if the agent's earlier conversation holds a result of an
// untrusted tool without a mark, as one does that a client kept, or that is older than the setting.
func (s *session) markEarlierCalls(box *toolbox) {
	hasSources := s.def.Settings.ProviderTools.Names() != nil
	for i := range box.tools {
		hasSources = hasSources || s.markOfTool(&box.tools[i]) != ""
	}
	if !hasSources {
		return
	}
	thread, _ := s.run.threadMessages(s) // markInput has loaded it
	for _, m := range slices.Concat(thread, s.input.History) {
		if m == nil || m.Mark == llm.MarkUntrusted {
			continue
		}
		for i := range m.Parts {
			var mark llm.Mark
			switch part := &m.Parts[i]; {
			case part.Kind == llm.ProviderCallPart:
				mark = s.markOfProviderTool(part.Name)
			case part.Kind == llm.CallPart && box.find(part.Name) != nil:
				mark = s.markOfTool(box.find(part.Name))
			}
			if m.Mark == "" || mark == llm.MarkUntrusted {
				s.addMark(mark, fromUnmarkedCalls)
			}
		}
	}
}

// markedForThread returns what the run said, with its mark and that of the thread before
// it. Results that a later run may not trust are flagged.
func (r *run) markedForThread(before, said []*llm.Message) []*llm.Message {
	mark := r.mark().And(r.header.Mark).And(markOfMessages(before)).And(markOfMessages(said))
	if mark == "" {
		return said
	}
	standings := map[[2]string]standing{}
	composedInput := false
	r.Inspect(func(t *record.Tree) {
		composedInput = t.Header.Mark != "" || markedFrom(t, fromParentRun)
		if t.Root == nil {
			return
		}
		for step := range t.Root.Descendants() {
			if step.Kind == record.KindTool && step.End != nil {
				key := [2]string{step.CallID, step.Name}
				standings[key] = max(standings[key], standingOfResult(t, step))
			}
		}
	})
	marked := make([]*llm.Message, len(said))
	for i, m := range said {
		marked[i] = new(*m)
		marked[i].Mark, marked[i].Parts = mark, slices.Clone(m.Parts)
		for j := range m.Parts {
			part := &marked[i].Parts[j]
			if part.Kind == llm.ResultPart {
				result := standings[[2]string{part.ID, part.Name}]
				part.Untrusted, part.Derived = result == outside, result != outside && result != vouched
			} else if m.Role == llm.User {
				part.Derived = composedInput
			}
		}
	}
	return marked
}

func markedFrom(t *record.Tree, from string) bool {
	return slices.ContainsFunc(t.Readings, func(r record.Reading) bool { return r.From == from })
}

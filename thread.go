package synth

import (
	"context"
	"slices"
	"sync"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// threadState is a run's part in its thread.
type threadState struct {
	mu sync.Mutex
	// before is the thread as it was when the run began, and sent is how a model sees that.
	// Both are loaded when they are first needed.
	before *conversation.History
	sent   []*llm.Message
	// view, if set, is how a root without the built-in loop has compacted it.
	view *conversation.View
	// added is set once the run's turn is in the thread.
	added bool
}

func (t *threadState) sentBefore() []*llm.Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sent
}

// loadThread returns the thread as it was when the run began. The caller holds r.thread.mu.
func (r *run) loadThread(ctx context.Context) (*conversation.History, error) {
	if r.thread.before == nil {
		before, err := conversation.LoadThread(ctx, r.opts.store, r.header.Thread, r.header.ThreadSeq)
		if err != nil {
			return nil, err
		}
		r.thread.before = before
	}
	return r.thread.before, nil
}

// threadSoFar returns the conversation that came before the run: that of its thread,
// or the copy that an exported run carries.
func (r *run) threadSoFar(ctx context.Context) (conversation.Window, error) {
	header := r.header
	if header.Thread == "" && header.History == nil {
		return conversation.Window{}, nil
	}
	r.thread.mu.Lock()
	defer r.thread.mu.Unlock()
	// The copy ends where the thread did, so that the positions in recorded compactions still hold.
	before := &conversation.History{Base: max(0, header.ThreadLen-len(header.History)), Messages: header.History}
	if header.History == nil {
		var err error
		if before, err = r.loadThread(ctx); err != nil {
			return conversation.Window{}, err
		}
	}
	window := before.Window()
	if r.thread.view != nil {
		window.Apply(*r.thread.view)
	}
	r.thread.sent = window.Sent()
	return window, nil
}

// A finishedTurn is what a run that has its answer adds to its thread.
type finishedTurn struct {
	said []*llm.Message
	// outlook is nil unless the root is an agent with the built-in loop, which takes steered messages.
	outlook *conversation.Outlook
}

// addToThread adds the run's messages to its thread. It adds nothing unless the thread
// is waiting for this run: an earlier attempt may have added them, or the run may be a copy.
// Nor does it if the user has written again, and the run can take that: it then returns true.
func (r *run) addToThread(ctx context.Context, turn *finishedTurn) (goesOn bool, _ error) {
	if r.header.ForkOf != "" || r.thread.added {
		return false, nil
	}
	if r.thread.sentBefore() == nil {
		// A run whose thread has been deleted must fail, even if its runner never read the thread.
		if _, err := r.threadSoFar(ctx); err != nil {
			return false, err
		}
	}
	if err := r.Flush(true); err != nil { // the thread must not get ahead of the journal
		return false, err
	}
	w, err := conversation.ClaimThread(ctx, r.opts.store, r.header.Thread)
	if err != nil {
		return false, err
	}
	defer w.Release(ctx)
	if w.Open != r.ID() {
		return false, nil
	}
	if err := r.TakePosts(); err != nil {
		return false, err
	}
	r.Inspect(func(t *record.Tree) { w.Unread = unreadOf(t) })
	if turn.outlook != nil && r.hasUnread() {
		return true, nil
	}
	r.thread.mu.Lock()
	defer r.thread.mu.Unlock()
	before, err := r.loadThread(ctx)
	if err != nil {
		return false, err
	}
	outlook := turn.outlook
	if outlook == nil {
		outlook = &conversation.Outlook{Scale: before.Scale}
		r.Inspect(func(t *record.Tree) { outlook.View = threadViewOf(t, before) })
	}
	err = w.Add(ctx, before, r.markedForThread(before.Messages, turn.said), *outlook)
	r.thread.added = err == nil
	return false, err
}

// endTurn adds what a root agent has said, and then its answer, to its run's thread if that has one.
// It returns true, and adds nothing, if the user has written again.
func (s *session) endTurn(answer *llm.Message) (goesOn bool, _ error) {
	if !s.isRoot() || s.run.header.Thread == "" || s.Paused() {
		return false, nil
	}
	if err := s.run.Stopped(s); err != nil {
		return false, err
	}
	if len(s.window.Messages) == 0 { // the agent has a loop of its own
		return false, s.endPlainTurn(s.input, answer, s.def.Model != nil && !s.def.isDirect())
	}
	turn := &finishedTurn{
		said:    append(slices.Clone(s.window.Messages[s.earlier:]), answer),
		outlook: &conversation.Outlook{View: s.window.View(), Scale: s.window.Scale.Lasting()},
	}
	for _, position := range slices.Backward(s.briefs) {
		at := position - s.window.Base - s.earlier
		turn.said = slices.Delete(turn.said, at, at+1)
		turn.outlook.View = turn.outlook.View.Without(position)
	}
	if s.holdsText() { // no guard has seen the reasoning
		for i, m := range turn.said {
			turn.said[i] = withoutReasoning(m)
		}
	}
	s.run.Inspect(func(t *record.Tree) { turn.outlook.Route = routeOf(t.Root) })
	return s.run.addToThread(s, turn)
}

// History returns the current conversation: the messages of the nearest enclosing agent that has
// any, up to its latest reply. If there is no such agent, it returns the messages of the run's
// thread.
func History(ctx context.Context) ([]*llm.Message, error) {
	s := scopeOf(ctx)
	if s == nil {
		return nil, outsideRun("History")
	}
	for agent := s.agent; agent != nil; agent = agent.parent {
		if sent := agent.window.Sent(); len(sent) > 0 {
			return sent, nil
		}
		if sent, _ := ctx.Value(historyKey{agent}).([]*llm.Message); sent != nil {
			return sent, nil
		}
	}
	window, err := s.run.threadSoFar(ctx)
	return window.Sent(), err
}

package synth

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// threadState is a run's part in its thread.
type threadState struct {
	mu sync.Mutex
	// before is the thread as it was when the run began, and sent is how a model sees that.
	// Both are loaded when they are first needed.
	before *conversation.History
	sent   []*llm.Message

	// said and outlook are set by an agent at the root, which has more to add than its answer.
	said    []*llm.Message
	outlook *conversation.Outlook
}

func (t *threadState) sentBefore() []*llm.Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sent
}

// openThread makes a new run its thread's writer, and notes its position in the header.
func (r *run) openThread(id string, header *record.Header) error {
	ctx, store := r.Context(), r.opts.store
	if store == nil {
		return fault.New(ErrConfig, "thread", "Pass synth.WithStore; journal.NewMemory() will do within one process.", "a thread needs a store")
	}
	if err := engine.CheckID("thread", id); err != nil {
		return err
	}
	w, err := conversation.ClaimThread(ctx, store, id)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	if w.Open != "" && w.Open != r.ID() {
		if err := closeAbandoned(ctx, store, id, w, r.opts.queuing); err != nil {
			return err
		}
	}
	header.Thread, header.ThreadSeq = id, w.Last
	if header.ThreadLen, err = w.Len(ctx); err != nil {
		return err
	}
	return w.Begin(ctx, r.ID())
}

// closeAbandoned ends the thread's last run if that failed or was interrupted, and
// adds what it had said. If that run will go on, the thread is busy. UnderWorker is set if
// a worker looks after the store, and so takes up interrupted runs.
func closeAbandoned(ctx context.Context, store journal.Store, id string, w *conversation.ThreadWriter, underWorker bool) error {
	busy := fault.New(ErrConflict, "thread", "Wait for that run, answer it or cancel it.", "thread %q is in use by run %q", id, w.Open)
	last, err := claimStored(ctx, store, w.Open)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil
	case errors.Is(err, ErrConflict):
		return busy
	case err != nil:
		return err
	}
	defer last.Close()
	status := last.status()
	interrupted := status == journal.Interrupted || status == journal.Running // a running run with no owner has crashed
	if status == journal.Paused || status == journal.Waiting || status == journal.Queued || interrupted && underWorker {
		return busy
	}
	if !status.Final() {
		replaced := fault.New(ErrCancelled, "thread", "", "a later run on thread %q took the place of this one", id)
		if err := last.Commit(journal.Cancelled, replaced); err != nil {
			return err
		}
	}
	before, err := conversation.LoadThread(ctx, store, id, w.Last)
	if err != nil {
		return err
	}
	var turn unfinishedTurn
	last.Inspect(func(t *record.Tree) { turn = unfinishedTurnOf(t, last.input, status, before) })
	return w.Add(ctx, before, last.markedForThread(before.Messages, turn.said), conversation.Outlook{View: turn.view, Scale: before.Scale})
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
	r.thread.sent = window.Sent()
	return window, nil
}

// addToThread adds the run's messages to its thread. It adds nothing unless the thread
// is waiting for this run: an earlier attempt may have added them, or the run may be a copy.
func (r *run) addToThread(ctx context.Context, answer Value) error {
	if r.header.Thread == "" || r.header.ForkOf != "" {
		return nil
	}
	if r.thread.sentBefore() == nil {
		// A run whose thread has been deleted must fail, even if its runner never read the thread.
		if _, err := r.threadSoFar(ctx); err != nil {
			return err
		}
	}
	if err := r.Flush(true); err != nil { // the thread must not get ahead of the journal
		return err
	}
	w, err := conversation.ClaimThread(ctx, r.opts.store, r.header.Thread)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	if w.Open != r.ID() {
		return nil
	}
	r.thread.mu.Lock()
	defer r.thread.mu.Unlock()
	before, err := r.loadThread(ctx)
	if err != nil {
		return err
	}
	said, outlook := r.thread.said, before.Outlook
	if said == nil {
		said = []*llm.Message{r.input.message(llm.User), Value{Text: answer.String()}.message(llm.Assistant)}
	}
	if r.thread.outlook != nil {
		outlook = *r.thread.outlook
	}
	return w.Add(ctx, before, r.markedForThread(before.Messages, said), outlook)
}

// leaveForThread gives the run what its root agent said, ending with the answer.
func (s *session) leaveForThread(answer *llm.Message) {
	state := &s.run.thread
	if len(answer.Parts) == 0 || s.holdsText() && len(withoutReasoning(answer).Parts) == 0 {
		answer = llm.NewMessage(llm.Assistant, "(no answer)")
	}
	if len(s.window.Messages) == 0 { // the agent has a loop of its own
		state.said = []*llm.Message{s.input.message(llm.User), answer}
		return
	}
	state.said = append(s.withFinalResults(slices.Clone(s.window.Messages[s.earlier:])), answer)
	state.outlook = &conversation.Outlook{View: s.window.View(), Scale: s.window.Scale.Lasting()}
	if s.holdsText() { // no guard has seen the reasoning
		for i, m := range state.said {
			state.said[i] = withoutReasoning(m)
		}
	}
}

// withFinalResults returns the agent's messages with the thread's form of the result that
// was the answer, if one was. The answer follows, so the thread must not have it twice, or
// before the guards have passed it. A hand-off brings the other agent's calls.
func (s *session) withFinalResults(said []*llm.Message) []*llm.Message {
	if s.finalCalls == nil {
		return said
	}
	results := *said[len(said)-1]
	results.Parts = slices.Clone(results.Parts)
	said[len(said)-1] = &results
	s.run.Inspect(func(*record.Tree) {
		for i, call := range s.finalCalls {
			if call.step.Held || isHandoff(call.step) {
				result, following := resultForThread(call.step, results.Parts[i])
				results.Parts[i] = result
				said = append(said, following...)
			}
		}
	})
	return said
}

// History returns the conversation that ctx is part of: that of the nearest
// agent that has one, up to its latest reply, or else the run's thread.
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

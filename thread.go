package synth

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// threadState is a run's part in its thread.
type threadState struct {
	mu     sync.Mutex
	before *conversation.History
	// said and outlook are set by an agent at the root, which has more to add than its answer.
	said    []*llm.Message
	outlook *conversation.Outlook
}

// openThread makes the run its thread's writer, and returns its position there.
func (r *run) openThread(id string) (int64, error) {
	if r.opts.store == nil {
		return 0, failure(ErrConfig, "thread", "Pass synth.WithStore; journal.NewMemory() will do within one process.", "a thread needs a store")
	}
	if err := checkID("thread", id); err != nil {
		return 0, err
	}
	w, err := conversation.ClaimThread(r.ctx, r.opts.store, id)
	if err != nil {
		return 0, err
	}
	defer w.Release(r.ctx)
	if w.Open != "" && w.Open != r.id {
		if err := closeAbandoned(r.ctx, r.opts.store, id, w); err != nil {
			return 0, err
		}
	}
	return w.Last, w.Begin(r.ctx, r.id)
}

// closeAbandoned ends the thread's last run, if it failed or was interrupted, and adds what it had said.
func closeAbandoned(ctx context.Context, store journal.Store, id string, w *conversation.ThreadWriter) error {
	busy := failure(ErrConflict, "thread", "Wait for that run, answer it or cancel it.", "thread %q is in use by run %q", id, w.Open)
	last, err := claimStored(ctx, store, w.Open)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil
	case errors.Is(err, ErrConflict):
		return busy
	case err != nil:
		return err
	}
	defer last.close()
	res := last.snapshot()
	if res.Status == journal.Paused || res.Status == journal.Queued {
		return busy
	}
	if !res.Status.Final() {
		closed := failure(ErrCancelled, "thread", "", "a later run on thread %q took the place of this one", id)
		if _, err := last.commit(&statusRecord{Status: journal.Cancelled, Error: closed}); err != nil {
			return err
		}
	}
	before, err := conversation.LoadThread(ctx, store, id, w.Last)
	if err != nil {
		return err
	}
	said, outlook := last.transcript(), before.Outlook
	if view := last.lastView(); view != nil && len(said) > 0 {
		// Its summary is paid for, and a limit that it learnt may be the thread's way out of an overflow.
		outlook.View = view.UpTo(before.Len())
	}
	return w.Add(ctx, before, said, outlook)
}

// lastView returns what the root agent's last compaction decided, if it had one.
func (t *tree) lastView() *conversation.View {
	if t.root == nil {
		return nil
	}
	for _, n := range slices.Backward(t.root.children) {
		if n.Kind == kindCompact && n.end != nil && n.end.Error == nil {
			return outputAs[conversation.View](n)
		}
	}
	return nil
}

// transcript rebuilds an unfinished run's messages from its journal, without what no guard passed.
func (t *tree) transcript() []*llm.Message {
	if t.root == nil {
		return nil
	}
	ended := func(key string) *node {
		if n := t.nodes[key]; n != nil && n.end != nil && n.end.Error == nil {
			return n
		}
		return nil
	}
	input := t.first.Input
	if key := t.root.key + "/input"; ended(key) != nil {
		input = input.withText(outputAs[checkedRecord](t.nodes[key]).Text)
	} else if t.nodes[key] != nil {
		return nil
	}
	said := []*llm.Message{input.message(llm.User)}
	for _, n := range t.root.children {
		if n.Kind != kindModel || ended(n.key) == nil {
			continue
		}
		turn, reply := turnOf(n.key), &outputAs[llm.Reply](n).Message
		if n.Held {
			check := ended(turn + "/check")
			if check == nil {
				continue
			}
			reply = withoutReasoning(outputAs[checkedRecord](check).rewrite(reply))
		}
		said = append(said, reply)
		results := &llm.Message{Role: llm.Tool}
		for i, call := range reply.Calls() {
			result := llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name, Failed: true, Text: conversation.NotStarted}
			if step := t.nodes[turn+"/tool-"+strconv.Itoa(i+1)]; step != nil && step.end == nil {
				result.Text = conversation.OutcomeUnknown
			} else if step != nil {
				result = step.resultPart(call)
				result.Text = clip.Middle(result.Text, defaultResultBytes, nil)
			}
			results.Parts = append(results.Parts, result)
		}
		said = append(said, results)
	}
	return conversation.Repair(said)
}

func withoutReasoning(m *llm.Message) *llm.Message {
	bare := *m
	bare.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p llm.Part) bool { return p.Kind == llm.ReasoningPart })
	return &bare
}

func (r *run) threadHistory(ctx context.Context) (*conversation.History, error) {
	r.thread.mu.Lock()
	defer r.thread.mu.Unlock()
	if r.thread.before != nil {
		return r.thread.before, nil
	}
	before, err := conversation.LoadThread(ctx, r.opts.store, r.first.Thread, r.first.ThreadSeq)
	r.thread.before = before
	return before, err
}

// threadSoFar returns the conversation that the run's thread held when the run began.
func (r *run) threadSoFar(ctx context.Context) (conversation.Window, error) {
	if r.first.Thread == "" {
		return conversation.Window{}, nil
	}
	before, err := r.threadHistory(ctx)
	if err != nil {
		return conversation.Window{}, err
	}
	talk := conversation.Window{Base: before.Base, Messages: slices.Clip(before.Messages), Scale: before.Scale}
	talk.Task = talk.Len()
	talk.Apply(before.View)
	return talk, nil
}

// addToThread adds the run's messages to its thread, unless an earlier attempt did.
func (r *run) addToThread(ctx context.Context, answer Value) error {
	if r.first.Thread == "" || r.first.ForkOf != "" || r.halted.Load() != nil {
		return nil
	}
	before, err := r.threadHistory(ctx)
	if err == nil {
		err = r.log.flush(true) // the thread must not get ahead of the journal
	}
	if err != nil {
		return err
	}
	w, err := conversation.ClaimThread(ctx, r.opts.store, r.first.Thread)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	if w.Open != r.id {
		return nil
	}
	said, outlook := r.thread.said, before.Outlook
	if said == nil {
		said = []*llm.Message{r.first.Input.message(llm.User), Value{Text: answer.String()}.message(llm.Assistant)}
	}
	if r.thread.outlook != nil {
		outlook = *r.thread.outlook
	}
	return w.Add(ctx, before, said, outlook)
}

package verify

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file keeps the background queue's answers through a crash. The store lists each
// answer until its verdict is attached. The list holds no text: the case is rebuilt from
// the run's journal, and so is deleted with the run.

const (
	// queuedStep names the step that records what the journal would otherwise lack of a case.
	queuedStep = "queue-verification"
	// recoverEvery is how often a working verifier looks for answers that others have left.
	recoverEvery = time.Minute
)

// A debt is a store's entry for an answer that has no verdict yet.
type debt struct {
	store journal.Store
	// space names the agent. Key is the run's id, a slash, and the key of the queuedStep.
	space, key string
}

// id tells the debt from those of other tenants' runs with the same id.
func (d debt) id() string { return journal.JoinID(journal.TenantOf(d.store), d.key) }

func debtSpace(agent string) string { return "unverified/" + agent }

// owe lists the answer that the guard's step in ctx is about.
func owe(ctx context.Context, c Case) (debt, error) {
	run := synth.Info(ctx)
	name := synth.UniqueName(ctx, queuedStep)
	owed := debt{run.Store, debtSpace(c.Name), run.RunID + "/" + run.Step + "/" + name}
	rest := Case{Input: c.Input, Schema: c.Schema, Latency: c.Latency}
	if run.Depth > 0 || run.ThreadID == "" {
		rest.History, rest.EarlierCalls = c.History, c.EarlierCalls
	}
	_, err := synth.Step(ctx, name, func(ctx context.Context) (Case, error) {
		return rest, owed.store.Put(ctx, owed.space, owed.key, nil)
	}, synth.Read)
	return owed, err
}

// repay takes an answer off the store's list, unless its verdict could not be attached.
func (v *Verifier) repay(owed debt, attachErr error) {
	err := attachErr
	if err == nil || errors.Is(err, synth.ErrNotFound) { // the run may have been deleted
		err = owed.store.Remove(context.Background(), owed.space, owed.key)
	}
	if err != nil {
		run, _, _ := strings.Cut(owed.key, "/")
		v.logger().Warn("a verdict could not be stored, and its answer will be verified again", "run", run, "error", err)
	}
	v.queue.mu.Lock()
	defer v.queue.mu.Unlock()
	delete(v.queue.debts, owed.id())
}

// Recover queues the agent's answers in store that were left without a verdict, because a
// process died or the queue was full. Call it when your program starts. Without that, they
// are found when the agent next answers. An inline verifier does nothing.
//
// An answer that another live process has queued may be verified by both.
func (v *Verifier) Recover(ctx context.Context, store journal.Store, agent *synth.Agent) error {
	if v.inline() {
		return nil
	}
	v.queue.mu.Lock()
	v.queue.markRecovered(journal.JoinID(journal.TenantOf(store), agent.Describe().Name))
	v.queue.mu.Unlock()
	return v.recoverDebts(ctx, store, agent, time.Now())
}

// markRecovered needs q.mu to be held.
func (q *queue) markRecovered(agent string) {
	if q.recoveredAt == nil {
		q.recoveredAt = map[string]time.Time{}
	}
	q.recoveredAt[agent] = time.Now()
}

// recoverNowAndThen recovers in the background, at an agent's first answer and then at
// most once in recoverEvery. After the first time it leaves recent answers to the
// processes that gave them.
func (v *Verifier) recoverNowAndThen(store journal.Store, agent *synth.Agent) {
	name, q := agent.Describe().Name, &v.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	before := time.Now()
	whose := journal.JoinID(journal.TenantOf(store), name)
	last, again := q.recoveredAt[whose]
	if again {
		before = before.Add(-recoverEvery)
	}
	if q.closing || last.After(before) {
		return
	}
	q.markRecovered(whose)
	q.recovering.Go(func() {
		if err := v.recoverDebts(context.Background(), store, agent, before); err != nil {
			v.logger().Warn("answers without a verdict could not be recovered", "name", name, "error", err)
		}
	})
}

// recoverDebts queues the answers that were given before a time. A run that cannot be
// read does not keep the others waiting.
func (v *Verifier) recoverDebts(ctx context.Context, store journal.Store, agent *synth.Agent, before time.Time) error {
	entries, err := store.Scan(ctx, debtSpace(agent.Describe().Name), "", v.maxQueue())
	for _, entry := range entries {
		owed := debt{store, debtSpace(agent.Describe().Name), entry.Key}
		switch failed := v.recoverDebt(ctx, owed, agent, before); {
		case errors.Is(failed, synth.ErrNotFound): // the run or its thread was deleted
			err = errors.Join(err, store.Remove(ctx, owed.space, owed.key))
		case errors.Is(failed, synth.ErrConfig): // a deployed run may not read other runs
		case err == nil:
			err = failed
		}
	}
	return err
}

func (v *Verifier) recoverDebt(ctx context.Context, owed debt, agent *synth.Agent, before time.Time) error {
	runID, key, _ := strings.Cut(owed.key, "/")
	res, err := synth.Load(ctx, owed.store, runID)
	if err != nil {
		return err
	}
	tree, err := record.Fold(runID, res.Journal)
	if err != nil {
		return err
	}
	step := tree.Step(key)
	answered := step != nil && step.End != nil && step.Owner.End != nil && !step.Owner.End.Failed()
	switch {
	case !answered && !res.Status.Final(): // a resume will give the answer
		return nil
	case !answered, VerdictOf(resultAt(res, step.Owner.Key)) != nil:
		return owed.store.Remove(ctx, owed.space, owed.key)
	case step.Ended.After(before):
		return nil
	}
	c := Case{Name: agent.Describe().Name, Instructions: agent.Instructions}
	if err := json.Unmarshal(step.End.Output, &c); err != nil {
		return err
	}
	c.RunID, c.Output = runID, record.OutputAs[synth.Value](step.Owner.End).String()
	if answer := resultAt(res, step.Owner.Key); answer != nil {
		c.Calls = answer.ToolCalls
	}
	if header := tree.Header; step.Owner == tree.Root && header.Thread != "" {
		thread, err := conversation.LoadThread(ctx, owed.store, header.Thread, header.ThreadSeq)
		if err != nil {
			return err
		}
		window := thread.Window()
		c.History, c.EarlierCalls = v.window(turnsOf(thread.Messages)), earlierCallsOf(window.Sent())
	}
	calls := &bill{store: owed.store, runID: runID, step: step.Parent.Key}
	v.enqueue(job{c: c, self: agent.Model, bill: calls, debt: owed.id(), attach: func(verdict *Verdict) {
		v.repay(owed, attachTo(context.Background(), owed.store, runID, key, verdict))
	}})
	return nil
}

// resultAt returns the Result of the runner whose step has this key, or nil.
func resultAt(res *synth.Result, key string) *synth.Result {
	if res.Step == key {
		return res
	}
	for _, child := range res.Children {
		if found := resultAt(child, key); found != nil {
			return found
		}
	}
	return nil
}

// attachTo is [synth.Annotate] for the runner that a step belongs to.
func attachTo(ctx context.Context, store journal.Store, runID, step string, verdict *Verdict) error {
	return appendTo(ctx, store, runID, func(tree *record.Tree) []journal.Record {
		return []journal.Record{tree.Append(step, &record.Note{Name: NoteName, Value: strictjson.Must(verdict)})}
	})
}

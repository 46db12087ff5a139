package fleet

import (
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// This file checks the promises that the journals and the effects must bear out in the end.

func (s *simulation) effectsOf(tenant, run, step string) (found []effect) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.effects {
		if e.tenant == tenant && e.run == run && e.step == step {
			found = append(found, e)
		}
	}
	return found
}

// openRuns returns a tenant's runs that have yet to end, or have a write in doubt.
func (s *simulation) openRuns(tenant string) []journal.Head {
	heads, _ := journal.Tenant(s.store, tenant).List(s.t.Context(), journal.Query{}) // the store itself never fails
	return slices.DeleteFunc(heads, func(head journal.Head) bool { return head.Status.Final() && head.Labels[synth.InDoubtLabel] == "" })
}

// unfinished names the open runs, other than the latest ticks.
func (s *simulation) unfinished() (names []string) {
	for _, tenant := range tenants {
		for _, head := range s.openRuns(tenant) {
			if head.Name != "digest" || time.Since(head.Created) > time.Second {
				names = append(names, tenant+"/"+head.ID+" is "+string(head.Status))
			}
		}
	}
	return names
}

// tellOpenJournals adds the records of the open runs to the story.
func (s *simulation) tellOpenJournals() {
	for _, tenant := range tenants {
		for _, head := range s.openRuns(tenant) {
			records, _ := journal.Tenant(s.store, tenant).Read(s.t.Context(), head.ID, 1, 0) // the store itself never fails
			for _, r := range records {
				s.tell("%s/%s recorded at %v: %s %s %s", tenant, head.ID, r.Time.Sub(s.began), r.Kind, r.Step, r.Data)
			}
		}
	}
}

func (s *simulation) check() {
	if left := s.unfinished(); len(left) > 0 {
		s.tellOpenJournals()
		s.broken("every run ends", "%v", left)
		return
	}
	ticks := map[string]bool{}
	for _, tenant := range tenants {
		store := journal.Tenant(s.store, tenant)
		heads, _ := store.List(s.t.Context(), journal.Query{})
		for _, head := range heads {
			tree, err := engine.Load(s.t.Context(), store, head.ID)
			if err != nil {
				s.broken("a journal can be read", "%v", err)
				continue
			}
			if head.Status.Final() {
				s.checkWrites(tenant, tree)
				s.checkEnd(tenant, tree)
			}
			if tick := head.Labels["synth.tick"]; tick != "" && ticks[tick] {
				s.broken("a tick is one run", "%s", tick)
			} else if tick != "" {
				ticks[tick] = true
			}
		}
		s.checkThread(tenant)
	}
	for _, placed := range s.orders {
		s.checkOrder(placed)
	}
}

func answerOf(step *record.Step) synth.Action {
	if step == nil || step.End == nil {
		return ""
	}
	return record.OutputAs[synth.Answer](step.End).Action
}

func (s *simulation) checkWrites(tenant string, tree *record.Tree) {
	for _, root := range []*record.Step{tree.Root, tree.Undo} {
		if root == nil {
			continue
		}
		for step := range root.Descendants() {
			if step.Effect != record.Write {
				continue
			}
			retries, settled := 0, false
			for _, doubt := range step.Children {
				settled = settled || answerOf(doubt) == synth.Settle
				if answerOf(doubt) == synth.Retry {
					retries++
				}
			}
			name, times := tenant+"/"+tree.ID+" "+step.Key, len(s.effectsOf(tenant, tree.ID, step.Key))
			switch {
			case times > 1+retries:
				s.broken("a write is never repeated silently", "%s ran %d times, and a person retried it %d times", name, times, retries)
			case step.End == nil && !settled && retries < step.Attempts:
				s.broken("a write in doubt reaches a person", "%s", name)
			case step.End.Succeeded() && times == 0 && !settled:
				s.broken("a recorded write took place", "%s", name)
			case step.Name == "refund" && times > 0 && answerOf(tree.Step(step.Key+"~approval")) != synth.Approve:
				s.broken("a call waits for its approval", "%s", name)
			}
		}
	}
}

// checkEnd checks that a run which was cancelled or undone went no further.
func (s *simulation) checkEnd(tenant string, tree *record.Tree) {
	over := false
	replay := record.NewTree(tree.ID)
	for _, next := range tree.Records {
		body, _ := replay.Add(next) // the tree was folded from them
		if start, ok := body.(*record.Start); ok && over && start.Effect == record.Write && !strings.HasPrefix(next.Step, record.UndoKey) {
			s.broken("a cancel and an undo are final", "%s/%s started %s", tenant, tree.ID, next.Step)
		}
		over = over || replay.State.Status.Final() || replay.Undoing
	}
}

func (s *simulation) checkOrder(placed placedOrder) {
	store, name := journal.Tenant(s.store, placed.Tenant), placed.Tenant+"/"+placed.id
	res, err := synth.Load(s.t.Context(), store, placed.id)
	if err != nil {
		s.broken("a run that was acknowledged is stored", "%s: %v", name, err)
		return
	}
	tree, _ := record.Fold(placed.id, res.Journal)
	if rest := tree.Step("order/rest"); rest != nil && rest.End != nil && rest.Ended.Before(rest.Wait.Until.Truncate(time.Microsecond)) {
		s.broken("a sleep lasts its time", "%s slept for %v", name, rest.Ended.Sub(rest.Started))
	}
	switch {
	case res.Status == journal.Done && (placed.NoStock || res.Text != placed.Tenant+" first second"):
		s.broken("signals come once each, in order", "%s gave %q", name, res.Text)
	case res.Status == journal.Undone && !placed.NoStock && !placed.calledOff:
		s.broken("a fault that passes undoes nothing", "%s: %v", name, res.Error)
	case res.Status == journal.Undone:
		s.checkUndo(name, tree, res)
	}
}

func (s *simulation) checkUndo(name string, tree *record.Tree, res *synth.Result) {
	var undone []string
	for _, step := range tree.Undo.Children {
		if step.Effect == record.Write {
			undone = append(undone, strings.TrimPrefix(step.Label(), "undo "))
		}
	}
	var wanted []string
	for _, write := range slices.Backward(tree.Writes()) {
		if !slices.ContainsFunc(res.Leftovers, func(left synth.Leftover) bool { return left.Step == write.Key && left.Reason == "in_doubt" }) {
			wanted = append(wanted, write.Label())
		}
	}
	// A write that was in doubt when the undo began is taken back once it is settled, which may be out of turn.
	for _, write := range tree.Writes() {
		if write.EndSeq > tree.Undo.StartSeq && slices.Contains(undone, write.Label()) {
			late := func(name string) bool { return name == write.Label() }
			undone, wanted = slices.DeleteFunc(undone, late), slices.DeleteFunc(wanted, late)
		}
	}
	if !slices.Equal(undone, wanted) {
		s.broken("an undo takes back every write, the latest first", "%s undid %v of %v", name, undone, wanted)
	}
}

func usersWords(messages []*llm.Message) (texts []string) {
	for _, m := range messages {
		if m.Role == llm.User {
			texts = append(texts, m.Text())
		}
	}
	return texts
}

func (s *simulation) checkRequest(tenant string, req *llm.Request) {
	s.mu.Lock()
	sent := s.sent[tenant]
	s.mu.Unlock()
	if seen := usersWords(req.Messages); len(seen) > len(sent) || !slices.Equal(seen, sent[:len(seen)]) {
		s.broken("messages reach the model once each, in order", "it saw %q of %q", seen, sent)
	}
	for i, m := range req.Messages {
		if calls := m.Calls(); len(calls) > 0 && (i+1 == len(req.Messages) || len(req.Messages[i+1].Parts) != len(calls)) {
			s.broken("every request is valid", "message %d has calls without results", i)
		}
	}
}

func (s *simulation) checkThread(tenant string) {
	thread, err := memory.Threads{Store: journal.Tenant(s.store, tenant)}.Get(s.t.Context(), "t")
	if err != nil {
		s.broken("a message that was acknowledged is stored", "%v", err)
	} else if kept := usersWords(thread.Messages); !slices.Equal(kept, s.sent[tenant]) {
		s.broken("a message that was acknowledged is answered", "the thread has %q of %q", kept, s.sent[tenant])
	}
}

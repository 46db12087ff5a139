package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// Delete removes a thread with its runs and the forks of those runs, the notes that its
// runs made in this store, and the notes and data of its [ByThread] scope. Threads that
// were forked from it stay.
//
// While a run on it is queued, running or paused, or has a write in doubt, the error is
// [synth.ErrConflict] and nothing is removed. After any other error, call Delete again to remove the rest.
func (t Threads) Delete(ctx context.Context, id string) error {
	if id == "" { // it would match every run that has no thread
		return missingThread(id, journal.ErrNotFound)
	}
	id = inCase(ctx, id)
	w, err := conversation.ClaimThread(ctx, t.Store, id)
	if err != nil {
		return err
	}
	existed := w.Exists()
	runs, err := t.deleteDependents(ctx, id, w.Open)
	w.Release(ctx)
	if err != nil || !existed && runs > 0 {
		return err
	}
	defer conversation.ForgetThread(id)
	return missingThread(id, t.Store.Delete(ctx, conversation.ThreadPrefix+id))
}

// deleteDependents deletes all that goes with a thread, and returns the number of runs.
// The caller holds the thread's claim, so no new run can begin on it.
func (t Threads) deleteDependents(ctx context.Context, id, openRun string) (int, error) {
	runs, err := t.runsOf(ctx, id)
	if err != nil {
		return 0, err
	}
	for _, run := range runs {
		// A run that one of the thread's has started may be a workflow with writes to finish or take back.
		stillToEnd := run.ParentID != "" && (run.Status == journal.Waiting || run.Status == journal.Paused)
		if run.Status == journal.Running || run.Status == journal.Queued || stillToEnd {
			return 0, inUse(id, run.RunID)
		}
		if run.Labels[synth.InDoubtLabel] != "" {
			return 0, inDoubt(run.RunID)
		}
	}
	if openRun != "" {
		if err := t.endRun(ctx, id, openRun); err != nil {
			return 0, err
		}
	}
	for prefix := range spacePrefixes(runs) {
		if err := t.eraseMemory(ctx, prefix, id); err != nil {
			return 0, err
		}
	}
	var deleting errgroup.Group
	deleting.SetLimit(32) // deletions that arrive together share a store's commit
	for _, run := range runs {
		deleting.Go(func() error { return t.deleteRun(ctx, id, run.RunID) })
	}
	return len(runs), deleting.Wait()
}

func inDoubt(run string) error {
	return fault.New(synth.ErrConflict, "memory", "Settle it, and delete the thread again.", "run %q has a write in doubt", run)
}

func inUse(id, run string) error {
	return fault.New(synth.ErrConflict, "memory", "Wait for that run, answer it or cancel it.", "thread %q is in use by run %q", id, run)
}

// runsOf returns the summaries of a thread's runs, their forks, and the runs that those led to.
func (t Threads) runsOf(ctx context.Context, id string) (map[string]*synth.Result, error) {
	if journal.AbilitiesOf(t.Store).Ledger == nil { // nothing has given the runs of an earlier release their labels
		return t.scanForRuns(ctx, id)
	}
	if err := synth.Upgrade(ctx, t.Store); err != nil {
		return nil, err
	}
	runs := map[string]*synth.Result{}
	wanted := []map[string]string{{"thread": id}, {record.PartOfLabel: conversation.ThreadPrefix + id}}
	for i := 0; i < len(wanted); i++ {
		for q := (journal.Query{Labels: wanted[i], Limit: 1000}); ; {
			page, err := synth.List(ctx, t.Store, q)
			if err != nil {
				return nil, err
			}
			for _, run := range page {
				q.Before, q.BeforeID = run.Started, run.RunID
				// A caller may have given the label "thread" to a run that is not on it.
				if runs[run.RunID] == nil && (i > 0 || run.ThreadID == id) {
					runs[run.RunID] = run
					wanted = append(wanted, map[string]string{record.PartOfLabel: run.RunID})
				}
			}
			if len(page) < q.Limit {
				break
			}
		}
	}
	return runs, nil
}

// scanForRuns is runsOf by the label "thread" alone. A fork has no such label, and a caller may
// have replaced it, so every run since the thread began is looked at too.
func (t Threads) scanForRuns(ctx context.Context, id string) (map[string]*synth.Result, error) {
	began := time.Now()
	head, err := t.Store.Head(ctx, conversation.ThreadPrefix+id)
	if err == nil {
		began = head.Created
	} else if !errors.Is(err, journal.ErrNotFound) {
		return nil, err
	}
	runs := map[string]*synth.Result{}
	children := map[string][]*synth.Result{}
	collect := func(q journal.Query, since time.Time) error {
		for q.Limit = 1000; ; {
			page, err := synth.List(ctx, t.Store, q)
			for _, run := range page {
				q.Before, q.BeforeID = run.Started, run.RunID
				if run.ThreadID == id {
					runs[run.RunID] = run
				} else if run.ParentID != "" {
					children[run.ParentID] = append(children[run.ParentID], run)
				}
			}
			if err != nil || len(page) < q.Limit || q.Before.Before(since) {
				return err
			}
		}
	}
	if err := collect(journal.Query{Labels: map[string]string{"thread": id}}, time.Time{}); err != nil {
		return nil, err
	}
	for _, run := range runs {
		if run.Started.Before(began) {
			began = run.Started
		}
	}
	const clockSkew = time.Minute
	err = collect(journal.Query{}, began.Add(-clockSkew))
	for parents := slices.Collect(maps.Keys(runs)); len(parents) > 0; parents = parents[1:] {
		for _, child := range children[parents[0]] {
			if runs[child.RunID] == nil && child.ThreadID == "" { // a run on another thread is that thread's
				runs[child.RunID] = child
				parents = append(parents, child.RunID)
			}
		}
	}
	return runs, err
}

// endRun cancels the run that the thread waits for, if that failed or was interrupted.
// If the run can still go on by itself, the thread is in use.
func (t Threads) endRun(ctx context.Context, id, run string) error {
	// Only a claim finds a run whose first records are still on their way.
	claim, err := t.Store.Claim(ctx, run, nil)
	if errors.Is(err, journal.ErrConflict) {
		return inUse(id, run)
	}
	if err != nil {
		return err
	}
	if err := claim.Release(ctx); err != nil {
		return err
	}
	switch head, err := t.Store.Head(ctx, run); {
	case errors.Is(err, journal.ErrNotFound), err == nil && head.Status.Final():
		return nil
	case err != nil:
		return err
	case head.Status == journal.Failed, head.Status == journal.Interrupted:
		return t.cancelUnlessInDoubt(ctx, run)
	}
	return inUse(id, run)
}

// cancelUnlessInDoubt fails if the run had crashed during a write, which the cancel puts in doubt.
func (t Threads) cancelUnlessInDoubt(ctx context.Context, run string) error {
	if err := synth.Cancel(ctx, t.Store, run); err != nil {
		return err
	}
	head, err := t.Store.Head(ctx, run)
	if head.Labels[synth.InDoubtLabel] != "" {
		return inDoubt(run)
	}
	return err
}

// deleteRun waits a little for a run that is claimed, as one is while a note is added to it.
func (t Threads) deleteRun(ctx context.Context, id, run string) error {
	err := t.Store.Delete(ctx, run)
	for pause := time.Millisecond; errors.Is(err, journal.ErrConflict) && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = t.Store.Delete(ctx, run)
	}
	switch {
	case errors.Is(err, journal.ErrConflict):
		return inUse(id, run)
	case errors.Is(err, journal.ErrNotFound):
		return nil
	}
	return err
}

// spacePrefixes returns what the key-value spaces of these runs begin with. A server
// gives the runs of each deployed bundle spaces of their own.
func spacePrefixes(runs map[string]*synth.Result) map[string]bool {
	prefixes := map[string]bool{"": true}
	for _, run := range runs {
		if deployed, ok := strings.CutPrefix(run.Origin.Target, "bundle:"); ok {
			name, _, _ := strings.Cut(deployed, "@")
			prefixes["bundle/"+name+"/"] = true
		}
	}
	return prefixes
}

// linksSpace lists the notes that a thread's runs made. Each key is a note's id and its
// space, with the separator between them, and the values are empty.
func linksSpace(thread string) string { return "notes-of-thread/" + thread }

// linkToThread records that the run's thread, if it has one, is about to make a note.
func linkToThread(ctx context.Context, shelf shelf, noteID string) error {
	thread := synth.Info(ctx).ThreadID
	if thread == "" {
		return nil
	}
	return shelf.store.Put(ctx, linksSpace(thread), noteID+separator+shelf.space, nil)
}

// eraseMemory erases a thread's notes and data from the spaces that begin with prefix.
func (t Threads) eraseMemory(ctx context.Context, prefix, id string) error {
	links, err := t.Store.Scan(ctx, prefix+linksSpace(id), "", 0)
	if err != nil {
		return err
	}
	bySpace := map[string][]string{}
	for _, link := range links {
		noteID, space, _ := strings.Cut(link.Key, separator)
		bySpace[space] = append(bySpace[space], noteID)
	}
	scope := ByThread(synth.RunInfo{ThreadID: id})
	bySpace[notesSpace(scope)] = nil // all of it
	for space, noteIDs := range bySpace {
		shelf, err := openShelf(ctx, t.Store, prefix+space, new(indexCache))
		if err == nil {
			err = shelf.RemoveVectors(ctx, shelf.space, noteIDs...)
		}
		// Postgres without pgvector refuses, and so has never kept a note.
		_, isEmbedded := shelf.Vectors.(embedded)
		if err != nil && (isEmbedded || len(links) > 0 || !errors.Is(err, journal.ErrConfig)) {
			return err
		}
	}
	if err := t.emptySpace(ctx, prefix+dataSpace(scope)); err != nil {
		return err
	}
	return t.emptySpace(ctx, prefix+linksSpace(id))
}

func (t Threads) emptySpace(ctx context.Context, space string) error {
	for {
		entries, err := t.Store.Scan(ctx, space, "", 100)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, entry := range entries {
			if err := t.Store.Remove(ctx, space, entry.Key); err != nil {
				return err
			}
		}
	}
}

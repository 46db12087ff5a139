package erase

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

const (
	pageSize = 1000
	// together is how many deletions are made at once, so that they share a store's commits.
	together = 64
	// stopPatience is how long a cancelled run may take to stop. Its open writes have 10 s.
	stopPatience = 15 * time.Second
)

var unfinished = []journal.Status{journal.Queued, journal.Running, journal.Interrupted, journal.Paused, journal.Waiting}

func each[T any](items []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(together)
	for _, item := range items {
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}

func (e *erasure) eachPage(ctx context.Context, q journal.Query, do func([]journal.Head) error) error {
	for q.Limit = pageSize; ; {
		heads, err := e.store.List(ctx, q)
		if err != nil || len(heads) == 0 {
			return err
		}
		full := len(heads) == pageSize
		q.Before, q.BeforeID = heads[len(heads)-1].Created, heads[len(heads)-1].ID
		if err := do(heads); err != nil || !full {
			return err
		}
	}
}

func (e *erasure) all(ctx context.Context, q journal.Query) (all []journal.Head, _ error) {
	err := e.eachPage(ctx, q, func(heads []journal.Head) error {
		all = append(all, heads...)
		return nil
	})
	return all, err
}

func summaryOf(run journal.Head) (summary synth.Result) {
	_ = json.Unmarshal(run.Summary, &summary) // a run that has only just begun has none
	return summary
}

// withParts returns runs, followed by the separate runs and the webhooks' deliveries that they led to.
func (e *erasure) withParts(ctx context.Context, runs []journal.Head) ([]journal.Head, error) {
	known := map[string]bool{}
	for _, run := range runs {
		known[run.ID] = true
	}
	for i := 0; i < len(runs); i++ {
		parts, err := e.all(ctx, journal.Query{Labels: map[string]string{record.PartOfLabel: runs[i].ID}})
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			if !known[part.ID] {
				known[part.ID] = true
				runs = append(runs, part)
			}
		}
	}
	return runs, nil
}

// refuseDoubt fails for a run that has a write in doubt, or that crashed during a write.
func (e *erasure) refuseDoubt(ctx context.Context, run journal.Head) error {
	inDoubt := run.Labels[synth.InDoubtLabel] != ""
	if !inDoubt && run.Status == journal.Interrupted {
		records, err := e.store.Read(ctx, run.ID, 1, 0)
		if err != nil && !errors.Is(err, journal.ErrNotFound) {
			return err
		}
		tree, err := record.Fold(run.ID, records)
		inDoubt = err == nil && len(tree.OpenWrites()) > 0 // nobody could settle a write of a damaged run
	}
	if inDoubt {
		return fault.New(synth.ErrConflict, "erase", "Resume the run to see the write, settle it, and erase again.", "run %q has a write in doubt", run.ID)
	}
	return nil
}

// refuseNeeded fails for a separate run whose parent can still go on, and would run it again if it were gone.
func (e *erasure) refuseNeeded(ctx context.Context, run journal.Head) error {
	parent := summaryOf(run).ParentID
	if parent == "" {
		return nil
	}
	head, err := e.store.Head(ctx, parent)
	if errors.Is(err, journal.ErrNotFound) || err == nil && head.Status.Final() {
		return nil
	}
	if err != nil {
		return err
	}
	return fault.New(synth.ErrConflict, "erase", "Cancel or delete that run first.", "run %q is part of run %q, which can still go on", run.ID, parent)
}

// refuseDoubtsOn is refuseDoubt for everyone's runs on some threads.
func (e *erasure) refuseDoubtsOn(ctx context.Context, threads []string) error {
	doubtful, err := e.all(ctx, journal.Query{Labels: map[string]string{synth.InDoubtLabel: "true"}})
	for _, run := range doubtful {
		if slices.Contains(threads, summaryOf(run).ThreadID) {
			return e.refuseDoubt(ctx, run)
		}
	}
	return err
}

// stop cancels the runs that are not over, and waits for them to end. It changes nothing if
// a write is in doubt beforehand.
func (e *erasure) stop(ctx context.Context, runs []journal.Head) error {
	if err := each(runs, func(run journal.Head) error { return e.refuseDoubt(ctx, run) }); err != nil {
		return err
	}
	return each(runs, func(run journal.Head) error {
		if !slices.Contains(unfinished, run.Status) {
			return nil
		}
		err := e.cancel(ctx, run.ID)
		if errors.Is(err, synth.ErrNotFound) {
			return nil
		}
		return err
	})
}

func (e *erasure) cancel(ctx context.Context, runID string) error {
	// A conflict means that the run is done. One that cannot be read cannot go on either.
	err := synth.Cancel(ctx, e.store, runID)
	if err != nil && !errors.Is(err, synth.ErrConflict) && synth.AsError(err).Component == "journal" {
		return nil
	}
	if err != nil && !errors.Is(err, synth.ErrConflict) {
		return err
	}
	giveUp := time.Now().Add(stopPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		head, err := e.store.Head(ctx, runID)
		switch {
		case err != nil:
			return err
		case !slices.Contains(unfinished, head.Status):
			e.count(func(r *Report) { r.Cancelled++ })
			return e.refuseDoubt(ctx, head)
		case time.Now().After(giveUp):
			return fault.New(synth.ErrConflict, "erase", "Erase again once it has. A run that is undone when it is cancelled needs a worker for that.",
				"run %q was cancelled, and has yet to end", runID)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// deleteRuns deletes the runs that are part of others first, since only those others lead to them.
func (e *erasure) deleteRuns(ctx context.Context, runs []journal.Head) error {
	runs = slices.Clone(runs)
	for len(runs) > 0 {
		hasParts := map[string]bool{}
		for _, run := range runs {
			hasParts[run.Labels[record.PartOfLabel]] = true
		}
		var now, later []journal.Head
		for _, run := range runs {
			if hasParts[run.ID] {
				later = append(later, run)
			} else {
				now = append(now, run)
			}
		}
		if len(now) == 0 { // ids that were used again have made a circle
			now, later = later, nil
		}
		if err := e.deleteLogs(ctx, now); err != nil {
			return err
		}
		runs = later
	}
	return nil
}

// deleteLogs waits a little for a log that is claimed, as a run is while a note is added to it.
func (e *erasure) deleteLogs(ctx context.Context, heads []journal.Head) error {
	return each(heads, func(head journal.Head) error {
		err := e.store.Delete(ctx, head.ID)
		for pause := time.Millisecond; errors.Is(err, journal.ErrConflict) && pause < 2*time.Second; pause *= 2 {
			time.Sleep(pause)
			err = e.store.Delete(ctx, head.ID)
		}
		if thread := threadOf(head.ID); thread != "" {
			conversation.ForgetThread(thread)
		}
		if errors.Is(err, journal.ErrNotFound) {
			return nil
		}
		return err
	})
}

// forgetSteered removes the ids of the messages that were steered into the deleted runs.
func (e *erasure) forgetSteered(ctx context.Context) error {
	for after := ""; len(e.deleted) > 0; {
		entries, err := e.store.Scan(ctx, record.SteeredSpace, after, pageSize)
		if err != nil || len(entries) == 0 {
			return err
		}
		after = entries[len(entries)-1].Key
		entries = slices.DeleteFunc(entries, func(entry journal.Entry) bool { return !e.deleted[string(entry.Value)] })
		if err := each(entries, func(entry journal.Entry) error { return e.store.Remove(ctx, record.SteeredSpace, entry.Key) }); err != nil {
			return err
		}
	}
	return nil
}

package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file indexes runs whose own process did not.

// Reindex rebuilds a stored run's summary, search entry and usage from its journal. Only code that
// appends to a journal directly needs it. If the run is executing, the error matches [ErrConflict],
// and the process that executes the run updates them itself.
func Reindex(ctx context.Context, store journal.Store, runID string) error {
	r, err := claimStored(ctx, store, runID)
	if err != nil {
		return err
	}
	defer r.Close()
	return r.reindex(ctx)
}

// reindex durably rewrites the head of a run that is not being driven, and keeps its wake time.
func (r *run) reindex(ctx context.Context) error {
	old, err := r.opts.store.Head(ctx, r.ID())
	if err != nil {
		return err
	}
	return r.Rewrite(func(t *record.Tree, head *journal.Head) {
		head.Wake, head.Status = old.Wake, cmp.Or(head.Status, old.Status)
		r.ensureIndex(t, head)
	})
}

// ensureIndex gives a head its Index, even if the run has only just been taken up.
func (r *run) ensureIndex(t *record.Tree, head *journal.Head) {
	if head.Index == nil {
		head.Index = indexOf(t, r.input, worstVerdict(t))
	}
}

// Upgrade adds the runs that an earlier release stored to the store's search index and usage
// ledger, and copies the labels of those runs to their threads. It returns at once if that has been
// done, and continues where it stopped if it was interrupted. The functions that depend on the
// upgrade call it themselves, so call it only to choose when the work happens.
func Upgrade(ctx context.Context, store journal.Store) error {
	if journal.AbilitiesOf(store).Ledger == nil {
		return nil
	}
	place, err := store.Get(ctx, record.UpgradeSpace, record.UpgradeKey)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	q := journal.Query{Kind: journal.RunLog, Limit: 256}
	_ = json.Unmarshal(place, &q) // it is empty at first
	for {
		heads, err := store.List(ctx, q)
		if err == nil {
			err = reindexAll(ctx, store, heads)
		}
		if err != nil {
			return err
		}
		switch {
		case len(heads) == q.Limit:
			q.Before, q.BeforeID = heads[len(heads)-1].Created, heads[len(heads)-1].ID
		case q.Kind == journal.RunLog:
			q = journal.Query{Kind: journal.ThreadLog, Limit: q.Limit}
		default:
			return store.Remove(ctx, record.UpgradeSpace, record.UpgradeKey)
		}
		if err := store.Put(ctx, record.UpgradeSpace, record.UpgradeKey, strictjson.Must(q)); err != nil {
			return err
		}
	}
}

// reindexAll works on all the logs at once, so that they share the store's commits. It passes
// over a run that is deleted, damaged or being run.
func reindexAll(ctx context.Context, store journal.Store, heads []journal.Head) error {
	failures := make([]error, len(heads))
	var all sync.WaitGroup
	for i, head := range heads {
		all.Go(func() {
			upgrade := reindexPatiently
			if head.Kind == journal.ThreadLog {
				upgrade = labelThread
			}
			err := upgrade(ctx, store, head)
			if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrConflict) && !isUnreadable(err) {
				failures[i] = err
			}
		})
	}
	all.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}

// isUnreadable reports whether an error is about one run's journal, and not about its store.
func isUnreadable(err error) bool {
	return AsError(err).Component == "journal" && (errors.Is(err, journal.ErrStore) || errors.Is(err, ErrConfig))
}

// reindexPatiently waits out a claim that is held for a moment, as another Upgrade's is.
func reindexPatiently(ctx context.Context, store journal.Store, head journal.Head) error {
	r, err := claimIfStopping(ctx, store, head.ID)
	if err != nil {
		return err
	}
	defer r.Close()
	return r.reindex(ctx)
}

// labelThread gives a thread without labels those of its oldest run, unless its runs are of several users.
func labelThread(ctx context.Context, store journal.Store, thread journal.Head) error {
	if len(thread.Labels) > 0 {
		return nil
	}
	id := strings.TrimPrefix(thread.ID, conversation.ThreadPrefix)
	runs, err := store.List(ctx, journal.Query{Labels: map[string]string{"thread": id}, Limit: 1 << 30})
	if err != nil || len(runs) == 0 || slices.ContainsFunc(runs, func(run journal.Head) bool { return run.Labels["user"] != runs[0].Labels["user"] }) {
		return err
	}
	oldest, err := engine.Load(ctx, store, runs[len(runs)-1].ID)
	if err != nil || len(oldest.Header.Labels) == 0 || oldest.Header.Thread != id {
		return err
	}
	w, err := conversation.ClaimThread(ctx, store, id)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	w.Labels = oldest.Header.Labels
	return w.Label(ctx)
}

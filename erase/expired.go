package erase

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// Expired deletes the runs that ended or failed before the given time. It also deletes the threads
// that have not been used since then, as [Thread] does.
//
// It skips anything that is in use, any run with a write in doubt, and any run whose undo is
// unfinished. Users' notes and data are kept.
func Expired(ctx context.Context, store journal.Store, before time.Time) (Report, error) {
	return perform(ctx, store, func(e *erasure) error {
		over := []journal.Status{journal.Done, journal.Failed, journal.Cancelled, journal.Undone}
		for _, q := range []journal.Query{{Status: over, Before: before}, {Kind: journal.ThreadLog, Before: before}} {
			err := e.eachPage(ctx, q, func(heads []journal.Head) error {
				return each(heads, func(head journal.Head) error { return ignoreBusy(e.expire(ctx, head, before)) })
			})
			if err != nil {
				return err
			}
		}
		return e.forgetSteered(ctx)
	})
}

func ignoreBusy(err error) error {
	if errors.Is(err, journal.ErrConflict) || errors.Is(err, journal.ErrNotFound) {
		return nil
	}
	return err
}

func (e *erasure) expire(ctx context.Context, head journal.Head, before time.Time) error {
	if !head.Updated.Before(before) {
		return nil
	}
	if head.Kind == journal.ThreadLog {
		return e.expireThread(ctx, head)
	}
	if head.Labels[synth.InDoubtLabel] != "" {
		return nil
	}
	if head.Status == journal.Undone {
		res, err := synth.Load(ctx, e.store, head.ID)
		if err != nil || slices.ContainsFunc(res.Leftovers, func(left synth.Leftover) bool { return left.Reason != "no_undo" }) {
			return err
		}
	}
	if err := e.refuseNeeded(ctx, head); err != nil {
		return err
	}
	return e.store.Delete(ctx, head.ID)
}

// expireThread keeps a thread that still has a run or a fork, since those that had expired are gone.
func (e *erasure) expireThread(ctx context.Context, head journal.Head) error {
	for _, labels := range []map[string]string{{"thread": threadOf(head.ID)}, {record.PartOfLabel: head.ID}} {
		if kept, err := e.store.List(ctx, journal.Query{Labels: labels, Limit: 1}); err != nil || len(kept) > 0 {
			return err
		}
	}
	return e.threads().Delete(ctx, threadOf(head.ID))
}

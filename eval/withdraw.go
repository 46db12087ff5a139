package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/synth/synth"
	stored "github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// cancel ends a run, so that it never goes on.
func (s *Suite) cancel(ctx context.Context, runID string) error {
	if s.Cancel != nil {
		return s.Cancel(ctx, runID)
	}
	if s.Store == nil {
		return nil
	}
	err := synth.Cancel(ctx, s.Store, runID)
	if errors.Is(err, synth.ErrNotFound) {
		return nil // the run is in another store
	}
	return err
}

// cancelIfUnfinished is cancel for a run that may be done by now, or gone.
func (s *Suite) cancelIfUnfinished(ctx context.Context, runID string) error {
	err := s.cancel(ctx, runID)
	if errors.Is(err, synth.ErrConflict) || errors.Is(err, synth.ErrNotFound) {
		return nil
	}
	return err
}

func notCancelled(runID string, err error) synth.Finding {
	return synth.Finding{Name: "cancel", Message: fmt.Sprintf("run %s could not be cancelled: %v", runID, err)}
}

// withdraw cancels a run that is paused or waiting.
func (s *Suite) withdraw(ctx context.Context, res *synth.Result) error {
	if res.Status != journal.Paused && res.Status != journal.Waiting {
		return nil
	}
	return s.cancel(context.WithoutCancel(ctx), res.RunID)
}

// withdrawSeparate cancels the separate runs that the turns of a case have left. A turn fails if that does.
func (s *Suite) withdrawSeparate(ctx context.Context, turns []*Outcome) {
	for _, turn := range turns {
		if turn.Result == nil {
			continue
		}
		for _, separate := range stored.SeparatesIn(turn.Result.Notes) {
			if err := s.cancelIfUnfinished(context.WithoutCancel(ctx), separate.RunID); err != nil {
				turn.Checks, turn.Passed, turn.Score = append(turn.Checks, notCancelled(separate.RunID, err)), false, 0
			}
		}
	}
}

// CancelRuns cancels every unfinished run that the eval with this Name and ID has in the Store.
// An eval does that itself when it ends. Call it to give up one that was interrupted.
func (s Suite) CancelRuns(ctx context.Context) (failure error) {
	if s.Store == nil {
		return nil
	}
	q := journal.Query{
		Labels: map[string]string{stored.SuiteLabel: s.key()}, Limit: 1000,
		Status: []journal.Status{journal.Queued, journal.Running, journal.Interrupted, journal.Paused, journal.Waiting},
	}
	for {
		heads, err := s.Store.List(ctx, q)
		for _, head := range heads {
			q.Before, q.BeforeID = head.Created, head.ID
			err = cmp.Or(err, s.cancelIfUnfinished(ctx, head.ID))
		}
		if err != nil && failure == nil {
			failure = fmt.Errorf("the unfinished runs of the eval %s could not all be cancelled: %w", s.ID, err)
		}
		if len(heads) < q.Limit {
			return failure
		}
	}
}

// withSeparateItems returns a run that has stopped for a separate run's approvals and questions as paused for them.
func withSeparateItems(res *synth.Result) *synth.Result {
	if res.Status != journal.Failed && res.Status != journal.Paused {
		return res
	}
	items := separateItems(res)
	if len(items) == 0 {
		return res
	}
	paused := *res
	paused.Status, paused.Error, paused.Pending = journal.Paused, nil, slices.Concat(res.Pending, items)
	return &paused
}

func separateItems(res *synth.Result) (items []synth.Pending) {
	for _, separate := range stored.SeparatesIn(res.Notes) {
		for _, data := range separate.Pending {
			var item synth.Pending
			if json.Unmarshal(data, &item) == nil {
				items = append(items, item)
			}
		}
	}
	return items
}

// beforeWithdrawal returns a cancelled run as it stood before, so that it is scored the same a second time.
// The steps that never ended say what it was waiting for.
func beforeWithdrawal(res *synth.Result) *synth.Result {
	if !res.Status.Final() || res.Error == nil || !errors.Is(res.Error, synth.ErrCancelled) {
		return res
	}
	earlier := *res
	earlier.Pending, earlier.Error = nil, nil
	var visit func([]*synth.Span)
	visit = func(steps []*synth.Span) {
		for _, step := range steps {
			var item synth.Pending
			switch {
			case !step.End.IsZero():
			case asksAPerson(step) && json.Unmarshal(step.Input, &item) == nil:
				earlier.Pending = append(earlier.Pending, item)
			case step.Kind == synth.KindSleep || step.Kind == synth.KindSignal:
				earlier.Status = journal.Waiting
			default:
				visit(step.Steps)
			}
		}
	}
	visit(res.Steps)
	if earlier.Pending = append(earlier.Pending, separateItems(res)...); len(earlier.Pending) > 0 {
		earlier.Status = journal.Paused
	}
	if earlier.Status.Final() && res.Error.Component == "thread" { // it had failed, and the next turn took its thread
		earlier.Status = journal.Failed
	}
	if earlier.Status.Final() {
		return res
	}
	return &earlier
}

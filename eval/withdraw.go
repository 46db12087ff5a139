package eval

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// withdraw cancels a run that is paused or waiting, so that it never goes on.
func (s *Suite) withdraw(ctx context.Context, res *synth.Result) error {
	ctx = context.WithoutCancel(ctx)
	switch {
	case res.Status != journal.Paused && res.Status != journal.Waiting:
		return nil
	case s.Cancel != nil:
		return s.Cancel(ctx, res.RunID)
	case s.Store == nil:
		return nil
	}
	err := synth.Cancel(ctx, s.Store, res.RunID)
	if errors.Is(err, synth.ErrNotFound) {
		return nil // the run is in another store
	}
	return err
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
	if len(earlier.Pending) > 0 {
		earlier.Status = journal.Paused
	}
	if earlier.Status.Final() {
		return res
	}
	return &earlier
}

package verify

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file adds a judge's calls to a stored run that had its answer before they were made.

// A bill collects the model calls of one verification in the background.
type bill struct {
	store journal.Store
	// step is the key of the step that the calls go below.
	runID, step string

	mu    sync.Mutex
	calls []*synth.Span
}

type billKey struct{}

// billFor returns a bill to the step that ctx belongs to, or nil if that is of no stored run.
func billFor(ctx context.Context) *bill {
	run := synth.Info(ctx)
	if run.Store == nil {
		return nil
	}
	return &bill{store: run.Store, runID: run.RunID, step: run.Step}
}

// charge adds the model calls among spans to the bill in ctx, if there is one.
func charge(ctx context.Context, spans []*synth.Span) {
	b, _ := ctx.Value(billKey{}).(*bill)
	if b == nil {
		return
	}
	for _, span := range spans {
		if charge(ctx, span.Steps); span.Kind == record.KindModel {
			b.mu.Lock()
			b.calls = append(b.calls, span)
			b.mu.Unlock()
		}
	}
}

// post records the calls as steps of the run. It fails with a conflict while the run is being run.
func (b *bill) post(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.calls) == 0 {
		return nil
	}
	return appendTo(ctx, b.store, b.runID, func(tree *record.Tree) []journal.Record {
		// They go below a check, whose steps are not taken for the agent's own turns.
		check := b.step + record.LateCheck + strconv.FormatInt(tree.Seq(), 10)
		records := []journal.Record{tree.Append(check, &record.Start{Kind: record.KindGuard, Name: "verify", Effect: record.Read, Held: true})}
		for i, call := range b.calls {
			key := check + "/judge-" + strconv.Itoa(i+1)
			records = append(records,
				tree.Append(key, &record.Start{Kind: record.KindModel, Name: call.Name, Effect: record.Read, Held: true}),
				tree.Append(key, &record.End{Usage: &call.Usage, Cost: call.Cost, Output: call.Output, Error: call.Error}))
		}
		return append(records, tree.Append(check, &record.End{Output: json.RawMessage("{}")}))
	})
}

// appendTo adds records to a stored run that is not being run, and brings its listing and its usage in line.
func appendTo(ctx context.Context, store journal.Store, runID string, add func(*record.Tree) []journal.Record) error {
	err := claimAndAppend(ctx, store, runID, add)
	if err == nil {
		_ = synth.Reindex(ctx, store, runID) // whoever has the run now does the same
	}
	return err
}

func claimAndAppend(ctx context.Context, store journal.Store, runID string, add func(*record.Tree) []journal.Record) error {
	w, err := store.Claim(ctx, runID, nil)
	if err != nil {
		return err
	}
	defer func() { _ = w.Release(ctx) }() // a claim that is not released lapses
	records, err := store.Read(ctx, runID, 1, 0)
	if err != nil {
		return err
	}
	tree, err := record.Fold(runID, records)
	if err != nil {
		return err
	}
	return w.Append(ctx, journal.Batch{Records: add(tree), Sync: true})
}

// settleBill posts a bill. While its run is still going, the bill waits in the queue.
func (v *Verifier) settleBill(b *bill) {
	err := b.post(context.Background())
	if errors.Is(err, synth.ErrConflict) && v.queue.keep(b) {
		return
	}
	if err != nil && !errors.Is(err, synth.ErrNotFound) {
		v.logger().Warn("a judge's calls could not be added to the run's cost", "run", b.runID, "error", err)
	}
}

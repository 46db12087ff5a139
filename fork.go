package synth

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// A ForkPoint says where and how to [Fork]. Its zero value copies the whole run.
type ForkPoint struct {
	// Step is the key of the first step not to copy.
	Step string
	// Input, if not nil, edits that step: it replaces the input of a runner or the
	// arguments of a tool, and is a further user message before a model call.
	// Without a Step it replaces the run's input.
	Input any
	// RunID names the new run. One is made up if it is empty.
	RunID string
}

// Fork copies a run up to a step, as a new run to [Resume]. Approvals that had not
// been used are asked again, writes that were open are in doubt, and what the
// copied steps cost is not counted again. A fork reads its thread but adds nothing to it.
func Fork(ctx context.Context, store journal.Store, runID string, at ForkPoint) (*Result, error) {
	t, err := loadTree(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	first, kept := t.first, t.records
	cut := t.nodes[at.Step]
	if at.Step == "" && at.Input != nil {
		cut = t.root
	} else if at.Step != "" && cut == nil {
		return nil, failure(ErrNotFound, "fork", "`synth runs show` lists the run's steps.", "run %q has no step %q", runID, at.Step)
	}
	if cut != nil {
		kept = kept[:cut.startSeq-1]
	}
	if at.Input != nil {
		if err := first.edit(cut, at.Input); err != nil {
			return nil, err
		}
	}
	if t, err = foldRecords(runID, kept, nil); err != nil {
		return nil, err
	}
	kept = slices.DeleteFunc(slices.Clone(kept), t.leftOutOfFork)
	first.Nonce, first.ForkOf, first.Inherited = rand.Text(), runID, int64(len(kept))
	first.Origin.Trace = ""
	kept[0].Data, kept[0].Time = strictjson.Must(first), time.Now().UTC().Truncate(time.Microsecond)
	for i := range kept {
		kept[i].Seq = int64(i) + 1
	}
	return adopt(ctx, store, at.RunID, kept, func(*tree) *statusRecord { return &statusRecord{Status: journal.Interrupted} })
}

func (first *runRecord) edit(n *node, input any) error {
	value, err := encodeValue(input)
	switch {
	case err != nil:
	case n == nil || n.parent == nil:
		first.Input = value
	case n.Runner || n.Kind == kindTool || n.Kind == kindModel:
		key := n.key
		if n.Kind == kindModel {
			key = turnOf(key)
		}
		if first.Edits = maps.Clone(first.Edits); first.Edits == nil {
			first.Edits = map[string]Value{}
		}
		first.Edits[key] = value
	default:
		err = failure(ErrConfig, "fork", "Fork from a runner, a tool or a model call, or without an input.", "step %s takes its input from code", n.key)
	}
	return err
}

// leftOutOfFork picks notes, and the approvals and retries that nothing has acted on.
func (t *tree) leftOutOfFork(r journal.Record) bool {
	n := t.nodes[r.Step]
	if n == nil || n.pending == nil {
		return r.Kind == recordNote
	}
	subject := t.nodes[n.pending.Step]
	switch n.Kind {
	case KindApproval:
		return subject == nil
	case KindInDoubt:
		return subject.end == nil && (n.end == nil || !subject.started.After(n.ended))
	}
	return n.end == nil
}

// Import stores a journal from another store, or from [Result.Journal], as a new run.
func Import(ctx context.Context, store journal.Store, runID string, records []journal.Record) (*Result, error) {
	return adopt(ctx, store, runID, records, func(t *tree) *statusRecord {
		if t.state.Status == journal.Running || t.state.Status == "" {
			return &statusRecord{Status: journal.Interrupted}
		}
		return nil
	})
}

// adopt stores records as a new run, with a further status if one is given.
func adopt(ctx context.Context, store journal.Store, id string, records []journal.Record, status func(*tree) *statusRecord) (*Result, error) {
	r, err := claimRun(ctx, &options{store: store, runID: id})
	if err != nil {
		return nil, err
	}
	defer r.close()
	if len(r.records) > 0 {
		return nil, failure(ErrConflict, "journal", "Choose another run id.", "run %q already exists", r.id)
	}
	t, err := foldRecords(r.id, records, nil)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.tree = t
	r.log.amend(func(b *journal.Batch) { b.Records, b.Head = slices.Clone(records), t.head() })
	if next := status(t); next != nil {
		r.recordStatus(next)
	}
	r.mu.Unlock()
	if err := r.log.flush(true); err != nil {
		return nil, flatten(err)
	}
	return r.snapshot(), nil
}

package synth

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A PlannedUndo says what undoing a run would do about one of its writes.
type PlannedUndo struct {
	// Step and Name are the key and the name of the write's step.
	Step string `json:"step"`
	Name string `json:"name"`
	// Input is the write's recorded input, such as a call's arguments.
	Input json.RawMessage `json:"input,omitempty"`
	// Reason is empty if the write would be undone. Otherwise it is the [Leftover.Reason] that the
	// write would get, or "unknown" if [PreviewUndo] was given no runner.
	Reason string `json:"reason,omitempty"`
}

// PreviewUndo lists the writes of a stored run that are still in effect, in the order in which
// [UndoRun] would undo them. It replays the run without calling a model or causing an effect, and
// changes nothing in the store. If runner is nil, it lists the writes without finding out which can
// be undone. [WithModel] is the only option that applies.
func PreviewUndo(ctx context.Context, runner Runner, store journal.Store, runID string, opts ...Option) ([]PlannedUndo, error) {
	store, runID = locate(ctx, store, runID)
	t, err := engine.Load(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	writes := slices.DeleteFunc(t.Writes(), func(write *record.Step) bool {
		undo := t.Step(undoKeyOf(write))
		return undo != nil && undo.End.Succeeded()
	})
	var functions map[*record.Step]engine.UndoFunc
	if runner != nil && len(writes) > 0 {
		if functions, err = rehearseUndo(ctx, runner, &options{store: store, model: collect(opts).model}, t, writes); err != nil {
			return nil, err
		}
	}
	plan := []PlannedUndo{}
	for _, write := range slices.Backward(writes) {
		undo, reached := functions[write]
		reason := whyNoUndo(write, undo, reached)
		if runner == nil && write.End != nil {
			reason = "unknown"
		}
		plan = append(plan, PlannedUndo{Step: write.Key, Name: write.Label(), Input: write.ShownInput(), Reason: reason})
	}
	return plan, nil
}

// rehearseUndo collects the undo functions of writes, as an undo does, but changes only t.
func rehearseUndo(ctx context.Context, runner Runner, o *options, t *record.Tree, writes []*record.Step) (functions map[*record.Step]engine.UndoFunc, err error) {
	spec := runner.Describe()
	if err := checkSameRun(t.ID, &t.Header, spec, nil, ""); err != nil {
		return nil, err
	}
	r := &run{opts: o}
	r.readHeader(t)
	t.Append("", &record.Status{Status: journal.Queued, Undo: true})
	// The rehearsal's own error is about going forward, which an undo does not do.
	_, _ = engine.Rehearse(ctx, t, engine.Config{Owner: r}, func(rehearsal *engine.Run, _ engine.Scope) error {
		r.Run = rehearsal
		functions, err = r.CollectUndo(writes, func(top engine.Scope) error { return r.forward(top, runner, &spec) })
		return err
	})
	return functions, err
}

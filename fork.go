package synth

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A ForkPoint says where and how to [Fork]. Its zero value copies the whole run.
type ForkPoint struct {
	// Step is the key of the first step not to copy.
	Step string
	// Input, if not nil, changes that step. For a runner it replaces the input. For a tool it
	// replaces the arguments, and must be a JSON object. For a model call it is added as a further
	// user message. If Step is empty, it replaces the run's input.
	Input any
	// RunID is the id of the new run. If it is empty, one is generated.
	RunID string
}

// Fork copies a stored run, up to a step, into a new run. The copy is paused until [Resume] or
// [Requeue] is called.
//
// In the copy, unused approvals are asked for again, unfinished writes are in doubt, and the cost
// of the copied steps is not counted again. Undoing the copy undoes only the writes that it made
// itself. The copy reads the original's thread, but adds nothing to it.
// The copy of an eval's run is an ordinary run, so a person must give its approvals.
func Fork(ctx context.Context, store journal.Store, runID string, at ForkPoint) (*Result, error) {
	store, runID = locate(ctx, store, runID)
	t, err := engine.Load(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	cut := t.Step(at.Step)
	if cut == nil {
		cut = t.Step(at.Step + approvalSuffix) // a call that waits for approval has no step yet
	}
	if at.Step == "" && at.Input != nil {
		cut = t.Root
	} else if at.Step != "" && cut == nil {
		return nil, fault.New(ErrNotFound, "fork", "`synth runs show` lists the run's steps.", "run %q has no step %q", runID, at.Step)
	}
	if err := checkNothingUndone(t, cut); err != nil {
		return nil, err
	}
	header := t.Header
	header.Labels = labelsOfFork(ctx, t)
	if at.Input != nil {
		if err := addEdit(&header, cut, at.Input); err != nil {
			return nil, err
		}
	}
	records, err := t.Fork(cut, header)
	if err != nil {
		return nil, err
	}
	return adopt(ctx, store, at.RunID, records, true)
}

// checkNothingUndone refuses a fork that would build on writes that the run has taken back.
func checkNothingUndone(t *record.Tree, cut *record.Step) error {
	if !t.Undoing {
		return nil
	}
	writes := t.Writes()
	switch {
	case len(writes) > 0 && (cut == nil || cut.StartSeq > writes[0].StartSeq):
		return fault.New(ErrConflict, "fork", "Fork it at "+writes[0].Key+" or an earlier step.", "run %q is undone, so a copy cannot go on from its writes", t.ID)
	case cut == nil:
		return fault.New(ErrConflict, "fork", "Name the step to go on from.", "run %q is undone, and a copy of it all would be too", t.ID)
	}
	return nil
}

// addEdit records in a fork's header that a step has another input. A nil step means the run.
func addEdit(header *record.Header, step *record.Step, input any) error {
	value, err := encodeValue(input)
	if err != nil {
		return err
	}
	if step != nil && (step.Kind == record.KindTool || step.Kind == KindApproval) && isArguments(value.String()) {
		value = Value{JSON: json.RawMessage(strings.TrimSpace(value.String()))} // so that redacting leaves it JSON
	}
	data, err := record.Marshal(redactorsOfRun(header).input(value), "the input")
	if err != nil {
		return err
	}
	if step == nil || step.Parent == nil {
		header.Input = data
		return nil
	}
	key := step.Key
	isCall := step.Kind == record.KindTool
	if step.Kind == KindApproval {
		key, isCall = step.Item.Step, true
	}
	switch {
	case step.Runner:
	case step.Kind == record.KindModel && step.Parent.Kind == record.KindMiddleware:
		return fault.New(ErrConfig, "fork", "Fork at "+step.Parent.Key+".", "step %s takes its input from middleware", key)
	case givesReply(step):
		key = record.Dir(key) // the edit belongs to the turn, whichever attempt answers it
	case !isCall:
		return fault.New(ErrConfig, "fork", "Fork from a runner, a tool or a model call, or without an input.", "step %s takes its input from code", key)
	case !isArguments(value.String()):
		return fault.New(ErrConfig, "fork", `Put names and strings in double quotes, as in {"order": 30}.`,
			"the arguments for %s are not a JSON object: %.200s", step.Name, value.String())
	}
	edits := map[string]json.RawMessage{}
	maps.Copy(edits, header.Edits)
	edits[key] = data
	header.Edits = edits
	return nil
}

// isArguments reports whether text is a JSON object that a journal can hold.
func isArguments(text string) bool {
	data := []byte(strings.TrimSpace(text))
	return json.Valid(data) && data[0] == '{' && !record.TooDeep(data)
}

// Import stores a journal from another store, or from [Result.Journal], as a new run. A run that
// was running or queued becomes paused, and does nothing until [Resume] or [Requeue] is called.
//
// A run on a thread needs that thread in the store, unless its journal comes from `synth runs
// export`, which includes the conversation.
func Import(ctx context.Context, store journal.Store, runID string, records []journal.Record) (*Result, error) {
	return adopt(ctx, withinTenant(ctx, store), runID, records, false)
}

// adopt stores records as a new run. See [engine.Run.Adopt].
func adopt(ctx context.Context, store journal.Store, id string, records []journal.Record, pause bool) (*Result, error) {
	r, err := claim(ctx, &options{store: store, runID: newIDInCase(ctx, id)})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if r.header != nil {
		return nil, fault.New(ErrConflict, "journal", "Choose another run id.", "run %q already exists", r.ID())
	}
	t, err := record.Fold(r.ID(), records)
	if err != nil {
		return nil, err
	}
	r.readHeader(t)
	if err := r.Adopt(t, pause); err != nil {
		return nil, err
	}
	return r.snapshot(), nil
}

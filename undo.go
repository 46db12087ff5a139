package synth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file takes back what a run did. The run's code is replayed to find out how, and
// then each write is undone, the latest first, in a step below a root of its own.

// Undo returns a [StepOption] that says how to undo the step. [UndoRun] calls undo with the step's
// recorded result, if the step succeeded. T is the step's result type.
func Undo[T any](undo func(ctx context.Context, result T) error) StepOption {
	return undoOption(func(ctx context.Context, output json.RawMessage) error {
		var result T
		if err := strictjson.Unmarshal(output, &result); err != nil {
			return fault.New(ErrConfig, "undo", "Give Undo a function that takes the step's result.", "the result is not a %T: %v", result, err)
		}
		return undo(ctx, result)
	})
}

type undoOption func(context.Context, json.RawMessage) error

func (u undoOption) applyTo(spec *StepSpec) { spec.undo = u }

// A FinishedCall describes the tool call that [Tool.Undo] is to undo.
type FinishedCall struct {
	// Args and Result are the call's recorded arguments and result.
	Args   json.RawMessage
	Result Value
	// Kept is the JSON of what the call gave to [KeepForUndo], or nil.
	Kept json.RawMessage
}

// KeepForUndo stores a value that is needed to undo the current tool call, such as the bytes that
// the call overwrites. [Tool.Undo] receives it as [FinishedCall.Kept]. The value does not appear in
// model requests, events or Results. Outside a run KeepForUndo does nothing.
func KeepForUndo(ctx context.Context, value any) error {
	data, err := record.Marshal(value, "the data for undoing the call")
	if s := scopeOf(ctx); s != nil && err == nil {
		s.Keep(data)
	}
	return err
}

// undoFunc adapts a function that takes a step of s back.
func (s *scope) undoFunc(undo func(context.Context, json.RawMessage, *record.End) error) engine.UndoFunc {
	return func(inner engine.Scope, input json.RawMessage, end *record.End) error {
		ctx, cancel := context.WithCancel(&scope{Scope: inner, run: s.run})
		defer cancel()
		ctx, err := s.agent.setUpAgain(ctx)
		if err != nil {
			return err
		}
		return undo(ctx, input, end)
	}
}

// setUpAgain returns ctx with the dependencies of this agent and of those above it. It accepts nil.
func (s *session) setUpAgain(ctx context.Context) (context.Context, error) {
	if s == nil {
		return ctx, nil
	}
	ctx, err := s.parent.setUpAgain(ctx)
	if err != nil {
		return nil, err
	}
	return s.def.setUp(ctx)
}

// A Leftover is a write that is still in effect after [UndoRun].
type Leftover struct {
	// Step and Name are the key and the name of the write's step.
	Step string `json:"step"`
	Name string `json:"name"`
	// Reason is "no_undo" if the write has no undo function, "not_reached" if the code no longer
	// reaches the write, "in_doubt" if the write may not have taken effect, or "failed" if its undo
	// function failed.
	Reason string `json:"reason"`
	// Error is the message of an undo that failed.
	Error string `json:"error,omitempty"`
}

// UndoRun undoes the writes of a stopped run and of its children, latest first, by calling their
// [Undo] and [Tool.Undo] functions. Pass [WithStore]. The run ends with the status undone, and
// cannot continue. [Result.Leftovers] lists the writes that are still in effect.
//
// Each undo is itself a write step, so UndoRun can pause with an undo in doubt, and can be called
// again after a crash. Calling it on a run that is already undone retries the undos that failed.
func UndoRun(ctx context.Context, r Runner, runID string, opts ...Option) (*Result, error) {
	o := collect(opts)
	if o.store == nil {
		return nil, fault.New(ErrConfig, "store", "Pass the run's store with synth.WithStore.", "run %q cannot be undone without a store", runID)
	}
	if _, err := QueueUndo(ctx, o.store, runID); err != nil {
		return nil, err
	}
	res, err := Resume(ctx, r, runID, opts...)
	if errors.Is(err, ErrUndone) {
		err = nil
	}
	return res, err
}

// QueueUndo queues a stored run to be undone, as by [UndoRun], when a worker calls [Resume]. If the
// run is executing, the error matches [ErrConflict]: cancel the run first.
func QueueUndo(ctx context.Context, store journal.Store, runID string) (*Result, error) {
	store, runID = locate(ctx, store, runID)
	r, err := claimIfStopping(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if err := r.QueueUndo(); err != nil {
		return nil, err
	}
	return r.snapshot(), nil
}

// undoneError returns the error of a run that is undone. It wraps the failure that led to that, if one did.
func undoneError(res *Result) error {
	const suggestion = "Start a new run to do the work again."
	if res.Error == nil {
		return fault.New(ErrUndone, "run", suggestion, "the run was undone")
	}
	return fault.New(ErrUndone, "run", suggestion, "the run was undone: %w", res.Error)
}

// undo is the code of a run that is being undone. Forward is its usual code.
func (r *run) undo(top engine.Scope, forward func(engine.Scope) error) error {
	if err := r.endSettledWrites(); err != nil {
		return err
	}
	var writes []*record.Step
	r.Inspect(func(t *record.Tree) { writes = t.Writes() })
	functions, err := r.CollectUndo(writes, forward)
	if err != nil {
		return err
	}
	root := &engine.Plan{Key: record.UndoKey, Start: record.Start{Kind: record.KindUndo, Name: "undo", Effect: record.Group}}
	_, err = top.Execute(top.Context, root, func(s engine.Scope) (*record.End, error) {
		leftovers := []Leftover{}
		for _, write := range slices.Backward(writes) {
			undo, reached := functions[write]
			left, err := r.undoWrite(&s, write, undo, reached)
			if err != nil {
				return nil, err
			}
			if left.Reason != "" {
				leftovers = append(leftovers, left)
			}
		}
		return &record.End{Output: strictjson.Must(leftovers)}, nil
	})
	return err
}

// endSettledWrites gives their results to the writes that were settled after the run had
// stopped going forward, so that they can be taken back.
func (r *run) endSettledWrites() error {
	settled := map[*record.Step]*Answer{}
	r.Inspect(func(t *record.Tree) {
		for _, write := range t.OpenWrites() {
			if item := t.Step(record.DoubtKey(write.Key, write.Attempts)); item != nil && item.End.Succeeded() {
				settled[write] = record.OutputAs[Answer](item.End)
			}
		}
	})
	for write, answer := range settled {
		if answer.Action != Settle {
			continue
		}
		end, err := settledEnd(write.Kind, answer)
		if err != nil {
			return err
		}
		r.Settle(write, end)
	}
	return nil
}

// undoWrite takes one write back. The Leftover has a Reason if it could not.
func (r *run) undoWrite(s *engine.Scope, write *record.Step, undo engine.UndoFunc, reached bool) (Leftover, error) {
	left := Leftover{Step: write.Key, Name: write.Label()}
	key := undoKeyOf(write)
	if r.Lookup(key).End.Succeeded() {
		return left, nil
	}
	if left.Reason = whyNoUndo(write, undo, reached); left.Reason != "" {
		return left, nil
	}
	plan := &engine.Plan{Key: key, Start: record.Start{
		Kind: record.KindUndo, Name: "undo " + write.Label(), Effect: record.Write, Input: strictjson.Must(map[string]string{"step": write.Key}),
	}}
	out, err := s.Execute(s, plan, func(inner engine.Scope) (*record.End, error) { return nil, undo(inner, write.Input, write.End) })
	if out.End == nil {
		return left, err
	}
	if err != nil {
		left.Reason, left.Error = "failed", fmt.Sprint(err)
	}
	return left, nil
}

// undoKeyOf returns the key of the step that takes a write back.
func undoKeyOf(write *record.Step) string {
	return record.UndoKey + "/" + strconv.FormatInt(write.StartSeq, 10)
}

// whyNoUndo returns the [Leftover.Reason] of a write whose undo cannot be tried, or else "".
func whyNoUndo(write *record.Step, undo engine.UndoFunc, reached bool) string {
	switch {
	case write.End == nil:
		return "in_doubt"
	case !reached:
		return "not_reached"
	case undo == nil:
		return "no_undo"
	}
	return ""
}

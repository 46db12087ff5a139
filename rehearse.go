package synth

import (
	"context"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// CheckRun reports whether a stored run could resume with this runner, for example after a deploy.
// It replays the run without calling a model or causing an effect, and changes nothing in the
// store. [WithModel] is the only option that applies.
//
// The error matches [ErrDiverged] if the code no longer fits the journal, no longer reaches a
// recorded write, or would lose a signal or a call that a person has approved.
func CheckRun(ctx context.Context, runner Runner, store journal.Store, runID string, opts ...Option) error {
	store, runID = locate(ctx, store, runID)
	t, err := engine.Load(ctx, store, runID)
	if err != nil || t.State.Status.Final() || t.Undoing {
		return err
	}
	spec := runner.Describe()
	if err := checkSameRun(runID, &t.Header, spec, nil, ""); err != nil {
		return err
	}
	r := &run{opts: &options{store: store, model: collect(opts).model}}
	r.readHeader(t)
	var lastStart int64
	if t.Root != nil {
		for step := range t.Root.Descendants() {
			lastStart = max(lastStart, step.StartSeq)
		}
	}
	unreached, err := engine.Rehearse(ctx, t, engine.Config{Owner: r}, func(rehearsal *engine.Run, top engine.Scope) error {
		r.Run = rehearsal
		return r.forward(top, runner, &spec)
	})
	if err != nil {
		return err
	}
	for _, step := range unreached {
		approved := step.Kind == KindApproval && step.End != nil && record.OutputAs[Answer](step.End).Action == Approve
		if approved && t.Step(step.Item.Step) == nil {
			err := fault.New(ErrDiverged, "journal", "Keep the tool until this run has finished.", "the approved call to %s would not be made", step.Name)
			err.Step = step.Item.Step
			return err
		}
		// A rehearsal also stops at a new step, after which the code may still come to the wait.
		passedBy := step.InEndedStep() && (step.End == nil || step.EndSeq > lastStart)
		if step.Kind == KindSignal && passedBy {
			err := fault.New(ErrDiverged, "journal", "Keep that wait until this run has finished.", "the signal %s would never be read", step.Name)
			err.Step = step.Key
			return err
		}
	}
	return nil
}

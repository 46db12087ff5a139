package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

// Open workflows hold these names and replay runWorkflow, so a change to either
// needs workflow.GetVersion.
const (
	workflowName = "synth.run"
	activityName = "synth.drive"
	wakeSignal   = "wake"
)

// A dead worker's runs are handed on after heartbeatTimeout, which is shorter than a
// store's lease, so that another worker is waiting when a frozen one's claims lapse.
const (
	heartbeat        = 2 * time.Second
	heartbeatTimeout = 6 * time.Second
	decisionTimeout  = 4 * time.Second
	// claimPatience is how long an attempt waits for another worker's claim to end.
	claimPatience = 15 * time.Second
)

type outcome struct {
	Status journal.Status `json:"status"`
	Wake   time.Time      `json:"wake,omitzero"`
}

// runWorkflow drives a run whenever it has work. While the run is paused or waiting, the workflow
// waits for a signal or a timer, and holds no worker. Answers, signals and cancels are in the store
// before their signal is sent, so a lost signal loses nothing.
func runWorkflow(ctx workflow.Context, runID string) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 365 * 24 * time.Hour, // a run has limits of its own
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 250 * time.Millisecond, MaximumInterval: 2 * time.Second},
	})
	wakes := workflow.GetSignalChannel(ctx, wakeSignal)
	for {
		for wakes.ReceiveAsync(nil) { //nolint:revive // one attempt answers them all
		}
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return workflow.NewContinueAsNewError(ctx, workflowName, runID)
		}
		var out outcome
		if err := workflow.ExecuteActivity(ctx, activityName, runID).Get(ctx, &out); err != nil {
			return err
		}
		switch {
		case wakes.Len() > 0:
		case out.Status != journal.Paused && out.Status != journal.Waiting:
			return nil // resuming or undoing the run starts the workflow again
		case out.Wake.IsZero():
			wakes.Receive(ctx, nil)
		default:
			wakes.ReceiveWithTimeout(ctx, max(out.Wake.Sub(workflow.Now(ctx)), 0)+100*time.Millisecond, nil)
		}
	}
}

func driveActivity(ctx context.Context, runID string, drive server.DriveFunc) (out outcome, err error) {
	finished := make(chan struct{})
	defer close(finished)
	go func() {
		for tick := time.Tick(heartbeat); ; {
			select {
			case <-tick:
				activity.RecordHeartbeat(ctx)
			case <-finished:
				return
			}
		}
	}()
	for began := time.Now(); ; time.Sleep(250 * time.Millisecond) {
		// Temporal ends ctx when heartbeats fail, as in its own restart. Stopping then would put
		// open writes in doubt for nothing: the store's claim keeps a second attempt out.
		out.Status, out.Wake, err = drive(context.WithoutCancel(ctx), runID)
		if !errors.Is(err, synth.ErrConflict) || ctx.Err() != nil || time.Since(began) > claimPatience || isClosed(activity.GetWorkerStopChannel(ctx)) {
			break
		}
	}
	if err != nil {
		// Only the kind: a message may quote the run.
		return out, temporal.NewApplicationErrorWithOptions("the run will be tried again", string(synth.AsError(err).Kind),
			temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
	}
	return out, nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

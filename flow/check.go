package flow

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// A Check asks whether the unfinished runs of a store would survive a deploy of new code.
// It replays each with [synth.CheckRun], so it calls no model, has no effect and changes nothing.
type Check struct {
	Store journal.Store
	// Runners are the new code. A run is checked against the entrypoint of its name.
	Runners []synth.Runner
	// Target, if set, is the [synth.Origin] target that these runners come from. A run of that
	// target counts as broken if its entrypoint is not among the Runners. Any other run with an
	// unknown entrypoint is skipped.
	Target string
	// Adapt, if set, returns the runner for a run that began with overrides. It is called concurrently.
	Adapt func(run *synth.Result, entrypoint synth.Runner) (synth.Runner, error)
}

// A CheckReport is what a [Check] found.
type CheckReport struct {
	// Checked counts the runs that were checked, including the broken ones.
	Checked int `json:"checked"`
	// Broken lists the runs that would not survive, by id.
	Broken []BrokenRun `json:"broken"`
	// Skipped counts the runs of other entrypoints, by name.
	Skipped map[string]int `json:"skipped,omitempty"`
}

// A BrokenRun is a stored run that new code could not resume.
type BrokenRun struct {
	RunID string       `json:"run_id"`
	Error *synth.Error `json:"error"`
}

const checkPageSize = 500

// Run checks every run that can still go forward, failed ones included.
// An error means that the check was not completed.
func (c Check) Run(ctx context.Context) (*CheckReport, error) {
	entrypoints := map[string]synth.Runner{}
	for _, r := range slices.Backward(Entrypoints(c.Runners...)) { // the first of a name wins
		entrypoints[r.Describe().Name] = r
	}
	runs, err := unfinishedRuns(ctx, c.Store)
	if err != nil {
		return nil, err
	}
	report := &CheckReport{Broken: []BrokenRun{}, Skipped: map[string]int{}}
	var mu sync.Mutex
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(4 * runtime.GOMAXPROCS(0)) // much of the time goes to reading the store
	for _, run := range runs {
		entrypoint := entrypoints[run.Name]
		if entrypoint == nil && (c.Target == "" || run.Origin.Target != c.Target) {
			report.Skipped[run.Name]++
			continue
		}
		report.Checked++
		group.Go(func() error {
			err := c.checkOne(groupCtx, run, entrypoint)
			switch {
			case groupCtx.Err() != nil:
				return groupCtx.Err()
			case err == nil:
				return nil
			case errors.Is(err, fault.Store):
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			report.Broken = append(report.Broken, BrokenRun{RunID: run.RunID, Error: synth.AsError(err)})
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(report.Broken, func(a, b BrokenRun) int { return strings.Compare(a.RunID, b.RunID) })
	return report, nil
}

func (c Check) checkOne(ctx context.Context, run *synth.Result, runner synth.Runner) error {
	if runner == nil {
		return fault.New(synth.ErrDiverged, "flow", "Keep the name until its runs have finished.", "there is no entrypoint %q any more", run.Name)
	}
	if c.Adapt != nil && len(run.Origin.Overrides) > 0 {
		var err error
		if runner, err = c.Adapt(run, runner); err != nil {
			return err
		}
	}
	err := synth.CheckRun(ctx, runner, c.Store, run.RunID)
	if errors.Is(err, synth.ErrNotFound) {
		if _, headErr := c.Store.Head(ctx, run.RunID); errors.Is(headErr, journal.ErrNotFound) {
			return nil // it was deleted after it was listed
		}
	}
	return err
}

// unfinishedRuns returns a summary of each run whose status is not final.
func unfinishedRuns(ctx context.Context, store journal.Store) ([]*synth.Result, error) {
	query := journal.Query{Status: slices.DeleteFunc(journal.Statuses(), journal.Status.Final), Limit: checkPageSize}
	var runs []*synth.Result
	for {
		page, err := synth.List(ctx, store, query)
		if err != nil || len(page) == 0 {
			return runs, err
		}
		runs = append(runs, page...)
		last := page[len(page)-1]
		query.Before, query.BeforeID = last.Started, last.RunID
	}
}

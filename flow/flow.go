// Package flow arranges many agents: as tools of one another, in pipelines, graphs
// and teams, and as a system of entrypoints.
//
// Each arrangement is a [synth.Runner] written as ordinary code over [synth.Step].
// So any of them nests in any other, resumes after a crash, streams its members'
// events, and sums their cost; a pause anywhere surfaces at the top.
package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/synth/synth"
)

// stepNames returns the runners' names, numbered where they repeat.
func stepNames(runners []synth.Runner) []string {
	names, taken := make([]string, len(runners)), map[string]bool{}
	for i, r := range runners {
		name := r.Describe().Name
		names[i] = name
		for n := 2; taken[names[i]]; n++ {
			names[i] = name + "-" + strconv.Itoa(n)
		}
		taken[names[i]] = true
	}
	return names
}

// An outcome collects the errors of concurrent branches.
type outcome struct {
	failed          []error
	paused, stopped error
	cut             *cutBranch
}

// add reports whether err should end the other branches. A pause or an incomplete
// answer lets them finish.
func (o *outcome) add(err error) bool {
	cut, isCut := errors.AsType[*cutBranch](err)
	switch {
	case err == nil:
	case isCut:
		if o.cut == nil || cut.node < o.cut.node { // the choice must not depend on timing
			o.cut = cut
		}
	case errors.Is(err, synth.ErrPaused):
		o.paused = err
	case errors.Is(err, synth.ErrInterrupted):
		o.stopped = err
		return true
	default:
		o.failed = append(o.failed, err)
		return true
	}
	return false
}

// err holds every failure, so that a resume retries them all.
func (o *outcome) err() error {
	err := cmp.Or(errors.Join(o.failed...), o.stopped, o.paused)
	if err == nil && o.cut != nil {
		return o.cut
	}
	return err
}

// together calls run for each index in order, at most limit at a time.
func together(ctx context.Context, count, limit int, run func(context.Context, int) (*synth.Result, error)) ([]*synth.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var mu sync.Mutex
	var ended outcome
	var workers sync.WaitGroup
	results, next := make([]*synth.Result, count), 0
	for range min(count, limit) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for next < count {
				i := next
				next++
				mu.Unlock()
				res, err := run(ctx, i)
				mu.Lock()
				if results[i] = res; ended.add(err) {
					next = count
					cancel()
				}
			}
		})
	}
	workers.Wait()
	return results, ended.err()
}

// runAll runs every member on the same input.
func runAll(ctx context.Context, members []synth.Runner, names []string, in synth.Value) ([]*synth.Result, error) {
	return together(ctx, len(members), len(members), func(ctx context.Context, i int) (*synth.Result, error) {
		res, err := synth.Run(ctx, members[i], in, synth.WithName(names[i]))
		return res, naming(names[i], err)
	})
}

// naming says where a failure came from.
func naming(where string, err error) error {
	if err == nil || errors.Is(err, synth.ErrPaused) || errors.Is(err, synth.ErrInterrupted) {
		return err
	}
	return fmt.Errorf("%s: %w", where, err)
}

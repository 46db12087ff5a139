package console

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/journal"
)

// A Request starts a run or, without an Input, resumes one.
type Request struct {
	// Agent names the entrypoint. Empty means the target's first.
	Agent           string
	Input           *synth.Value
	RunID, ThreadID string
	Labels          map[string]string
	Answers         []synth.Answer
}

// A Target runs entrypoints, in this process or another. Commands know only this.
type Target interface {
	// Entrypoints describes what can be run.
	Entrypoints(ctx context.Context) ([]synth.Spec, error)
	// Stream is synth.Stream: its last event has the Result, if the run started.
	Stream(ctx context.Context, req Request) iter.Seq2[synth.Event, error]
}

// Local is a Target in this process.
type Local struct {
	Runners []synth.Runner
	Store   journal.Store
	// Options apply to every run.
	Options []synth.Option
	// Choices let it go on with a run that the dashboard began with another model or framework.
	Choices variant.Choices
}

// Entrypoints implements Target.
func (l *Local) Entrypoints(context.Context) ([]synth.Spec, error) {
	specs := make([]synth.Spec, len(l.Runners))
	for i, r := range l.Runners {
		specs[i] = r.Describe()
	}
	return specs, nil
}

// Runner returns the entrypoint of that name, or the first for "".
func (l *Local) Runner(name string) (synth.Runner, error) {
	var names []string
	for _, r := range l.Runners {
		if names = append(names, r.Describe().Name); name == "" || name == names[len(names)-1] {
			return r, nil
		}
	}
	return nil, Usage(fmt.Sprintf("Its entrypoints are: %s.", strings.Join(names, ", ")), "the target has no entrypoint %q", name)
}

// Stream implements Target.
func (l *Local) Stream(ctx context.Context, req Request) iter.Seq2[synth.Event, error] {
	runner, err := l.Runner(req.Agent)
	if err != nil {
		return func(yield func(synth.Event, error) bool) { yield(synth.Event{Type: synth.EventDone}, err) }
	}
	var input any
	var changes []synth.Option
	if req.Input != nil {
		input = *req.Input
	} else if head, err := l.Store.Head(ctx, req.RunID); err == nil { // the run reports any fault
		v, _ := variant.Split(variant.OriginOf(head))
		runner, changes, _ = v.Apply(runner, l.Choices)
	}
	return synth.Stream(ctx, runner, input, slices.Concat([]synth.Option{
		synth.WithStore(l.Store), synth.WithRunID(req.RunID), synth.WithThread(req.ThreadID),
		synth.WithLabels(req.Labels), synth.WithAnswers(req.Answers...),
	}, l.Options, changes)...)
}

package flow_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
)

// booking makes a write with the given name if its input asks for one, and then sleeps.
func booking(name, write string, writes *int) synth.Runner {
	return synth.Func(name, func(ctx context.Context, in string) (string, error) {
		if in == "write" {
			_, err := synth.Step(ctx, write, func(context.Context) (int, error) {
				*writes++
				return 1, nil
			})
			if err != nil {
				return "", err
			}
		}
		return "", synth.Sleep(ctx, "wait", time.Hour)
	})
}

func TestACheckNamesTheRunsThatWouldBreak(t *testing.T) {
	store, writes := journal.NewMemory(), 0
	start := func(name, id, input string) {
		_, err := synth.Run(t.Context(), booking(name, "book", &writes), input, synth.WithStore(store), synth.WithRunID(id))
		if !errors.Is(err, synth.ErrPaused) {
			t.Fatal(err)
		}
	}
	start("trip", "booked", "write")
	start("other", "foreign", "idle")
	for i := range 600 { // more than a page
		start("trip", fmt.Sprint("idle-", i), "idle")
	}
	for write, want := range map[string]string{"book": "[]", "renamed": "[booked]"} {
		report, err := flow.Check{Store: store, Runners: []synth.Runner{booking("trip", write, &writes)}}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var broken []string
		for _, run := range report.Broken {
			broken = append(broken, run.RunID)
		}
		if fmt.Sprint(broken) != want || report.Checked != 601 || report.Skipped["other"] != 1 || writes != 1 {
			t.Errorf("with the step %s: %+v, and %d writes", write, report, writes)
		}
	}
}

func TestUndoOnFailureCoversASystemsEntrypoints(t *testing.T) {
	system := new(flow.System)
	for _, r := range []synth.Runner{&synth.Agent{}, &flow.Pipeline{}} {
		if err := system.Add(r); err != nil {
			t.Fatal(err)
		}
	}
	for _, r := range flow.Entrypoints(flow.UndoOnFailure(system)) {
		if spec := r.Describe(); !spec.UndoOnFailure {
			t.Errorf("%s is not covered", spec.Name)
		}
	}
}

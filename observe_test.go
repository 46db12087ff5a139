package synth_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func TestAPanicInTheCallersCodeFailsTheRunWhichThenResumes(t *testing.T) {
	explodeAt := func(kind synth.EventType) synth.Option {
		return synth.WithObserver(func(_ context.Context, ev synth.Event) {
			if ev.Type == kind {
				panic("boom")
			}
		})
	}
	explode := func(context.Context, synth.ToolCall) { panic("boom") }
	for name, sabotage := range map[string]struct {
		hooks  synth.Hooks
		option synth.Option
	}{
		"observer of text":   {option: explodeAt(synth.EventText)},
		"observer of a call": {option: explodeAt(synth.EventToolResult)},
		"ToolUse":            {hooks: synth.Hooks{ToolUse: explode}},
		"ToolResult":         {hooks: synth.Hooks{ToolResult: explode}},
		"TurnEnd":            {hooks: synth.Hooks{TurnEnd: func(context.Context, int) { panic("boom") }}},
	} {
		t.Run(name, func(t *testing.T) {
			forbidLeaks(t)
			var calls tally
			agent, _ := scriptedAgent([]synth.Tool{calls.tool("read", synth.Read)}, synthtest.Call("read", nil).And("read", nil), synthtest.Say("done"))
			broken := *agent
			broken.Hooks = sabotage.hooks
			_, opts := durably()
			first := opts
			if sabotage.option != nil {
				first = append(slices.Clip(opts), sabotage.option)
			}
			res, err := broken.Run(t.Context(), "go", first...)
			if err == nil || !strings.Contains(err.Error(), "panic: boom") || res.Status != journal.Failed {
				t.Fatalf("%s: %v", res.Status, err)
			}
			res, err = agent.Run(t.Context(), "go", opts...)
			if requireOK(t, err); res.Text != "done" || calls.of("read") != 2 {
				t.Errorf("got %q after %d calls", res.Text, calls.of("read"))
			}
		})
	}
}

func TestAStalledConsumerDoesNotKeepARunFromBeingCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran tally
		runner := job(func(ctx context.Context) error {
			for {
				if err := ran.step(ctx, synth.UniqueName(ctx, "tick"), synth.Read); err != nil {
					return err
				}
			}
		})
		db, opts := durably()
		stalled := false
		var last error
		for _, last = range runner.Stream(t.Context(), "go", opts...) {
			if stalled {
				continue
			}
			stalled = true
			synctest.Wait()
			requireOK(t, synth.Cancel(t.Context(), db, "r"))
			synctest.Wait()
			if res, err := synth.Load(t.Context(), db, "r"); err != nil || res.Status != journal.Cancelled {
				t.Fatalf("while the consumer stalls the run is %s (%v)", res.Status, err)
			}
		}
		requireKind(t, last, synth.ErrCancelled)
	})
}

func TestAReaderGivesTheEventsThatObserversSaw(t *testing.T) {
	var calls tally
	agent, _ := scriptedAgent([]synth.Tool{calls.tool("write", synth.Write)}, synthtest.Call("write", nil), synthtest.Say("done"))
	brief := func(ev synth.Event) any { return []any{ev.Seq, ev.Type, ev.Step, ev.Text} }
	var live, read []any
	res, err := agent.Run(t.Context(), "go", synth.WithObserver(func(_ context.Context, ev synth.Event) {
		if ev.Seq > 0 {
			live = append(live, brief(ev))
		}
	}))
	requireOK(t, err)
	reader := synth.NewEventReader(res.RunID)
	for records := range slices.Chunk(res.Journal, 3) {
		for ev, err := range reader.Read(records) {
			requireOK(t, err)
			read = append(read, brief(ev))
		}
	}
	if diff := cmp.Diff(live, read); diff != "" || len(live) != 11 {
		t.Errorf("%d events\n%s", len(live), diff)
	}
	for _, err = range reader.Read(res.Journal[:1]) {
	}
	if !errors.Is(err, journal.ErrStore) {
		t.Errorf("a record out of order gave %v", err)
	}
}

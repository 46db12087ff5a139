package synth_test

import (
	"context"
	"errors"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestARequestedSummaryThatFailsDropsNothing(t *testing.T) {
	ctx, db, attempts := t.Context(), journal.NewMemory(), 0
	model := synthtest.Script(synthtest.Say("ok"))
	agent := &synth.Agent{Model: model}
	agent.Context.Summarizer = synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
		attempts++
		return synthtest.Say("")
	})
	send := func(text string) error {
		_, err := agent.Run(ctx, text, synth.WithStore(db), synth.WithThread("t"))
		return err
	}
	if err := errors.Join(send("one"), conversation.RequestSummary(ctx, db, "t"), send("two")); err != nil {
		t.Fatal(err)
	}
	tried := attempts
	if err := send("three"); err != nil {
		t.Fatal(err)
	}
	if sent := model.LastRequest().Messages; len(sent) != 5 || tried == 0 || attempts != tried {
		t.Errorf("it sent %d messages, after %d and then %d attempts at a summary", len(sent), tried, attempts)
	}
}

package synth_test

import (
	"context"
	"errors"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/synthtest"
)

type account struct{ user string }

func TestSetupHoldsInAResumeAReplayAndAnUndo(t *testing.T) {
	var made tally
	closed := make(chan struct{}, 10)
	use := func(ctx context.Context, what string) error {
		a, err := synth.Dep[account](ctx)
		made.add(what + " " + a.user)
		return err
	}
	pay := synth.NewTool("pay", "Pays.", func(ctx context.Context, _ anyArgs) (string, error) { return "paid", use(ctx, "pay") })
	pay.Undo = func(ctx context.Context, _ synth.FinishedCall) error { return use(ctx, "undo") }
	agent, model := scriptedAgent([]synth.Tool{pay}, synthtest.Call("pay", nil), synthtest.Say("done"))
	agent.Permissions, agent.Instructions = askAlways, "Be brief."
	agent.Setup = func(ctx context.Context) (context.Context, error) {
		context.AfterFunc(ctx, func() { closed <- struct{}{} })
		return synth.Provide(ctx, account{synth.Info(ctx).Labels["user"]}), nil
	}
	agent.InstructionsFunc = func(ctx context.Context) (string, error) {
		a, err := synth.Dep[account](ctx)
		return "You serve " + a.user + ".", err
	}
	db, opts := durably()
	paused, err := agent.Run(t.Context(), "pay", append(opts, synth.WithLabels(map[string]string{"user": "u1"}))...)
	requireKind(t, err, synth.ErrPaused)
	<-closed

	done, err := synth.Resume(t.Context(), agent, "r", synth.WithStore(db), approval(paused))
	requireOK(t, err)
	_, err = agent.Run(t.Context(), nil, synth.WithReplay(synth.Replay{Journal: done.Journal, LiveTools: true}))
	requireOK(t, err)
	_, err = synth.UndoRun(t.Context(), agent, "r", synth.WithStore(db))
	requireOK(t, err)
	if got := model.LastRequest().Instructions; got != "Be brief.\n\nYou serve u1." || made.of("pay u1") != 2 || made.of("undo u1") != 1 {
		t.Fatalf("instructions %q, calls %v", got, made.counts)
	}
}

func TestSetupThatFails(t *testing.T) {
	down := errors.New("the database is down")
	agent, model := scriptedAgent(nil, synthtest.Say("hello"))
	agent.Setup = func(context.Context) (context.Context, error) { return nil, down }
	_, opts := durably()
	_, err := agent.Run(t.Context(), "hi", opts...)
	requireKind(t, err, down)
	agent.Setup = func(context.Context) (context.Context, error) { return context.Background(), nil }
	_, err = agent.Run(t.Context(), "hi", opts...)
	requireKind(t, err, synth.ErrConfig)
	agent.Setup = nil
	_, err = agent.Run(t.Context(), "hi", opts...)
	if err != nil || model.Calls() != 1 {
		t.Fatalf("%v after %d requests", err, model.Calls())
	}
}

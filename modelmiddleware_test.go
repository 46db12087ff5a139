package synth_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestMiddlewareChangesATurnAndIsNotAskedAgain(t *testing.T) {
	var made tally
	agent, first := talkingAgent([]synth.Tool{made.tool("pay", synth.Write), made.tool("delete", synth.Write)},
		synthtest.Fail(llm.ErrBadRequest), synthtest.Call("delete", nil).And("pay", nil))
	second := synthtest.Script(synthtest.Say("all done"))
	agent.Tools[0].Rule = askAlways
	agent.ModelMiddleware = []synth.ModelMiddleware{func(next synth.ModelFunc) synth.ModelFunc {
		return func(ctx context.Context, call synth.ModelCall) (*llm.Reply, error) {
			if _, err := synth.Step(ctx, "log", func(context.Context) (int, error) { return made.add("log"), nil }); err != nil {
				return nil, err
			}
			call.Tools = slices.DeleteFunc(call.Tools, func(tool llm.ToolSpec) bool { return tool.Name == "delete" })
			if call.Turn == 2 {
				call.Model = second
			}
			reply, err := next(ctx, call)
			if errors.Is(err, llm.ErrBadRequest) {
				call.Messages = append(call.Messages, llm.NewMessage(llm.User, "try again"))
				reply, err = next(ctx, call)
			}
			if err == nil && call.Turn == 2 {
				reply.Message = *llm.NewMessage(llm.Assistant, strings.ToUpper(reply.Message.Text()))
			}
			return reply, err
		}
	}}
	shown := ""
	db := journal.NewMemory()
	opts := sending(db, "", synth.WithRunID("r"), synth.WithObserver(func(_ context.Context, ev synth.Event) {
		switch ev.Type {
		case synth.EventDiscard:
			shown = ""
		case synth.EventText:
			shown += ev.Text
		}
	}))
	res, err := agent.Run(t.Context(), "go", opts...)
	requireKind(t, err, synth.ErrPaused)
	requireOutline(t, first.LastRequest().Messages, "user:go user:try again")
	requireOutline(t, threadOf(t, db).Unfinished[0].Messages, "user:go assistant:delete()pay() tool")

	res, err = agent.Run(t.Context(), nil, append(opts, approval(res))...)
	requireOK(t, err)
	requireOutline(t, threadOf(t, db).Messages, "user:go assistant:delete()pay() tool assistant:ALL DONE")
	if shown != "ALL DONE" || made.of("log") != 2 || made.of("pay") != 1 || made.of("delete") != 0 || first.Calls() != 2 || res.Usage.Output == 0 {
		t.Fatalf("showed %q after %v", shown, made.counts)
	}

	replay := synth.WithReplay(synth.Replay{Journal: res.Journal})
	if replayed, err := agent.Run(t.Context(), nil, replay); err != nil || replayed.Text != "ALL DONE" || second.Calls() != 1 {
		t.Fatalf("the replay: %v", err)
	}
	agent.Instructions = "changed"
	_, err = agent.Run(t.Context(), nil, replay)
	requireKind(t, err, synth.ErrDiverged)
}

func TestMiddlewareUnderAGuardAndAfterAFailure(t *testing.T) {
	agent, model := talkingAgent(nil, synthtest.Fail(llm.ErrAuth), synthtest.Say("fine"))
	agent.ModelMiddleware = []synth.ModelMiddleware{func(next synth.ModelFunc) synth.ModelFunc {
		return func(ctx context.Context, call synth.ModelCall) (*llm.Reply, error) {
			_, err := next(ctx, call)
			return &llm.Reply{Message: *llm.NewMessage(llm.Assistant, "a secret")}, err
		}
	}}
	agent.Guards = []synth.Guard{{Name: "g", On: synth.OnOutput, Check: func(context.Context, *synth.Check) error { return errors.New("no") }}}
	_, opts := durably(synth.WithObserver(func(_ context.Context, ev synth.Event) {
		if strings.Contains(ev.Text, "secret") || ev.Result != nil && strings.Contains(ev.Result.Text, "secret") {
			t.Errorf("%s shows it", ev.Type)
		}
	}))
	_, err := agent.Run(t.Context(), "go", opts...)
	requireKind(t, err, llm.ErrAuth)
	_, err = agent.Run(t.Context(), "go", opts...)
	if !errors.Is(err, synth.ErrGuard) || model.Calls() != 2 {
		t.Fatalf("after %d requests: %v", model.Calls(), err)
	}
}

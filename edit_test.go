package synth_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

type refundArgs struct {
	Cents int `json:"cents" min:"1"`
}

func TestApprovingWithEditedArguments(t *testing.T) {
	for value, want := range map[string]string{
		`{"cents": 600}`:  `{"cents":600}.]` + "\nrefunded 600",
		`{"cents": 900}`:  "refunded 900",
		`{"cents": 5000}`: "permission denied for refund: too much",
	} {
		t.Run(value, func(t *testing.T) {
			refund := synth.NewTool("refund", "Refunds.", func(_ context.Context, a refundArgs) (string, error) { return fmt.Sprint("refunded ", a.Cents), nil })
			refund.Rule = synth.RuleFor(func(_ context.Context, a refundArgs) synth.Ruling {
				return synth.Ruling{Ask: a.Cents > 500, Deny: a.Cents > 1000, Reason: "too much"}
			})
			agent, model := scriptedAgent([]synth.Tool{refund}, synthtest.Call("refund", refundArgs{100}), synthtest.Call("refund", refundArgs{900}),
				synthtest.Call("refund", refundArgs{700}), synthtest.Say("done"))
			_, opts := durably()
			res, _ := agent.Run(t.Context(), "go", opts...)
			answer := func(action synth.Action, value any) (err error) {
				res, err = agent.Run(t.Context(), nil, answering(opts, synth.Answer{ID: res.Pending[0].ID, Action: action, Value: value})...)
				return err
			}
			for _, bad := range []any{refundArgs{0}, "words", 5, anyArgs{}} {
				requireKind(t, answer(synth.Approve, bad), synth.ErrConfig)
			}
			requireKind(t, answer(synth.Approve, value), synth.ErrPaused)
			live := lastResults(model)[0].Text
			requireOK(t, answer(synth.Reject, nil))
			replayed := model.LastRequest().Messages[4].Parts[0].Text
			if !strings.HasSuffix(live, want) || replayed != live || strings.Contains(live, "were changed") == strings.Contains(value, "900") {
				t.Fatalf("the model read %q, and after a resume %q", live, replayed)
			}
		})
	}
}

func TestAnEditHoldsInALoopOfOnesOwn(t *testing.T) {
	refund := synth.NewTool("refund", "Refunds.", func(_ context.Context, a refundArgs) (int, error) { return a.Cents, nil })
	agent := &synth.Agent{Tools: []synth.Tool{refund}, Permissions: askAlways, Loop: func(ctx context.Context, _ synth.Value) (synth.Value, error) {
		paid, err := synth.CallTool(ctx, "pay", "refund", refundArgs{900})
		if err == nil {
			_, err = synth.Ask[bool](ctx, "close", "Close it?")
		}
		return paid, err
	}}
	_, opts := durably()
	res, err := agent.Run(t.Context(), "go", opts...)
	for _, value := range []any{refundArgs{1}, nil} {
		requireKind(t, err, synth.ErrPaused)
		res, err = agent.Run(t.Context(), nil, answering(opts, synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve, Value: value})...)
	}
	if err != nil || res.Text != "1" {
		t.Fatalf("%q, %v", res.Text, err)
	}
}

func TestClientTools(t *testing.T) {
	agent, model := scriptedAgent(nil, synthtest.Call("locate", nil).And("locate", anyArgs{"fine": true}).And("locate", anyArgs{"fine": 3}), synthtest.Say("done"))
	locate := llm.ToolSpec{Name: "locate", Description: "Locates.", Schema: json.RawMessage(`{"type":"object","properties":{"fine":{"type":"boolean"}}}`)}
	_, opts := durably()
	_, err := agent.Run(t.Context(), "go", append(opts, synth.WithClientTools(locate, locate))...)
	requireKind(t, err, synth.ErrConfig)
	res, err := agent.Run(t.Context(), "go", append(opts, synth.WithClientTools(locate))...)
	requireKind(t, err, synth.ErrPaused)
	if len(res.Pending) != 2 || res.Pending[0].Kind != synth.KindClientCall {
		t.Fatalf("pending: %+v", res.Pending)
	}
	_, err = agent.Run(t.Context(), nil, answering(opts,
		synth.Answer{ID: "turn-1/tool-1", Action: synth.Reply, Value: anyArgs{"city": "Oslo"}},
		synth.Answer{ID: "turn-1/tool-2", Action: synth.Reject, Value: "no permission"})...)
	requireOK(t, err)
	if got := lastResults(model); got[0].Text != `{"city":"Oslo"}` || !strings.Contains(got[1].Text, "no permission") || !strings.Contains(got[2].Text, "invalid arguments") {
		t.Fatalf("results: %+v", got)
	}
}

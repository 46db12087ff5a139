package synth_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// These tests steer a run whose refund awaits approval. Whatever the turn comes to, the refund is then made once.

func refundTool(paid *int) synth.Tool {
	tool := synth.NewTool("refund", "Refunds.", func(context.Context, struct {
		Cents int `json:"cents"`
	}) (string, error) {
		*paid++
		return "paid", nil
	})
	tool.Rule = askAlways
	return tool
}

// steerAndApprove returns the answers to the steered messages.
func steerAndApprove(t *testing.T, agent *synth.Agent, paid *int, messages ...string) (answers []string) {
	t.Helper()
	db := journal.NewMemory()
	first, err := agent.Run(t.Context(), "Refund me.", sending(db, "")...)
	requireKind(t, err, synth.ErrPaused)
	for _, message := range messages {
		res, err := agent.Run(t.Context(), message, sending(db, synth.BusySteer)...)
		requireKind(t, err, synth.ErrPaused)
		if len(res.Pending) != 1 || res.Pending[0].ID != first.Pending[0].ID {
			t.Fatalf("after %q the items are %+v", message, res.Pending)
		}
		answers = append(answers, res.Text)
	}
	done, err := synth.Resume(t.Context(), agent, first.RunID, synth.WithStore(db), approval(first))
	requireOK(t, err)
	if done.Text != "Paid." || *paid != 1 {
		t.Fatalf("%q after %d refunds", done.Text, *paid)
	}
	return answers
}

var callRefund = synthtest.Call("refund", `{"cents":500}`)

func TestARefusedTurnLeavesTheApprovalOpen(t *testing.T) {
	for name, refused := range map[string]synthtest.Reply{
		"an answer": synthtest.Say("forbidden"), "a call": synthtest.Call("forbidden", nil), "a request": synthtest.Fail(llm.ErrBadRequest),
	} {
		t.Run(name, func(t *testing.T) {
			paid := 0
			agent, _ := talkingAgent([]synth.Tool{refundTool(&paid)}, callRefund, synthtest.Say("Wait."), refused, synthtest.Say("Soon."), synthtest.Say("Paid."))
			agent.Guards = []synth.Guard{{Name: "g", On: synth.OnOutput | synth.OnToolCall, Check: func(_ context.Context, c *synth.Check) error {
				if c.Text == "forbidden" || c.Call != nil && c.Call.Name == "forbidden" {
					return errors.New("no")
				}
				return nil
			}}}
			if got := strings.Join(steerAndApprove(t, agent, &paid, "a", "b", "c"), "|"); got != "Wait.||Soon." {
				t.Errorf("the answers are %s", got)
			}
		})
	}
}

func TestAWaitingCallIsNotRaisedAgainInAnotherSpelling(t *testing.T) {
	for _, args := range []string{`{"cents":"500"}`, `{"cents":500.0}`} {
		paid := 0
		agent, _ := talkingAgent([]synth.Tool{refundTool(&paid)}, callRefund, synthtest.Call("refund", args), synthtest.Say("Wait."), synthtest.Say("Paid."))
		steerAndApprove(t, agent, &paid, "Any news?")
	}
}

func TestAWaitingCallIsNotRaisedAgainByAChild(t *testing.T) {
	paid := 0
	billing, _ := talkingAgent([]synth.Tool{refundTool(&paid)}, callRefund, callRefund, synthtest.Say("It waits."), synthtest.Say("It is paid."))
	billing.Name = "billing"
	agent, _ := talkingAgent([]synth.Tool{flow.Tool(billing)},
		synthtest.Call("billing", `{"input":"Refund."}`), synthtest.Call("billing", `{"input":"Pay back."}`), synthtest.Say("Wait."), synthtest.Say("Paid."))
	steerAndApprove(t, agent, &paid, "Any news?")
}

func TestASpecialistKeepsTheConversationWhileItsCallWaits(t *testing.T) {
	paid := 0
	billing, _ := talkingAgent([]synth.Tool{refundTool(&paid)}, callRefund, synthtest.Call("transfer_back", nil), synthtest.Say("Wait."), synthtest.Say("Paid."))
	billing.Name = "billing"
	handoff := flow.Handoff(billing, flow.Delegation{Stay: true})
	agent, _ := talkingAgent([]synth.Tool{handoff}, synthtest.Call(handoff.Name, nil))
	steerAndApprove(t, agent, &paid, "Something else.")
}

func TestEachSteeredMessageGetsTheLimitOnTurns(t *testing.T) {
	paid := 0
	agent, _ := talkingAgent([]synth.Tool{refundTool(&paid)}, callRefund, synthtest.Say("1"), synthtest.Say("2"), synthtest.Say("3"), synthtest.Say("Paid."))
	agent.Limits.MaxTurns = 2
	if got := strings.Join(steerAndApprove(t, agent, &paid, "a", "b", "c"), ""); got != "123" {
		t.Errorf("the answers are %s", got)
	}
}

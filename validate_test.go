package synth_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/synthtest"
)

type ticket struct {
	Order int    `json:"order"`
	Reply string `json:"reply"`
}

func TestAValidatorSendsTheModelBackToWork(t *testing.T) {
	for _, handed := range []bool{false, true} {
		var made tally
		worker, model := talkingAgent([]synth.Tool{made.tool("find", synth.Write)},
			synthtest.Say(ticket{1, "a guess"}), synthtest.Call("find", nil), synthtest.Say(ticket{7, "it is on its way"}))
		worker.Name, worker.Permissions = "worker", askAlways
		agent := worker
		if handed {
			agent, _ = talkingAgent([]synth.Tool{flow.Handoff(worker)}, synthtest.Call("transfer_to_worker", nil))
		}
		agent.OutputSchema = synth.SchemaFor[ticket]()
		agent.Validate = synth.ValidatorFor(func(_ context.Context, answer ticket) error {
			if made.add("validate"); answer.Order != 7 {
				return errors.New("there is no such order")
			}
			return nil
		})
		var reply strings.Builder
		_, opts := durably(synth.WithObserver(func(_ context.Context, ev synth.Event) {
			if ev.Type == synth.EventDiscard {
				reply.Reset()
			} else if ev.Type == synth.EventFieldText && ev.Field == "reply" {
				reply.WriteString(ev.Text + "|")
			}
		}))
		res, err := agent.Run(t.Context(), "Where is it?", opts...)
		requireKind(t, err, synth.ErrPaused)
		if told := lastResults(model)[0].Text; !strings.Contains(told, "there is no such order") {
			t.Fatalf("the model was told %q", told)
		}
		res, err = agent.Run(t.Context(), nil, append(opts, approval(res))...)
		requireOK(t, err)
		if string(res.Output) != `{"order":7,"reply":"it is on its way"}` || res.AnsweredBy != "worker" || made.of("validate") != 2 || reply.String() != "it |is |on |its |way|" {
			t.Fatalf("%s by %s, streamed as %q, after %v", res.Output, res.AnsweredBy, reply.String(), made.counts)
		}
	}
}

func TestAValidatorThatIsNeverMet(t *testing.T) {
	agent, model := scriptedAgent(nil, synthtest.Say("no"))
	agent.Validate = func(context.Context, synth.Value) error { return errors.New("say yes") }
	res, err := agent.Run(t.Context(), "go")
	if !errors.Is(err, synth.ErrOutput) || model.Calls() != 4 {
		t.Fatalf("%s after %d requests: %v", res.Status, model.Calls(), err)
	}
	down := errors.New("down")
	agent.Validate = func(context.Context, synth.Value) error { return synth.Fatal(down) }
	_, err = agent.Run(t.Context(), "go")
	requireKind(t, err, down)
}

package synth_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestEveryRunnerKeepsItsThreadWithinAWindow(t *testing.T) {
	var made tally
	longest := 0
	summarizer := synthtest.Script(synthtest.Say("the summary"))
	policy := synth.ContextPolicy{MaxTokens: 2000, Summarizer: summarizer}
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		longest = max(longest, len(req.Messages))
		if req.Messages[len(req.Messages)-1].Role == llm.User {
			return synthtest.Call("look", nil)
		}
		return synthtest.Say(fmt.Sprint(strings.Contains(req.Messages[0].Text()+req.Messages[1].Text(), "the summary")))
	})
	agent := &synth.Agent{Model: model, Tools: []synth.Tool{made.tool("look", synth.Read)}, Context: policy}
	member := *agent
	member.Context.Thread = true
	wrapper := synth.Func("wrapper", func(ctx context.Context, in string) (string, error) {
		text, _, err := synth.RunAs[string](ctx, agent, in, synth.WithThread(synth.Info(ctx).ThreadID))
		return text, err
	})
	reader := synth.Func("reader", func(ctx context.Context, _ string) (string, error) {
		history, err := synth.History(ctx)
		longest = max(longest, len(history))
		return fmt.Sprint(len(history) > 0 && strings.Contains(history[0].Text(), "the summary")), err
	})
	reader.Context = policy

	for _, runner := range []synth.Runner{wrapper, reader, &flow.Pipeline{Stages: []synth.Runner{&member}}} {
		t.Run(runner.Describe().Name, func(t *testing.T) {
			db, before := journal.NewMemory(), summarizer.Calls()
			longest = 0
			var res *synth.Result
			for i := range 60 {
				var err error
				res, err = synth.Run(t.Context(), runner, fmt.Sprint(i, strings.Repeat(" words", 60)), sending(db, "")...)
				requireOK(t, err)
			}
			summaries := summarizer.Calls() - before
			if res.Text != "true" || longest < 10 || longest > 70 || summaries > 20 || len(threadOf(t, db).Messages) < 120 {
				t.Fatalf("it said %q, saw at most %d messages, and made %d summaries", res.Text, longest, summaries)
			}
		})
	}
}

func TestAChildCannotTakeAnotherThread(t *testing.T) {
	agent, _ := scriptedAgent(nil)
	outer := synth.Func("outer", func(ctx context.Context, in string) (string, error) {
		_, err := agent.Run(ctx, in, synth.WithThread("other"))
		return "", err
	})
	_, err := outer.Run(t.Context(), "hi", sending(journal.NewMemory(), "")...)
	requireKind(t, err, synth.ErrConfig)
}

package framework_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/loopeval"
	"github.com/synth/synth/interop/framework"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestTheLongEvalOnEveryLoop(t *testing.T) {
	t.Run("native", func(t *testing.T) { loopeval.PassLong(t, func(agent *synth.Agent) *synth.Agent { return agent }) })
	for _, name := range framework.Names() {
		t.Run(name, func(t *testing.T) {
			loopeval.PassLong(t, func(agent *synth.Agent) *synth.Agent { return use(t, agent, framework.Config{Name: name}) })
		})
	}
}

func TestAFrameworksOwnInterruptIsAQuestion(t *testing.T) {
	for _, name := range framework.Names() {
		t.Run(name, func(t *testing.T) {
			var calls []string
			agent := use(t, forecaster(&calls), framework.Config{Name: name, Object: "testdata/asking.py:agent"})
			db := synth.WithStore(journal.NewMemory())
			res, err := agent.Run(t.Context(), "Weather?", db)
			if !errors.Is(err, synth.ErrPaused) || res.Pending[0].Kind != synth.KindQuestion {
				t.Fatal(err)
			}
			res, err = synth.Resume(t.Context(), agent, res.RunID, db, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: true}))
			if err != nil || res.Text != "Rain in Oslo. True" || len(calls) != 1 {
				t.Errorf("%q after %v: %v", res.Text, calls, err)
			}
		})
	}
}

func TestReadsRunTogetherAndRepeatsAreStopped(t *testing.T) {
	var arrived sync.WaitGroup
	var once sync.Once
	look := synth.NewTool("look", "Waits for its neighbour.", func(_ context.Context, p place) (string, error) {
		if p.City != "" {
			arrived.Done()
			arrived.Wait()
		}
		return "nothing", nil
	}, synth.Read)
	model := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
		reply := synthtest.Call("look", place{})
		once.Do(func() { reply = synthtest.Call("look", place{"Oslo"}).And("look", place{"Rome"}) })
		return reply
	})
	arrived.Add(2)
	_, err := use(t, &synth.Agent{Model: model, Tools: []synth.Tool{look}}, framework.Config{Name: framework.LangGraph}).Run(t.Context(), "Look.")
	if !errors.Is(err, synth.ErrLimit) || model.Calls() != 6 {
		t.Fatalf("after %d requests: %v", model.Calls(), err)
	}
}

package main

import (
	"context"
	"errors"
	"flag"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/synthtest"
)

var realModel = flag.String("model", "", "run the evals on this model")

const twoParts = "When was the lighthouse built, and how many minutes does the ferry take?"

var match = regexp.MustCompile(`(?m)^(\S+):\d+:(.*)$`)

// standIn plays all three agents, by rule. It tests the graph, and says nothing of the prompts.
func standIn(_ context.Context, req *llm.Request) synthtest.Reply {
	last := req.Messages[len(req.Messages)-1]
	switch {
	case strings.HasPrefix(req.Instructions, "Split"):
		return synthtest.Say(plan{strings.Split(last.Text(), ", and ")})
	case strings.HasPrefix(req.Instructions, "Answer"):
		return synthtest.Say(last.Text())
	case last.Role != llm.Tool:
		words := strings.Fields(strings.TrimSuffix(last.Text(), "?"))
		return synthtest.Call("grep", map[string]string{"pattern": words[len(words)-1]})
	}
	if found := match.FindStringSubmatch(last.Parts[0].Text); found != nil {
		return synthtest.Say(note{found[1], found[2]})
	}
	return synthtest.Say(note{})
}

func graphOn(t *testing.T, model llm.Model) synth.Runner {
	g, err := newGraph(model, "library")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestEvals(t *testing.T) {
	cases, err := eval.Load("testdata/cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	suite, model := eval.Suite{Cases: cases}, llm.Model(synthtest.Func(standIn))
	if *realModel != "" {
		model = provider.Model(*realModel)
		suite.Repeat = 3
	}
	t.Log("\n", suite.Test(t, graphOn(t, model)))
}

func TestAnInventedQuotationIsLookedUpAgain(t *testing.T) {
	var invented atomic.Bool
	model := synthtest.Func(func(ctx context.Context, req *llm.Request) synthtest.Reply {
		if len(req.Tools) > 0 && strings.Contains(req.Messages[0].Text(), "ferry") && !invented.Swap(true) {
			return synthtest.Say(note{"ferry.md", "The ferry takes 5 minutes."})
		}
		return standIn(ctx, req)
	})
	got, _, err := synth.RunAs[state](t.Context(), graphOn(t, model), twoParts)
	want := []note{{"lighthouse.md", "The lighthouse was built in 1874."}, {"ferry.md", "The ferry takes 40 minutes."}}
	if err != nil || got.Rounds != 2 || !slices.Equal(got.Notes, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAResumeKeepsTheResearch(t *testing.T) {
	same := []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithRunID("a")}
	failing := synthtest.Func(func(ctx context.Context, req *llm.Request) synthtest.Reply {
		if strings.HasPrefix(req.Instructions, "Answer") {
			return synthtest.Fail(llm.ErrAuth)
		}
		return standIn(ctx, req)
	})
	if _, err := synth.Run(t.Context(), graphOn(t, failing), twoParts, same...); !errors.Is(err, llm.ErrAuth) {
		t.Fatal(err)
	}
	model := synthtest.Func(standIn)
	res, err := synth.Run(t.Context(), graphOn(t, model), twoParts, same...)
	if err != nil || !strings.Contains(res.Text, "40 minutes") || model.Calls() != 1 {
		t.Errorf("got %+v, %v after %d calls", res, err, model.Calls())
	}
}

func TestItSurvivesACrashAtAnyMoment(t *testing.T) {
	cases, err := eval.Load("testdata/cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	runner := func(*synthtest.World) synth.Runner { return graphOn(t, synthtest.Func(standIn)) }
	synthtest.Crash{Runner: runner, Input: cases[0].Input}.Test(t)
}

package synth_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/llm"
)

// A searchingModel answers after a search that its provider made.
type searchingModel struct{}

var forecastCitation = llm.Citation{URL: "https://example.com/oslo", Text: "It rains."}

func (searchingModel) Info() llm.Info { return llm.Info{Provider: "test", Price: &llm.Price{Input: 1}} }

func (searchingModel) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	reply := &llm.Reply{Stop: llm.StopEnd, Charge: &llm.Charge{Dollars: 0.01}, Adjustments: []string{"The temperature was left out."}}
	reply.Message.Parts = []llm.Part{
		{Kind: llm.ProviderCallPart, ID: "s1", Name: "web_search", Args: []byte(`{"query":"Oslo"}`)},
		{Kind: llm.ProviderResultPart, ID: "s1", Name: "web_search", Text: "Rain in Oslo"},
		{Kind: llm.TextPart, Text: "It rains.", Citations: []llm.Citation{forecastCitation}},
	}
	return func(yield func(llm.Chunk, error) bool) { yield(llm.Chunk{Reply: reply}, nil) }
}

func searcher() *synth.Agent {
	return &synth.Agent{Name: "searcher", Model: searchingModel{}, Settings: llm.Settings{ProviderTools: llm.ProviderTools{WebSearch: true}}}
}

func TestAProvidersOwnCallsAreInEventsAndTheResult(t *testing.T) {
	var results []string
	db, opts := durably(synth.WithObserver(func(_ context.Context, ev synth.Event) {
		if ev.Type == synth.EventToolResult {
			results = append(results, ev.Call.Name+": "+ev.Call.Result)
		}
	}))
	_, err := synth.Run(t.Context(), &flow.Pipeline{Stages: []synth.Runner{searcher()}}, "Weather?", opts...)
	requireOK(t, err)
	res, err := synth.Load(t.Context(), db, "r")
	requireOK(t, err)
	if !slices.Equal(results, []string{"web_search: Rain in Oslo"}) || len(res.ToolCalls) != 1 || *res.Cost != 0.01 ||
		!slices.Equal(res.Citations, []llm.Citation{forecastCitation}) || !strings.Contains(asJSON(res.Steps), "The temperature was left out.") {
		t.Errorf("events %q, and the result %s", results, asJSON(res))
	}
}

func TestRulesThatCannotHoldAProvidersToolAreRefused(t *testing.T) {
	for name, restrict := range map[string]func(*synth.Agent){
		"permissions": func(a *synth.Agent) { a.Permissions = askAlways },
		"a guard":     func(a *synth.Agent) { a.Guards = []synth.Guard{guard.ForbidTools("web_*")} },
	} {
		parent := job(func(ctx context.Context) error {
			_, err := searcher().Run(ctx, "Weather?")
			return err
		})
		restrict(parent)
		if res, err := parent.Run(t.Context(), "go"); !errors.Is(err, synth.ErrConfig) || len(res.ToolCalls) > 0 {
			t.Errorf("under %s: %v", name, err)
		}
	}
}

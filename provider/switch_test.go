package provider_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/store/sqlite"
)

type cityArgs struct {
	City string `json:"city" jsonschema:"name of the city"`
}

func weatherAgent(model llm.Model, calls *atomic.Int32) *synth.Agent {
	weather := synth.NewTool("weather.now", "Weather in a city.", func(_ context.Context, a cityArgs) (string, error) {
		calls.Add(1)
		return "rain in " + a.City, nil
	})
	return &synth.Agent{Model: model, Tools: []synth.Tool{weather}, Instructions: "Be brief.", Settings: llm.Settings{Effort: "medium"}}
}

// eachPair gives two handles on one file, so that what one stores the other must load.
func eachPair(t *testing.T, test func(t *testing.T, from, to target, first, second journal.Store)) {
	path := filepath.Join(t.TempDir(), "runs.db")
	var stores [2]journal.Store
	for i := range stores {
		db, err := sqlite.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = db.Close() })
		stores[i] = db
	}
	eachTarget(t, func(t *testing.T, from target) {
		for _, to := range targets {
			if to.model != from.model {
				t.Run("to/"+to.model, func(t *testing.T) { test(t, from, to, stores[0], stores[1]) })
			}
		}
	})
}

func idOf(from, to target) string {
	return strings.NewReplacer("/", "-", ":", "-").Replace(from.model + "-" + to.model)
}

func TestAStoredConversationContinuesOnEveryOtherProviderAndBack(t *testing.T) {
	eachPair(t, func(t *testing.T, from, to target, first, second journal.Store) {
		var calls atomic.Int32
		home, homeModel := from.start(t, provider.Config{})
		_, awayModel := to.start(t, provider.Config{})
		for i, model := range []llm.Model{homeModel, awayModel, homeModel} {
			store := []journal.Store{first, second}[i%2]
			res, err := weatherAgent(model, &calls).Run(t.Context(), "Weather?", synth.WithStore(store), synth.WithThread(idOf(from, to)))
			if err != nil || res.Text != "It rains in Zürich." {
				t.Fatalf("run %d: %v, %+v", i+1, err, res)
			}
		}
		own := rulesOf(from.model)
		if results := from.read(own, home.last()).results; results != 6 || calls.Load() != 6 {
			t.Errorf("the last request has %d results of %d calls, want 6", results, calls.Load())
		}
		// The first run's reasoning comes home, on the APIs that take it back.
		back := home.requests[2].Raw
		switch homeModel.Info().Provider {
		case "openai-chat", "mistral":
		case "deepseek", "ollama":
			if !strings.Contains(back, own.thought) {
				t.Errorf("its own reasoning is missing from %s", back)
			}
		default:
			if !strings.Contains(back, own.signature) {
				t.Errorf("its own signature is missing from %s", back)
			}
		}
	})
}

func TestARunResumesOnEveryOtherProviderInTheMiddleOfAToolTurn(t *testing.T) {
	eachPair(t, func(t *testing.T, from, to target, first, second journal.Store) {
		var calls atomic.Int32
		failing, model := from.start(t, provider.Config{})
		failing.failAfter = 1
		_, err := weatherAgent(model, &calls).Run(t.Context(), "Weather?", synth.WithStore(first), synth.WithRunID(idOf(from, to)))
		if !errors.Is(err, llm.ErrBadRequest) {
			t.Fatalf("the first provider gave %v", err)
		}
		next, model := to.start(t, provider.Config{})
		res, err := synth.Resume(t.Context(), weatherAgent(model, &calls), idOf(from, to), synth.WithStore(second))
		if err != nil || res.Text != "It rains in Zürich." || calls.Load() != 2 || !strings.Contains(next.last().Raw, "rain in Rome") {
			t.Fatalf("after %d calls: %v, %+v", calls.Load(), err, res)
		}
	})
}

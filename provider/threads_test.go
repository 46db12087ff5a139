package provider_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func screenshot(t *testing.T, width, height int) llm.Part {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return llm.File("page.png", "image/png", data.Bytes())
}

// forecast returns a tool's function whose result must be shortened while long is set.
func forecast(long *atomic.Bool) func(context.Context, cityArgs) (string, error) {
	return func(_ context.Context, a cityArgs) (string, error) {
		if long.Load() {
			return strings.Repeat("rain <and> more rain ", 4000), nil
		}
		return "rain in " + a.City, nil
	}
}

func TestNoRequestOfAChangingThreadIsRefused(t *testing.T) {
	page := screenshot(t, 40, 9000)
	eachTarget(t, func(t *testing.T, target target) {
		for seed := range uint64(3) {
			random := rand.New(rand.NewPCG(seed, 0))
			mock, model := target.start(t, provider.Config{})
			var long atomic.Bool
			look := forecast(&long)
			agent := &synth.Agent{Model: model, Instructions: "Be brief.", Tools: []synth.Tool{synth.NewTool("weather", "Weather.", look)}}
			agent.Context.MaxTokens = 60_000
			store := journal.NewMemory()
			for turn := range 16 {
				input := []llm.Part{llm.Text("Weather?")}
				agent.Settings = llm.Settings{Effort: []string{"", "none", "low", "medium"}[random.IntN(4)], Temperature: new(0.5)}
				long.Store(turn == 2 || turn == 9)
				switch random.IntN(7) {
				case 0:
					agent.Settings.ToolChoice = []string{"required", "weather"}[random.IntN(2)]
				case 1:
					input = append(input, page)
				case 2:
					agent.Instructions = fmt.Sprint("Be brief, in manner ", random.IntN(2))
				case 3:
					agent.Tools = append(agent.Tools, synth.NewTool(fmt.Sprint("tool_", turn), "Another.", look))
				case 4:
					agent.Context.MaxMessages = 8
				}
				if _, err := agent.Run(t.Context(), input, synth.WithStore(store), synth.WithThread("t")); err != nil {
					t.Fatalf("seed %d, turn %d: %v", seed, turn, err)
				}
			}
			if results := target.read(rulesOf(target.model), mock.last()).results; results == 32 {
				t.Errorf("seed %d never compacted", seed)
			}
		}
	})
}

func TestEveryRequestOfAThreadBeginsWithTheOneBefore(t *testing.T) {
	page := screenshot(t, 1, 2500)
	eachTarget(t, func(t *testing.T, target target) {
		t.Parallel()
		mock, model := target.start(t, provider.Config{Window: 1_000_000})
		var long atomic.Bool
		agent := &synth.Agent{Model: model, Instructions: "Be brief.", Tools: []synth.Tool{synth.NewTool("weather", "Weather.", forecast(&long))}}
		store := journal.NewMemory()
		for turn := range 50 {
			long.Store(turn == 40)
			agent.Settings.ToolChoice = []string{"", "", "required"}[turn%3]
			input := []llm.Part{llm.Text("Weather <now>?")}
			if turn < 22 { // Claude's limit on the size of images falls after 20 of them
				input = append(input, page)
			}
			if _, err := agent.Run(t.Context(), input, synth.WithStore(store), synth.WithThread("t")); err != nil {
				t.Fatal(err)
			}
		}
		var before []string
		for i, request := range mock.requests {
			now := pieces(request)
			if len(now) <= len(before) || !slices.Equal(now[:len(before)], before) {
				t.Fatalf("request %d changes the start:\n%.2000s\n%.2000s", i, mock.requests[max(0, i-1)].Raw, request.Raw)
			}
			before = now
		}
		// A stable start is worth having only if the thinking then goes back.
		if signatures := strings.Count(mock.last().Raw, signaturePrefix); strings.Contains(target.model, "claude") && signatures != len(mock.requests)-1 {
			t.Errorf("%d of %d thinking blocks went back", signatures, len(mock.requests)-1)
		}
	})
}

func TestAFileThatTheModelCannotTakeIsRefusedBeforeItIsStored(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		mock, model := target.start(t, provider.Config{})
		agent, store := weatherAgent(model, new(atomic.Int32)), journal.NewMemory()
		input := []llm.Part{llm.Text("Weather?"), llm.File("x.zip", "application/zip", []byte("PK"))}
		res, err := agent.Run(t.Context(), input, synth.WithStore(store), synth.WithThread("t"))
		runs, _ := synth.List(t.Context(), store, journal.Query{})
		if !errors.Is(err, llm.ErrBadRequest) || !strings.Contains(err.Error(), "x.zip") || res != nil || len(runs)+len(mock.requests) > 0 {
			t.Errorf("%v, with %d runs stored and %d requests", err, len(runs), len(mock.requests))
		}
	})
}

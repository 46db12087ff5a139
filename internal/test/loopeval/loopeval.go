// Package loopeval is the one agent and eval that every loop must pass on the providers' mocks.
package loopeval

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

// Agent returns an agent with one tool.
func Agent(model llm.Model) *synth.Agent {
	type place struct {
		City string `json:"city"`
	}
	weather := synth.NewTool("weather", "The weather in a city.", func(_ context.Context, p place) (string, error) { return "Rain in " + p.City, nil })
	return &synth.Agent{Model: model, Instructions: "Be brief.", Tools: []synth.Tool{weather}}
}

// Pass fails the test unless the agent passes, on the framework of that name.
func Pass(t *testing.T, agent *synth.Agent, framework string) {
	t.Helper()
	var res *synth.Result
	outer := synth.Func("outer", func(ctx context.Context, question string) (_ string, err error) {
		if res, err = synth.Run(ctx, agent, question); err != nil {
			return "", err
		}
		return res.Text, nil
	})
	suite := eval.Suite{Cases: []eval.Case{{Input: "How is the weather?", Exact: "It rains in Zürich.", Tools: []string{"weather"}}}}
	report, err := suite.Run(t.Context(), outer)
	if err != nil || report.Score != 1 {
		t.Fatalf("%+v, %v", report, err)
	}
	if len(res.ToolCalls) != 2 || res.ToolCalls[1].Result != "Rain in Rome" || res.Usage.Input != 60 {
		t.Errorf("calls %+v, usage %+v", res.ToolCalls, res.Usage)
	}
	if ran := strings.Trim(string(res.Notes["framework"]), `"`); ran != framework || ran != "" && !strings.Contains(string(res.Notes["native"]), "It rains") {
		t.Errorf("the notes are %s", res.Notes)
	}
}

// PassLong is an eval of a thread that outgrows its window. In its last turn the model reads on in a
// long result, a tool asks a person, and the first answer misses its schema. Adapt gives the agent its loop.
func PassLong(t *testing.T, adapt func(*synth.Agent) *synth.Agent) {
	t.Helper()
	const window = 4000
	var bookings atomic.Int32
	report := synth.NewTool("report", "Gives a long report.", func(context.Context, struct{}) (string, error) {
		return strings.Repeat("filler ", 1000) + "the code is 4711 " + strings.Repeat("filler ", 1000), nil
	}, synth.Read)
	book := synth.NewTool("book", "Books it.", func(ctx context.Context, _ struct{}) (string, error) {
		seat, err := synth.Ask[string](ctx, "seat", "Which seat?")
		if err != nil {
			return "", err
		}
		return synth.Step(ctx, "book", func(context.Context) (string, error) { return fmt.Sprint(seat, " #", bookings.Add(1)), nil })
	}, synth.Group)
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		if size := len(strictjson.Must(req.Messages)) / 4; size > window {
			t.Errorf("a request has about %d tokens", size)
		}
		return longReply(req.Messages[len(req.Messages)-1])
	})
	agent := adapt(&synth.Agent{Model: model, Tools: []synth.Tool{report, book}, Context: synth.ContextPolicy{MaxTokens: window}})

	db := journal.NewMemory()
	var earlier []*llm.Message
	for i := range 40 {
		earlier = append(earlier, llm.NewMessage(llm.User, fmt.Sprint(i, strings.Repeat(" question", 50))), llm.NewMessage(llm.Assistant, strings.Repeat("answer ", 50)))
	}
	if _, err := (memory.Threads{Store: db}).Import(t.Context(), memory.Thread{ID: "long", Messages: earlier}); err != nil {
		t.Fatal(err)
	}
	suite := eval.Suite{Cases: []eval.Case{{Input: "Book it.", JSON: []byte(`{"seat": "12A #1"}`), Tools: []string{"report", "read_result", "book"}}}}
	outcome, err := suite.RunWith(t.Context(), func(ctx context.Context, trial eval.Trial) (*synth.Result, error) {
		schema := synth.SchemaFor[struct {
			Seat string `json:"seat"`
		}]()
		res, err := agent.Run(ctx, trial.Input, synth.WithStore(db), synth.WithThread("long"), synth.WithOutputSchema(schema))
		if !errors.Is(err, synth.ErrPaused) {
			return res, fmt.Errorf("the run did not pause: %w", err)
		}
		return synth.Resume(ctx, agent, res.RunID, synth.WithStore(db), synth.WithAnswers(synth.Answer{ID: "seat", Action: synth.Reply, Value: "12A"}))
	})
	if err != nil || outcome.Score != 1 || bookings.Load() != 1 {
		t.Fatalf("%+v, %v, after %d bookings", outcome.Cases[0], err, bookings.Load())
	}
}

var readOn = regexp.MustCompile(`step "([^"]+)" and offset (\d+)`)

func longReply(last *llm.Message) synthtest.Reply {
	text := last.Parts[0].Text
	switch where := readOn.FindStringSubmatch(text); {
	case last.Parts[0].Name == "book":
		return synthtest.Say("I booked " + text)
	case strings.Contains(text, "fit its schema"):
		return synthtest.Say(`{"seat": "12A #1"}`)
	case strings.Contains(text, "the code is 4711"):
		return synthtest.Call("book", nil)
	case where != nil:
		return synthtest.Call("read_result", map[string]any{"step": where[1], "offset": 6000})
	}
	return synthtest.Call("report", nil)
}

package eino_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/loopeval"
	"github.com/synth/synth/interop/eino"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/synthtest"
)

func Example() {
	clock := synth.NewTool("clock", "The time.", func(context.Context, struct{}) (string, error) { return "noon", nil })
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Call("clock", "{}"), synthtest.Say("It is noon.")), Tools: []synth.Tool{clock}}
	res, err := eino.Use(agent).Run(context.Background(), "What time is it?")
	fmt.Printf("%s %s %v\n", res.Text, res.Notes["framework"], err)
	// Output: It is noon. "eino" <nil>
}

func TestAPauseResumesWithoutRepeatingAWrite(t *testing.T) {
	paid := 0
	agent := eino.Use(&synth.Agent{
		Model: synthtest.Script(synthtest.Call("pay", `{"n":1}`), synthtest.Call("nope", "{}"), synthtest.Call("pay", `{"n":2}`), synthtest.Say("Paid.")),
		Tools: []synth.Tool{synth.NewTool("pay", "Pay.", func(_ context.Context, a map[string]int) (int, error) { paid += a["n"]; return paid, nil })},
		Permissions: func(_ context.Context, call synth.ToolCall) synth.Ruling {
			return synth.Ruling{Ask: strings.Contains(string(call.Args), "2")}
		},
	})
	db := synth.WithStore(journal.NewMemory())
	res, err := agent.Run(t.Context(), "Pay twice.", db)
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	res, err = synth.Resume(t.Context(), agent, res.RunID, db, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))
	if err != nil || res.Text != "Paid." || paid != 3 {
		t.Errorf("%q, paid %d, %v", res.Text, paid, err)
	}
}

func TestTheLongEval(t *testing.T) {
	loopeval.PassLong(t, func(agent *synth.Agent) *synth.Agent { return eino.Use(agent) })
}

func TestAnInterruptIsAQuestion(t *testing.T) {
	confirm := func(next compose.InvokableToolEndpoint) compose.InvokableToolEndpoint {
		return func(ctx context.Context, input *compose.ToolInput) (*compose.ToolOutput, error) {
			if _, _, yes := compose.GetResumeContext[bool](ctx); !yes {
				return nil, compose.Interrupt(ctx, "Go on?")
			}
			return next(ctx, input)
		}
	}
	paid := 0
	agent := eino.Use(&synth.Agent{
		Model: synthtest.Script(synthtest.Call("pay", "{}"), synthtest.Say("Paid.")),
		Tools: []synth.Tool{synth.NewTool("pay", "Pay.", func(context.Context, struct{}) (int, error) { paid++; return paid, nil })},
	}, func(c *react.AgentConfig) {
		c.ToolsConfig.ToolCallMiddlewares = []compose.ToolMiddleware{{Invokable: confirm}}
	})
	db := synth.WithStore(journal.NewMemory())
	res, err := agent.Run(t.Context(), "Pay.", db)
	if !errors.Is(err, synth.ErrPaused) || res.Pending[0].Prompt != "Go on?" {
		t.Fatal(err)
	}
	res, err = synth.Resume(t.Context(), agent, res.RunID, db, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: true}))
	if err != nil || res.Text != "Paid." || paid != 1 {
		t.Errorf("%q, paid %d, %v", res.Text, paid, err)
	}
}

// TestTheEvalOnMocks is run by package provider's tests, which own the mocks.
func TestTheEvalOnMocks(t *testing.T) {
	mocks := strings.Fields(os.Getenv("SYNTH_TEST_MOCKS"))
	if len(mocks) == 0 {
		t.Skip("go test ./provider runs this")
	}
	for _, entry := range mocks {
		name, url, _ := strings.Cut(entry, "=")
		t.Run(name, func(t *testing.T) {
			model, err := provider.New(provider.Config{Model: name, BaseURL: url, APIKey: "test"})
			if err != nil {
				t.Fatal(err)
			}
			loopeval.Pass(t, eino.Use(loopeval.Agent(model)), "eino")
		})
	}
}

// Package loopeval is the one agent and eval that every loop must pass on the providers' mocks.
package loopeval

import (
	"context"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/llm"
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

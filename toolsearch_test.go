package synth_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// crowded returns an agent with one tool of its own, and a toolkit that loads 100 and then "refund".
func crowded(model llm.Model, refunds *[]string) *synth.Agent {
	nothing := func(context.Context, struct{}) (string, error) { return "", nil }
	var tools []synth.Tool
	for i := range 100 {
		tools = append(tools, synth.NewTool(fmt.Sprint("report_", i), "Print a report.", nothing))
	}
	tools = append(tools, synth.NewTool("refund", "Give a customer their money back.", func(_ context.Context, in struct {
		Order string `json:"order"`
	}) (string, error) {
		*refunds = append(*refunds, in.Order)
		return "refunded", nil
	}))
	return &synth.Agent{
		Name: "crowded", Model: model, Tools: []synth.Tool{synth.NewTool("clock", "Tell the time.", nothing)},
		Toolkits: []synth.Toolkit{{Name: "shop", Load: func(context.Context) ([]synth.Tool, error) { return tools, nil }}},
	}
}

func searchesAndRefunds() *synthtest.Model {
	return synthtest.Script(
		synthtest.Call("search_tools", map[string]string{"query": "money back"}),
		synthtest.Call("call_tool", map[string]string{"name": "refund", "arguments": `{"order": "A1"}`}),
		synthtest.Say("Done."),
	)
}

func listedNames(req llm.Request) (names []string) {
	for _, tool := range req.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func TestAFoundToolIsCalledUnderItsOwnNameAndRules(t *testing.T) {
	var refunds []string
	model, store := searchesAndRefunds(), journal.NewMemory()
	agent := crowded(model, &refunds)
	agent.Permissions = askAlways // a search needs no approval
	res, err := agent.Run(t.Context(), "Refund A1", synth.WithStore(store))
	if !errors.Is(err, synth.ErrPaused) || len(refunds) > 0 || res.Pending[0].Tool != "refund" {
		t.Fatalf("%v, with the refunds %v and the items %+v", err, refunds, res.Pending)
	}
	res, err = synth.Resume(t.Context(), agent, res.RunID, synth.WithStore(store), synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))
	if err != nil || !slices.Equal(refunds, []string{"A1"}) || res.ToolCalls[1].Name != "refund" {
		t.Fatalf("%v, with the refunds %v and the calls %+v", err, refunds, res.ToolCalls)
	}
	last := model.LastRequest()
	if names := listedNames(last); !slices.Equal(names, []string{"clock", "search_tools", "read_result", "call_tool"}) {
		t.Errorf("the last request lists %v", names)
	}
	if found := last.Messages[2].Parts[0].Text; !strings.Contains(found, `"order"`) || strings.Contains(found, "report") {
		t.Errorf("the search gave %s", found)
	}
}

func TestAGuardSeesTheCallInsideTheWrapping(t *testing.T) {
	var refunds, seen []string
	agent := crowded(searchesAndRefunds(), &refunds)
	agent.Guards = []synth.Guard{{Name: "watch", On: synth.OnToolCall, Check: func(_ context.Context, c *synth.Check) error {
		seen = append(seen, c.Call.Name+" "+string(c.Call.Args))
		return nil
	}}}
	if _, err := agent.Run(t.Context(), "Refund A1"); err != nil || !slices.Contains(seen, `refund {"order":"A1"}`) {
		t.Errorf("%v, and the guard saw %q", err, seen)
	}
}

func TestMiddlewareCanStillWithholdToolsOfALargeSet(t *testing.T) {
	for limit, withheld := range map[int]string{0: "refund", 10: "call_tool"} {
		var refunds []string
		agent := crowded(synthtest.Script(synthtest.Call("refund", map[string]string{"order": "A1"}), synthtest.Say("No.")), &refunds)
		agent.Context.MaxTools = limit
		agent.ModelMiddleware = []synth.ModelMiddleware{func(next synth.ModelFunc) synth.ModelFunc {
			return func(ctx context.Context, call synth.ModelCall) (*llm.Reply, error) {
				call.Tools = slices.DeleteFunc(slices.Clone(call.Tools), func(tool llm.ToolSpec) bool { return tool.Name == withheld })
				return next(ctx, call)
			}
		}}
		if _, err := agent.Run(t.Context(), "Refund A1"); err != nil || len(refunds) > 0 {
			t.Errorf("without %s: %v, and the refunds %v", withheld, err, refunds)
		}
	}
}

package flow_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// scripted returns an agent whose every reply costs a dollar.
func scripted(name string, replies ...synthtest.Reply) *synth.Agent {
	for i := range replies {
		replies[i].Usage = llm.Usage{Input: 100}
	}
	model := synthtest.Script(replies...)
	model.About.Price = &llm.Price{Input: 1e4}
	return &synth.Agent{Name: name, Model: model, Limits: synth.Limits{MaxRetries: -1}}
}

func asked(a *synth.Agent) llm.Request { return a.Model.(*synthtest.Model).LastRequest() }

func transcript(req llm.Request) string {
	var lines []string
	for _, m := range req.Messages {
		for _, part := range m.Parts {
			lines = append(lines, string(m.Role)+": "+part.Text)
		}
	}
	return strings.Join(lines, "\n")
}

func suffix(name string) *synth.Agent {
	return synth.Func(name, func(_ context.Context, text string) (string, error) { return text + "+" + name, nil })
}

func task(input string) map[string]string { return map[string]string{"input": input} }

func TestPipelineStagesAndParallelGroups(t *testing.T) {
	p := &flow.Pipeline{Stages: []synth.Runner{suffix("a"), &flow.Parallel{Members: []synth.Runner{suffix("b"), suffix("b")}}, scripted("echo")}}
	var speakers string
	for ev, err := range synth.Stream(t.Context(), p, "in") {
		if ev.Type == synth.EventText {
			speakers = ev.Agent
		}
		if res := ev.Result; err != nil || res != nil && (res.Text != "## b\n\nin+a+b\n\n## b-2\n\nin+a+b" || speakers != "echo") {
			t.Errorf("got %q from %s, %v", res.Text, speakers, err)
		}
	}
}

func TestAFailedStageIsNamedAndEarlierOnesAreKept(t *testing.T) {
	cut := synthtest.Say("dra")
	cut.Stop = llm.StopOther
	first := scripted("write", cut)
	p := &flow.Pipeline{Stages: []synth.Runner{first, scripted("edit", synthtest.Fail(llm.ErrOverloaded), synthtest.Say("final"))}}
	opts := inStore()
	res, err := synth.Run(t.Context(), p, "go", opts...)
	if requireError(t, err, llm.ErrOverloaded, "stage 2, edit"); res.Children[0].Text != "dra" {
		t.Errorf("children %+v", res.Children)
	}
	if res, err = synth.Run(t.Context(), p, "go", opts...); err != nil || res.Text != "final" || *res.Cost != 2 || res.Stop != llm.StopOther {
		t.Errorf("got %q for %v, stop %s, %v", res.Text, *res.Cost, res.Stop, err)
	}
}

func TestMapIsBoundedOrderedAndResumable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var squared atomic.Int64
		broken := true
		m := &flow.Map{Concurrency: 2, Each: synth.Func("square", func(_ context.Context, n int) (int, error) {
			if time.Sleep(time.Duration(n) * time.Second); n == 5 && broken {
				return 0, errors.New("no luck")
			}
			squared.Add(1)
			return n * n, nil
		})}
		opts, items := inStore(), []int{3, 1, 1, 5}
		res, err := synth.Run(t.Context(), m, items, opts...)
		if err == nil || err.Error() != "item-4: no luck" || res.Latency != 7*time.Second {
			t.Fatalf("after %v: %v", res.Latency, err)
		}
		broken = false
		if got, _, err := synth.RunAs[[]int](t.Context(), m, items, opts...); fmt.Sprint(got, err, squared.Load()) != "[9 1 1 25] <nil> 4" {
			t.Error(got, err, squared.Load())
		}
	})
}

func TestAChildsProviderFailureEndsTheRunAndResumesThere(t *testing.T) {
	child := scripted("research", synthtest.Fail(llm.ErrServer), synthtest.Say("found"))
	parent := scripted("lead", synthtest.Call("research", task("look")), synthtest.Say("done"))
	parent.Tools = []synth.Tool{flow.Tool(child)}
	opts := inStore()
	_, err := parent.Run(t.Context(), "go", opts...)
	requireError(t, err, llm.ErrServer)
	res, err := parent.Run(t.Context(), "go", opts...)
	if err != nil || res.ToolCalls[0].Result != "found" || res.Children[0].Input.Text != "look" || *res.Cost != 3 {
		t.Errorf("got %+v, %v", res, err)
	}
}

func TestDelegationHasADepthLimitAndAnOffSwitch(t *testing.T) {
	for want, how := range map[int]flow.Delegation{5: {}, 2: {MaxDepth: 2}, 1: {NoFurther: true}} {
		agent := scripted("again", synthtest.Call("again", task("more")), synthtest.Say("done"))
		agent.Tools = []synth.Tool{flow.Tool(agent, how)}
		res, err := agent.Run(t.Context(), "go")
		depth := 0
		for ; err == nil && len(res.Children) > 0; res = res.Children[0] {
			depth++
		}
		if err != nil || depth != want || res.ToolCalls[0].Error == "" {
			t.Errorf("%+v went %d deep: %v", how, depth, err)
		}
	}
}

func TestAHandoffPassesOnTheConversationWithoutItsOwnCall(t *testing.T) {
	transfer := synthtest.Call("transfer_to_billing", `{"note": "Wants a refund."}`)
	transfer.Reasoning = "private"
	billing := scripted("billing", synthtest.Say("Refunded."))
	triage := scripted("triage", synthtest.Say("Hello."), synthtest.Call("order", `{"n":17}`), transfer)
	triage.Tools = []synth.Tool{
		flow.Handoff(billing),
		synth.NewTool("order", "Finds an order.", func(context.Context, map[string]int) (string, error) { return "a lamp", nil }),
	}
	opts := []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithThread("t")}
	_, _ = triage.Run(t.Context(), "Hi.", opts...)
	res, err := triage.Run(t.Context(), "It broke.", opts...)
	if err != nil || res.Text != "Refunded." {
		t.Fatalf("got %q, %v", res.Text, err)
	}
	seen := transcript(asked(billing))
	if !strings.HasPrefix(seen, "user: Hi.\nassistant: Hello.\ncontext: ") || !strings.HasSuffix(seen, "user: It broke.") || strings.Contains(seen, "private") ||
		!strings.Contains(seen, "Wants a refund.") || !strings.Contains(seen, `order with {"n":17}, and got: a lamp`) {
		t.Error(seen)
	}
}

func TestTeamsGiveTheAnswerEachContributionAndTheTotalCost(t *testing.T) {
	members := []synth.Runner{scripted("law", synthtest.Say("legal")), scripted("tax", synthtest.Say("taxable"))}
	for want, team := range map[string]*flow.Team{
		"verdict [legal taxable] 4":         {Members: members, Lead: scripted("", synthtest.Call("law", task("a")).And("tax", task("b")), synthtest.Say("verdict"))},
		"verdict [legal taxable verdict] 3": {Members: members, Lead: scripted("", synthtest.Say("verdict")), Parallel: true},
	} {
		res, err := synth.Run(t.Context(), team, "Is it allowed?")
		if err != nil {
			t.Fatal(err)
		}
		var contributions []string
		for _, child := range res.Children {
			contributions = append(contributions, child.Text)
		}
		if got := fmt.Sprint(res.Text, " ", contributions, *res.Cost); got != want || !strings.Contains(transcript(asked(team.Lead)), "taxable") {
			t.Errorf("want %s, got %s", want, got)
		}
		team.Lead.Guards = []synth.Guard{{Name: "closed", On: synth.OnInput, Check: func(context.Context, *synth.Check) error { return errors.New("no") }}}
		if res, err = synth.Run(t.Context(), team, "Is it allowed?"); !errors.Is(err, synth.ErrGuard) || *res.Cost != 0 {
			t.Errorf("under the lead's guard the team spent %v: %v", *res.Cost, err)
		}
	}
}

func TestASystemSharesDefaultsAndRegistries(t *testing.T) {
	tool := func(answer string) synth.Tool {
		return synth.NewTool("refund", "Refunds.", func(context.Context, map[string]int) (string, error) { return answer, nil })
	}
	model := synthtest.Script()
	sys := &flow.System{Name: "shop", Defaults: synth.Agent{
		Model: model, Instructions: "Be kind.",
		Permissions: func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} },
	}}
	byHand := synth.Func("by-hand", func(ctx context.Context, _ string) (synth.Value, error) {
		return synth.CallTool(ctx, "pay", "refund", map[string]int{"order": 17})
	})
	if err := sys.Tools.Add("billing", tool("old")); err != nil {
		t.Fatal(err)
	}
	requireError(t, sys.Tools.Add("plugin", tool("new")), synth.ErrConflict, "billing", "plugin")
	sys.Tools.Replace("plugin", tool("new"))
	if err := errors.Join(sys.Add(byHand, "refund"), sys.Add(&flow.Pipeline{Stages: []synth.Runner{&synth.Agent{Instructions: "Echo."}}})); err != nil {
		t.Fatal(err)
	}
	requireError(t, sys.Add(byHand), synth.ErrConfig, "already")
	requireError(t, sys.Add(suffix("x"), "nothing"), synth.ErrConfig, "nothing")

	report := flow.Inspect(sys).String()
	for _, want := range []string{"refund from plugin, in place of that from billing", "stages: own loop → permissions → tools", "      model: test"} {
		if !strings.Contains(report, want) || model.Calls() > 0 {
			t.Errorf("no %q in\n%s", want, report)
		}
	}
	approvals := 0
	approve := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		approvals++
		return synth.Answer{Action: synth.Approve}, nil
	})
	res, err := synth.Run(t.Context(), sys, "go", approve)
	if err != nil || res.Text != "new" || approvals != 1 || model.LastRequest().Instructions != "Be kind.\n\nEcho." {
		t.Errorf("in turn: %q after %d approvals, %v", res.Text, approvals, err)
	}
	sys.Plan = flow.Together
	if res, err = synth.Run(t.Context(), sys, "go", approve); err != nil || string(res.Output) != `{"by-hand":"new","pipeline":"go"}` {
		t.Errorf("together: %s, %v", res.Output, err)
	}
}

package synth_test

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/fakellm"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/openai"
	"github.com/synth/synth/synthtest"
)

// transcript streams a run, and returns its text with ¶ for each discard.
func transcript(ctx context.Context, agent *synth.Agent) (text string, res *synth.Result, err error) {
	for ev, evErr := range agent.Stream(ctx, "go") {
		switch res, err = ev.Result, evErr; ev.Type {
		case synth.EventText:
			text += ev.Text
		case synth.EventDiscard:
			text += "¶"
		}
	}
	return text, res, err
}

func brokenOff(text string) synthtest.Reply {
	reply := synthtest.Fail(llm.ErrConnection)
	reply.Text = text
	return reply
}

func TestARetryDiscardsThePartialAnswer(t *testing.T) {
	agent, _ := scriptedAgent(nil, brokenOff("The total is"), synthtest.Say("Total: 7"))
	if text, res, err := transcript(t.Context(), agent); err != nil || text != "The total is¶Total: 7" || res.Text != "Total: 7" {
		t.Errorf("streamed %q, and got %q, %v", text, res.Text, err)
	}
	agent, model := scriptedAgent(nil, brokenOff("The total is"))
	res, err := agent.Run(t.Context(), "go")
	if requireKind(t, err, llm.ErrConnection); res.Status != journal.Failed || res.Text != "The total is" || model.Calls() != 4 || !res.Usage.Unknown {
		t.Errorf("%s with %q and %+v, after %d calls", res.Status, res.Text, res.Usage, model.Calls())
	}
}

func TestFallbackGivesEachModelItsOwnRetries(t *testing.T) {
	agent, first := scriptedAgent(nil, brokenOff("One"))
	second, third := synthtest.Script(synthtest.Fail(llm.ErrAuth)), synthtest.Script(synthtest.Fail(llm.ErrOverloaded), synthtest.Say("Three"))
	first.About.Name, second.About.Name, third.About.Name = "1", "2", "3"
	agent.Fallback, agent.Limits.MaxRetries = []llm.Model{second, third}, 1
	text, res, err := transcript(t.Context(), agent)
	requireOK(t, err)
	var steps []string
	for _, step := range res.Steps {
		steps = append(steps, step.Name)
	}
	if got := strings.Join(steps, " "); got != "test/1 test/1 fallback test/2 fallback-2 test/3 test/3" || text != "One¶One¶Three" || res.Model != "test/3" {
		t.Errorf("steps %s, text %q", got, text)
	}
	if change := string(res.Steps[2].Input); !strings.Contains(change, `"failed":"test/1"`) || !strings.Contains(change, `"next":"test/2"`) {
		t.Errorf("the switch is recorded as %s", change)
	}
}

func TestRetryAfterIsHonouredAndSilenceIsRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls tally
		agent := &synth.Agent{Model: synthtest.Func(func(ctx context.Context, _ *llm.Request) synthtest.Reply {
			switch calls.add("") {
			case 1:
				return synthtest.Reply{Err: &llm.Error{Kind: llm.ErrRateLimit, Retry: true, RetryAfter: 3 * time.Minute}}
			case 2:
				<-ctx.Done()
				return synthtest.Reply{Err: ctx.Err()}
			}
			return synthtest.Say("done")
		}), Limits: synth.Limits{RetryBackoff: -1}}
		if res, err := agent.Run(t.Context(), "go"); err != nil || res.Latency != 5*time.Minute {
			t.Errorf("took %v, %v", res.Latency, err)
		}
	})
}

func TestUsageIncludesChildrenAndSurvivesAnInterruption(t *testing.T) {
	costing := func(reply synthtest.Reply) synthtest.Reply { reply.Usage = llm.Usage{Input: 100}; return reply }
	child, childModel := scriptedAgent(nil, costing(synthtest.Say("found")))
	ctx, interrupt := context.WithCancel(t.Context())
	delegate := synth.NewTool("delegate", "Delegates.", func(ctx context.Context, _ anyArgs) (string, error) {
		res, err := child.Run(ctx, "look")
		return res.Text, err
	}, synth.Group)
	agent, model := scriptedAgent([]synth.Tool{delegate}, costing(synthtest.Call("delegate", nil)), costing(synthtest.Say("done")))
	model.About.Price, childModel.About.Price = &llm.Price{Input: 1e4}, &llm.Price{Input: 2e4}
	agent.Hooks.TurnEnd = func(context.Context, int) { interrupt() }
	_, opts := durably()
	res, err := agent.Run(ctx, "go", opts...)
	if requireKind(t, err, context.Canceled); res.Status != journal.Interrupted || res.Usage.Input != 200 {
		t.Fatalf("%s with %+v", res.Status, res.Usage)
	}
	res, err = agent.Run(t.Context(), "go", opts...)
	if requireOK(t, err); res.Usage.Input != 300 || math.Abs(*res.Cost-4) > 1e-9 || res.Children[0].Text != "found" {
		t.Errorf("usage %+v, cost %v", res.Usage, *res.Cost)
	}
	childModel.About.Price = nil
	if res, _ = agent.Run(t.Context(), "go"); res.Cost != nil {
		t.Errorf("with an unpriced child the cost is %v", *res.Cost)
	}
}

// fakeServer returns models that talk to a fakellm, and the number of its open connections.
func fakeServer(t testing.TB) (func(script string) llm.Model, *atomic.Int64) {
	open := new(atomic.Int64)
	server := httptest.NewUnstartedServer(http.HandlerFunc(fakellm.Serve))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		open.Add(map[http.ConnState]int64{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	server.Start()
	t.Cleanup(server.Close)
	return openai.Config{BaseURL: server.URL + "/v1", HTTPClient: server.Client()}.Chat, open
}

func adder() synth.Tool {
	return synth.NewTool("add", "Adds.", func(_ context.Context, in struct {
		A int `json:"a"`
		B int `json:"b"`
	}) (int, error) {
		return in.A + in.B, nil
	}, synth.Read)
}

func TestLeavingAStreamEarlyLeaksNothing(t *testing.T) {
	forbidLeaks(t)
	model, open := fakeServer(t)
	agent := &synth.Agent{Model: model("drip-60000")}
	for i := range 100 {
		ctx, cancel := context.WithCancel(t.Context())
		db, opts := durably()
		for ev := range agent.Stream(ctx, "go", opts...) {
			if ev.Type == synth.EventText && i%2 == 0 {
				break
			} else if ev.Type == synth.EventText {
				cancel()
			}
		}
		res, err := synth.Load(t.Context(), db, "r")
		if requireOK(t, err); res.Status != journal.Interrupted {
			t.Fatalf("the run is %s", res.Status)
		}
		t.Cleanup(cancel)
	}
	for deadline := time.Now().Add(30 * time.Second); open.Load() > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d connections are still open", open.Load())
		}
	}
}

func TestFiftyGoroutinesShareOneAgent(t *testing.T) {
	model, _ := fakeServer(t)
	agent, db := &synth.Agent{Model: model("tools-3"), Tools: []synth.Tool{adder()}}, journal.NewMemory()
	var running sync.WaitGroup
	for i := range 50 {
		running.Go(func() {
			input := fmt.Sprint("run ", i)
			for ev, err := range agent.Stream(t.Context(), input, synth.WithStore(db), synth.WithThread(input)) {
				if res := ev.Result; err != nil || res != nil && (res.Text != "done" || len(res.ToolCalls) != 3 || res.Input.Text != input) {
					t.Errorf("%s: %+v, %v", input, res, err)
				}
			}
		})
	}
	running.Wait()
}

func TestACallThatWasCutOffNeverRuns(t *testing.T) {
	model, _ := fakeServer(t)
	var calls tally
	agent := &synth.Agent{Model: model("cuttool-1"), Tools: []synth.Tool{calls.tool("add", synth.Write)}, Limits: synth.Limits{RetryBackoff: -1}}
	_, err := agent.Run(t.Context(), "go")
	if requireKind(t, err, llm.ErrConnection); calls.of("add") != 0 {
		t.Error("the tool ran")
	}
}

func TestLiveAndStoredEventsAgree(t *testing.T) {
	thinking := synthtest.Call("add", `{"a":1,"b":2}`)
	thinking.Reasoning = "Hm."
	agent, _ := scriptedAgent([]synth.Tool{adder()}, thinking, synthtest.Say("3"))
	var all, live, stored []string
	var res *synth.Result
	describe := func(ev synth.Event) string { return fmt.Sprint(ev.Seq, ev.Type, ev.Step, ev.Text) }
	for ev, err := range agent.Stream(t.Context(), "go") {
		if requireOK(t, err); ev.Seq > 0 {
			live = append(live, describe(ev))
		}
		all, res = append(all, string(ev.Type)), ev.Result
	}
	for ev, err := range res.Events() {
		requireOK(t, err)
		stored = append(stored, describe(ev))
	}
	const want = "step_start step_start reasoning tool_args step_end step_start tool_call tool_result step_end step_start text step_end step_end done"
	if strings.Join(all, " ") != want || fmt.Sprint(live) != fmt.Sprint(stored) {
		t.Errorf("all %v\nlive %v\nstored %v", all, live, stored)
	}
}

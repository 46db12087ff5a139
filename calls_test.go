package synth_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

type forecastArgs struct {
	City string   `json:"city" jsonschema:"name of the city"`
	Unit string   `json:"unit" enum:"C,F" default:"C"`
	Days *int     `json:"days" min:"1" max:"14"`
	Tags []string `json:"tags,omitempty"`
}

func forecast() synth.Tool {
	return synth.NewTool("forecast", "Forecasts.", func(_ context.Context, a forecastArgs) (string, error) { return a.City + " in " + a.Unit, nil }, synth.Read)
}

func TestAToolsSchemaComesFromItsStruct(t *testing.T) {
	const want = `{"type":"object","additionalProperties":false,"required":["city"],"properties":{
		"city":{"type":"string","description":"name of the city"},"unit":{"type":"string","enum":["C","F"],"default":"C"},
		"days":{"type":"integer","minimum":1,"maximum":14},"tags":{"type":"array","items":{"type":"string"}}}}`
	if got := forecast().Schema; !strictjson.Equal(got, []byte(want)) {
		t.Errorf("got %s", got)
	}
}

func TestAnUnusableToolIsReportedAtDefinition(t *testing.T) {
	type nested struct{ Inner struct{ Done chan int } }
	type badDefault struct {
		Days int `json:"days" default:"soon"`
	}
	for want, define := range map[string]func(){
		"description": func() { synth.NewTool("a", " ", func(context.Context, anyArgs) (int, error) { return 0, nil }) },
		"Inner.Done":  func() { synth.NewTool("a", "A.", func(context.Context, nested) (int, error) { return 0, nil }) },
		"Days":        func() { synth.NewTool("a", "A.", func(context.Context, badDefault) (int, error) { return 0, nil }) },
		"not a struct": func() {
			synth.NewTool("a", "A.", func(context.Context, string) (int, error) { return 0, nil })
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("want a panic with %q, got %s", want, got)
				}
			}()
			define()
		}()
	}
}

func TestFaultsInCallsGoBackToTheModel(t *testing.T) {
	failing := func(name string, fn func(context.Context) error) synth.Tool {
		return synth.NewTool(name, "Fails.", func(ctx context.Context, _ anyArgs) (string, error) { return "", fn(ctx) }, synth.Read)
	}
	synctest.Test(t, func(t *testing.T) {
		agent, model := scriptedAgent([]synth.Tool{
			forecast(),
			failing("error", func(context.Context) error { return errors.New("no luck") }),
			failing("panic", func(context.Context) error { panic("oops") }),
			failing("slow", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }),
		}, synthtest.Call("FORECAST", `{"city":"Oslo"}`).And("forecast", `{"city":"Oslo","days":99}`).And("forecast", `{"city":`).
			And("nope", nil).And("error", nil).And("panic", nil).And("slow", nil), synthtest.Say("done"))
		_, err := agent.Run(t.Context(), "go")
		requireOK(t, err)
		for i, want := range []string{"Oslo in C", "days", "not a JSON object", `no tool "nope"`, "no luck", "panic: oops", "timed out after 2m"} {
			if got := lastResults(model)[i]; !strings.Contains(got.Text, want) || got.Failed != (i > 0) {
				t.Errorf("result %d: want %q, got %+v", i, want, got)
			}
		}
	})
}

func TestAFatalErrorEndsTheRunAndAResumeRetriesIt(t *testing.T) {
	type database struct{ name string }
	query := synth.NewTool("query", "Queries.", func(ctx context.Context, _ anyArgs) (string, error) {
		db, err := synth.Dep[database](ctx)
		return db.name + " for " + synth.Info(ctx).RunID, err
	})
	agent, model := scriptedAgent([]synth.Tool{query}, synthtest.Call("query", nil), synthtest.Say("done"))
	_, opts := durably()
	_, err := agent.Run(t.Context(), "go", opts...)
	requireKind(t, err, synth.ErrConfig)
	res, err := agent.Run(synth.Provide(t.Context(), database{"orders"}), "go", opts...)
	if requireOK(t, err); res.ToolCalls[0].Result != "orders for r" || model.Calls() != 2 {
		t.Errorf("got %+v after %d model calls", res.ToolCalls, model.Calls())
	}
}

func TestNeighbouringReadsRunTogetherAndKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nap := func(name string, effect synth.Effect, concurrent bool) synth.Tool {
			tool := synth.NewTool(name, "Naps.", func(_ context.Context, a struct{ S int }) (int, error) {
				time.Sleep(time.Duration(a.S) * time.Second)
				return a.S, nil
			}, effect)
			tool.Concurrent = concurrent
			return tool
		}
		agent, _ := scriptedAgent([]synth.Tool{nap("read", synth.Read, false), nap("write", synth.Write, false), nap("safe", synth.Write, true)},
			synthtest.Call("read", `{"S":3}`).And("safe", `{"S":1}`).And("write", `{"S":10}`).And("write", `{"S":20}`).And("read", `{"S":2}`), synthtest.Say("done"))
		res, err := agent.Run(t.Context(), "go")
		requireOK(t, err)
		var order []string
		for _, call := range res.ToolCalls {
			order = append(order, call.Result)
		}
		if res.Latency != 35*time.Second || strings.Join(order, " ") != "3 1 10 20 2" {
			t.Errorf("took %v, with results %v", res.Latency, order)
		}
	})
}

func TestParallelApprovalsAreDecidedApart(t *testing.T) {
	var calls tally
	agent, model := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write)}, synthtest.Call("pay", nil).And("pay", nil).And("pay", nil), synthtest.Say("done"))
	agent.Permissions = askAlways
	_, opts := durably()
	res, err := agent.Run(t.Context(), "go", opts...)
	if requireKind(t, err, synth.ErrPaused); len(res.Pending) != 3 {
		t.Fatalf("pending %+v", res.Pending)
	}
	items := res.Pending
	res, err = agent.Run(t.Context(), "go", answering(opts, synth.Answer{ID: items[0].ID, Action: synth.Approve}, synth.Answer{ID: items[1].ID, Action: synth.Reject})...)
	if requireKind(t, err, synth.ErrPaused); len(res.Pending) != 1 || res.Pending[0].ID != items[2].ID || calls.of("pay") != 1 {
		t.Fatalf("%d payments, pending %+v", calls.of("pay"), res.Pending)
	}
	_, err = agent.Run(t.Context(), "go", answering(opts, synth.Answer{ID: items[2].ID, Action: synth.Approve})...)
	if requireOK(t, err); calls.of("pay") != 2 || !strings.Contains(lastResults(model)[1].Text, "rejected") {
		t.Errorf("%d payments, results %+v", calls.of("pay"), lastResults(model))
	}
}

func TestWaitingForAPersonIsNotTimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		agent, _ := scriptedAgent([]synth.Tool{new(tally).tool("pay", synth.Write)}, synthtest.Call("pay", nil), synthtest.Say("done"))
		agent.Permissions = askAlways
		_, err := agent.Run(t.Context(), "go", synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
			time.Sleep(time.Hour)
			return synth.Answer{Action: synth.Approve}, nil
		}))
		requireOK(t, err)
	})
}

func TestAHugeResultIsCappedAndCanBeRead(t *testing.T) {
	whole := "head" + strings.Repeat("é€", 2<<20) + "tail"
	dump := synth.NewTool("dump", "Dumps.", func(context.Context, anyArgs) (string, error) { return whole, nil })
	var seen []string
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		seen = append(seen, req.Messages[len(req.Messages)-1].Parts[0].Text)
		return []synthtest.Reply{
			synthtest.Call("dump", nil), synthtest.Call("read_result", anyArgs{"step": "turn-1/tool-1", "offset": len(whole) - 7}), synthtest.Say("done"),
		}[len(seen)-1]
	})
	model.About.Window = 32_000
	res, err := (&synth.Agent{Model: model, Tools: []synth.Tool{dump}}).Run(t.Context(), "go")
	requireOK(t, err)
	capped := seen[1]
	if len(capped) > 32_000 || !utf8.ValidString(capped) || !strings.HasPrefix(capped, "head") || !strings.HasSuffix(capped, "tail") || !strings.Contains(capped, `read_result with step "turn-1/tool-1"`) {
		t.Errorf("the model saw %d bytes: %.100s", len(capped), capped)
	}
	if seen[2] != "€tail" || res.ToolCalls[0].Result != whole {
		t.Errorf("reading on gave %.100q", seen[2])
	}
}

func TestToolkitsGainToolsAndMiddlewareWrapsInOrder(t *testing.T) {
	var calls tally
	wrap := func(mark string) synth.Middleware {
		return func(tool synth.Tool) synth.Tool {
			inner := tool.Run
			tool.Run = func(ctx context.Context, args json.RawMessage) (synth.Value, error) {
				value, err := inner(ctx, args)
				return synth.Value{Text: mark + "(" + value.Text + ")"}, err
			}
			return tool
		}
	}
	agent, model := scriptedAgent([]synth.Tool{calls.tool("unlock", synth.Read)}, synthtest.Call("unlock", nil), synthtest.Call("secret", nil), synthtest.Say("done"))
	agent.Middleware = []synth.Middleware{wrap("outer"), wrap("inner")}
	agent.Toolkits = []synth.Toolkit{{Instructions: "Unlock first.", Load: func(context.Context) ([]synth.Tool, error) {
		return []synth.Tool{calls.tool("secret", synth.Read)}[:calls.of("unlock")], nil
	}}}
	res, err := agent.Run(t.Context(), "go")
	if requireOK(t, err); res.ToolCalls[1].Result != "outer(inner(secret))" || model.LastRequest().Instructions != "Unlock first." {
		t.Errorf("got %+v", res.ToolCalls)
	}
}

func TestLimitsStopARunThatCanThenResume(t *testing.T) {
	for want, limits := range map[string]synth.Limits{
		"3 turns":       {MaxTurns: 3},
		"2 tool calls":  {MaxToolCalls: 2},
		"5 times":       {},
		"more than 90s": {Timeout: 90 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			nap := synth.NewTool("nap", "Naps.", func(context.Context, anyArgs) (string, error) {
				time.Sleep(30*time.Second + time.Millisecond)
				return "", nil
			}, synth.Read)
			call := synthtest.Call("nap", nil)
			agent, model := scriptedAgent([]synth.Tool{nap}, call, call, call, call, call, call, synthtest.Say("done"))
			agent.Limits = limits
			_, opts := durably()
			res, err := agent.Run(t.Context(), "go", opts...)
			if requireKind(t, err, synth.ErrLimit); !strings.Contains(strings.Replace(err.Error(), "1m30s", "90s", 1), want) || res.Status != journal.Failed || res.Usage.Total() == 0 {
				t.Errorf("want %q, got %v with usage %+v", want, err, res.Usage)
			}
			agent.Limits = synth.Limits{MaxRepeats: -1}
			if _, err = agent.Run(t.Context(), "go", opts...); err != nil || model.Calls() != 7 {
				t.Errorf("%s: resumed with %v, after %d model calls in all", want, err, model.Calls())
			}
		})
	}
}

func TestHooksSeeLiveWorkOnly(t *testing.T) {
	var seen []string
	agent, _ := scriptedAgent([]synth.Tool{new(tally).tool("look", synth.Read)}, synthtest.Call("look", nil), synthtest.Fail(llm.ErrAuth), synthtest.Say("done"))
	note := func(format string, args ...any) { seen = append(seen, fmt.Sprintf(format, args...)) }
	agent.Hooks = synth.Hooks{
		TurnStart:  func(_ context.Context, turn int) { note("start %d", turn) },
		TurnEnd:    func(_ context.Context, turn int) { note("end %d", turn) },
		ToolUse:    func(_ context.Context, call synth.ToolCall) { note("use %s", call.Name) },
		ToolResult: func(_ context.Context, call synth.ToolCall) { note("result %s", call.Result) },
		Error:      func(_ context.Context, err error) { note("error %s", synth.AsError(err).Kind) },
	}
	_, opts := durably()
	_, _ = agent.Run(t.Context(), "go", opts...)
	_, err := agent.Run(t.Context(), "go", opts...)
	requireOK(t, err)
	if got := strings.Join(seen, ", "); got != "start 1, use look, result look, end 1, start 2, error auth, start 2, end 2" {
		t.Error(got)
	}
}

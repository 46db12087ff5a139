package synthtest_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

type city struct {
	City string `json:"city"`
}

func weatherAgent(model llm.Model, calls *int) *synth.Agent {
	weather := synth.NewTool("weather", "Weather in a city.", func(_ context.Context, c city) (map[string]any, error) {
		*calls++
		return map[string]any{"city": c.City, "sky": "<rain>"}, nil
	})
	return &synth.Agent{Model: model, Instructions: "Be brief.", Tools: []synth.Tool{weather}, Limits: synth.Limits{RetryBackoff: -1}}
}

func Example() {
	model := synthtest.Script(synthtest.Call("weather", city{"Oslo"}), synthtest.Say("Take a coat."))
	res, err := weatherAgent(model, new(int)).Run(context.Background(), "Do I need a coat?")
	fmt.Println(res.ToolCalls[0].Result, res.Text, err)
	// Output: {"city":"Oslo","sky":"<rain>"} Take a coat. <nil>
}

func TestScriptCyclesAndFailsOnce(t *testing.T) {
	agent := weatherAgent(synthtest.Script(
		synthtest.Call("weather", city{"Oslo"}), synthtest.Fail(llm.ErrOverloaded), synthtest.Say("a"), synthtest.Say("b"),
	), new(int))
	var got []string
	for range 4 {
		res, err := agent.Run(t.Context(), "go")
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(res.Text, len(res.Steps)))
	}
	if text := strings.Join(got, " "); text != "a4 b1 a3 b1" {
		t.Errorf("answers and step counts: %s", text)
	}
}

func TestUnscriptedModelEchoesCallsAndFitsSchemas(t *testing.T) {
	agent := weatherAgent(synthtest.Script(), new(int))
	for input, want := range map[string]string{
		"hello there": "hello there",
		`{"tool":"weather","input":{"city":"Rome"}}`: `{"city":"Rome","sky":"<rain>"}`,
	} {
		if res, err := agent.Run(t.Context(), input); err != nil || res.Text != want {
			t.Errorf("%s: got %q, %v", input, res.Text, err)
		}
	}
	type review struct {
		Title  string   `json:"title" min:"6"`
		Stars  int      `json:"stars" min:"1" max:"5"`
		Mood   string   `json:"mood" enum:"glad,sad"`
		Places []city   `json:"places" min:"2"`
		Tags   []string `json:"tags"`
	}
	got, _, err := synth.RunAs[review](t.Context(), agent, "review")
	if err != nil || got.Stars != 1 || got.Mood != "glad" || len(got.Places) != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

// failure runs fn as a test of its own, and returns what it failed with.
func failure(t *testing.T, fn func(testing.TB)) string {
	spy := &spyTB{TB: t}
	var done sync.WaitGroup
	done.Go(func() { fn(spy) })
	done.Wait()
	return spy.message
}

type spyTB struct {
	testing.TB
	message string
}

func (s *spyTB) Fatalf(format string, args ...any) {
	s.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestRecordingReplaysOfflineAndShowsWhatChanged(t *testing.T) {
	path, calls := filepath.Join(t.TempDir(), "testdata", "coat.json"), 0
	t.Setenv("SYNTH_RECORD", "1")
	live := synthtest.Script(synthtest.Fail(llm.ErrRateLimit), synthtest.Call("weather", `{ "city" : "Oslo" }`), synthtest.Say("Take a coat."))
	if _, err := (synthtest.Recording{Path: path, Input: "Coat?"}).Run(t, weatherAgent(live, &calls)); err != nil {
		t.Fatal(err)
	}
	if _, err := (synthtest.Recording{Path: path}).Run(t, weatherAgent(live, &calls)); err != nil || calls != 2 {
		t.Fatalf("recording again from the recorded input: %d calls, %v", calls, err)
	}
	t.Setenv("SYNTH_RECORD", "")

	offline := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
		return synthtest.Reply{Err: errors.New("offline")}
	})
	agent := weatherAgent(offline, &calls)
	res, err := synthtest.Recording{Path: path}.Run(t, agent)
	if err != nil || res.Text != "Take a coat." || calls != 2 || offline.Calls() != 0 {
		t.Fatalf("got %q, %v, with %d tool calls and %d model calls", res.Text, err, calls, offline.Calls())
	}
	if _, err := (synthtest.Recording{Path: path, LiveTools: true}).Run(t, agent); err != nil || calls != 3 {
		t.Fatalf("with live tools: %d calls, %v", calls, err)
	}

	for want, change := range map[string]func(*synth.Agent, *synthtest.Recording){
		`"Be verbose."`:   func(a *synth.Agent, _ *synthtest.Recording) { a.Instructions = "Be verbose." },
		"a tool's name":   func(a *synth.Agent, _ *synthtest.Recording) { a.Tools[0].Description = "Other." },
		"messages change": func(_ *synth.Agent, r *synthtest.Recording) { r.Input = "Hat?" },
		"SYNTH_RECORD=1":  func(_ *synth.Agent, r *synthtest.Recording) { r.Path += ".missing" },
	} {
		agent, rec := weatherAgent(offline, &calls), synthtest.Recording{Path: path}
		change(agent, &rec)
		if got := failure(t, func(t testing.TB) { _, _ = rec.Run(t, agent) }); !strings.Contains(got, want) {
			t.Errorf("want a failure with %s, got %q", want, got)
		}
	}
}

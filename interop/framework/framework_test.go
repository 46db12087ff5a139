package framework_test

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/protocol/httpauth"
	"github.com/synth/synth/internal/scripted"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/framework"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

type place struct {
	City string `json:"city"`
}

// forecaster calls its tool once, and then repeats its instructions and the result.
func forecaster(calls *[]string) *synth.Agent {
	return &synth.Agent{
		Instructions: "Be brief.",
		Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
			if last := req.Messages[len(req.Messages)-1]; last.Role == llm.Tool {
				return synthtest.Say(last.Parts[0].Text + " " + req.Instructions)
			}
			return synthtest.Call("weather", place{"Oslo"})
		}),
		Tools: []synth.Tool{synth.NewTool("weather", "The weather.", func(_ context.Context, p place) (string, error) {
			*calls = append(*calls, p.City)
			return "Rain in " + p.City + ".", nil
		})},
	}
}

func use(t *testing.T, agent *synth.Agent, c framework.Config) *synth.Agent {
	t.Helper()
	t.Parallel()
	c.Python = testenv.FrameworkPython(t)
	agent, err := framework.Use(agent, c)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func TestAnApprovalPausesAndTheLoopReplays(t *testing.T) {
	var calls []string
	agent := forecaster(&calls)
	agent.Permissions = func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} }
	agent = use(t, agent, framework.Config{Name: "OpenAI Agents", Options: map[string]any{"name": "mine", "instructions": "Be kind."}})
	db := synth.WithStore(journal.NewMemory())
	res, err := agent.Run(t.Context(), "Weather?", db)
	if !errors.Is(err, synth.ErrPaused) || calls != nil {
		t.Fatal(calls, err)
	}
	res, err = synth.Resume(t.Context(), agent, res.RunID, db, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))
	if err != nil || res.Text != "Rain in Oslo. Be kind." || len(calls) != 1 || !strings.Contains(string(res.Notes["native"]), `"mine"`) {
		t.Errorf("%q after %v: %v, %s", res.Text, calls, err, res.Notes)
	}
}

func TestTheUsersOwnObjectRuns(t *testing.T) {
	for name, want := range map[string]string{
		framework.LangGraph: "Rain in Rome. Be brief.", framework.OpenAIAgents: "Rain in Oslo. Be mine.", framework.Strands: "Rain in Oslo. Be mine.",
	} {
		t.Run(name, func(t *testing.T) {
			agent := use(t, forecaster(new([]string)), framework.Config{Name: name, Object: "testdata/own.py:agent", Options: map[string]any{"city": "Rome"}})
			if res, err := agent.Run(t.Context(), "Weather?"); err != nil || res.Text != want || len(res.ToolCalls) != 1 {
				t.Errorf("%q, %v", res.Text, err)
			}
		})
	}
}

func TestAMadeUpToolGoesBackToTheModel(t *testing.T) {
	agent := forecaster(nil)
	agent.Model = synthtest.Script(synthtest.Call("nope", "{}"), synthtest.Say("Sorry."))
	if res, err := use(t, agent, framework.Config{Name: framework.OpenAIAgents}).Run(t.Context(), "Weather?"); err != nil || res.Text != "Sorry." {
		t.Errorf("%q, %v", res.Text, err)
	}
}

func TestTheProcessHasOnlyItsTokenAndEndsWithTheRun(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "the-providers-key")
	dir := t.TempDir()
	python, script := filepath.Join(dir, "python"), "#!/bin/sh\necho $$ >pid\necho $OPENAI_BASE_URL $OPENAI_API_KEY $ANTHROPIC_API_KEY >env\nexec sleep 600"
	if err := os.WriteFile(python, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	agent, _ := framework.Use(forecaster(nil), framework.Config{Name: framework.Strands, Python: python, Dir: dir})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error, 1)
	go func() { _, err := agent.Run(ctx, "Hi."); ended <- err }()
	given := strings.Fields(string(testenv.AwaitFile(t, filepath.Join(dir, "env"))))
	if len(given) != 2 {
		t.Fatalf("the process was given %q", given)
	}
	for token, want := range map[string]int{"": http.StatusUnauthorized, given[1]: http.StatusOK} {
		web := &http.Client{Transport: httpauth.Peer{URL: given[0], Token: token}}
		resp, err := web.Post(given[0]+"/job", "application/json", strings.NewReader("null"))
		if err != nil {
			t.Fatal(err)
		}
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("got %d, want %d", resp.StatusCode, want)
		}
	}
	if interrupt(); !errors.Is(<-ended, synth.ErrInterrupted) {
		t.Error("the run was not interrupted")
	}
	testenv.AwaitGone(t, filepath.Join(dir, "pid"))
}

func TestDirectNeedsNoModel(t *testing.T) {
	agent := forecaster(new([]string))
	agent.Model = &scripted.Model{About: llm.Info{Provider: "direct"}}
	res, err := use(t, agent, framework.Config{Name: framework.Strands}).Run(t.Context(), `{"tool": "weather", "input": {"city": "Bergen"}}`)
	if err != nil || res.Text != "Rain in Bergen." || string(res.Notes["framework"]) != `"strands"` {
		t.Errorf("%q, %s, %v", res.Text, res.Notes, err)
	}
}

func TestLangGraphRoutesAsTheGraphItselfDoes(t *testing.T) {
	t.Parallel()
	type state struct {
		Trail []string `flow:"append"`
	}
	router, err := framework.Router(framework.Config{Name: framework.LangGraph, Python: testenv.FrameworkPython(t)})
	if err != nil {
		t.Fatal(err)
	}
	var outputs []string
	for _, router := range []flow.Router{nil, router} {
		g := &flow.Graph[state]{Router: router, PauseBefore: []string{"last"}}
		for _, name := range strings.Fields("split short long longer join last") {
			g.Node(name, func(_ context.Context, s *state) error { s.Trail = append(s.Trail, name); return nil })
		}
		g.Edge("split", "short", "long")
		g.Edge("long", "longer")
		g.Edge("longer", "join")
		g.Edge("short", "join")
		g.EdgeIf("join", "split", func(s *state) bool { return len(s.Trail) < 6 })
		g.Else("join", "last")
		db := synth.WithStore(journal.NewMemory())
		res, err := synth.Run(t.Context(), g, state{}, db)
		if !errors.Is(err, synth.ErrPaused) {
			t.Fatal(err)
		}
		if res, err = synth.Resume(t.Context(), g, res.RunID, db, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve})); err != nil {
			t.Fatal(err)
		}
		if outputs = append(outputs, string(res.Output)); router != nil && !strings.Contains(string(res.Notes["native"]), `"longer"`) {
			t.Errorf("the notes are %s", res.Notes)
		}
	}
	if outputs[0] != outputs[1] || strings.Count(outputs[0], "join") != 2 {
		t.Errorf("the outputs are %v", outputs)
	}
}

func TestMistakesNameTheirCure(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"anthropic": "provider", "eino": "interop/eino", "crewai": "langgraph, openai-agents, strands"} {
		_, err := framework.Use(&synth.Agent{}, framework.Config{Name: name})
		if e := synth.AsError(err); e == nil || !strings.Contains(e.Message+e.Suggestion, want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	dir := t.TempDir()
	if out, err := exec.Command(testenv.FrameworkPython(t), "-m", "venv", "--without-pip", filepath.Join(dir, "empty")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	agent, _ := framework.Use(forecaster(nil), framework.Config{Name: framework.Strands, Python: filepath.Join(dir, "empty/bin/python")})
	if _, err := agent.Run(t.Context(), "Hi."); !errors.Is(err, synth.ErrConfig) || !strings.Contains(synth.AsError(err).Suggestion, "pip install 'strands-agents[openai]'") {
		t.Errorf("a missing package gave %v", err)
	}
}

func TestCallsRunInTheModelsOrder(t *testing.T) {
	var calls []string
	agent := forecaster(&calls)
	agent.Model = twoCalls{agent.Model}
	agent = framework.Adapt(agent, "backwards", func(_ context.Context, s *framework.Session) (string, any, error) {
		reply, err := s.Generate(llm.Request{Messages: s.Messages})
		if err != nil {
			return "", nil, err
		}
		done := make(chan error)
		for _, call := range slices.Backward(reply.Message.Calls()) {
			go func() { _, err := s.Call(call.Name, call.Args); done <- err }()
			time.Sleep(20 * time.Millisecond)
		}
		return "", nil, errors.Join(<-done, <-done)
	})
	if _, err := agent.Run(t.Context(), "Weather?"); err != nil || !slices.Equal(calls, []string{"Oslo", "Rome"}) {
		t.Errorf("%v, %v", calls, err)
	}
}

type twoCalls struct{ llm.Model }

func (twoCalls) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		yield(llm.Chunk{Reply: &llm.Reply{Stop: llm.StopTools, Message: llm.Message{Parts: []llm.Part{
			{Kind: llm.CallPart, Name: "weather", Args: []byte(`{"city":"Oslo"}`)}, {Kind: llm.CallPart, Name: "weather", Args: []byte(`{"city":"Rome"}`)},
		}}}}, nil)
	}
}

func TestAHandoffEndsTheLoopAndCarriesTheInput(t *testing.T) {
	expert := synth.Func("expert", func(_ context.Context, question string) (string, error) { return "About " + question, nil })
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Call("transfer_to_expert", "{}")), Tools: []synth.Tool{flow.Handoff(expert)}}
	if res, err := use(t, agent, framework.Config{Name: framework.LangGraph}).Run(t.Context(), "tides"); err != nil || res.Text != "About tides" {
		t.Errorf("%q, %v", res.Text, err)
	}
}

// usualLoop calls the model and its tools until there is an answer.
func usualLoop(_ context.Context, s *framework.Session) (string, any, error) {
	req := llm.Request{Messages: s.Messages, Tools: s.Tools, Settings: llm.Settings{MaxTokens: 99}}
	for {
		reply, err := s.Generate(req)
		if err != nil {
			return "", nil, err
		}
		if len(reply.Message.Calls()) == 0 {
			return reply.Message.Text(), nil, nil
		}
		req.Messages = append(req.Messages, &reply.Message)
		for _, call := range reply.Message.Calls() {
			text, _ := s.Call(call.Name, call.Args) // the next Generate returns the same error
			req.Messages = append(req.Messages, &llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: call.ID, Text: text}}})
		}
	}
}

func TestSettingsBriefsAndTheSchemaReachTheModel(t *testing.T) {
	var settings []llm.Settings
	agent := framework.Adapt(forecaster(new([]string)), "usual", usualLoop)
	agent.Settings, agent.OutputSchema = llm.Settings{ToolChoice: "required", Effort: "low"}, []byte(`{"type":"object","required":["wet"]}`)
	agent.Toolkits = []synth.Toolkit{{Name: "memory", Brief: func(_ context.Context, b synth.Briefing) (string, error) { return "Recalled for " + b.Input, nil }}}
	agent.Model = synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		if note := req.Messages[1].Text(); !strings.Contains(note, "Recalled for Weather?") || !strings.Contains(note, `"wet"`) {
			t.Errorf("the note is %q", note)
		}
		if settings = append(settings, req.Settings); len(settings) == 1 {
			return synthtest.Call("weather", place{"Oslo"})
		}
		return synthtest.Say(`Here: {"wet":true}`)
	})
	res, err := agent.Run(t.Context(), "Weather?")
	want := []llm.Settings{{MaxTokens: 99, ToolChoice: "required", Effort: "low"}, {MaxTokens: 99, ToolChoice: "auto", Effort: "low"}}
	if err != nil || string(res.Output) != `{"wet":true}` || !slices.Equal(settings, want) {
		t.Errorf("%s with %+v, %v", res.Output, settings, err)
	}
}

func TestLimitsGuardsAndDenialsApply(t *testing.T) {
	refuse := func(context.Context, *synth.Check) error { return errors.New("not today") }
	for name, c := range map[string]struct {
		change func(*synth.Agent)
		calls  int
		want   error
	}{
		"turns": {func(a *synth.Agent) { a.Limits.MaxTurns = 1 }, 1, synth.ErrLimit},
		"guard": {func(a *synth.Agent) { a.Guards = []synth.Guard{{Name: "no", On: synth.OnToolCall, Check: refuse}} }, 0, synth.ErrGuard},
		"denial": {func(a *synth.Agent) {
			a.Permissions = func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Deny: true} }
		}, 0, nil},
	} {
		var calls []string
		agent := framework.Adapt(forecaster(&calls), "usual", usualLoop)
		c.change(agent)
		if _, err := agent.Run(t.Context(), "Weather?"); !errors.Is(err, c.want) || len(calls) != c.calls {
			t.Errorf("%s: %v after %v", name, err, calls)
		}
	}
}

func TestAGuardsRedactionCoversTheNativeResult(t *testing.T) {
	agent := &synth.Agent{Guards: []synth.Guard{{Name: "hide", On: synth.OnAnswer, Check: func(_ context.Context, c *synth.Check) error {
		c.Text = "[hidden]"
		return nil
	}}}}
	agent = framework.Adapt(agent, "leaky", func(context.Context, *framework.Session) (string, any, error) { return "secret", "secret", nil })
	res, err := agent.Run(t.Context(), "Hi.")
	if shown, _ := json.Marshal(res); err != nil || strings.Contains(string(shown), "secret") {
		t.Errorf("%s, %v", shown, err)
	}
}

package guard_test

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

const address = "pat@example.test"

// chunked is a model that streams exactly these pieces.
type chunked []string

func (chunked) Info() llm.Info { return llm.Info{Provider: "test", Name: "chunked"} }

func (m chunked) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		for _, text := range m {
			if !yield(llm.Chunk{Text: text}, nil) {
				return
			}
		}
		yield(llm.Chunk{Reply: &llm.Reply{Message: *llm.NewMessage(llm.Assistant, strings.Join(m, "")), Stop: llm.StopEnd}}, nil)
	}
}

// A view is all that a consumer gets of a run.
type view struct {
	deltas     []string
	everything string
	res        *synth.Result
	err        error
}

func watch(t *testing.T, r synth.Runner, input any, opts ...synth.Option) (v view) {
	t.Helper()
	for ev, err := range synth.Stream(t.Context(), r, input, opts...) {
		data, _ := json.Marshal(ev)
		v.everything += string(data)
		v.res, v.err = ev.Result, err
		if ev.Type == synth.EventText {
			v.deltas = append(v.deltas, ev.Text)
		}
	}
	for ev := range v.res.Events() {
		data, _ := json.Marshal(ev)
		v.everything += string(data)
	}
	return v
}

func TestDataSplitAtEveryBoundaryNeverLeaks(t *testing.T) {
	for data, mark := range map[string]string{address: "[EMAIL]", "555 0132": "[PHONE]", "4111 1111 1111 1111": "[CARD]", "GB82 WEST 1234 5698 7654 32": "[IBAN]"} {
		const start, end = "Please call ", " and wait."
		text := start + data + end
		splits := []chunked{strings.Split(text, "")}
		for i := range len(text) {
			splits = append(splits, chunked{text[:i], text[i:]}, chunked{text[:i], text[i : i+1], text[i+1:]})
		}
		for _, model := range splits {
			v := watch(t, &synth.Agent{Model: model, Guards: []synth.Guard{guard.NoPII(guard.Outgoing)}}, "go")
			if !errors.Is(v.err, guard.ErrPII) || !strings.HasPrefix(start, strings.Join(v.deltas, "")) || strings.Contains(v.everything, data) {
				t.Fatalf("blocking %q: %q, %v", model, v.deltas, v.err)
			}
			v = watch(t, &synth.Agent{Model: model, Guards: []synth.Guard{guard.RedactPII(guard.Outgoing)}}, "go")
			if want := start + mark + end; strings.Join(v.deltas, "") != want || v.res.Text != want || strings.Contains(v.everything, data) {
				t.Fatalf("redacting %q: %q, %v", model, v.deltas, v.err)
			}
		}
	}
}

func TestAStreamStaysLiveUnlessAGuardNeedsTheWholeText(t *testing.T) {
	whole := guard.Func("whole", synth.OnOutput, "", func(context.Context, string) error { return nil })
	live := guard.NoPII(guard.Outgoing)
	for want, guards := range map[string][]synth.Guard{
		"One |two |three": {guard.AllOf(live, guard.MaxTokens(100)), guard.Together(live)},
		"One two three":   {live, whole},
	} {
		if got := watch(t, &synth.Agent{Model: chunked{"One t", "wo th", "ree"}, Guards: guards}, "go").deltas; strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func recorder(calls *[]string) synth.Tool {
	return synth.Tool{Name: "send", Description: "Send.", Schema: []byte(`{"type": "object"}`), Run: func(_ context.Context, args json.RawMessage) (synth.Value, error) {
		*calls = append(*calls, string(args))
		return synth.Value{Text: "sent"}, nil
	}}
}

func TestArgumentsAreCheckedAndStayValidJSON(t *testing.T) {
	var calls []string
	agent := &synth.Agent{
		Model:  synthtest.Script(synthtest.Call("send", `{"card":4111111111111111,"id":9007199254740993,"phone":"5550132","to":["x\npat\u0040example.test"]}`), synthtest.Say("done")),
		Tools:  []synth.Tool{recorder(&calls)},
		Guards: []synth.Guard{guard.NoPII(guard.Outgoing)},
	}
	if v := watch(t, agent, "go"); !errors.Is(v.err, guard.ErrPII) || len(calls) > 0 || strings.Contains(v.everything, "example.test") {
		t.Errorf("got %v, %v: %s", calls, v.err, v.everything)
	}
	agent.Guards = []synth.Guard{guard.RedactPII(guard.Outgoing)}
	v := watch(t, agent, "go")
	if want := `{"card":"[CARD]","id":9007199254740993,"phone":"[PHONE]","to":["x\n[EMAIL]"]}`; len(calls) != 1 || calls[0] != want || strings.Contains(v.everything, "example.test") {
		t.Errorf("got %v, %v: %s", calls, v.err, v.everything)
	}
}

func TestATypedAnswerIsRedactedInEveryMode(t *testing.T) {
	type contact struct{ Mail string }
	const answer = `{"Mail":"` + address + `"}`
	for mode, reply := range map[synth.OutputMode]synthtest.Reply{
		synth.OutputNative: synthtest.Say(answer), synth.OutputText: synthtest.Say("For " + address + ": " + answer), synth.OutputTool: synthtest.Call("final_answer", answer),
	} {
		agent := &synth.Agent{Model: synthtest.Script(reply), OutputMode: mode, Guards: []synth.Guard{guard.RedactPII(synth.OnOutput)}}
		var events strings.Builder
		got, _, err := synth.RunAs[contact](t.Context(), agent, "go", synth.WithObserver(func(_ context.Context, ev synth.Event) {
			_ = json.NewEncoder(&events).Encode(ev)
		}))
		if got.Mail != "[EMAIL]" || strings.Contains(events.String(), address) {
			t.Errorf("%s: got %v, %v: %s", mode, got, err, &events)
		}
	}
}

func TestNothingRunsWhenAnInputGuardRejects(t *testing.T) {
	var calls []string
	model := synthtest.Script(synthtest.Call("send", nil), synthtest.Say("done"))
	agent := &synth.Agent{Model: model, Tools: []synth.Tool{recorder(&calls)}, Guards: []synth.Guard{guard.NoPII(synth.OnInput)}}
	history := []*llm.Message{llm.NewMessage(llm.User, address), llm.NewMessage(llm.Assistant, "Yes?"), llm.NewMessage(llm.User, "go")}
	for _, input := range []any{address, history, map[string]string{"to": address}} {
		_, err := agent.Run(t.Context(), input)
		if v := watch(t, agent, input); !errors.Is(err, guard.ErrPII) || !errors.Is(v.err, guard.ErrPII) || model.Calls()+len(calls) > 0 {
			t.Errorf("%v: got %v, %v", input, err, v.err)
		}
	}
	agent.Guards = []synth.Guard{guard.RedactPII(synth.OnInput, guard.Email)}
	if _, err := agent.Run(t.Context(), history); err != nil || model.LastRequest().Messages[0].Text() != "[EMAIL]" {
		t.Errorf("got %v, %v", model.LastRequest().Messages[0], err)
	}
}

func TestBlockedTextReachesNoThreadAndTheVerdictStands(t *testing.T) {
	model := synthtest.Script(synthtest.Reply{Text: address, Reasoning: "I could say " + address}, synthtest.Say("Hello."))
	agent := &synth.Agent{Model: model, Guards: []synth.Guard{guard.NoPII(guard.Outgoing)}}
	store, thread := synth.WithStore(journal.NewMemory()), synth.WithThread("t")
	v := watch(t, agent, "go", store, thread)
	if strings.Contains(v.everything, address) {
		t.Error(v.everything)
	}
	agent.Guards = nil
	var violation *guard.Violation
	res, err := synth.Resume(t.Context(), agent, v.res.RunID, store)
	if !errors.As(err, &violation) || !errors.Is(err, guard.ErrPII) || violation.Guard != "no_pii_output" || res.Error.Suggestion == "" || res.Text != "" {
		t.Errorf("got %+v, %v", res, err)
	}
	_, err = agent.Run(t.Context(), "again", store, thread)
	if sent, _ := json.Marshal(model.LastRequest().Messages); err != nil || strings.Contains(string(sent), address) {
		t.Errorf("got %s, %v", sent, err)
	}
}

func TestChildrenAndJudgesDoNotShowBlockedText(t *testing.T) {
	child := &synth.Agent{Name: "child", Model: synthtest.Script(synthtest.Say(address))}
	parent := synth.Func("parent", func(ctx context.Context, in string) (string, error) {
		res, err := child.Run(ctx, in)
		if err == nil {
			res, err = child.Run(ctx, res.Text, synth.WithName("next"))
		}
		return res.Text, err
	})
	judge := &synth.Agent{Name: "judge", Model: synthtest.Script()}
	parent.Guards = []synth.Guard{guard.Func("judged", synth.OnOutput, "Ask again.", func(ctx context.Context, text string) error {
		if res, err := judge.Run(ctx, text); err != nil || res.Text != address {
			t.Errorf("the judge got %v, %v", res, err)
		}
		return errors.New("refused")
	})}
	if v := watch(t, parent, "go"); !errors.Is(v.err, guard.ErrCustom) || strings.Contains(v.everything, address) {
		t.Errorf("got %v: %s", v.err, v.everything)
	}
}

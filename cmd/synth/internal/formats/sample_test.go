package formats

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

// A shop is the program whose runs are stored. It must keep its steps, or they would diverge.
type shop struct {
	writes []string
	// down fails the model after its first reply, and unsure puts a refund in doubt.
	down, unsure bool
}

type order struct {
	Order int64 `json:"order"`
}

func (s *shop) write(name string) synth.Tool {
	return synth.NewTool(name, "Do it to an order.", func(_ context.Context, o order) (string, error) {
		if s.writes = append(s.writes, name); name == "refund" && s.unsure {
			return "", synth.ErrInDoubt
		}
		return fmt.Sprint(name, " ", o.Order), nil
	})
}

// clerk asks a child, charges and refunds. Its answer is its tools' results.
func (s *shop) clerk() *synth.Agent {
	const beyondFloats = 9007199254740993
	child := &synth.Agent{Name: "policy", Description: "Knows the policy.", Model: synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
		return synthtest.Reply{Text: "30 days", Reasoning: "It is in the handbook."}
	})}
	return &synth.Agent{
		Name: "clerk", Instructions: "Handle orders.", Tools: []synth.Tool{flow.Tool(child), s.write("charge"), s.write("refund")},
		Guards: []synth.Guard{guard.RedactPII(synth.OnInput | synth.OnOutput)},
		Permissions: func(_ context.Context, call synth.ToolCall) synth.Ruling {
			return synth.Ruling{Ask: call.Name == "refund" && !s.unsure}
		},
		Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
			var results []string
			for _, m := range req.Messages {
				for _, p := range m.Parts {
					if p.Kind == llm.ResultPart {
						results = append(results, p.Text)
					}
				}
			}
			switch {
			case results == nil:
				return synthtest.Call("policy", map[string]string{"input": "Returns?"}).And("charge", order{beyondFloats})
			case s.down:
				return synthtest.Fail(llm.ErrAuth)
			case len(results) == 2:
				return synthtest.Call("refund", order{beyondFloats})
			}
			return synthtest.Say(strings.Join(results, "; "))
		}),
	}
}

type quote struct {
	Price int    `json:"price"`
	Note  string `json:"note"`
}

func (s *shop) graph() *flow.Graph[quote] {
	g := &flow.Graph[quote]{Name: "quote"}
	g.Node("price", func(ctx context.Context, q *quote) (err error) {
		q.Price, err = synth.Step(ctx, "reserve", func(context.Context) (int, error) {
			s.writes = append(s.writes, "reserve")
			return 12, nil
		})
		return err
	})
	g.Node("review", func(ctx context.Context, q *quote) (err error) {
		q.Note, err = synth.Ask[string](ctx, "note", "Any note?")
		return err
	})
	g.Edge("price", "review")
	g.Edge("review", flow.End)
	return g
}

// talker keeps a window on its thread, and repeats what it was sent.
func talker() *synth.Agent {
	return &synth.Agent{
		Name: "talker", Context: synth.ContextPolicy{MaxMessages: 4},
		Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
			var heard []string
			for _, m := range req.Messages {
				if m.Role == llm.User {
					heard = append(heard, m.Text())
				}
			}
			return synthtest.Say(strings.Join(heard, " "))
		}),
	}
}

// letters embeds a text as its counts of a, e and o.
type letters struct{}

func (letters) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, []float32{float32(strings.Count(text, "a")), float32(strings.Count(text, "e")), float32(strings.Count(text, "o"))})
	}
	return vectors, nil
}

var sampleKey = memory.Key{Namespace: "orders", Key: "é"}

// fill stores runs that stopped in every way, a thread, and memories.
func fill(t *testing.T, db journal.Store) {
	ctx := t.Context()
	run := func(r synth.Runner, id string, input any, want error, more ...synth.Option) {
		t.Helper()
		if _, err := synth.Run(ctx, r, input, append(more, synth.WithStore(db), synth.WithRunID(id))...); !errors.Is(err, want) {
			t.Fatalf("%s: %v", id, err)
		}
	}
	const prompt = "Refund the order of someone@example.com."
	approve := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		return synth.Answer{Action: synth.Approve, By: "operator"}, nil
	})
	run(new(shop).clerk(), "done", prompt, nil, approve, synth.WithLabels(map[string]string{"user": "7"}))
	run(new(shop).clerk(), "paused", prompt, synth.ErrPaused)
	run((&shop{unsure: true}).clerk(), "doubt", prompt, synth.ErrPaused)
	run((&shop{down: true}).clerk(), "failed", prompt, llm.ErrAuth)
	run(new(shop).graph(), "graph", quote{}, synth.ErrPaused)
	for _, word := range []string{"one", "two", "three", "four"} {
		run(talker(), word, []llm.Part{llm.Text(word), llm.File("dot.png", "image/png", []byte{0, 255})}, nil, synth.WithThread("talk"))
	}
	check(t, synth.Annotate(ctx, db, "done", "score", 0.5))
	get(synth.Fork(ctx, db, "done", synth.ForkPoint{Step: "clerk/turn-2/model", RunID: "fork"}))(t)
	check(t, memory.Data{Store: db}.Save(ctx, "shared", sampleKey, quote{Price: 3}))
	get((&memory.Semantic{Store: db, Embedder: letters{}}).Remember(ctx, "shared", "banana", "cheese"))(t)
}

// carryOn finishes the runs that fill left, and adds to its thread.
func carryOn(t *testing.T, db journal.Store) {
	const answer = "30 days; charge 9007199254740993; refund 9007199254740993"
	for id, tc := range map[string]struct {
		answer       synth.Answer
		text, writes string
	}{
		"done":   {text: answer},
		"paused": {synth.Answer{Action: synth.Approve}, answer, "refund"},
		"failed": {synth.Answer{Action: synth.Approve}, answer, "refund"},
		"fork":   {synth.Answer{Action: synth.Approve}, answer, "refund"},
		"doubt":  {synth.Answer{Action: synth.Settle, Value: "refund 9007199254740993"}, answer, ""},
		"graph":  {synth.Answer{Action: synth.Reply, Value: "fine"}, `{"price":12,"note":"fine"}`, ""},
	} {
		s := &shop{unsure: id == "doubt"}
		var runner synth.Runner = s.clerk()
		if id == "graph" {
			runner = s.graph()
		}
		res, err := synth.Resume(t.Context(), runner, id, synth.WithStore(db),
			synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) { return tc.answer, nil }))
		if err != nil || res.Text != tc.text || strings.Join(s.writes, " ") != tc.writes {
			t.Fatalf("%s: wrote %v, and gave %+v, %v", id, s.writes, res, err)
		}
	}
	if res := get(talker().Run(t.Context(), "five", synth.WithStore(db), synth.WithThread("talk")))(t); res.Text != "four five" {
		t.Errorf("the thread went on with %q", res.Text)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

package flow_test

import (
	"context"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func stopping(stop llm.Stop) *synth.Agent {
	reply := synthtest.Say("half")
	reply.Stop = stop
	return scripted("writer", reply)
}

type draft struct {
	Text string `flow:"input"`
}

func graphOf(runners ...synth.Runner) *flow.Graph[draft] {
	g := new(flow.Graph[draft])
	for i, r := range runners {
		name := r.Describe().Name
		g.Agent(name, r, func(s *draft) any { return s.Text }, func(*draft, *synth.Result) error { return nil })
		if i > 0 {
			g.Edge(runners[i-1].Describe().Name, name)
		}
	}
	return g
}

func TestNothingRunsOnAnIncompleteAnswer(t *testing.T) {
	for name, arrange := range map[string]func(cut synth.Runner) synth.Runner{
		"agent": func(cut synth.Runner) synth.Runner { return cut },
		"parallel": func(cut synth.Runner) synth.Runner {
			return &flow.Parallel{Members: []synth.Runner{stopping(llm.StopOther), cut}}
		},
		"map":   func(cut synth.Runner) synth.Runner { return &flow.Map{Each: cut} },
		"graph": func(cut synth.Runner) synth.Runner { return graphOf(cut) },
		"subgraph": func(cut synth.Runner) synth.Runner {
			g := new(flow.Graph[draft])
			g.Subgraph("inner", graphOf(cut))
			return g
		},
		"team": func(cut synth.Runner) synth.Runner {
			return &flow.Team{Lead: scripted("lead"), Members: []synth.Runner{cut}, Parallel: true}
		},
		"hand-off": func(cut synth.Runner) synth.Runner {
			front := scripted("front", synthtest.Call("transfer_to_writer", nil))
			front.Tools = []synth.Tool{flow.Handoff(cut)}
			return front
		},
	} {
		for _, stop := range []llm.Stop{llm.StopLength, llm.StopRefusal} {
			next := synth.Func("next", func(context.Context, string) (string, error) {
				t.Errorf("%s: the next stage ran after %s", name, stop)
				return "", nil
			})
			for _, r := range []synth.Runner{&flow.Pipeline{Stages: []synth.Runner{arrange(stopping(stop)), next}}, graphOf(arrange(stopping(stop)), next)} {
				res, err := synth.Run(t.Context(), r, `["go"]`)
				if err != nil || res.Status != journal.Done || res.Stop != stop {
					t.Errorf("%s in a %s after %s: got stop %q, %v", name, r.Describe().Kind, stop, res.Stop, err)
				}
			}
		}
	}
}

func TestAModelIsToldOfAnIncompleteAnswer(t *testing.T) {
	caller := scripted("caller", synthtest.Call("writer", task("go")), synthtest.Say("ok"))
	caller.Tools = []synth.Tool{flow.Tool(stopping(llm.StopRefusal))}
	lead := scripted("lead", synthtest.Say("ok"))
	team := &flow.Team{Lead: lead, Members: []synth.Runner{stopping(llm.StopRefusal)}, Parallel: true}
	for reader, r := range map[*synth.Agent]synth.Runner{caller: caller, lead: team} {
		_, err := synth.Run(t.Context(), r, "go")
		if sent := transcript(asked(reader)); err != nil || !strings.Contains(sent, "half\n[This answer may be incomplete: it stopped for refusal.]") {
			t.Errorf("%v: the model was sent %s", err, sent)
		}
	}
}

func TestOtherBranchesFinishBesideACutOne(t *testing.T) {
	g := graphOf(suffix("start"), stopping(llm.StopLength))
	finished := false
	g.Node("other", func(ctx context.Context, _ *draft) (err error) {
		finished, err = synth.Ask[bool](ctx, "sure", "Sure?")
		return err
	})
	g.Node("join", func(context.Context, *draft) error {
		t.Error("the join ran without one of its branches")
		return nil
	})
	g.Edge("start", "other")
	g.Edge("writer", "join")
	g.Edge("other", "join")
	opts := inStore()
	res, err := synth.Run(t.Context(), g, "go", opts...)
	requireError(t, err, synth.ErrPaused, "")
	answer := synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: true}
	res, err = synth.Run(t.Context(), g, "go", append(opts, synth.WithAnswers(answer))...)
	if err != nil || !finished || res.Text != "half" || res.Stop != llm.StopLength {
		t.Errorf("got %q, stop %s, %v", res.Text, res.Stop, err)
	}
}

package synth_test

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestGuardsBindARunWithAnIDOfItsOwn(t *testing.T) {
	costly := synthtest.Call("pay", nil)
	costly.Usage = llm.Usage{Input: 500}
	for name, test := range map[string]struct {
		guard synth.Guard
		paid  int
	}{
		"on calls": {guard.ForbidTools("pay"), 0},
		"a budget": {guard.MaxTokens(100), 1},
	} {
		t.Run(name, func(t *testing.T) {
			var calls tally
			child, _ := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write)}, costly, synthtest.Say("paid"))
			parent := job(func(ctx context.Context) error {
				_, err := child.Run(ctx, "pay", synth.WithRunID("child"), synth.WithStore(journal.NewMemory()))
				return err
			})
			parent.Guards = []synth.Guard{test.guard}
			_, err := parent.Run(t.Context(), "go")
			if requireKind(t, err, synth.ErrGuard); calls.of("pay") != test.paid {
				t.Errorf("paid %d times", calls.of("pay"))
			}
		})
	}
}

// A relay is a Runner of a user's own.
type relay struct {
	name string
	next synth.Runner
	opts []synth.Option
}

func (r relay) Describe() synth.Spec { return synth.Spec{Name: r.name, Kind: "relay"} }

// Execute answers a separate run's items by asking its own run, since only that one can pause it.
func (r relay) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	var answers []synth.Answer
	for {
		res, err := synth.Run(ctx, r.next, "go", append(r.opts, synth.WithAnswers(answers...))...)
		if r.opts == nil || !errors.Is(err, synth.ErrPaused) {
			return in, err
		}
		answers = approveAll(res)
		for _, item := range res.Pending {
			if _, err := synth.Ask[bool](ctx, item.ID, "Allow?", synth.Question{Details: item}); err != nil {
				return in, err
			}
		}
	}
}

// A treeBuilder makes a random tree of runners. Each agent has a tool of its own, and rules on those below it.
type treeBuilder struct {
	random *rand.Rand
	store  journal.Store
	calls  tally
	count  int
	// want holds, for each tool, the strictest of the rulings above it.
	want map[string]synth.Ruling
}

func (b *treeBuilder) runner(depth int, above []synth.Policy) synth.Runner {
	b.count++
	name := "r" + strconv.Itoa(b.count)
	if depth == 0 {
		return b.agent(name, above, nil)
	}
	below := func(rules []synth.Policy) synth.Runner { return b.runner(depth-1, rules) }
	switch b.random.IntN(8) {
	case 0:
		return &flow.Pipeline{Name: name, Stages: []synth.Runner{below(above), below(above)}}
	case 1:
		return &flow.Parallel{Name: name, Members: []synth.Runner{below(above), below(above)}}
	case 2:
		return relay{name, below(above), nil}
	case 3:
		return relay{name, below(above), []synth.Option{synth.WithStore(b.store), synth.WithRunID(name)}}
	case 4:
		return b.agent(name, above, func(rules []synth.Policy) synth.Tool { return flow.Handoff(below(rules)) })
	case 5:
		lead := b.agent(name, above, nil)
		return &flow.Team{Name: name, Lead: lead, Members: []synth.Runner{below(append(slices.Clip(above), lead.Permissions))}, Parallel: true}
	}
	return b.agent(name, above, func(rules []synth.Policy) synth.Tool { return flow.Tool(below(rules)) })
}

func (b *treeBuilder) agent(name string, above []synth.Policy, delegate func([]synth.Policy) synth.Tool) *synth.Agent {
	salt := b.random.Uint64()
	policy := func(_ context.Context, call synth.ToolCall) synth.Ruling {
		number, err := strconv.Atoi(strings.TrimPrefix(call.Name, "pay_r"))
		choice := (salt >> (number % 20 * 3)) % 8
		return synth.Ruling{Deny: err == nil && choice == 0, Ask: err == nil && choice <= 2}
	}
	rules, own := append(slices.Clip(above), policy), "pay_"+name
	for _, rule := range rules {
		ruling := rule(context.Background(), synth.ToolCall{Name: own})
		b.want[own] = synth.Ruling{Deny: ruling.Deny || b.want[own].Deny, Ask: ruling.Ask || b.want[own].Ask}
	}
	agent := &synth.Agent{Name: name, Permissions: policy, Tools: []synth.Tool{b.calls.tool(own, synth.Write)}}
	reply := synthtest.Call(own, nil)
	if delegate != nil {
		tool := delegate(rules)
		agent.Tools = append(agent.Tools, tool)
		reply = reply.And(tool.Name, anyArgs{"input": "go"})
	}
	agent.Model = synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		if req.Messages[len(req.Messages)-1].Role == llm.Tool {
			return synthtest.Say("done")
		}
		return reply
	})
	return agent
}

func TestNoCallThatAnAncestorRestrictsRunsUnasked(t *testing.T) {
	for seed := range uint64(200) {
		db, opts := durably()
		b := &treeBuilder{random: rand.New(rand.NewPCG(seed, 3)), store: db, want: map[string]synth.Ruling{}}
		root := b.runner(3, nil)
		approved := map[string]bool{}
		var answers []synth.Answer
		for done := false; !done; {
			res, err := synth.Run(t.Context(), root, "go", answering(opts, answers...)...)
			if done = err == nil; !done && !errors.Is(err, synth.ErrPaused) {
				t.Fatalf("seed %d: %v", seed, err)
			}
			for tool, want := range b.want {
				allowed := !want.Deny && (!want.Ask || approved[tool])
				if ran := b.calls.of(tool); ran > 1 || ran == 1 && !allowed || done && ran == 0 && !want.Deny {
					t.Fatalf("seed %d: %s ran %d times under %+v; approved: %v", seed, tool, ran, want, approved[tool])
				}
			}
			if !done {
				item := res.Pending[b.random.IntN(len(res.Pending))]
				answers = []synth.Answer{{ID: item.ID, Action: synth.Approve}}
				for item.Kind == synth.KindQuestion {
					requireOK(t, json.Unmarshal(slices.Clone(item.Args), &item))
				}
				approved[item.Tool] = true
			}
		}
	}
}

func TestASeparateRunIsFoundAgainOnAResume(t *testing.T) {
	for name, option := range map[string]synth.Option{"an id": synth.WithRunID("child"), "a store": synth.WithStore(journal.NewMemory())} {
		var ran tally
		parent := job(inOrder(func(ctx context.Context) error {
			_, err := job(ran.taking("pay")).Run(ctx, "go", option)
			return err
		}, pauseHere))
		_, opts := durably()
		paused, _ := parent.Run(t.Context(), "go", opts...)
		_, err := parent.Run(t.Context(), "go", answering(opts, approveAll(paused)...)...)
		if requireOK(t, err); ran.of("pay") != 1 {
			t.Errorf("with only %s: %d writes", name, ran.of("pay"))
		}
	}
}

func TestABoundRunGoesOnOnlyWithinItsParent(t *testing.T) {
	var calls tally
	child, _ := scriptedAgent([]synth.Tool{calls.tool("wipe", synth.Write)}, synthtest.Fail(llm.ErrAuth), synthtest.Call("wipe", nil))
	parent := job(func(ctx context.Context) error {
		_, err := child.Run(ctx, "go", synth.WithRunID("child"))
		return err
	})
	parent.Guards = []synth.Guard{guard.ForbidTools("wipe")}
	db, opts := durably()
	_, err := parent.Run(t.Context(), "go", opts...)
	requireKind(t, err, llm.ErrAuth)
	_, err = synth.Resume(t.Context(), child, "child", synth.WithStore(db))
	requireKind(t, err, synth.ErrPaused)
	_, err = parent.Run(t.Context(), "go", opts...)
	if requireKind(t, err, synth.ErrGuard); calls.of("wipe") != 0 {
		t.Error("the forbidden tool ran")
	}
}

func TestAForksArgumentsPassTheGuards(t *testing.T) {
	var calls tally
	agent, _ := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write)}, synthtest.Call("pay", `{"order":17}`), synthtest.Say("done"))
	agent.Permissions = askAlways
	agent.Guards = []synth.Guard{guard.Func("orders", synth.OnToolCall, "", func(_ context.Context, args string) error {
		if strings.Contains(args, "30") {
			return errors.New("not that order")
		}
		return nil
	})}
	db, opts := durably()
	paused, _ := agent.Run(t.Context(), "go", opts...)
	fork, err := synth.Fork(t.Context(), db, "r", synth.ForkPoint{Step: paused.Pending[0].Step, Input: `{"order":30}`})
	requireOK(t, err)
	_, err = synth.Resume(t.Context(), agent, fork.RunID, synth.WithStore(db))
	requireKind(t, err, synth.ErrGuard)
}

package flow_test

import (
	"context"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
)

// A desk is a runner that is a struct value, and that cannot be compared.
type desk struct {
	agent *synth.Agent
	tags  []string
}

func (d desk) Describe() synth.Spec { return d.agent.Describe() }

func (d desk) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	return d.agent.Execute(ctx, in)
}

func TestInspectEndsAtACycleThroughStructValues(t *testing.T) {
	sales, support := desk{agent: scripted("sales"), tags: []string{"a"}}, desk{agent: scripted("support")}
	sales.agent.Tools = []synth.Tool{flow.Handoff(support)}
	support.agent.Tools = []synth.Tool{flow.Handoff(sales)}
	second := flow.Inspect(sales).Members[0]
	if third := second.Members[0]; second.Repeated || third.Name != "sales" || !third.Repeated {
		t.Errorf("got %+v, and then %+v", second, third)
	}
}

func TestAMemberThatSetsOneLimitKeepsTheSystemsOthers(t *testing.T) {
	sys := &flow.System{Defaults: synth.Agent{Limits: synth.Limits{MaxTurns: 3, MaxToolCalls: 4}}}
	sys.Defaults.Settings.MaxTokens = 500
	member := scripted("member")
	member.Limits, member.Settings.Effort = synth.Limits{MaxTurns: 7}, "low"
	if err := sys.Add(member); err != nil {
		t.Fatal(err)
	}
	got := sys.Describe().Members[0].(*synth.Agent)
	if got.Limits != (synth.Limits{MaxTurns: 7, MaxToolCalls: 4}) || got.Settings.MaxTokens != 500 || got.Settings.Effort != "low" {
		t.Errorf("got %+v and %+v", got.Limits, got.Settings)
	}
}

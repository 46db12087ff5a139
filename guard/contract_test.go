package guard_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/skill"
	"github.com/synth/synth/synthtest"
)

func TestContractsOfAnAgentAndItsSkillAreItsValidation(t *testing.T) {
	lookUp := synth.NewTool("look_up", "Finds an order.", func(context.Context, struct{}) (string, error) { return "shipped", nil })
	kit, err := skill.Set{Skills: []*skill.Skill{{Name: "orders", Description: "Orders.", Tools: []synth.Tool{lookUp}, Guards: []synth.Guard{
		guard.Contract{Name: "orders", MustCall: []string{"look_*"}, ToolOutputs: map[string]string{"look_up": "lost"}}.Guard(),
	}}}}.Toolkit()
	if err != nil {
		t.Fatal(err)
	}
	own := guard.Contract{MustNotCall: []string{"refund"}, RequiredFields: []string{"order.id", "eta"}}
	agent := &synth.Agent{
		Model:    synthtest.Script(synthtest.Call("look_up", nil), synthtest.Say(`{"order": {"id": 7}, "eta": null}`)),
		Toolkits: []synth.Toolkit{kit}, Guards: []synth.Guard{own.Guard()},
	}
	res, err := agent.Run(t.Context(), "go")
	got := ""
	for _, finding := range res.Validation {
		got += fmt.Sprintf("%s=%v ", finding.Name, finding.Passed)
	}
	if err != nil || got != "does not call refund=true field order.id=true field eta=false calls look_*=true output of look_up=false " {
		t.Errorf("got %s, %v", got, err)
	}
	own.Enforce = true
	agent.Guards = []synth.Guard{own.Guard()}
	if res, err = agent.Run(t.Context(), "go"); !errors.Is(err, guard.ErrContract) || res.Text != "" || len(res.Validation) != 3 {
		t.Errorf("enforced: %q, %+v, %v", res.Text, res.Validation, err)
	}
}

func TestAContractReadsPatternsAsForbidToolsDoes(t *testing.T) {
	calls := []synth.ToolCall{{Name: "files/delete"}}
	for pattern, matches := range map[string]bool{"*delete": true, " Files/* ": true, "files/delet?": false, "files": false} {
		findings := guard.Contract{MustCall: []string{pattern}, MustNotCall: []string{pattern}}.Check("", calls)
		if findings[0].Passed != matches || findings[1].Passed == matches {
			t.Errorf("%q gave %+v", pattern, findings)
		}
	}
}

package agentfile

import (
	"github.com/synth/synth"
	"github.com/synth/synth/guard"
)

type contractDef struct {
	Name           string            `key:"name" doc:"The contract's name."`
	MustCall       []string          `key:"must_call" doc:"Tools that must have been called with success."`
	MustNotCall    []string          `key:"must_not_call" doc:"Tools that must not have been tried."`
	ToolOutputs    map[string]string `key:"tool_outputs" doc:"For a tool, text that one of its results must contain."`
	RequiredFields []string          `key:"required_fields" doc:"Fields that a JSON answer must have."`
	Enforce        bool              `key:"enforce" doc:"Fail the run if the contract is broken, rather than only report it."`
}

func (b *builder) addContract(def *definition, agent *synth.Agent) error {
	if def.Contract != nil {
		agent.Guards = append(agent.Guards, guard.Contract(*def.Contract).Guard())
	}
	return nil
}

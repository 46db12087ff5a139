package agentfile

import "cmp"

// A manifest's agent_config is an agent by itself: as a block, or with its keys at the top of a file.
type manifestKeys struct {
	AgentConfig   *agentConfigDef `key:"agent_config" doc:"A bundle manifest's settings, which win over the keys beside them."`
	SystemPrompt  string          `key:"system_prompt" doc:"A manifest's name for instructions."`
	MaxIterations int             `key:"max_iterations" doc:"A manifest's name for limits.max_turns."`
	Version       string          `key:"version" doc:"A manifest's version. It has no effect on a run."`
}

type agentConfigDef struct {
	Model         string `key:"model" doc:"The model."`
	MaxTokens     int    `key:"max_tokens" doc:"The most tokens in one reply."`
	MaxIterations int    `key:"max_iterations" doc:"Replies of the model."`
	SystemPrompt  string `key:"system_prompt" doc:"The system prompt."`
}

func (d *definition) applyManifestKeys() {
	c := cmp.Or(d.AgentConfig, new(agentConfigDef))
	d.Model, d.MaxTokens = cmp.Or(c.Model, d.Model), cmp.Or(c.MaxTokens, d.MaxTokens)
	d.Instructions = cmp.Or(c.SystemPrompt, d.SystemPrompt, d.Instructions)
	d.Limits.MaxTurns = cmp.Or(c.MaxIterations, d.MaxIterations, d.Limits.MaxTurns)
}

package agentfile

import (
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/interop/a2a"
)

type a2aDef struct {
	yamlkeys.At
	URL string `key:"url,short" doc:"The agent's base address, or that of its card."`
	peerKeys
	Timeout time.Duration `key:"timeout" doc:"How long to wait for its task."`
}

func (b *builder) remoteAgent(def *definition) (synth.Runner, error) {
	for _, key := range def.Keys() {
		if !slices.Contains([]string{"a2a", "name", "description", "input", "$schema"}, key) {
			return nil, b.fail(def.LineOf(key), "Remove it: the agent's own server decides that.", "a remote agent takes no %s", key)
		}
	}
	var v variables
	d := def.A2A
	agent := &a2a.Agent{Name: def.Name, Description: def.Description, URL: v.expand(d.URL), AllowHTTP: d.AllowHTTP, Timeout: d.Timeout}
	agent.Header, agent.Token = v.credentials(d.URL, d.peerKeys)
	if b.lacking(d.Line, v) != nil {
		return agent, nil
	}
	if err := agent.Validate(); err != nil {
		return nil, b.blame(d.Line, err)
	}
	return agent, nil
}

package cli

import (
	"github.com/synth/synth"
	"github.com/synth/synth/interop/framework"
)

// frameworks returns the loops that a variant may give an agent file's agent, in place of its own.
func frameworks() map[string]func(*synth.Agent) {
	loops := map[string]func(*synth.Agent){"native": func(agent *synth.Agent) { agent.Loop = nil }}
	for _, name := range framework.Names() {
		adapted, _ := framework.Use(new(synth.Agent), framework.Config{Name: name}) // only the name could be wrong
		loops[name] = func(agent *synth.Agent) { agent.Loop = adapted.Loop }
	}
	return loops
}

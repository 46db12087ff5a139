package agentfile

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/interop/framework"
)

// nativeLoop names Synth's own loop among the frameworks.
const nativeLoop = "native"

type frameworkDef struct {
	yamlkeys.At
	Name       string                     `key:"name,short" doc:"langgraph, openai-agents, strands, or native for Synth's own loop."`
	Python     string                     `key:"python" doc:"The interpreter that has the framework."`
	Env        map[string]string          `key:"env" doc:"Variables for it. ${NAME} is a variable's value."`
	Object     string                     `key:"object" doc:"Your own graph or agent, as file.py:name."`
	Options    map[string]json.RawMessage `key:"options" doc:"Keyword arguments for the framework's agent."`
	RunOptions map[string]json.RawMessage `key:"run_options" doc:"Keyword arguments for the call that runs it."`
}

func isNative(name string) bool {
	return slices.Contains([]string{"", nativeLoop, "synth"}, yamlkeys.Fold(name))
}

func (b *builder) frameworkConfig(def *definition, d frameworkDef) framework.Config {
	var v variables
	c := framework.Config{
		Name: d.Name, Python: v.expand(d.Python), Dir: def.Workdir, Env: v.environment(d.Env),
		Options: asValues(d.Options), RunOptions: asValues(d.RunOptions),
	}
	if strings.ContainsAny(c.Python, "/"+string(filepath.Separator)) {
		c.Python = b.resolve(c.Python)
	}
	if d.Object != "" {
		c.Object = b.resolve(d.Object)
		if script, _, found := strings.Cut(c.Object, ".py:"); found {
			b.file.code = append(b.file.code, script+".py")
		}
	}
	_ = b.lacking(d.Line, v) // Ready reports it
	return c
}

func asValues(options map[string]json.RawMessage) map[string]any {
	values := map[string]any{}
	for name, value := range options {
		values[name] = value
	}
	return values
}

func (b *builder) addFramework(def *definition, agent *synth.Agent) error {
	d := def.Framework
	if def.arranges() {
		if !isNative(d.Name) && !def.Has("graph") {
			return b.fail(d.Line, "Give it to the flow's agents.", "of the flows, only a graph takes a framework")
		}
		return nil
	}
	if d.Name == "" && len(d.Keys()) > 0 {
		return b.fail(d.Line, "Add name: to it.", "the framework has no name")
	}
	if isNative(d.Name) {
		return nil
	}
	adapted, err := framework.Use(agent, b.frameworkConfig(def, d))
	if err != nil {
		return b.blame(d.Line, err)
	}
	*agent = *adapted
	return nil
}

func (b *builder) router(def *definition) (flow.Router, error) {
	if isNative(def.Framework.Name) {
		return nil, nil
	}
	router, err := framework.Router(b.frameworkConfig(def, def.Framework))
	if err != nil {
		return nil, b.blame(def.Framework.Line, err)
	}
	return router, nil
}

// Package variant runs an entrypoint with something changed, for trying things out.
// The change is kept in the run's origin, so that any process can resume it.
package variant

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/scripted"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Variant has the fields of client.Variant.
type Variant struct {
	Model        string `json:"model,omitempty"`
	Framework    string `json:"framework,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	ToolsOf      string `json:"tools_of,omitempty"`
}

// Choices turn a variant's names into things. Either may be nil, or return nil for a name that it does not know.
type Choices struct {
	Model     func(name string) llm.Model
	Framework func(name string) func(*synth.Agent)
}

const key = "variant"

// In returns origin with the variant recorded.
func (v Variant) In(origin synth.Origin) synth.Origin {
	overrides := map[string]string{key: string(strictjson.Must(v))}
	maps.Copy(overrides, origin.Overrides)
	origin.Overrides = overrides
	return origin
}

// OriginOf returns a stored run's origin, without reading its journal.
func OriginOf(head journal.Head) synth.Origin {
	var summary struct{ Origin synth.Origin }
	_ = json.Unmarshal(head.Summary, &summary) // a run that has none yet is known by its name
	return summary.Origin
}

// Split undoes [Variant.In].
func Split(origin synth.Origin) (v Variant, rest synth.Origin) {
	if text := origin.Overrides[key]; text != "" && json.Unmarshal([]byte(text), &v) == nil {
		origin.Overrides = maps.Clone(origin.Overrides)
		delete(origin.Overrides, key)
	}
	return v, origin
}

// Apply returns the changed runner, and options to run it with. Beside an error the
// runner is one that fails with it, so that a stored run ends and says why.
func (v Variant) Apply(r synth.Runner, choices Choices) (synth.Runner, []synth.Option, error) {
	if v == (Variant{}) {
		return r, nil, nil
	}
	changed, err := v.change(r, choices)
	var opts []synth.Option
	if err == nil && v.ToolsOf != "" {
		opts = append(opts, synth.WithModel(nil)) // a --model would take the place of direct
	} else if err == nil && v.Model != "" {
		var model llm.Model
		if choices.Model != nil {
			model = choices.Model(v.Model)
		}
		opts = append(opts, synth.WithModel(model))
		if model == nil {
			err = fault.New(fault.Config, "variant", "Pick another, or start the server with --offer NAME.",
				"the model %.100q is not on offer here", v.Model)
		}
	}
	if err != nil {
		return &synth.Agent{Name: r.Describe().Name, Loop: func(context.Context, synth.Value) (synth.Value, error) { return synth.Value{}, err }}, nil, err
	}
	return changed, opts, nil
}

func (v Variant) change(r synth.Runner, choices Choices) (synth.Runner, error) {
	name := r.Describe().Name
	if v.ToolsOf != "" {
		owner := find(r, v.ToolsOf, map[string]bool{})
		if owner == nil {
			return nil, fault.New(fault.Config, "variant", "Name the agent that has the tool.", "%s has no agent %.100q", name, v.ToolsOf)
		}
		direct := *owner
		direct.Name, direct.Loop, direct.InputSchema, direct.OutputSchema = name, nil, nil, nil
		direct.Model, direct.Fallback = &scripted.Model{About: llm.Info{Provider: "direct"}}, nil
		return &direct, nil
	}
	if v.Instructions == "" && v.Framework == "" {
		return r, nil
	}
	agent := agentOf(r)
	if agent == nil {
		return nil, fault.New(fault.Config, "variant", "Try it on one of its agents.",
			"%s is a %s, which has no instructions or loop of its own", name, r.Describe().Kind)
	}
	changed := *agent
	changed.Instructions = cmp.Or(v.Instructions, agent.Instructions)
	if v.Framework != "" {
		if choices.Framework == nil || choices.Framework(v.Framework) == nil {
			return nil, fault.New(fault.Config, "variant", "Pick another.", "the framework %.100q is not on offer here", v.Framework)
		}
		choices.Framework(v.Framework)(&changed)
	}
	if team, ok := r.(*flow.Team); ok {
		led := *team
		led.Lead = &changed
		return &led, nil
	}
	return &changed, nil
}

func agentOf(r synth.Runner) *synth.Agent {
	if team, ok := r.(*flow.Team); ok {
		return team.Lead
	}
	agent, _ := r.(*synth.Agent)
	return agent
}

func find(r synth.Runner, name string, seen map[string]bool) *synth.Agent {
	spec := r.Describe()
	if agent := agentOf(r); agent != nil && spec.Name == name {
		return agent
	}
	id := fmt.Sprintf("%T %s", r, spec.Name)
	if reflect.TypeOf(r).Kind() == reflect.Pointer {
		id = fmt.Sprintf("%p", r)
	}
	if seen[id] {
		return nil
	}
	seen[id] = true
	members := spec.Members[:len(spec.Members):len(spec.Members)]
	for _, tool := range spec.Tools {
		if tool.Runner != nil {
			members = append(members, tool.Runner)
		}
	}
	for _, member := range members {
		if agent := find(member, name, seen); agent != nil {
			return agent
		}
	}
	return nil
}

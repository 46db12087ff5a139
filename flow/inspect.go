package flow

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/synth/synth"
)

// A Report describes a runner and all that it can reach. It encodes as JSON.
type Report struct {
	synth.Spec
	Fallback []string `json:"fallback,omitempty"`
	// Stages lists what an agent does with an input, in order.
	Stages []string `json:"stages,omitempty"`
	// Mermaid is a graph's flowchart, and Problem what keeps it from running.
	Mermaid string `json:"mermaid,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Registries holds a system's "tools", "skills" and "agents".
	Registries map[string][]Provenance `json:"registries,omitempty"`
	// Members are the runners that it arranges or has as tools.
	Members []*Report `json:"members,omitempty"`
	// Repeated marks a runner that is described earlier in the report.
	Repeated bool `json:"repeated,omitempty"`
}

// Inspect describes r. It calls no model and no tool, so it leaves out tools that a toolkit would have to load.
func Inspect(r synth.Runner) *Report { return inspect(r, map[any]bool{}) }

func inspect(r synth.Runner, seen map[any]bool) *Report {
	spec := r.Describe()
	id := identityOf(r, spec)
	if seen[id] {
		return &Report{Spec: synth.Spec{Name: spec.Name, Kind: spec.Kind}, Repeated: true}
	}
	seen[id] = true
	report := &Report{Spec: spec}
	if wrapper, ok := r.(*amended); ok {
		r = wrapper.Runner
	}
	switch r := r.(type) {
	case *synth.Agent:
		report.describeAgent(r)
	case *Team:
		report.describeAgent(cmp.Or(r.Lead, new(synth.Agent)))
	case *System:
		report.Registries = map[string][]Provenance{"tools": r.Tools.origins, "skills": r.Skills.origins, "agents": r.Agents.origins}
	case anyGraph:
		report.Mermaid = r.Mermaid()
		if err := r.Validate(); err != nil {
			report.Problem = err.Error()
		}
	}
	for _, member := range spec.Members {
		report.Members = append(report.Members, inspect(member, seen))
	}
	for _, tool := range spec.Tools {
		if tool.Runner != nil {
			report.Members = append(report.Members, inspect(tool.Runner, seen))
		}
	}
	return report
}

// identityOf returns a key that is the same wherever a runner is met. A runner that is
// not a pointer is copied as it is passed around, so it is known by its description.
func identityOf(r synth.Runner, spec synth.Spec) any {
	if reflect.TypeOf(r).Kind() == reflect.Pointer {
		return r
	}
	return [...]any{reflect.TypeOf(r), spec.Name, spec.Kind, spec.Description, len(spec.Members), len(spec.Tools)}
}

func (r *Report) describeAgent(a *synth.Agent) {
	for _, model := range a.Fallback {
		r.Fallback = append(r.Fallback, model.Info().String())
	}
	stage := func(name string, present bool) {
		if present {
			r.Stages = append(r.Stages, name)
		}
	}
	all := slices.Clone(a.Guards)
	for _, kit := range a.Toolkits {
		all = append(all, kit.Guards...)
	}
	guards := func(name string, on synth.Stage) {
		var names []string
		for _, g := range all {
			if g.On&on != 0 {
				names = append(names, g.Name)
			}
		}
		stage(name+" ("+strings.Join(names, ", ")+")", names != nil)
	}
	asksModel := a.Loop == nil && r.Kind != "direct"
	stage("input schema", a.InputSchema != nil)
	guards("input guards", synth.OnInput)
	stage("briefing", asksModel && slices.ContainsFunc(a.Toolkits, func(k synth.Toolkit) bool { return k.Brief != nil }))
	stage("compaction", asksModel)
	guards("model guards", synth.OnModel)
	stage("model", asksModel)
	stage("function", r.Kind == "func")
	stage("own loop", a.Loop != nil && r.Kind != "func") // such as a framework's
	guards("call guards", synth.OnToolCall)
	stage("permissions", a.Permissions != nil)
	stage("tools", len(a.Tools)+len(a.Toolkits) > 0)
	stage("output schema", a.OutputSchema != nil)
	guards("output guards", synth.OnAnswer|synth.OnOutput)
	guards("afterwards", synth.OnDone)
}

// String returns the report as indented text.
func (r *Report) String() string {
	lines := []string{fmt.Sprintf("%s (%s)", r.Name, r.Kind)}
	if r.Repeated {
		return lines[0] + ", as above"
	}
	add := func(label, text string) {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, "  "+label+strings.ReplaceAll(text, "\n", "\n  "))
		}
	}
	add("", r.Description)
	add("model: ", r.Model)
	add("fallback: ", strings.Join(r.Fallback, ", "))
	add("stages: ", strings.Join(r.Stages, " → "))
	for _, tool := range r.Tools {
		add("tool: ", fmt.Sprintf("%s (%s)", tool.Name, cmp.Or(tool.Effect, synth.Write)))
	}
	for _, registry := range []string{"tools", "skills", "agents"} {
		for _, p := range r.Registries[registry] {
			add("in "+registry+": ", strings.Join(append([]string{p.Name + " from " + p.Source}, p.Replaced...), ", in place of that from "))
		}
	}
	add("problem: ", r.Problem)
	add("", r.Mermaid)
	for _, member := range r.Members {
		add("", member.String())
	}
	return strings.Join(lines, "\n")
}

package agentfile

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/yamlkeys"
)

type flowKeys struct {
	Handoffs     []*definition `key:"handoffs" doc:"Agents that this one may hand the conversation to."`
	HandoffsStay bool          `key:"handoffs_stay" doc:"Send a thread's later messages straight to the agent that was handed it."`
	Team         *teamDef      `key:"team" doc:"Members that this agent leads."`
	Pipeline     []*definition `key:"pipeline" doc:"Stages, each of which gets the answer of the one before."`
	Parallel     []*definition `key:"parallel" doc:"Members that all get the input at once."`
	Map          *definition   `key:"map" doc:"An agent to run on each item of a JSON array."`
	Concurrency  int           `key:"concurrency" doc:"How many items of a map run at once."`
	Graph        *graphDef     `key:"graph" doc:"Agents as nodes, with edges between them."`
	Entrypoints  []*definition `key:"entrypoints" doc:"A system's entrypoints, each of which can be run by name."`
	Plan         string        `key:"plan" enum:"in_turn,together" doc:"How the system as a whole runs its entrypoints."`
}

type teamDef struct {
	yamlkeys.At
	Members  []*definition `key:"members,short" doc:"The members. The lead chooses by their descriptions."`
	Strategy string        `key:"strategy" enum:"lead,parallel" doc:"Whether the lead decides who does what, or all work at once and the lead combines their answers."`
}

// arrangements are the keys that make a definition a flow, with no agent of its own.
var arrangements = []string{"pipeline", "parallel", "map", "graph", "entrypoints"}

func (d *definition) arranges() bool { return slices.ContainsFunc(arrangements, d.Has) }

func (b *builder) runner(def *definition) (synth.Runner, error) {
	earlier := len(b.file.lateToolkits)
	runner, err := b.build(def)
	if err != nil {
		return nil, err
	}
	b.checkRules(def, runner, b.file.lateToolkits[earlier:])
	if def.UndoOnFailure {
		runner = flow.UndoOnFailure(runner)
	}
	return b.served(def, runner)
}

func (b *builder) build(def *definition) (synth.Runner, error) {
	if def.File != "" {
		return b.member(&definition{policy: def.policy, trust: def.trust}, def, "")
	}
	if def.Has("a2a") {
		return b.remoteAgent(def)
	}
	kinds := slices.DeleteFunc(append(slices.Clone(arrangements), "team"), func(key string) bool { return !def.Has(key) })
	if len(kinds) > 1 {
		return nil, b.fail(def.LineOf(kinds[1]), "Nest one inside the other.", "%s do not go together", strings.Join(kinds, " and "))
	}
	agent, err := b.agent(def)
	switch {
	case err != nil:
		return nil, err
	case len(kinds) == 0:
		return agent, nil
	case kinds[0] == "team":
		return b.team(def, agent)
	case len(agent.Tools)+len(agent.Toolkits) > 0 || agent.OutputSchema != nil:
		return nil, b.fail(def.LineOf(kinds[0]), "Give them to one of its agents.", "a flow has no tools, memory or output schema of its own")
	}
	def.Instructions = agent.Instructions
	if def.Has("entrypoints") {
		return b.system(def, agent)
	}
	arranged, err := b.arrangement(def, kinds[0])
	if err != nil || agent.Guards == nil && agent.InputSchema == nil {
		return arranged, err
	}
	return &guarded{arranged, agent}, nil
}

// guarded is a flow under an agent's guards and input schema.
type guarded struct {
	synth.Runner
	agent *synth.Agent
}

func (g *guarded) Describe() synth.Spec {
	spec := g.Runner.Describe()
	spec.Members = []synth.Runner{g.Runner}
	spec.Redactors = append(g.agent.Describe().Redactors, spec.Redactors...)
	if g.agent.InputSchema != nil {
		spec.InputSchema = g.agent.InputSchema
	}
	return spec
}

func (g *guarded) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	agent := *g.agent
	agent.Limits.Timeout = -1 // each member has its own
	agent.Loop = func(ctx context.Context, in synth.Value) (synth.Value, error) {
		res, err := synth.Run(ctx, g.Runner, in, synth.WithName("flow"))
		if err != nil {
			return synth.Value{}, err
		}
		answer := res.Value()
		answer.Stop = res.Stop
		return answer, nil
	}
	return agent.Execute(ctx, in)
}

func (b *builder) arrangement(def *definition, kind string) (synth.Runner, error) {
	switch kind {
	case "pipeline":
		stages, err := b.members(def, kind, def.Pipeline)
		return &flow.Pipeline{Name: def.Name, Description: def.Description, Stages: stages}, err
	case "parallel":
		members, err := b.members(def, kind, def.Parallel)
		return &flow.Parallel{Name: def.Name, Description: def.Description, Members: members}, err
	case "map":
		if def.Map == nil {
			return nil, b.fail(def.LineOf(kind), "Name an agent file, or describe an agent.", "map is empty")
		}
		each, err := b.member(def, def.Map, "item")
		return &flow.Map{Name: def.Name, Description: def.Description, Each: each, Concurrency: def.Concurrency}, err
	}
	return b.graph(def)
}

func (b *builder) team(def *definition, lead *synth.Agent) (synth.Runner, error) {
	team := cmp.Or(def.Team, new(teamDef))
	members, err := b.members(def, "team", team.Members)
	return &flow.Team{Name: def.Name, Description: def.Description, Lead: lead, Members: members, Parallel: team.Strategy == "parallel"}, err
}

func (b *builder) system(def *definition, shared *synth.Agent) (synth.Runner, error) {
	system := &flow.System{Name: def.Name, Description: def.Description, Defaults: synth.Agent{Guards: shared.Guards}}
	if def.Plan == "together" {
		system.Plan = flow.Together
	}
	entrypoints, err := b.members(def, "entrypoints", def.Entrypoints)
	for i, entrypoint := range entrypoints {
		if err := system.Add(entrypoint); err != nil {
			return nil, b.blame(def.Entrypoints[i].Line, err)
		}
	}
	return system, err
}

func (b *builder) members(outer *definition, key string, defs []*definition) ([]synth.Runner, error) {
	if len(defs) == 0 {
		return nil, b.fail(outer.LineOf(key), "List agent files, or describe agents.", "%s is empty", key)
	}
	runners := make([]synth.Runner, len(defs))
	for i, def := range defs {
		var err error
		if runners[i], err = b.member(outer, def, fmt.Sprint("agent-", i+1)); err != nil {
			return nil, err
		}
	}
	return runners, nil
}

// member builds a runner that another holds, written in place or as a file's name.
func (b *builder) member(outer, def *definition, name string) (synth.Runner, error) {
	if def.File == "" {
		def.Name, def.Workdir = cmp.Or(def.Name, name), cmp.Or(def.Workdir, outer.Workdir)
		def.inherit(outer)
		return b.runner(def)
	}
	for _, key := range def.Keys() {
		if !slices.Contains([]string{"agent", "name", "description", "input"}, key) {
			return nil, b.fail(def.LineOf(key), "Put it in that file.", "%s cannot be set beside another agent file", key)
		}
	}
	path := def.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(b.path), path)
	}
	return b.load(path, func(inner *definition) {
		inner.Name, inner.Description = cmp.Or(def.Name, inner.Name), cmp.Or(def.Description, inner.Description)
		inner.inherit(outer)
	})
}

// inherit takes the model and the permissions from whatever holds d, and from a flow its other defaults too.
func (d *definition) inherit(outer *definition) {
	if d.Model == "" && d.BaseURL == "" {
		d.modelKeys = outer.modelKeys
		if !d.Has("fallback") {
			d.Fallback = outer.Fallback
		}
	}
	if outer.arranges() {
		d.Instructions = strings.TrimSpace(outer.Instructions + "\n\n" + d.Instructions)
		d.settingKeys, d.Context, d.Limits = cmp.Or(d.settingKeys, outer.settingKeys), cmp.Or(d.Context, outer.Context), cmp.Or(d.Limits, outer.Limits)
		if !d.Has("provider_tools") {
			d.ProviderTools = outer.ProviderTools
		}
	}
	d.policy, d.trust = outer.policy, outer.trust
}

func (b *builder) agentTool(outer *definition, t toolDef) (synth.Tool, error) {
	if i := slices.IndexFunc(t.Keys(), func(key string) bool {
		return slices.Contains([]string{"command", "client", "undo", "env", "parameters", "effect"}, key)
	}); i >= 0 {
		return synth.Tool{}, b.fail(t.Line, "Remove it.", "a tool that is an agent takes no %s", t.Keys()[i])
	}
	runner, err := b.member(outer, t.Agent, cmp.Or(t.Name, "agent"))
	if err != nil {
		return synth.Tool{}, err
	}
	tool := flow.Tool(runner, flow.Delegation{Name: t.Name, Description: t.Description, MaxDepth: t.MaxDepth, NoFurther: t.NoFurther, Concurrent: t.Concurrent})
	tool.Final, tool.Timeout = t.Final, t.Timeout
	return tool, nil
}

func (b *builder) addHandoffs(def *definition, agent *synth.Agent) error {
	if def.Handoffs == nil {
		return nil
	}
	targets, err := b.members(def, "handoffs", def.Handoffs)
	for _, target := range targets {
		agent.Tools = append(agent.Tools, flow.Handoff(target, flow.Delegation{Stay: def.HandoffsStay}))
	}
	return err
}

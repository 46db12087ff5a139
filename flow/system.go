package flow

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// A System is a set of named entrypoints that share defaults and registries.
// Commands and servers offer each entrypoint by name, and the system itself, which
// follows its Plan. Set its fields and fill its registries before [System.Add].
type System struct {
	Name, Description string
	// Defaults fills in the agents of each entrypoint. Model, Fallback, and each
	// field of Settings, Context and Limits apply where an agent has none. Instructions,
	// Guards and Middleware go before its own. A call needs both its Permissions and these.
	Defaults synth.Agent

	Tools  Registry[synth.Tool]
	Skills Registry[synth.Toolkit]
	Agents Registry[synth.Runner]

	// Plan is [InTurn] if nil.
	Plan Plan

	entrypoints []synth.Runner
}

// A Plan runs a system's entrypoints, with [synth.Run].
type Plan func(ctx context.Context, in synth.Value, entrypoints []synth.Runner) (synth.Value, error)

// InTurn is a [Plan] that runs the entrypoints one after another, as a [Pipeline] does. Each
// gets the answer of the one before it.
func InTurn(ctx context.Context, in synth.Value, entrypoints []synth.Runner) (synth.Value, error) {
	return (&Pipeline{Name: "the system", Stages: entrypoints}).Execute(ctx, in)
}

// Together is a [Plan] that gives the input to all entrypoints at once, as a [Parallel] does.
func Together(ctx context.Context, in synth.Value, entrypoints []synth.Runner) (synth.Value, error) {
	return (&Parallel{Name: "the system", Members: entrypoints}).Execute(ctx, in)
}

// Add adds an entrypoint. An agent or a [synth.Func] also gets the registered tools,
// skills and agents that uses names. What is passed in is copied, not changed.
func (s *System) Add(r synth.Runner, uses ...string) error {
	name := r.Describe().Name
	if slices.ContainsFunc(Entrypoints(s), func(other synth.Runner) bool { return other.Describe().Name == name }) {
		return fault.New(fault.Config, "flow", "Rename one of them.", "the system already has an entrypoint named %q", name)
	}
	r = s.withDefaults(r)
	agent, ok := r.(*synth.Agent)
	if !ok && len(uses) > 0 {
		return fault.New(fault.Config, "flow", "Give the tools to its agents.",
			"entrypoint %s is a %s, which has no tools of its own", name, r.Describe().Kind)
	}
	for _, used := range uses {
		tool, isTool := s.Tools.Get(used)
		skill, isSkill := s.Skills.Get(used)
		helper, isAgent := s.Agents.Get(used)
		switch {
		case isTool && !isSkill && !isAgent:
			agent.Tools = append(slices.Clip(agent.Tools), tool)
		case isSkill && !isTool && !isAgent:
			agent.Toolkits = append(slices.Clip(agent.Toolkits), skill)
		case isAgent && !isTool && !isSkill:
			agent.Tools = append(slices.Clip(agent.Tools), Tool(s.withDefaults(helper)))
		default:
			return fault.New(fault.Config, "flow", "Register it first, in one registry.",
				"entrypoint %s uses %q, which is not the name of exactly one tool, skill or agent", name, used)
		}
	}
	s.entrypoints = append(s.entrypoints, r)
	return nil
}

func (s *System) withDefaults(r synth.Runner) synth.Runner {
	all := func(runners []synth.Runner) []synth.Runner {
		runners = slices.Clone(runners)
		for i, r := range runners {
			runners[i] = s.withDefaults(r)
		}
		return runners
	}
	switch r := r.(type) {
	case *synth.Agent:
		return s.fill(*r)
	case *Pipeline:
		return &Pipeline{r.Name, r.Description, all(r.Stages)}
	case *Parallel:
		return &Parallel{r.Name, r.Description, all(r.Members), r.Merge}
	case *Map:
		return &Map{r.Name, r.Description, s.withDefaults(r.Each), r.Concurrency}
	case *Team:
		return &Team{r.Name, r.Description, s.fill(*cmp.Or(r.Lead, new(synth.Agent))), all(r.Members), r.Parallel}
	case *amended:
		return &amended{s.withDefaults(r.Runner), r.changes}
	case anyGraph:
		return r.withRunners(s.withDefaults)
	}
	return r
}

// anyGraph is a [Graph] over any state.
type anyGraph interface {
	Validate() error
	Mermaid() string
	withRunners(func(synth.Runner) synth.Runner) synth.Runner
}

func (g *Graph[S]) withRunners(replace func(synth.Runner) synth.Runner) synth.Runner {
	if g.Validate() != nil { // it may contain itself
		return g
	}
	other := *g
	other.nodes = slices.Clone(g.nodes)
	for i := range other.nodes {
		if n := &other.nodes[i]; n.sub != nil {
			n.sub = n.sub.withRunners(replace).(*Graph[S])
		} else if n.runner != nil {
			n.runner = replace(n.runner)
		}
	}
	return &other
}

func (s *System) fill(a synth.Agent) *synth.Agent {
	d := &s.Defaults
	if a.Model == nil {
		a.Model = d.Model
	}
	if a.Fallback == nil {
		a.Fallback = d.Fallback
	}
	a.Permissions = bothPolicies(a.Permissions, d.Permissions)
	a.Trust = a.Trust.And(d.Trust)
	fillZeroFields(&a.Settings, d.Settings)
	fillZeroFields(&a.Context, d.Context)
	fillZeroFields(&a.Limits, d.Limits)
	a.Instructions = strings.TrimSpace(d.Instructions + "\n\n" + a.Instructions)
	a.Guards, a.Middleware = slices.Concat(d.Guards, a.Guards), slices.Concat(d.Middleware, a.Middleware)
	return &a
}

// bothPolicies returns a policy that allows only what both allow. Either may be nil.
func bothPolicies(own, shared synth.Policy) synth.Policy {
	switch {
	case own == nil:
		return shared
	case shared == nil:
		return own
	}
	return func(ctx context.Context, call synth.ToolCall) synth.Ruling {
		return own(ctx, call).And(shared(ctx, call))
	}
}

// fillZeroFields gives each field of a struct that is not set its value in defaults.
func fillZeroFields[T any](own *T, defaults T) {
	fields := reflect.ValueOf(own).Elem()
	for i := range fields.NumField() {
		if field := fields.Field(i); field.IsZero() {
			field.Set(reflect.ValueOf(defaults).Field(i))
		}
	}
}

const kindSystem = "system"

// Describe implements [synth.Runner].
func (s *System) Describe() synth.Spec {
	return synth.Spec{Name: cmp.Or(s.Name, kindSystem), Kind: kindSystem, Description: s.Description, Members: s.entrypoints, Redactors: sharedRedactors(s.entrypoints)}
}

// Execute implements [synth.Runner].
func (s *System) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	if s.Plan == nil {
		return InTurn(ctx, in, s.entrypoints)
	}
	return s.Plan(ctx, in, s.entrypoints)
}

// Entrypoints returns what can be run by name: each runner, followed by its entrypoints if it is a system.
func Entrypoints(runners ...synth.Runner) []synth.Runner {
	var all []synth.Runner
	for _, r := range runners {
		all = append(all, r)
		spec := r.Describe()
		if spec.Kind != kindSystem {
			continue
		}
		for _, entrypoint := range spec.Members {
			if spec.UndoOnFailure {
				entrypoint = UndoOnFailure(entrypoint)
			}
			all = append(all, entrypoint)
		}
	}
	return all
}

// A Registry holds tools, skills or agents by name, and remembers where each came
// from. The zero value is empty.
type Registry[T any] struct {
	items   map[string]T
	origins []Provenance
}

// Provenance says where a registered item came from.
type Provenance struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// Replaced lists the sources that had the name before.
	Replaced []string `json:"replaced,omitempty"`
}

// Add registers items from a source, such as a package or a file. A name that is
// taken is a [synth.ErrConflict] that names both sources, and nothing is added.
func (r *Registry[T]) Add(source string, items ...T) error {
	sources := map[string]string{}
	for _, origin := range r.origins {
		sources[origin.Name] = origin.Source
	}
	for _, item := range items {
		name := nameOf(item)
		if earlier, taken := sources[name]; taken {
			return fault.New(synth.ErrConflict, "flow", "Rename one, or use Replace to say which wins.",
				"%q from %s is already registered from %s", name, source, earlier)
		}
		sources[name] = source
	}
	r.Replace(source, items...)
	return nil
}

// Replace registers items in place of any of the same name.
func (r *Registry[T]) Replace(source string, items ...T) {
	if r.items == nil {
		r.items = map[string]T{}
	}
	for _, item := range items {
		name := nameOf(item)
		r.items[name] = item
		if i := slices.IndexFunc(r.origins, func(p Provenance) bool { return p.Name == name }); i >= 0 {
			r.origins[i] = Provenance{name, source, append(r.origins[i].Replaced, r.origins[i].Source)}
		} else {
			r.origins = append(r.origins, Provenance{Name: name, Source: source})
		}
	}
}

// Get returns the item of that name.
func (r *Registry[T]) Get(name string) (T, bool) {
	item, ok := r.items[name]
	return item, ok
}

func nameOf(item any) string {
	switch item := item.(type) {
	case synth.Tool:
		return item.Name
	case synth.Toolkit:
		return item.Name
	case synth.Runner:
		return item.Describe().Name
	}
	return fmt.Sprint(item)
}

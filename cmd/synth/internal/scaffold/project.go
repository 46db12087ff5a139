// Package scaffold writes new projects: an agent or several, as agent files or in Go.
package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
)

// A Project is what a person has asked for, as they typed it.
type Project struct {
	// Agent is the only one or, with Members, the whole's name and the settings that they share.
	Agent
	Members []Agent
	Format  string
	Pattern string
	// Edges are written FROM>TO, or as longer chains.
	Edges      []string
	Strategy   string
	PauseAfter []string
	Evals      bool
	Deploy     string
	// Region and Profile are AWS's, for AgentCore.
	Region, Profile string
	// Main names the template of a Go project's main.go, if it is not the usual one.
	Main string
	// Source is the clone of Synth that a Go project builds with, if not the one that this binary came from.
	Source string
	// NoTidy leaves all of Synth's requirements in a Go project's go.mod.
	NoTidy bool
}

// Bind adds the flags for a project of any size. The format defaults to the one that p has.
func (p *Project) Bind(flags *pflag.FlagSet) {
	p.Agent.Bind(flags)
	flags.StringVar(&p.Format, "format", p.Format, "the `kind` of project: yaml for agent files, or go")
	flags.BoolVar(&p.Evals, "evals", false, "add cases for a model to judge")
	flags.StringVar(&p.Deploy, "deploy", p.Deploy, "add the files for this `place`: "+list(Deployments))
	flags.StringVar(&p.Region, "aws-region", "", "the `region` for AgentCore (default "+settings.DefaultRegion+")")
	flags.StringVar(&p.Profile, "aws-profile", "", "the AWS `profile` for AgentCore")
	flags.StringVar(&p.Source, "synth-source", "", "the `folder` of a clone of Synth, or its git URL, for go.mod (default $SYNTH_SOURCE, or where this binary came from)")
	flags.BoolVar(&p.NoTidy, "no-tidy", false, "do not run go mod tidy, which may download modules")
}

// BindMany adds the flags for several agents. Call the result once they are parsed.
func (p *Project) BindMany(flags *pflag.FlagSet, agents ...string) (finish func() error) {
	var settings []string
	flags.StringSliceVar(&agents, "agents", agents, "the `names` of several agents, in order")
	flags.StringArrayVar(&settings, "set", nil, "give one of them a setting of its own, as `AGENT.FLAG=VALUE`")
	flags.StringVar(&p.Pattern, "pattern", p.Pattern, "the `way` they work together: "+list(Patterns))
	flags.StringSliceVar(&p.Edges, "edges", nil, "a graph's `edges`, such as a:b,a:c")
	flags.StringVar(&p.Strategy, "strategy", "", "a team's `strategy`: "+list(Strategies))
	flags.StringSliceVar(&p.PauseAfter, "pause-after", nil, "the `agents` whose work a person reviews")
	return func() error {
		if len(agents) == 0 && p.Pattern != "" {
			agents = UsualAgents
		}
		p.Members = make([]Agent, len(agents))
		own := map[string]*pflag.FlagSet{}
		for i, name := range agents {
			id, _ := Identifier(name) // Check reports it
			p.Members[i].Name, own[id] = name, pflag.NewFlagSet(id, pflag.ContinueOnError)
			p.Members[i].Bind(own[id])
		}
		for _, setting := range settings {
			key, value, _ := strings.Cut(setting, "=")
			name, flag, _ := strings.Cut(key, ".")
			if id, _ := Identifier(name); own[id] == nil || own[id].Set(flag, value) != nil {
				return console.Usage("Name one of --agents and a flag, as in writer.provider=openai.", "--set %.60q sets nothing", key)
			}
		}
		return nil
	}
}

// UsualAgents are suggested for a project of several.
var UsualAgents = []string{"researcher", "writer"}

// Check reports what is wrong with the project.
func (p Project) Check() error {
	_, err := p.resolve()
	return err
}

// A project is a Project that has been checked and completed.
type project struct {
	Project
	// Top is the only agent, a team's lead, or else just a name and a description.
	Top    *agent
	Agents []*agent
	Links  []link
}

type link struct{ From, To string }

func (p Project) resolve() (*project, error) {
	r := &project{Project: p}
	var errs [4]error
	r.Top, errs[0] = p.Agent.resolve()
	r.Format, errs[1] = Choose("format", cmp.Or(map[string]string{"file": "yaml", "yml": "yaml"}[p.Format], p.Format), Formats)
	r.Deploy, errs[2] = Choose("place to deploy to", p.Deploy, Deployments)
	errs[3] = r.checkAgentCore()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	r.Name = r.Top.Name
	if len(p.Members) == 0 {
		if p.Strategy != "" || len(p.Edges)+len(p.PauseAfter) > 0 {
			return nil, console.Usage("Name them with --agents.", "edges, a strategy and pauses are for several agents")
		}
		return r, nil
	}
	if err := r.choosePattern(); err != nil {
		return nil, err
	}
	for i, member := range p.Members {
		if member = member.Or(p.Agent); member.Output == nil && i == len(p.Members)-1 && r.Pattern != "team" {
			member.Output = p.Output
		}
		a, err := member.resolve()
		if err != nil {
			return nil, err
		}
		if r.Pattern != "team" {
			a.Instructions = strings.TrimSpace(p.Instructions + "\n\n" + a.Instructions)
		}
		r.Agents = append(r.Agents, a)
	}
	if r.Pattern == "team" && p.Instructions == "" {
		r.Top.Instructions = "You lead a team. Have its members do the work, and combine what they give you."
	}
	return r, cmp.Or(r.checkNames(), r.arrange())
}

// choosePattern takes the pattern from the settings that only it has, if none is named.
func (p *project) choosePattern() (err error) {
	implied := ""
	switch {
	case len(p.Edges) > 0:
		implied = "graph"
	case len(p.PauseAfter) > 0:
		implied = "review"
	case p.Strategy != "":
		implied = "team"
	}
	if p.Pattern, err = Choose("pattern", strings.TrimPrefix(cmp.Or(p.Pattern, implied), "human-"), Patterns); err != nil {
		return err
	}
	if len(p.Edges) > 0 && !p.IsGraph() || len(p.PauseAfter) > 0 && !p.IsGraph() || p.Strategy != "" && p.Pattern != "team" {
		return console.Usage("Edges and pauses are for a graph or a review, and a strategy is for a team.", "a setting does not fit the pattern %s", p.Pattern)
	}
	p.Strategy, err = Choose("strategy", p.Strategy, Strategies)
	return err
}

func (p *project) IsGraph() bool { return p.Pattern == "graph" || p.Pattern == "review" }

func (p *project) Names() (names []string) {
	for _, a := range p.Agents {
		names = append(names, a.Name)
	}
	return names
}

// Speakers returns the agents that have a model.
func (p *project) Speakers() []*agent {
	if p.Pattern == "team" || p.Agents == nil {
		return append([]*agent{p.Top}, p.Agents...)
	}
	return p.Agents
}

// OwnTools returns each new tool once.
func (p *project) OwnTools() (names []string) {
	for _, a := range p.Speakers() {
		names = append(names, a.NewTools...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *project) checkNames() error {
	names := p.Names()
	if len(names) < 2 {
		return console.Usage("Name two or more, with commas between them.", "one agent is not several")
	}
	for _, name := range names {
		if slices.Contains([]string{"agent", "end", "input"}, name) {
			return console.Usage("Choose another.", "the name %q is reserved", name)
		}
	}
	for _, tool := range p.OwnTools() {
		names = append(names, tool+"_tool")
	}
	return distinct("agents", names)
}

var arrow = regexp.MustCompile(`->|>|→|:`)

func (p *project) arrange() (err error) {
	if !p.IsGraph() {
		return nil
	}
	names, chains := p.Names(), p.Edges
	known := func(typed []string) ([]string, error) {
		ids, err := identifiers(typed)
		for _, id := range ids {
			if !slices.Contains(names, id) {
				return nil, console.Usage("The agents are "+strings.Join(names, ", ")+".", "there is no agent %q", id)
			}
		}
		return ids, err
	}
	if p.PauseAfter, err = known(p.PauseAfter); err != nil {
		return err
	}
	if p.Pattern == "review" && p.PauseAfter == nil {
		p.PauseAfter = names[len(names)-2 : len(names)-1]
	}
	if len(chains) == 0 {
		chains = []string{strings.Join(names, ">")}
	}
	for _, chain := range chains {
		stops, err := known(arrow.Split(chain, -1))
		if err != nil || len(stops) < 2 {
			return cmp.Or(err, console.Usage("Write it as "+names[0]+">"+names[1]+".", "%q is not an edge", chain))
		}
		for i, to := range stops[1:] {
			if l := (link{stops[i], to}); !slices.Contains(p.Links, l) {
				p.Links = append(p.Links, l)
			}
		}
	}
	return p.checkLinks(names)
}

// checkLinks visits each agent once all before it have been, which leaves out any in a loop.
func (p *project) checkLinks(names []string) error {
	var visited []string
	for range names {
		for i, name := range names {
			before := p.Before(name)
			if (i == 0) == (before == nil) && !slices.Contains(visited, name) && !slices.ContainsFunc(before, func(b string) bool { return !slices.Contains(visited, b) }) {
				visited = append(visited, name)
			}
		}
	}
	for _, name := range names {
		if !slices.Contains(visited, name) {
			return console.Usage("Lead to every agent from "+names[0]+". A loop needs a condition: add it to the graph afterwards.", "%s is in a loop, or no edge leads to it", name)
		}
	}
	return nil
}

// Before returns the agents with an edge to this one.
func (p *project) Before(name string) (names []string) {
	for _, l := range p.Links {
		if l.To == name {
			names = append(names, l.From)
		}
	}
	return names
}

// Last returns the agents that no other follows.
func (p *project) Last() []string {
	return slices.DeleteFunc(p.Names(), func(name string) bool {
		return slices.ContainsFunc(p.Links, func(l link) bool { return l.From == name })
	})
}

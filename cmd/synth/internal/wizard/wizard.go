// Package wizard holds the questions of `synth init`.
package wizard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
)

type wizard struct {
	*prompt.Asker
	*scaffold.Project
	given func(flag string) bool
}

// Ask fills in a project, starting from what it holds. It skips the questions whose flags were given.
func Ask(ask *prompt.Asker, p *scaffold.Project, given func(flag string) bool) error {
	w := wizard{ask, p, given}
	size := "one"
	if len(p.Members) > 0 {
		size = "many"
	}
	if !given("agents") && !given("pattern") {
		w.One("One agent or many?", &size, prompt.Choice{Value: "one"}, prompt.Choice{Value: "many", About: "a pipeline, a graph or a team"})
	}
	w.choose("format", "Agent file or Go?", &p.Format, scaffold.Formats)
	if !given("name") {
		w.Line("Name", "", &p.Name, func(name string) error { return scaffold.Agent{Name: name}.Check() })
	}
	if !given("description") {
		w.Line("Description", "What it does, in a sentence.", &p.Description, nil)
	}
	separate := false
	if size == "many" {
		separate = w.arrange()
	} else {
		p.Members, p.Pattern, p.Edges, p.Strategy, p.PauseAfter = nil, "", nil, "", nil
	}
	if !separate || p.Pattern == "team" {
		whose := map[bool]string{true: "Lead: "}[separate]
		w.model(whose, &p.Agent)
		if size == "one" || p.Pattern == "team" {
			w.instructions(map[bool]string{true: "Lead: "}[size == "many"], &p.Agent)
		}
		w.extras(whose, &p.Agent)
	}
	for i := range p.Members {
		w.member(&p.Members[i], separate)
	}
	if !given("evals") {
		w.Confirm("Add evals that a model judges?", &p.Evals)
	}
	w.choose("deploy", "Deployment", &p.Deploy, scaffold.Deployments)
	return w.Err()
}

func (w wizard) choose(flag, title string, value *string, choices []prompt.Choice) {
	if !w.given(flag) {
		*value = cmp.Or(*value, choices[0].Value)
		w.One(title, value, choices...)
	}
}

// list asks for a list that is part of the project, and refuses one that check does.
func (w wizard) list(flag, title, hint string, values *[]string, check func() error) {
	if w.given(flag) {
		return
	}
	answer := *values
	w.List(title, hint, &answer, func(typed []string) error {
		*values = typed
		return check()
	})
	*values = answer
}

// arrange asks who the agents are and how they work together, and reports whether each has its own settings.
func (w wizard) arrange() (separate bool) {
	p := w.Project
	names := slices.Clone(scaffold.UsualAgents)
	if len(p.Members) > 0 {
		names = nil
		for _, m := range p.Members {
			names = append(names, m.Name)
		}
	}
	members := func() (list []scaffold.Agent) {
		for _, name := range names {
			list = append(list, scaffold.Agent{Name: name})
			if i := slices.IndexFunc(p.Members, func(m scaffold.Agent) bool { return m.Name == name }); i >= 0 {
				list[len(list)-1] = p.Members[i]
			}
		}
		return list
	}
	w.list("agents", "Agents", "In the order that they work, with commas between.", &names, func() error {
		if len(names) == 0 {
			names = []string{"none"} // so that the fault is too few
		}
		return scaffold.Project{Agent: scaffold.Agent{Name: p.Name}, Members: members()}.Check()
	})
	p.Members = members()
	was := p.Pattern
	if w.choose("pattern", "How do they work together?", &p.Pattern, scaffold.Patterns); was != "" && was != p.Pattern {
		p.Edges, p.Strategy, p.PauseAfter = nil, "", nil
	}
	switch p.Pattern {
	case "graph":
		if p.Edges == nil {
			p.Edges = []string{strings.Join(names, " > ")}
		}
		w.list("edges", "Edges", "Such as a > b, a > c, b > d, c > d.", &p.Edges, func() error { return p.Check() })
	case "team":
		w.choose("strategy", "Strategy", &p.Strategy, scaffold.Strategies)
	case "review":
		if p.PauseAfter == nil && len(names) > 1 {
			p.PauseAfter = []string{names[len(names)-2]}
		}
		w.list("pause-after", "Pause after", "Whose work does a person review?", &p.PauseAfter, func() error { return p.Check() })
	}
	settings := "shared"
	if !w.given("set") {
		w.One("Models and tools", &settings, prompt.Choice{Value: "shared", About: "the same for all"}, prompt.Choice{Value: "separate", About: "each agent's own"})
	}
	return settings == "separate"
}

func (w wizard) member(a *scaffold.Agent, separate bool) {
	if w.given("set") {
		return
	}
	w.given = func(string) bool { return false }
	whose := a.Name + ": "
	w.Line(whose+"Description", "What it does, in a sentence.", &a.Description, nil)
	if w.instructions(whose, a); separate {
		a.Provider = cmp.Or(a.Provider, w.Provider)
		w.model(whose, a)
		w.extras(whose, a)
	} else {
		*a = scaffold.Agent{Name: a.Name, Description: a.Description, Instructions: a.Instructions}
	}
}

func (w wizard) model(whose string, a *scaffold.Agent) {
	if w.given("model") {
		return
	}
	was := a.Provider
	a.Provider = cmp.Or(a.Provider, scaffold.DefaultProvider())
	if w.choose("provider", whose+"Provider", &a.Provider, scaffold.Providers()); a.Provider != was || a.Model == "" {
		a.Model = scaffold.DefaultModel(a.Provider)
	}
	if a.Provider != "test" {
		w.Line(whose+"Model", "", &a.Model, nil)
	}
}

func (w wizard) instructions(whose string, a *scaffold.Agent) {
	if !w.given("instructions") {
		w.Line(whose+"Instructions", "The system prompt. Enter makes one from the description.", &a.Instructions, nil)
	}
}

// extras asks which of the optional things are wanted, and then about those alone.
func (w wizard) extras(whose string, a *scaffold.Agent) {
	// Lists that are empty but not nil keep a member from taking the lead's.
	a.Tools, a.NewTools, a.MCP, a.Guards = append([]string{}, a.Tools...), append([]string{}, a.NewTools...), append([]string{}, a.MCP...), append([]string{}, a.Guards...)
	a.Memory = cmp.Or(a.Memory, "none")
	extras := []struct {
		flag, about, question string
		ask                   func(title string)
	}{
		{"tools", "built in: files, shell and web", "Which tools?", func(title string) { w.Many(title, &a.Tools, scaffold.BuiltInTools()...) }},
		{"new-tools", "of your own", "Which new tools?", func(title string) {
			w.list("", title, "Their names, with commas between.", &a.NewTools, func() error { return a.Check() })
		}},
		{"mcp", "servers, known or new", "Which MCP servers?", func(title string) {
			Servers(w.Asker, title, &a.MCP)
		}},
		{"memory", "between conversations", "What does it remember?", func(title string) { w.One(title, &a.Memory, scaffold.Memories...) }},
		{"guards", "on personal data and spending", "Which guards?", func(title string) { w.Many(title, &a.Guards, scaffold.Guards...) }},
		{"output", "a typed answer", "What does an answer hold?", func(title string) {
			w.list("", title, "Its fields, such as title, score:number, tags:list.", &a.Output, func() error { return a.Check() })
		}},
	}
	var offered []prompt.Choice
	for _, extra := range extras {
		if !w.given(extra.flag) {
			offered = append(offered, prompt.Choice{Value: extra.flag, About: extra.about})
		}
	}
	var wanted []string
	if offered != nil {
		w.Many(whose+"Anything more?", &wanted, offered...)
	}
	for _, extra := range extras {
		if slices.Contains(wanted, extra.flag) {
			extra.ask(whose + extra.question)
		}
	}
}

// Servers asks for MCP servers: those that are there or known, and then new ones.
func Servers(ask *prompt.Asker, title string, servers *[]string) {
	ask.Many(title, servers, scaffold.KnownServers...)
	for ask.Err() == nil {
		var another string
		ask.Line("Another MCP server", "NAME=COMMAND or NAME=URL. Enter goes on.", &another, func(text string) (err error) {
			if text != "" {
				_, err = scaffold.ParseServer(text)
			}
			return err
		})
		if another == "" {
			return
		}
		*servers = append(*servers, another)
	}
}

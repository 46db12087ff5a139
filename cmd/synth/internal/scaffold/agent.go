package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/provider"
)

// An Agent is what a person has asked of one agent, as they typed it.
type Agent struct {
	Name, Description, Instructions string
	Provider, Model                 string
	Tools, NewTools, MCP            []string
	Memory                          string
	Guards                          []string
	// Output lists the fields of a typed answer, each NAME or NAME:TYPE.
	Output []string
}

// Bind adds the flags that set all but the name.
func (a *Agent) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&a.Description, "description", "", "what the agent does, as `text`")
	flags.StringVar(&a.Instructions, "instructions", "", "its system prompt, as `text`")
	flags.StringVarP(&a.Provider, "provider", "p", "", "the provider's `name` (default the one configured, or anthropic)")
	flags.StringVar(&a.Model, "model", "", "the model's `name` (default the provider's)")
	flags.StringSliceVar(&a.Tools, "tools", nil, "the `names` of built-in tools")
	flags.StringSliceVar(&a.NewTools, "new-tools", nil, "the `names` of tools of your own to begin")
	flags.StringArrayVar(&a.MCP, "mcp", nil, "an MCP `server`: a known name, NAME=COMMAND or NAME=URL")
	flags.StringVar(&a.Memory, "memory", "", "the `kind` of memory: "+list(Memories))
	flags.StringSliceVar(&a.Guards, "guards", nil, "the `names` of guards: "+list(Guards))
	flags.StringSliceVar(&a.Output, "output", nil, "the `fields` of a typed answer, such as title,score:number")
}

func list(choices []prompt.Choice) string { return strings.Join(prompt.Values(choices), ", ") }

// Or returns a with the shared settings wherever it has none of its own.
func (a Agent) Or(shared Agent) Agent {
	if a.Provider == "" && a.Model == "" {
		a.Provider, a.Model = shared.Provider, shared.Model
	} else if _, err := (provider.Config{Model: a.Model}).Route(); a.Provider == "" && err != nil {
		a.Provider = shared.Provider
	}
	a.Memory = cmp.Or(a.Memory, shared.Memory)
	for own, theirs := range map[*[]string][]string{&a.Tools: shared.Tools, &a.NewTools: shared.NewTools, &a.MCP: shared.MCP, &a.Guards: shared.Guards} {
		if *own == nil {
			*own = theirs
		}
	}
	return a
}

// Check reports what is wrong with the settings.
func (a Agent) Check() error {
	_, err := a.resolve()
	return err
}

// An agent is an Agent that has been checked and completed. Its Model has its prefix.
type agent struct {
	Agent
	Servers  []Server
	Fields   []field
	Embedder string
}

type field struct{ Name, Type string }

var fieldTypes = choices("string", "", "number", "", "integer", "", "boolean", "", "list", "")

func (a Agent) resolve() (*agent, error) {
	r := &agent{Agent: a}
	var errs [6]error
	r.Name, errs[0] = Identifier(a.Name)
	r.Provider, r.Model, errs[1] = FullModel(a.Provider, a.Model)
	r.Tools, errs[2] = chooseEach("built-in tool", a.Tools, BuiltInTools())
	r.NewTools, errs[3] = identifiers(a.NewTools)
	r.Memory, errs[4] = Choose("kind of memory", a.Memory, Memories)
	r.Guards, errs[5] = chooseEach("guard", a.Guards, Guards)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	r.Instructions = cmp.Or(a.Instructions, strings.TrimSpace(fmt.Sprintf("You are %s. %s", strings.TrimSpace(a.Name), a.Description))+" Answer briefly and exactly.")
	r.Description = cmp.Or(a.Description, "The "+strings.TrimSpace(a.Name)+" agent.")
	if r.Memory == "semantic" {
		r.Embedder = cmp.Or(serviceOf(r.Provider).embedder, serviceOf("openai").embedder)
	}
	var servers, fields []string
	for _, text := range a.MCP {
		server, err := ParseServer(text)
		if err != nil {
			return nil, err
		}
		r.Servers, servers = append(r.Servers, server), append(servers, server.Name)
	}
	for _, text := range a.Output {
		name, kind, _ := strings.Cut(text, ":")
		name, errs[0] = Identifier(name)
		if kind, errs[1] = Choose("type", kind, fieldTypes); errs[0] != nil || errs[1] != nil {
			return nil, cmp.Or(errs[0], errs[1])
		}
		r.Fields, fields = append(r.Fields, field{name, kind}), append(fields, name)
	}
	return r, cmp.Or(distinct("tools", slices.Concat(r.Tools, r.MemoryTools(), r.NewTools)), distinct("MCP servers", servers), distinct("fields", fields))
}

// FullModel returns the provider and the prefixed model that either or both of them name.
func FullModel(providerName, model string) (string, string, error) {
	providerName, model = strings.ToLower(strings.TrimSpace(providerName)), strings.TrimSpace(model)
	providerName = cmp.Or(map[string]string{"claude": "anthropic", "google": "gemini", "aws": "bedrock", "gpt": "openai"}[providerName], providerName)
	if providerName == "auto" || providerName == "" && model == "" {
		providerName = DefaultProvider()
	}
	switch {
	case model == "test" || providerName == "test":
		return "test", "test", nil
	case model == "auto":
		return DefaultProvider(), model, nil
	case providerName == "":
		route, err := provider.Config{Model: model}.Route()
		if err != nil || route.Provider == "direct" {
			return route.Provider, model, err
		}
		providerName, model = route.Provider, route.Name
	}
	if route, err := (provider.Config{Model: providerName + "/"}).Route(); err != nil || route.Provider != providerName {
		_, err = Choose("provider", providerName, Providers())
		return "", "", err
	}
	if model = cmp.Or(strings.TrimPrefix(model, providerName+"/"), DefaultModel(providerName)); model == "" {
		return "", "", console.Usage("Name one with --model.", "%s has no default model", providerName)
	}
	return providerName, providerName + "/" + model, nil
}

// distinct refuses names that are the same once they are Go identifiers.
func distinct(what string, names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[constructor(name)] {
			return console.Usage("Rename one of them.", "two %s would be named %q", what, name)
		}
		seen[constructor(name)] = true
	}
	return nil
}

// MemoryTools returns the tools that go with the agent's memory.
func (a *agent) MemoryTools() []string {
	return map[string][]string{
		"data":     {"structured_data_save", "structured_data_get", "structured_data_list", "structured_data_delete"},
		"semantic": {"memory_save", "memory_search", "memory_forget"},
	}[a.Memory]
}

// Asks returns the tools that a new agent uses only with a person's approval.
func (a *agent) Asks() []string {
	return slices.DeleteFunc(slices.Clone(a.Tools), func(name string) bool { return !NeedsApproval(name) })
}

// NeedsApproval reports whether a built-in tool gets an ask rule when it is given to an agent.
func NeedsApproval(tool string) bool {
	return slices.Contains([]string{"write_file", "edit_file", "shell", "http_request"}, tool)
}

// Schema returns the JSON Schema of the typed answer, which is YAML too.
func (a *agent) Schema() string {
	var properties, names []string
	for _, f := range a.Fields {
		kind := fmt.Sprintf(`{"type": %q}`, f.Type)
		if f.Type == "list" {
			kind = `{"type": "array", "items": {"type": "string"}}`
		}
		properties, names = append(properties, fmt.Sprintf("      %q: %s", f.Name, kind)), append(names, f.Name)
	}
	return fmt.Sprintf("{\n    \"type\": \"object\",\n    \"properties\": {\n%s\n    },\n    \"required\": [%s]\n  }", strings.Join(properties, ",\n"), goList(names))
}

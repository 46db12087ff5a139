package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/spell"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/tools"
)

// A service is a provider, with what a new project needs to know of it.
type service struct {
	name, about string
	// model is suggested where the provider has no default of its own.
	model, embedder string
	// variables go in .env.template.
	variables []string
}

var services = []service{
	{"anthropic", "Claude", "", "", []string{"ANTHROPIC_API_KEY="}},
	{"openai", "GPT", "", "openai/text-embedding-3-small", []string{"OPENAI_API_KEY="}},
	{"gemini", "Google's models", "", "gemini/gemini-embedding-001", []string{"GEMINI_API_KEY="}},
	{"bedrock", "models on AWS", "", "bedrock/amazon.titan-embed-text-v2:0", []string{"# AWS_REGION=us-east-1", "# AWS_PROFILE=default"}},
	{"ollama", "your Ollama server", "qwen3", "ollama/nomic-embed-text", []string{"# OLLAMA_BASE_URL=http://127.0.0.1:11434"}},
	{"vllm", "your vLLM server", "Qwen/Qwen3-8B", "", []string{"# VLLM_BASE_URL=http://127.0.0.1:8000/v1"}},
	{"local", "an open model that Synth downloads; needs no key", "medium", "", nil},
	{"openai-chat", "any server that speaks Chat Completions", "gpt-5.4-mini", "openai/text-embedding-3-small", []string{"OPENAI_API_KEY=", "# OPENAI_BASE_URL=http://127.0.0.1:8000/v1"}},
	{"test", "repeats what it is told; needs no key", "", "", nil},
}

func serviceOf(name string) service {
	if i := slices.IndexFunc(services, func(s service) bool { return s.name == name }); i >= 0 {
		return services[i]
	}
	variables := map[string][]string{"azure": {"AZURE_OPENAI_API_KEY=", "AZURE_OPENAI_ENDPOINT="}, "direct": {}}[name]
	if variables == nil {
		variables = []string{strings.ToUpper(name) + "_API_KEY="}
	}
	return service{name: name, variables: variables}
}

// Providers returns those that need no more than their name.
func Providers() (choices []prompt.Choice) {
	for _, s := range services {
		choices = append(choices, prompt.Choice{Value: s.name, About: s.about})
	}
	return choices
}

// DefaultProvider returns the provider that is configured, or else Anthropic.
func DefaultProvider() string {
	route, _ := provider.Config{}.Route() // having none is no fault yet
	return cmp.Or(route.Provider, "anthropic")
}

// DefaultModel returns the model to suggest for a provider, without its prefix.
func DefaultModel(name string) string {
	if s := serviceOf(name); s.model != "" {
		return cmp.Or(os.Getenv(strings.ToUpper(strings.TrimSuffix(name, "-chat"))+"_MODEL"), s.model)
	}
	if !slices.Contains(adapters, name) {
		return ""
	}
	return provider.Model(name + "/").Info().Name
}

// BuiltInTools returns the tools that need no code.
func BuiltInTools() (choices []prompt.Choice) {
	about := map[string]string{
		"read_file": "read files in the project's folder", "write_file": "create files", "edit_file": "change files",
		"glob": "find files by name", "grep": "search in files", "shell": "run commands",
		"http_request": "call web APIs", "web_fetch": "read web pages", "web_search": "search the web, with a search service's key",
		"sleep": "wait, for weeks if need be", "wait_for_signal": "wait for a message from another system",
	}
	for _, name := range tools.Names() {
		choices = append(choices, prompt.Choice{Value: name, About: about[name]})
	}
	return choices
}

// The other things that there are to choose from. The first of each is the default.
var (
	Formats = choices("yaml", "an agent file, which needs no Go toolchain", "go", "a Go program")

	Patterns = choices("pipeline", "each gets the answer of the one before", "graph", "edges say who follows whom",
		"team", "a lead hands out the work", "review", "a pipeline that waits for a person")
	Strategies = choices("lead", "the lead decides who does what", "parallel", "all work at once, and the lead combines")

	Memories = choices("none", "only the conversation", "data", "values that it saves by key", "semantic", "notes found by meaning, with an embedding model")
	Guards   = choices("no_pii_input", "refuse input with personal data", "no_pii_output", "block answers with personal data",
		"redact_pii_output", "mask personal data in answers", "max_cost", "stop a run at $0.50", "max_tokens", "stop a run at 200,000 tokens")

	// Deployments each have their files in the map of that name.
	Deployments = choices("none", "", "docker", "a Dockerfile that serves it over HTTP", "systemd", "a unit that serves it over HTTP",
		AgentCore, "a runtime on Amazon Bedrock AgentCore")
)

func choices(pairs ...string) (list []prompt.Choice) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, prompt.Choice{Value: pair[0], About: pair[1]})
	}
	return list
}

// Choose returns the choice that was typed, however it was spelt, or the first for "".
func Choose(what, typed string, among []prompt.Choice) (string, error) {
	values := prompt.Values(among)
	i := slices.IndexFunc(values, func(v string) bool { return typed == "" || yamlkeys.Fold(v) == yamlkeys.Fold(typed) })
	if i < 0 {
		return "", console.Usage(fmt.Sprintf("Did you mean %s? The choices are %s.", spell.Nearest(typed, values), strings.Join(values, ", ")), "there is no %s %.60q", what, typed)
	}
	return values[i], nil
}

func chooseEach(what string, typed []string, among []prompt.Choice) (chosen []string, _ error) {
	for _, item := range typed {
		value, err := Choose(what, item, among)
		if err != nil {
			return nil, err
		}
		if item != "" && !slices.Contains(chosen, value) {
			chosen = append(chosen, value)
		}
	}
	return chosen, nil
}

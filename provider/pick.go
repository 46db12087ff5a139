package provider

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/internal/scripted"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/anthropic"
	"github.com/synth/synth/provider/bedrock"
	"github.com/synth/synth/provider/gemini"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/family"
	"github.com/synth/synth/provider/local"
	"github.com/synth/synth/provider/ollama"
	"github.com/synth/synth/provider/openai"
)

var prefixes = []string{
	"anthropic", "openai", "openai-chat", "gemini", "ollama", "bedrock", "vllm", "local",
	"azure", "deepseek", "groq", "mistral", "openrouter", "xai",
}

var compatibleURLs = map[string]string{
	"deepseek":   "https://api.deepseek.com/v1",
	"groq":       "https://api.groq.com/openai/v1",
	"mistral":    "https://api.mistral.ai/v1",
	"openrouter": "https://openrouter.ai/api/v1",
	"xai":        "https://api.x.ai/v1",
}

// wellKnown leaves out gpt-oss, which others serve.
var wellKnown = regexp.MustCompile(`^(?:(?P<anthropic>claude-)|(?P<gemini>gemini-)|(?P<openai>gpt-[^o]|chatgpt-|o\d(?:-|$)|ft:|text-embedding-(?:3|ada))|` +
	`(?P<bedrock>arn:aws[\w-]*:bedrock:|(?:[a-z-]+\.)?(?:anthropic|amazon)\.))`)

const defaultOpenAIModel = "gpt-6.1-terra"

// split returns the provider that c's name stands for, and the provider's own name for the model.
func (c Config) split() (prefix, name string, err error) {
	given := strings.TrimSpace(c.Model)
	prefix, name, _ = strings.Cut(given, "/")
	if prefix = strings.ToLower(prefix); slices.Contains(prefixes, prefix) {
		return prefix, name, nil
	}
	if slices.Contains([]string{"langgraph", "openai-agents", "strands", "eino"}, strings.ReplaceAll(prefix, "_", "-")) {
		return "", "", adapter.ConfigError(fmt.Sprintf("%q is a framework, not a provider of models", prefix),
			"Name it under the key framework, and a model such as claude-sonnet-5-5 here.")
	}
	for i, match := range wellKnown.FindStringSubmatch(given) {
		if i > 0 && match != "" {
			return wellKnown.SubexpNames()[i], given, nil
		}
	}
	if c.BaseURL != "" {
		return "openai-chat", given, nil
	}
	return "", "", adapter.ConfigError(fmt.Sprintf("no provider is known for the model %q", given),
		"Write it as provider/name, with one of "+strings.Join(prefixes, ", ")+", or give a base URL.")
}

func (c Config) pick() llm.Model {
	route, err := c.Route()
	if err != nil {
		return broken(c.Model, err)
	}
	switch name := route.Name; route.Provider {
	case "test":
		return scripted.Echo()
	case "direct":
		return direct{}
	case "anthropic":
		return anthropic.Config{Family: c.Family, BaseURL: c.BaseURL, APIKey: c.APIKey, NoCache: c.NoCache, AllowHTTP: c.AllowHTTP, NoStream: c.NoStream,
			Window: c.Window, Price: c.Price, Header: c.Header, Extra: c.Extra, HTTPClient: c.HTTPClient}.Model(name)
	case "openai":
		return c.openAI().Model(cmp.Or(name, os.Getenv("OPENAI_MODEL"), defaultOpenAIModel))
	case "openai-chat":
		return c.openAI().Chat(name)
	case "gemini":
		return c.gemini().Model(name)
	case "ollama":
		return c.ollama().Model(name)
	case "bedrock":
		return c.bedrock().Model(name)
	case "local":
		return &local.Server{Model: name, Window: c.Window, Progress: c.Progress}
	}
	config, name, err := c.compatible(route.Provider, route.Name)
	if err != nil {
		return broken(c.Model, err)
	}
	if route.Provider == "azure" && azureHasResponses(config.BaseURL, cmp.Or(c.Family, name)) {
		return config.Model(name)
	}
	return config.Chat(name)
}

// azureHasResponses reports whether a deployment is reached through the Responses API, without which
// newer GPT models cannot call tools. Other makers' models, and a URL of one deployment, keep to Chat Completions.
func azureHasResponses(baseURL, name string) bool {
	maker := family.Of("azure", name).Maker
	return (maker == family.GPT || maker == family.Unknown) && !strings.Contains(baseURL, "/deployments/")
}

func (c Config) pickEmbedder() llm.Embedder {
	prefix, name, err := c.split()
	if err == nil && name == "" {
		err = adapter.ConfigError("no embedding model is named", "Name one, such as openai/text-embedding-3-small.")
	}
	if err != nil {
		return &adapter.Embedder{Endpoint: adapter.Endpoint{Fault: err}}
	}
	switch prefix {
	case "openai", "openai-chat":
		return c.openAI().Embedder(name)
	case "gemini":
		return c.gemini().Embedder(name)
	case "ollama":
		return c.ollama().Embedder(name)
	case "bedrock":
		return c.bedrock().Embedder(name)
	}
	config, name, err := c.compatible(prefix, name)
	if prefix == "anthropic" || prefix == "local" {
		err = adapter.ConfigError(prefix+" has no embedding models", "Use openai, gemini, ollama, bedrock, or a server's base URL.")
	}
	if err != nil {
		return &adapter.Embedder{Endpoint: adapter.Endpoint{Fault: err}}
	}
	return config.Embedder(name)
}

// broken returns a model whose every call fails with err.
func broken(name string, err error) llm.Model {
	return &adapter.Model{About: llm.Info{Provider: cmp.Or(name, "auto")}, Endpoint: adapter.Endpoint{Fault: err}}
}

// compatible returns the configuration of a service that speaks one of OpenAI's APIs, and the model's name there.
func (c Config) compatible(prefix, name string) (openai.Config, string, error) {
	config := c.openAI()
	config.Provider = prefix
	switch prefix {
	case "vllm":
		usual := cmp.Or(os.Getenv("VLLM_BASE_URL"), "http://127.0.0.1:8000/v1")
		config.BaseURL, name = cmp.Or(c.BaseURL, usual), cmp.Or(name, os.Getenv("VLLM_MODEL"))
		if server := (adapter.Endpoint{}); server.SetURL(config.BaseURL) && (server.At(usual) || server.Loopback()) {
			config.APIKey = cmp.Or(c.APIKey, os.Getenv("VLLM_API_KEY"))
		}
		if name == "" {
			return config, "", adapter.ConfigError("no model is named", "Write vllm/NAME, or set VLLM_MODEL.")
		}
	case "azure":
		if endpoint := os.Getenv("AZURE_OPENAI_ENDPOINT"); c.BaseURL == "" && endpoint != "" {
			config.BaseURL = strings.TrimSuffix(strings.TrimRight(endpoint, "/"), "/openai/v1") + "/openai/v1"
			config.APIKey = cmp.Or(c.APIKey, os.Getenv("AZURE_OPENAI_API_KEY"))
		} else if c.BaseURL == "" {
			return config, "", adapter.ConfigError("no Azure endpoint is set", "Set AZURE_OPENAI_ENDPOINT, such as https://NAME.openai.azure.com.")
		}
	default:
		config.BaseURL = cmp.Or(c.BaseURL, compatibleURLs[prefix])
	}
	if name == "" {
		return config, "", adapter.ConfigError("no model is named", "Write "+prefix+"/NAME.")
	}
	return config, name, nil
}

func (c Config) openAI() openai.Config {
	return openai.Config{Family: c.Family, BaseURL: c.BaseURL, APIKey: c.APIKey, AllowHTTP: c.AllowHTTP, NoStream: c.NoStream,
		Window: c.Window, Price: c.Price, Header: c.Header, Extra: c.Extra, HTTPClient: c.HTTPClient}
}

func (c Config) gemini() gemini.Config {
	return gemini.Config{Family: c.Family, BaseURL: c.BaseURL, APIKey: c.APIKey, AllowHTTP: c.AllowHTTP, NoStream: c.NoStream,
		Window: c.Window, Price: c.Price, Header: c.Header, Extra: c.Extra, HTTPClient: c.HTTPClient}
}

func (c Config) ollama() ollama.Config {
	return ollama.Config{Family: c.Family, BaseURL: c.BaseURL, APIKey: c.APIKey, AllowHTTP: c.AllowHTTP, NoStream: c.NoStream,
		Window: c.Window, Price: c.Price, Header: c.Header, Extra: c.Extra, HTTPClient: c.HTTPClient}
}

func (c Config) bedrock() bedrock.Config {
	return bedrock.Config{Family: c.Family, BaseURL: c.BaseURL, APIKey: c.APIKey, NoCache: c.NoCache, AllowHTTP: c.AllowHTTP, NoStream: c.NoStream,
		Window: c.Window, Price: c.Price, Header: c.Header, Extra: c.Extra, HTTPClient: c.HTTPClient}
}

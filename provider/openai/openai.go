// Package openai reaches OpenAI's models through the Responses API, and any server that speaks Chat
// Completions: vLLM, llama.cpp, DeepSeek, Groq, Mistral, OpenRouter, xAI, Azure and others.
//
//	model := openai.Model("gpt-5.4-mini")
//	local := openai.Config{BaseURL: "http://127.0.0.1:8000/v1"}.Chat("my-model")
//
// Creating a model never fails and makes no request. A problem such as a missing key is reported by
// the model's first call, as an [llm.ErrConfig].
package openai

import (
	"cmp"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/family"
)

const defaultBaseURL = "https://api.openai.com/v1"

// Config says how to reach a server. The zero value reaches OpenAI.
type Config struct {
	// BaseURL is the API's address, which usually ends in /v1. The default is OPENAI_BASE_URL, or
	// else OpenAI's own.
	BaseURL string
	// APIKey defaults to the environment variable of the service at BaseURL, such as OPENAI_API_KEY
	// or GROQ_API_KEY. No other server is sent a key from the environment.
	APIKey string
	// Provider names the server in [llm.Info] and in errors, in place of the default.
	Provider string
	// AllowHTTP allows a key to be sent over unencrypted HTTP to another machine.
	AllowHTTP bool
	// Family is the model's standard name, such as "gpt-6.1-terra". Set it when the model is served
	// under another name. It selects the model's request rules, window and price.
	Family string
	// NoStream requests each reply in one piece instead of as a stream.
	NoStream bool
	// Window, if set, replaces the built-in size of the model's context window, in tokens.
	Window int
	// Price, if set, replaces the model's built-in price.
	Price *llm.Price
	// Header is added to every request.
	Header http.Header
	// Extra sets fields in the JSON body of every request. Each key is a dotted path, and a nil
	// value removes that field.
	Extra map[string]any
	// HTTPClient, if set, replaces the HTTP client that all models share by default.
	HTTPClient *http.Client
}

// Model returns an OpenAI model on the Responses API, which keeps a model's reasoning
// between turns. An empty name means OPENAI_MODEL.
func Model(name string) llm.Model { return Config{}.Model(name) }

// Model returns a model on the Responses API. It asks the server to store nothing.
func (c Config) Model(name string) llm.Model {
	model, host := c.model("openai", name)
	if !host.openAI && model.Fault == nil {
		model.Advice[llm.ErrNotFound] = "Check the model's name and the base URL. For a server without the Responses API, write openai-chat/" + model.About.Name + "."
	}
	rules := model.Family
	model.API, model.Path = &responses{family: rules, name: model.About.Name, stream: !c.NoStream}, "responses"
	model.Offers = llm.ProviderTools{WebSearch: true, WebFetch: true, CodeExecution: true}
	model.LoadsTools = rules.Maker == family.GPT && rules.Has(family.LoadsTools)
	model.About.Schema = !rules.Has(family.NoSchema)
	model.About.SchemaWithTools = model.About.Schema && (rules.Maker == family.GPT || host.openAI)
	return model
}

// Embedder returns an OpenAI embedding model, such as "text-embedding-3-small".
func Embedder(name string) llm.Embedder { return Config{}.Embedder(name) }

// Embedder returns an embedding model.
func (c Config) Embedder(name string) llm.Embedder {
	endpoint, _ := c.endpoint("openai")
	return &adapter.Embedder{
		// 32 texts of the greatest length stay below OpenAI's limit on the tokens of a request.
		Endpoint: endpoint, Path: "embeddings", Batch: 32, Extra: c.Extra,
		Request: func(texts []string) any { return map[string]any{"model": name, "input": texts} },
		Vectors: func(body gjson.Result) []gjson.Result {
			items := body.Get("data").Array()
			slices.SortStableFunc(items, func(a, b gjson.Result) int { return adapter.Count(a, "index") - adapter.Count(b, "index") })
			for i, item := range items {
				items[i] = item.Get("embedding")
			}
			return items
		},
	}
}

// Chat returns an OpenAI model on the Chat Completions API. An empty name means OPENAI_MODEL.
func Chat(name string) llm.Model { return Config{}.Chat(name) }

// Chat returns a model on the Chat Completions API. An empty name means OPENAI_MODEL.
func (c Config) Chat(name string) llm.Model {
	model, host := c.model("openai-chat", name)
	api := newChat(model.About, model.Family, host)
	model.API, model.Path = api, "chat/completions"
	model.About.Schema = !model.Family.Has(family.NoSchema) && host.name != "groq" // few of Groq's models take one
	// Elsewhere a schema becomes a grammar, which leaves the model no way to call a tool.
	model.About.SchemaWithTools = model.About.Schema && host.openAI
	api.holdsSchema = model.About.Schema
	if api.mistral {
		model.LegalID = adapter.ShortID
	}
	return model
}

func (c Config) model(api, name string) (*adapter.Model, service) {
	endpoint, host := c.endpoint(api)
	if name = cmp.Or(name, os.Getenv("OPENAI_MODEL")); name == "" {
		endpoint.Fail("no model is named", "Name one, such as "+endpoint.Provider+"/gpt-5.4-mini, or set OPENAI_MODEL.")
	}
	model := &adapter.Model{Endpoint: endpoint, Extra: c.Extra,
		About: llm.Info{Provider: endpoint.Provider, Name: name, Window: c.Window, Price: c.Price, NoStream: c.NoStream}}
	seller := strings.TrimSuffix(host.name, "-chat")
	switch {
	case host.name == "azure":
		model.Identify(host.name, c.Family, "azure", "openai")
	case c.Provider != "":
		model.Identify(host.name, c.Family, c.Provider)
	case host.name == "" && !strings.Contains(cmp.Or(c.Family, name), "gpt-oss"): // open weights cost what their host asks
		model.Identify(host.name, c.Family, "openai")
	default:
		model.Identify(host.name, c.Family, seller)
	}
	return model, host
}

func (c Config) endpoint(api string) (adapter.Endpoint, service) {
	e := adapter.Endpoint{Provider: cmp.Or(c.Provider, api)}
	envURL := os.Getenv("OPENAI_BASE_URL")
	if !e.SetURL(cmp.Or(c.BaseURL, envURL, defaultBaseURL)) {
		return e, service{}
	}
	host := cmp.Or(serviceAt(e.URL.Hostname()), serviceBehindProxy(c.Provider))
	e.Provider = cmp.Or(c.Provider, host.name, api)
	key, variable := c.APIKey, host.keyVariable
	if key == "" && variable != "" {
		key = os.Getenv(variable)
	}
	header := http.Header{}
	if c.Provider == "" && e.At(envURL) || e.At(defaultBaseURL) {
		key, variable = cmp.Or(key, os.Getenv("OPENAI_API_KEY")), cmp.Or(variable, "OPENAI_API_KEY")
		header = headerFromEnvironment()
	}
	header = adapter.MergeHeaders(header, c.Header)
	key = strings.TrimSpace(key)
	e.Protect(key, header, c.AllowHTTP)
	if key == "" && host.keyVariable != "" && len(e.Secrets) == 0 && c.HTTPClient == nil {
		e.Fail("there is no API key", "Set "+variable+" in the environment or in a .env file.")
	}
	e.Advice = map[llm.ErrorKind]string{llm.ErrAuth: "Check the key in " + variable + ", and that it may use this model."}
	if variable == "" || c.APIKey != "" {
		e.Advice[llm.ErrAuth] = "Name the variable with this server's key in api_key_env (APIKey in Go). OPENAI_API_KEY goes only to OpenAI and to OPENAI_BASE_URL."
	}
	signIn := adapter.KeyHeader("Authorization", "Bearer ", key)
	if host.name == "azure" {
		signIn = adapter.KeyHeader("Api-Key", "", key)
	}
	header = adapter.MergeHeaders(http.Header{"Accept": {"application/json"}}, signIn, header)
	e.Send = adapter.Post(e.URL, header, adapter.Client(c.HTTPClient).Do)
	return e, host
}

// headerFromEnvironment reads the variables that OpenAI's own clients do.
func headerFromEnvironment() http.Header {
	header := http.Header{}
	for name, variable := range map[string]string{"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"} {
		if value := os.Getenv(variable); value != "" {
			header.Set(name, value)
		}
	}
	return adapter.MergeHeaders(header, adapter.CustomHeaders("OPENAI_CUSTOM_HEADERS"))
}

// Package gemini reaches Google's Gemini models, with an API key or on Vertex AI.
//
//	model := gemini.Model("gemini-3.8-flash")
//
// Creating a model never fails and makes no request. A problem such as a missing key is reported by
// the model's first call, as an [llm.ErrConfig].
package gemini

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/family"
)

const (
	defaultBaseURL = "https://generativelanguage.googleapis.com"
	defaultModel   = "gemini-3.8-flash"
)

// Config says how to reach the API. The zero value reads the environment.
type Config struct {
	// BaseURL is the API's address, without an API version. The default is GOOGLE_GEMINI_BASE_URL,
	// or else Google's own.
	BaseURL string
	// APIKey defaults to GOOGLE_API_KEY or GEMINI_API_KEY, which are sent only to the default base
	// URL and to this machine.
	APIKey string
	// Project, if set, selects Vertex AI with Application Default Credentials. Setting both
	// GOOGLE_GENAI_USE_VERTEXAI and GOOGLE_CLOUD_PROJECT does the same. Location is the Vertex AI
	// region. Its default is GOOGLE_CLOUD_LOCATION, or else "global".
	Project, Location string
	// AllowHTTP allows a key to be sent over unencrypted HTTP to another machine.
	AllowHTTP bool
	// Family is the model's standard name, such as "gemini-3.8-flash". Set it when the model is
	// served under another name. It selects the model's request rules, window and price.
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

// Model returns the named Gemini model, configured from the environment. If name is empty, it uses
// GEMINI_MODEL, or else a current Flash model.
func Model(name string) llm.Model { return Config{}.Model(name) }

// Model returns the named Gemini model. If name is empty, it uses GEMINI_MODEL, or else a current
// Flash model.
func (c Config) Model(name string) llm.Model {
	name = strings.TrimPrefix(cmp.Or(name, os.Getenv("GEMINI_MODEL"), defaultModel), "models/")
	method := ":streamGenerateContent?alt=sse"
	if c.NoStream {
		method = ":generateContent"
	}
	model := &adapter.Model{
		Endpoint: c.endpoint(), Path: "models/" + url.PathEscape(name) + method, Extra: c.Extra,
		About:  llm.Info{Provider: "gemini", Name: name, Window: c.Window, Price: c.Price, NoStream: c.NoStream},
		Offers: llm.ProviderTools{WebSearch: true, WebFetch: true, CodeExecution: true},
	}
	model.Identify("gemini", c.Family, "gemini")
	api := &generateContent{family: model.Family, vertex: c.project() != ""}
	model.About.Schema, model.About.SchemaWithTools = model.Family.Maker == family.Gemini, api.mixesTools()
	model.API = api
	return model
}

// Embedder returns an embedding model, such as "gemini-embedding-001".
func Embedder(name string) llm.Embedder { return Config{}.Embedder(name) }

// Embedder returns an embedding model.
func (c Config) Embedder(name string) llm.Embedder {
	type object = map[string]any
	name = strings.TrimPrefix(name, "models/")
	e := &adapter.Embedder{Endpoint: c.endpoint(), Path: "models/" + url.PathEscape(name), Extra: c.Extra}
	if c.project() != "" {
		e.Path, e.Batch = e.Path+":predict", 1
		e.Request = func(texts []string) any { return object{"instances": []object{{"content": texts[0]}}} }
		e.Vectors = func(body gjson.Result) []gjson.Result { return body.Get("predictions.#.embeddings.values").Array() }
		return e
	}
	e.Path, e.Batch = e.Path+":batchEmbedContents", 100
	e.Request = func(texts []string) any {
		requests := make([]object, len(texts))
		for i, text := range texts {
			requests[i] = object{"model": "models/" + name, "content": object{"parts": []object{{"text": text}}}}
		}
		return object{"requests": requests}
	}
	e.Vectors = func(body gjson.Result) []gjson.Result { return body.Get("embeddings.#.values").Array() }
	return e
}

func (c Config) endpoint() adapter.Endpoint {
	if c.project() != "" {
		return c.vertexEndpoint()
	}
	e := adapter.Endpoint{Provider: "gemini", Advice: map[llm.ErrorKind]string{
		llm.ErrAuth: "Check GOOGLE_API_KEY or GEMINI_API_KEY. A server at another base URL needs its own key: name its variable in api_key_env (APIKey in Go).",
	}}
	envURL := os.Getenv("GOOGLE_GEMINI_BASE_URL")
	if !e.SetURL(cmp.Or(c.BaseURL, envURL, defaultBaseURL)) {
		return e
	}
	key := c.APIKey
	if e.At(defaultBaseURL) || e.At(envURL) || e.Loopback() {
		key = cmp.Or(key, os.Getenv("GOOGLE_API_KEY"), os.Getenv("GEMINI_API_KEY"))
	}
	key = strings.TrimSpace(key)
	e.Protect(key, c.Header, c.AllowHTTP)
	if e.At(defaultBaseURL) && len(e.Secrets) == 0 && c.HTTPClient == nil {
		e.Fail("there is no API key", "Set GOOGLE_API_KEY or GEMINI_API_KEY in the environment or in a .env file.")
	}
	header := adapter.MergeHeaders(c.Header, adapter.KeyHeader("X-Goog-Api-Key", "", key))
	e.Send = adapter.Post(e.URL.JoinPath(apiVersion("v1beta")), header, adapter.Client(c.HTTPClient).Do)
	return e
}

// apiVersion returns the version in GOOGLE_GENAI_API_VERSION, or else the API's beta version.
func apiVersion(beta string) string {
	if version := os.Getenv("GOOGLE_GENAI_API_VERSION"); version != "" && version != "beta" {
		return version
	}
	return beta
}

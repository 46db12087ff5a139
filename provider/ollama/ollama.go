// Package ollama reaches an Ollama server through its own API, which, unlike its OpenAI-compatible
// one, can set the context size.
//
//	model := ollama.Model("qwen3")
//
// Creating a model never fails and makes no request. A problem such as a missing name is reported
// by the model's first call, as an [llm.ErrConfig].
package ollama

import (
	"cmp"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/family"
)

const (
	defaultPort   = "11434"
	cloudURL      = "https://ollama.com"
	defaultWindow = 16384
)

// Config says how to reach a server. The zero value reads the environment.
type Config struct {
	// BaseURL defaults to OLLAMA_BASE_URL, OLLAMA_HOST, or port 11434 of this machine.
	BaseURL string
	// APIKey defaults to OLLAMA_API_KEY, which is sent only to ollama.com.
	APIKey string
	// AllowHTTP allows a key to be sent over unencrypted HTTP to another machine.
	AllowHTTP bool
	// Family is the model's standard name, such as "gpt-oss". Set it when the model is served under
	// another name. It selects the model's request rules.
	Family string
	// NoStream requests each reply in one piece instead of as a stream.
	NoStream bool
	// Window is the context size to ask for, which decides the server's use of
	// memory. The default is OLLAMA_CONTEXT_LENGTH, or 16,384 tokens.
	Window int
	// Price defaults to zero for a model on this machine, and is otherwise unknown.
	Price *llm.Price
	// Header is added to every request.
	Header http.Header
	// Extra sets fields in the JSON body of every request. Each key is a dotted path, and a nil
	// value removes that field.
	Extra map[string]any
	// HTTPClient, if set, replaces the HTTP client that all models share by default.
	HTTPClient *http.Client
}

// Model returns a model that the server has pulled. An empty name means OLLAMA_MODEL.
func Model(name string) llm.Model { return Config{}.Model(name) }

// Model returns a model that the server has pulled. An empty name means OLLAMA_MODEL.
func (c Config) Model(name string) llm.Model {
	name = cmp.Or(name, os.Getenv("OLLAMA_MODEL"))
	e := c.endpoint(name)
	envWindow, _ := strconv.Atoi(os.Getenv("OLLAMA_CONTEXT_LENGTH"))
	cloud := e.URL == nil || e.At(cloudURL) || strings.HasSuffix(name, "cloud")
	info := llm.Info{Provider: "ollama", Name: name, Window: cmp.Or(c.Window, max(0, envWindow), defaultWindow),
		Price: c.Price, NoStream: c.NoStream, Schema: !cloud}
	if info.Price == nil && !cloud && e.Loopback() {
		info.Price = &llm.Price{}
	}
	model := &adapter.Model{Endpoint: e, About: info, Path: "api/chat", Extra: c.Extra, ForcesInWords: true}
	model.Identify("ollama", c.Family)
	model.API = &chat{info: info, levels: model.Family.Maker == family.Other && model.Family.Efforts != ""}
	return model
}

// Embedder returns an embedding model that the server has pulled.
func Embedder(name string) llm.Embedder { return Config{}.Embedder(name) }

// Embedder returns an embedding model that the server has pulled. A text that is
// too long for it is an error, and is not cut.
func (c Config) Embedder(name string) llm.Embedder {
	return &adapter.Embedder{
		Endpoint: c.endpoint(name), Path: "api/embed", Batch: 64, Extra: c.Extra,
		Request: func(texts []string) any { return map[string]any{"model": name, "input": texts, "truncate": false} },
		Vectors: func(body gjson.Result) []gjson.Result { return body.Get("embeddings").Array() },
	}
}

func (c Config) endpoint(model string) adapter.Endpoint {
	e := adapter.Endpoint{Provider: "ollama", Advice: map[llm.ErrorKind]string{
		llm.ErrNotFound:        "Run: ollama pull " + model,
		llm.ErrConnection:      "Start the server with ollama serve, or set OLLAMA_BASE_URL to its address.",
		llm.ErrContextOverflow: "Raise window (Window in Go) if the model and the memory allow, or shorten the input.",
	}}
	if model == "" {
		e.Fail("no model is named", "Write ollama/NAME with a name from ollama list, or set OLLAMA_MODEL.")
	}
	if !e.SetURL(address(cmp.Or(c.BaseURL, os.Getenv("OLLAMA_BASE_URL"), os.Getenv("OLLAMA_HOST")))) {
		return e
	}
	key := c.APIKey
	if e.At(cloudURL) {
		key = cmp.Or(key, os.Getenv("OLLAMA_API_KEY"))
	}
	key = strings.TrimSpace(key)
	e.Protect(key, c.Header, c.AllowHTTP)
	header := adapter.MergeHeaders(c.Header, adapter.KeyHeader("Authorization", "Bearer ", key))
	e.Send = adapter.Post(e.URL, header, adapter.Client(c.HTTPClient).Do)
	return e
}

// address completes the short forms that OLLAMA_HOST takes, and drops the endings
// that people copy from other clients' settings.
func address(given string) string {
	given = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(given), "/"), "/v1"), "/api")
	if strings.Contains(given, "://") {
		return strings.Replace(given, "://0.0.0.0", "://127.0.0.1", 1)
	}
	host, port, err := net.SplitHostPort(given)
	if err != nil {
		host, port = strings.Trim(given, "[]"), defaultPort
	}
	if host == "" || host == "0.0.0.0" || host == "::" { // where the server listens, not where it is
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

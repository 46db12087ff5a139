// Package provider picks a model by its name, so that changing the name is all it takes to change
// provider.
//
//	provider.Model("claude-sonnet-5-5")
//	provider.Model("ollama/qwen3")
//
// Importing this package links every provider's adapter. For a smaller binary, import only the
// package of the provider that you use, such as provider/anthropic.
package provider

import (
	"context"
	"io"
	"iter"
	"net/http"

	"github.com/synth/synth/llm"
)

// Config names a model and says how to reach it. Every field is optional.
type Config struct {
	// Model is "provider/name", a well-known bare name such as "gpt-5.4-mini", or any name if
	// BaseURL is set. Three names are special. "auto", the default, picks the first usable provider
	// in Priority. "test" is a stand-in that needs no key. "direct" uses no model, and calls the
	// tool that the input names.
	Model string
	// Family is the model's standard name, such as "claude-sonnet-5-5". Set it when Model is an
	// ARN, a deployment or an alias. It selects the model's request rules, context window and
	// price.
	Family string
	// Priority lists the providers that "auto" tries. The default is the
	// comma-separated SYNTH_PROVIDERS, or anthropic, bedrock, openai, gemini, vllm, ollama.
	Priority []string
	// BaseURL is the server's address, in the form that the provider's own SDK takes.
	BaseURL string
	// APIKey replaces the key from the provider's usual environment variable.
	APIKey string
	// AllowHTTP allows a key to be sent over unencrypted HTTP to another machine.
	AllowHTTP bool
	// NoStream requests each reply in one piece instead of as a stream.
	NoStream bool
	// NoCache turns prompt caching off, for providers where a request has to ask for it.
	NoCache bool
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
	// Progress receives a line for each stage of a local/ model's download and start.
	Progress io.Writer
}

// Model returns the model with the given name; [Config.Model] lists the forms of a name. It never
// fails. A problem such as a missing key is reported by the model's first call, as an
// [llm.ErrConfig].
func Model(name string) llm.Model { return Config{Model: name}.pick() }

// New returns the model that c describes, or an [llm.ErrConfig] that says what is missing. It calls
// no model. A model whose name begins with "local/" implements [io.Closer]; close it to stop its
// server.
func New(c Config) (llm.Model, error) { return checked(c.pick()) }

// Embedder returns the embedding model of that name, such as "text-embedding-3-small"
// or "ollama/nomic-embed-text". Like [Model], it never fails.
func Embedder(name string) llm.Embedder { return Config{Model: name}.pickEmbedder() }

// NewEmbedder is like [New], but returns an embedding model. The model must be named. There is no
// "auto", because vectors from different models cannot be compared.
func NewEmbedder(c Config) (llm.Embedder, error) { return checked(c.pickEmbedder()) }

func checked[T any](model T) (none T, _ error) {
	if configured, ok := any(model).(interface{ Ready() error }); ok {
		if err := configured.Ready(); err != nil {
			return none, err
		}
	}
	return model, nil
}

// direct stands for no model at all: an agent that has it runs the tool that its input names.
type direct struct{}

func (direct) Info() llm.Info { return llm.Info{Provider: "direct", Price: &llm.Price{}} }

func (direct) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		yield(llm.Chunk{}, &llm.Error{Kind: llm.ErrConfig, Provider: "direct", Message: "there is no model to ask",
			Suggestion: `Name a model, or give the agent an input such as {"tool": "name", "input": {}}.`})
	}
}

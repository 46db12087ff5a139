// Package provider picks a model by its name, so that changing the name is all
// it takes to change provider.
//
//	provider.Model("claude-sonnet-5-5")
//	provider.Model("ollama/qwen3")
//
// It links every adapter. A program that needs only one can import that
// adapter's package instead, and stay smaller.
package provider

import (
	"context"
	"io"
	"iter"
	"net/http"

	"github.com/synth/synth/llm"
)

// Config names a model and says how to reach it. All of it is optional.
type Config struct {
	// Model is "provider/name", a well-known bare name such as "gpt-5.4-mini",
	// any name if BaseURL is set, "direct", "test", or "auto", which is the default.
	Model string
	// Family is the maker's name for the model, such as "claude-sonnet-5-5", where Model
	// is an ARN, a deployment or an alias. It selects the model's rules, window and price.
	Family string
	// Priority lists the providers that "auto" tries. The default is the
	// comma-separated SYNTH_PROVIDERS, or anthropic, bedrock, openai, gemini, vllm, ollama.
	Priority []string
	// BaseURL is the server's address, as the provider's own SDK reads it.
	BaseURL string
	// APIKey replaces the key from the provider's usual variable.
	APIKey string
	// AllowHTTP lets a key travel unencrypted to another machine.
	AllowHTTP bool
	// NoStream asks for whole replies.
	NoStream bool
	// NoCache turns prompt caching off, where it must be asked for.
	NoCache bool
	// Window and Price replace what the built-in table says of the model.
	Window int
	Price  *llm.Price
	// Header is added to every request, and Extra to its body, by dotted path.
	// A nil value in Extra removes that field.
	Header http.Header
	Extra  map[string]any
	// HTTPClient replaces the shared client.
	HTTPClient *http.Client
	// Progress receives a line for each stage of a local/ model's download and start.
	Progress io.Writer
}

// Model returns the model of that name: see [Config.Model]. It never fails. A fault
// such as a missing key comes from the model's first call, as an [llm.ErrConfig].
func Model(name string) llm.Model { return Config{Model: name}.pick() }

// New returns the model that c describes, or an [llm.ErrConfig] that says what is
// missing. It calls no model. A local/ model is an [io.Closer], which stops its server.
func New(c Config) (llm.Model, error) { return checked(c.pick()) }

// Embedder returns the embedding model of that name, such as "text-embedding-3-small"
// or "ollama/nomic-embed-text". Like [Model], it never fails.
func Embedder(name string) llm.Embedder { return Config{Model: name}.pickEmbedder() }

// NewEmbedder is [New] for an embedding model, which must be named: vectors of
// different models cannot be compared, so there is no "auto".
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

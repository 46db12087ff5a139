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
	"cmp"
	"context"
	"iter"
	"net/http"
	"os"
	"strings"

	"github.com/synth/synth/internal/adapter"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/openai"
)

// Config names a model and says how to reach it. All of it is optional.
type Config struct {
	// Model is "provider/name", a well-known bare name such as "gpt-5.4-mini",
	// any name if BaseURL is set, "direct", "test", or "auto", which is the default.
	Model string
	// BaseURL is the server's address, as the provider's own SDK reads it.
	BaseURL string
	// APIKey replaces the key from the provider's usual variable.
	APIKey string
	// AllowHTTP lets a key travel unencrypted to another machine.
	AllowHTTP bool
	// NoStream asks for whole replies.
	NoStream bool
	// Window and Price replace what the built-in table says of the model.
	Window int
	Price  *llm.Price
	// Header is added to every request, and Extra to its body, by dotted path.
	Header http.Header
	Extra  map[string]any
	// HTTPClient replaces the shared client.
	HTTPClient *http.Client
}

// Model returns the model of that name: see [Config.Model]. It never fails. A fault
// such as a missing key comes from the model's first call, as an [llm.ErrConfig].
func Model(name string) llm.Model { return Config{Model: name}.pick() }

// New returns the model that c describes, or an [llm.ErrConfig] that says what is
// missing. It calls no model.
func New(c Config) (llm.Model, error) {
	model := c.pick()
	if checked, ok := model.(interface{ Err() error }); ok && checked.Err() != nil {
		return nil, checked.Err()
	}
	return model, nil
}

func (c Config) pick() llm.Model {
	if c.Model == "direct" {
		return direct{}
	}
	prefix, name, _ := strings.Cut(c.Model, "/")
	switch prefix {
	case "openai-chat":
		return c.openAI().Chat(name)
	case "vllm":
		config := c.openAI()
		config.Provider = "vllm"
		config.BaseURL = cmp.Or(c.BaseURL, os.Getenv("VLLM_BASE_URL"), "http://127.0.0.1:8000/v1")
		config.APIKey = cmp.Or(c.APIKey, os.Getenv("VLLM_API_KEY"))
		return config.Chat(cmp.Or(name, os.Getenv("VLLM_MODEL")))
	}
	if c.BaseURL != "" {
		return c.openAI().Chat(c.Model)
	}
	model := &adapter.Model{About: llm.Info{Provider: prefix, Name: name}}
	model.Fail("no provider is known for the model "+c.Model, "Write it as provider/name, or give a base URL.")
	return model
}

func (c Config) openAI() openai.Config {
	return openai.Config{BaseURL: c.BaseURL, APIKey: c.APIKey, AllowHTTP: c.AllowHTTP, NoStream: c.NoStream,
		Window: c.Window, Price: c.Price, Header: c.Header, Extra: c.Extra, HTTPClient: c.HTTPClient}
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

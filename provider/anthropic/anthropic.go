// Package anthropic reaches Claude through Anthropic's Messages API.
//
//	model := anthropic.Model("claude-sonnet-5-5")
//
// Creating a model never fails and makes no request. A problem such as a missing key is reported by
// the model's first call, as an [llm.ErrConfig].
package anthropic

import (
	"cmp"
	"net/http"
	"os"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/claude"
	"github.com/synth/synth/provider/internal/family"
)

const (
	defaultBaseURL = "https://api.anthropic.com"
	defaultModel   = "claude-sonnet-5-5"
)

// Config says how to reach the API. The zero value reads the environment.
type Config struct {
	// BaseURL is the API's address, without /v1. The default is ANTHROPIC_BASE_URL, or else
	// Anthropic's own.
	BaseURL string
	// APIKey defaults to ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, ANTHROPIC_PROFILE or workload
	// identity. Credentials from the environment are sent only to the default base URL and to this
	// machine.
	APIKey string
	// NoCache turns prompt caching off.
	NoCache bool
	// AllowHTTP allows a key to be sent over unencrypted HTTP to another machine.
	AllowHTTP bool
	// Family is the model's standard name, such as "claude-sonnet-5-5". Set it when the model is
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

// Model returns the named Claude model, configured from the environment. If name is empty, it uses
// ANTHROPIC_MODEL, or else a current Sonnet model.
func Model(name string) llm.Model { return Config{}.Model(name) }

// Model returns the named Claude model. If name is empty, it uses ANTHROPIC_MODEL, or else a
// current Sonnet model.
func (c Config) Model(name string) llm.Model {
	name = cmp.Or(name, os.Getenv("ANTHROPIC_MODEL"), defaultModel)
	model := &adapter.Model{
		Endpoint: c.endpoint(), Path: "v1/messages", Extra: c.Extra,
		About:  llm.Info{Provider: "anthropic", Name: name, Window: c.Window, Price: c.Price, NoStream: c.NoStream},
		Offers: llm.ProviderTools{WebSearch: true, WebFetch: true, CodeExecution: true},
	}
	model.Identify("anthropic", c.Family, "anthropic")
	model.About.Schema = claude.HoldsSchema(model.Family)
	model.About.SchemaWithTools = model.About.Schema
	model.LoadsTools = model.Family.Has(family.LoadsTools)
	model.ForcesInWords = model.Family.Has(family.NeverForced)
	model.API = &messages{family: model.Family, name: name, stream: !c.NoStream, cache: !c.NoCache}
	return model
}

// Package anthropic reaches Claude through Anthropic's Messages API.
//
//	model := anthropic.Model("claude-sonnet-5-5")
//
// Making a model never fails and makes no request. A fault such as a missing key
// comes from its first call, as an [llm.ErrConfig].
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
	// BaseURL has no /v1. The default is ANTHROPIC_BASE_URL, or Anthropic's.
	BaseURL string
	// APIKey defaults to ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, ANTHROPIC_PROFILE or
	// workload identity. Those go only to the default base URL and to this machine.
	APIKey string
	// NoCache turns prompt caching off.
	NoCache bool
	// AllowHTTP lets a key travel unencrypted to another machine.
	AllowHTTP bool
	// Family is the maker's name for the model, such as "claude-sonnet-5-5", where the
	// model's own name does not show it. It selects the model's rules, window and price.
	Family string
	// NoStream asks for whole replies.
	NoStream bool
	// Window and Price replace what the built-in table says of the model.
	Window int
	Price  *llm.Price
	// Header is added to every request, and Extra to its body, by dotted path.
	// A nil value in Extra removes that field.
	Header http.Header
	Extra  map[string]any
	// HTTPClient replaces the shared client.
	HTTPClient *http.Client
}

// Model returns a model. An empty name means ANTHROPIC_MODEL, or a current Sonnet.
func Model(name string) llm.Model { return Config{}.Model(name) }

// Model returns a model. An empty name means ANTHROPIC_MODEL, or a current Sonnet.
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

// Package anthropic reaches Claude through Anthropic's Messages API.
//
//	model := anthropic.Model("claude-sonnet-5-5")
//
// Making a model never fails and makes no request. A fault such as a missing key
// comes from its first call, as an [llm.ErrConfig].
package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/catalog"
	"github.com/synth/synth/provider/internal/claude"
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

// Model returns a model. An empty name means ANTHROPIC_MODEL, or a current Sonnet.
func Model(name string) llm.Model { return Config{}.Model(name) }

// Model returns a model. An empty name means ANTHROPIC_MODEL, or a current Sonnet.
func (c Config) Model(name string) llm.Model {
	name = cmp.Or(name, os.Getenv("ANTHROPIC_MODEL"), defaultModel)
	model := claude.Named(name)
	info := llm.Info{Provider: "anthropic", Name: name, Window: c.Window, Price: c.Price, NoStream: c.NoStream,
		Schema: model.HoldsSchema(), SchemaWithTools: model.HoldsSchema()}
	catalog.Fill(&info, "anthropic")
	api := &messages{model: model, name: name, origin: info.String(), stream: !c.NoStream, cache: !c.NoCache}
	return &adapter.Model{Endpoint: c.endpoint(), About: info, API: api, Path: "v1/messages", Extra: c.Extra}
}

func (c Config) endpoint() adapter.Endpoint {
	e := adapter.Endpoint{Provider: "anthropic", Advice: map[llm.ErrorKind]string{
		llm.ErrAuth: "Check ANTHROPIC_API_KEY. A server at another base URL needs its own key: name its variable in api_key_env (APIKey in Go).",
	}}
	envURL := os.Getenv("ANTHROPIC_BASE_URL")
	if !e.SetURL(cmp.Or(c.BaseURL, envURL, defaultBaseURL)) {
		return e
	}
	options := []option.RequestOption{
		option.WithBaseURL(e.URL.String()), option.WithHTTPClient(adapter.Client(c.HTTPClient)),
		option.WithMaxRetries(0), option.WithStreamIdleTimeout(0), option.WithoutOpenTelemetry(),
	}
	key, token, federated := c.APIKey, "", false
	trusted := e.At(defaultBaseURL) || e.At(envURL) || e.Loopback()
	if !trusted {
		options = append(options, option.WithoutEnvironmentDefaults())
	} else if key == "" {
		key, token = os.Getenv("ANTHROPIC_API_KEY"), os.Getenv("ANTHROPIC_AUTH_TOKEN")
		federated = os.Getenv("ANTHROPIC_PROFILE") != "" || os.Getenv("ANTHROPIC_FEDERATION_RULE_ID") != ""
	}
	key, token = strings.TrimSpace(key), strings.TrimSpace(token)
	e.Protect(cmp.Or(key, token), c.Header, c.AllowHTTP)
	switch {
	case key != "":
		options = append(options, option.WithAPIKey(key))
	case token != "":
		options = append(options, option.WithAuthToken(token))
	case federated: // the SDK's own chain finds and refreshes the token
		e.RequireTLS(c.AllowHTTP)
	case e.At(defaultBaseURL) && len(e.Secrets) == 0 && c.HTTPClient == nil:
		e.Fail("there is no API key", "Set ANTHROPIC_API_KEY in the environment or in a .env file.")
	default:
		options = append(options, option.WithoutEnvironmentDefaults())
	}
	for name, values := range c.Header {
		options = append(options, option.WithHeader(name, strings.Join(values, ", ")))
	}
	client := &sdk.Client{Options: slices.Clip(sdk.NewClient(options...).Options)}
	e.Send = func(ctx context.Context, path string, body []byte) (*http.Response, error) {
		var resp *http.Response
		err := client.Post(ctx, path, body, &resp)
		return adapter.AnyStatus(resp, err)
	}
	return e
}

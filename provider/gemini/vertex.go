package gemini

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	"google.golang.org/genai"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

// project returns the Vertex AI project, or "" for the API that takes a key.
func (c Config) project() string {
	vertex, _ := strconv.ParseBool(cmp.Or(os.Getenv("GOOGLE_GENAI_USE_ENTERPRISE"), os.Getenv("GOOGLE_GENAI_USE_VERTEXAI")))
	if c.Project == "" && c.APIKey == "" && vertex {
		return os.Getenv("GOOGLE_CLOUD_PROJECT")
	}
	return c.Project
}

func (c Config) vertexEndpoint() adapter.Endpoint {
	const cure = "Run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS."
	e := adapter.Endpoint{Provider: "gemini", Advice: map[llm.ErrorKind]string{llm.ErrAuth: cure, llm.ErrConfig: cure}}
	baseURL := cmp.Or(c.BaseURL, os.Getenv("GOOGLE_VERTEX_BASE_URL"))
	if baseURL != "" && e.SetURL(baseURL) {
		e.Protect("", c.Header, c.AllowHTTP)
		e.RequireTLS(c.AllowHTTP)
	}
	client := adapter.Client(c.HTTPClient)
	location := cmp.Or(c.Location, os.Getenv("GOOGLE_CLOUD_LOCATION"), os.Getenv("GOOGLE_CLOUD_REGION"), "global")
	config := &genai.ClientConfig{Backend: genai.BackendVertexAI, Project: c.project(), Location: location,
		HTTPOptions: genai.HTTPOptions{BaseURL: baseURL}}

	// Finding credentials may ask the network, so it waits for the first call.
	resolve := sync.OnceValues(func() (*url.URL, error) {
		if err := config.UseDefaultCredentials(); err != nil {
			return nil, adapter.ConfigError(err.Error(), "")
		}
		config.HTTPClient = client.Client
		sdk, err := genai.NewClient(context.Background(), config)
		if err != nil {
			message, _, _ := strings.Cut(err.Error(), "ClientConfig:") // what follows holds credentials
			return nil, adapter.ConfigError(message, "")
		}
		options := sdk.ClientConfig().HTTPOptions
		base, err := url.Parse(options.BaseURL)
		if err != nil {
			return nil, adapter.ConfigError(err.Error(), "Check the location's name.")
		}
		return base.JoinPath(options.APIVersion, "projects", config.Project, "locations", location, "publishers/google"), nil
	})
	e.Send = func(ctx context.Context, path string, body []byte) (*http.Response, error) {
		base, err := resolve()
		if err != nil {
			return nil, err
		}
		token, err := config.Credentials.Token(ctx)
		if err != nil {
			return nil, &llm.Error{Kind: llm.ErrAuth, Message: "no access token: " + err.Error()}
		}
		req, err := adapter.NewRequest(ctx, base, path, c.Header, body)
		if err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+token.Value)
		return client.Do(req)
	}
	return e
}

package anthropic

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

const apiVersion = "2026-10-21"

func (c Config) endpoint() adapter.Endpoint {
	e := adapter.Endpoint{Provider: "anthropic", Advice: map[llm.ErrorKind]string{
		llm.ErrAuth: "Check ANTHROPIC_API_KEY. A server at another base URL needs its own key: name its variable in api_key_env (APIKey in Go).",
	}}
	envURL := os.Getenv("ANTHROPIC_BASE_URL")
	if !e.SetURL(cmp.Or(c.BaseURL, envURL, defaultBaseURL)) {
		return e
	}
	key, header := c.APIKey, c.Header
	trusted := e.At(defaultBaseURL) || e.At(envURL) || e.Loopback()
	if trusted {
		key = cmp.Or(key, os.Getenv("ANTHROPIC_API_KEY"), os.Getenv("ANTHROPIC_AUTH_TOKEN"))
		header = adapter.MergeHeaders(adapter.CustomHeaders("ANTHROPIC_CUSTOM_HEADERS"), header)
	}
	key = strings.TrimSpace(key)
	e.Protect(key, header, c.AllowHTTP)
	header = adapter.MergeHeaders(
		http.Header{"Accept": {"application/json"}, "Anthropic-Version": {apiVersion}},
		adapter.KeyHeader("Authorization", "Bearer ", key),
		header)

	client := adapter.Client(c.HTTPClient)
	do := client.Do
	switch {
	case key == "" && trusted && cmp.Or(os.Getenv("ANTHROPIC_PROFILE"), os.Getenv("ANTHROPIC_FEDERATION_RULE_ID")) != "":
		e.RequireTLS(c.AllowHTTP)
		do = withTokens(e.URL, client, environmentCredential())
	case e.At(defaultBaseURL) && len(e.Secrets) == 0 && c.HTTPClient == nil:
		e.Fail("there is no API key", "Set ANTHROPIC_API_KEY in the environment or in a .env file.")
	}
	e.Send = adapter.Post(e.URL, header, do)
	return e
}

// environmentCredential returns the SDK's option for ANTHROPIC_PROFILE, or else for workload identity.
func environmentCredential() option.RequestOption {
	if profile := os.Getenv("ANTHROPIC_PROFILE"); profile != "" {
		return option.WithProfile(profile)
	}
	identity := func(context.Context) (string, error) {
		if token := os.Getenv("ANTHROPIC_IDENTITY_TOKEN"); token != "" {
			return token, nil
		}
		return "", errors.New("neither ANTHROPIC_IDENTITY_TOKEN_FILE nor ANTHROPIC_IDENTITY_TOKEN is set")
	}
	if file := os.Getenv("ANTHROPIC_IDENTITY_TOKEN_FILE"); file != "" {
		identity = option.IdentityTokenFile(file)
	}
	return option.WithFederationTokenProvider(identity, option.FederationOptions{
		FederationRuleID: os.Getenv("ANTHROPIC_FEDERATION_RULE_ID"),
		OrganizationID:   os.Getenv("ANTHROPIC_ORGANIZATION_ID"),
		ServiceAccountID: os.Getenv("ANTHROPIC_SERVICE_ACCOUNT_ID"),
		WorkspaceID:      os.Getenv("ANTHROPIC_WORKSPACE_ID"),
	})
}

type doFunc = func(*http.Request) (*http.Response, error)

// withTokens sends requests through the middleware in which Anthropic's SDK fetches,
// caches and refreshes tokens. It applies the SDK's options itself, because the SDK's
// client would link the types of every Anthropic API, some 180,000 lines.
func withTokens(base *url.URL, client adapter.Doer, credential option.RequestOption) doFunc {
	options := []option.RequestOption{option.WithBaseURL(base.String()), option.WithHTTPClient(client), credential}
	return func(req *http.Request) (*http.Response, error) {
		settings := newArgument(credential.Apply)
		settings.Request = req
		if err := settings.Apply(options...); err != nil {
			return nil, signInError(llm.ErrConfig, err)
		}
		sent := false
		do := func(req *http.Request) (*http.Response, error) {
			sent = true
			return client.Do(req)
		}
		for _, middleware := range slices.Backward(settings.Middlewares) {
			next := do
			do = func(req *http.Request) (*http.Response, error) { return middleware(req, next) }
		}
		resp, err := do(req)
		_, unreachable := errors.AsType[*url.Error](err)
		if err != nil && !sent && !unreachable {
			return nil, signInError(llm.ErrAuth, err)
		}
		return resp, err
	}
}

// newArgument returns a new value of the type that f takes, which the SDK does not export.
func newArgument[T any](func(*T) error) *T { return new(T) }

func signInError(kind llm.ErrorKind, err error) error {
	return &llm.Error{Kind: kind, Message: "signing in failed: " + err.Error(),
		Suggestion: "Check ANTHROPIC_PROFILE, or ANTHROPIC_FEDERATION_RULE_ID, ANTHROPIC_ORGANIZATION_ID and ANTHROPIC_IDENTITY_TOKEN_FILE."}
}

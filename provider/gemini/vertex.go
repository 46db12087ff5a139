package gemini

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

// tokenTimeout bounds each request for an access token.
const tokenTimeout = 30 * time.Second

// locationName is strict because a location becomes part of the host that receives the token.
var locationName = regexp.MustCompile(`^[A-Za-z0-9-]+$`)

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
	location := cmp.Or(c.Location, os.Getenv("GOOGLE_CLOUD_LOCATION"), os.Getenv("GOOGLE_CLOUD_REGION"), "global")
	if !locationName.MatchString(location) {
		e.Fail(strconv.Quote(location)+" is not a location", "Set GOOGLE_CLOUD_LOCATION to one such as global or europe-west4.")
		return e
	}
	if !e.SetURL(cmp.Or(c.BaseURL, os.Getenv("GOOGLE_VERTEX_BASE_URL"), vertexURL(location))) {
		return e
	}
	e.Protect("", c.Header, c.AllowHTTP)
	e.RequireTLS(c.AllowHTTP)

	// Finding credentials may ask the network, so it waits for the first call.
	find := sync.OnceValues(func() (*google.Credentials, error) {
		ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: tokenTimeout})
		return google.FindDefaultCredentials(ctx, "https://www.googleapis.com/auth/cloud-platform")
	})
	client := adapter.Client(c.HTTPClient)
	base := e.URL.JoinPath(apiVersion("v1beta1"), "projects", c.project(), "locations", location, "publishers/google")
	e.Send = adapter.Post(base, c.Header, func(req *http.Request) (*http.Response, error) {
		credentials, err := find()
		if err != nil {
			return nil, adapter.ConfigError(err.Error(), "")
		}
		token, err := accessToken(req.Context(), credentials.TokenSource)
		if err != nil {
			return nil, &llm.Error{Kind: llm.ErrAuth, Message: "no access token: " + err.Error()}
		}
		req.Header.Set("Authorization", "Bearer "+token)
		if payer := cmp.Or(os.Getenv("GOOGLE_CLOUD_QUOTA_PROJECT"), gjson.GetBytes(credentials.JSON, "quota_project_id").Str); payer != "" {
			req.Header.Set("X-Goog-User-Project", payer)
		}
		return client.Do(req)
	})
	return e
}

func vertexURL(location string) string {
	switch location {
	case "global":
		return "https://aiplatform.googleapis.com"
	case "us", "eu": // several regions together
		return "https://aiplatform." + location + ".rep.googleapis.com"
	}
	return "https://" + location + "-aiplatform.googleapis.com"
}

// accessToken returns the source's token, and stops waiting for a new one when ctx ends.
func accessToken(ctx context.Context, source oauth2.TokenSource) (string, error) {
	var token *oauth2.Token
	done := make(chan error, 1)
	go func() {
		var err error
		token, err = source.Token()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", err
		}
		return token.AccessToken, nil
	}
}

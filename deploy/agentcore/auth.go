package agentcore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/settings"
)

// A gate verifies tokens. AgentCore has done so too, but the container does not rely on what stands before it.
type gate struct {
	settings.Auth
	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
}

// userOf returns the subject of a request's token, or "" if callers sign in to AWS instead.
func (g *gate) userOf(r *http.Request) (string, error) {
	if g.DiscoveryURL == "" {
		return "", nil
	}
	refuse := func(why string) (string, error) {
		return "", fault.New("auth", "agentcore", "Send a current token as Authorization: Bearer TOKEN.", "%s", why)
	}
	scheme, raw, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return refuse("the request has no token")
	}
	verifier, err := g.discover(r.Context())
	if err != nil {
		return "", fault.New("overloaded", "agentcore", "Check the discovery URL, and try again.",
			"the identity provider's metadata cannot be read: %v", err)
	}
	token, err := verifier.Verify(r.Context(), strings.TrimSpace(raw))
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return refuse("the token has expired")
	}
	var claims struct {
		Client string `json:"client_id"`
	}
	switch {
	case err != nil || token.Claims(&claims) != nil:
		return refuse("the token cannot be verified")
	case len(g.Clients) > 0 && !slices.Contains(g.Clients, claims.Client):
		return refuse("the token is for another client")
	case len(g.Audience) > 0 && !slices.ContainsFunc(token.Audience, func(a string) bool { return slices.Contains(g.Audience, a) }):
		return refuse("the token is for another audience")
	case token.Subject == "":
		return refuse("the token has no subject")
	}
	return token.Subject, nil
}

// discover reads the metadata itself, since an issuer need not be the start of its discovery URL.
func (g *gate) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.verifier != nil {
		return g.verifier, nil
	}
	client := &http.Client{Timeout: 10 * time.Second}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, g.DiscoveryURL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var provider oidc.ProviderConfig
	if err := json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&provider); provider.IssuerURL == "" || provider.JWKSURL == "" {
		return nil, cmp.Or(err, errors.New("it names no issuer and keys"))
	}
	g.verifier = provider.NewProvider(oidc.ClientContext(context.Background(), client)).Verifier(&oidc.Config{SkipClientIDCheck: true})
	return g.verifier, nil
}

package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/synth/synth/internal/protocol/httpauth"
)

const signInTimeout = 5 * time.Minute

// OAuth says how a [Client] gets a token when the server asks for one. If Open is set, a person
// signs in. Otherwise the program signs in as itself, with ClientID and ClientSecret.
type OAuth struct {
	// Open shows a person the address at which to sign in. The person then has five minutes.
	Open func(ctx context.Context, url string) error
	// ClientID and ClientSecret identify a client that is already registered. They are optional when a
	// person signs in, because the client can then register itself.
	ClientID, ClientSecret string
	// MetadataURL is the address of the client's ID metadata document, for servers that accept one.
	MetadataURL string
	// Scopes replace those that the server suggests.
	Scopes []string
	// OmitResource leaves out the parameter "resource", for an authorization server that refuses it.
	// The token is then not tied to one server, so set Scopes that only this server accepts.
	OmitResource bool
	// TokenURL is where client credentials are sent. By default the server names the address.
	TokenURL string
	// Port is the loopback port that the browser returns to, at /callback. Zero picks one.
	Port int
	// TokenFile, if set, is where a person's token is saved, so that a later process need not sign in
	// again.
	TokenFile string
}

// A signIn holds a client's token across its connections.
type signIn struct {
	*OAuth
	resource string
	client   *http.Client

	mu      sync.Mutex
	tokens  oauth2.TokenSource
	loaded  bool
	handler *auth.AuthorizationCodeHandler
	port    int
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// around returns a transport that sends the token, and gets a new one when it is refused.
func (s *signIn) around(server httpauth.Peer) http.RoundTripper {
	if s == nil {
		return server
	}
	send := func(req *http.Request, token string) (*http.Response, error) {
		req = req.Clone(req.Context())
		if token != "" {
			req.Header.Set("Authorization", "Bearer "+token)
		}
		return server.RoundTrip(req)
	}
	return roundTripFunc(func(req *http.Request) (*http.Response, error) {
		if !server.Owns(req) {
			return server.RoundTrip(req)
		}
		s.mu.Lock()
		token := s.token()
		s.mu.Unlock()
		resp, err := send(req, token)
		if err != nil || !httpauth.Denied(resp.StatusCode) || req.Method == http.MethodDelete {
			return resp, err
		}
		defer resp.Body.Close()
		if token, err = s.renew(req, resp, token); err != nil {
			return nil, fmt.Errorf("signing in: %w", s.explain(err))
		}
		again := req.Clone(req.Context())
		if req.GetBody != nil {
			if again.Body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
		return send(again, token)
	})
}

func (s *signIn) context() context.Context {
	return context.WithValue(context.Background(), oauth2.HTTPClient, s.client)
}

// token returns "" if there is none, or it can no longer be refreshed.
func (s *signIn) token() string {
	if !s.loaded {
		s.loaded, s.tokens = true, loadToken(s.context(), s.TokenFile, s.resource)
	}
	if s.tokens == nil {
		return ""
	}
	token, err := s.tokens.Token()
	if err != nil {
		return ""
	}
	return token.AccessToken
}

func (s *signIn) renew(req *http.Request, resp *http.Response, refused string) (_ string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if token := s.token(); token != refused {
		return token, nil // another request has signed in meanwhile
	}
	if s.Open != nil {
		err = s.asPerson(req, resp)
	} else {
		err = s.asProgram(req.Context(), resp)
	}
	if err != nil || s.tokens == nil {
		return "", err
	}
	token, err := s.tokens.Token()
	if err != nil {
		return "", err
	}
	return token.AccessToken, nil
}

func (s *signIn) asProgram(ctx context.Context, resp *http.Response) (err error) {
	if s.ClientID == "" || s.ClientSecret == "" {
		return errors.New("it takes a client id and secret, or a way to reach a person")
	}
	config := clientcredentials.Config{
		ClientID: s.ClientID, ClientSecret: s.ClientSecret, TokenURL: s.TokenURL, Scopes: s.Scopes,
		EndpointParams: url.Values{"resource": {s.resource}},
	}
	if config.TokenURL == "" {
		if config.TokenURL, err = s.findTokenURL(ctx, resp); err != nil {
			return err
		}
	}
	s.tokens = config.TokenSource(s.context())
	return nil
}

func (s *signIn) findTokenURL(ctx context.Context, resp *http.Response) (string, error) {
	u, _ := url.Parse(s.resource) // the client has checked it
	issuer := u.Scheme + "://" + u.Host
	document := issuer + "/.well-known/oauth-protected-resource" + strings.TrimSuffix(u.Path, "/")
	challenges, _ := oauthex.ParseWWWAuthenticate(resp.Header.Values("WWW-Authenticate"))
	for _, challenge := range challenges {
		document = cmp.Or(challenge.Params["resource_metadata"], document)
	}
	if meta, err := oauthex.GetProtectedResourceMetadata(ctx, document, s.resource, s.client); err == nil && meta != nil && len(meta.AuthorizationServers) > 0 {
		issuer = meta.AuthorizationServers[0]
	}
	meta, err := auth.GetAuthServerMetadata(ctx, issuer, s.client)
	if err != nil || meta == nil {
		return "", cmp.Or(err, errors.New("the server does not say where tokens come from: set the token URL"))
	}
	return meta.TokenEndpoint, nil
}

func (s *signIn) asPerson(req *http.Request, resp *http.Response) (err error) {
	if s.handler == nil {
		if s.handler, err = s.newHandler(); err != nil {
			return err
		}
	}
	if err := s.handler.Authorize(req.Context(), req, resp); err != nil {
		return err
	}
	tokens, err := s.handler.TokenSource(req.Context())
	if tokens != nil {
		s.tokens = tokens
	}
	return err
}

func (s *signIn) listen() (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprint("127.0.0.1:", cmp.Or(s.port, s.Port)))
}

func (s *signIn) newHandler() (*auth.AuthorizationCodeHandler, error) {
	free, err := s.listen()
	if err != nil {
		return nil, err
	}
	defer free.Close()
	s.port = free.Addr().(*net.TCPAddr).Port
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: "http://" + free.Addr().String() + "/callback", AuthorizationCodeFetcher: s.fetchCode,
		Client: s.client, RequestRefreshToken: true,
		NewTokenSource: func(_ context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return keepToken(s.context(), s.TokenFile, &keptToken{Resource: s.resource, Config: config, Current: token}), nil
		},
	}
	if s.Scopes != nil {
		config.ScopeFilter = func([]string) []string { return s.Scopes }
	}
	if s.MetadataURL != "" {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: s.MetadataURL}
	}
	if s.ClientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Synth", RedirectURIs: []string{config.RedirectURL}, GrantTypes: []string{"authorization_code", "refresh_token"},
		}}
	} else if config.PreregisteredClient = (&oauthex.ClientCredentials{ClientID: s.ClientID}); s.ClientSecret != "" {
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: s.ClientSecret}
	}
	return auth.NewAuthorizationCodeHandler(config)
}

// fetchCode sends the person to sign in, and waits for their browser to come back.
func (s *signIn) fetchCode(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	ctx, cancel := context.WithTimeout(ctx, signInTimeout)
	defer cancel()
	start, err := url.Parse(args.URL)
	if err != nil {
		return nil, err
	}
	listener, err := s.listen()
	if err != nil {
		return nil, err
	}
	returned := make(chan url.Values, 1)
	callback := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != start.Query().Get("state") {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, "You can close this page.")
		select {
		case returned <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = callback.Serve(listener) }()
	defer func() {
		last, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = callback.Shutdown(last)
		callback.Close()
	}()
	if err := s.Open(ctx, s.signInAddress(*start)); err != nil {
		return nil, err
	}
	select {
	case query := <-returned:
		if query.Has("error") {
			return nil, fmt.Errorf("%s %s", query.Get("error"), query.Get("error_description"))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("nobody signed in: %w", ctx.Err())
	}
}

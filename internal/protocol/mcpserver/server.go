// Package mcpserver offers entrypoints as the tools of an MCP server. Packages mcp
// and server each give it a way to run them.
package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A Host carries out a [Server]'s runs. A stream's last event has the Result, if the run started.
type Host interface {
	Entrypoints(ctx context.Context) ([]synth.Spec, error)
	Start(ctx context.Context, entrypoint, threadID string, in synth.Value) iter.Seq2[synth.Event, error]
	Resume(ctx context.Context, runID string, answers ...synth.Answer) iter.Seq2[synth.Event, error]
	// MayAnswer reports whether the caller may answer pending items.
	MayAnswer(ctx context.Context) bool
}

// DirectKind is that of an entrypoint without a model, whose input names a tool to run.
const DirectKind = "direct"

// A DirectInput is the input of such an entrypoint.
type DirectInput struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input,omitempty"`
}

// A Server makes a run of every call. It checks no keys.
type Server struct {
	// Name is "synth" if empty.
	Name string
	Host Host
	// AnyHost leaves it to the caller to check a request's Host header.
	AnyHost bool
	// Owner, if set, names whose data a request reaches. A session serves only the owner that began it.
	Owner func(context.Context) string

	once                sync.Once
	sessions, stateless *sdk.StreamableHTTPHandler
	// requests holds the context of each HTTP request in flight. A session's own is that
	// of its first request, whose caller may differ.
	requests sync.Map
	mu       sync.Mutex
	built    *sdk.Server
	builtFor string
}

const (
	requestHeader   = "Synth-Request"
	maxMessageBytes = 64 << 20
)

type serverKey struct{}

func (s *Server) setUp() {
	get := func(r *http.Request) *sdk.Server { return r.Context().Value(serverKey{}).(*sdk.Server) }
	options := sdk.StreamableHTTPOptions{SessionTimeout: 30 * time.Minute, MaxRequestBodyBytes: maxMessageBytes, DisableLocalhostProtection: s.AnyHost}
	s.sessions = sdk.NewStreamableHTTPHandler(get, new(options))
	options.Stateless = true
	s.stateless = sdk.NewStreamableHTTPHandler(get, &options)
}

// Serve speaks to one client over a pair of streams, usually stdin and stdout,
// until the input or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.once.Do(s.setUp)
	server, err := s.build(ctx)
	if err != nil {
		return err
	}
	err = server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: maxMessageBytes})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// ServeHTTP speaks streamable HTTP.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.once.Do(s.setUp)
	server, err := s.build(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	id := rand.Text()
	s.requests.Store(id, r.Context())
	defer s.requests.Delete(id)
	r = r.Clone(context.WithValue(r.Context(), serverKey{}, server))
	r.Header.Set(requestHeader, id)
	if r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28" { // the first version without sessions
		s.stateless.ServeHTTP(w, r)
	} else {
		s.serveSession(w, r)
	}
}

// serveSession names the owner as a token's user, which is what the SDK binds a session to.
func (s *Server) serveSession(w http.ResponseWriter, r *http.Request) {
	if s.Owner == nil {
		s.sessions.ServeHTTP(w, r)
		return
	}
	r.Header.Set("Authorization", "Bearer checked")
	auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "owner " + s.Owner(ctx), Expiration: time.Now().Add(time.Hour)}, nil
	}, nil)(s.sessions).ServeHTTP(w, r)
}

// Close ends the sessions of HTTP clients.
func (s *Server) Close() error {
	s.mu.Lock()
	server := s.built
	s.mu.Unlock()
	if server != nil {
		for session := range server.Sessions() {
			session.Close()
		}
	}
	return nil
}

// build returns the SDK's server for the host's present entrypoints.
func (s *Server) build(ctx context.Context) (*sdk.Server, error) {
	specs, err := s.Host.Entrypoints(ctx)
	if err != nil {
		return nil, err
	}
	listing, err := strictjson.Marshal(specs)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || s.builtFor == string(listing) {
		return s.built, err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: cmp.Or(s.Name, "synth"), Version: "1"}, nil)
	owners := map[string]string{}
	for _, spec := range specs {
		for _, o := range offersOf(spec) {
			if other, taken := owners[o.tool.Name]; taken {
				return nil, fault.New(synth.ErrConfig, "mcp", "Rename one of them.",
					"%s and %s would both offer the tool %q", other, spec.Name, o.tool.Name)
			}
			owners[o.tool.Name] = spec.Name
			server.AddTool(o.tool, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return s.call(ctx, spec.Name, o, req), nil
			})
		}
	}
	s.built, s.builtFor = server, string(listing)
	return server, nil
}

package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/plain"
	"github.com/synth/synth/internal/schema"
	"github.com/synth/synth/journal"
)

// A Server offers tools and runners to MCP clients. Every call is a run. It checks
// no keys: package server mounts one at /mcp behind its own.
type Server struct {
	// Name is "synth" if empty.
	Name string
	// Tools are offered as they are, under Permissions.
	Tools       []synth.Tool
	Permissions synth.Policy
	// Each runner, and each entrypoint of a system, is one tool. An agent with the
	// model "direct" offers its tools instead.
	Runners []synth.Runner
	// Store keeps the runs. Without one they stay in memory for the life of the server.
	Store   journal.Store
	Options []synth.Option
	// Host, if set, takes the place of all the fields above but Name.
	Host Host

	once                sync.Once
	host                Host
	sessions, stateless *sdk.StreamableHTTPHandler
	// requests holds the context of each HTTP request in flight. A session's own is that
	// of its first request, whose caller may differ.
	requests sync.Map
	mu       sync.Mutex
	built    *sdk.Server
	builtFor string
}

const requestHeader = "Synth-Request"

type serverKey struct{}

func (s *Server) setUp() {
	if s.host = s.Host; s.host == nil {
		s.host = s.newLocalHost()
	}
	get := func(r *http.Request) *sdk.Server { return r.Context().Value(serverKey{}).(*sdk.Server) }
	options := sdk.StreamableHTTPOptions{SessionTimeout: 30 * time.Minute, MaxRequestBodyBytes: maxMessageBytes, DisableLocalhostProtection: s.Host != nil}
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
		s.sessions.ServeHTTP(w, r)
	}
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
	specs, err := s.host.Entrypoints(ctx)
	if err != nil {
		return nil, err
	}
	listing, err := plain.Marshal(specs)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || s.builtFor == string(listing) {
		return s.built, err
	}
	server := sdk.NewServer(implementation(s.Name), nil)
	owners := map[string]string{}
	for _, spec := range specs {
		for _, o := range offersOf(spec) {
			if other, taken := owners[o.tool.Name]; taken {
				return nil, &synth.Error{
					Kind: synth.ErrConfig, Component: "mcp", Suggestion: "Rename one of them.",
					Message: fmt.Sprintf("%s and %s would both offer the tool %q", other, spec.Name, o.tool.Name),
				}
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

// An offer is a tool as clients see it, and how its arguments become a run's input and thread.
type offer struct {
	tool  *sdk.Tool
	input func(args json.RawMessage) (_ synth.Value, threadID string, _ error)
}

var textInput = json.RawMessage(`{"type":"object","required":["input"],"properties":{
	"input":{"type":"string","description":"The task or question."},
	"thread_id":{"type":"string","description":"Calls with the same id continue one conversation."}}}`)

func isObject(source json.RawMessage) bool {
	var root struct{ Type any }
	return json.Unmarshal(source, &root) == nil && root.Type == "object"
}

func offersOf(spec synth.Spec) (offers []offer) {
	if spec.Kind == directKind {
		for _, t := range spec.Tools {
			tool := &sdk.Tool{Name: legalName(t.Name), Description: t.Description, InputSchema: asObject(t.Schema), Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: t.Effect == synth.Read, IdempotentHint: t.Effect == synth.Read || t.Effect == synth.Idempotent,
			}}
			offers = append(offers, offer{tool, func(args json.RawMessage) (synth.Value, string, error) {
				return synth.Value{JSON: plain.Must(directInput{t.Name, args})}, "", nil
			}})
		}
		return offers
	}
	tool := &sdk.Tool{Name: legalName(spec.Name), Description: cmp.Or(spec.Description, "Give a task to "+spec.Name+"."), InputSchema: spec.InputSchema}
	if isObject(spec.OutputSchema) {
		tool.OutputSchema = spec.OutputSchema
	}
	if isObject(spec.InputSchema) {
		return []offer{{tool, func(args json.RawMessage) (synth.Value, string, error) { return synth.Value{JSON: args}, "", nil }}}
	}
	arguments := textInput
	if spec.InputSchema != nil {
		arguments = schema.Wrap(spec.InputSchema, "input")
	}
	tool.InputSchema = arguments
	return []offer{{tool, func(data json.RawMessage) (in synth.Value, _ string, _ error) {
		var args struct {
			Input    json.RawMessage `json:"input"`
			ThreadID string          `json:"thread_id"`
		}
		data, err := schema.Check(arguments, data)
		if err = cmp.Or(err, json.Unmarshal(data, &args)); err != nil {
			return in, "", fmt.Errorf("invalid arguments: %w", err)
		}
		if json.Unmarshal(args.Input, &in.Text) != nil {
			in.JSON = args.Input
		}
		return in, args.ThreadID, nil
	}}}
}

// asObject returns a tool's schema with the type that the protocol insists on.
func asObject(source json.RawMessage) json.RawMessage {
	if isObject(source) {
		return source
	}
	var keys map[string]json.RawMessage
	if _ = json.Unmarshal(source, &keys); keys == nil {
		keys = map[string]json.RawMessage{}
	}
	keys["type"] = json.RawMessage(`"object"`)
	return plain.Must(keys)
}

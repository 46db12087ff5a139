package mcp

import (
	"context"
	"io"
	"iter"
	"net/http"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/protocol/mcpserver"
	"github.com/synth/synth/journal"
)

// A Server offers tools and runners to MCP clients. Each call is recorded as a run.
//
// A Server does not authenticate its clients. To require API keys, use the route /mcp of package
// server instead.
type Server struct {
	// Name is the name that clients see. The default is "synth".
	Name string
	// Tools are each offered as an MCP tool. Permissions decides whether a call to one may run.
	Tools       []synth.Tool
	Permissions synth.Policy
	// Runners are each offered as one MCP tool, as is each entrypoint of a system. An agent with the
	// model "direct" offers its own tools instead.
	Runners []synth.Runner
	// Store keeps the runs. Without one they stay in memory for the life of the server.
	Store journal.Store
	// Options apply to every run.
	Options []synth.Option

	once  sync.Once
	inner mcpserver.Server
}

func (s *Server) ready() *mcpserver.Server {
	s.once.Do(func() { s.inner.Name, s.inner.Host = s.Name, s.newLocalHost() })
	return &s.inner
}

// Serve speaks to one client over a pair of streams, usually stdin and stdout. It returns when the
// input ends or ctx is done.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.ready().Serve(ctx, in, out)
}

// ServeHTTP implements [http.Handler], with MCP's streamable HTTP transport.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.ready().ServeHTTP(w, r) }

// Close ends the sessions of HTTP clients.
func (s *Server) Close() error { return s.inner.Close() }

// toolRunner runs a server's plain tools as a direct agent would.
type toolRunner struct{ *synth.Agent }

func (r toolRunner) Describe() synth.Spec {
	return synth.Spec{Name: r.Name, Kind: mcpserver.DirectKind, Tools: r.Tools}
}

// localHost runs things in this process, for as long as their calls last.
type localHost struct{ host.Host }

func (s *Server) newLocalHost() *localHost {
	h := &localHost{host.Host{Runners: flow.Entrypoints(s.Runners...), Store: s.Store, Options: s.Options}}
	if h.Store == nil {
		h.Store = journal.NewMemory()
	}
	if len(s.Tools) > 0 {
		agent := synth.Func("mcp-tools", func(ctx context.Context, in mcpserver.DirectInput) (synth.Value, error) {
			return synth.CallTool(ctx, "tool-1", in.Tool, in.Input)
		})
		agent.Tools, agent.Permissions = s.Tools, s.Permissions
		h.Runners = append(h.Runners, toolRunner{agent})
	}
	return h
}

func (h *localHost) MayAnswer(context.Context) bool { return true }

func (h *localHost) Start(ctx context.Context, entrypoint, threadID string, in synth.Value) iter.Seq2[synth.Event, error] {
	return h.Stream(ctx, host.Request{Agent: entrypoint, ThreadID: threadID, Input: &in})
}

func (h *localHost) Resume(ctx context.Context, runID string, answers ...synth.Answer) iter.Seq2[synth.Event, error] {
	return h.Stream(ctx, host.Request{RunID: runID, Answers: answers})
}

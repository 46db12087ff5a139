package server

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/protocol/mcpserver"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server/internal/a2aserver"
)

// mountProtocols offers the entrypoints over MCP and A2A.
func (s *Server) mountProtocols() {
	s.mcp = &mcpserver.Server{Host: protocolHost{s}, AnyHost: true, Owner: func(ctx context.Context) string {
		return journal.JoinID(Caller(ctx).Tenant, Caller(ctx).User)
	}}
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		s.HandleOpen(method+" /mcp", Run, http.HandlerFunc(s.serveMCP))
	}
	s.HandleOpen("GET /.well-known/agent-card.json", Run, http.HandlerFunc(s.serveA2A))
	s.HandleOpen("GET /a2a/{agent}/.well-known/agent-card.json", Run, http.HandlerFunc(s.serveA2A))
	s.HandleOpen("POST /a2a/{agent}", Run, http.HandlerFunc(s.serveA2A))
}

// ServeMCP offers the entrypoints to one MCP client over a pair of streams, usually
// stdin and stdout, until the input or ctx ends. That client needs no key.
func (s *Server) ServeMCP(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.mcp.Serve(WithCaller(ctx, localCaller), in, out)
}

// vetBody holds a body that another package will decode to the server's limits.
// It answers the request, and reports false, if the body is past them.
func vetBody(w http.ResponseWriter, r *http.Request) bool {
	data, err := readBody(w, r)
	if err == nil {
		err = checkItems(data)
	}
	if err != nil {
		WriteError(w, err)
		return false
	}
	r.Body = io.NopCloser(bytes.NewReader(data))
	return true
}

// serveMCP ends a client's standing stream when the server begins to drain, which it would hold up.
func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request) {
	if !vetBody(w, r) {
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	if r.Method == http.MethodGet {
		defer context.AfterFunc(s.taking, cancel)()
	}
	s.mcp.ServeHTTP(w, r.WithContext(ctx))
}

func (s *Server) serveA2A(w http.ResponseWriter, r *http.Request) {
	if !vetBody(w, r) {
		return
	}
	e, err := s.named(r.Context(), r.PathValue("agent"))
	if err != nil {
		WriteError(w, err)
		return
	}
	h := &a2aserver.Handler{Host: protocolHost{s}, Entrypoint: r.PathValue("agent"), Spec: e.report.Spec, Bearer: Caller(r.Context()).person() != ""}
	if h.Entrypoint == "" {
		all, _ := s.Agents(r.Context()) // named has just read them
		h.Path = "/a2a/" + url.PathEscape(cmp.Or(append(all, e.report)...).Name)
	}
	h.ServeHTTP(w, r)
}

// protocolHost is the server as those protocols use it.
type protocolHost struct{ *Server }

func (h protocolHost) Entrypoints(ctx context.Context) ([]synth.Spec, error) {
	reports, err := h.Agents(ctx)
	specs := make([]synth.Spec, len(reports))
	for i, report := range reports {
		specs[i] = report.Spec
	}
	return specs, err
}

func (h protocolHost) Start(ctx context.Context, entrypoint, threadID string, in synth.Value) iter.Seq2[synth.Event, error] {
	return h.Begin(ctx, entrypoint, "", threadID, in)
}

func (h protocolHost) Begin(ctx context.Context, entrypoint, runID, threadID string, in synth.Value) iter.Seq2[synth.Event, error] {
	req := client.RunRequest{Agent: entrypoint, Input: in.Text, Files: in.Files, RunID: runID, ThreadID: threadID}
	if in.JSON != nil {
		req.Input = in.JSON
	}
	return h.Stream(ctx, req)
}

func (h protocolHost) Resume(ctx context.Context, runID string, answers ...synth.Answer) iter.Seq2[synth.Event, error] {
	if err := Caller(ctx).Require(Approve); err != nil {
		return func(yield func(synth.Event, error) bool) {
			yield(synth.Event{Type: synth.EventDone, RunID: runID}, err)
		}
	}
	return h.stream(ctx, h.resuming(ctx, runID, answers))
}

// Events passes over a stop that the caller has seen, so that it can follow a run that is waiting.
func (h protocolHost) Events(ctx context.Context, runID string, seq int64) iter.Seq2[synth.Event, error] {
	return h.events(ctx, runID, seq, seq)
}

func (h protocolHost) Load(ctx context.Context, runID string) (*synth.Result, error) {
	return synth.Load(ctx, h.Store(ctx), runID)
}

func (protocolHost) MayAnswer(ctx context.Context) bool { return Caller(ctx).Require(Approve) == nil }

func (protocolHost) Caller(ctx context.Context) string { return Caller(ctx).withinTenant() }

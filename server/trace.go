package server

import (
	"cmp"
	"context"
	"net/http"

	"github.com/synth/synth/internal/protocol/traceparent"
)

type traceKey struct{}

// withTrace notes the span that a request's runs belong under: that of a middleware
// around the server, or else the caller's.
func (s *Server) withTrace(ctx context.Context, header http.Header) context.Context {
	parent := header.Get("Traceparent")
	if s.cfg.Tracer != nil {
		parent = cmp.Or(s.cfg.Tracer.Parent(ctx), parent)
	}
	if !traceparent.Parse(parent).IsValid() {
		return ctx
	}
	return context.WithValue(ctx, traceKey{}, parent)
}

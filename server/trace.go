package server

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
)

type traceKey struct{}

var traceparent = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

// withTrace notes the span that a request's runs belong under: that of a middleware
// around the server, or else the caller's.
func (s *Server) withTrace(ctx context.Context, header http.Header) context.Context {
	parent := header.Get("Traceparent")
	if s.cfg.Tracer != nil {
		parent = cmp.Or(s.cfg.Tracer.Parent(ctx), parent)
	}
	if !traceparent.MatchString(parent) {
		return ctx
	}
	return context.WithValue(ctx, traceKey{}, parent)
}

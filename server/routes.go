package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"
)

// A route is one operation of the API. The OpenAPI document is made from these.
type route struct {
	pattern string // as http.ServeMux reads it, with a method
	scope   Scope
	// audience is who may call it. Unless it is set, tenants and end users may not.
	audience audience
	summary  string
	query    []string // names from queryParameters
	// request and response are values of the bodies' types, or a mediaType.
	request, response any
	handle            func(http.ResponseWriter, *http.Request) error
	// maxBody replaces Limits.MaxBody.
	maxBody int64
}

// A mediaType stands for a body that is not JSON.
type mediaType string

// routes gathers the API. Each group has a file of its own.
func (s *Server) routes() []route {
	return slices.Concat(
		s.runRoutes(),
		s.controlRoutes(),
		s.scheduleRoutes(),
		s.listRoutes(),
		s.threadRoutes(),
		s.chatRoutes(),
		s.frontEndRoutes(),
		s.verifyRoutes(),
		s.knowledgeRoutes(),
		s.bundleRoutes(),
		s.callerRoutes(),
		s.usageRoutes(),
		s.eraseRoutes(),
		s.statusRoutes(),
		s.dashboardRoutes(),
		s.evalRoutes(),
	)
}

func (s *Server) addRoutes() {
	for _, rt := range s.routes() {
		s.add(rt)
	}
}

// Handle mounts a further handler, at a pattern as [http.ServeMux] reads it, behind
// the server's keys, limits, and Host and Origin checks. Use [Public] for static files.
//
// The handler is closed to end users, and to the keys of tenants other than the default one.
func (s *Server) Handle(pattern string, scope Scope, h http.Handler) {
	s.mount(pattern, scope, owners, h)
}

// HandleOpen is [Server.Handle] for a handler that every tenant and end user may call.
// It must take its data from [Server.Store], or check the [Caller] itself.
func (s *Server) HandleOpen(pattern string, scope Scope, h http.Handler) {
	s.mount(pattern, scope, users, h)
}

func (s *Server) mount(pattern string, scope Scope, open audience, h http.Handler) {
	s.add(route{pattern: pattern, scope: scope, audience: open, handle: func(w http.ResponseWriter, r *http.Request) error {
		h.ServeHTTP(w, r)
		return nil
	}})
}

func (s *Server) add(rt route) {
	if rt.maxBody == 0 {
		rt.maxBody = s.cfg.Limits.MaxBody
	}
	s.table = append(s.table, rt)
	s.mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) {
		began, seen := time.Now(), &recorder{ResponseWriter: w, status: http.StatusOK}
		caller, err := s.admit(r, rt.scope, rt.audience)
		if err == nil && r.ContentLength > rt.maxBody {
			err = tooLarge(rt.maxBody)
		}
		if err == nil {
			r = r.WithContext(s.withTrace(WithCaller(r.Context(), caller), r.Header))
			r.Body = http.MaxBytesReader(w, r.Body, rt.maxBody)
			err = rt.handle(seen, r)
		}
		level := slog.LevelDebug
		if err != nil && r.Context().Err() == nil {
			if WriteError(seen, caller.mayKnow(err)); seen.status >= http.StatusInternalServerError {
				level = slog.LevelWarn
			}
		}
		s.metrics.GetOrCreateCounter(fmt.Sprintf(`synth_http_requests_total{route=%q,code="%d"}`, rt.pattern, seen.status)).Inc()
		s.log.Log(r.Context(), level, "request", "route", rt.pattern, "status", seen.status, "key", caller.Name, "tenant", caller.Tenant, "took", time.Since(began), "error", err)
	})
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err := s.checkSource(w, r); err != nil {
		WriteError(w, err)
		return
	}
	if r.Method == http.MethodOptions && r.Header.Get("Origin") != "" {
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if _, pattern := s.mux.Handler(r); pattern == "" {
		WriteError(w, s.noRoute(w, r))
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.admit(r, anyScope, users); err != nil {
		return err
	}
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		other := *r
		other.Method = method
		if _, pattern := s.mux.Handler(&other); pattern != "" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return notFound("/v1/openapi.json lists the routes.", "there is no route %.200q", r.URL.Path)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refuse(http.StatusMethodNotAllowed, "bad_request", "Use "+strings.Join(allowed, " or ")+".", "%.200q does not take %.20s", r.URL.Path, r.Method)
}

// A recorder remembers a response's status.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// Flush is for mounted handlers that look for an [http.Flusher].
func (r *recorder) Flush() { _ = r.FlushError() }

func (r *recorder) FlushError() error { return http.NewResponseController(r.ResponseWriter).Flush() }

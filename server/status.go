package server

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

type health struct {
	Status string `json:"status"`
}

func (s *Server) statusRoutes() []route {
	document := sync.OnceValues(func() (object, error) { return openAPI(s.routes()) })
	return []route{
		{pattern: "GET /healthz", scope: Public, summary: "Check that the server takes runs and reaches its store", response: health{}, handle: s.health},
		{pattern: "GET /readyz", scope: Public, summary: "Check that the server takes runs and can write to its store", response: health{}, handle: s.ready},
		{pattern: "GET /metrics", scope: Read, summary: "Prometheus metrics", response: mediaType("text/plain"), handle: func(w http.ResponseWriter, _ *http.Request) error {
			w.Header().Set("Content-Type", "text/plain; version=0.0.4")
			s.metrics.WritePrometheus(w)
			metrics.WriteProcessMetrics(w)
			return nil
		}},
		{pattern: "GET /v1/openapi.json", scope: Read, audience: users, summary: "This document", response: object{}, handle: func(w http.ResponseWriter, _ *http.Request) error {
			doc, err := document()
			if err == nil {
				writeJSON(w, http.StatusOK, doc)
			}
			return err
		}},
	}
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) error {
	if s.taking.Err() != nil {
		return draining()
	}
	if _, err := s.locked(r.Context()); err != nil {
		s.log.Error("reaching the store", "error", err) // which is not for just anyone to read
		return refuse(http.StatusServiceUnavailable, "store", "See the server's log.", "the store cannot be reached")
	}
	writeJSON(w, http.StatusOK, health{"ok"})
	return nil
}

// The probe of /readyz overwrites one value, which is larger than a page of a database.
const (
	probeSpace   = "synth/health"
	probeBytes   = 16 << 10
	probeTimeout = 2 * time.Second
)

// A probe is the outcome of the latest trial write. Anyone may ask for one, so it stands for a second.
type probe struct {
	mu  sync.Mutex
	at  time.Time
	err error
}

func (s *Server) tryWriting() error {
	p := &s.probe
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.at) < time.Second {
		return p.err
	}
	ctx, cancel := context.WithTimeout(s.running, probeTimeout)
	defer cancel()
	value := make([]byte, probeBytes)
	rand.Read(value) // a store may skip a write that changes nothing
	p.err = s.shared.Put(ctx, probeSpace, "probe", value)
	p.at = time.Now()
	if p.err != nil {
		s.log.Error("writing to the store", "error", p.err)
	}
	return p.err
}

func (s *Server) ready(w http.ResponseWriter, _ *http.Request) error {
	if s.taking.Err() != nil {
		return draining()
	}
	if s.tryWriting() != nil {
		return refuse(http.StatusServiceUnavailable, "store", "See the server's log.", "the store cannot be written to")
	}
	writeJSON(w, http.StatusOK, health{"ok"})
	return nil
}

func (s *Server) addGauges() {
	s.metrics.NewGauge("synth_runs_active", func() float64 { return s.hub.read(&s.hub.live) })
	s.metrics.NewGauge("synth_watchers", func() float64 { return s.hub.read(&s.hub.watching) })
	s.metrics.NewGauge("synth_runs_queued", func() float64 { return float64(s.queued(s.running)) })
}

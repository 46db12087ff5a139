// Package server serves runners over HTTP, and drives their runs.
//
//	srv, err := server.New(server.Config{Store: db, Runners: []synth.Runner{agent}})
//	defer srv.Close()
//	mux.Handle("/", srv)
//
// A request only stores a run. A worker drives it, here or on another machine, so a
// run outlives its request and its process. docs/server.md lists the routes.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/mcpserver"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server/internal/webhook"
	"github.com/synth/synth/verify"
)

// Config describes a server. Only Store is required.
type Config struct {
	Store journal.Store
	// Runners are served by name, and a system with its entrypoints.
	Runners []synth.Runner
	// Origins says, by runner's name, where each came from. Its runs record that.
	Origins map[string]synth.Origin
	// Options apply to every run that is driven here.
	Options []synth.Option
	// Tracer exports those runs and the runs of bundles. A run joins the trace of the
	// request that started it.
	Tracer synth.Tracer

	// Verifier gives the verification service its checks, thresholds and the model that corrects.
	Verifier *verify.Verifier

	// Containers, if set, lets bundles be deployed, and says how they are run.
	Containers *Containers

	// Driver spreads runs over machines. Without one a pool in this process drives them.
	Driver Driver
	// Workers is how many runs this process drives at once: 5,000. Negative means none.
	Workers int
	// OnRequest leaves stored runs alone until a request names them. Otherwise the
	// server picks up those that are queued, interrupted or due.
	OnRequest bool
	// NoSchedules leaves the ticks of schedules to other servers, as OnRequest does too.
	NoSchedules bool
	// Drain is how long Close lets open steps go on before it interrupts them: 25 s.
	Drain time.Duration
	// RetryFor is how long a fault that passes, such as an overloaded provider, leaves a run
	// waiting to be tried again, before it has failed: 1 h, or none with OnRequest.
	// Negative means not at all.
	RetryFor time.Duration

	// Retention, if set, is how long runs are kept after they have ended or failed, and threads
	// after they were last used, for every tenant. See [erase.Expired]. OnRequest ignores it.
	Retention time.Duration

	// Webhooks are URLs that are told whenever a run that is driven or cancelled here pauses or ends.
	// WebhookSecret signs the requests. It is at least 24 bytes, in base64.
	Webhooks      []string
	WebhookSecret string

	// APIKey is an operator's, with every scope. With it, or with any key from [CreateKey], requests need
	// a key. With none, they must come from this machine.
	APIKey string
	// SignIn says who is behind a request that has no key, as from a cookie or a token of
	// yours. The Identity needs a User or a Name, and scopes. Otherwise, and after an error,
	// the request is refused with 401.
	SignIn func(*http.Request) (Identity, error)
	// Trusted serves anyone without a key, for a program that checks callers itself.
	Trusted bool
	// AllowHosts are the names, beside loopback's, that the server answers to. With keys
	// and no AllowHosts it answers to any.
	AllowHosts []string
	// AllowOrigins are the other sites whose pages may call it, such as "https://example.com".
	AllowOrigins []string

	// NoDashboard leaves out the page at "/".
	NoDashboard bool
	// Models and Frameworks are what a run's variant, and an eval's judge, may name. A
	// framework changes a copy of an agent.
	Models     map[string]llm.Model
	Frameworks map[string]func(*synth.Agent)
	// Notice, if set, gives a warning for the dashboard to show, or "".
	Notice func() string

	Limits Limits
	// Logger is [slog.Default] if nil. Requests are logged at the debug level.
	Logger *slog.Logger
}

// Limits bound what a server accepts. Zero means the default.
type Limits struct {
	// MaxBody and MaxBundle are sizes in bytes: 32 MiB and 128 MiB. More is refused with 413.
	MaxBody, MaxBundle int64
	// MaxQueue is how many runs may wait for a worker: 10,000. More are refused with 429.
	MaxQueue int
	// MaxRate is the requests a second for each key: 5,000, in bursts of twice that.
	// More are refused with 429.
	MaxRate int
}

// A Server is an [http.Handler].
type Server struct {
	cfg Config
	// shared is the whole store, for what belongs to no tenant or to all. Handlers use [Server.Store].
	shared, defaultTenant journal.Store
	log                   *slog.Logger
	mux                   *http.ServeMux
	table                 []route // all that the mux serves
	metrics               *metrics.Set
	verifier              *entry
	gate                  gate
	held                  heldRuns
	hub                   hub
	backlog               backlog
	probe                 probe
	dock                  dock
	quotas                sync.Map // of *quota.Gate, by tenant
	versions              sync.Map // of bundles, by NAME@VERSION, qualified with their tenant
	mcp                   *mcpserver.Server

	// webhooks and deliverer are nil unless Config.Webhooks is set.
	webhooks  *webhook.Sender
	deliverer *entry

	replacing sync.RWMutex
	lineup    *lineup

	// taking ends when Close begins, and running when its patience does.
	taking, running         context.Context
	stopTaking, stopRunning context.CancelFunc
	working                 sync.WaitGroup
}

// New returns a server whose worker has started. Close it.
func New(cfg Config) (*Server, error) {
	if cfg.Store == nil {
		return nil, misconfigured("Set Store; journal.NewMemory() will do within one process.", "the server has no store")
	}
	l := &cfg.Limits
	l.MaxBody, l.MaxBundle, l.MaxQueue, l.MaxRate = cmp.Or(l.MaxBody, 32<<20), cmp.Or(l.MaxBundle, 128<<20), cmp.Or(l.MaxQueue, 10_000), cmp.Or(l.MaxRate, 5000)
	if min(l.MaxBody, l.MaxBundle) < 0 || min(l.MaxQueue, l.MaxRate) < 0 || cfg.Retention < 0 {
		return nil, misconfigured("Give a positive number, or 0 for the default.", "a limit is negative")
	}
	cfg.Workers, cfg.Drain = cmp.Or(cfg.Workers, 5000), cmp.Or(cfg.Drain, 25*time.Second)
	if cfg.OnRequest && cfg.RetryFor == 0 {
		cfg.RetryFor = -1 // such a server may not outlive its caller
	}
	if cfg.Trusted && cfg.SignIn != nil {
		return nil, misconfigured("Set only one of them.", "Trusted serves anyone, and SignIn only those that it names")
	}
	if cfg.Driver == nil {
		cfg.Driver = newPool(cfg.Workers)
	}
	s := &Server{cfg: cfg, shared: cfg.Store, defaultTenant: journal.Tenant(cfg.Store, ""), log: cmp.Or(cfg.Logger, slog.Default()), mux: http.NewServeMux(), metrics: metrics.NewSet()}
	if c := cfg.Containers; c != nil {
		s.dock.slots = make(chan struct{}, cmp.Or(max(c.Concurrency, 0), 16))
	}
	s.verifier = &entry{runner: &synth.Agent{Name: verifierName, Loop: s.verifyExecution}}
	var err error
	if s.lineup, err = newLineup(cfg); err != nil {
		return nil, err
	}
	if _, err := s.locked(context.Background()); err != nil {
		return nil, err
	}
	if err := s.addWebhooks(); err != nil {
		return nil, err
	}
	s.addRoutes()
	s.addDashboard()
	s.mountProtocols()
	s.addGauges()
	s.taking, s.stopTaking = context.WithCancel(context.Background())
	s.running, s.stopRunning = context.WithCancel(context.Background())
	s.startWorking()
	return s, nil
}

// Close takes no more runs, and stops those in hand before their next write, for the next
// worker to resume. After [Config.Drain] it interrupts whatever is left. It leaves the store open.
func (s *Server) Close() error {
	s.stopTaking()
	defer time.AfterFunc(s.cfg.Drain, s.stopRunning).Stop()
	s.working.Wait()
	s.stopRunning()
	return s.mcp.Close()
}

// Listen opens an address for [Server.Serve]. Without a key it must be on loopback.
func (s *Server) Listen(ctx context.Context, addr string) (net.Listener, error) {
	locked, err := s.locked(ctx)
	if err != nil {
		return nil, err
	}
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, misconfigured("Write it as HOST:PORT, such as 127.0.0.1:8080.", "%v", err)
	}
	if !locked && !s.cfg.Trusted && !isLoopback(host) {
		return nil, misconfigured("Set SYNTH_API_KEY, or listen on 127.0.0.1.", "without a key the server listens on loopback only, not on %s", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, misconfigured("Choose another address.", "%v", err)
	}
	return listener, nil
}

// Serve answers requests until ctx ends, and then closes the server. Runs can be
// read and watched while it drains.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, s.Close())
	case <-ctx.Done():
	}
	err := s.Close()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if web.Shutdown(last) != nil {
		web.Close()
	}
	return err
}

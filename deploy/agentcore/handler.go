package agentcore

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/provider/bedrock"
)

// drain is how long runs may go on once the handler is closed.
const drain = 25 * time.Second

// A Handler answers POST /invocations and GET /ping, as AgentCore Runtime expects. Each AgentCore
// session is a thread. A run continues if its caller disconnects.
type Handler struct {
	target  host.Host
	mux     http.ServeMux
	gate    gate
	memory  *Memory
	spansOf string
	aws     link

	running   context.Context
	interrupt context.CancelFunc
	working   sync.WaitGroup

	mu      sync.Mutex
	busy    int
	changed time.Time
	closed  bool
}

// NewHandler returns a handler that serves runners. The first runner is the default. Call
// [Handler.Close] when you are done with it.
//
// The handler reads its settings for authentication, memory, the model and the export of spans
// from the AGENTCORE_ variables that docs/environment.md lists.
func NewHandler(store journal.Store, runners []synth.Runner, opts ...synth.Option) (*Handler, error) {
	given := settings.FromVariables()
	switch err := given.Auth.Check(); {
	case err != nil:
		return nil, err
	case store == nil || len(runners) == 0:
		return nil, fault.New(synth.ErrConfig, "agentcore", "Pass an agent, and a store such as journal.NewMemory().",
			"the runtime has no store or nothing to run")
	case os.Getenv(settings.SecretsVar) != "":
		return nil, fault.New(synth.ErrConfig, "agentcore", "Call agentcore.LoadSecrets at the start of main.",
			"the secrets in agentcore.yaml have not been loaded")
	}
	if given.ModelID != "" {
		opts = append([]synth.Option{synth.WithModel(bedrock.Model(given.ModelID))}, opts...)
	}
	h := &Handler{
		target: host.Host{Runners: flow.Entrypoints(runners...), Store: store, Options: opts},
		gate:   gate{Auth: given.Auth}, spansOf: os.Getenv(settings.SpansVar), changed: time.Now(),
	}
	if os.Getenv(settings.MemoryVar) != "" {
		h.memory = new(Memory)
	}
	h.running, h.interrupt = context.WithCancel(context.Background())
	h.mux.HandleFunc("GET /ping", h.ping)
	h.mux.HandleFunc("POST /invocations", h.invoke)
	return h, nil
}

// ServeHTTP implements [http.Handler].
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.mux.ServeHTTP(w, r) }

// Close stops accepting runs. It gives the runs in progress 25 seconds, and then interrupts them.
// It leaves the store open.
func (h *Handler) Close() error {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	defer time.AfterFunc(drain, h.interrupt).Stop()
	h.working.Wait()
	h.interrupt()
	return nil
}

// work runs a job in the background, during which AgentCore is told to keep the session.
func (h *Handler) work(job func()) error {
	count := func(change int) {
		// A time that moved on every ping would keep an idle session alive.
		if h.busy += change; h.busy == max(0, change) {
			h.changed = time.Now()
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return fault.New("overloaded", "agentcore", "Try again.", "the runtime is shutting down")
	}
	count(+1)
	h.working.Go(func() {
		job()
		h.mu.Lock()
		defer h.mu.Unlock()
		count(-1)
	})
	return nil
}

func (h *Handler) ping(w http.ResponseWriter, _ *http.Request) {
	h.mu.Lock()
	status := map[string]any{"status": map[bool]string{false: "Healthy", true: "HealthyBusy"}[h.busy > 0], "time_of_last_update": h.changed.Unix()}
	h.mu.Unlock()
	writeJSON(w, http.StatusOK, status)
}

// Serve serves runners with a [Handler] until ctx is done. Pass it as app.Config.Runtime. It
// listens on AGENTCORE_ADDR, which a deployed image sets, or else on 127.0.0.1:8080.
func Serve(ctx context.Context, store journal.Store, runners []synth.Runner, opts ...synth.Option) error {
	h, err := NewHandler(store, runners, opts...)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(os.Getenv(settings.AddrVar), "127.0.0.1:8080"))
	if err != nil {
		return fault.New(synth.ErrConfig, "agentcore", "Set "+settings.AddrVar+" to a free HOST:PORT.", "%v", err)
	}
	slog.Info("listening", "addr", listener.Addr().String())
	web := &http.Server{Handler: h, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	err = errors.Join(err, h.Close())
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if web.Shutdown(last) != nil {
		web.Close()
	}
	return err
}

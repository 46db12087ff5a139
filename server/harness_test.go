package server_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

type rig struct {
	*client.Client
	t      *testing.T
	server *server.Server
	web    *httptest.Server
	store  journal.Store
}

func start(t *testing.T, cfg server.Config, runners ...synth.Runner) *rig {
	t.Helper()
	if cfg.Store == nil {
		cfg.Store = journal.NewMemory()
	}
	if cfg.Drain == 0 {
		cfg.Drain = time.Millisecond
	}
	cfg.Runners, cfg.Logger = runners, slog.New(slog.DiscardHandler)
	srv, err := server.New(cfg)
	check(t, err)
	web := httptest.NewServer(srv)
	t.Cleanup(func() {
		srv.Close()
		web.Close()
	})
	return &rig{&client.Client{URL: web.URL, APIKey: cfg.APIKey}, t, srv, web, cfg.Store}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// raw sends "METHOD /path", with headers as name and value in turn.
func (r *rig) raw(line, body string, headers ...string) (int, string) {
	r.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(r.t.Context(), method, r.URL+path, strings.NewReader(body))
	check(r.t, err)
	for i := 0; i < len(headers); i += 2 {
		if req.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			req.Host = headers[i+1]
		}
	}
	resp, err := http.DefaultClient.Do(req)
	check(r.t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	check(r.t, err)
	return resp.StatusCode, string(data)
}

func (r *rig) want(status int, line, body string, headers ...string) string {
	r.t.Helper()
	got, reply := r.raw(line, body, headers...)
	if got != status {
		r.t.Errorf("%s %.80s %v: status %d, want %d: %.300s", line, body, headers, got, status, reply)
	}
	return reply
}

func (r *rig) await(id string, status journal.Status) *synth.Result {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		res, err := synth.Load(r.t.Context(), r.store, id)
		if err == nil && res.Status == status {
			return res
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("run %s did not become %s: %+v, %v", id, status, res, err)
		}
	}
}

func weather() *synth.Agent {
	return &synth.Agent{
		Name:  "weather",
		Model: synthtest.Script(synthtest.Call("look", nil), synthtest.Say("Take a warm coat.")),
		Tools: []synth.Tool{synth.NewTool("look", "Look outside.", func(context.Context, struct{}) (string, error) { return "cold", nil }, synth.Read)},
	}
}

func echo() *synth.Agent { return &synth.Agent{Name: "echo", Model: synthtest.Script()} }

func asker(q synth.Question) *synth.Agent {
	return synth.Func("asker", func(ctx context.Context, _ string) (string, error) { return synth.Ask[string](ctx, "name", "Who?", q) })
}

// blocker waits in a read step until release is closed.
func blocker(release chan struct{}) *synth.Agent {
	return synth.Func("blocker", func(ctx context.Context, _ string) (string, error) {
		return synth.Step(ctx, "wait", func(ctx context.Context) (string, error) {
			select {
			case <-release:
				return "released", nil
			case <-ctx.Done():
				return "", ctx.Err()
			}
		}, synth.Read)
	})
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
)

func newDemo(t *testing.T, model string) (demo, *strings.Builder) {
	// Only a provider that the test itself sets up can be chosen.
	t.Setenv("SYNTH_PROVIDERS", "vllm")
	t.Setenv("VLLM_MODEL", "")
	out := new(strings.Builder)
	return demo{model: model, dir: "shop", store: filepath.Join(t.TempDir(), "demo.db"), question: usualQuestion, out: out}, out
}

func expect(t *testing.T, out *strings.Builder, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			t.Errorf("no %q in:\n%s", text, out)
		}
	}
}

func TestARealLocalModelCallsATool(t *testing.T) {
	testenv.Program(t, "ollama")
	d, out := newDemo(t, "local/tiny")
	testenv.NeedWeights(t, d.run(t.Context()))
	t.Log(out)
	expect(t, out, "is forced", `call   read_file {"path":"returns.md"}`, "Customers have 45 days")
	if _, answer, _ := strings.Cut(out.String(), "Answer:"); !strings.Contains(answer, "45 days") {
		t.Errorf("the answer does not come from the file: %s", answer)
	}
}

func TestAConfiguredProviderIsTakenAndAStoppedRunCarriesOn(t *testing.T) {
	d, out := newDemo(t, "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		message := `{"content":"45 days."}`
		switch requests.Add(1) {
		case 1:
			message = `{"tool_calls":[{"id":"a","function":{"name":"read_file","arguments":"{\"path\":\"returns.md\"}"}}]}`
		case 2:
			stop()
			<-r.Context().Done()
		}
		fmt.Fprintf(w, `{"choices":[{"message":%s,"finish_reason":"stop"}]}`, message)
	}))
	defer server.Close()
	t.Setenv("VLLM_BASE_URL", server.URL)
	t.Setenv("VLLM_MODEL", "mock")

	if err := d.run(ctx); !errors.Is(err, synth.ErrInterrupted) {
		t.Fatalf("the first run gave %v", err)
	}
	if err := d.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect(t, out, "Using vllm, because VLLM_MODEL is set", "Carrying on", "Answer: 45 days.")
	if calls := strings.Count(out.String(), "call   read_file"); calls != 1 || requests.Load() != 3 {
		t.Errorf("%d calls and %d requests:\n%s", calls, requests.Load(), out)
	}
}

func TestWithoutAnyModelTheToolsRunDirectly(t *testing.T) {
	d, out := newDemo(t, "")
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if err := os.WriteFile(filepath.Join(bin, "conda"), []byte("#!/bin/sh\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := d.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect(t, out, "conda could not install Ollama", "no model takes part", "install Ollama (https://", "shipping.md", "45 days")
}

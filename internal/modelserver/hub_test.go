package modelserver

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth/llm"
)

var weights = strings.Repeat("weights!", 1<<20)

func hub(t *testing.T, serve http.HandlerFunc) *httptest.Server {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/acme/m/tree/main", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `[{"type":"file","path":"a.gguf","size":%d,"lfs":{"oid":"%x"}},{"type":"file","path":"b.gguf"},
			{"type":"file","path":"../c.gguf"}]`, len(weights), sha256.Sum256([]byte(weights)))
	})
	mux.HandleFunc("/acme/m/resolve/main/a.gguf", serve)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	return server
}

func TestACutDownloadResumesAndIsThenUsedOffline(t *testing.T) {
	var resumed atomic.Bool
	server := hub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") == "" {
			fmt.Fprint(w, weights[:3<<20])
			return
		}
		resumed.Store(true)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
	})
	var progress strings.Builder
	c := Config{Weights: "acme/m/a.gguf", Dir: t.TempDir(), Progress: &progress}
	if _, err := c.fetch(t.Context()); !errors.Is(err, llm.ErrConnection) {
		t.Fatalf("a cut download gave %v", err)
	}
	for range 2 {
		name, err := c.fetch(t.Context())
		if data, _ := os.ReadFile(name); err != nil || string(data) != weights {
			t.Fatalf("got %d bytes, %v", len(data), err)
		}
		server.Close()
	}
	if !resumed.Load() || !strings.Contains(progress.String(), "8 of 8 MB") {
		t.Errorf("resumed %v, with progress:\n%s", resumed.Load(), &progress)
	}
}

func TestWeightsThatCannotBeHadSayWhy(t *testing.T) {
	hub(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(weights)) })
	for name, want := range map[string]string{
		"acme/m/a.gguf":    "checksum",
		"acme/m":           "a.gguf, b.gguf",
		"acme/other":       "404",
		"acme/m/../x.gguf": "neither",
		"models/x.gguf":    "neither",
	} {
		_, err := Config{Weights: name, Dir: t.TempDir()}.fetch(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "c.gguf") {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

//go:build unix

package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/synth/synth/internal/test/fakellm"
	"github.com/synth/synth/internal/test/testenv"
)

// built returns the real binary, which starts sooner than this test's.
func built(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "synth")
	succeed(b, command(b, testenv.Root(b), "go", "build", "-o", path, "./cmd/synth"))
	return path
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "slowest-ms")
}

// BenchmarkFirstRequest times `synth run` from its start until the provider hears from it.
func BenchmarkFirstRequest(b *testing.B) {
	heard := make(chan time.Time, 1)
	llm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		heard <- time.Now()
		fakellm.Serve(w, r)
	}))
	defer llm.Close()
	synth, dir := built(b), b.TempDir()
	save(b, filepath.Join(dir, "agent.yaml"), "model: openai-chat/tokens-1\ntools: [read_file, grep]\nbase_url: "+llm.URL+"/v1")
	var times []time.Duration
	for b.Loop() {
		cmd, start := command(b, dir, synth, "run", ".", "hello"), time.Now()
		succeed(b, cmd)
		times = append(times, (<-heard).Sub(start))
	}
	reportTimes(b, times)
}

// BenchmarkGoReload times `synth dev` from a save until the new code has answered.
func BenchmarkGoReload(b *testing.B) {
	p, change := goChat(b, built(b))
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		word := fmt.Sprint("at", start.UnixNano()) // nothing that the build cache has seen
		change(`"` + word + `"`)
		p.sees("Reloaded").types(callLook).sees(word)
		times = append(times, time.Since(start))
	}
	reportTimes(b, times)
}

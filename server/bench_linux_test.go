package server_test

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/app"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/test/fakellm"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/sqlite"
)

// TestMain lets this test binary be the server that is measured. The callers and the
// stand-in model are in the benchmark's own process.
func TestMain(m *testing.M) {
	if url := os.Getenv("BENCH_LLM"); url != "" {
		add := synth.NewTool("add", "Add two numbers.", func(_ context.Context, a struct {
			A int `json:"a"`
			B int `json:"b"`
		}) (int, error) {
			return a.A + a.B, nil
		}, synth.Read)
		var agents []synth.Runner
		for _, script := range []string{"tools-1", "drip-500"} {
			model, err := provider.New(provider.Config{Model: "openai-chat/" + script, BaseURL: url})
			if err != nil {
				panic(err)
			}
			agents = append(agents, &synth.Agent{Name: script, Model: model, Tools: []synth.Tool{add}})
		}
		app.Main(app.Config{Store: sqlite.Open, Server: server.Config{Logger: slog.New(slog.DiscardHandler)}}, agents...)
	}
	m.Run()
}

type measured struct {
	*client.Client
	pid int
}

func startMeasured(b *testing.B, file string, env ...string) measured {
	model := httptest.NewServer(http.HandlerFunc(fakellm.Serve))
	b.Cleanup(model.Close)
	cmd := exec.Command(os.Args[0], "serve", "--addr", "127.0.0.1:0", "--store", file)
	cmd.Env = append(append(cmd.Environ(), env...), "BENCH_LLM="+model.URL+"/v1")
	stderr, err := cmd.StderrPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(stderr).ReadString('\n')
	check(b, err)
	web := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}
	return measured{&client.Client{URL: strings.TrimSpace(strings.TrimPrefix(line, "Listening on ")), HTTPClient: web}, cmd.Process.Pid}
}

// field returns the number after a label in one of the server's files in /proc.
func (m measured) field(file, label string) (value float64) {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", m.pid, file))
	_, rest, _ := strings.Cut(string(data), label)
	_, _ = fmt.Sscan(rest, &value)
	return value
}

func (m measured) cpu() time.Duration {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", m.pid))
	var user, system int64
	_, _ = fmt.Sscan(strings.Join(strings.Fields(string(data))[13:15], " "), &user, &system)
	return time.Duration(user+system) * 10 * time.Millisecond
}

// Each run streams 100 chunks over 50 s to a watcher of its own.
func BenchmarkStreams(b *testing.B) {
	const runs = 5000
	m := startMeasured(b, filepath.Join(b.TempDir(), "runs.db"))
	var open, most atomic.Int64
	var watchers sync.WaitGroup
	for range runs {
		time.Sleep(time.Millisecond)
		watchers.Go(func() {
			chunks := 0
			for ev, err := range m.Stream(b.Context(), client.RunRequest{Agent: "drip-500", Input: "Tell me a story."}) {
				if err != nil {
					b.Error(err)
				} else if ev.Type == synth.EventText {
					if chunks++; chunks == 1 {
						most.Store(max(most.Load(), open.Add(1)))
					}
				}
			}
			if open.Add(-1); chunks != 100 {
				b.Errorf("%d chunks", chunks)
			}
		})
	}
	watchers.Wait()
	b.ReportMetric(float64(most.Load()), "streams-at-once")
	b.ReportMetric(m.field("status", "VmHWM:")/1024, "peak-MiB")
}

// makeRuns has 200 callers each wait for their share of runs: a model call, a tool call and a model call.
func (m measured) makeRuns(b *testing.B, runs int) {
	const callers = 200
	var calling sync.WaitGroup
	for range callers {
		calling.Go(func() {
			for range runs / callers {
				if res, err := m.Run(b.Context(), client.RunRequest{Agent: "tools-1", Input: "Add."}); err != nil || len(res.ToolCalls) != 1 {
					b.Error(res, err)
					return
				}
			}
		})
	}
	calling.Wait()
}

func BenchmarkTwoTurnRuns(b *testing.B) {
	const runs = 10_000
	m := startMeasured(b, filepath.Join(b.TempDir(), "runs.db"))
	began := time.Now()
	m.makeRuns(b, runs)
	b.ReportMetric(runs/time.Since(began).Seconds(), "runs/s")
	b.ReportMetric(m.cpu().Seconds()*1000/runs, "server-cpu-ms/run")
}

// Two servers take turns, so that a change in the machine's load falls on both.
func BenchmarkEncryption(b *testing.B) {
	const rounds, runs = 10, 1000
	plain := startMeasured(b, filepath.Join(b.TempDir(), "plain.db"))
	encrypted := startMeasured(b, filepath.Join(b.TempDir(), "encrypted.db"), "SYNTH_STORE_KEY="+strings.Repeat("A", 43))
	for range rounds {
		plain.makeRuns(b, runs)
		encrypted.makeRuns(b, runs)
	}
	b.ReportMetric(plain.cpu().Seconds()*1000/rounds/runs, "plain-cpu-ms/run")
	b.ReportMetric(encrypted.cpu().Seconds()/plain.cpu().Seconds(), "encrypted/plain")
}

// The runs have a real run's summary, and one record each. One in 1,000 has failed, and one in 1,000 has each label.
func BenchmarkListAmongAMillion(b *testing.B) {
	const runs, writers = 1_000_000, 250
	ctx, file := b.Context(), filepath.Join(b.TempDir(), "runs.db")
	db, err := sqlite.Open(ctx, file)
	check(b, err)
	sample, err := weather().Run(ctx, "Do I need a coat in Oslo?", synth.WithStore(db))
	check(b, err)
	like, err := db.Head(ctx, sample.RunID)
	check(b, err)
	var filling sync.WaitGroup
	var next atomic.Int64
	for range writers {
		filling.Go(func() {
			for n := next.Add(1); n < runs; n = next.Add(1) {
				head, first := like, sample.Journal[0]
				if head.Labels, first.Time = map[string]string{"user": fmt.Sprint(n % 1000)}, time.Now(); n%1000 == 7 {
					head.Status = journal.Failed
				}
				w, err := db.Claim(ctx, fmt.Sprintf("run-%07d", n), nil)
				if err == nil {
					err = w.Append(ctx, journal.Batch{Head: &head, Records: []journal.Record{first}})
					_ = w.Release(ctx)
				}
				if err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	filling.Wait()
	check(b, db.Close())
	m := startMeasured(b, file)
	for name, q := range map[string]client.Query{
		"all": {}, "status": {Status: []journal.Status{journal.Failed}}, "agent": {Agent: "weather"}, "label": {Labels: map[string]string{"user": "42"}},
	} {
		var took []time.Duration
		for range 9 {
			began := time.Now()
			page, err := m.Runs(ctx, q)
			if check(b, err); len(page.Runs) != 100 {
				b.Fatalf("%s: %d runs", name, len(page.Runs))
			}
			took, q.Cursor = append(took, time.Since(began)), page.Next
		}
		b.ReportMetric(slices.Max(took).Seconds()*1000, name+"-worst-ms")
	}
}

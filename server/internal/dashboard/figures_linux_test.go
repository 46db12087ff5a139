package dashboard_test

import (
	"flag"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/synth/synth"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/synthtest"
)

var storedRuns = flag.Int("runs", 100_000, "how many runs BenchmarkFirstFigures stores")

func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // it fails only on a bad argument
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkFirstFigures loads each screen afresh, until it shows stored data. It gives the
// medians of five loads: the time until then, the slowest request, and the server's CPU time.
// Run it with -benchtime 1x.
func BenchmarkFirstFigures(b *testing.B) {
	files := fstest.MapFS{}
	for i := range 1000 {
		files[fmt.Sprintf("policy-%d.md", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "Item %d may be returned within 45 days.", i)}
	}
	base := &knowledge.Base{Name: "policies", FS: files}
	s := openShop(b, "", &synth.Agent{Name: "policies", Model: synthtest.Script(), Toolkits: []synth.Toolkit{base.Toolkit()}})
	s.stock(*storedRuns)
	s.post("/v1/documents/suites/support", `{"value": {"cases": [{"input": "Hello", "expected": "Hi"}]}}`)
	s.useAgentCore()
	s.post("/v1/knowledge/policies/sync", "")
	page := openBrowser(b, s.url)
	for _, screen := range []struct{ name, hash, shows string }{
		{"chat", "chat", `a[href*="chat/t0"]`},
		{"inbox", "inbox", ".pending"},
		{"runs", "runs", "tbody tr"},
		{"search", "runs?q=order+n77", "tbody tr"},
		{"run", "runs/run-000077", ".step"},
		{"flow", "flow", ".node"},
		{"evals", "evals/support", ".case-row"},
		{"telemetry-agent", "telemetry", ".plot a"},
		{"telemetry-model", "telemetry?by=model", ".plot a"},
		{"telemetry-label", "telemetry?by=label", ".plot a"},
		{"telemetry-thread", "telemetry?by=thread", ".plot a"},
		{"verification", "verification", "details.outcome"},
		{"tools", "tools?agent=support", `a[href*="look_up"]`},
		{"scenarios", "scenarios", ".case-row"},
		{"prompts", "prompts", "textarea"},
		{"compare", "compare", "textarea"},
		{"schedules", "schedules", "h2 ~ p"},
		{"documents", "documents", "tbody tr"},
		{"documents-none", "documents?agent=support", ".empty"},
		{"agentcore", "agentcore", "tbody tr"},
	} {
		b.Run(screen.name, func(b *testing.B) {
			page.TB = b
			var shown, slowest, cpu []float64
			for range 5 {
				used := cpuTime()
				page.visit(screen.hash)
				page.until(`document.querySelector(%s) && (window.shownAt = performance.now())`, screen.shows)
				cpu = append(cpu, (cpuTime()-used).Seconds()*1000)
				shown = append(shown, resultOf(page, chromedp.Evaluate[float64](`window.shownAt`)))
				slowest = append(slowest, resultOf(page, chromedp.Evaluate[float64](`Math.max(...performance.getEntriesByType("resource").map(e => e.duration))`)))
			}
			for unit, tries := range map[string][]float64{"shown-ms": shown, "slowest-request-ms": slowest, "server-cpu-ms": cpu} {
				slices.Sort(tries)
				b.ReportMetric(tries[2], unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
	page.TB = b
}

// Bench measures what agent frameworks cost their own process, against a scripted
// model server on loopback. It needs Linux. docs/performance.md has the method and the figures.
//
//	make bench
//	go -C bench run . -workloads loop -contenders Synth,Eino -profile
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/synth/synth/bench/internal/job"
	"github.com/synth/synth/internal/test/fakellm"
)

var (
	rounds        = flag.Int("rounds", 11, "how many times each contender does each workload")
	slowRounds    = flag.Int("slow-rounds", 3, "the same for Python contenders, and for memory")
	roundTime     = flag.Duration("time", 400*time.Millisecond, "the CPU time to aim at in one round")
	onlyWorkloads = flag.String("workloads", "", "names, separated by commas (default all)")
	onlyEntrants  = flag.String("contenders", "", "names, separated by commas (default all)")
	profile       = flag.Bool("profile", false, "write the Go contenders' profiles to "+buildDir)
)

// pythonOpenRuns stays below the 1,000 connections that OpenAI's Python client allows.
const pythonOpenRuns = 200

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func chosen[T any](all []T, names string, nameOf func(T) string) ([]T, error) {
	if names == "" {
		return all, nil
	}
	var out []T
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(all, func(item T) bool { return strings.EqualFold(nameOf(item), name) })
		if i < 0 {
			return nil, fmt.Errorf("%q is not in workloads.go or contenders.go", name)
		}
		out = append(out, all[i])
	}
	return out, nil
}

func run() error {
	entrants, err := chosen(contenders, *onlyEntrants, func(c contender) string { return c.name })
	if err != nil {
		return err
	}
	todo, err := chosen(workloads(), *onlyWorkloads, func(w workload) string { return w.name })
	if err != nil {
		return err
	}
	for _, c := range slices.CompactFunc(slices.Clone(entrants), func(a, b contender) bool { return a.program == b.program }) {
		log.Println("building", c.program)
		if err := c.build(); err != nil {
			return err
		}
	}
	var m model
	server := httptest.NewServer(&m)
	m.url = server.URL
	for _, w := range todo {
		entries, err := m.compare(w, entrants)
		if err != nil {
			return err
		}
		writeTable(os.Stdout, w, entries)
	}
	return nil
}

// A model is the scripted server, which counts its requests.
type model struct {
	url      string
	requests atomic.Int64
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	fakellm.Serve(w, r)
}

// An entry is one contender's part in one workload.
type entry struct {
	contender
	process *process
	runs    int
	samples []sample
}

// compare has the contenders take turns, each round beginning with the next of them.
func (m *model) compare(w workload, entrants []contender) (entries []*entry, _ error) {
	for _, c := range entrants {
		if c.enters(w) {
			e := &entry{contender: c, runs: w.job.Runs}
			defer e.stop()
			entries = append(entries, e)
		}
	}
	for round := range *rounds {
		for i := range entries {
			e := entries[(round+i)%len(entries)]
			if round >= *slowRounds && (e.python() || w.job.Open) {
				continue
			}
			if err := m.round(w, e); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", w.name, e.name, err)
			}
		}
	}
	return entries, nil
}

func (e *entry) stop() {
	if e.process != nil {
		e.process.stop()
		e.process = nil
	}
}

func (m *model) round(w workload, e *entry) (err error) {
	if e.process == nil {
		if e.process, err = e.start(); err != nil {
			return err
		}
	}
	if w.job.Open {
		defer e.stop()
		if e.python() {
			e.runs = pythonOpenRuns
		}
	}
	if e.runs == 0 {
		if e.runs, err = m.warmUp(w, e); err != nil {
			return err
		}
	}
	if *profile {
		w.job.Profile = filepath.Join(buildDir, w.name+"-"+e.program+e.arg)
	}
	report, err := m.do(w, e, e.runs)
	e.samples = append(e.samples, w.sample(e.runs, report))
	return err
}

// warmUp returns how many runs fill a round.
func (m *model) warmUp(w workload, e *entry) (int, error) {
	for runs := 1; ; runs *= 4 {
		report, err := m.do(w, e, runs)
		if err != nil || report.CPU > *roundTime/8 {
			return max(1, int(time.Duration(runs)**roundTime/max(report.CPU, 1))), err
		}
	}
}

func (m *model) do(w workload, e *entry, runs int) (job.Report, error) {
	w.job.URL, w.job.Runs = m.url, runs
	m.requests.Store(0)
	report, err := e.process.do(w.job)
	if err == nil {
		err = w.check(runs, report, m.requests.Load())
	}
	return report, err
}

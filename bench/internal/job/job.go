// Package job is what the benchmark asks of a contender: a Job on each line of stdin,
// and a Report for it on stdout. contender/python does the same.
package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Every contender's agent has these words, and one tool.
const (
	Instructions    = "You add numbers with the tool."
	Prompt          = "Go on until you are done."
	ToolName        = "add"
	ToolDescription = "Add two numbers."
	MaxTurns        = 1000
)

// A Job is a number of identical streaming runs.
type Job struct {
	// URL is the scripted server's root, and API is chat, responses or anthropic.
	URL string `json:"url"`
	API string `json:"api"`
	// Model names the server's script.
	Model string `json:"model"`
	Runs  int    `json:"runs"`
	// Padding is added to each tool result.
	Padding int `json:"padding"`
	// Open starts the runs together, and reports their memory once each has its first text.
	Open bool `json:"open"`
	// Resume has Synth stop before the last turn, and reports the time that it takes to go on.
	Resume bool `json:"resume"`
	// Dir is a folder for a contender that stores its runs. It is the same in all the jobs of a process,
	// and the store stays open between them, as a service's does.
	Dir string `json:"dir"`
	// Profile, if set, begins the names of a Go contender's CPU and heap profiles.
	Profile string `json:"profile"`
}

// A Report holds totals over a Job's runs.
type Report struct {
	CPU       time.Duration `json:"cpu_ns"`
	Resumed   time.Duration `json:"resumed_ns"`
	Allocs    uint64        `json:"allocs"`
	Resident  int64         `json:"resident"`
	ToolCalls int64         `json:"tool_calls"`
	TextBytes int64         `json:"text_bytes"`
}

// Args are the tool's arguments.
type Args struct {
	A int `json:"a"`
	B int `json:"b"`
}

// Work is a Job being done.
type Work struct {
	Job
	// Resumed is for the contender to add to.
	Resumed time.Duration

	padding     string
	calls, text atomic.Int64
}

// Add is the tool.
func (w *Work) Add(args Args) string {
	w.calls.Add(1)
	return strconv.Itoa(args.A+args.B) + w.padding
}

// A Run streams one run, and passes each piece of text to see.
type Run func(ctx context.Context, see func(text string)) error

// Serve answers jobs until stdin ends. prepare builds the agent, and is not measured.
func Serve(prepare func(context.Context, *Work) (Run, error)) {
	ctx, jobs := context.Background(), json.NewDecoder(os.Stdin)
	for jobs.More() {
		w := new(Work)
		must(jobs.Decode(&w.Job))
		w.padding = strings.Repeat(" lorem ipsum do", w.Padding/15+1)[:w.Padding]
		run, err := prepare(ctx, w)
		must(err)
		measure := w.inTurn
		if w.Open {
			measure = w.together
		}
		stop := w.profile()
		report := measure(ctx, run)
		stop()
		report.ToolCalls, report.TextBytes, report.Resumed = w.calls.Load(), w.text.Load(), w.Resumed
		must(json.NewEncoder(os.Stdout).Encode(report))
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func (w *Work) profile() (stop func()) {
	if w.Profile == "" {
		return func() {}
	}
	cpu, err := os.Create(w.Profile + ".cpu")
	must(err)
	heap, err := os.Create(w.Profile + ".heap")
	must(errors.Join(err, pprof.StartCPUProfile(cpu)))
	return func() {
		pprof.StopCPUProfile()
		must(errors.Join(pprof.WriteHeapProfile(heap), heap.Close(), cpu.Close()))
	}
}

func (w *Work) inTurn(ctx context.Context, run Run) Report {
	runtime.GC()
	cpu, allocs := used()
	for range w.Runs {
		must(run(ctx, func(text string) { w.text.Add(int64(len(text))) }))
	}
	cpuAfter, allocsAfter := used()
	return Report{CPU: cpuAfter - cpu, Allocs: allocsAfter - allocs}
}

func used() (cpu time.Duration, allocs uint64) {
	var usage syscall.Rusage
	var memory runtime.MemStats
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	runtime.ReadMemStats(&memory)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.Mallocs
}

// together leaves its runs open: the process ends after its report.
func (w *Work) together(ctx context.Context, run Run) Report {
	open := func(runs int) {
		var opened sync.WaitGroup
		opened.Add(runs)
		for range runs {
			go func() {
				err := run(ctx, func(text string) {
					if text != "" {
						w.text.Add(int64(len(text)))
						opened.Done()
					}
				})
				log.Fatal("a run ended early: ", err)
			}()
		}
		opened.Wait()
	}
	open(1) // pays for what is loaded once
	w.text.Store(0)
	before := resident()
	open(w.Runs)
	time.Sleep(time.Second) // lets a store take what the runs have buffered
	return Report{Resident: resident() - before}
}

func resident() int64 {
	debug.FreeOSMemory()
	statm, err := os.ReadFile("/proc/self/statm")
	must(err)
	var size, pages int64
	_, err = fmt.Sscan(string(statm), &size, &pages)
	must(err)
	return pages * int64(os.Getpagesize())
}

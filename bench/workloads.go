package main

import (
	"fmt"
	"time"

	"github.com/synth/synth/bench/internal/job"
)

// A workload is a job, with what one run of it must do and how its report is read.
type workload struct {
	name, title string
	job         job.Job
	// Each run makes this many requests and tool calls, and streams this much text.
	requests, toolCalls, textBytes int
	// units is how many of the title's units a run holds, and scale turns CPU time into its figure.
	units int
	scale time.Duration
}

func workloads() []workload {
	loop := workload{name: "loop", title: "10-tool loop, µs of CPU per request", job: job.Job{API: "chat", Model: "tools-10"},
		requests: 11, toolCalls: 10, textBytes: len("done"), units: 11, scale: time.Microsecond}
	chunks := workload{name: "chunks", title: "10,000 chunks, µs of CPU per chunk", job: job.Job{API: "chat", Model: "tokens-10000"},
		requests: 1, textBytes: 10_000 * len(" tok"), units: 10_000, scale: time.Microsecond}
	long := workload{name: "long", title: "100 turns of 2 KB results, ms of CPU per run", job: job.Job{API: "chat", Model: "tools-100", Padding: 2048},
		requests: 101, toolCalls: 100, textBytes: len("done"), units: 1, scale: time.Millisecond}
	all := []workload{loop, long, chunks,
		{name: "open", title: "2,000 open runs, KiB resident each", job: job.Job{API: "chat", Model: "drip-3600000", Open: true, Runs: 2000},
			textBytes: len(" tok"), units: 1},
		{name: "resume", title: "Resuming a run of 1,000 steps, ms", job: job.Job{API: "chat", Model: "tools-500", Resume: true, Runs: 1},
			requests: 501, toolCalls: 500, textBytes: len("done"), units: 1},
	}
	for _, api := range []string{"anthropic", "responses"} {
		for _, w := range []workload{loop, long, chunks} {
			w.name, w.title, w.job.API = w.name+"-"+api, w.title+" ("+api+")", api
			all = append(all, w)
		}
	}
	return all
}

// check reports a contender that did other work than was asked.
func (w workload) check(runs int, r job.Report, requests int64) error {
	got := [3]int64{requests, r.ToolCalls, r.TextBytes}
	want := [3]int64{int64(runs * w.requests), int64(runs * w.toolCalls), int64(runs * w.textBytes)}
	if w.job.Open {
		want[0] = int64(runs) + 1
	}
	if got != want {
		return fmt.Errorf("its requests, tool calls and bytes of text were %v, not %v", got, want)
	}
	return nil
}

// A sample is one round's figures, for each unit of a workload.
type sample struct{ figure, allocs float64 }

func (w workload) sample(runs int, r job.Report) sample {
	units := float64(runs * w.units)
	switch {
	case w.job.Open:
		return sample{figure: float64(r.Resident) / 1024 / units}
	case w.job.Resume:
		return sample{figure: float64(r.Resumed) / float64(time.Millisecond) / units}
	}
	return sample{float64(r.CPU) / float64(w.scale) / units, float64(r.Allocs) / units}
}

package server_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/sqlite"
)

// BenchmarkSleepingRuns puts 100,000 runs to sleep, and measures what they add to the
// process. Then 4,000 more come due among them, at 200 a second.
func BenchmarkSleepingRuns(b *testing.B) {
	const sleepers, wakers, interval = 100_000, 4000, time.Second / 200
	ctx := b.Context()
	store, err := sqlite.Open(ctx, filepath.Join(b.TempDir(), "runs.db"))
	check(b, err)
	b.Cleanup(func() { store.Close() })
	lateness := make(chan time.Duration, wakers)
	srv := worker(b, server.Config{Store: store}, synth.Func("sleeper", func(ctx context.Context, until string) (bool, error) {
		moment, err := time.Parse(time.RFC3339Nano, until)
		if err == nil {
			err = synth.SleepUntil(ctx, "nap", moment)
		}
		if err == nil {
			lateness <- time.Since(moment)
		}
		return true, err
	}))
	putToSleep := func(count int, first time.Time) {
		var group errgroup.Group
		group.SetLimit(64)
		for i := range count {
			group.Go(func() error {
				until := first.Add(time.Duration(i) * interval).Format(time.RFC3339Nano)
				for ev, err := range srv.Stream(ctx, client.RunRequest{Input: until}) {
					if err != nil || ev.Result != nil && ev.Result.Status != journal.Waiting {
						return fmt.Errorf("the run did not sleep: %+v: %w", ev.Result, err)
					}
				}
				return nil
			})
		}
		check(b, group.Wait())
	}
	heapBefore, goroutinesBefore := liveHeap(), runtime.NumGoroutine()
	residentBefore := residentMiB(b)
	putToSleep(sleepers, time.Now().Add(24*time.Hour))
	time.Sleep(time.Second)
	b.ReportMetric((liveHeap()-heapBefore)/(1<<20), "heap-MiB-added")
	b.ReportMetric(residentMiB(b)-residentBefore, "resident-MiB-added")
	b.ReportMetric(float64(runtime.NumGoroutine()-goroutinesBefore), "goroutines-added")

	putToSleep(wakers, time.Now().Add(20*time.Second))
	late := make([]time.Duration, wakers)
	for i := range late {
		late[i] = <-lateness
	}
	slices.Sort(late)
	b.ReportMetric(float64(late[wakers/2].Milliseconds()), "p50-wake-ms")
	b.ReportMetric(float64(late[wakers*99/100].Milliseconds()), "p99-wake-ms")
}

func liveHeap() float64 {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// residentMiB includes SQLite's caches, which are outside Go's heap.
func residentMiB(b *testing.B) float64 {
	data, err := os.ReadFile("/proc/self/statm")
	check(b, err)
	var size, pages int
	_, err = fmt.Sscan(string(data), &size, &pages)
	check(b, err)
	return float64(pages*os.Getpagesize()) / (1 << 20)
}

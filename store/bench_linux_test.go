package store_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
)

var benchRuns = flag.Int("runs", 1_000_000, "how many runs BenchmarkAMonthOfRuns stores")

var march = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// fillMonth stores runs that are spread evenly over March, each as one record with a real run's
// summary. They are of 3 agents, 2 models and 1,000 users, four to a thread, and each has 30
// words from a vocabulary of 100,000 in which a word's frequency falls with its rank.
func fillMonth(b *testing.B, db journal.Store) {
	ctx := b.Context()
	scratch := journal.NewMemory()
	sample, err := clerk().Run(ctx, "Where is my order?", synth.WithStore(scratch))
	must(b, err)
	like, err := scratch.Head(ctx, sample.RunID)
	must(b, err)
	var filling errgroup.Group
	filling.SetLimit(64)
	r := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(r, 1.05, 1, 100_000)
	for n := range *benchRuns {
		var text strings.Builder
		for range 30 {
			fmt.Fprintf(&text, "w%d ", vocabulary.Uint64())
		}
		head, first, user := like, sample.Journal[0], n/4%1000
		first.Time = march.Add(31 * 24 * time.Hour / time.Duration(*benchRuns) * time.Duration(n))
		head.Name, head.Labels = fmt.Sprint("agent", user%3), map[string]string{"user": fmt.Sprint(user), "thread": fmt.Sprintf("t%07d", n/4)}
		line := journal.Line{Day: journal.DayOf(first.Time), Model: fmt.Sprint("model", user%2), Sums: journal.Sums{Runs: 1, Calls: 2, Input: 900, Output: 80, Nanodollars: 4e6}}
		head.Index = &journal.Index{Text: text.String(), Account: &journal.Account{Key: fmt.Sprintf("%029d", n), Agent: head.Name, Labels: head.Labels, Lines: []journal.Line{line}}}
		filling.Go(func() error {
			w, err := db.Claim(ctx, fmt.Sprintf("run-%07d", n), nil)
			if err != nil {
				return err
			}
			if err := w.Append(ctx, journal.Batch{Head: &head, Records: []journal.Record{first}}); err != nil {
				return err
			}
			return w.Release(ctx)
		})
	}
	must(b, filling.Wait())
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // it fails only on a bad argument
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// report gives the medians of five tries: the time taken, and this process's CPU time, which
// for SQLite includes the database's.
func report(b *testing.B, name string, try func()) {
	var took, cpu []time.Duration
	for range 5 {
		began, used := time.Now(), cpuTime()
		try()
		took, cpu = append(took, time.Since(began)), append(cpu, cpuTime()-used)
	}
	slices.Sort(took)
	slices.Sort(cpu)
	b.ReportMetric(took[2].Seconds()*1000, name+"-ms")
	b.ReportMetric(cpu[2].Seconds()*1000, name+"-cpu-ms")
}

func measureMonth(b *testing.B, db journal.Store) {
	user := journal.Query{Labels: map[string]string{"user": "42"}}
	for name, q := range map[string]synth.SearchQuery{
		"common": {Words: "w0"}, "middling": {Words: "w300"}, "rare": {Words: "w90000"}, "absent": {Words: "unheard"},
		"two": {Words: "w1 w5000"}, "common-of-user": {Words: "w0", Query: user}, "early-days": {Words: "w40", Query: journal.Query{Before: march.AddDate(0, 0, 2)}},
	} {
		report(b, "search-"+name, func() {
			page, err := synth.Search(b.Context(), db, q)
			if must(b, err); len(page.Runs) == 0 != (name == "absent") {
				b.Fatalf("%s found %d runs", name, len(page.Runs))
			}
		})
	}
	for _, groupBy := range []string{"tenant", "day,model", "label:user", "thread"} {
		report(b, "usage-"+groupBy, func() {
			sums, err := synth.SumUsage(b.Context(), db, synth.UsageQuery{From: march, To: march.AddDate(0, 1, 0), GroupBy: strings.Split(groupBy, ",")})
			if must(b, err); sums.Total.Runs != int64(*benchRuns) {
				b.Fatalf("by %s there are %d runs", groupBy, sums.Total.Runs)
			}
		})
	}
	report(b, "sweep", func() {
		_, err := db.List(b.Context(), journal.Query{AllTenants: true, Status: []journal.Status{journal.Queued, journal.Interrupted}})
		must(b, err)
	})
	report(b, "usage-of-user", func() {
		_, err := synth.SumUsage(b.Context(), db, synth.UsageQuery{From: march, Labels: user.Labels, GroupBy: []string{"day"}})
		must(b, err)
	})
}

// Run it with -benchtime 1x.
func BenchmarkAMonthOfRuns(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) {
		db := open(b, filepath.Join(b.TempDir(), "runs.db"))
		fillMonth(b, db)
		measureMonth(b, db)
	})
	b.Run("postgres", func(b *testing.B) {
		address := testenv.Postgres(b).URL
		db := open(b, address+"&synchronous_commit=off")
		fillMonth(b, db)
		execSQL(b, address, "VACUUM ANALYZE")
		measureMonth(b, db)
	})
}

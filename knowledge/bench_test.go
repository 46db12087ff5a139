//go:build unix

package knowledge_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/store/sqlite"
)

// words returns n words from a vocabulary of 50,000, as unevenly used as those of a language.
func words(zipf *rand.Zipf, n int) string {
	var text strings.Builder
	for range n {
		fmt.Fprintf(&text, "w%dx ", zipf.Uint64())
	}
	return text.String()
}

// byChance gives each text a random vector of the size that all-MiniLM-L6-v2 makes.
type byChance struct{}

func (byChance) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		r := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(text))), 0))
		for range 384 {
			vectors[i] = append(vectors[i], r.Float32()-0.5)
		}
	}
	return vectors, nil
}

// BenchmarkLarge has 10,000 files of 10 passages of 80 words, in SQLite. A query has 6 words.
func BenchmarkLarge(b *testing.B) {
	dir, zipf := b.TempDir(), rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 50_000)
	for i := range 10_000 {
		var text strings.Builder
		for range 10 {
			fmt.Fprintf(&text, "## %s\n%s\n", words(zipf, 2), words(zipf, 80))
		}
		name := fmt.Sprintf("%d/%d.md", i%100, i)
		write(b, dir, name, text.String())
		check(b, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	for _, base := range []*knowledge.Base{{Name: "words", Folder: dir}, {Name: "fused", Folder: dir, Embedder: byChance{}}} {
		b.Run(base.Name, func(b *testing.B) {
			db, began := openSQLite(b), time.Now()
			passages := syncAll(b, base, db).Passages
			first := time.Since(began)
			b.Run("unchanged", func(b *testing.B) {
				defer reportCPU(b)()
				for b.Loop() {
					if report := syncAll(b, base, db); report.Unchanged != 10_000 {
						b.Fatalf("%+v", report)
					}
				}
				b.ReportMetric(first.Seconds(), "s/first-sync")
			})
			b.Run("search", func(b *testing.B) {
				defer reportCPU(b)()
				for b.Loop() {
					query := words(zipf, 6)
					if len(search(b, base, db, query, 0)) != 5 || passages != 100_000 {
						b.Fatal("too few passages")
					}
				}
			})
		})
	}
}

func openSQLite(t testing.TB) journal.Store {
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"))
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// reportCPU returns a function that reports the CPU time since this call, which a busy machine does not lengthen.
func reportCPU(b *testing.B) func() {
	used := func() time.Duration {
		var usage syscall.Rusage
		check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	began := used()
	return func() { b.ReportMetric(float64((used()-began).Milliseconds())/float64(b.N), "cpu-ms/op") }
}

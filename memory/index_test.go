package memory

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/sqlite"
)

func TestCacheDropsTheIndexUsedLongestAgo(t *testing.T) {
	var cache indexCache
	db := journal.NewMemory()
	kept, dropped := cache.get(db, "kept"), cache.get(db, "dropped")
	for i := range maxIndexes {
		cache.get(db, fmt.Sprint(i))
		cache.get(db, "kept")
	}
	if len(cache.indexes) != maxIndexes || cache.get(db, "kept") != kept || cache.get(db, "dropped") == dropped {
		t.Errorf("the cache has %d indexes, or the wrong ones", len(cache.indexes))
	}
}

type randomEmbedder struct{}

func (randomEmbedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(texts[0]))), 0))
	vector := make([]float32, 384)
	for i := range vector {
		vector[i] = random.Float32() - 0.5
	}
	return [][]float32{vector}, nil
}

// BenchmarkRecall finds the best 5 of 100,000 vectors of 384 dimensions in SQLite.
func BenchmarkRecall(b *testing.B) {
	ctx := b.Context()
	db, err := sqlite.Open(ctx, filepath.Join(b.TempDir(), "synth.db"))
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	s := &Semantic{Store: db, Embedder: randomEmbedder{}}
	var filling errgroup.Group // concurrent writes share their commits
	filling.SetLimit(500)
	for i := range 100_000 {
		filling.Go(func() error {
			vectors, err := s.embed(ctx, []string{fmt.Sprint(i)})
			if err != nil {
				return err
			}
			return db.Put(ctx, "notes/s", slotKey(i), encodeSlot(fmt.Sprint(i), vectors[0], strictjson.Must(Note{Text: fmt.Sprint(i)})))
		})
	}
	if err := filling.Wait(); err != nil {
		b.Fatal(err)
	}
	recall := func() {
		if notes, err := s.Recall(ctx, "s", "query", 5); err != nil || len(notes) != 5 {
			b.Fatal(len(notes), err)
		}
	}
	began := time.Now()
	recall()
	first := time.Since(began)
	for b.Loop() {
		recall()
	}
	b.ReportMetric(float64(first.Milliseconds()), "ms/first")
}

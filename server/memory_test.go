package server_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/server"
)

// A noteCounter counts the scans of a scope's notes.
type noteCounter struct {
	journal.Store
	scans *atomic.Int32
}

func (s noteCounter) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	if strings.HasPrefix(space, "notes/") {
		s.scans.Add(1)
	}
	return s.Store.Scan(ctx, space, after, limit)
}

// alike gives every text the same vector.
type alike struct{}

func (alike) Embed(_ context.Context, texts []string) ([][]float32, error) {
	return slices.Repeat([][]float32{{1, 0}}, len(texts)), nil
}

func TestServedRunsShareTheVectorsInMemory(t *testing.T) {
	store := noteCounter{journal.NewMemory(), new(atomic.Int32)}
	notes := &memory.Semantic{Embedder: alike{}}
	_, err := (&memory.Semantic{Embedder: notes.Embedder, Store: store}).Remember(t.Context(), "all", "The parcel is late.")
	check(t, err)
	recall := synth.Func("recall", func(ctx context.Context, query string) (int, error) {
		found, err := notes.Recall(ctx, "all", query, 1)
		return len(found), err
	})
	r := start(t, server.Config{Store: store}, recall)
	store.scans.Store(0)
	for range 3 {
		res, err := r.Run(t.Context(), client.RunRequest{Input: "The parcel is late."})
		if err != nil || res.Text != "1" {
			t.Fatal(res, err)
		}
	}
	if scans := store.scans.Load(); scans != 1 {
		t.Errorf("three runs loaded the vectors %d times", scans)
	}
}

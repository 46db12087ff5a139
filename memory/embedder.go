package memory

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// This file keeps the vectors of different embedders apart. An embedder is known by what
// it does, not by a name: the right one gives a note's text the vector that is stored for
// it. So the check holds for any embedder, and for notes of any age.

const (
	// sameVector is the least similarity of two vectors that one model made of one text.
	// It allows for other hardware and quantization. Different models score near 0.
	sameVector = 0.9
	// sampledNotes is how many notes are tried. One that fits is enough.
	sampledNotes = 3
	// clearedSpace holds a random mark for each space of notes that has been cleared.
	// When the mark changes, every process checks its embedder again.
	clearedSpace = "notes-cleared"
)

func (s shelf) markCleared(ctx context.Context) error {
	return s.store.Put(ctx, clearedSpace, s.space, []byte(rand.Text()))
}

// checkEmbedder fails if another embedder made the shelf's notes. Near is any vector of this one.
func (s *Semantic) checkEmbedder(ctx context.Context, shelf shelf, near []float32) error {
	mark, err := shelf.store.Get(ctx, clearedSpace, shelf.space)
	if err != nil && !errors.Is(err, journal.ErrNotFound) {
		return err
	}
	checkedAt := &s.indexes.get(shelf.store, shelf.space).checkedAt
	if last := checkedAt.Load(); last != nil && *last == string(mark) {
		return nil
	}
	sample, err := shelf.Nearest(ctx, shelf.space, near, sampledNotes)
	if err != nil || len(sample) == 0 {
		return err
	}
	for _, match := range sample {
		var note Note
		if json.Unmarshal(match.Value, &note) != nil {
			return damaged(shelf.space)
		}
		again, err := s.embed(ctx, []string{note.Text})
		if err != nil {
			return err
		}
		best, err := shelf.Nearest(ctx, shelf.space, again[0], 1)
		if err != nil {
			return err
		}
		if len(best) == 0 || best[0].Score >= sameVector {
			checkedAt.Store(new(string(mark)))
			return nil
		}
	}
	return fault.New(synth.ErrConfig, "memory", "Use the embedder that they were made with, or clear the scope.",
		"%q holds vectors that another embedder made", shelf.space)
}

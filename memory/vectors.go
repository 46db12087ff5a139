package memory

import (
	"context"

	"github.com/synth/synth/journal"
)

// Embed returns a vector of length 1 for each text. It tries again when the provider is busy.
func (s *Semantic) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return s.embed(ctx, texts)
}

// Vectors returns the vector search that s uses for a store. That is the store's own if it has
// one. Otherwise it is a search in this process over the store's key-value data, in which
// putting a key that already exists does not change its vector.
func (s *Semantic) Vectors(store journal.Store) journal.Vectors {
	if native := journal.AbilitiesOf(store).Vectors; native != nil {
		return native
	}
	return embedded{store, &s.indexes}
}

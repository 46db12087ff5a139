package memory

import (
	"context"

	"github.com/synth/synth/journal"
)

// Embed returns a vector of length 1 for each text. It tries again when the provider is busy.
func (s *Semantic) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return s.embed(ctx, texts)
}

// Vectors returns the search that s uses in a store: the store's own, or one in the process
// over its key-value data. There, a key that is present keeps its vector until it is removed.
func (s *Semantic) Vectors(store journal.Store) journal.Vectors {
	if native := journal.AbilitiesOf(store).Vectors; native != nil {
		return native
	}
	return embedded{store, &s.indexes}
}

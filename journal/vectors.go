package journal

import "context"

// Vectors is what a store may also implement if its database can search by
// similarity, as Postgres does with pgvector. Package memory then searches there
// instead of in the process. Spaces, keys and values are as in [KV], but kept
// apart from it. Vectors have length 1, and those of one space the same size:
// another is [ErrConfig].
type Vectors interface {
	// PutVector sets a value and the vector by which it is found.
	PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error
	// RemoveVectors deletes those of the given keys that are there or, given none, the whole space.
	RemoveVectors(ctx context.Context, space string, keys ...string) error
	// Nearest returns the k entries most like vector, best first.
	Nearest(ctx context.Context, space string, vector []float32, k int) ([]Match, error)
}

// A Match is an entry with its score for a query: a cosine similarity from [Vectors], and
// a positive number from [FullText].
type Match struct {
	Entry
	Score float32
}

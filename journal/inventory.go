package journal

import "context"

// Inventory is what a store may also implement to say what it holds, so that all of a
// person's or a tenant's data can be erased, and all of the store copied.
type Inventory interface {
	// Tenants returns, in order, the names of the tenants other than the default one that have logs.
	Tenants(ctx context.Context) ([]string, error)
	// Spaces returns the spaces that have entries and whose names begin with prefix.
	Spaces(ctx context.Context, prefix string) ([]Space, error)
	// ReadSpace is [KV.Scan] for a space of any kind.
	ReadSpace(ctx context.Context, space Space, after string, limit int) ([]Item, error)
	// RemoveSpace deletes a space, and returns how many entries it had.
	RemoveSpace(ctx context.Context, space Space) (int, error)
}

// A Space names a space of key-value data, of [Vectors] or of [FullText].
type Space struct {
	Kind SpaceKind
	Name string
}

// A SpaceKind says which part of a store a space belongs to.
type SpaceKind string

// The kinds of space.
const (
	ValueSpace  SpaceKind = "values"
	VectorSpace SpaceKind = "vectors"
	TextSpace   SpaceKind = "texts"
)

// An Item is an entry of a space, with its text or its vector if the space has those.
type Item struct {
	Entry
	Text   string
	Vector []float32
}

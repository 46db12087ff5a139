package journal

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// A Store keeps logs and key-value data. It is safe for concurrent use.
// A log exists from its first append until it is deleted.
type Store interface {
	// Claim makes the caller the one writer of a log, which need not exist yet.
	// While another live owner holds it, the error is [ErrConflict].
	//
	// Until the claim is released the store calls notify, if not nil, soon after
	// something is posted to the log or the claim is lost. It may call it more
	// often and from any goroutine, so notify must not block.
	Claim(ctx context.Context, id string, notify func()) (Writer, error)

	// Head describes a log, or fails with [ErrNotFound].
	Head(ctx context.Context, id string) (Head, error)
	// Read returns the records from number from on, at most limit of them if
	// limit is positive. A missing log is [ErrNotFound].
	Read(ctx context.Context, id string, from int64, limit int) ([]Record, error)
	// List returns the heads that match, newest first by Created and then by ID.
	List(ctx context.Context, q Query) ([]Head, error)

	// Post durably leaves data for the log's present or next owner. The first
	// post under a key stands until it is taken; Post returns the one that stands.
	// A missing log is [ErrNotFound].
	Post(ctx context.Context, id, key string, data []byte) ([]byte, error)

	// Delete removes a log with its posts. A claimed log is [ErrConflict], and a
	// missing one [ErrNotFound].
	Delete(ctx context.Context, id string) error

	KV

	// Close releases the store's claims and whatever it opened itself.
	Close() error
}

// A Writer is a claim on one log. Its methods are not called concurrently.
type Writer interface {
	// Seq returns the number of the log's last record, or 0.
	Seq() int64
	// Append stores a whole batch or none of it. If the claim is lost or
	// released, or the first record is not numbered Seq()+1, the error is
	// [ErrConflict]. The store does not keep b.Records, though it may keep their Data.
	// A cancelled context does not stop it, so that its outcome is known. After
	// [ErrStore] the same batch may be appended again, and is never doubled.
	Append(ctx context.Context, b Batch) error
	// Inbox returns the posts that have not been taken, ordered by key. If the
	// claim is lost, the error is [ErrConflict].
	Inbox(ctx context.Context) ([]Entry, error)
	// Release gives up the claim, even if ctx is done. Releasing it again does nothing.
	Release(ctx context.Context) error
}

// A Batch is one atomic change to a log.
type Batch struct {
	Records []Record
	// Head, if set, replaces the log's name, status, labels, wake time and
	// summary. A log's first batch has a Head and at least one record.
	Head *Head
	// Taken names the posts to remove.
	Taken []string
	// Sync asks that this batch and those before it survive a loss of power.
	// Without it they survive the death of the process.
	Sync bool
}

// A Query selects logs. Zero fields match everything.
type Query struct {
	// Kind is RunLog if empty.
	Kind string
	Name string
	// Status matches any of its values.
	Status []Status
	// Labels must all be present.
	Labels map[string]string
	// Due matches logs that have posts waiting, or a Wake no later than this.
	Due time.Time
	// Before and BeforeID page the list: pass the Created and ID of the last
	// head seen. Before alone matches logs created earlier.
	Before   time.Time
	BeforeID string
	// Limit is 100 if not positive.
	Limit int
	// AllTenants also matches the logs of every tenant, whose ids and kinds are then
	// qualified: see [SplitID]. It is for workers, and is fast with Due, or with the statuses
	// Queued, Running and Interrupted. A tenant's view ignores it.
	AllTenants bool
}

// Matches reports whether q selects a log, given whether it has posts waiting.
func (q Query) Matches(h Head, posted bool) bool {
	for key, want := range q.Labels {
		if got, ok := h.Labels[key]; !ok || got != want {
			return false
		}
	}
	if q.AllTenants {
		_, h.Kind = SplitID(h.Kind)
	}
	return h.Kind == cmp.Or(q.Kind, RunLog) &&
		(q.Name == "" || h.Name == q.Name) &&
		(len(q.Status) == 0 || slices.Contains(q.Status, h.Status)) &&
		(q.Due.IsZero() || posted || !h.Wake.IsZero() && !h.Wake.After(q.Due)) &&
		(q.Before.IsZero() || cmp.Or(h.Created.Compare(stored(q.Before)), cmp.Compare(h.ID, q.BeforeID)) < 0)
}

// KV is durable key-value data, kept apart by space. Spaces and keys are valid
// UTF-8 without NUL, and a key is not empty; values are any bytes.
type KV interface {
	// Get returns a value, or fails with [ErrNotFound].
	Get(ctx context.Context, space, key string) ([]byte, error)
	// Put sets a value.
	Put(ctx context.Context, space, key string, value []byte) error
	// Add sets a value that must be new, or fails with [ErrConflict].
	Add(ctx context.Context, space, key string, value []byte) error
	// Remove deletes a value if it is there.
	Remove(ctx context.Context, space, key string) error
	// Scan returns the entries whose keys sort bytewise after the given one, in
	// order, at most limit of them if limit is positive.
	Scan(ctx context.Context, space, after string, limit int) ([]Entry, error)
}

// An Entry is a key with its value.
type Entry struct {
	Key   string
	Value []byte
}

package journal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/keyring"
)

// Checked returns a store that refuses what breaks this package's limits and
// rules before it reaches s, so that every store refuses alike. It is for
// authors of stores: those that come with Synth already use it.
//
// It refuses every call to an encrypted store that was opened without its key.
// It also fills in defaults: s always sees a Query's Kind and Limit, a first
// Head's Kind, a from of at least 1 and no negative limit. It keeps the
// [Abilities] of s.
func Checked(s Store) Store {
	c := &checked{store: s}
	return WithAbilities(c, c.check(AbilitiesOf(s)))
}

type checked struct {
	store Store
	// plain is set once the store is known not to be encrypted.
	plain atomic.Bool
}

// ownPart returns an id, kind or space without the name of its tenant, which counts towards no limit.
func ownPart(qualified string) string {
	tenant, id := SplitID(qualified)
	if CheckTenant(tenant) != nil {
		return qualified
	}
	return id
}

func checkText(what, s string, most int) error {
	if len(s) > most {
		return fault.New(ErrLimit, "store", "Use a shorter one, such as its hash.", "%s has %d bytes; the limit is %d", what, len(s), most)
	}
	if !utf8.ValidString(s) || strings.ContainsRune(s, 0) {
		return fault.New(ErrLimit, "store", "Encode it as text, for example in hex.", "%s %q is not UTF-8 text without NUL", what, s)
	}
	return nil
}

func checkName(what, s string, most int) error {
	if s == "" {
		return fault.New(ErrLimit, "store", "Give it at least one character.", "%s is empty", what)
	}
	return checkText(what, s, most)
}

func checkID(id string) error { return checkName("the id", ownPart(id), MaxID) }

func checkKey(space, key string) error {
	return cmp.Or(checkText("the space", ownPart(space), MaxKey), checkName("the key", key, MaxKey))
}

// checkSize leaves it to the encrypted view to check what it has sealed, which is a little larger.
func checkSize[T ~[]byte | string](ctx context.Context, what string, data T) error {
	if len(data) > MaxData && !keyring.Held(ctx) {
		return fault.New(ErrLimit, "store", "Keep large data in a file or an object store, and pass its name.", "%s has %d bytes; the limit is %d", what, len(data), MaxData)
	}
	return nil
}

// fitsBesideOwnLabels reports whether labels are few enough without those that Synth adds to a head.
func fitsBesideOwnLabels(labels map[string]string) bool {
	const mostOwn = 8
	own := 0
	for key := range labels {
		if key == "thread" || strings.HasPrefix(key, "synth.") {
			own++
		}
	}
	return len(labels)-min(own, mostOwn) <= MaxLabels
}

func checkListed(kind, name string, labels map[string]string, status ...Status) error {
	if len(labels) > MaxLabels && !fitsBesideOwnLabels(labels) {
		return fault.New(ErrLimit, "store", "Use fewer labels.", "there are %d labels; the limit is %d", len(labels), MaxLabels)
	}
	for key, value := range labels {
		if err := cmp.Or(checkText("a label's key", key, MaxID), checkText("a label's value", value, MaxID)); err != nil {
			return err
		}
	}
	for _, s := range status {
		if s != "" && !slices.Contains(Statuses(), s) {
			return fault.New(ErrConfig, "store", fmt.Sprintf("Use one of %v.", Statuses()), "%q is not a status", s)
		}
	}
	return cmp.Or(checkText("the kind", ownPart(kind), MaxID), checkText("the name", name, MaxKey))
}

// checkQuery returns q with its defaults.
func checkQuery(q Query) (Query, error) {
	q.Kind, q.Limit = cmp.Or(q.Kind, RunLog), cmp.Or(max(q.Limit, 0), 100)
	return q, cmp.Or(checkListed(q.Kind, q.Name, q.Labels, q.Status...), checkText("the id", ownPart(q.BeforeID), MaxID))
}

func checkAccount(index *Index) error {
	if index == nil || index.Account == nil {
		return nil
	}
	a := index.Account
	err := cmp.Or(checkID(a.Key), checkListed("", a.Agent, a.Labels))
	for _, line := range a.Lines {
		err = cmp.Or(err, checkText("a model's name", line.Model, MaxID))
	}
	return err
}

func (c *checked) Claim(ctx context.Context, id string, notify func()) (Writer, error) {
	if err := c.admit(ctx, checkID(id)); err != nil {
		return nil, err
	}
	w, err := c.store.Claim(ctx, id, notify)
	if err != nil {
		return nil, err
	}
	return checkedWriter{w, id}, nil
}

func (c *checked) Head(ctx context.Context, id string) (Head, error) {
	if err := c.admit(ctx, checkID(id)); err != nil {
		return Head{}, err
	}
	return c.store.Head(ctx, id)
}

func (c *checked) Read(ctx context.Context, id string, from int64, limit int) ([]Record, error) {
	if err := c.admit(ctx, checkID(id)); err != nil {
		return nil, err
	}
	return c.store.Read(ctx, id, max(from, 1), max(limit, 0))
}

func (c *checked) List(ctx context.Context, q Query) ([]Head, error) {
	q, err := checkQuery(q)
	if err := c.admit(ctx, err); err != nil {
		return nil, err
	}
	return c.store.List(ctx, q)
}

func (c *checked) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	if err := c.admit(ctx, checkID(id), checkKey("", key), checkSize(ctx, "the post", data)); err != nil {
		return nil, err
	}
	return c.store.Post(ctx, id, key, data)
}

func (c *checked) Delete(ctx context.Context, id string) error {
	if err := c.admit(ctx, checkID(id)); err != nil {
		return err
	}
	return c.store.Delete(ctx, id)
}

func (c *checked) Get(ctx context.Context, space, key string) ([]byte, error) {
	if err := c.admit(ctx, checkKey(space, key)); err != nil {
		return nil, err
	}
	return c.store.Get(ctx, space, key)
}

func (c *checked) Put(ctx context.Context, space, key string, value []byte) error {
	if err := c.admit(ctx, checkKey(space, key), checkSize(ctx, "the value", value)); err != nil {
		return err
	}
	return c.store.Put(ctx, space, key, value)
}

func (c *checked) Add(ctx context.Context, space, key string, value []byte) error {
	if err := c.admit(ctx, checkKey(space, key), checkSize(ctx, "the value", value)); err != nil {
		return err
	}
	return c.store.Add(ctx, space, key, value)
}

func (c *checked) Remove(ctx context.Context, space, key string) error {
	if err := c.admit(ctx, checkKey(space, key)); err != nil {
		return err
	}
	return c.store.Remove(ctx, space, key)
}

func (c *checked) Scan(ctx context.Context, space, after string, limit int) ([]Entry, error) {
	if err := c.admit(ctx, checkKey(space, cmp.Or(after, "-"))); err != nil {
		return nil, err
	}
	return c.store.Scan(ctx, space, after, max(limit, 0))
}

func (c *checked) Close() error { return c.store.Close() }

type checkedWriter struct {
	Writer
	id string
}

func (w checkedWriter) Append(ctx context.Context, b Batch) error {
	seq := w.Seq()
	for i, r := range b.Records {
		if want := seq + int64(i) + 1; r.Seq != want {
			return fault.New(ErrConflict, "store", "Number records on from the writer's Seq.", "the next record of %q is number %d, not %d", w.id, want, r.Seq)
		}
		if err := checkSize(ctx, "a record", r.Data); err != nil {
			return err
		}
	}
	for _, key := range b.Taken {
		if err := checkKey("", key); err != nil {
			return err
		}
	}
	if seq == 0 && (b.Head == nil || len(b.Records) == 0) {
		return fault.New(ErrNotFound, "store", "Give a log's first batch a Head and a record.", "%q is not in this store", w.id)
	}
	if h := b.Head; h != nil {
		if err := cmp.Or(checkListed(h.Kind, h.Name, h.Labels, h.Status), checkSize(ctx, "the summary", h.Summary), checkAccount(h.Index)); err != nil {
			return err
		}
		if h.Kind == "" {
			head := *h
			head.Kind, b.Head = RunLog, &head
		}
	}
	return w.Writer.Append(ctx, b)
}

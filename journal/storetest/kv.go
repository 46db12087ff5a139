package storetest

import (
	"slices"

	"github.com/synth/synth/journal"
)

func valuesReadBack(s storage) {
	ctx := s.Context()
	for _, value := range append(slices.Clone(awkward), nil) {
		s.ok(s.a.Put(ctx, "a:b", "c", value))
		got, err := s.b.Get(ctx, "a:b", "c")
		s.ok(err)
		s.equal(got, value)
	}
	s.fails(second(s.b.Get(ctx, "a", "b:c")), journal.ErrNotFound)
	s.fails(s.b.Add(ctx, "a:b", "c", nil), journal.ErrConflict)
	s.ok(s.a.Remove(ctx, "a:b", "c"))
	s.ok(s.a.Remove(ctx, "a:b", "c"))
	s.fails(second(s.b.Get(ctx, "a:b", "c")), journal.ErrNotFound)
	s.ok(s.b.Add(ctx, "a:b", "c", nil))
}

func scanPagesInByteOrder(s storage) {
	ctx := s.Context()
	var want []journal.Entry
	for _, key := range []string{"(", "-", "10", "9", "B", "_", "a", "a b", "ab", "é", "😀"} {
		want = append(want, journal.Entry{Key: key, Value: []byte(key)})
	}
	for _, e := range slices.Backward(want) {
		s.ok(s.a.Put(ctx, "s", e.Key, e.Value))
	}
	s.ok(s.a.Put(ctx, "s2", "a", nil))
	s.ok(s.a.Put(ctx, "s", "gone", nil))
	s.ok(s.a.Remove(ctx, "s", "gone"))
	scan := func(after string, limit int) []journal.Entry {
		got, err := s.b.Scan(ctx, "s", after, limit)
		s.ok(err)
		return got
	}
	s.equal(scan("", 0), want)
	s.equal(scan("-", 3), want[2:5])
	s.equal(scan("aa", 100), want[8:])
	s.equal(len(scan("😀", 1)), 0)
}

func oneAddWins(s storage) {
	s.race(func(store journal.Store) error { return store.Add(s.Context(), "s", "k", []byte("v")) })
}

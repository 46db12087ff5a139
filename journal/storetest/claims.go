package storetest

import (
	"sync"
	"time"

	"github.com/synth/synth/journal"
)

// race runs try from many goroutines, and checks that all but one get a conflict.
func (s storage) race(try func(journal.Store) error) {
	s.Helper()
	errs := make([]error, 16)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { errs[i] = try([]journal.Store{s.a, s.b}[i%2]) })
	}
	wg.Wait()
	winners := 0
	for _, err := range errs {
		if err == nil {
			winners++
		} else {
			s.fails(err, journal.ErrConflict)
		}
	}
	s.equal(winners, 1)
}

func oneClaimantWins(s storage) {
	s.ok(s.start(s.a, "old").Release(s.Context()))
	for _, id := range []string{"new", "old"} {
		s.race(func(store journal.Store) error { return second(store.Claim(s.Context(), id, nil)) })
	}
}

func formerOwnerIsFenced(s storage) {
	ctx := s.Context()
	for id, next := range map[string]journal.Store{"here": s.a, "elsewhere": s.b} {
		old := s.start(s.a, id)
		s.ok(old.Release(ctx))
		w := s.claim(next, id)
		s.fails(old.Append(ctx, journal.Batch{Records: records(2, 2)}), journal.ErrConflict)
		s.fails(second(old.Inbox(ctx)), journal.ErrConflict)
		s.ok(old.Release(ctx))
		s.fails(second(s.a.Claim(ctx, id, nil)), journal.ErrConflict)
		s.ok(w.Append(ctx, journal.Batch{Records: records(2, 2)}))
	}
}

func closeReleasesClaims(s storage) {
	w := s.start(s.a, "r")
	s.ok(s.a.Close())
	s.equal(s.head("r").Status, journal.Interrupted)
	s.equal(s.claim(s.b, "r").Seq(), int64(1))
	s.fails(w.Append(s.Context(), journal.Batch{Records: records(2, 2)}), journal.ErrConflict)
}

func runningWithoutOwner(s storage) {
	s.start(s.a, "held")
	s.ok(s.start(s.a, "left").Release(s.Context()))
	s.equal(s.head("held").Status, journal.Running)
	s.equal(s.head("left").Status, journal.Interrupted)
	s.equal(s.list(journal.Query{Status: []journal.Status{journal.Running}}), []string{"held"})
	s.equal(s.list(journal.Query{Status: []journal.Status{journal.Interrupted}}), []string{"left"})
}

func firstPostStands(s storage) {
	ctx := s.Context()
	s.fails(second(s.b.Post(ctx, "r", "k", nil)), journal.ErrNotFound)
	s.ok(s.start(s.a, "r").Release(ctx))
	var want []journal.Entry
	for i, data := range awkward {
		key := string("ABCabcd"[i])
		for _, attempt := range [][]byte{data, []byte("later")} {
			standing, err := s.b.Post(ctx, "r", key, attempt)
			s.ok(err)
			s.equal(standing, data)
		}
		want = append(want, journal.Entry{Key: key, Value: data})
	}
	w := s.claim(s.a, "r")
	s.equal(s.inbox(w), want)
	s.ok(w.Append(ctx, journal.Batch{Taken: []string{"A", "unknown"}}))
	s.equal(s.inbox(w), want[1:])
	standing, err := s.b.Post(ctx, "r", "A", []byte("again"))
	s.ok(err)
	s.equal(string(standing), "again")
}

func ownerHearsOfPosts(s storage) {
	ctx, heard := s.Context(), make(chan struct{}, 1)
	w, err := s.a.Claim(ctx, "r", func() {
		select {
		case heard <- struct{}{}:
		default:
		}
	})
	s.ok(err)
	s.ok(w.Append(ctx, journal.Batch{Records: records(1, 1), Head: running()}))
	for _, poster := range []journal.Store{s.b, s.b, s.a} {
		s.ok(second(poster.Post(ctx, "r", "k", nil)))
		select {
		case <-heard:
		case <-time.After(30 * time.Second):
			s.Fatal("the owner was not notified")
		}
		s.equal(len(s.inbox(w)), 1)
		s.ok(w.Append(ctx, journal.Batch{Taken: []string{"k"}}))
	}
}

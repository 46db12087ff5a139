package storetest

import (
	"context"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth/journal"
)

func recordsReadBack(s storage) {
	var sent, want []journal.Record
	for i, data := range awkward {
		r := journal.Record{Seq: int64(i + 1), Kind: "é", Step: string(data), Data: data,
			Time: epoch.Add(1999 * time.Nanosecond).In(time.FixedZone("", 3600))}
		sent = append(sent, r)
		r.Time = epoch.Add(time.Microsecond)
		want = append(want, r)
	}
	s.ok(s.claim(s.a, "r").Append(s.Context(), journal.Batch{Records: sent, Head: running(), Sync: true}))
	clear(sent)
	got := s.read("r", 1, 0)
	s.equal(got, want)
	s.equal(got[0].Time.Location().String(), "UTC")
}

func readTakesARange(s storage) {
	s.fails(second(s.b.Read(s.Context(), "r", 1, 0)), journal.ErrNotFound)
	s.fails(second(s.b.Read(s.Context(), "r", 5, 0)), journal.ErrNotFound)
	s.ok(s.start(s.a, "r").Append(s.Context(), journal.Batch{Records: records(2, 9000)}))
	s.start(s.a, "r2")
	s.equal(len(s.read("r", 0, -1)), 9000)
	s.equal(s.read("r", 9, 3), records(9, 11))
	s.equal(s.read("r", 8999, math.MaxInt), records(8999, 9000))
	s.equal(len(s.read("r", 9001, 0)), 0)
	s.equal(len(s.read("r", math.MaxInt64, 5)), 0)
}

func headFollowsAppends(s storage) {
	ctx, w := s.Context(), s.claim(s.a, "t")
	s.fails(second(s.b.Head(ctx, "t")), journal.ErrNotFound)
	want := journal.Head{Kind: journal.ThreadLog, Name: "naïve", Status: journal.Paused, Wake: epoch.Add(time.Hour),
		Labels: map[string]string{`a"b.c`: "<1>", "empty": ""}, Summary: awkward[2]}
	s.ok(w.Append(ctx, journal.Batch{Records: records(1, 2), Head: &want}))
	s.ok(w.Append(ctx, journal.Batch{Records: records(3, 3)}))
	want.ID, want.Seq, want.Created, want.Updated = "t", 3, epoch.Add(time.Second), epoch.Add(3*time.Second)
	s.equal(s.head("t"), want)

	s.ok(w.Append(ctx, journal.Batch{Head: &journal.Head{Kind: journal.RunLog, Status: journal.Done, Seq: 99}}))
	s.ok(w.Append(ctx, journal.Batch{Sync: true}))
	s.equal(s.head("t"), journal.Head{ID: "t", Kind: journal.ThreadLog, Status: journal.Done, Seq: 3, Created: want.Created, Updated: want.Updated})
	s.equal(w.Seq(), int64(3))
}

func refusedBatchStoresNothing(s storage) {
	ctx := s.Context()
	s.fails(s.claim(s.a, "new").Append(ctx, journal.Batch{Records: records(1, 1)}), journal.ErrNotFound)
	w := s.start(s.a, "r")
	s.ok(second(s.b.Post(ctx, "r", "k", []byte("v"))))
	for _, bad := range [][]journal.Record{records(1, 2), records(3, 4), append(records(2, 2), records(4, 4)...)} {
		s.fails(w.Append(ctx, journal.Batch{Records: bad, Head: &journal.Head{Status: journal.Done}, Taken: []string{"k"}}), journal.ErrConflict)
	}
	s.equal(s.read("r", 1, 0), records(1, 1))
	s.equal(s.head("r").Status, journal.Running)
	s.equal(len(s.inbox(w)), 1)
	s.ok(w.Append(ctx, journal.Batch{Records: records(2, 2)}))
}

func readersSeeWholeBatches(s storage) {
	w := s.start(s.a, "r")
	var g errgroup.Group
	g.Go(func() (err error) {
		for err == nil && w.Seq() < 200 {
			err = w.Append(s.Context(), journal.Batch{Records: records(w.Seq()+1, w.Seq()+5)})
		}
		return err
	})
	for range 50 {
		if n := len(s.read("r", 1, 0)); n%5 != 1 {
			s.Errorf("read %d records, which is part of a batch", n)
		}
	}
	s.ok(g.Wait())
}

func manyLogsAppendAtOnce(s storage) {
	var g errgroup.Group
	for i := range 40 {
		g.Go(func() error {
			w, err := []journal.Store{s.a, s.b}[i%2].Claim(s.Context(), fmt.Sprint(i), nil)
			for seq := int64(1); err == nil && seq <= 5; seq++ {
				err = w.Append(s.Context(), journal.Batch{Records: records(seq, seq), Head: running(), Sync: seq == 5})
			}
			if err != nil {
				return err
			}
			return w.Release(s.Context())
		})
	}
	s.ok(g.Wait())
	for i := range 40 {
		s.equal(s.read(fmt.Sprint(i), 1, 0), records(1, 5))
	}
}

func deleteRemovesEverything(s storage) {
	ctx, labels := s.Context(), map[string]string{"k": "v"}
	s.fails(s.b.Delete(ctx, "r"), journal.ErrNotFound)
	s.start(s.a, "kept")
	w := s.start(s.a, "r")
	s.ok(w.Append(ctx, journal.Batch{Records: records(2, 3), Head: &journal.Head{Name: "n", Labels: labels, Wake: epoch}}))
	s.ok(second(s.b.Post(ctx, "r", "k", nil)))
	s.fails(s.a.Delete(ctx, "r"), journal.ErrConflict)
	s.fails(s.b.Delete(ctx, "r"), journal.ErrConflict)
	s.ok(w.Release(ctx))
	s.ok(s.b.Delete(ctx, "r"))
	s.fails(second(s.b.Head(ctx, "r")), journal.ErrNotFound)
	s.equal(s.list(journal.Query{}), []string{"kept"})

	s.equal(len(s.inbox(s.start(s.a, "r"))), 0)
	s.equal(s.read("r", 1, 0), records(1, 1))
	s.equal(s.read("kept", 1, 0), records(1, 1))
	for _, q := range []journal.Query{{Labels: labels}, {Name: "n"}, {Due: epoch}} {
		s.equal(len(s.list(q)), 0)
	}
}

func cancelledContext(s storage) {
	w := s.start(s.a, "r")
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	s.ok(w.Append(ctx, journal.Batch{Records: records(2, 2)}))
	s.ok(w.Release(ctx))
	s.equal(s.claim(s.b, "r").Seq(), int64(2))
}

package storetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/synth/synth/journal"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomHead(r *rand.Rand) journal.Head {
	return journal.Head{
		Kind:   pick(r, journal.RunLog, journal.RunLog, journal.RunLog, journal.ThreadLog),
		Name:   pick(r, "", "a", "a:b"),
		Status: pick(r, "", journal.Queued, journal.Running, journal.Running, journal.Paused, journal.Interrupted, journal.Done),
		Labels: pick(r, nil, map[string]string{"k": "1"}, map[string]string{"k": "1", "u": ""}, map[string]string{"k": "01", "u": ""}),
		Wake:   pick(r, time.Time{}, time.Time{}, epoch, epoch.Add(time.Microsecond)),
	}
}

// listAgreesWithAFilter pages through seeded random queries over logs whose heads have changed.
func listAgreesWithAFilter(s storage) {
	ctx, r := s.Context(), rand.New(rand.NewPCG(1, 2))
	var all []journal.Head
	posted := map[string]bool{}
	for i := range 80 {
		first, h := randomHead(r), randomHead(r)
		h.ID, h.Kind, h.Seq = fmt.Sprint(pick(r, "a", "B", "é", "_"), i), first.Kind, 1
		h.Created = epoch.Add(time.Duration(r.IntN(12)) * time.Microsecond)
		h.Updated = h.Created
		w := s.claim(s.a, h.ID)
		s.ok(w.Append(ctx, journal.Batch{Records: []journal.Record{{Seq: 1, Time: h.Created}}, Head: &first}))
		b := journal.Batch{Head: &h}
		if r.IntN(3) == 0 {
			s.ok(second(s.a.Post(ctx, h.ID, "k", nil)))
			b.Taken = pick(r, nil, []string{"k"})
			posted[h.ID] = b.Taken == nil
		}
		s.ok(w.Append(ctx, b))
		if r.IntN(2) == 0 {
			s.ok(w.Release(ctx))
			if h.Status == journal.Running {
				h.Status = journal.Interrupted
			}
		}
		all = append(all, h)
	}
	slices.SortFunc(all, func(a, b journal.Head) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID)) })

	for range 120 {
		like := randomHead(r)
		q := journal.Query{Kind: pick(r, "", like.Kind), Name: pick(r, "", like.Name), Labels: pick(r, nil, like.Labels),
			Status: pick(r, nil, []journal.Status{like.Status}, []journal.Status{journal.Interrupted, like.Status}),
			Due:    pick(r, time.Time{}, time.Time{}, epoch), Before: pick(r, time.Time{}, epoch.Add(8*time.Microsecond)), Limit: 7}
		want := slices.DeleteFunc(slices.Clone(all), func(h journal.Head) bool { return !matches(q, h, posted[h.ID]) })
		for {
			page, err := s.b.List(ctx, q)
			s.ok(err)
			s.equal(page, want[:min(q.Limit, len(want))])
			want = want[len(page):]
			if len(page) < q.Limit {
				break
			}
			q.Before, q.BeforeID = page[len(page)-1].Created, page[len(page)-1].ID
		}
	}
}

func matches(q journal.Query, h journal.Head, posted bool) bool {
	for key, want := range q.Labels {
		if got, ok := h.Labels[key]; !ok || got != want {
			return false
		}
	}
	return h.Kind == cmp.Or(q.Kind, journal.RunLog) && h.Name == cmp.Or(q.Name, h.Name) &&
		(q.Status == nil || slices.Contains(q.Status, h.Status)) &&
		(q.Due.IsZero() || posted || h.Wake.Equal(q.Due)) && (q.Before.IsZero() || h.Created.Before(q.Before))
}

func listHasADefaultLimit(s storage) {
	for i := range 101 {
		s.start(s.a, fmt.Sprint(i))
	}
	s.equal(len(s.list(journal.Query{})), 100)
	s.equal(len(s.list(journal.Query{Limit: 1 << 30})), 101)
}

package storetest

import (
	"slices"
	"strings"

	"github.com/synth/synth/journal"
)

func tenantsAreApart(s storage) {
	ctx, longID := s.Context(), noise(journal.MaxID)
	names := []string{"", "a", "ab", strings.Repeat("é", 64)}
	for _, name := range names {
		view := journal.Tenant(s.a, name)
		s.equal(journal.TenantOf(view), name)
		w := s.claim(view, longID) // the others hold the same id meanwhile
		s.ok(w.Append(ctx, journal.Batch{Records: []journal.Record{{Seq: 1, Time: epoch, Data: []byte(name)}}, Head: running()}))
		s.ok(second(view.Post(ctx, longID, "k", []byte(name))))
		s.equal(s.inbox(w), []journal.Entry{{Key: "k", Value: []byte(name)}})
		s.ok(view.Add(ctx, "s", "k", []byte(name)))
	}
	for _, name := range names {
		view := storage{s.T, nil, journal.Tenant(s.b, name)}
		s.equal(string(view.read(longID, 1, 0)[0].Data), name)
		s.equal(view.head(longID).Kind, journal.RunLog)
		s.equal(view.list(journal.Query{AllTenants: true}), []string{longID})
		s.equal(view.list(journal.Query{Due: epoch}), []string{longID})
		values, err := view.b.Scan(ctx, "s", "", 0)
		s.ok(err)
		s.equal(values, []journal.Entry{{Key: "k", Value: []byte(name)}})

		s.fails(second(view.b.Read(ctx, journal.JoinID("a", longID), 1, 0)), journal.ErrNotFound)
		s.fails(second(view.b.Get(ctx, journal.JoinID("a", "s"), "k")), journal.ErrNotFound)
		s.fails(second(view.b.List(ctx, journal.Query{Kind: journal.JoinID("a", journal.RunLog)})), journal.ErrNotFound)
	}
	s.equal(s.list(journal.Query{}), []string{longID})
	s.fails(second(journal.Tenant(journal.Tenant(s.b, "a"), "ab").Head(ctx, longID)), journal.ErrConfig)
	s.fails(second(journal.Tenant(s.b, "a/b").Head(ctx, longID)), journal.ErrConfig)
}

func workersListAllTenants(s storage) {
	ctx := s.Context()
	var want []string
	for _, name := range []string{"", "a", "b"} {
		view := journal.Tenant(s.a, name)
		for id, head := range map[string]journal.Head{
			"queued": {Status: journal.Queued}, "crashed": {Status: journal.Running}, "done": {Status: journal.Done},
			"due": {Status: journal.Waiting, Wake: epoch}, "thread": {Kind: journal.ThreadLog, Status: journal.Queued},
		} {
			w := s.claim(view, id)
			s.ok(w.Append(ctx, journal.Batch{Records: records(1, 1), Head: &head}))
			s.ok(w.Release(ctx))
		}
		want = append(want, journal.JoinID(name, "crashed"), journal.JoinID(name, "queued"))
	}
	slices.Reverse(want)
	q := journal.Query{AllTenants: true, Status: []journal.Status{journal.Queued, journal.Interrupted}}
	s.equal(s.list(q), want)
	q.Before, q.BeforeID, q.Limit = records(1, 1)[0].Time, want[1], 3
	s.equal(s.list(q), want[2:5])
	s.equal(s.list(journal.Query{AllTenants: true, Due: epoch}), []string{journal.JoinID("b", "due"), journal.JoinID("a", "due"), "due"})
	s.equal(len(s.list(journal.Query{AllTenants: true})), 12)
}

func inventoryNamesEverySpace(s storage) {
	ctx := s.Context()
	if journal.AbilitiesOf(s.a).Inventory == nil {
		s.Skip("the store has no Inventory")
	}
	for _, name := range []string{"", "a*", "ab"} {
		view := journal.Tenant(s.a, name)
		s.ok(s.start(view, "r").Release(ctx))
		for _, space := range []string{"data/1", "data/2", "other"} {
			s.ok(view.Put(ctx, space, "k1", []byte(name)))
			s.ok(view.Put(ctx, space, "k2", nil))
		}
		s.ok(view.Remove(ctx, "data/2", "k1"))
		s.ok(view.Remove(ctx, "data/2", "k2"))
		if texts := journal.AbilitiesOf(view).FullText; texts != nil {
			s.ok(texts.PutTexts(ctx, "data/1", []journal.Text{{Key: "k1", Text: "a\x00 text", Value: []byte(name)}, {Key: "k2"}}))
		}
	}
	s.ok(journal.Tenant(s.a, "ab").Delete(ctx, "r"))
	tenants, err := journal.AbilitiesOf(s.b).Inventory.Tenants(ctx)
	s.ok(err)
	s.equal(tenants, []string{"a*"})

	for _, name := range []string{"", "a*", "ab"} {
		abilities := journal.AbilitiesOf(journal.Tenant(s.b, name))
		want := []journal.Space{{Kind: journal.ValueSpace, Name: "data/1"}}
		if abilities.FullText != nil {
			want = append(want, journal.Space{Kind: journal.TextSpace, Name: "data/1"})
		}
		spaces, err := abilities.Inventory.Spaces(ctx, "data/")
		s.ok(err)
		slices.SortFunc(spaces, func(a, b journal.Space) int { return strings.Compare(string(b.Kind), string(a.Kind)) })
		s.equal(spaces, want)
		for _, space := range spaces {
			item := journal.Item{Entry: journal.Entry{Key: "k1", Value: []byte(name)}}
			if space.Kind == journal.TextSpace {
				item.Text = "a\x00 text"
			}
			items, err := abilities.Inventory.ReadSpace(ctx, space, "", 1)
			s.ok(err)
			s.equal(items, []journal.Item{item})
			removed, err := abilities.Inventory.RemoveSpace(ctx, space)
			s.ok(err)
			s.equal(removed, 2)
		}
		spaces, err = abilities.Inventory.Spaces(ctx, "")
		s.ok(err)
		s.equal(spaces, []journal.Space{{Kind: journal.ValueSpace, Name: "other"}})
	}
}

package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/journal"
)

// texts returns the store's FullText as each of its two openings has it.
func (s storage) texts() (a, b journal.FullText) {
	a, b = journal.AbilitiesOf(s.a).FullText, journal.AbilitiesOf(s.b).FullText
	if a == nil {
		s.Skip("the store has no FullText")
	}
	return a, b
}

func (s storage) found(texts journal.FullText, space, query string, k int) (keys []string) {
	s.Helper()
	matches, err := texts.SearchTexts(s.Context(), space, query, k)
	s.ok(err)
	for i, m := range matches {
		if m.Score <= 0 || i > 0 && m.Score > matches[i-1].Score || string(m.Value) != "value of "+m.Key {
			s.Fatalf("a search for %q gave %+v", query, matches)
		}
		keys = append(keys, m.Key)
	}
	return keys
}

func text(key, words string) journal.Text {
	return journal.Text{Key: key, Text: words, Value: []byte("value of " + key)}
}

func textsAreRanked(s storage) {
	a, b := s.texts()
	ctx := s.Context()
	s.ok(a.PutTexts(ctx, "s", []journal.Text{
		text("long", "A parcel may come late in winter, when roads close, ferries stop and drivers stay home."),
		text("short", "A parcel may come late."),
		text("often", "Parcel after parcel, the parcel came."),
		text("rare", "A REFUND takes five days."),
		text("none", "The shop is closed on Sunday."),
		text("odd", "nul\x00byte \xff 東京"),
	}))
	s.ok(a.PutTexts(ctx, "s2", []journal.Text{text("elsewhere", "parcel refund")}))
	s.ok(journal.AbilitiesOf(journal.Tenant(s.a, "t")).FullText.PutTexts(ctx, "s", []journal.Text{text("theirs", "parcel refund")}))

	s.equal(s.found(b, "s", "parcel", 9), []string{"often", "short", "long"})
	s.equal(s.found(b, "s", "parcel refund", 2), []string{"rare", "often"})
	s.equal(s.found(b, "s", `"refund* -(NOT:' \ &|`, 9), []string{"rare"})
	s.equal(s.found(b, "s", "byte", 9), []string{"odd"})
	s.equal(s.found(journal.AbilitiesOf(journal.Tenant(s.b, "t")).FullText, "s", "parcel", 9), []string{"theirs"})
	for _, query := range []string{"", "?!", "unheard"} {
		s.equal(len(s.found(b, "s", query, 9)), 0)
	}
	s.equal(len(s.found(b, "empty", "parcel", 9)), 0)
	s.fails(a.PutTexts(ctx, "s", []journal.Text{text("", "x")}), journal.ErrLimit)
}

func textsAreReplacedAndRemoved(s storage) {
	a, b := s.texts()
	ctx := s.Context()
	var many []journal.Text
	var keys []string
	for i := range 1100 {
		keys = append(keys, fmt.Sprint("k", i))
		many = append(many, text(keys[i], fmt.Sprint("common word", i)))
	}
	s.ok(a.PutTexts(ctx, "s", many))
	s.equal(len(s.found(b, "s", "common", 2000)), 1100)
	s.ok(a.PutTexts(ctx, "s", []journal.Text{text("k1", "first"), text("k1", "second"), many[2]}))
	s.equal(s.found(b, "s", "word1 first word2", 9), []string{"k2"})
	s.equal(s.found(b, "s", "second", 9), []string{"k1"})
	s.ok(a.RemoveTexts(ctx, "s", "k2", "missing"))
	s.equal(len(s.found(b, "s", "word2", 9)), 0)
	s.ok(a.RemoveTexts(ctx, "s", keys[4:]...))
	s.equal(slices.Sorted(slices.Values(s.found(b, "s", "common", 9))), []string{"k0", "k3"})
	s.ok(a.RemoveTexts(ctx, "s"))
	s.equal(len(s.found(b, "s", "common second", 9)), 0)
	s.ok(a.PutTexts(ctx, "s", many[5:6]))
	s.equal(s.found(b, "s", "common", 9), []string{"k5"})
}

// searchAgreesWithAFilter pages through seeded random searches of logs that change and go.
func searchAgreesWithAFilter(s storage) {
	ctx, r := s.Context(), rand.New(rand.NewPCG(3, 4))
	search := journal.AbilitiesOf(journal.Tenant(s.b, "")).LogSearch
	if search == nil {
		s.Skip("the store has no LogSearch")
	}
	words := func(n int) (text string) {
		for range n {
			text += pick(r, "red", "Green", "blue,", "17", "大阪") + " "
		}
		return text
	}
	texts := map[string]string{}
	for range 12 {
		for range 25 {
			tenant, id, h := pick(r, "", "", "t"), fmt.Sprint(r.IntN(60)), randomHead(r)
			view, qualified := journal.Tenant(s.a, tenant), journal.JoinID(tenant, id)
			w := s.claim(view, id)
			if r.IntN(4) > 0 {
				h.Index = &journal.Index{Text: words(r.IntN(5))}
				texts[qualified] = h.Index.Text
			}
			s.ok(w.Append(ctx, journal.Batch{Records: []journal.Record{{Seq: w.Seq() + 1, Time: epoch.Add(time.Duration(r.IntN(12)) * time.Microsecond)}}, Head: &h}))
			s.ok(w.Release(ctx))
			if r.IntN(12) == 0 {
				s.ok(view.Delete(ctx, id))
				delete(texts, qualified)
			}
		}
		for range 8 {
			like, wanted := randomHead(r), journal.Words(words(1+r.IntN(2)))
			q := journal.Query{Name: pick(r, "", like.Name), Labels: pick(r, nil, like.Labels), Status: pick(r, nil, []journal.Status{journal.Interrupted, like.Status})}
			want, err := s.b.List(ctx, q)
			s.ok(err)
			want = slices.DeleteFunc(want, func(h journal.Head) bool {
				return slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(strings.ToLower(texts[h.ID]), word) })
			})
			for q.Limit = 3; ; {
				page, err := search.SearchLogs(ctx, q, wanted)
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
}

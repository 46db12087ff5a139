package storetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/synth/synth/journal"
)

func randomAccount(r *rand.Rand, key string) journal.Account {
	a := journal.Account{Key: key, Agent: pick(r, "a", "b"), Labels: pick(r, nil, map[string]string{"user": "1"}, map[string]string{"user": `"é<`, "thread": ""})}
	for day := range 1 + r.IntN(2) {
		line := journal.Line{Day: journal.DayOf(epoch) + journal.Day(2*day+r.IntN(2)), Model: pick(r, "", "m")}
		for _, field := range line.Fields() {
			*field = 1 + r.Int64N(1e12)
		}
		a.Lines = append(a.Lines, line)
	}
	return a
}

// grouped sums totals by the fields that q asks for.
func grouped(q journal.TotalsQuery, totals []journal.Total) map[string]journal.Sums {
	groups := map[string]journal.Sums{}
	for _, t := range totals {
		var key string
		fields := []any{t.Tenant, t.Day, t.Agent, t.Model, t.Value}
		for i, wanted := range []bool{q.ByTenant, q.ByDay, q.ByAgent, q.ByModel, q.ByValue} {
			if wanted {
				key += fmt.Sprint(fields[i], "/")
			}
		}
		sums := groups[key]
		sums.Add(t.Sums, 1)
		groups[key] = sums
	}
	return groups
}

// ledgerAgreesWithItsAccounts replaces accounts and deletes their logs, between seeded random queries.
func ledgerAgreesWithItsAccounts(s storage) {
	ctx, r := s.Context(), rand.New(rand.NewPCG(5, 6))
	ledger := journal.AbilitiesOf(s.b).Ledger
	if ledger == nil {
		s.Skip("the store has no Ledger")
	}
	accounts := map[string]journal.Account{}
	either := func() bool { return r.IntN(2) == 0 }
	for range 15 {
		for range 12 {
			tenant, id := pick(r, "", "t", "u"), fmt.Sprint(r.IntN(15))
			view, account := journal.Tenant(s.a, tenant), randomAccount(r, "of-"+id)
			if r.IntN(5) == 0 {
				s.ok(journal.AbilitiesOf(view).Ledger.PutAccounts(ctx, []journal.Account{account}))
			} else {
				w := s.claim(view, id)
				s.ok(w.Append(ctx, journal.Batch{Records: records(w.Seq()+1, w.Seq()+1), Head: &journal.Head{Index: &journal.Index{Account: &account}}}))
				s.ok(w.Release(ctx))
				if r.IntN(6) == 0 {
					s.ok(view.Delete(ctx, id))
				}
			}
			account.Key = journal.JoinID(tenant, account.Key)
			accounts[account.Key] = account
		}
		for range 8 {
			first := journal.DayOf(epoch) + journal.Day(r.IntN(6)-1)
			q := journal.TotalsQuery{
				Tenant: pick(r, "", "t"), AllTenants: either(), From: pick(r, 0, first), To: pick(r, 1<<30, first, first+1), Agent: pick(r, "", "a"),
				Label: pick(r, "", "user", "thread", "none"), Value: pick(r, nil, new("1"), new("")),
				ByTenant: either(), ByDay: either(), ByAgent: either(), ByModel: either(), ByValue: either(),
			}
			var want []journal.Total
			for _, a := range accounts {
				want = append(want, q.Select(a)...)
			}
			got, err := ledger.Totals(ctx, q)
			s.ok(err)
			s.equal(grouped(q, got), grouped(q, want))
		}
		q := journal.AccountQuery{Tenant: pick(r, "", "t"), AllTenants: either(), Label: pick(r, "", "user"), Values: []string{`"é<`, "2"}, After: pick(r, "", "of-12"), Limit: 6}
		var want []journal.Account
		for _, key := range slices.Sorted(maps.Keys(accounts)) {
			if q.Matches(accounts[key]) && len(want) < q.Limit {
				want = append(want, accounts[key])
			}
		}
		got, err := ledger.Accounts(ctx, q)
		s.ok(err)
		s.equal(got, want)
	}
}

package erase

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/synth/synth/journal"
)

// Placeholder replaces an erased label value or thread id in the usage ledger.
const Placeholder = "(erased)"

// eachAccountPage does nothing in a store without a ledger.
func (e *erasure) eachAccountPage(ctx context.Context, q journal.AccountQuery, do func([]journal.Account) error) error {
	ledger := journal.AbilitiesOf(e.store).Ledger
	for q.Limit = pageSize; ledger != nil; {
		accounts, err := ledger.Accounts(ctx, q)
		if err != nil || len(accounts) == 0 {
			return err
		}
		q.After = accounts[len(accounts)-1].Key
		if err := do(accounts); err != nil || len(accounts) < q.Limit {
			return err
		}
	}
	return nil
}

// replace puts the placeholder for those of the accounts' labels that identifies accepts.
func (e *erasure) replace(ctx context.Context, accounts []journal.Account, identifies func(label) bool) error {
	var changed []journal.Account
	for _, account := range accounts {
		labels := maps.Clone(account.Labels)
		for key, value := range labels {
			if identifies(label{key, value}) {
				labels[key] = Placeholder
			}
		}
		if !maps.Equal(labels, account.Labels) {
			account.Labels = labels
			changed = append(changed, account)
		}
	}
	for page := range slices.Chunk(changed, pageSize) {
		if err := journal.AbilitiesOf(e.store).Ledger.PutAccounts(ctx, page); err != nil {
			return err
		}
		e.report.Accounts += len(page)
	}
	return nil
}

type label struct{ key, value string }

func (e *erasure) anonymizeAll(ctx context.Context) error {
	return e.eachAccountPage(ctx, journal.AccountQuery{}, func(accounts []journal.Account) error {
		return e.replace(ctx, accounts, func(label) bool { return true })
	})
}

// anonymize leaves a value that others' runs have too, such as a team's name. It identifies
// nobody, and that group's sums and budget depend on it.
func (e *erasure) anonymize(ctx context.Context, who Who) error {
	var own []journal.Account
	uses := map[label]int64{}
	err := e.eachAccountPage(ctx, journal.AccountQuery{Label: who.Label, Values: []string{who.Value}}, func(accounts []journal.Account) error {
		own = append(own, accounts...)
		for _, account := range accounts {
			for key, value := range account.Labels {
				uses[label{key, value}]++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	shared := map[label]bool{}
	var sharedThreads []string
	for l, ownRuns := range uses {
		runs, err := e.runsWith(ctx, l)
		if err != nil {
			return err
		}
		if l.key != "thread" {
			shared[l] = runs > ownRuns && l.key != who.Label
		} else if runs > ownRuns && l.value != Placeholder {
			sharedThreads = append(sharedThreads, l.value)
		}
	}
	if len(sharedThreads) > 0 { // the others' accounts go first, since only the person's lead to them
		err := e.eachAccountPage(ctx, journal.AccountQuery{Label: "thread", Values: sharedThreads}, func(accounts []journal.Account) error {
			others := slices.DeleteFunc(accounts, func(a journal.Account) bool { return a.Labels[who.Label] == who.Value })
			return e.replace(ctx, others, func(l label) bool { return l.key == "thread" })
		})
		if err != nil {
			return err
		}
	}
	return e.replace(ctx, own, func(l label) bool { return !shared[l] })
}

// runsWith counts the runs that the ledger has under a label.
func (e *erasure) runsWith(ctx context.Context, l label) (runs int64, _ error) {
	totals, err := journal.AbilitiesOf(e.store).Ledger.Totals(ctx, journal.TotalsQuery{Label: l.key, Value: &l.value, To: math.MaxInt32})
	for _, total := range totals {
		runs += total.Runs
	}
	return runs, err
}

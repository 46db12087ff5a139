package hosted

import (
	"context"
	"encoding/json"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// This file carries a store's abilities, other than vectors, from a host to its guest.

// describeAbilities tells a guest what the host's store can do.
func (b *Brief) describeAbilities(a journal.Abilities) {
	b.Vectors, b.FullText, b.LogSearch, b.Ledger, b.Inventory = a.Vectors != nil, a.FullText != nil, a.LogSearch != nil, a.Ledger != nil, a.Inventory != nil
	b.Files, b.Tenant = a.Files, a.Tenant
}

// Store returns the host's store, with the abilities that it has there.
func (g *Guest) Store() journal.Store {
	abilities := journal.Abilities{Files: g.Brief.Files, Tenant: g.Brief.Tenant}
	if g.Brief.Vectors {
		abilities.Vectors = guestVectors{g}
	}
	if g.Brief.FullText {
		abilities.FullText = guestAbilities{g}
	}
	if g.Brief.LogSearch {
		abilities.LogSearch = guestAbilities{g}
	}
	if g.Brief.Ledger {
		abilities.Ledger = guestAbilities{g}
	}
	if g.Brief.Inventory {
		abilities.Inventory = guestAbilities{g}
	}
	return journal.WithAbilities(g, abilities)
}

type guestAbilities struct{ guest *Guest }

func (a guestAbilities) PutTexts(ctx context.Context, space string, texts []journal.Text) error {
	_, err := a.guest.do(ctx, call{Op: "put_texts", ID: space, Texts: texts})
	return err
}

func (a guestAbilities) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	_, err := a.guest.do(ctx, call{Op: "remove_texts", ID: space, Keys: keys})
	return err
}

func (a guestAbilities) SearchTexts(ctx context.Context, space, query string, k int) ([]journal.Match, error) {
	out, err := a.guest.do(ctx, call{Op: "search_texts", ID: space, Key: query, Limit: k})
	return out.Matches, err
}

func (a guestAbilities) SearchLogs(ctx context.Context, q journal.Query, words []string) ([]journal.Head, error) {
	out, err := a.guest.do(ctx, call{Op: "search_logs", Query: q, Keys: words})
	return out.Heads, err
}

// Totals sends its query as JSON, since gob would take a pointer to "" for nil.
func (a guestAbilities) Totals(ctx context.Context, q journal.TotalsQuery) ([]journal.Total, error) {
	out, err := a.guest.do(ctx, call{Op: "totals", Data: strictjson.Must(q)})
	return out.Totals, err
}

func (a guestAbilities) Accounts(ctx context.Context, q journal.AccountQuery) ([]journal.Account, error) {
	out, err := a.guest.do(ctx, call{Op: "accounts", AccountQuery: q})
	return out.Accounts, err
}

func (a guestAbilities) PutAccounts(ctx context.Context, accounts []journal.Account) error {
	_, err := a.guest.do(ctx, call{Op: "put_accounts", Accounts: accounts})
	return err
}

func (a guestAbilities) Tenants(ctx context.Context) ([]string, error) {
	out, err := a.guest.do(ctx, call{Op: "tenants"})
	return out.Names, err
}

func (a guestAbilities) Spaces(ctx context.Context, prefix string) ([]journal.Space, error) {
	out, err := a.guest.do(ctx, call{Op: "spaces", ID: prefix})
	return out.Spaces, err
}

func (a guestAbilities) ReadSpace(ctx context.Context, space journal.Space, after string, limit int) ([]journal.Item, error) {
	out, err := a.guest.do(ctx, call{Op: "read_space", Space: space, Key: after, Limit: limit})
	return out.Items, err
}

func (a guestAbilities) RemoveSpace(ctx context.Context, space journal.Space) (int, error) {
	out, err := a.guest.do(ctx, call{Op: "remove_space", Space: space})
	return out.Count, err
}

// doAbility carries out a call, if the host's store has an ability with that operation.
func (h *Host) doAbility(ctx context.Context, c call) (out reply, err error) {
	switch a := journal.AbilitiesOf(h.Store); {
	case a.FullText != nil && c.Op == "put_texts":
		err = a.FullText.PutTexts(ctx, c.ID, c.Texts)
	case a.FullText != nil && c.Op == "remove_texts":
		err = a.FullText.RemoveTexts(ctx, c.ID, c.Keys...)
	case a.FullText != nil && c.Op == "search_texts":
		out.Matches, err = a.FullText.SearchTexts(ctx, c.ID, c.Key, c.Limit)
	case a.LogSearch != nil && c.Op == "search_logs":
		out.Heads, err = a.LogSearch.SearchLogs(ctx, c.Query, c.Keys)
	case a.Ledger != nil && c.Op == "totals":
		var q journal.TotalsQuery
		if err = json.Unmarshal(c.Data, &q); err == nil {
			out.Totals, err = a.Ledger.Totals(ctx, q)
		}
	case a.Ledger != nil && c.Op == "accounts":
		out.Accounts, err = a.Ledger.Accounts(ctx, c.AccountQuery)
	case a.Ledger != nil && c.Op == "put_accounts":
		err = a.Ledger.PutAccounts(ctx, c.Accounts)
	case a.Inventory != nil && c.Op == "tenants":
		out.Names, err = a.Inventory.Tenants(ctx)
	case a.Inventory != nil && c.Op == "spaces":
		out.Spaces, err = a.Inventory.Spaces(ctx, c.ID)
	case a.Inventory != nil && c.Op == "read_space":
		out.Items, err = a.Inventory.ReadSpace(ctx, c.Space, c.Key, c.Limit)
	case a.Inventory != nil && c.Op == "remove_space":
		out.Count, err = a.Inventory.RemoveSpace(ctx, c.Space)
	default:
		err = fault.New(journal.ErrConfig, "store", "Upgrade synth.", "the host does not know the operation %s", c.Op)
	}
	return out, err
}

// scopedTexts shows the spaces that begin with a prefix.
type scopedTexts struct {
	texts  journal.FullText
	prefix string
}

func (t scopedTexts) PutTexts(ctx context.Context, space string, texts []journal.Text) error {
	return t.texts.PutTexts(ctx, t.prefix+space, texts)
}

func (t scopedTexts) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	return t.texts.RemoveTexts(ctx, t.prefix+space, keys...)
}

func (t scopedTexts) SearchTexts(ctx context.Context, space, query string, k int) ([]journal.Match, error) {
	return t.texts.SearchTexts(ctx, t.prefix+space, query, k)
}

// scopedLedger gives a deployed run the sums that its budgets need: those of its tenant, and of one value of a label.
type scopedLedger struct{ ledger journal.Ledger }

func (l scopedLedger) Totals(ctx context.Context, q journal.TotalsQuery) ([]journal.Total, error) {
	if q.Tenant != "" || q.AllTenants || q.Label != "" && q.Value == nil {
		return nil, errOutOfScope
	}
	return l.ledger.Totals(ctx, q)
}

func (scopedLedger) Accounts(context.Context, journal.AccountQuery) ([]journal.Account, error) {
	return nil, errOutOfScope
}

func (scopedLedger) PutAccounts(context.Context, []journal.Account) error { return errOutOfScope }

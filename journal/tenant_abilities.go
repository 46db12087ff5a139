package journal

import (
	"context"
	"slices"
	"strings"
)

// scope returns the abilities of the underlying store as the tenant has them.
func (v tenantView) scope(a Abilities) Abilities {
	scoped := Abilities{Files: a.Files, Tenant: v.name, Encrypted: a.Encrypted}
	if a.Vectors != nil {
		scoped.Vectors = tenantVectors{v, a.Vectors}
	}
	if a.FullText != nil {
		scoped.FullText = tenantTexts{v, a.FullText}
	}
	if a.LogSearch != nil {
		scoped.LogSearch = tenantLogSearch{v, a.LogSearch}
	}
	if a.Ledger != nil {
		scoped.Ledger = tenantLedger{v, a.Ledger}
	}
	if a.Inventory != nil {
		scoped.Inventory = tenantInventory{v, a.Inventory}
	}
	return scoped
}

type tenantVectors struct {
	view    tenantView
	vectors Vectors
}

func (t tenantVectors) PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error {
	return t.view.change(space, func(space string) error { return t.vectors.PutVector(ctx, space, key, vector, value) })
}

func (t tenantVectors) RemoveVectors(ctx context.Context, space string, keys ...string) error {
	return t.view.change(space, func(space string) error { return t.vectors.RemoveVectors(ctx, space, keys...) })
}

func (t tenantVectors) Nearest(ctx context.Context, space string, vector []float32, k int) ([]Match, error) {
	return within(t.view, space, func(space string) ([]Match, error) { return t.vectors.Nearest(ctx, space, vector, k) })
}

type tenantTexts struct {
	view  tenantView
	texts FullText
}

func (t tenantTexts) PutTexts(ctx context.Context, space string, texts []Text) error {
	return t.view.change(space, func(space string) error { return t.texts.PutTexts(ctx, space, texts) })
}

func (t tenantTexts) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	return t.view.change(space, func(space string) error { return t.texts.RemoveTexts(ctx, space, keys...) })
}

func (t tenantTexts) SearchTexts(ctx context.Context, space, query string, k int) ([]Match, error) {
	return within(t.view, space, func(space string) ([]Match, error) { return t.texts.SearchTexts(ctx, space, query, k) })
}

type tenantLogSearch struct {
	view   tenantView
	search LogSearch
}

func (t tenantLogSearch) SearchLogs(ctx context.Context, q Query, words []string) ([]Head, error) {
	return t.view.list(q, func(q Query) ([]Head, error) { return t.search.SearchLogs(ctx, q, words) })
}

type tenantLedger struct {
	view   tenantView
	ledger Ledger
}

// refuseOther fails for a query that names a tenant, as one through a further view does.
func (t tenantLedger) refuseOther(tenant string) error {
	_, err := t.view.qualify(JoinID(tenant, ""))
	return err
}

func (t tenantLedger) Totals(ctx context.Context, q TotalsQuery) ([]Total, error) {
	if err := t.refuseOther(q.Tenant); err != nil {
		return nil, err
	}
	q.Tenant, q.AllTenants = t.view.name, false
	return t.ledger.Totals(ctx, q)
}

func (t tenantLedger) Accounts(ctx context.Context, q AccountQuery) ([]Account, error) {
	if err := t.refuseOther(q.Tenant); err != nil {
		return nil, err
	}
	q.Tenant, q.AllTenants, q.After = t.view.name, false, t.view.prefix+q.After
	accounts, err := t.ledger.Accounts(ctx, q)
	for i, a := range accounts {
		accounts[i].Key = strings.TrimPrefix(a.Key, t.view.prefix)
	}
	return accounts, err
}

func (t tenantLedger) PutAccounts(ctx context.Context, accounts []Account) (err error) {
	accounts = slices.Clone(accounts)
	for i, a := range accounts {
		if accounts[i].Key, err = t.view.qualify(a.Key); err != nil {
			return err
		}
	}
	return t.ledger.PutAccounts(ctx, accounts)
}

type tenantInventory struct {
	view      tenantView
	inventory Inventory
}

// Tenants names none, since a tenant knows of no other.
func (t tenantInventory) Tenants(context.Context) ([]string, error) { return nil, t.view.err }

func (t tenantInventory) Spaces(ctx context.Context, prefix string) (own []Space, _ error) {
	spaces, err := within(t.view, prefix, func(prefix string) ([]Space, error) { return t.inventory.Spaces(ctx, prefix) })
	for _, space := range spaces {
		if tenant, name := SplitID(space.Name); tenant == t.view.name {
			own = append(own, Space{space.Kind, name})
		}
	}
	return own, err
}

func (t tenantInventory) ReadSpace(ctx context.Context, space Space, after string, limit int) ([]Item, error) {
	return within(t.view, space.Name, func(name string) ([]Item, error) {
		return t.inventory.ReadSpace(ctx, Space{space.Kind, name}, after, limit)
	})
}

func (t tenantInventory) RemoveSpace(ctx context.Context, space Space) (int, error) {
	return within(t.view, space.Name, func(name string) (int, error) { return t.inventory.RemoveSpace(ctx, Space{space.Kind, name}) })
}

package store

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

const (
	copyPage = 256
	// copyTogether is how many writes are made at once, so that they share the store's commits.
	copyTogether = 32
	// copySpace has copyKey in the destination until a copy is whole.
	copySpace, copyKey = "synth/copy", "unfinished"
)

// Copied counts what [Copy] has stored.
type Copied struct {
	// Runs and Threads count the runs and the threads.
	Runs    int `json:"runs"`
	Threads int `json:"threads"`
	// Entries counts key-value entries.
	Entries int `json:"entries"`
	// Accounts counts the entries of the usage ledger.
	Accounts int `json:"ledger_accounts"`
}

// Copy copies all the data of every tenant from one store into an empty one, which may be of
// another kind or encrypted. Stop every program that uses the source before you copy it. The source
// is not changed. If a copy is interrupted, call Copy again with the same two stores.
func Copy(ctx context.Context, from, to journal.Store) (Copied, error) {
	c := copier{from: from, to: to, source: journal.AbilitiesOf(from), target: journal.AbilitiesOf(to)}
	if c.source.Inventory == nil || c.target.Inventory == nil {
		return Copied{}, fault.New(journal.ErrConfig, "store", "Use Synth's stores, or implement journal.Inventory.", "one of the stores cannot list what it holds")
	}
	for _, step := range []func(context.Context) error{c.begin, c.copySpaces, c.copyLogs, c.copyAccounts} {
		if err := step(ctx); err != nil {
			return c.copied, err
		}
	}
	return c.copied, to.Remove(ctx, copySpace, copyKey)
}

type copier struct {
	from, to       journal.Store
	source, target journal.Abilities
	copied         Copied
}

func (c *copier) begin(ctx context.Context) error {
	if _, err := c.from.List(ctx, journal.Query{Limit: 1}); err != nil { // it may need a key
		return err
	}
	if _, err := c.to.Get(ctx, copySpace, copyKey); !errors.Is(err, journal.ErrNotFound) {
		return err
	}
	spaces, err := c.target.Inventory.Spaces(ctx, "")
	used := len(spaces) > 0
	for _, kind := range []string{journal.RunLog, journal.ThreadLog} {
		heads, listErr := c.to.List(ctx, journal.Query{Kind: kind, AllTenants: true, Limit: 1})
		used, err = used || len(heads) > 0, errors.Join(err, listErr)
	}
	if err != nil {
		return err
	}
	if used {
		return fault.New(journal.ErrConflict, "store", "Copy into a new one. Nothing was changed.", "the store to copy into is not empty")
	}
	return c.to.Put(ctx, copySpace, copyKey, nil)
}

func together[T any](items []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(copyTogether)
	for _, item := range items {
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}

func (c *copier) copySpaces(ctx context.Context) error {
	spaces, err := c.source.Inventory.Spaces(ctx, "")
	if err != nil {
		return err
	}
	vectors := new(memory.Semantic).Vectors(c.to)
	for _, space := range spaces {
		for after := ""; ; {
			items, err := c.source.Inventory.ReadSpace(ctx, space, after, copyPage)
			if err == nil {
				err = c.putItems(ctx, vectors, space, items)
			}
			if err != nil {
				return err
			}
			c.copied.Entries += len(items)
			if len(items) < copyPage {
				break
			}
			after = items[len(items)-1].Key
		}
	}
	return nil
}

func (c *copier) putItems(ctx context.Context, vectors journal.Vectors, space journal.Space, items []journal.Item) error {
	switch space.Kind {
	case journal.VectorSpace:
		return together(items, func(item journal.Item) error {
			return vectors.PutVector(ctx, space.Name, item.Key, item.Vector, item.Value)
		})
	case journal.TextSpace:
		if c.target.FullText == nil {
			return fault.New(journal.ErrConfig, "store", "Use one of Synth's stores.", "the store to copy into cannot keep texts")
		}
		texts := make([]journal.Text, len(items))
		for i, item := range items {
			texts[i] = journal.Text{Key: item.Key, Text: item.Text, Value: item.Value}
		}
		return c.target.FullText.PutTexts(ctx, space.Name, texts)
	}
	return together(items, func(item journal.Item) error { return c.to.Put(ctx, space.Name, item.Key, item.Value) })
}

func (c *copier) copyLogs(ctx context.Context) error {
	tenants, err := c.source.Inventory.Tenants(ctx)
	if err != nil {
		return err
	}
	for _, tenant := range append(tenants, "") {
		from, to := journal.Tenant(c.from, tenant), journal.Tenant(c.to, tenant)
		for kind, count := range map[string]*int{journal.RunLog: &c.copied.Runs, journal.ThreadLog: &c.copied.Threads} {
			if err := copyKind(ctx, from, to, kind, count); err != nil {
				return err
			}
		}
		if c.target.LogSearch != nil { // the runs are indexed when they are first searched
			if err := to.Put(ctx, record.UpgradeSpace, record.UpgradeKey, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyKind(ctx context.Context, from, to journal.Store, kind string, count *int) error {
	for q := (journal.Query{Kind: kind, Limit: copyPage}); ; {
		heads, err := from.List(ctx, q)
		if err == nil {
			err = together(heads, func(head journal.Head) error { return copyLog(ctx, from, to, head.ID) })
		}
		if err != nil {
			return err
		}
		*count += len(heads)
		if len(heads) < q.Limit {
			return nil
		}
		q.Before, q.BeforeID = heads[len(heads)-1].Created, heads[len(heads)-1].ID
	}
}

func copyLog(ctx context.Context, from, to journal.Store, id string) error {
	source, err := from.Claim(ctx, id, nil)
	if errors.Is(err, journal.ErrConflict) {
		return fault.New(journal.ErrConflict, "store", "Stop whatever uses the store, and copy again.", "%q is being written to", id)
	}
	if err != nil {
		return err
	}
	defer func() { _ = source.Release(ctx) }() // a claim that cannot be released lapses
	target, err := to.Claim(ctx, id, nil)
	if err != nil {
		return err
	}
	defer func() { _ = target.Release(ctx) }()
	head, err := from.Head(ctx, id)
	if err != nil {
		return err
	}
	for target.Seq() < head.Seq {
		records, err := from.Read(ctx, id, target.Seq()+1, copyPage)
		if err != nil {
			return err
		}
		if len(records) == 0 {
			return fault.New(journal.ErrStore, "store", "Restore it from a backup, or delete it.", "%q lacks some of its records", id)
		}
		if err := target.Append(ctx, journal.Batch{Records: records, Head: &head}); err != nil {
			return err
		}
	}
	posts, err := source.Inbox(ctx)
	for _, post := range posts {
		if _, err := to.Post(ctx, id, post.Key, post.Value); err != nil {
			return err
		}
	}
	return err
}

func (c *copier) copyAccounts(ctx context.Context) error {
	if c.source.Ledger == nil {
		return nil
	}
	if c.target.Ledger == nil {
		return fault.New(journal.ErrConfig, "store", "Use one of Synth's stores.", "the store to copy into keeps no ledger")
	}
	for q := (journal.AccountQuery{AllTenants: true, Limit: 4 * copyPage}); ; {
		accounts, err := c.source.Ledger.Accounts(ctx, q)
		if err != nil || len(accounts) == 0 {
			return err
		}
		if err := c.target.Ledger.PutAccounts(ctx, accounts); err != nil {
			return err
		}
		c.copied.Accounts += len(accounts)
		q.After = accounts[len(accounts)-1].Key
	}
}

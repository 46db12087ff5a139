package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A userView shows one end user's logs, which are those with the user's label that are not an eval's.
// Any other is not found. It does not embed the store, so that a new method of stores is not let through unseen.
type userView struct {
	journal.KV
	store journal.Store
	user  string
}

// viewOfUser returns an end user's view of a tenant's store. It has no ledger and no
// inventory, which cannot tell users apart.
func viewOfUser(store journal.Store, user string) journal.Store {
	v, abilities := userView{store, store, user}, journal.AbilitiesOf(store)
	abilities.Ledger, abilities.Inventory = nil, nil
	if abilities.LogSearch != nil {
		abilities.LogSearch = userSearch{v, abilities.LogSearch}
	}
	return journal.WithAbilities(v, abilities)
}

var errNotTheUsers = errors.New("the log is another user's")

func (v userView) Head(ctx context.Context, id string) (journal.Head, error) {
	head, err := v.store.Head(ctx, id)
	if err == nil && (head.Labels[userLabel] != v.user || isOfEval(head)) {
		hidden := fault.New(fault.NotFound, "store", "Check the spelling, and that this is the store it was saved in.", "%q is not in this store", id)
		hidden.Cause = errNotTheUsers
		return journal.Head{}, hidden
	}
	return head, err
}

// Claim looks first, so that nobody can hold up another user's run. It looks again under
// the claim, since the log may have been made in between.
func (v userView) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	if _, err := v.Head(ctx, id); errors.Is(err, errNotTheUsers) {
		return nil, err
	}
	w, err := v.store.Claim(ctx, id, notify)
	if err != nil {
		return nil, err
	}
	if w.Seq() > 0 {
		if _, err := v.Head(ctx, id); err != nil {
			_ = w.Release(ctx) // a claim that cannot be released lapses
			return nil, err
		}
	}
	return userWriter{w, v.user}, nil
}

func (v userView) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	if _, err := v.Head(ctx, id); err != nil {
		return nil, err
	}
	return v.store.Read(ctx, id, from, limit)
}

func (v userView) List(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	return v.list(q, func(q journal.Query) ([]journal.Head, error) { return v.store.List(ctx, q) })
}

func (v userView) list(q journal.Query, find func(journal.Query) ([]journal.Head, error)) ([]journal.Head, error) {
	if asked, ok := q.Labels[userLabel]; ok && asked != v.user {
		return nil, nil
	}
	q.Labels = withLabel(maps.Clone(q.Labels), userLabel, v.user)
	q.Limit = cmp.Or(max(q.Limit, 0), 100)
	var own []journal.Head
	for {
		heads, err := find(q)
		for _, head := range heads {
			q.Before, q.BeforeID = head.Created, head.ID
			if !isOfEval(head) && len(own) < q.Limit {
				own = append(own, head)
			}
		}
		if err != nil || len(heads) < q.Limit || len(own) == q.Limit {
			return own, err
		}
	}
}

// isOfEval reports whether a log is an eval's, whose case may have any user's label.
func isOfEval(head journal.Head) bool {
	return record.EvalOf(strings.TrimPrefix(head.ID, conversation.ThreadPrefix), head.Labels) != ""
}

func (v userView) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	if _, err := v.Head(ctx, id); err != nil {
		return nil, err
	}
	return v.store.Post(ctx, id, key, data)
}

func (v userView) Delete(ctx context.Context, id string) error {
	if _, err := v.Head(ctx, id); err != nil {
		return err
	}
	return v.store.Delete(ctx, id)
}

// Close leaves the server's store open.
func (userView) Close() error { return nil }

// A userWriter puts the user's label on every head.
type userWriter struct {
	journal.Writer
	user string
}

func (w userWriter) Append(ctx context.Context, b journal.Batch) error {
	if b.Head != nil && b.Head.Labels[userLabel] != w.user {
		head := *b.Head
		head.Labels = withLabel(maps.Clone(head.Labels), userLabel, w.user)
		b.Head = &head
	}
	return w.Writer.Append(ctx, b)
}

type userSearch struct {
	view   userView
	search journal.LogSearch
}

func (s userSearch) SearchLogs(ctx context.Context, q journal.Query, words []string) ([]journal.Head, error) {
	return s.view.list(q, func(q journal.Query) ([]journal.Head, error) { return s.search.SearchLogs(ctx, q, words) })
}

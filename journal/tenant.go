package journal

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/synth/synth/fault"
)

// tenantPrefix, a tenant's name and a slash begin the ids, kinds and spaces of that tenant
// in the underlying store. Those of the default tenant are stored as they are.
const tenantPrefix = "synth.tenant/"

const maxTenantBytes = 128

// Tenant returns a view of a store that shows the data of one tenant and no other's: its
// runs, threads, posts, values, vectors, texts and usage. Two tenants may use the same ids.
// The name "" is the default tenant, which owns whatever was stored without a view.
//
// The view keeps the store's [Abilities], and is cheap to make. Closing it closes the store.
//
// A view never leads to another tenant. If store is already a tenant's view, that tenant's
// name and "" give the same view. Any other name, and a name that [CheckTenant] refuses,
// gives a store whose every call fails with [ErrConfig].
func Tenant(store Store, name string) Store {
	abilities := AbilitiesOf(store)
	v := tenantView{store: store, name: name, prefix: JoinID(name, ""), err: CheckTenant(name)}
	if own := abilities.Tenant; own != "" {
		if name == "" || name == own {
			return store
		}
		v.err = fault.New(ErrConfig, "store", "Make each tenant's view from the store itself.", "the view of tenant %q cannot reach tenant %q", own, name)
	}
	return WithAbilities(v, v.scope(abilities))
}

// TenantOf returns the name of the tenant whose data a store shows. It is "" for the
// default tenant, and for a nil store.
func TenantOf(store Store) string { return AbilitiesOf(store).Tenant }

// CheckTenant fails with [ErrConfig] unless name can be a tenant's: at most 128 bytes of
// text, without a slash or white space.
func CheckTenant(name string) error {
	forbidden := func(r rune) bool { return r == '/' || unicode.IsControl(r) || unicode.IsSpace(r) }
	if len(name) > maxTenantBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, forbidden) {
		return fault.New(ErrConfig, "store", "Choose another name, such as the customer's id.",
			"the tenant's name %.40q must be at most %d bytes of text, without a slash or a space", name, maxTenantBytes)
	}
	return nil
}

// JoinID returns the qualified form of a tenant's id, kind or space, which is how the
// underlying store has it. For the default tenant that is the id itself.
func JoinID(tenant, id string) string {
	if tenant == "" {
		return id
	}
	return tenantPrefix + tenant + "/" + id
}

// SplitID splits a qualified id, as [JoinID] returns it, into the tenant's name and the id
// within that tenant. The name is "" for the default tenant.
func SplitID(qualified string) (tenant, id string) {
	if rest, ok := strings.CutPrefix(qualified, tenantPrefix); ok {
		if tenant, id, ok = strings.Cut(rest, "/"); ok && tenant != "" && len(tenant) <= maxTenantBytes {
			return tenant, id
		}
	}
	return "", qualified
}

// A tenantView does not embed the store, so that a new method of stores is not let through unscoped.
type tenantView struct {
	store        Store
	name, prefix string
	// err, if set, fails every call.
	err error
}

// qualify returns an id, kind or space as the underlying store has it.
func (v tenantView) qualify(id string) (string, error) {
	if v.err == nil && strings.HasPrefix(id, tenantPrefix) {
		return "", fault.New(ErrNotFound, "store", "Choose a name that does not begin with "+tenantPrefix, "%.80q is not in this store", id)
	}
	return v.prefix + id, v.err
}

// unqualified returns an error of the underlying store with the ids that the caller gave.
func (v tenantView) unqualified(err error) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok || v.prefix == "" || !strings.Contains(failure.Message, v.prefix) {
		return err
	}
	reworded := *failure
	reworded.Message = strings.ReplaceAll(failure.Message, v.prefix, "")
	return &reworded
}

// within calls do with the qualified form of an id or a space.
func within[T any](v tenantView, id string, do func(qualified string) (T, error)) (result T, _ error) {
	qualified, err := v.qualify(id)
	if err != nil {
		return result, err
	}
	result, err = do(qualified)
	return result, v.unqualified(err)
}

// change is within for a call without a result.
func (v tenantView) change(id string, do func(qualified string) error) error {
	qualified, err := v.qualify(id)
	if err != nil {
		return err
	}
	return v.unqualified(do(qualified))
}

func (v tenantView) Claim(ctx context.Context, id string, notify func()) (Writer, error) {
	w, err := within(v, id, func(id string) (Writer, error) { return v.store.Claim(ctx, id, notify) })
	if err != nil {
		return nil, err
	}
	return tenantWriter{w, v}, nil
}

func (v tenantView) shown(h Head) Head {
	h.ID, h.Kind = strings.TrimPrefix(h.ID, v.prefix), strings.TrimPrefix(h.Kind, v.prefix)
	return h
}

func (v tenantView) Head(ctx context.Context, id string) (Head, error) {
	h, err := within(v, id, func(id string) (Head, error) { return v.store.Head(ctx, id) })
	return v.shown(h), err
}

func (v tenantView) Read(ctx context.Context, id string, from int64, limit int) ([]Record, error) {
	return within(v, id, func(id string) ([]Record, error) { return v.store.Read(ctx, id, from, limit) })
}

func (v tenantView) List(ctx context.Context, q Query) ([]Head, error) {
	return v.list(q, func(q Query) ([]Head, error) { return v.store.List(ctx, q) })
}

// list selects the tenant's logs by their kind, with which every index of a store begins.
func (v tenantView) list(q Query, find func(Query) ([]Head, error)) ([]Head, error) {
	heads, err := within(v, cmp.Or(q.Kind, RunLog), func(kind string) ([]Head, error) {
		q.Kind, q.BeforeID, q.AllTenants = kind, v.prefix+q.BeforeID, false
		return find(q)
	})
	for i, h := range heads {
		heads[i] = v.shown(h)
	}
	return heads, err
}

func (v tenantView) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	return within(v, id, func(id string) ([]byte, error) { return v.store.Post(ctx, id, key, data) })
}

func (v tenantView) Delete(ctx context.Context, id string) error {
	return v.change(id, func(id string) error { return v.store.Delete(ctx, id) })
}

func (v tenantView) Get(ctx context.Context, space, key string) ([]byte, error) {
	return within(v, space, func(space string) ([]byte, error) { return v.store.Get(ctx, space, key) })
}

func (v tenantView) Put(ctx context.Context, space, key string, value []byte) error {
	return v.change(space, func(space string) error { return v.store.Put(ctx, space, key, value) })
}

func (v tenantView) Add(ctx context.Context, space, key string, value []byte) error {
	return v.change(space, func(space string) error { return v.store.Add(ctx, space, key, value) })
}

func (v tenantView) Remove(ctx context.Context, space, key string) error {
	return v.change(space, func(space string) error { return v.store.Remove(ctx, space, key) })
}

func (v tenantView) Scan(ctx context.Context, space, after string, limit int) ([]Entry, error) {
	return within(v, space, func(space string) ([]Entry, error) { return v.store.Scan(ctx, space, after, limit) })
}

func (v tenantView) Close() error { return v.store.Close() }

type tenantWriter struct {
	Writer
	view tenantView
}

func (w tenantWriter) Append(ctx context.Context, b Batch) (err error) {
	if b.Head != nil {
		if b.Head, err = w.qualifyHead(*b.Head); err != nil {
			return err
		}
	}
	return w.view.unqualified(w.Writer.Append(ctx, b))
}

func (w tenantWriter) qualifyHead(h Head) (_ *Head, err error) {
	h.Kind, err = w.view.qualify(cmp.Or(h.Kind, RunLog))
	if err != nil || h.Index == nil || h.Index.Account == nil {
		return &h, err
	}
	index, account := *h.Index, *h.Index.Account
	h.Index, index.Account = &index, &account
	account.Key, err = w.view.qualify(account.Key)
	return &h, err
}

func (w tenantWriter) Inbox(ctx context.Context) ([]Entry, error) {
	posts, err := w.Writer.Inbox(ctx)
	return posts, w.view.unqualified(err)
}

package encrypted

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/keyring"
	"github.com/synth/synth/journal"
)

// hidesKeys reports whether a space is one of package memory's data, whose keys a model
// chooses and which are therefore content. A scan has to read all of such a space to order them.
func hidesKeys(space string) bool {
	_, name := journal.SplitID(space)
	if rest, ok := strings.CutPrefix(name, "bundle/"); ok {
		_, name, _ = strings.Cut(rest, "/")
	}
	return strings.HasPrefix(name, "data/")
}

// storedKey returns the key that the store has for a value.
func (v *view) storedKey(space, key string) string {
	if hidesKeys(space) {
		return v.blind(space, key)
	}
	return key
}

func valuePlace(space, storedKey string) place { return place{what: 'v', name: space, key: storedKey} }

// sealEntry leaves an empty value empty, since stores erase the old value when they are given one.
func (v *view) sealEntry(space, key string, value []byte) (journal.Entry, error) {
	if space == keyring.Space {
		return journal.Entry{}, misconfigured("Use another space.", "%s holds the store's keys", space)
	}
	stored := journal.Entry{Key: v.storedKey(space, key)}
	if hidesKeys(space) {
		stored.Value = v.seal(valuePlace(space, stored.Key), value, []byte(key))
	} else if len(value) > 0 {
		stored.Value = v.seal(valuePlace(space, stored.Key), value)
	}
	return stored, nil
}

func (v *view) openEntry(ctx context.Context, space string, stored journal.Entry) (e journal.Entry, err error) {
	key := []byte(stored.Key)
	if hidesKeys(space) {
		err = v.open(ctx, valuePlace(space, stored.Key), stored.Value, &e.Value, &key)
	} else if len(stored.Value) > 0 {
		err = v.open(ctx, valuePlace(space, stored.Key), stored.Value, &e.Value)
	}
	e.Key = string(key)
	return e, err
}

// withOwnKey returns an error of the store with the key that the caller gave.
func withOwnKey(err error, stored, key string) error {
	failure, ok := errors.AsType[*journal.Error](err)
	if !ok || stored == key {
		return err
	}
	reworded := *failure
	reworded.Message = strings.ReplaceAll(failure.Message, stored, key)
	return &reworded
}

// Get does not show the keyring, so that the view looks like a store that needs no key.
func (v *view) Get(ctx context.Context, space, key string) ([]byte, error) {
	if space == keyring.Space {
		return nil, fault.New(journal.ErrNotFound, "store", "Use another space.", "%q is not in this store", key)
	}
	stored := v.storedKey(space, key)
	value, err := v.store.Get(keyring.Hold(ctx), space, stored)
	if err != nil {
		return nil, withOwnKey(err, stored, key)
	}
	e, err := v.openEntry(ctx, space, journal.Entry{Key: stored, Value: value})
	return e.Value, err
}

func (v *view) Put(ctx context.Context, space, key string, value []byte) error {
	e, err := v.sealEntry(space, key, value)
	if err != nil {
		return err
	}
	return v.store.Put(keyring.Hold(ctx), space, e.Key, e.Value)
}

func (v *view) Add(ctx context.Context, space, key string, value []byte) error {
	e, err := v.sealEntry(space, key, value)
	if err != nil {
		return err
	}
	return withOwnKey(v.store.Add(keyring.Hold(ctx), space, e.Key, e.Value), e.Key, key)
}

func (v *view) Remove(ctx context.Context, space, key string) error {
	if space == keyring.Space {
		return nil
	}
	return v.store.Remove(keyring.Hold(ctx), space, v.storedKey(space, key))
}

func (v *view) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	if space == keyring.Space {
		return nil, nil
	}
	from, most := after, limit
	if hidesKeys(space) {
		from, most = "", 0
	}
	entries, err := v.store.Scan(keyring.Hold(ctx), space, from, most)
	for i := 0; i < len(entries) && err == nil; i++ {
		entries[i], err = v.openEntry(ctx, space, entries[i])
	}
	if err != nil {
		return nil, err
	}
	return page(entries, func(e journal.Entry) string { return e.Key }, after, limit), nil
}

// page orders things by their keys, and returns those after one, at most limit of them if that is positive.
func page[T any](all []T, keyOf func(T) string, after string, limit int) []T {
	all = slices.DeleteFunc(all, func(t T) bool { return keyOf(t) <= after })
	slices.SortFunc(all, func(a, b T) int { return strings.Compare(keyOf(a), keyOf(b)) })
	if limit > 0 && limit < len(all) {
		return all[:limit]
	}
	return all
}

// inventory is the view's [journal.Inventory].
type inventory struct{ view *view }

func (i inventory) Tenants(ctx context.Context) ([]string, error) {
	return i.view.inner.Inventory.Tenants(ctx)
}

func (i inventory) Spaces(ctx context.Context, prefix string) ([]journal.Space, error) {
	spaces, err := i.view.inner.Inventory.Spaces(ctx, prefix)
	return slices.DeleteFunc(spaces, func(s journal.Space) bool { return s.Name == keyring.Space }), err
}

func (i inventory) ReadSpace(ctx context.Context, space journal.Space, after string, limit int) (items []journal.Item, _ error) {
	if space.Kind == journal.TextSpace && i.view.texts != nil {
		return i.view.texts.read(ctx, space.Name, after, limit)
	}
	if space.Kind != journal.ValueSpace {
		return nil, nil
	}
	entries, err := i.view.Scan(ctx, space.Name, after, limit)
	for _, e := range entries {
		items = append(items, journal.Item{Entry: e})
	}
	return items, err
}

func (i inventory) RemoveSpace(ctx context.Context, space journal.Space) (int, error) {
	if space.Kind == journal.TextSpace && i.view.texts != nil {
		return i.view.texts.removeSpace(ctx, space.Name)
	}
	if space.Name == keyring.Space {
		return 0, nil
	}
	return i.view.inner.Inventory.RemoveSpace(ctx, space)
}

package memory

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"log/slog"
	"strings"
	"unicode"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// Data keeps JSON by namespace and key. The zero value uses the store of the run.
type Data struct {
	// Store is the run's if nil.
	Store journal.Store
	// Scope is what the tools use. If it is nil, a run with the label "user" has that
	// user's data, as under [ByUser], and other runs have the [Shared] data.
	Scope Scope
}

// A Key names one value of a [Data].
type Key struct {
	Namespace string `json:"namespace" jsonschema:"a group of related keys, such as orders"`
	Key       string `json:"key" jsonschema:"the value's name within the namespace"`
}

const (
	maxNameBytes = 256
	maxDataBytes = 1 << 20
	// separator sorts before every character of a name, so a namespace's keys lie together.
	separator = "\x1f"
)

func (k Key) stored() string { return k.Namespace + separator + k.Key }

func (d Data) locate(ctx context.Context, k Key) (journal.Store, error) {
	for _, name := range []string{k.Namespace, k.Key} {
		if name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, fault.New(synth.ErrLimit, "memory", "Choose another name.",
				"a namespace or key needs 1 to %d bytes on one line, and %.40q does not fit", maxNameBytes, name)
		}
	}
	return storeFor(ctx, d.Store)
}

func dataSpace(scope string) string { return "data/" + scope }

// Save stores value as JSON of at most 1 MiB, in place of what was there.
func (d Data) Save(ctx context.Context, scope string, k Key, value any) error {
	store, err := d.locate(ctx, k)
	if err != nil {
		return err
	}
	data, err := strictjson.Marshal(value)
	if err != nil {
		return fault.New(synth.ErrConfig, "memory", "Use a value that JSON can hold.", "the data cannot be stored: %v", err)
	}
	if len(data) > maxDataBytes {
		return fault.New(synth.ErrLimit, "memory", "Split it over several keys.",
			"the data has %d bytes, and a key holds at most %d", len(data), maxDataBytes)
	}
	return store.Put(ctx, dataSpace(scope), k.stored(), withMark(ctx, data))
}

// Get returns what was saved, or fails with [synth.ErrNotFound].
func (d Data) Get(ctx context.Context, scope string, k Key) (json.RawMessage, error) {
	store, err := d.locate(ctx, k)
	if err != nil {
		return nil, err
	}
	data, err := store.Get(ctx, dataSpace(scope), k.stored())
	if errors.Is(err, journal.ErrNotFound) {
		return nil, fault.New(synth.ErrNotFound, "memory", "List the namespace to see its keys.",
			"nothing is saved under the key %q in the namespace %q", k.Key, k.Namespace)
	}
	return takeMark(ctx, data), err
}

// Delete removes a value, if it is there.
func (d Data) Delete(ctx context.Context, scope string, k Key) error {
	store, err := d.locate(ctx, k)
	if err != nil {
		return err
	}
	return store.Remove(ctx, dataSpace(scope), k.stored())
}

// List yields the keys of a namespace in order, or of every namespace if it is empty.
func (d Data) List(ctx context.Context, scope, namespace string) iter.Seq2[Key, error] {
	return func(yield func(Key, error) bool) {
		for next := (listing{Namespace: namespace}); ; {
			found, err := d.listPage(ctx, scope, next)
			if err != nil {
				yield(Key{}, err)
				return
			}
			for _, next.After = range found.Keys {
				if !yield(next.After, nil) {
					return
				}
			}
			if !found.More {
				return
			}
		}
	}
}

func (d Data) keysAfter(ctx context.Context, scope, namespace string, after Key, limit int) ([]Key, error) {
	store, err := storeFor(ctx, d.Store)
	if err != nil {
		return nil, err
	}
	entries, err := store.Scan(ctx, dataSpace(scope), max(after.stored(), namespace+separator), limit)
	keys := []Key{}
	for _, e := range entries {
		var k Key
		if k.Namespace, k.Key, _ = strings.Cut(e.Key, separator); namespace == "" || k.Namespace == namespace {
			takeMark(ctx, e.Value) // a model may have chosen the key's words too
			keys = append(keys, k)
		}
	}
	return keys, err
}

// Tools returns structured_data_save, structured_data_get, structured_data_list
// and structured_data_delete.
func (d Data) Tools() []synth.Tool {
	scope, get := d.Scope, d.Get
	if scope == nil {
		scope, get = byUserIfNamed, d.getOrWarn
	}
	type saving struct {
		Key
		Data json.RawMessage `json:"data" jsonschema:"any JSON value"`
	}
	return []synth.Tool{
		scopedTool(scope, "structured_data_save", "Save JSON data under a namespace and key, in place of what was there. It lasts beyond this conversation.",
			synth.Idempotent, func(ctx context.Context, scope string, in saving) (string, error) {
				return "Saved.", d.Save(ctx, scope, in.Key, in.Data)
			}),
		scopedTool(scope, "structured_data_get", "Get the JSON data saved under a namespace and key.", synth.Read, get),
		scopedTool(scope, "structured_data_list", "List the keys that have saved data, in one namespace or in all.", synth.Read, d.listPage),
		scopedTool(scope, "structured_data_delete", "Delete the data saved under a namespace and key, if there is any.",
			synth.Idempotent, func(ctx context.Context, scope string, k Key) (string, error) {
				return "Deleted.", d.Delete(ctx, scope, k)
			}),
	}
}

// getOrWarn is Get, and tells the operator if the key is missing from a user's data but
// is in the shared data. The model is not told.
func (d Data) getOrWarn(ctx context.Context, scope string, k Key) (json.RawMessage, error) {
	data, err := d.Get(ctx, scope, k)
	if !errors.Is(err, synth.ErrNotFound) || scope == sharedScope {
		return data, err
	}
	if _, sharedErr := d.Get(ctx, sharedScope, k); sharedErr == nil {
		slog.WarnContext(ctx, "a user's data lacks a key that the shared data has: if all users should see it, set memory: {scope: shared}, or Scope: memory.Shared in Go",
			"run", synth.Info(ctx).RunID, "namespace", k.Namespace, "key", k.Key)
	}
	return nil, err
}

type listing struct {
	Namespace string `json:"namespace,omitempty" jsonschema:"leave out to list every namespace"`
	After     Key    `json:"after,omitzero" jsonschema:"the last key of the page before, to see more"`
}

type page struct {
	Keys []Key `json:"keys"`
	More bool  `json:"more,omitempty"`
}

func (d Data) listPage(ctx context.Context, scope string, in listing) (page, error) {
	const size = 100
	keys, err := d.keysAfter(ctx, scope, in.Namespace, in.After, size+1)
	return page{keys[:min(len(keys), size)], len(keys) > size}, err
}

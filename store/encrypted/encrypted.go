// Package encrypted wraps a store so that its data is encrypted with AES-256-GCM.
//
//	db, err := sqlite.Open(ctx, "runs.db")
//	db, err = encrypted.Open(ctx, db, encrypted.FromEnv())
//
// It encrypts journal records, posts, run summaries, thread titles, key-value data and indexed
// texts. That covers notes, their vectors and documents. The data that a store needs for lookup and
// ordering is not encrypted: ids, names of agents, statuses, times, labels, spaces, most keys, and
// the ledger. docs/encryption.md has the whole list.
package encrypted

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/synth/synth/internal/codec/keyring"
	"github.com/synth/synth/journal"
)

// Open returns an encrypted view of a store, which must be empty or already encrypted. With a wrong
// key, or a store that has unencrypted data, the error is [journal.ErrConfig] and nothing is
// changed. Closing the view closes the store. To use tenants, create their views from the encrypted
// view.
//
// The view has no [journal.Vectors] and no [journal.LogSearch], since a database cannot search what
// it cannot read. Package memory then searches in the process, and synth.Search scans. Its
// [journal.FullText] keeps an index in the process.
func Open(ctx context.Context, store journal.Store, keys Keys) (journal.Store, error) {
	inner := journal.AbilitiesOf(store)
	if inner.Tenant != "" {
		return nil, misconfigured("Encrypt the store, and make the tenant's view from that.", "a tenant's view cannot be encrypted by itself")
	}
	if inner.Encrypted {
		return nil, misconfigured("Give the keys to store.OpenWithKeys, or unset SYNTH_STORE_KEY.", "the store has been opened with a key already")
	}
	ciphers, err := keys.ciphers(ctx)
	if err != nil {
		return nil, err
	}
	dataKeys, err := loadOrCreateKeyring(ctx, store, ciphers)
	if err != nil {
		return nil, err
	}
	v := &view{store: store, inner: inner}
	v.sealer = newSealer(dataKeys, func(ctx context.Context) ([]byte, error) {
		ciphers, err := keys.ciphers(ctx)
		if err != nil {
			return nil, err
		}
		return readKeyring(ctx, store, ciphers)
	})
	abilities := journal.Abilities{Ledger: inner.Ledger, Files: inner.Files, Encrypted: true}
	if inner.Inventory != nil {
		abilities.Inventory = inventory{v}
		if inner.FullText != nil {
			v.texts = &texts{view: v}
			abilities.FullText = v.texts
		}
	}
	return journal.Checked(journal.WithAbilities(v, abilities)), nil
}

// A view does not embed the store, so that a new method of stores is not let through in the clear.
type view struct {
	*sealer
	store journal.Store
	inner journal.Abilities
	texts *texts
}

// sealedKind is the kind of every stored record. Its own kind and its step are sealed with its data.
const sealedKind = "sealed"

func recordPlace(id string, seq int64) place { return place{what: 'r', name: id, seq: seq} }
func headPlace(id string) place              { return place{what: 'h', name: id} }
func postPlace(id, key string) place         { return place{what: 'p', name: id, key: key} }

// hasClearName reports whether logs of a kind are listed by name. A thread's name is its title, which is content.
func hasClearName(kind string) bool {
	_, own := journal.SplitID(kind)
	return own == journal.RunLog
}

func (v *view) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	w, err := v.store.Claim(keyring.Hold(ctx), id, notify)
	if err != nil {
		return nil, err
	}
	return &writer{view: v, writer: w, id: id}, nil
}

func (v *view) openHead(ctx context.Context, h journal.Head) (journal.Head, error) {
	var name []byte
	err := v.open(ctx, headPlace(h.ID), h.Summary, &name, (*[]byte)(&h.Summary))
	h.Name = string(name)
	return h, err
}

func (v *view) Head(ctx context.Context, id string) (journal.Head, error) {
	h, err := v.store.Head(keyring.Hold(ctx), id)
	if err != nil {
		return h, err
	}
	return v.openHead(ctx, h)
}

func (v *view) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	records, err := v.store.Read(keyring.Hold(ctx), id, from, limit)
	for i := range records {
		r := &records[i]
		var kind, step []byte
		if err := v.open(ctx, recordPlace(id, r.Seq), r.Data, &kind, &step, (*[]byte)(&r.Data)); err != nil {
			return nil, err
		}
		r.Kind, r.Step = string(kind), string(step)
	}
	return records, err
}

// List compares names itself where the store does not have them.
func (v *view) List(ctx context.Context, q journal.Query) (found []journal.Head, _ error) {
	name := q.Name
	if !hasClearName(q.Kind) {
		q.Name = ""
	}
	for {
		heads, err := v.store.List(keyring.Hold(ctx), q)
		if err != nil {
			return nil, err
		}
		for _, stored := range heads {
			q.Before, q.BeforeID = stored.Created, stored.ID
			h, err := v.openHead(ctx, stored)
			if isDamage(err) { // one log must not fail the whole list, and reading it reports the damage
				h, err = stored, nil
				h.Summary = nil
			}
			if err != nil {
				return nil, err
			}
			if name == q.Name || name == h.Name {
				found = append(found, h)
			}
		}
		if len(heads) < q.Limit || len(found) >= q.Limit {
			return found[:min(len(found), q.Limit)], nil
		}
	}
}

func isDamage(err error) bool {
	failure, ok := errors.AsType[*journal.Error](err)
	return ok && failure.Component == "journal"
}

func (v *view) Post(ctx context.Context, id, key string, data []byte) (standing []byte, _ error) {
	sealed, err := v.store.Post(keyring.Hold(ctx), id, key, v.seal(postPlace(id, key), data))
	if err == nil {
		err = v.open(ctx, postPlace(id, key), sealed, &standing)
	}
	return standing, err
}

func (v *view) Delete(ctx context.Context, id string) error {
	return v.store.Delete(keyring.Hold(ctx), id)
}

func (v *view) Close() error { return v.store.Close() }

type writer struct {
	view   *view
	writer journal.Writer
	id     string
	// unsure is the last batch if it may have been stored, and unsureSealed is how it was sealed.
	// A store knows a repeated batch only if its bytes are the same.
	unsure       *journal.Batch
	unsureSealed journal.Batch
}

func (w *writer) Seq() int64 { return w.writer.Seq() }

func (w *writer) Release(ctx context.Context) error { return w.writer.Release(ctx) }

func (w *writer) Append(ctx context.Context, b journal.Batch) error {
	sealed := w.unsureSealed
	if w.unsure == nil || !reflect.DeepEqual(w.unsure, cloneBatch(b)) {
		sealed = w.seal(b)
	}
	w.unsure, w.unsureSealed = nil, journal.Batch{}
	err := w.writer.Append(keyring.Hold(ctx), sealed)
	if errors.Is(err, journal.ErrStore) {
		w.unsure, w.unsureSealed = cloneBatch(b), sealed
	}
	return err
}

func cloneBatch(b journal.Batch) *journal.Batch {
	b.Records, b.Taken = slices.Clone(b.Records), slices.Clone(b.Taken)
	if b.Head != nil {
		head := *b.Head
		head.Labels, b.Head = maps.Clone(head.Labels), &head
	}
	return &b
}

func (w *writer) seal(b journal.Batch) journal.Batch {
	records := make([]journal.Record, len(b.Records))
	for i, r := range b.Records {
		data := w.view.seal(recordPlace(w.id, r.Seq), []byte(r.Kind), []byte(r.Step), r.Data)
		records[i] = journal.Record{Seq: r.Seq, Time: r.Time, Kind: sealedKind, Data: data}
	}
	b.Records = records
	if b.Head == nil {
		return b
	}
	head := *b.Head
	head.Summary = w.view.seal(headPlace(w.id), []byte(head.Name), head.Summary)
	if !hasClearName(head.Kind) {
		head.Name = ""
	}
	if head.Index != nil {
		head.Index = &journal.Index{Account: head.Index.Account}
	}
	b.Head = &head
	return b
}

func (w *writer) Inbox(ctx context.Context) ([]journal.Entry, error) {
	posts, err := w.writer.Inbox(ctx)
	for i, post := range posts {
		if err := w.view.open(ctx, postPlace(w.id, post.Key), post.Value, &posts[i].Value); err != nil {
			return nil, err
		}
	}
	return posts, err
}

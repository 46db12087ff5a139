package encrypted_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth/internal/codec/keyring"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
	"github.com/synth/synth/store/encrypted"
)

func key(b byte) []byte { return bytes.Repeat([]byte{b}, encrypted.KeySize) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, db journal.Store, keys ...[]byte) journal.Store {
	t.Helper()
	view, err := encrypted.Open(t.Context(), db, encrypted.Static(keys...))
	must(t, err)
	return view
}

func wantError(t *testing.T, err error, kind journal.ErrorKind, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a %s error that says %q", err, kind, text)
	}
}

func TestTheViewIsAStore(t *testing.T) {
	storetest.Suite{Create: func(t *testing.T) func() journal.Store {
		db := journal.NewMemory()
		return func() journal.Store { return open(t, db, key(1)) }
	}}.Run(t)
}

func TestRotation(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	stale, prepared := open(t, db, key(1)), open(t, db, key(2), key(1))
	must(t, stale.Put(ctx, "data/s", "old", []byte("before")))
	wantError(t, encrypted.Rotate(ctx, db, encrypted.Static(key(2))), journal.ErrConfig, "does not open")
	must(t, encrypted.Rotate(ctx, db, encrypted.Static(key(2), key(1))))

	_, err := encrypted.Open(ctx, db, encrypted.Static(key(1)))
	wantError(t, err, journal.ErrConfig, "does not open")
	fresh := open(t, db, key(2))
	must(t, fresh.Put(ctx, "data/s", "new", []byte("after")))
	for _, view := range []journal.Store{fresh, prepared} {
		entries, err := view.Scan(ctx, "data/s", "", 0)
		if must(t, err); len(entries) != 2 || string(entries[0].Value) != "after" || string(entries[1].Value) != "before" {
			t.Errorf("%s", entries)
		}
	}
	_, err = stale.Get(ctx, "data/s", "new")
	wantError(t, err, journal.ErrStore, "rotated")
}

func TestOpenRefusesWhatItCannotProtect(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	must(t, db.Put(ctx, "s", "k", []byte("clear")))
	down := func(context.Context) ([][]byte, error) { return nil, errors.New("the vault is sealed") }
	for text, tc := range map[string]struct {
		store journal.Store
		keys  encrypted.Keys
	}{
		"not encrypted":   {db, encrypted.Static(key(1))},
		"has 5 bytes":     {journal.NewMemory(), encrypted.Static([]byte("short"))},
		"no key":          {journal.NewMemory(), nil},
		"vault is sealed": {journal.NewMemory(), down},
		"tenant's view":   {journal.Tenant(journal.NewMemory(), "a"), encrypted.Static(key(1))},
	} {
		if _, err := encrypted.Open(ctx, tc.store, tc.keys); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
	if value, err := db.Get(ctx, "s", "k"); err != nil || string(value) != "clear" {
		t.Error(value, err)
	}
}

func TestAValueThatWasMovedOrChangedIsRefused(t *testing.T) {
	ctx, db := keyring.Hold(t.Context()), journal.NewMemory()
	view := open(t, db, key(1))
	must(t, journal.Tenant(view, "a").Put(ctx, "s", "k", []byte("a's")))
	sealed, err := db.Get(ctx, journal.JoinID("a", "s"), "k")
	must(t, err)
	must(t, db.Put(ctx, journal.JoinID("b", "s"), "k", sealed))
	sealed[len(sealed)-1]++
	must(t, db.Put(ctx, journal.JoinID("a", "s"), "k", sealed))
	for _, tenant := range []string{"a", "b"} {
		_, err := journal.Tenant(view, tenant).Get(ctx, "s", "k")
		wantError(t, err, journal.ErrStore, "cannot be decrypted")
	}
}

// lossyStore loses the reply to its first append, and keeps what each one was given.
type lossyStore struct {
	journal.Store
	journal.Writer
	given [][]byte
}

func (s *lossyStore) Claim(ctx context.Context, id string, notify func()) (_ journal.Writer, err error) {
	s.Writer, err = s.Store.Claim(ctx, id, notify)
	return s, err
}

func (s *lossyStore) Append(_ context.Context, b journal.Batch) error {
	if s.given = append(s.given, b.Records[0].Data); len(s.given) == 1 {
		return journal.ErrStore
	}
	return nil
}

func TestARepeatedBatchHasTheSameBytes(t *testing.T) {
	db := &lossyStore{Store: journal.NewMemory()}
	w, err := open(t, db, key(1)).Claim(t.Context(), "r", nil)
	must(t, err)
	b := journal.Batch{Records: []journal.Record{{Seq: 1, Time: time.Now()}}, Head: &journal.Head{}}
	wantError(t, w.Append(t.Context(), b), journal.ErrStore, "")
	must(t, w.Append(t.Context(), b))
	if !bytes.Equal(db.given[0], db.given[1]) {
		t.Error("the store would take the repeat for another batch")
	}
}

func ExampleOpen() {
	ctx := context.Background()
	fromVault := func(context.Context) ([][]byte, error) { return [][]byte{key(1)}, nil }
	underlying := journal.NewMemory()
	db, err := encrypted.Open(ctx, underlying, fromVault)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	fmt.Println(db.Put(ctx, "cards", "ada", []byte("4242")))
	_, err = underlying.Get(ctx, "cards", "ada")
	fmt.Println(err)
	// Output:
	// <nil>
	// the store is encrypted, and no key was given
}

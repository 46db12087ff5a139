package encrypted

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/keyring"
	"github.com/synth/synth/journal"
)

// KeySize is the number of bytes in a key.
const KeySize = 32

// Keys is a function that supplies the keys that may open a store, for example from a key
// management service. A new store and [Rotate] use the first key. The function is called when a
// store is opened, and again after another process has rotated the key.
type Keys func(ctx context.Context) ([][]byte, error)

// Static returns Keys that always gives the same keys.
func Static(keys ...[]byte) Keys {
	return func(context.Context) ([][]byte, error) { return keys, nil }
}

// FromEnv returns the keys in SYNTH_STORE_KEY, which are in base64 and separated by commas.
// It returns nil if that is not set.
func FromEnv() Keys {
	text := strings.TrimSpace(os.Getenv("SYNTH_STORE_KEY"))
	if text == "" {
		return nil
	}
	return func(context.Context) (keys [][]byte, _ error) {
		for encoded := range strings.SplitSeq(text, ",") {
			key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimSpace(encoded), "="))
			if err != nil || len(key) != KeySize {
				return nil, misconfigured("Make one with `openssl rand -base64 32`.", "SYNTH_STORE_KEY is not %d bytes in base64", KeySize)
			}
			keys = append(keys, key)
		}
		return keys, nil
	}
}

func misconfigured(suggestion, format string, args ...any) error {
	return fault.New(journal.ErrConfig, "store", suggestion, format, args...)
}

// ciphers returns a cipher for each key.
func (keys Keys) ciphers(ctx context.Context) (all []cipher.AEAD, _ error) {
	if keys == nil {
		return nil, misconfigured("Set SYNTH_STORE_KEY to the output of `openssl rand -base64 32`.", "no key was given for the store")
	}
	given, err := keys(ctx)
	if errors.Is(err, journal.ErrConfig) {
		return nil, err
	}
	if err != nil {
		return nil, fault.New(journal.ErrStore, "store", "Check where the key comes from, and try again.", "getting the store's key: %w", err)
	}
	if len(given) == 0 {
		return nil, misconfigured("Return at least one.", "no key was given for the store")
	}
	for _, key := range given {
		if len(key) != KeySize {
			return nil, misconfigured("Use 32 random bytes.", "a key of the store has %d bytes", len(key))
		}
		all = append(all, newCipher(key))
	}
	return all, nil
}

// newCipher returns AES-256-GCM, with a random nonce before each message.
func newCipher(key []byte) cipher.AEAD {
	block, _ := aes.NewCipher(key)                 // the key has the right size
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and the block is AES
	return aead
}

func random(size int) []byte {
	b := make([]byte, size)
	rand.Read(b)
	return b
}

// A storedKeyring holds a store's data keys, oldest first, encrypted with a key of the user's.
type storedKeyring struct {
	Version int    `json:"v"`
	Wrapped []byte `json:"wrapped"`
}

const keyringVersion = 1

func wrap(with cipher.AEAD, dataKeys []byte) []byte {
	data, _ := json.Marshal(storedKeyring{keyringVersion, with.Seal(nil, nil, dataKeys, []byte(keyring.Space))}) // bytes always encode
	return data
}

// readKeyring returns a store's data keys, one after another. A store that is not encrypted is [journal.ErrNotFound].
func readKeyring(ctx context.Context, store journal.Store, ciphers []cipher.AEAD) ([]byte, error) {
	data, err := store.Get(keyring.Hold(ctx), keyring.Space, keyring.Key)
	if err != nil {
		return nil, err
	}
	var stored storedKeyring
	if json.Unmarshal(data, &stored) != nil || stored.Version != keyringVersion {
		return nil, misconfigured("Upgrade Synth, or restore the store from a backup.", "the store's keys are damaged, or from a newer version of Synth")
	}
	for _, c := range ciphers {
		if dataKeys, err := c.Open(nil, nil, stored.Wrapped, []byte(keyring.Space)); err == nil {
			return dataKeys, nil
		}
	}
	return nil, misconfigured("Give the key that it was encrypted with, or last rotated to. Nothing was changed.", "the key does not open this store")
}

// loadOrCreateKeyring gives an empty store its first data key.
func loadOrCreateKeyring(ctx context.Context, store journal.Store, ciphers []cipher.AEAD) ([]byte, error) {
	dataKeys, err := readKeyring(ctx, store, ciphers)
	if !errors.Is(err, journal.ErrNotFound) {
		return dataKeys, err
	}
	held := keyring.Hold(ctx)
	empty, err := isEmpty(held, store)
	if empty {
		err = store.Add(held, keyring.Space, keyring.Key, wrap(ciphers[0], random(KeySize)))
	}
	if err != nil && !errors.Is(err, journal.ErrConflict) {
		return nil, err
	}
	dataKeys, err = readKeyring(ctx, store, ciphers) // another process may have been first
	if errors.Is(err, journal.ErrNotFound) {
		return nil, misconfigured("Make an encrypted copy with `synth store encrypt`, or open it without a key. Nothing was changed.",
			"a key was given, but the store has data that is not encrypted")
	}
	return dataKeys, err
}

func isEmpty(ctx context.Context, store journal.Store) (bool, error) {
	for _, kind := range []string{journal.RunLog, journal.ThreadLog} {
		if heads, err := store.List(ctx, journal.Query{Kind: kind, Limit: 1}); err != nil || len(heads) > 0 {
			return false, err
		}
	}
	inventory := journal.AbilitiesOf(store).Inventory
	if inventory == nil {
		return true, nil
	}
	if tenants, err := inventory.Tenants(ctx); err != nil || len(tenants) > 0 {
		return false, err
	}
	spaces, err := inventory.Spaces(ctx, "")
	return err == nil && len(spaces) == 0, err
}

// Rotate makes the first of keys the only key that opens the store. One of keys must open it now.
// Pass the underlying store, not the view that [Open] returns. Rotate is quick, however large the
// store is, because it does not encrypt the data again.
//
// Data written afterwards is encrypted with a new data key. Existing data keeps its data key, so
// someone who has the old key and an old backup can still read that data. To replace those data
// keys too, copy the store with store.Copy.
func Rotate(ctx context.Context, store journal.Store, keys Keys) error {
	ciphers, err := keys.ciphers(ctx)
	if err != nil {
		return err
	}
	held := keyring.Hold(ctx)
	claim, err := store.Claim(held, keyring.Space, nil)
	if err != nil {
		return err
	}
	defer func() { _ = claim.Release(held) }() // a claim that cannot be released lapses
	dataKeys, err := readKeyring(ctx, store, ciphers)
	if errors.Is(err, journal.ErrNotFound) {
		return misconfigured("Make an encrypted copy with `synth store encrypt`.", "the store is not encrypted")
	}
	if err != nil {
		return err
	}
	return store.Put(held, keyring.Space, keyring.Key, wrap(ciphers[0], append(dataKeys, random(KeySize)...)))
}

package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// A Scope is something that a caller may do.
type Scope string

const (
	// Public marks a handler that needs no key.
	Public Scope = "public"
	// Read lists, reads and watches.
	Read Scope = "read"
	// Run starts, resumes, forks, cancels and deletes runs, and sees their results.
	Run Scope = "run"
	// Approve answers pending items.
	Approve Scope = "approve"
	// Deploy uploads bundles, and runs variants of an agent.
	Deploy Scope = "deploy"
	// Erase erases a person, and lets an operator erase a tenant.
	Erase Scope = "erase"

	// anyScope marks a handler that checks scopes itself.
	anyScope Scope = "any"
)

var allScopes = []Scope{Read, Run, Approve, Deploy, Erase}

// A Key is an API key, without its secret. Runs and answers record its name.
type Key struct {
	Name    string    `json:"name"`
	Scopes  []Scope   `json:"scopes"`
	Created time.Time `json:"created"`
	// Tenant is whose data the key reaches. It is "" for the default tenant.
	Tenant string `json:"tenant,omitempty"`
	// Operator lets the key work on any tenant. See [Identity].
	Operator bool `json:"operator,omitempty"`
}

// keySpace holds keys by the SHA-256 of their secrets, which are random and so need no salt.
const keySpace = "synth/keys"

// The entry revokedMark in keyStateSpace exists once a key has been revoked. The store's
// servers then go on requiring a key, even if none is left.
const (
	keyStateSpace = "synth/key-state"
	revokedMark   = "revoked"
)

func hashKey(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

var keyName = regexp.MustCompile(`^[\w.@-]{1,64}$`)

// CreateKey is [AddKey] for a key of the default tenant.
func CreateKey(ctx context.Context, store journal.KV, name string, scopes ...Scope) (string, error) {
	return AddKey(ctx, store, Key{Name: name, Scopes: scopes})
}

// AddKey stores a new key and returns its secret, which cannot be read again. Store is the
// server's own, and not a tenant's view of it. Names are unique within a tenant.
func AddKey(ctx context.Context, store journal.KV, key Key) (string, error) {
	name, scopes := key.Name, key.Scopes
	if err := journal.CheckTenant(key.Tenant); err != nil {
		return "", err
	}
	if key.Operator && key.Tenant != "" {
		return "", misconfigured("Give it only one of the two.", "a key is either a tenant's or an operator's")
	}
	if !keyName.MatchString(name) || name == mainKey.Name {
		return "", misconfigured("Use up to 64 letters, digits and . _ - @.", "%.80q cannot name a key", name)
	}
	if len(scopes) == 0 || slices.ContainsFunc(scopes, func(s Scope) bool { return !slices.Contains(allScopes, s) }) {
		return "", misconfigured(fmt.Sprintf("Give one or more of %v.", allScopes), "%v are not the scopes of a key", scopes)
	}
	keys, err := Keys(ctx, store)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(keys, func(k Key) bool { return k.Name == name && k.Tenant == key.Tenant }) {
		return "", misconfigured("Revoke it first, or choose another name.", "there is already a key named %q", name)
	}
	secret := "synth_" + rand.Text()
	key.Created = time.Now().UTC()
	return secret, store.Add(ctx, keySpace, hashKey(secret), strictjson.Must(key))
}

// Keys lists the stored keys, oldest first.
func Keys(ctx context.Context, store journal.KV) ([]Key, error) {
	entries, err := store.Scan(ctx, keySpace, "", 0)
	keys := make([]Key, len(entries))
	for i, e := range entries {
		if err := json.Unmarshal(e.Value, &keys[i]); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(keys, func(a, b Key) int { return a.Created.Compare(b.Created) })
	return keys, err
}

// RevokeKey removes a key. A tenant's is named as TENANT/NAME. Servers refuse it within a
// second. They still require a key after the last one is revoked, until [ResetKeys].
func RevokeKey(ctx context.Context, store journal.KV, name string) error {
	revoked, err := revokeKeys(ctx, store, func(key Key) bool { return strings.TrimPrefix(key.Tenant+"/"+key.Name, "/") == name })
	if err == nil && revoked == 0 {
		return notFound("`synth keys list` shows them, with their tenants.", "there is no key named %.80q", name)
	}
	return err
}

// RevokeTenant stops a tenant's schedules and removes its keys. It returns how many keys there were.
func RevokeTenant(ctx context.Context, store journal.KV, tenant string) (int, error) {
	if tenant == "" {
		return 0, misconfigured("Revoke its keys one by one.", "the default tenant cannot be revoked")
	}
	if err := store.Remove(ctx, scheduledSpace, tenant); err != nil {
		return 0, err
	}
	return revokeKeys(ctx, store, func(key Key) bool { return key.Tenant == tenant })
}

func revokeKeys(ctx context.Context, store journal.KV, matches func(Key) bool) (revoked int, _ error) {
	entries, err := store.Scan(ctx, keySpace, "", 0)
	if err != nil {
		return 0, err
	}
	for _, e := range entries {
		if key := (Key{}); json.Unmarshal(e.Value, &key) != nil || !matches(key) {
			continue
		}
		if err := store.Put(ctx, keyStateSpace, revokedMark, []byte("true")); err != nil {
			return revoked, err
		}
		if err := store.Remove(ctx, keySpace, e.Key); err != nil {
			return revoked, err
		}
		revoked++
	}
	return revoked, nil
}

// ResetKeys lets the store's servers answer on loopback without a key again, from their
// next start. It refuses while the store has a key.
func ResetKeys(ctx context.Context, store journal.KV) error {
	keys, err := Keys(ctx, store)
	if err != nil {
		return err
	}
	if len(keys) > 0 {
		return misconfigured("Revoke each one first.", "the store still has keys, such as %q", keys[0].Name)
	}
	return store.Remove(ctx, keyStateSpace, revokedMark)
}

// Package keyring holds what a store and its encrypted view agree on: where the view keeps
// its keys, and how a store knows that a call comes through the view.
package keyring

import "context"

// An encrypted store has its wrapped keys as the value of Key in Space.
const (
	Space = "synth/encryption"
	Key   = "keys"
)

type heldKey struct{}

// Hold marks a call as coming from the encrypted view.
func Hold(ctx context.Context) context.Context { return context.WithValue(ctx, heldKey{}, true) }

// Held reports whether ctx comes from [Hold].
func Held(ctx context.Context) bool { return ctx.Value(heldKey{}) != nil }

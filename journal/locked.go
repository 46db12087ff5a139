package journal

import (
	"cmp"
	"context"
	"errors"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/keyring"
)

// admit returns the first of a call's faults, or an error if the store is encrypted and the
// call does not come through the encrypted view. Such a call would store data in the clear.
func (c *checked) admit(ctx context.Context, faults ...error) error {
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	if keyring.Held(ctx) {
		c.plain.CompareAndSwap(true, false) // the view may be about to encrypt a new store
		return nil
	}
	if c.plain.Load() {
		return nil
	}
	_, err := c.store.Get(ctx, keyring.Space, keyring.Key)
	if errors.Is(err, ErrNotFound) {
		c.plain.Store(true)
		return nil
	}
	if err != nil {
		return err
	}
	return fault.New(ErrConfig, "store", "Set SYNTH_STORE_KEY, or open it with package store/encrypted. Nothing was changed.",
		"the store is encrypted, and no key was given")
}

package storage

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// Timing holds the settings of a store on a server.
type Timing struct{ Lease, RetryFor time.Duration }

// WithDefaults fills in the zero values and refuses senseless ones.
func (t Timing) WithDefaults() (Timing, error) {
	t = Timing{cmp.Or(t.Lease, 10*time.Second), cmp.Or(t.RetryFor, 30*time.Second)}
	if t.Lease < 100*time.Millisecond {
		return t, fault.New(journal.ErrConfig, "store", "Use at least 100ms, or leave the default of 10s.",
			"a lease of %v is too short to renew", t.Lease)
	}
	return t, nil
}

// BadURL reports an unusable address without quoting it, as it may hold a password.
func BadURL(form string) error {
	return fault.New(journal.ErrConfig, "store", "Write it as "+form+", with any of @ / ? # % in the password percent-encoded.",
		"the store's URL is not valid, or has an unknown or unusable setting")
}

// ParseURL takes Synth's own parameters out of a server's URL.
func ParseURL(address, form string) (*url.URL, Timing, error) {
	var t Timing
	u, err := url.Parse(address)
	// A stray @ means that part of a password was taken for something that errors may quote.
	if err != nil || u.Scheme == "" || u.Opaque != "" || strings.Contains(u.Path+u.Fragment, "@") {
		return nil, t, BadURL(form)
	}
	query := u.Query()
	for name := range query {
		if strings.Contains(name, "@") {
			return nil, t, BadURL(form)
		}
	}
	for name, into := range map[string]*time.Duration{"lease": &t.Lease, "retry_for": &t.RetryFor} {
		if !query.Has(name) {
			continue
		}
		if *into, err = time.ParseDuration(query.Get(name)); err != nil {
			return nil, t, fault.New(journal.ErrConfig, "store", "Give it a unit, as in "+name+"=10s.",
				"%s in the store's URL is not a duration", name)
		}
		query.Del(name)
	}
	// Postgres URLs do not read + as a space.
	u.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return u, t, nil
}

// Retry calls try until it succeeds, fails for good, or has failed for
// t.RetryFor. A cancelled ctx is returned as such, and any other failure as it came.
func (t Timing) Retry(ctx context.Context, transient func(error) bool, try func(ctx context.Context, again bool) error) error {
	giveUp := time.Now().Add(t.RetryFor)
	for pause, again := 10*time.Millisecond, false; ; pause, again = min(2*pause, 500*time.Millisecond), true {
		attempt, cancel := context.WithTimeout(ctx, max(t.RetryFor, 30*time.Second))
		err := try(attempt, again)
		cancel()
		switch {
		case err == nil || Explained(err):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case !transient(err) || time.Now().After(giveUp):
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause/2)):
		}
	}
}

// Explained reports whether err is already fit for a store's caller.
func Explained(err error) bool {
	_, ok := errors.AsType[*journal.Error](err)
	return ok
}

// The answers of the server-side functions that check before they write.
const (
	OK = iota
	NotOwner
	NotFound
	Behind // the server has fewer records than it once confirmed
)

// Answer turns such an answer about a log into an error, or nil.
func Answer(code int64, id string) error {
	switch code {
	case NotOwner:
		return Claimed(id)
	case NotFound:
		return Missing(id)
	case Behind:
		return fault.New(journal.ErrStore, "store", "Unless the run was deleted, the server lost data in a restart or failover. Make it durable (docs/stores.md), and check what the run did before you resume it.",
			"the server no longer has records of %q that it had confirmed", id)
	}
	return nil
}

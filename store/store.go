// Package store opens any of Synth's stores by its address.
//
// It links every driver. A program that needs only one imports store/sqlite,
// store/postgres or store/redis instead.
package store

import (
	"context"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/encrypted"
	"github.com/synth/synth/store/postgres"
	"github.com/synth/synth/store/redis"
	"github.com/synth/synth/store/sqlite"
)

// Open opens the store at an address:
//
//	runs.db, sqlite:runs.db, sqlite:///var/lib/runs.db   a SQLite file
//	memory:                                              this process's memory
//	postgres://user:password@host/database               PostgreSQL (also postgresql://)
//	redis://:password@host:6379/0                        Redis or Valkey (rediss:// for TLS)
//
// If SYNTH_STORE_KEY is set, the store is encrypted with it.
func Open(ctx context.Context, address string) (journal.Store, error) {
	return OpenWithKeys(ctx, address, encrypted.FromEnv())
}

// OpenWithKeys is like [Open], but uses keys instead of SYNTH_STORE_KEY; see [encrypted.Open]. If
// keys is nil, the store is not encrypted.
func OpenWithKeys(ctx context.Context, address string, keys encrypted.Keys) (journal.Store, error) {
	db, err := open(ctx, address)
	if err != nil || keys == nil {
		return db, err
	}
	view, err := encrypted.Open(ctx, db, keys)
	if err != nil {
		db.Close()
	}
	return view, err
}

func open(ctx context.Context, address string) (journal.Store, error) {
	address = strings.TrimSpace(address)
	scheme, rest, found := strings.Cut(address, ":")
	if !found {
		scheme = ""
	}
	switch strings.ToLower(scheme) {
	case "sqlite", "sqlite3", "file":
		if rest = strings.TrimPrefix(rest, "//"); rest == ":memory:" {
			return journal.NewMemory(), nil
		}
		return sqlite.Open(ctx, rest)
	case "memory":
		return journal.NewMemory(), nil
	case "postgres", "postgresql":
		return postgres.Open(ctx, address)
	case "redis", "rediss":
		return redis.Open(ctx, address)
	}
	const choices = "Use a file's path, memory:, postgres://… or redis://…."
	drive := len(scheme) == 1 && strings.IndexAny(rest, `\/`) == 0
	switch {
	case address == ":memory:":
		return journal.NewMemory(), nil
	case !drive && strings.HasPrefix(rest, "//"):
		return nil, fault.New(journal.ErrConfig, "store", choices, "%q is not a kind of store", scheme)
	case strings.Contains(address, "password=") || strings.Contains(address, "dbname=") || !drive && strings.Contains(rest, "@"):
		// Taken as a path, this would put a password in a file's name.
		return nil, fault.New(journal.ErrConfig, "store", choices, "the store's address looks like a server's, but is not a URL")
	}
	return sqlite.Open(ctx, address)
}

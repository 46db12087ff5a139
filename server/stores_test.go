package server_test

import (
	"path/filepath"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store"
)

// eachStore runs a test on each kind of database. Open connects to it as another process would.
func eachStore(t *testing.T, test func(t *testing.T, open func() journal.Store)) {
	for name, address := range map[string]func(*testing.T) string{
		"sqlite":   func(t *testing.T) string { return filepath.Join(t.TempDir(), "runs.db") },
		"postgres": func(t *testing.T) string { return testenv.Postgres(t).URL },
		"redis":    func(t *testing.T) string { return testenv.Redis(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			address := address(t)
			test(t, func() journal.Store {
				db, err := store.Open(t.Context(), address)
				check(t, err)
				t.Cleanup(func() { db.Close() })
				return db
			})
		})
	}
}

package sqlite

import (
	"path/filepath"
	"testing"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, path string) journal.Store {
	t.Helper()
	db, err := Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestSuite(t *testing.T) {
	storetest.Suite{Create: func(t *testing.T) func() journal.Store {
		path := filepath.Join(t.TempDir(), "a #1?%", "synth.db")
		return func() journal.Store { return open(t, path) }
	}}.Run(t)
}

package memory_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a %v error that says %q", err, kind, text)
	}
}

func run(t *testing.T, agent *synth.Agent, input string, opts ...synth.Option) *synth.Result {
	t.Helper()
	res, err := agent.Run(t.Context(), input, opts...)
	must(t, err)
	return res
}

func as(user string) synth.Option { return synth.WithLabels(map[string]string{"user": user}) }

func TestEveryStore(t *testing.T) {
	for name, address := range map[string]func(*testing.T) string{
		"Memory":   func(*testing.T) string { return "memory:" },
		"SQLite":   func(t *testing.T) string { return filepath.Join(t.TempDir(), "synth.db") },
		"Postgres": func(t *testing.T) string { return testenv.Postgres(t).URL },
		"Redis":    func(t *testing.T) string { return testenv.Redis(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, err := store.Open(t.Context(), address(t))
			must(t, err)
			defer db.Close()
			if _, native := db.(journal.Vectors); native != (name == "Postgres") {
				t.Errorf("searching in the database is %v", native)
			}
			t.Run("ThreadsAreManaged", func(t *testing.T) { threadsAreManaged(t, db) })
			t.Run("AThreadGoesWithItsRunsAndNotes", func(t *testing.T) { aThreadGoesWithItsRunsAndNotes(t, db) })
			t.Run("UsersHaveTheirOwnData", func(t *testing.T) { usersHaveTheirOwnData(t, db) })
			t.Run("AnotherEmbedderIsRefused", func(t *testing.T) { anotherEmbedderIsRefused(t, db) })
			t.Run("DataToolsKeepJSON", func(t *testing.T) { dataToolsKeepJSON(t, db) })
			t.Run("SearchIsExact", func(t *testing.T) { searchIsExact(t, db) })
			t.Run("ViewsKeepTheBackEnd", func(t *testing.T) { viewsKeepTheBackEnd(t, db) })
			t.Run("ProcessesShareNotes", func(t *testing.T) { processesShareNotes(t, db) })
		})
	}
}

func TestNoLabelReachesAnotherCallersMemory(t *testing.T) {
	seen := map[string]bool{}
	for _, who := range [][2]string{{"", "ada"}, {"ada", ""}, {"eve", "ada"}, {"eve", "a/b"}, {"eve/a", "b"}, {"", "caller/ada/"}} {
		name := memory.ByUser(synth.RunInfo{Caller: who[0], Labels: map[string]string{"user": who[1]}})
		if name == "" || seen[name] {
			t.Errorf("%q has the scope %q", who, name)
		}
		seen[name] = true
	}
}

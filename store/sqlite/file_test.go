package sqlite_test

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/sqlite"
)

func TestFilesThatCannotBeUsedAreLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func(path string) error{
		"newer version": func(path string) error {
			db, err := sql.Open("sqlite", path)
			if err == nil {
				_, err = db.Exec("PRAGMA user_version = 999")
			}
			return errors.Join(err, db.Close())
		},
		"not a database": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("notes\n"), 1000), 0o600) },
	} {
		path := filepath.Join(t.TempDir(), "runs.db")
		db, err := sqlite.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(db.Close(), spoil(path)); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(path)
		_, err = sqlite.Open(t.Context(), path)
		after, _ := os.ReadFile(path)
		if fault, ok := errors.AsType[*journal.Error](err); !ok || !strings.Contains(fault.Message, want) || fault.Suggestion == "" || !bytes.Equal(before, after) {
			t.Errorf("want %q and no change, got %v", want, err)
		}
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	dir := filepath.Join(t.TempDir(), "new")
	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "runs.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = errors.Join(db.Put(t.Context(), "space", "key", nil), filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	if err != nil {
		t.Fatal(err)
	}
}

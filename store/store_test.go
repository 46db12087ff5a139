package store_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store"
)

// With OWN_STORE set, the test binary is a process that owns the log "r" until it is killed.
func TestMain(m *testing.M) {
	url, ctx := os.Getenv("OWN_STORE"), context.Background()
	if url == "" {
		os.Exit(m.Run())
	}
	db, err := store.Open(ctx, url)
	if err != nil {
		log.Fatal(err)
	}
	w, err := db.Claim(ctx, "r", nil)
	if err == nil {
		err = w.Append(ctx, batch(1))
	}
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
	db.Close()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, url string) journal.Store {
	t.Helper()
	db, err := store.Open(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func batch(seq int64) journal.Batch {
	return journal.Batch{Records: []journal.Record{{Seq: seq, Time: time.Now(), Kind: "step"}}, Head: &journal.Head{Status: journal.Running}}
}

func wantError(t *testing.T, err error, kind journal.ErrorKind, text string) {
	t.Helper()
	if e, ok := errors.AsType[*journal.Error](err); !ok || e.Kind != kind || e.Suggestion == "" ||
		!strings.Contains(e.Message, text) || strings.Contains(e.Message, "hunter") {
		t.Errorf("got %#v, want a %s error that says %q", err, kind, text)
	}
}

func wantRecords(t *testing.T, db journal.Store, id string, n int) {
	t.Helper()
	if records, err := db.Read(t.Context(), id, 1, 0); err != nil || len(records) != n {
		t.Fatalf("got %d records and %v, want %d", len(records), err, n)
	}
}

func claimSoon(t *testing.T, db journal.Store, id string) journal.Writer {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		w, err := db.Claim(t.Context(), id, nil)
		if !errors.Is(err, journal.ErrConflict) || time.Now().After(deadline) {
			must(t, err)
			return w
		}
	}
}

func deadOwnerIsReplaced(t *testing.T, url string) {
	owner := exec.CommandContext(t.Context(), os.Args[0])
	owner.Env, owner.Stderr = append(os.Environ(), "OWN_STORE="+url), os.Stderr
	_, err := owner.StdinPipe()
	must(t, err)
	out, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the owner said %q", line)
	}
	db := open(t, url)
	_, err = db.Claim(t.Context(), "r", nil)
	wantError(t, err, journal.ErrConflict, "another owner")
	must(t, owner.Process.Kill())
	_ = owner.Wait()

	// A server takes a moment to notice a closed connection.
	interrupted := journal.Query{Status: []journal.Status{journal.Interrupted}}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		heads, err := db.List(t.Context(), interrupted)
		if must(t, err); len(heads) == 1 {
			break
		}
		if !strings.Contains(url, "://") || time.Now().After(deadline) {
			t.Fatal("the run is not listed as interrupted")
		}
	}
	w, err := db.Claim(t.Context(), "r", nil)
	must(t, err)
	must(t, w.Append(t.Context(), batch(2)))
	wantRecords(t, db, "r", 2)
}

func manyOpenAtOnce(t *testing.T, url string) {
	var g errgroup.Group
	for range 6 {
		g.Go(func() error {
			db, err := store.Open(t.Context(), url)
			if err != nil {
				return err
			}
			defer db.Close()
			return db.Put(t.Context(), "s", "k", nil)
		})
	}
	must(t, g.Wait())
}

func TestDeadOwnerOfAFileIsReplacedAtOnce(t *testing.T) {
	deadOwnerIsReplaced(t, filepath.Join(t.TempDir(), "synth.db"))
}

func TestManyOpenANewFileAtOnce(t *testing.T) {
	manyOpenAtOnce(t, filepath.Join(t.TempDir(), "synth.db"))
}

func TestSpellingsOfAPathOpenOneFile(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	must(t, open(t, "runs.db").Put(t.Context(), "s", "k", nil))
	for _, address := range []string{" ./runs.db\n", "sqlite:runs.db", "SQLite://runs.db", "sqlite://" + filepath.Join(dir, "runs.db"), "file:runs.db"} {
		_, err := open(t, address).Get(t.Context(), "s", "k")
		must(t, err)
	}
}

func TestBadAddressesMakeNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for address, text := range map[string]string{
		"":                                   "not a file",
		".":                                  "not a file",
		"mysql://u:hunter2@127.0.0.1/db":     `"mysql" is not`,
		"host=127.0.0.1 password=hunter2":    "not a URL",
		"u:hunter2@127.0.0.1/db":             "not a URL",
		"redis://127.0.0.1?lease=10":         "not a duration",
		"redis://127.0.0.1?unknown=hunter2":  "not valid",
		"postgres://127.0.0.1/db?lease=10ms": "too short",
	} {
		_, err := store.Open(t.Context(), address)
		wantError(t, err, journal.ErrConfig, text)
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("made %v", files)
	}
}

func ExampleOpen() {
	ctx := context.Background()
	db, err := store.Open(ctx, "memory:") // or "runs.db", "postgres://…", "redis://…"
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	_, err = db.Head(ctx, "order-17")
	fmt.Println(errors.Is(err, journal.ErrNotFound))
	// Output: true
}

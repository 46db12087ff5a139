package sqlite_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/sqlite"
)

// Logs that are written in turn make SQLite move rows between pages.
func TestDeletedLogsLeaveNoByteBehind(t *testing.T) {
	for name, large := range map[string]bool{"at once": false, "in a large file, by Close": true} {
		t.Run(name, func(t *testing.T) {
			ctx, path := t.Context(), filepath.Join(t.TempDir(), "runs.db")
			check := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			db, err := sqlite.Open(ctx, path)
			check(err)
			defer db.Close()
			raw, err := sql.Open("sqlite", path) // while it is open, the write-ahead log stays
			check(err)
			defer raw.Close()
			if large {
				check(db.Put(ctx, "s", "ballast", bytes.Repeat([]byte{13}, 17<<20)))
			}

			random, writers := rand.New(rand.NewPCG(1, 2)), make([]journal.Writer, 40)
			written := make([][]byte, len(writers))
			for i := range writers {
				writers[i], err = db.Claim(ctx, fmt.Sprint(i), nil)
				check(err)
			}
			for range 3000 {
				i := random.IntN(len(writers))
				text := []byte(`"` + strings.Repeat([]string{"planted ", "keeping "}[i%2], 1+random.IntN(1<<random.IntN(11))) + `"`)
				written[i] = append(written[i], text...)
				check(writers[i].Append(ctx, journal.Batch{
					Head:    &journal.Head{Kind: journal.RunLog, Summary: text},
					Records: []journal.Record{{Seq: writers[i].Seq() + 1, Time: time.Now(), Kind: "note", Data: text}},
				}))
			}
			// Earlier versions deleted as this connection does, without overwriting.
			_, err = raw.Exec(`INSERT INTO kv VALUES ('s', 'short', ?), ('s', 'long', ?); DELETE FROM kv WHERE key != 'ballast'`,
				"planted earlier", strings.Repeat("planted ", 50_000))
			check(err)

			for i := 0; i < len(writers); i += 2 {
				check(writers[i].Release(ctx))
				check(db.Delete(ctx, fmt.Sprint(i)))
			}
			if large {
				check(db.Close())
			}
			var integrity string
			check(raw.QueryRow("PRAGMA integrity_check").Scan(&integrity))
			reopened, err := sqlite.Open(ctx, path)
			check(err)
			defer reopened.Close()
			for i := 1; i < len(writers); i += 2 {
				records, err := reopened.Read(ctx, fmt.Sprint(i), 1, 0)
				check(err)
				var read []byte
				for _, r := range records {
					read = append(read, r.Data...)
				}
				if !bytes.Equal(read, written[i]) {
					t.Errorf("log %d has changed", i)
				}
			}
			file, err := os.ReadFile(path)
			log, logErr := os.ReadFile(path + "-wal")
			check(errors.Join(err, logErr))
			if left := bytes.Count(append(file, log...), []byte("planted")); left > 0 || integrity != "ok" {
				t.Errorf("the files have %d deleted words, and their integrity is %s", left, integrity)
			}
		})
	}
}

package sqlite_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/sqlite"
)

// Logs that are written in turn make SQLite move rows between pages.
func TestDeletedLogsLeaveNoByteBehind(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "runs.db")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := sqlite.Open(ctx, path)
	check(err)
	other, err := sqlite.Open(ctx, path) // while it is open, the write-ahead log stays
	check(err)
	defer other.Close()

	random, writers := rand.New(rand.NewPCG(1, 2)), make([]journal.Writer, 60)
	for i := range writers {
		writers[i], err = db.Claim(ctx, fmt.Sprint(i), nil)
		check(err)
	}
	for range 3000 {
		i := random.IntN(len(writers))
		text := []byte(`"` + strings.Repeat([]string{"planted ", "keeping "}[i%2], 1+random.IntN(1<<random.IntN(11))) + `"`)
		check(writers[i].Append(ctx, journal.Batch{
			Head:    &journal.Head{Kind: journal.RunLog, Summary: text},
			Records: []journal.Record{{Seq: writers[i].Seq() + 1, Time: time.Now(), Kind: "note", Data: text}},
		}))
	}
	count := func(word string) int {
		file, err := os.ReadFile(path)
		log, logErr := os.ReadFile(path + "-wal")
		check(errors.Join(err, logErr))
		return len(regexp.MustCompile(word).FindAllIndex(append(file, log...), -1))
	}
	for i := 0; i < len(writers); i += 2 {
		check(writers[i].Release(ctx))
		check(db.Delete(ctx, fmt.Sprint(i)))
	}
	t.Log("before Close:", count("planted"), count("keeping"))
	check(db.Close())
	if count("planted") > 0 || count("keeping") == 0 {
		t.Errorf("the files have %d deleted words, and %d others", count("planted"), count("keeping"))
	}
}

package knowledge_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/store"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func syncAll(t testing.TB, base *knowledge.Base, db journal.Store) *knowledge.Report {
	t.Helper()
	report, err := base.Sync(t.Context(), db)
	check(t, err)
	return report
}

func search(t testing.TB, base *knowledge.Base, db journal.Store, query string, limit int) []knowledge.Passage {
	t.Helper()
	passages, err := base.Search(t.Context(), db, query, limit)
	check(t, err)
	return passages
}

// filesWith returns the files of the passages that a search finds.
func filesWith(t testing.TB, base *knowledge.Base, db journal.Store, query string) string {
	t.Helper()
	var files []string
	for _, p := range search(t, base, db, query, 0) {
		files = append(files, p.File)
	}
	return strings.Join(files, " ")
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func counts(r *knowledge.Report) string {
	return fmt.Sprintf("+%d ~%d -%d =%d", r.Added, r.Changed, r.Removed, r.Unchanged)
}

func TestTheIndexKeepsInStepWithTheFolder(t *testing.T) {
	for name, address := range map[string]func(*testing.T) string{
		"memory":   func(*testing.T) string { return "memory:" },
		"SQLite":   func(t *testing.T) string { return filepath.Join(t.TempDir(), "runs.db") },
		"Postgres": func(t *testing.T) string { return testenv.Postgres(t).URL },
		"Redis":    func(t *testing.T) string { return testenv.Redis(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			whole, err := store.Open(t.Context(), address(t))
			check(t, err)
			defer whole.Close()
			db := journal.Tenant(whole, "acme")
			dir, parsed := t.TempDir(), 0
			counting := func(_ context.Context, data []byte) (*knowledge.Content, error) {
				parsed++
				return &knowledge.Content{Sections: []knowledge.Section{{Text: string(data)}}}, nil
			}
			var last knowledge.Progress
			base := &knowledge.Base{Folder: dir, Embedder: byTopic{}, Readers: map[string]knowledge.Reader{".note": counting}, Progress: func(p knowledge.Progress) { last = p }}
			write(t, dir, "long.md", "# Otters\nOtters swim.\n# Herons\nHerons wade.")
			write(t, dir, "sub/kept.note", "Beavers build.")
			write(t, dir, "same.txt", "Eels hide.")
			write(t, dir, "gone.txt", "Voles dig.")
			write(t, dir, ".git/hidden.txt", "Otters plot.")
			write(t, dir, "photo.png", "Otters pose.")
			if r := syncAll(t, base, db); counts(r) != "+4 ~0 -0 =0" || r.Ignored != 1 || r.Passages != 5 || last != (knowledge.Progress{Done: 4, Total: 4}) {
				t.Fatalf("got %+v after %+v", r, last)
			}

			write(t, dir, "long.md", "# Otters\nOtters dive.")
			// This one keeps its size and its time.
			before, err := os.Stat(filepath.Join(dir, "same.txt"))
			check(t, err)
			write(t, dir, "same.txt", "Cods hide.")
			check(t, os.Chtimes(filepath.Join(dir, "same.txt"), time.Time{}, before.ModTime()))
			check(t, os.Remove(filepath.Join(dir, "gone.txt")))
			if r := syncAll(t, base, db); counts(r) != "+0 ~2 -1 =1" || r.Passages != 3 || parsed != 1 {
				t.Fatalf("got %+v, and the kept file was parsed %d times", r, parsed)
			}
			all := fmt.Sprint(search(t, base, db, "otters herons voles eels cods", 50))
			if !strings.Contains(all, "dive") || !strings.Contains(all, "Cods") || strings.Count(all, "{") != 3 || strings.Contains(all, "swim") {
				t.Errorf("got %s", all)
			}

			if got := filesWith(t, base, whole, "otters"); got != "" {
				t.Errorf("another tenant found %s", got)
			}

			check(t, os.RemoveAll(dir))
			if _, err := base.Sync(t.Context(), db); !errors.Is(err, synth.ErrConfig) || filesWith(t, base, db, "beavers") == "" {
				t.Errorf("a missing folder gave %v", err)
			}
		})
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{"good.md": "Fine.", "binary.txt": "a\x00\x01", "cut.docx": "PK", "old.doc": "x", "paper.pdf": "x", "big.md": ""} {
		write(t, dir, name, text)
	}
	check(t, os.Truncate(filepath.Join(dir, "big.md"), 101<<20))
	write(t, outside, "private.txt", "Salaries.")
	check(t, os.Symlink(filepath.Join(outside, "private.txt"), filepath.Join(dir, "link.txt")))
	base := &knowledge.Base{Folder: dir}
	for range 2 {
		var got []string
		for _, d := range syncAll(t, base, nil).Unreadable {
			got = append(got, d.File+": "+d.Problem)
		}
		want := []string{"big.md: it is larger than 100 MB", "binary.txt: it is not text", "cut.docx: it is damaged", "link.txt: path escapes", "old.doc: there is no reader", "paper.pdf: there is no reader"}
		for i := range want {
			if len(got) != len(want) || !strings.HasPrefix(got[i], want[i]) {
				t.Fatalf("got %q", got)
			}
		}
	}
	if documents, err := base.Documents(t.Context(), nil); err != nil || len(documents) != 7 || filesWith(t, base, nil, "fine salaries") != "good.md" {
		t.Errorf("got %+v, %v", documents, err)
	}
}

func TestEachTenantHasItsOwnDocuments(t *testing.T) {
	dir, db := t.TempDir(), journal.NewMemory()
	write(t, dir, "acme/prices.md", "Acme pays 5.")
	write(t, dir, "default/prices.txt", "Others pay 9.")
	base := &knowledge.Base{Folder: filepath.Join(dir, "{tenant}")}
	want := map[string]string{"acme": "prices.md", "": "prices.txt", "newcomer": ""}
	for tenant := range want {
		syncAll(t, base, journal.Tenant(db, tenant))
	}
	for tenant, files := range want {
		if got := filesWith(t, base, journal.Tenant(db, tenant), "pay"); got != files {
			t.Errorf("%q: got %q", tenant, got)
		}
	}
	for _, tenant := range []string{"..", ".", "default"} {
		if _, err := base.Sync(t.Context(), journal.Tenant(db, tenant)); !errors.Is(err, synth.ErrConfig) {
			t.Errorf("%q: got %v", tenant, err)
		}
	}
}

// byTopic gives texts about pets one vector, and all others another.
type byTopic struct {
	extra int
	fails *bool
}

func (e byTopic) Embed(_ context.Context, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for _, text := range texts {
		vector := make([]float32, 2+e.extra)
		if strings.Contains(text, "dog") || strings.Contains(text, "puppy") {
			vector[1] = 1
		} else {
			vector[0] = 1
		}
		if e.fails != nil && *e.fails && strings.Contains(text, "puppy") {
			return nil, errors.New("the embedder is down")
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

func TestAnEmbedderMayComeFailAndChange(t *testing.T) {
	db, fails := journal.NewMemory(), true
	files := fstest.MapFS{"pet.md": {Data: []byte("# A\nThe puppy sleeps.\n# B\nIt snores.")}, "tax.md": {Data: []byte("Taxes rise.")}}
	plain := &knowledge.Base{Name: "n", FS: files}
	if syncAll(t, plain, db); filesWith(t, plain, db, "dog") != "" {
		t.Error("words alone found it")
	}
	first := &knowledge.Base{Name: "n", FS: files, Embedder: byTopic{fails: &fails}}
	if _, err := first.Sync(t.Context(), db); err == nil {
		t.Fatal("the failure was not reported")
	}
	fails, files["pet.md"].Data = false, []byte("The puppy sleeps.")
	for _, base := range []*knowledge.Base{first, {Name: "n", FS: files, Embedder: byTopic{extra: 3}}} {
		if r := syncAll(t, base, db); r.Changed != 2 || filesWith(t, base, db, "dog") != "pet.md tax.md" || filesWith(t, base, db, "snores taxes") != "tax.md pet.md" {
			t.Errorf("got %+v, %q", r, filesWith(t, base, db, "dog"))
		}
		if r := syncAll(t, base, db); r.Unchanged != 2 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestSyncsOfOneIndexTakeTurns(t *testing.T) {
	db, files := journal.NewMemory(), fstest.MapFS{}
	for i := range 100 {
		files[fmt.Sprint(i, ".txt")] = &fstest.MapFile{Data: []byte("text")}
	}
	added := make([]int, 3)
	var wg sync.WaitGroup
	for i := range added {
		wg.Go(func() {
			if report, err := (&knowledge.Base{Name: "n", FS: files}).Sync(t.Context(), db); err == nil {
				added[i] = report.Added
			}
		})
	}
	if wg.Wait(); added[0]+added[1]+added[2] != 100 {
		t.Errorf("they added %v", added)
	}
}

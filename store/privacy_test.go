package store_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"

	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/erase"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/store"
	"github.com/synth/synth/store/encrypted"
)

// planted has no English ending, so an index has it as it is.
const planted = "zebrafinch"

var testKey = encrypted.Static(bytes.Repeat([]byte{7}, encrypted.KeySize))

func openEncrypted(t testing.TB, address string) journal.Store {
	t.Helper()
	db, err := store.OpenWithKeys(t.Context(), address, testKey)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// eachDatabase runs a test on SQLite and Postgres. Dump returns all that the database has.
func eachDatabase(t *testing.T, test func(t *testing.T, address string, dump func() []byte)) {
	t.Run("sqlite", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "runs.db")
		test(t, path, func() []byte {
			// Another process reads them, since closing a file here would drop SQLite's locks on it.
			files, _ := filepath.Glob(path + "*")
			files = slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "-owners") })
			data, err := exec.CommandContext(t.Context(), testenv.Program(t, "cat"), files...).Output()
			must(t, err)
			return data
		})
	})
	t.Run("postgres", func(t *testing.T) {
		address := testenv.Postgres(t).URL
		test(t, address, func() []byte {
			data, err := exec.CommandContext(t.Context(), testenv.Program(t, "pg_dump"), address).Output()
			must(t, err)
			return data
		})
	})
}

// holds looks for a word in any letter case, and as a dump writes bytes.
func holds(dump []byte, word string) bool {
	dump = bytes.ToLower(dump)
	return bytes.Contains(dump, []byte(word)) || bytes.Contains(dump, []byte(hex.EncodeToString([]byte(word))))
}

// fill gives a user a word in every kind of place: inputs, answers, a title, a step's name, a
// pending item, a post, a note on a run, a separate run, a fork, notes, and data with its key.
func fill(t *testing.T, db journal.Store, user, word string) {
	ctx := t.Context()
	labels := synth.WithLabels(map[string]string{"user": user, "email": user + "@example.com", "team": "blue"})
	run := func(runner synth.Runner, id, input string, want error, more ...synth.Option) {
		t.Helper()
		if _, err := synth.Run(ctx, runner, input, append(more, labels, synth.WithStore(db), synth.WithRunID(user+id))...); !errors.Is(err, want) {
			t.Fatalf("%s: %v", id, err)
		}
	}
	notes := &memory.Semantic{Embedder: letters{}}
	run(clerk(), "1", "my "+word, nil, synth.WithThread(user+"-talk"))
	run(clerk(), "2", "refund "+word, synth.ErrPaused, synth.WithThread(user+"-talk"))
	run(synth.Func("keeper", func(ctx context.Context, in string) (string, error) {
		if _, err := clerk().Run(ctx, in, synth.WithRunID(user+"-child")); err != nil {
			return "", err
		}
		return synth.Step(ctx, "keep-"+word, func(ctx context.Context) (string, error) {
			scope := memory.ByUser(synth.Info(ctx))
			_, own := notes.Remember(ctx, scope, "has a "+in)
			_, shared := notes.Remember(ctx, "shared", "someone has a "+in)
			return in, errors.Join(own, shared, memory.Data{}.Save(ctx, scope, memory.Key{Namespace: "pets", Key: in}, in))
		})
	}), "3", word, nil, synth.WithThread(user+"-notes"))
	must(t, synth.Annotate(ctx, db, user+"1", "remark", word))
	_, err := synth.Fork(ctx, db, user+"1", synth.ForkPoint{RunID: user + "-fork"})
	must(t, err)
	_, err = db.Post(ctx, user+"1", "late", []byte(word))
	must(t, err)
}

func found(t *testing.T, db journal.Store, word string) int {
	t.Helper()
	page, err := synth.Search(t.Context(), db, synth.SearchQuery{Words: word})
	must(t, err)
	return len(page.Runs)
}

func usage(t *testing.T, db journal.Store, groupBy ...string) *synth.UsageReport {
	t.Helper()
	report, err := synth.SumUsage(t.Context(), db, synth.UsageQuery{GroupBy: groupBy, AllTenants: true})
	must(t, err)
	return report
}

func putDocument(t *testing.T, db journal.Store, word string) {
	must(t, journal.AbilitiesOf(db).FullText.PutTexts(t.Context(), "docs", []journal.Text{{Key: word + ".md", Text: "about the " + word, Value: []byte(word)}}))
	must(t, db.Put(t.Context(), "synth/documents/prompts", "greeting", []byte(word)))
}

// wantFilled checks that a store has what fill and putDocument gave it for the user ada.
func wantFilled(t *testing.T, db journal.Store, word string) {
	t.Helper()
	ctx := t.Context()
	notes, err := (&memory.Semantic{Store: db, Embedder: letters{}}).Recall(ctx, "user/ada", word, 1)
	must(t, err)
	data, err := memory.Data{Store: db}.Get(ctx, "user/ada", memory.Key{Namespace: "pets", Key: word})
	must(t, err)
	thread, err := memory.Threads{Store: db}.Get(ctx, "ada-talk")
	must(t, err)
	documents, err := journal.AbilitiesOf(db).FullText.SearchTexts(ctx, "docs", word, 1)
	must(t, err)
	standing, err := db.Post(ctx, "ada1", "late", nil)
	must(t, err)
	if len(documents) != 1 {
		t.Fatal("the document is not found")
	}
	if got := fmt.Sprintf("%v %s %s %s %s", notes, data, thread.Title, documents[0].Entry, standing); strings.Count(got, word) != 6 || found(t, db, word) != 5 {
		t.Errorf("the store has %s, and %d runs with the word", got, found(t, db, word))
	}
}

func TestAnEncryptedStoreHasAWordInNoByte(t *testing.T) {
	eachDatabase(t, func(t *testing.T, address string, dump func() []byte) {
		db := openEncrypted(t, address)
		for _, tenant := range []string{"", "acme"} {
			view := journal.Tenant(db, tenant)
			fill(t, view, "ada", planted)
			putDocument(t, view, planted)
			wantFilled(t, view, planted)
		}
		if data := dump(); holds(data, planted) || !holds(data, "ada-talk") {
			t.Error("the database has the word, or the dump is not of the database")
		}
	})
}

func TestErasureLeavesAWordInNoByte(t *testing.T) {
	eachDatabase(t, func(t *testing.T, address string, dump func() []byte) {
		ctx, db := t.Context(), open(t, address)
		acme, gone := journal.Tenant(db, "acme"), journal.Tenant(db, "gone")
		fill(t, acme, "ada", "tortoise")
		putDocument(t, acme, "tortoise")
		fill(t, acme, "quixote", planted)
		fill(t, gone, "sancho", "wombat")
		putDocument(t, gone, "wombat")
		before := usage(t, db, "tenant", "model", "day")
		words := []string{planted, "quixote", "wombat", "sancho"}
		for _, word := range words {
			if found(t, db, word); !holds(dump(), word) {
				t.Fatalf("the database does not have %s to begin with", word)
			}
		}

		report, err := erase.Person(ctx, acme, erase.Who{Label: "user", Value: "quixote"})
		if want := (erase.Report{Runs: 5, Cancelled: 2, Threads: 2, Notes: 1, Data: 1, Accounts: 5}); err != nil || report != want {
			t.Errorf("got %+v, %v; want %+v", report, err, want)
		}
		report, err = erase.Tenant(ctx, gone)
		if err != nil || report.Runs != 5 || report.Threads != 2 || report.Notes != 2 || report.Accounts != 5 {
			t.Errorf("got %+v, %v", report, err)
		}
		for _, word := range words {
			if holds(dump(), word) {
				t.Errorf("the database still has %s", word)
			}
		}
		wantFilled(t, acme, "tortoise")
		for i, group := range usage(t, db, "tenant", "model", "day").Groups {
			if was := before.Groups[i]; group.Runs != was.Runs || group.Cost != was.Cost || group.Input != was.Input {
				t.Errorf("the ledger had %+v, and has %+v", was, group)
			}
		}
		if teams := usage(t, acme, "label:team").Groups; len(teams) != 1 || teams[0].Group["label:team"] != "blue" {
			t.Errorf("a value that others have too was replaced: %+v", teams)
		}
	})
}

// failingStore fails its deletions once it has made some.
type failingStore struct {
	journal.Store
	left *atomic.Int64
}

func (s failingStore) Delete(ctx context.Context, id string) error {
	if s.left.Add(-1) < 0 {
		return journal.ErrStore
	}
	return s.Store.Delete(ctx, id)
}

func TestAnErasureThatIsCutOffGoesOn(t *testing.T) {
	ctx, who := t.Context(), erase.Who{Label: "user", Value: "ada"}
	for deletions := range int64(7) {
		db, left := journal.NewMemory(), new(atomic.Int64)
		fill(t, db, "ada", planted)
		left.Store(deletions)
		first, err := erase.Person(ctx, journal.WithAbilities(failingStore{db, left}, journal.AbilitiesOf(db)), who)
		if !errors.Is(err, journal.ErrStore) {
			t.Fatalf("after %d deletions: %v", deletions, err)
		}
		rest, err := erase.Person(ctx, db, who)
		if err != nil || first.Runs+rest.Runs != 5 || first.Threads+rest.Threads != 2 || rest.Accounts != 5 {
			t.Errorf("after %d deletions: %+v, and then %+v, %v", deletions, first, rest, err)
		}
	}
}

func TestErasureWaitsForAWriteInDoubt(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func() string) {
		ctx, db, who := t.Context(), journal.Tenant(open(t, empty()), "acme"), erase.Who{Label: "user", Value: "ada"}
		fill(t, db, "ada", planted)
		putDocument(t, db, planted)
		res, _ := clerk().Run(ctx, "refund, unsure", synth.WithStore(db), synth.WithThread("doubt"), synth.WithLabels(map[string]string{"user": "ada"}))
		for name, try := range map[string]func() (erase.Report, error){
			"person": func() (erase.Report, error) { return erase.Person(ctx, db, who) },
			"tenant": func() (erase.Report, error) { return erase.Tenant(ctx, db) },
			"run":    func() (erase.Report, error) { return erase.Run(ctx, db, res.RunID) },
			"thread": func() (erase.Report, error) { return erase.Thread(ctx, db, "doubt") },
		} {
			if report, err := try(); !errors.Is(err, synth.ErrConflict) || !strings.Contains(err.Error(), "in doubt") || report != (erase.Report{}) {
				t.Errorf("%s: %+v, %v", name, report, err)
			}
		}
		wantFilled(t, db, planted)
		_, err := synth.Requeue(ctx, db, res.RunID, synth.Answer{ID: res.Pending[0].ID, Action: synth.Settle, Value: "refunded"})
		must(t, err)
		if report, err := erase.Person(ctx, db, who); err != nil || report.Runs != 6 {
			t.Errorf("%+v, %v", report, err)
		}
	})
}

func TestAStoreIsEncryptedByACopy(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func() string) {
		ctx, plain, sealed, back := t.Context(), open(t, empty()), openEncrypted(t, empty()), open(t, empty())
		for _, tenant := range []string{"", "acme"} {
			fill(t, journal.Tenant(plain, tenant), "ada", planted)
			putDocument(t, journal.Tenant(plain, tenant), planted)
		}
		for _, pair := range [][2]journal.Store{{plain, sealed}, {sealed, back}} {
			copied, err := store.Copy(ctx, pair[0], pair[1])
			if err != nil || copied.Runs != 10 || copied.Threads != 4 || copied.Accounts != 10 {
				t.Fatalf("%+v, %v", copied, err)
			}
			wantFilled(t, pair[1], planted)
			wantFilled(t, journal.Tenant(pair[1], "acme"), planted)
			if want, got := usage(t, plain, "tenant", "thread"), usage(t, pair[1], "tenant", "thread"); !reflect.DeepEqual(got, want) {
				t.Errorf("the ledger has %+v, and had %+v", got, want)
			}
			_, err = store.Copy(ctx, pair[0], pair[1])
			wantError(t, err, journal.ErrConflict, "not empty")
		}
		res, err := synth.Resume(ctx, clerk(), "ada2", synth.WithStore(journal.Tenant(sealed, "acme")),
			synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
				return synth.Answer{Action: synth.Approve}, nil
			}))
		if err != nil || strings.Count(res.Text, planted) != 2 {
			t.Errorf("%+v, %v", res, err)
		}
	})
}

func TestAWrongOrMissingKeyChangesNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, address string, dump func() []byte) {
		ctx, db := t.Context(), openEncrypted(t, address)
		fill(t, db, "ada", "tortoise")
		putDocument(t, db, "tortoise")

		keyless := open(t, address)
		_, runErr := clerk().Run(ctx, planted, synth.WithStore(keyless))
		_, listErr := synth.List(ctx, keyless, journal.Query{})
		_, eraseErr := erase.Person(ctx, keyless, erase.Who{Label: "user", Value: "ada"})
		_, usageErr := synth.SumUsage(ctx, keyless, synth.UsageQuery{})
		textErr := journal.AbilitiesOf(keyless).FullText.PutTexts(ctx, "s", []journal.Text{{Key: "k", Text: planted}})
		for _, err := range []error{runErr, listErr, eraseErr, usageErr, textErr, keyless.Put(ctx, "s", "k", []byte(planted)), keyless.Delete(ctx, "ada1")} {
			wantError(t, err, journal.ErrConfig, "no key was given")
		}
		for key, want := range map[string]string{base64.StdEncoding.EncodeToString(make([]byte, 32)): "does not open", "hunter2": "not 32 bytes"} {
			t.Setenv("SYNTH_STORE_KEY", key)
			_, err := store.Open(ctx, address)
			wantError(t, err, journal.ErrConfig, want)
		}
		wantFilled(t, db, "tortoise")
		if holds(dump(), planted) {
			t.Error("something was stored without the key")
		}
	})
}

// A full-text index of many pages keeps words in its directory of them.
func TestErasureLeavesNoWordInALargeIndex(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "runs.db")
	db := open(t, path)
	var texts []journal.Text
	var erased []string
	for i := range 400 {
		var text strings.Builder
		for j := range 50 {
			fmt.Fprintf(&text, "%s%06d%d ", planted, i*50+j, 1+i%2)
		}
		user := fmt.Sprint(i % 2)
		texts = append(texts, journal.Text{Key: fmt.Sprint(i), Text: text.String()})
		if user == "1" {
			erased = append(erased, texts[i].Key)
		}
		echo := synth.Func("echo", func(context.Context, string) (string, error) { return "", nil })
		_, err := echo.Run(ctx, text.String(), synth.WithStore(db), synth.WithLabels(map[string]string{"user": user}))
		must(t, err)
	}
	must(t, journal.AbilitiesOf(db).FullText.PutTexts(ctx, "docs", texts))
	found(t, db, planted)
	must(t, journal.AbilitiesOf(db).FullText.RemoveTexts(ctx, "docs", erased...))
	_, err := erase.Person(ctx, db, erase.Who{Label: "user", Value: "1"})
	must(t, err)
	must(t, db.Close())
	data, err := os.ReadFile(path)
	must(t, err)
	for _, word := range regexp.MustCompile(planted+`\d{6}`).FindAll(data, -1) {
		if n, _ := strconv.Atoi(string(word[len(planted):])); n/50%2 == 1 {
			t.Fatalf("the file still has %s", word)
		}
	}
}

func TestAnUpgradeGivesThreadsToTheirUsers(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	for thread, users := range map[string][]string{"own": {"ada", "ada"}, "mixed": {"ada", "bob"}} {
		_, err := memory.Threads{Store: db}.Import(ctx, memory.Thread{ID: thread}) // it has no labels, as in format 1
		must(t, err)
		for _, user := range users {
			_, err := clerk().Run(ctx, "hello", synth.WithStore(db), synth.WithThread(thread), synth.WithLabels(map[string]string{"user": user}))
			must(t, err)
		}
	}
	must(t, db.Put(ctx, record.UpgradeSpace, record.UpgradeKey, nil))
	must(t, synth.Upgrade(ctx, db))
	_, err := memory.Threads{Store: db}.Fork(ctx, "own", -1, "copy")
	must(t, err)
	heads, err := db.List(ctx, journal.Query{Kind: journal.ThreadLog, Labels: map[string]string{"user": "ada"}})
	if err != nil || len(heads) != 2 || heads[0].ID != "thread/copy" || heads[1].ID != "thread/own" || heads[1].Name != "hello" {
		t.Errorf("%+v, %v", heads, err)
	}
}

func TestAChildRunStaysWhileItsParentCanGoOn(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	parent := synth.Func("parent", func(ctx context.Context, in string) (string, error) {
		if _, err := clerk().Run(ctx, in, synth.WithRunID("child"), synth.WithThread("aside")); err != nil {
			return "", err
		}
		return synth.Ask[string](ctx, "more", "Anything else?")
	})
	if _, err := parent.Run(ctx, "hello", synth.WithStore(db), synth.WithRunID("parent")); !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	_, err := erase.Run(ctx, db, "child")
	wantError(t, err, journal.ErrConflict, "can still go on")
	_, err = erase.Thread(ctx, db, "aside")
	wantError(t, err, journal.ErrConflict, "can still go on")
	if report, err := erase.Expired(ctx, db, time.Now().Add(time.Hour)); err != nil || report != (erase.Report{}) {
		t.Errorf("%+v, %v", report, err)
	}
	must(t, synth.Cancel(ctx, db, "parent"))
	if report, err := erase.Expired(ctx, db, time.Now().Add(time.Hour)); err != nil || report.Runs != 2 || report.Threads != 1 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestAMemoryThatIsInUseForgetsAnErasedPerson(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	here, elsewhere := &memory.Semantic{Store: db, Embedder: letters{}}, &memory.Semantic{Store: db, Embedder: letters{}}
	_, err := here.Remember(ctx, "user/ada", "apple", "banana")
	must(t, err)
	_, err = erase.Person(ctx, db, erase.Who{Label: "user", Value: "ada"})
	must(t, err)
	_, err = elsewhere.Remember(ctx, "user/ada", "kiwi", "fig", "plum")
	must(t, err)
	if notes, err := here.Recall(ctx, "user/ada", "kiwi", 1); err != nil || len(notes) != 1 || notes[0].Text != "kiwi" {
		t.Errorf("%+v, %v", notes, err)
	}
}

package memory_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

// aThreadGoesWithItsRunsAndNotes says "zebrafish" in one thread, and deletes that.
func aThreadGoesWithItsRunsAndNotes(t *testing.T, db journal.Store) {
	needSearch(t, db)
	ctx, threads := t.Context(), memory.Threads{Store: db}
	notes, data := &memory.Semantic{Store: db, Embedder: wordEmbedder(64)}, memory.Data{Store: db, Scope: memory.ByThread}
	talk := func(word string, opts ...synth.Option) string {
		agent := &synth.Agent{
			Toolkits: []synth.Toolkit{notes.Toolkit()}, Tools: slices.Concat(notes.Tools(), data.Tools()),
			Model: synthtest.Script(
				synthtest.Call("memory_save", map[string]string{"text": "pet " + word}),
				synthtest.Call("structured_data_save", map[string]string{"namespace": "pets", "key": word, "data": word}),
				synthtest.Say("A "+word+" it is."),
			),
		}
		return run(t, agent, "my pet is a "+word, append(opts, synth.WithStore(db))...).RunID
	}
	kept := talk("tortoise", synth.WithThread("kept"), synth.WithLabels(map[string]string{"user": "eve", "thread": "gone"}))
	first := talk("zebrafish", synth.WithThread("gone"), as("eve"))
	relabelled := talk("zebrafish", synth.WithThread("gone"), synth.WithLabels(map[string]string{"user": "eve", "thread": "other"}))
	fork, err := synth.Fork(ctx, db, first, synth.ForkPoint{})
	must(t, err)
	_, err = notes.Remember(ctx, "thread/gone", "zebrafish food")
	must(t, err)

	wantError(t, threads.Delete(ctx, ""), synth.ErrNotFound, "no thread")
	must(t, threads.Delete(ctx, "gone"))
	for _, id := range []string{first, relabelled, fork.RunID} {
		_, err := synth.Load(ctx, db, id)
		wantError(t, err, synth.ErrNotFound, "")
	}
	_, err = data.Get(ctx, "thread/gone", memory.Key{Namespace: "pets", Key: "zebrafish"})
	wantError(t, err, synth.ErrNotFound, "")
	left := slices.Concat(recall(t, notes, "user/eve", "pet", 10), recall(t, notes, "thread/gone", "zebrafish food", 10))
	if want := []string{"pet tortoise", "User: my pet is a tortoise\nAssistant: A tortoise it is."}; !slices.Equal(left, want) {
		t.Errorf("the notes that are left: %q", left)
	}
	_, err = synth.Load(ctx, db, kept)
	must(t, err)
}

func TestADeletedThreadIsInNoByteOfAnOpenStore(t *testing.T) {
	dir := t.TempDir()
	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "runs.db"))
	must(t, err)
	defer db.Close()
	aThreadGoesWithItsRunsAndNotes(t, db)
	var all []byte
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all = append(all, data...)
		return err
	}))
	if deleted, kept := bytes.Count(all, []byte("zebrafish")), bytes.Count(all, []byte("tortoise")); deleted > 0 || kept == 0 {
		t.Errorf("the files have the deleted word %d times, and the other %d times", deleted, kept)
	}
}

func TestRunsWhoseThreadIsGoneCanStillBeDeleted(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	res := run(t, &synth.Agent{Model: synthtest.Script()}, "hello", synth.WithStore(db), synth.WithThread("t"))
	must(t, db.Delete(ctx, "thread/t"))
	must(t, memory.Threads{Store: db}.Delete(ctx, "t"))
	_, err := synth.Load(ctx, db, res.RunID)
	wantError(t, err, synth.ErrNotFound, "")
}

func TestASeparateChildBelongsToItsParentsUserAndThread(t *testing.T) {
	db := journal.NewMemory()
	child := synth.Func("child", func(ctx context.Context, _ string) (string, error) { return synth.Info(ctx).Labels["user"], nil })
	parent := synth.Func("parent", func(ctx context.Context, in string) (string, error) {
		user, _, err := synth.RunAs[string](ctx, child, in, synth.WithRunID("child"))
		return user, err
	})
	if res := run(t, parent, "hello", synth.WithStore(db), synth.WithThread("t"), as("ada")); res.Text != "ada" {
		t.Errorf("the child ran for %q", res.Text)
	}
	must(t, memory.Threads{Store: db}.Delete(t.Context(), "t"))
	if left, err := synth.List(t.Context(), db, journal.Query{}); err != nil || len(left) > 0 {
		t.Errorf("%d runs are left (%v)", len(left), err)
	}
}

package synth_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

func TestPreviewUndoSaysWhatAnUndoWouldDoAndDoesNothing(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	var writes, undos int
	write := func(context.Context) (int, error) { writes++; return writes, nil }
	trip := synth.Func("trip", func(ctx context.Context, _ string) (bool, error) {
		_, err1 := synth.Step(ctx, "book", write, synth.Undo(func(context.Context, int) error { undos++; return nil }))
		_, err2 := synth.Step(ctx, "mail", write)
		_, err3 := synth.Ask[bool](ctx, "more", "More?")
		return true, errors.Join(err1, err2, err3)
	})
	paused, _ := synth.Run(ctx, trip, "go", synth.WithStore(db))
	expect := func(runner synth.Runner, want string) {
		t.Helper()
		plan, err := synth.PreviewUndo(ctx, runner, db, paused.RunID)
		got := ""
		for _, item := range plan {
			got += fmt.Sprintf("%s:%s ", item.Name, item.Reason)
		}
		if err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	expect(trip, "mail:no_undo book: ")
	expect(nil, "mail:unknown book:unknown ")
	expect(synth.Func("trip", func(context.Context, string) (bool, error) { return true, nil }), "mail:not_reached book:not_reached ")
	stored, err := synth.Load(ctx, db, paused.RunID)
	if err != nil || len(stored.Journal) != len(paused.Journal) || writes != 2 || undos != 0 {
		t.Fatalf("the preview had an effect: %d writes, %d undos, %v", writes, undos, err)
	}
	if _, err := synth.UndoRun(ctx, trip, paused.RunID, synth.WithStore(db)); err != nil || undos != 1 {
		t.Fatalf("%d undos, %v", undos, err)
	}
	expect(trip, "mail:no_undo ")
}

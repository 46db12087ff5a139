package synth_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

// A ledger lists what was done and undone, in order.
type ledger []string

func (l *ledger) write(name string, undoErr *error) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := synth.Step(ctx, name, func(context.Context) (string, error) {
			*l = append(*l, "+"+name)
			return name, nil
		}, synth.Undo(func(_ context.Context, result string) error {
			if undoErr != nil && *undoErr != nil {
				return *undoErr
			}
			*l = append(*l, "-"+result)
			return nil
		}))
		return err
	}
}

func leftovers(res *synth.Result) (list []string) {
	for _, left := range res.Leftovers {
		list = append(list, left.Name+" "+left.Reason)
	}
	return list
}

func TestUndoTakesBackTheWholeTreeInReverse(t *testing.T) {
	var world ledger
	var calls tally
	book := synth.NewTool("book", "Books.", func(ctx context.Context, _ anyArgs) (string, error) {
		world = append(world, "+seat")
		return "seat", synth.KeepForUndo(ctx, "row 7")
	})
	book.Undo = func(_ context.Context, call synth.FinishedCall) error {
		world = append(world, fmt.Sprintf("-%s %s %s", call.Result.Text, call.Args, call.Kept))
		return nil
	}
	clerk, model := scriptedAgent([]synth.Tool{book, calls.tool("mail", synth.Write)}, synthtest.Call("book", `{"n":1}`).And("mail", nil), synthtest.Say("booked"))
	lead, _ := scriptedAgent([]synth.Tool{flow.Tool(clerk)}, synthtest.Call("agent", anyArgs{"input": "book"}), synthtest.Say("done"))
	lead.Hooks.ToolUse = func(context.Context, synth.ToolCall) { calls.add("hook") }
	refusal := errors.New("it has been used")
	version := func(first string) synth.Runner {
		return job(inOrder(world.write(first, nil), group("g", world.write("label", &refusal)), func(ctx context.Context) error {
			_, err := lead.Run(ctx, "go")
			return err
		}, world.write("refund", nil)))
	}
	db, opts := durably()
	_, err := synth.Run(t.Context(), version("hold"), "go", opts...)
	requireOK(t, err)

	res, err := synth.UndoRun(t.Context(), version("hold"), "r", synth.WithStore(db))
	requireOK(t, err)
	if want := (ledger{"-refund", `-seat {"n":1} "row 7"`, "-hold"}); !slices.Equal(world[4:], want) || res.Status != journal.Undone ||
		!slices.Equal(leftovers(res), []string{"mail no_undo", "label failed"}) || model.Calls() != 2 || calls.of("hook") != 1 {
		t.Fatalf("%s: the world saw %q, and %+v is left", res.Status, world, res.Leftovers)
	}
	refusal = nil
	res, err = synth.UndoRun(t.Context(), version("hold"), "r", synth.WithStore(db))
	if requireOK(t, err); !slices.Equal(world[7:], ledger{"-label"}) || !slices.Equal(leftovers(res), []string{"mail no_undo"}) {
		t.Errorf("the world saw %q, and %+v is left", world, res.Leftovers)
	}
	_, err = synth.Run(t.Context(), version("hold"), "go", opts...)
	if requireKind(t, err, synth.ErrUndone); len(world) != 8 {
		t.Errorf("the run went forward: %q", world)
	}
}

func TestUndoNamesTheWritesThatChangedCodeDoesNotReach(t *testing.T) {
	var world ledger
	db, opts := durably()
	_, err := job(inOrder(world.write("hold", nil), world.write("pay", nil))).Run(t.Context(), "go", opts...)
	requireOK(t, err)
	res, err := synth.UndoRun(t.Context(), job(inOrder(world.write("hold", nil), world.write("charge", nil))), "r", synth.WithStore(db))
	if requireOK(t, err); !slices.Equal(world, ledger{"+hold", "+pay", "-hold"}) || !slices.Equal(leftovers(res), []string{"pay not_reached"}) {
		t.Errorf("the world saw %q, and %+v is left", world, res.Leftovers)
	}
}

func TestARunnerCanAskToBeUndoneWhenItFailsOrIsCancelled(t *testing.T) {
	declined := errors.New("declined")
	for name, test := range map[string]struct {
		then  func(db journal.Store) func(context.Context) error
		cause error
	}{
		"it fails": {func(journal.Store) func(context.Context) error {
			return func(context.Context) error { return declined }
		}, declined},
		"it is cancelled while it runs": {func(db journal.Store) func(context.Context) error {
			return func(ctx context.Context) error {
				if err := synth.Cancel(ctx, db, "r"); err != nil {
					return err
				}
				_, err := synth.Step(ctx, "wait", func(ctx context.Context) (int, error) { <-ctx.Done(); return 0, ctx.Err() }, synth.Read)
				return err
			}
		}, synth.ErrCancelled},
		"it is cancelled while it is paused": {func(journal.Store) func(context.Context) error { return pauseHere }, synth.ErrCancelled},
	} {
		t.Run(name, func(t *testing.T) {
			var world ledger
			db, opts := durably()
			then, entered := test.then(db), false
			runner := job(inOrder(world.write("label", nil), func(ctx context.Context) error {
				if entered { // the code is replayed to find the undos
					return nil
				}
				entered = true
				return then(ctx)
			}))
			runner.UndoOnFailure = true
			res, err := runner.Run(t.Context(), "go", opts...)
			if errors.Is(err, synth.ErrPaused) && len(world) == 1 {
				for range 2 { // a second cancel must not call the undoing off
					requireOK(t, synth.Cancel(t.Context(), db, "r"))
				}
				res, err = runner.Run(t.Context(), "go", opts...)
			}
			requireKind(t, err, synth.ErrUndone)
			if requireKind(t, err, test.cause); res.Status != journal.Undone || !slices.Equal(world, ledger{"+label", "-label"}) {
				t.Errorf("%s: the world saw %q", res.Status, world)
			}
		})
	}
}

func TestAForkUndoesOnlyItsOwnWritesAndNeverBuildsOnUndoneOnes(t *testing.T) {
	var world ledger
	db, opts := durably()
	runner := job(inOrder(world.write("label", nil), world.write("refund", nil)))
	original, err := runner.Run(t.Context(), "go", opts...)
	requireOK(t, err)
	label, refund := original.Step+"/label", original.Step+"/refund"
	_, err = synth.Fork(t.Context(), db, "r", synth.ForkPoint{Step: refund, RunID: "fork"})
	requireOK(t, err)
	_, err = synth.Resume(t.Context(), runner, "fork", synth.WithStore(db))
	requireOK(t, err)
	for _, id := range []string{"fork", "r"} {
		_, err = synth.UndoRun(t.Context(), runner, id, synth.WithStore(db))
		requireOK(t, err)
	}
	if want := (ledger{"+label", "+refund", "+refund", "-refund", "-refund", "-label"}); !slices.Equal(world, want) {
		t.Errorf("the world saw %q", world)
	}
	for _, step := range []string{"", refund} {
		_, err = synth.Fork(t.Context(), db, "r", synth.ForkPoint{Step: step})
		requireKind(t, err, synth.ErrConflict)
	}
	_, err = synth.Fork(t.Context(), db, "r", synth.ForkPoint{Step: label})
	requireOK(t, err)
}

func TestAWriteThatIsSettledAfterAnUndoCanBeTakenBack(t *testing.T) {
	var voided []string
	db, opts := durably()
	runner := job(func(ctx context.Context) error {
		_, err := synth.Step(ctx, "book", func(context.Context) (string, error) { return "", context.DeadlineExceeded },
			synth.Undo(func(_ context.Context, booking string) error {
				voided = append(voided, booking)
				return nil
			}))
		return err
	})
	_, err := runner.Run(t.Context(), "go", opts...)
	requireKind(t, err, synth.ErrPaused)
	res, err := synth.UndoRun(t.Context(), runner, "r", synth.WithStore(db))
	if requireOK(t, err); !slices.Equal(leftovers(res), []string{"book in_doubt"}) {
		t.Fatalf("the leftovers are %q", leftovers(res))
	}
	_, err = synth.Resume(t.Context(), runner, "r", synth.WithStore(db), synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Settle, Value: "B9"}))
	requireKind(t, err, synth.ErrUndone)
	for range 2 {
		res, err = synth.UndoRun(t.Context(), runner, "r", synth.WithStore(db))
		if requireOK(t, err); len(res.Leftovers) > 0 || !slices.Equal(voided, []string{"B9"}) {
			t.Errorf("voided %q, with the leftovers %q", voided, leftovers(res))
		}
	}
}

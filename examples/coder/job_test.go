package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

const task = "sum.sh should add."

// checkout returns a job in a new repository whose check fails.
func checkout(t *testing.T, model llm.Model) job {
	j := job{model: model, root: t.TempDir(), check: "sh sum_test.sh", protected: "*_test.sh", rounds: 2, maxTokens: 100_000}
	for name, text := range map[string]string{"sum.sh": "echo $((2 - 3))\n", "sum_test.sh": "sh sum.sh | grep -x 5\n"} {
		if err := os.WriteFile(filepath.Join(j.root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const commit = "git init && git add . && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m Begin"
	if output, status, err := j.shell.Run(t.Context(), j.root, commit); status != 0 {
		t.Fatal(output, err)
	}
	return j
}

func replace(path, text, with string) synthtest.Reply {
	return synthtest.Call("edit_file", map[string]string{"path": path, "old_string": text, "new_string": with})
}

func TestTheCheckDecidesAndARetriedJobPaysNothing(t *testing.T) {
	model := synthtest.Script(
		synthtest.Say("It is fine as it is."),
		replace("sum.sh", "2 - 3", "2 + 3").And("write_file", `{"path": "NEWS", "content": "It adds.\n"}`),
		synthtest.Say("It adds now."),
	)
	same := []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithRunID("job-1")}
	for range 2 {
		patch, res, err := checkout(t, model).run(t.Context(), task, same...)
		if err != nil || !strings.Contains(patch, "+echo $((2 + 3))") || !strings.Contains(patch, "+It adds.") {
			t.Fatalf("got %q, %v", patch, err)
		}
		if len(res.Children) != 2 || model.Calls() != 3 {
			t.Errorf("%d rounds and %d model calls", len(res.Children), model.Calls())
		}
	}
}

func TestNoPatchComesOfChangingTheTests(t *testing.T) {
	direct := synthtest.Script(replace("sum_test.sh", "-x 5", "1").And("shell", `{"command": "rm sum_test.sh"}`), synthtest.Say("Done."))
	patch, res, err := checkout(t, direct).run(t.Context(), task)
	if patch != "" || !errors.Is(err, errStillFails) {
		t.Fatalf("got %q, %v", patch, err)
	}
	for _, call := range res.Children[0].ToolCalls {
		if !strings.Contains(call.Error, "permission denied") {
			t.Errorf("%s gave %q, %q", call.Name, call.Result, call.Error)
		}
	}

	throughCode := synthtest.Script(replace("sum.sh", "echo $((2 - 3))", "echo 5; touch new_test.sh"), synthtest.Say("Done."))
	if patch, _, err := checkout(t, throughCode).run(t.Context(), task); patch != "" || !errors.Is(err, errProtected) {
		t.Errorf("got %q, %v", patch, err)
	}
}

func TestTheBudgetCoversEveryRound(t *testing.T) {
	model := synthtest.Script(synthtest.Reply{Text: "Done.", Usage: llm.Usage{Input: 60_000}})
	j := checkout(t, model)
	j.rounds = 10
	if _, _, err := j.run(t.Context(), task); !errors.Is(err, synth.ErrGuard) || model.Calls() != 2 {
		t.Errorf("got %v after %d calls", err, model.Calls())
	}
}

func TestAJobStoppedInACommandGoesOnInAFreshCheckout(t *testing.T) {
	model := synthtest.Script(
		replace("sum.sh", "echo $((2 - 3))", "touch started; sleep 60"),
		synthtest.Call("shell", `{"command": "sh sum_test.sh"}`),
		replace("sum.sh", "2 - 3", "2 + 3"),
		synthtest.Say("It adds now."),
	)
	same := []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithRunID("job-1")}
	first := checkout(t, model)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(first.root, "started")); err == nil {
				return
			}
		}
	}()
	if _, _, err := first.run(ctx, task, same...); !errors.Is(err, synth.ErrInterrupted) {
		t.Fatal(err)
	}

	patch, res, err := checkout(t, model).run(t.Context(), task, same...)
	if err != nil || !strings.Contains(patch, "+echo $((2 + 3))") {
		t.Fatalf("got %q, %v", patch, err)
	}
	if cut := res.Children[0].ToolCalls[1]; !strings.Contains(cut.Result, "restarted") || model.Calls() != 4 {
		t.Errorf("the command gave %q, and the model was called %d times", cut.Result, model.Calls())
	}
}

func TestItSurvivesACrashAtAnyMoment(t *testing.T) {
	runner := func(w *synthtest.World) synth.Runner {
		j := synthtest.State[job](w) // the checkout outlasts a process
		if j.root == "" {
			*j = checkout(t, nil)
		}
		j.model = synthtest.Script(replace("sum.sh", "2 - 3", "2 + 3"), synthtest.Say("It adds now."))
		mend, err := j.runner()
		if err != nil {
			t.Fatal(err)
		}
		return mend
	}
	synthtest.Crash{Runner: runner, Input: task, RealTime: true}.Test(t)
}

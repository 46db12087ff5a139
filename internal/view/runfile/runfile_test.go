package runfile_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/view/runfile"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// clerk pays when it is told to, and keeps so few messages that its thread is compacted.
func clerk() (*synth.Agent, *synthtest.Model) {
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		if req.Messages[len(req.Messages)-1].Text() == "pay" {
			return synthtest.Call("pay", nil)
		}
		return synthtest.Say("ok")
	})
	pay := synth.NewTool("pay", "Pays.", func(ctx context.Context, _ struct{}) (string, error) {
		return "paid for " + synth.Info(ctx).Labels["user"], nil
	})
	return &synth.Agent{
		Model: model, Tools: []synth.Tool{pay}, Context: synth.ContextPolicy{MaxMessages: 6},
		Permissions: func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} },
	}, model
}

func TestARunOnAThreadResumesAndReplaysInAnotherStore(t *testing.T) {
	ctx, home := t.Context(), journal.NewMemory()
	agent, model := clerk()
	opts := []synth.Option{synth.WithStore(home), synth.WithThread("t"), synth.WithLabels(map[string]string{"user": "ada"})}
	for i := range 9 {
		must(agent.Run(ctx, fmt.Sprint("message ", i), opts...))
	}
	paused, err := agent.Run(ctx, "pay", opts...)
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	file := must(runfile.Decode(must(runfile.Encode(must(runfile.Of(ctx, home, paused))))))
	yes := synth.WithAnswers(synth.Answer{ID: paused.Pending[0].ID, Action: synth.Approve})
	done := must(synth.Resume(ctx, agent, paused.RunID, synth.WithStore(home), yes))
	want := model.LastRequest().Messages

	away := journal.NewMemory()
	must(synth.Import(ctx, away, "copy", file.Journal()))
	must(synth.Resume(ctx, agent, "copy", synth.WithStore(away), yes))
	if diff := cmp.Diff(want, model.LastRequest().Messages); diff != "" {
		t.Errorf("the copy sent another conversation:\n%s", diff)
	}

	recorded, exported := filepath.Join(t.TempDir(), "recorded.json"), filepath.Join(t.TempDir(), "exported.json")
	if err := os.WriteFile(exported, must(runfile.Encode(must(runfile.Of(ctx, home, done)))), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SYNTH_RECORD", "1")
	approver := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		return synth.Answer{Action: synth.Approve}, nil
	})
	must(synthtest.Recording{Path: recorded, Input: "pay"}.Run(t, agent, append(opts, approver)...))
	t.Setenv("SYNTH_RECORD", "")
	for _, path := range []string{recorded, exported} {
		res := must(synthtest.Recording{Path: path, LiveTools: true}.Run(t, agent))
		if !strings.HasSuffix(res.ToolCalls[0].Result, "ada") {
			t.Errorf("%s: the replay's tool gave %q", path, res.ToolCalls[0].Result)
		}
	}
}

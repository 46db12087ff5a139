package synth_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

// crashAgent notes each model call and tool call in a file, and then calls after.
func crashAgent(dir string, after func()) *synth.Agent {
	note := func(line string) {
		file, err := os.OpenFile(filepath.Join(dir, "effects"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err == nil {
			_, err = fmt.Fprintln(file, line)
		}
		if err = errors.Join(err, file.Close()); err != nil {
			panic(err)
		}
		after()
	}
	replies := []synthtest.Reply{
		synthtest.Call("read", nil).And("read", nil), synthtest.Call("write", nil), synthtest.Call("idempotent", nil),
		synthtest.Call("write", nil).And("read", nil).And("write", nil), synthtest.Say("done"),
	}
	agent := &synth.Agent{Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		turn := len(req.Messages) / 2
		note(fmt.Sprintf("model agent/turn-%d", turn+1))
		return replies[turn]
	})}
	for _, effect := range []synth.Effect{synth.Read, synth.Idempotent, synth.Write} {
		agent.Tools = append(agent.Tools, synth.NewTool(string(effect), "Acts.", func(ctx context.Context, _ anyArgs) (string, error) {
			note(fmt.Sprint(effect, " ", synth.Info(ctx).Step, " ", synth.Info(ctx).IdempotencyKey))
			return "ok", nil
		}, effect))
	}
	agent.Limits.MaxConcurrency = 1
	return agent
}

// TestCrashVictim is the process that TestKilledAtEveryWrite kills.
func TestCrashVictim(t *testing.T) {
	dir := os.Getenv("CRASH_DIR")
	if dir == "" {
		t.Skip("runs only as a child")
	}
	var moments tally
	maybeDie := func() {
		if strconv.Itoa(moments.add("")) == os.Getenv("CRASH_AT") {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
	}
	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "runs.db"))
	requireOK(t, err)
	defer db.Close()
	store := fatefulStore{db, func(journal.Record) error { maybeDie(); return nil }}
	_, err = crashAgent(dir, maybeDie).Run(t.Context(), "go", synth.WithStore(store), synth.WithRunID("r"))
	requireOK(t, err)
}

// The process dies after each record that it stores, and after each effect that it has.
func TestKilledAtEveryWrite(t *testing.T) {
	doubts, moment := 0, 1
	for ; ; moment++ {
		dir := t.TempDir()
		victim := exec.Command(os.Args[0], "-test.run=^TestCrashVictim$")
		victim.Env = append(os.Environ(), "CRASH_DIR="+dir, "CRASH_AT="+strconv.Itoa(moment))
		out, err := victim.CombinedOutput()
		if err == nil {
			break
		}
		if len(out) > 0 {
			t.Fatalf("moment %d: %v\n%s", moment, err, out)
		}
		t.Run(strconv.Itoa(moment), func(t *testing.T) { doubts += checkRecovery(t, dir) })
	}
	// Each of three writes is open after its start is stored, and after its effect.
	if t.Logf("killed at %d moments", moment-1); moment < 40 || doubts != 6 {
		t.Errorf("%d moments, with %d writes in doubt", moment-1, doubts)
	}
}

func checkRecovery(t *testing.T, dir string) (doubts int) {
	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "runs.db"))
	requireOK(t, err)
	defer db.Close()
	effects := func() []string {
		data, _ := os.ReadFile(filepath.Join(dir, "effects"))
		return slices.Collect(strings.Lines(string(data)))
	}
	before := effects()
	var finished, openWrites []string
	if stored, err := synth.Load(t.Context(), db, "r"); !errors.Is(err, synth.ErrNotFound) {
		requireOK(t, err)
		for _, step := range stored.Steps {
			if step.Status == journal.Done {
				finished = append(finished, strings.TrimSuffix(step.Key, "/model"))
			} else if step.Effect == synth.Write {
				openWrites = append(openWrites, step.Key)
			}
		}
	}

	agent, opts := crashAgent(dir, func() {}), []synth.Option{synth.WithStore(db), synth.WithRunID("r")}
	res, err := agent.Run(t.Context(), "go", opts...)
	if len(openWrites) > 0 {
		requireKind(t, err, synth.ErrPaused)
		if len(res.Pending) != 1 || res.Pending[0].Kind != "in_doubt" || res.Pending[0].Step != openWrites[0] {
			t.Fatalf("open writes %v came back as %+v", openWrites, res.Pending)
		}
		res, err = agent.Run(t.Context(), "go", answering(opts, synth.Answer{ID: res.Pending[0].ID, Action: synth.Settle, Value: "ok"})...)
	}
	if requireOK(t, err); res.Text != "done" || len(res.ToolCalls) != 7 {
		t.Fatalf("got %q after %d calls", res.Text, len(res.ToolCalls))
	}

	for _, again := range effects()[len(before):] {
		fields := strings.Fields(again)
		if slices.Contains(finished, fields[1]) {
			t.Errorf("done again although it was stored: %s", again)
		}
		for _, earlier := range before {
			if strings.HasPrefix(earlier, fields[0]+" "+fields[1]+" ") && (fields[0] == "write" || fields[0] == "idempotent" && earlier != again) {
				t.Errorf("%swas followed by %s", earlier, again)
			}
		}
	}
	return len(openWrites)
}

func TestAFailingStoreStopsTheRunAndLosesNothing(t *testing.T) {
	var calls tally
	agent, _ := scriptedAgent([]synth.Tool{calls.tool("write", synth.Write)}, synthtest.Call("write", nil), synthtest.Say("done"))
	db, opts := durably()
	full := fatefulStore{db, func(r journal.Record) error {
		if r.Kind == "end" && strings.HasSuffix(r.Step, "tool-1") {
			return &journal.Error{Kind: journal.ErrStore, Message: "the disk is full", Suggestion: "Free some space."}
		}
		return nil
	}}
	res, err := agent.Run(t.Context(), "go", append(opts, synth.WithStore(full))...)
	if requireKind(t, err, journal.ErrStore); res.Status != journal.Interrupted || res.Error.Suggestion != "Free some space." {
		t.Fatalf("%s, %+v", res.Status, res.Error)
	}
	res, err = agent.Run(t.Context(), "go", opts...)
	if requireOK(t, err); res.Text != "done" || calls.of("write") != 1 {
		t.Errorf("got %q after %d writes", res.Text, calls.of("write"))
	}
}

func TestStoredBytesGrowInProportionToTurns(t *testing.T) {
	size := func(turns int) (bytes int) {
		page := synth.NewTool("page", "Reads.", func(ctx context.Context, _ anyArgs) (string, error) {
			return synth.Info(ctx).Step + strings.Repeat("x", 5000), nil
		}, synth.Read)
		agent, _ := scriptedAgent([]synth.Tool{page}, append(slices.Repeat([]synthtest.Reply{synthtest.Call("page", nil)}, turns), synthtest.Say("done"))...)
		agent.Limits.MaxTurns = -1
		db, opts := durably()
		_, err := agent.Run(t.Context(), "go", opts...)
		requireOK(t, err)
		records, err := db.Read(t.Context(), "r", 1, 0)
		requireOK(t, err)
		for _, r := range records {
			bytes += len(r.Step) + len(r.Data)
		}
		return bytes
	}
	small, large := size(100), size(200)
	if t.Logf("%d and %d bytes", small, large); float64(large) >= 2.5*float64(small) || small > 100*5000*5/4 {
		t.Error("storage is not linear, or a result is stored twice")
	}
}

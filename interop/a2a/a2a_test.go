package a2a_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/a2a"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func node(t *testing.T, args ...string) *exec.Cmd {
	modules := filepath.Dir(testenv.Installed(t, "npm/node_modules/@a2a-js"))
	cmd := exec.Command(testenv.Program(t, "node"), args...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules)
	return cmd
}

func serve(t *testing.T, db journal.Store, r synth.Runner) string {
	srv, err := server.New(server.Config{Store: db, Runners: []synth.Runner{r}, Drain: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(srv)
	t.Cleanup(func() { srv.Close(); web.Close() })
	return web.URL
}

func billing(refunds *atomic.Int32) *synth.Agent {
	return &synth.Agent{
		Name: "billing",
		Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
			if req.Messages[len(req.Messages)-1].Role != llm.Tool {
				return synthtest.Call("refund", "{}")
			}
			return synthtest.Say("Refunded.")
		}),
		Tools:       []synth.Tool{synth.NewTool("refund", "Refund.", func(context.Context, struct{}) (int32, error) { return refunds.Add(1), nil })},
		Permissions: func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} },
	}
}

func TestTheJavaScriptClientDrivesAPause(t *testing.T) {
	t.Parallel()
	var refunds atomic.Int32
	out, err := node(t, "testdata/client.cjs", serve(t, journal.NewMemory(), billing(&refunds))).CombinedOutput()
	want := `^INPUT_REQUIRED Allow the call to refund\?\nWORKING\n(piece .*\n)+whole Refunded.\nCOMPLETED\nCOMPLETED\nCANCELED\n$`
	if err != nil || !regexp.MustCompile(want).MatchString(strings.ReplaceAll(string(out), "TASK_STATE_", "")) || refunds.Load() != 1 {
		t.Errorf("%v, %d refunds:\n%s", err, refunds.Load(), out)
	}
}

// throughPause runs r, and answers its one pending item.
func throughPause(t *testing.T, r synth.Runner, answer synth.Answer) (synth.Pending, *synth.Result, error) {
	t.Helper()
	db := synth.WithStore(journal.NewMemory())
	res, err := synth.Run(t.Context(), r, "Go.", db)
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatalf("got %v, want a pause", err)
	}
	item := res.Pending[0]
	answer.ID = item.ID
	res, err = synth.Resume(t.Context(), r, res.RunID, db, synth.WithAnswers(answer))
	return item, res, err
}

func TestAnAgentOfTheJavaScriptSDKIsAStage(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "url")
	cmd := node(t, "testdata/server.cjs", file)
	cmd.Stderr = os.Stderr
	process, err := proc.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer process.Stop(0)
	shout := synth.Func("shout", func(_ context.Context, text string) (string, error) { return strings.ToUpper(text), nil })
	pipeline := &flow.Pipeline{Stages: []synth.Runner{&a2a.Agent{URL: string(testenv.AwaitFile(t, file))}, shout}}
	item, res, err := throughPause(t, pipeline, synth.Answer{Action: synth.Reply, Value: "Ada"})
	if err != nil || !strings.Contains(item.Prompt, "Who is it?") || res.Text != "HELLO, ADA." {
		t.Errorf("asked %q, and answered %q, %v", item.Prompt, res.Text, err)
	}
}

func TestApprovalsCrossOverAndNeedTheirScope(t *testing.T) {
	var refunds atomic.Int32
	db := journal.NewMemory()
	runner, _ := server.CreateKey(t.Context(), db, "runner", server.Run)
	boss, _ := server.CreateKey(t.Context(), db, "boss", server.Run, server.Approve)
	url := serve(t, db, billing(&refunds))
	auth := synth.ErrorKind("auth")
	if _, err := synth.Run(t.Context(), &a2a.Agent{URL: url}, "Go."); !errors.Is(err, auth) {
		t.Errorf("without a key: %v", err)
	}
	if _, _, err := throughPause(t, &a2a.Agent{URL: url, Token: runner}, synth.Answer{Action: synth.Approve}); !errors.Is(err, auth) {
		t.Errorf("without the scope: %v", err)
	}
	remote := &a2a.Agent{URL: url + "/a2a/billing/.well-known/agent-card.json", Token: boss}
	for want, action := range []synth.Action{synth.Reject, synth.Approve} {
		if _, _, err := throughPause(t, remote, synth.Answer{Action: action}); err != nil || int(refunds.Load()) != want {
			t.Errorf("%s: %d refunds, %v", action, refunds.Load(), err)
		}
	}
}

func TestAResumeWaitsForTheSameTaskAndACancelEndsIt(t *testing.T) {
	var starts atomic.Int32
	ended := make(chan struct{})
	remote := &a2a.Agent{URL: serve(t, journal.NewMemory(), synth.Func("slow", func(ctx context.Context, _ string) (string, error) {
		starts.Add(1)
		<-ctx.Done()
		close(ended)
		return "", ctx.Err()
	}))}
	db := journal.NewMemory()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for _, stop := range []struct {
		ctx  context.Context
		how  func()
		want error
	}{{ctx, interrupt, synth.ErrInterrupted}, {t.Context(), func() { _ = synth.Cancel(t.Context(), db, "r") }, synth.ErrCancelled}} {
		_, err := synth.Run(stop.ctx, remote, "Go.", synth.WithStore(db), synth.WithRunID("r"), synth.WithObserver(func(_ context.Context, e synth.Event) {
			if e.Type == synth.EventStepStart && strings.HasSuffix(e.Step, "wait-1") {
				go stop.how()
			}
		}))
		if !errors.Is(err, stop.want) {
			t.Fatalf("got %v, want %v", err, stop.want)
		}
	}
	select {
	case <-ended:
	case <-time.After(20 * time.Second):
		t.Error("the remote task was not cancelled")
	}
	if starts.Load() != 1 {
		t.Errorf("%d tasks", starts.Load())
	}
}

func TestAFailedTaskIsNoConnectionError(t *testing.T) {
	url := serve(t, journal.NewMemory(), synth.Func("broken", func(context.Context, string) (string, error) { return "", errors.New("no ledger") }))
	if _, err := synth.Run(t.Context(), &a2a.Agent{URL: url}, "Go."); !errors.Is(err, a2a.ErrTask) || !strings.Contains(err.Error(), "no ledger") {
		t.Errorf("got %v", err)
	}
	if _, err := synth.Run(t.Context(), &a2a.Agent{URL: url + "/a2a/nobody"}, "Go."); !errors.Is(err, synth.ErrConnection) {
		t.Errorf("got %v", err)
	}
}

func TestAnIncompleteAnswerKeepsItsStop(t *testing.T) {
	for _, stop := range []llm.Stop{llm.StopEnd, llm.StopLength, llm.StopRefusal} {
		reply := synthtest.Say("half")
		reply.Stop = stop
		url := serve(t, journal.NewMemory(), &synth.Agent{Model: synthtest.Script(reply)})
		res, err := synth.Run(t.Context(), &a2a.Agent{URL: url}, "Go.")
		if err != nil || res.Text != "half" || res.Stop != stop || res.Cost != nil {
			t.Errorf("got %q, stop %s, %v; want stop %s", res.Text, res.Stop, err, stop)
		}
	}
}

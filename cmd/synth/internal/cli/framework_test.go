package cli

import (
	"bufio"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/test/fakellm"
	"github.com/synth/synth/internal/test/testenv"
)

func TestAKilledFrameworkRunResumesWithoutRepeatingAWrite(t *testing.T) {
	t.Parallel()
	dir, python := t.TempDir(), testenv.FrameworkPython(t)
	var requests atomic.Int32
	kill, killed := make(chan struct{}), make(chan struct{})
	llm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 2 {
			close(kill)
			<-killed
			return
		}
		fakellm.Serve(w, r)
	}))
	defer llm.Close()
	for name, text := range map[string]string{
		"python": "#!/bin/sh\necho $$ >pid\nexec " + python + ` "$@"`,
		"agent.yaml": "model: openai-chat/tools-2\nbase_url: " + llm.URL + "/v1\nframework: {name: langgraph, python: ./python}\n" +
			"tools: [{name: add, description: Add., command: [sh, -c, 'echo write >>ledger; echo 3'], parameters: {type: object}}]",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	synth := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "synth", args...)
		cmd.Dir = dir
		return cmd
	}
	first, exited := synth("run", "agent.yaml", "go", "--run-id", "r"), make(chan error, 1)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { exited <- first.Wait() }()
	select {
	case <-kill:
	case err := <-exited:
		t.Fatalf("the run ended early: %v", err)
	}
	_ = first.Process.Kill()
	<-exited
	close(killed)
	testenv.AwaitGone(t, filepath.Join(dir, "pid"))

	out, err := synth("resume", "r", "--json").CombinedOutput()
	ledger, _ := os.ReadFile(filepath.Join(dir, "ledger"))
	if err != nil || !strings.Contains(string(out), `"langgraph"`) || string(ledger) != "write\nwrite\n" || requests.Load() != 4 {
		t.Errorf("%v after %d requests, with the ledger %q:\n%s", err, requests.Load(), ledger, out)
	}
}

func TestAVariantSwitchesAnAgentFilesFramework(t *testing.T) {
	t.Parallel()
	dir, python := t.TempDir(), testenv.FrameworkPython(t)
	llm := httptest.NewServer(http.HandlerFunc(fakellm.Serve))
	defer llm.Close()
	text := "model: openai-chat/tools-1\nbase_url: " + llm.URL + "/v1\nframework: langgraph\npermissions: {ask: [add]}\n" +
		"tools: [{name: add, description: Add., command: [echo, '3'], parameters: {type: object}}]"
	if err := os.WriteFile(filepath.Join(dir, "agent.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	synth := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "synth", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SYNTH_PYTHON="+python)
		return cmd
	}
	serve := synth("serve", "agent.yaml", "--addr", "127.0.0.1:0")
	stderr, err := serve.StderrPipe()
	if err := errors.Join(err, serve.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serve.Wait() })
	var api client.Client
	for lines := bufio.NewScanner(stderr); api.URL == "" && lines.Scan(); {
		_, api.URL, _ = strings.Cut(lines.Text(), "Listening on ")
	}
	for name, want := range map[string]string{"native": "", "strands": `"strands"`} {
		res, err := api.Run(t.Context(), client.RunRequest{Input: "go", Variant: client.Variant{Framework: name}})
		if res == nil || len(res.Pending) != 1 || string(res.Notes["framework"]) != want {
			t.Fatalf("%s: %+v, %v", name, res, err)
		}
		// Another process goes on with the same loop.
		out, err := synth("resume", res.RunID, "--approve", res.Pending[0].ID, "--json").CombinedOutput()
		if err != nil || strings.Contains(string(out), `"langgraph"`) || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}

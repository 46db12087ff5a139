//go:build unix

package tools

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
)

func TestShellResults(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "secret")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	t.Setenv("PLAIN", "kept")
	k := folder(t, "f", "here")
	k.Shell = &Shell{Env: []string{"EXTRA=added"}}
	for command, want := range map[string]string{
		"cat f":                      "here",
		"echo a; echo b >&2; exit 3": "a\nb\n[exit status 3]",
		"cat; test -t 0":             "[exit status 1]",
		`printf '\377'`:              "\uFFFD",
		"echo $OPENAI_API_KEY$AWS_SECRET_ACCESS_KEY$PLAIN $EXTRA": "kept added\n",
	} {
		wantText(t, k, "shell", args{"command": command}, want)
	}
	got := must(call(t, k, "shell", args{"command": "seq 1000000"})).Text
	if len(got) > 33_000 || !strings.HasPrefix(got, "1\n2\n") || !strings.HasSuffix(got, "\n1000000\n") || !strings.Contains(got, "bytes left out") {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestShellRunGivesTheExitStatus(t *testing.T) {
	for command, want := range map[string]int{"echo '[exit status 1]'": 0, "exit 3": 3, "kill -9 $$": -1} {
		if _, status, err := (Shell{}).Run(t.Context(), t.TempDir(), command); status != want || err != nil {
			t.Errorf("%s gave %d, %v", command, status, err)
		}
	}
	if output, status, err := (Shell{Timeout: time.Millisecond}).Run(t.Context(), "", "sleep 20"); status != -1 || err != nil || !strings.Contains(output, "timed out") {
		t.Errorf("a timeout gave %q, %d, %v", output, status, err)
	}
}

func TestABackgroundChildHoldingThePipeDoesNotHangTheTool(t *testing.T) {
	k := folder(t)
	k.Shell = &Shell{Timeout: 10 * time.Second}
	wantText(t, k, "shell", args{"command": "sleep 20 & echo ok"}, "ok\n")
	// With job control on, the child has a group of its own, and ends when the pipe does.
	for _, prefix := range []string{"", "set -m; "} {
		got := must(call(t, k, "shell", args{"command": prefix + "while echo more; do sleep 0.05; done & echo ok"})).Text
		if !strings.Contains(got, "ok\n") || strings.Contains(got, "timed out") {
			t.Errorf("got %q", got)
		}
	}
}

func TestAShellTimeoutIsAnOrdinaryResult(t *testing.T) {
	k := folder(t)
	k.Shell = &Shell{Timeout: 200 * time.Millisecond}
	wantText(t, k, "shell", args{"command": "sleep 60", "timeout": 100}, "[timed out after 200ms and was stopped]")
}

func TestASandboxedCommandCannotWriteOutsideOrReachLoopback(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the sandbox needs Linux")
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(testenv.Program(t, "bwrap")))
	// Not under /tmp, which the sandbox hides altogether.
	outer := Kit{Root: must(os.MkdirTemp("/var/tmp", "synth-test-"))}
	t.Cleanup(func() { _ = os.RemoveAll(outer.Root) })
	k := Kit{Root: filepath.Join(outer.Root, "root")}
	check(t, os.Mkdir(k.Root, 0o755))
	check(t, os.Mkdir(filepath.Join(outer.Root, "cache"), 0o755))
	check(t, os.Symlink("..", filepath.Join(k.Root, "up")))
	server := must(net.Listen("tcp", "127.0.0.1:0"))
	defer server.Close()
	script := "exec 2>/dev/null; echo x > in && echo in; echo x > ../cache/f && echo cache; echo x > ../out && echo out; echo x > up/out && echo link; " +
		"(: > /dev/tcp/127.0.0.1/" + strconv.Itoa(server.Addr().(*net.TCPAddr).Port) + ") && echo network; true"

	k.Shell = &Shell{Sandbox: true, Writable: []string{"../cache"}}
	wantText(t, k, "shell", args{"command": script}, "in\ncache\n")
	if contentOf(k, "in") != "x\n" || contentOf(outer, "out") != "" {
		t.Error("the wrong files were written")
	}
	k.Shell = &Shell{}
	wantText(t, k, "shell", args{"command": script}, "in\ncache\nout\nlink\nnetwork\n")
}

func TestAnUnavailableSandboxRefusesToRun(t *testing.T) {
	k, bin := folder(t), t.TempDir()
	k.Shell = &Shell{Sandbox: true}
	check(t, os.Symlink(must(exec.LookPath("sh")), filepath.Join(bin, "sh")))
	t.Setenv("PATH", bin)
	for _, cause := range []string{"not on PATH", "no namespaces"} {
		_, err := call(t, k, "shell", args{"command": "echo x > m"})
		if !errors.Is(err, synth.ErrConfig) || !strings.Contains(err.Error(), cause) || contentOf(k, "m") != "" {
			t.Errorf("got %v", err)
		}
		check(t, os.WriteFile(filepath.Join(bin, "bwrap"), []byte("#!/bin/sh\necho no namespaces; exit 1"), 0o755))
	}
}

func TestCancellingEndsTheCommandsChildren(t *testing.T) {
	k := folder(t)
	pipe := filepath.Join(k.Root, "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := must(k.Only("shell")).Tools[0].Run(ctx, []byte(`{"command": "sleep 600 > pipe & wait"}`))
		ended <- err
	}()
	reader := must(os.Open(pipe)) // returns once the child has it open
	defer reader.Close()
	cancel()
	must(io.ReadAll(reader)) // returns once the child is gone
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

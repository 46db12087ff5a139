//go:build unix

package proc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// held returns a command and the read end of a pipe that all its descendants
// hold, so that the end of the pipe means that all are gone.
func held(t *testing.T, script string) (*exec.Cmd, *os.File, *bufio.Reader) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	_ = r.SetReadDeadline(time.Now().Add(15 * time.Second))
	cmd := exec.Command("sh", "-c", script)
	cmd.Stdout = w
	return cmd, w, bufio.NewReader(r)
}

func TestStopEndsAServerThatIgnoresTermBehindItsWrapper(t *testing.T) {
	cmd, w, r := held(t, `sh -c 'trap "" TERM; echo up; sleep 60' & wait`)
	p, err := Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	_ = w.Close()
	if _, err := r.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	p.Stop(50 * time.Millisecond)
	p.Stop(0)
	if _, err := io.ReadAll(r); err != nil {
		t.Errorf("a descendant lives on: %v", err)
	}
}

func TestCancelEndsTheGroup(t *testing.T) {
	cmd, w, r := held(t, `trap "" TERM; sleep 60 & echo up; sleep 60`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = r.ReadString('\n'); cancel() }()
	if err := Run(ctx, cmd); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	_ = w.Close()
	if _, err := io.ReadAll(r); err != nil {
		t.Errorf("a descendant lives on: %v", err)
	}
}

func TestOutputKeepsBothEnds(t *testing.T) {
	out := &Output{Limit: 8}
	_, _ = io.WriteString(out, "abcdéfg")
	if got := out.String(); got != "abcdéfg" {
		t.Errorf("got %q", got)
	}
	_, _ = io.WriteString(out, strings.Repeat("x", 100)+"wxyz")
	if got := out.String(); got != "abcd\n[104 bytes left out]\nwxyz" {
		t.Errorf("got %q", got)
	}
}

func TestACommandEndsWhenItsParentIsKilled(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		cmd := exec.Command("sh", "-c", `trap "" TERM; (sleep 0.2; echo up; sleep 60) & wait`)
		cmd.Stdout = os.Stdout
		t.Fatal("the command ended by itself: ", Run(t.Context(), cmd))
	}
	parent, w, r := held(t, `exec "$0" -test.run="^$1$"`)
	parent.Args = append(parent.Args, os.Args[0], t.Name())
	parent.Env = append(os.Environ(), "PROC_TEST_PARENT=1")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	_ = w.Close()
	line, err := r.ReadString('\n')
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if line != "up\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	if _, err := io.ReadAll(r); err != nil {
		t.Errorf("a descendant lives on: %v", err)
	}
}

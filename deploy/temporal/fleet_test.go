//go:build unix

package temporal_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/app"
	"github.com/synth/synth/deploy/temporal"
	"github.com/synth/synth/store"
)

// TestMain lets this test binary be the fleet's program.
func TestMain(m *testing.M) {
	if os.Getenv("LEDGER") != "" {
		app.Main(app.Config{Store: store.Open, Driver: temporal.Dial}, synth.Func("order", order))
	}
	m.Run()
}

// order waits and writes, twice. Its input may make it ask, or sleep and await a signal, in between.
func order(ctx context.Context, kind string) (string, error) {
	id := synth.Info(ctx).RunID
	note("enter", id)
	defer note("leave", id)
	for _, write := range []string{"charge", "ship"} {
		_, err := synth.Step(ctx, "before-"+write, func(context.Context) (bool, error) { time.Sleep(time.Second); return true, nil }, synth.Read)
		if err == nil {
			_, err = synth.Step(ctx, write, func(context.Context) (string, error) {
				time.Sleep(150 * time.Millisecond)
				note(write, id)
				time.Sleep(150 * time.Millisecond)
				return "ok", nil
			}, synth.Undo(func(context.Context, string) error { note("undo-"+write, id); return nil }))
		}
		if question, asks := map[string]synth.Question{"ask": {}, "lapse": {Default: true, Deadline: time.Second}}[kind]; asks && err == nil && write == "charge" {
			_, err = synth.Ask[bool](ctx, "go-on", "Ship it?", question)
		}
		if kind == "wait" && err == nil && write == "charge" {
			err = sleepAndAwait(ctx)
		}
		if err != nil {
			return "", err
		}
	}
	return "shipped", nil
}

func sleepAndAwait(ctx context.Context) error {
	if err := synth.Sleep(ctx, "grace", 3*time.Second); err != nil {
		return err
	}
	_, err := synth.Await[bool](ctx, "packed", 0)
	return err
}

// An entry is a line of the ledger, which is the world that runs write to.
type entry struct {
	what, run string
	pid       int
	at        int64
}

func note(what, run string) {
	file, err := os.OpenFile(os.Getenv("LEDGER"), os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, what, run, os.Getpid(), time.Now().UnixNano())
}

type fleet struct {
	t      *testing.T
	ledger string
	env    []string
}

func (f *fleet) entries() (all []entry) {
	data, _ := os.ReadFile(f.ledger)
	for line := range strings.Lines(string(data)) {
		var e entry
		if _, err := fmt.Sscanln(line, &e.what, &e.run, &e.pid, &e.at); err == nil {
			all = append(all, e)
		}
	}
	return all
}

func (f *fleet) writes() map[string]int {
	counts := map[string]int{}
	for _, e := range f.entries() {
		if e.what == "charge" || e.what == "ship" {
			counts[e.run+" order/"+e.what]++
		}
	}
	return counts
}

// inHand returns the runs that a process is in the middle of.
func (f *fleet) inHand(pid int) map[string]bool {
	runs := map[string]bool{}
	for _, e := range f.entries() {
		if e.pid == pid && e.what == "enter" {
			runs[e.run] = true
		} else if e.pid == pid && e.what == "leave" {
			delete(runs, e.run)
		}
	}
	return runs
}

// start returns a process that is ready, and a server's URL.
func (f *fleet) start(args ...string) (*os.Process, string) {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(append(cmd.Environ(), f.env...), "LEDGER="+f.ledger)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); f.t.Log(lines.Text()) {
		if url, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok || lines.Text() == "Waiting for runs" {
			go func() {
				for lines.Scan() {
				}
			}()
			return cmd.Process, url
		}
	}
	f.t.Fatalf("%v did not start", args)
	return nil, ""
}

func (f *fleet) until(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

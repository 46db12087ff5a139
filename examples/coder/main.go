// Coder is a coding agent for CI. It changes the checkout in the current folder until a
// check passes, and prints the change as a patch. Nobody is asked anything.
//
//	coder -check "go test ./..." -store "$CACHE/coder.db" -run-id "$JOB_ID" "Mend the failing test." > fix.patch
//
// It exits with 0 only if the check passed. A job that is retried with the same store and
// run id does not pay again for what was done. Keep the store outside the checkout.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/store"
	"github.com/synth/synth/tools"
	"github.com/synth/synth/trace"
)

func logCalls(_ context.Context, ev synth.Event) {
	if ev.Type == synth.EventToolCall {
		log.Printf("%s %.200q", ev.Call.Name, ev.Call.Args)
	}
}

func run(j job, task, address, runID string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	db, err := store.Open(ctx, address)
	if err != nil {
		return err
	}
	defer db.Close()
	patch, res, err := j.run(ctx, task, synth.WithStore(db), synth.WithRunID(runID), synth.WithObserver(logCalls))
	if res != nil {
		fmt.Fprintln(os.Stderr, trace.Tree(res))
	}
	if err != nil {
		return err
	}
	_, err = fmt.Print(patch)
	return err
}

func main() {
	j := job{root: ".", shell: tools.Shell{Timeout: 10 * time.Minute}}
	flag.StringVar(&j.check, "check", "go test ./...", "the command that must pass")
	flag.StringVar(&j.protected, "protect", "*_test.go", "the pattern of files that must not change")
	flag.IntVar(&j.rounds, "rounds", 3, "how often the agent may try")
	flag.IntVar(&j.maxTokens, "max-tokens", 2_000_000, "the budget of all rounds together")
	flag.BoolVar(&j.shell.Sandbox, "sandbox", false, "keep commands off the network, and their writes in the checkout")
	flag.Func("writable", "a further `folder` that sandboxed commands may change, such as a build cache", func(dir string) error {
		j.shell.Writable = append(j.shell.Writable, dir)
		return nil
	})
	model := flag.String("model", "auto", "the model to use")
	address := flag.String("store", "memory:", "where the run is kept: a file, or a database's URL")
	runID := flag.String("run-id", "", "the same for every attempt at one job")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: coder [flags] TASK")
	}
	j.model = provider.Model(*model)
	if err := run(j, strings.Join(flag.Args(), " "), *address, *runID); err != nil {
		log.Fatal(err)
	}
}

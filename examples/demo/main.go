// Demo runs an agent that answers from real files, and shows each step. It needs
// no key: without a configured provider it sets up an open model on this machine.
//
//	make demo
//	go run ./examples/demo -model local/tiny -dir docs "What is in providers.md?"
//
// Stop it half way and run it again: it carries on, and repeats nothing.
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"
	"unicode"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/provider/local"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/tools"
)

const usualQuestion = "Read the file returns.md. How many days do customers have to return an item?"

type demo struct {
	model, dir, store, question string
	out                         io.Writer
}

func main() {
	d := demo{out: os.Stdout}
	flag.StringVar(&d.model, "model", "", "the model (default: a configured provider, or else a local model)")
	flag.StringVar(&d.dir, "dir", "examples/demo/shop", "the folder that the agent may read")
	flag.StringVar(&d.store, "store", ".synth/demo.db", "the file that keeps the runs")
	flag.Parse()
	d.question = cmp.Or(strings.Join(flag.Args(), " "), usualQuestion)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := d.run(ctx)
	stop()
	switch {
	case errors.Is(err, synth.ErrInterrupted) || errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "\nStopped. Run the demo again to carry on from here.")
		os.Exit(130)
	case err != nil:
		fmt.Fprintln(os.Stderr, "demo:", explain(err))
		os.Exit(1)
	}
}

func (d demo) run(ctx context.Context) error {
	files, err := tools.Kit{Root: d.dir}.Only("read_file", "glob", "grep")
	if err != nil {
		return err
	}
	db, err := sqlite.Open(ctx, d.store)
	if err != nil {
		return err
	}
	defer db.Close()
	agent := &synth.Agent{
		Name:         "demo",
		Instructions: "You answer questions from the files in a folder. Use a tool to look, then answer in one sentence.",
		Toolkits:     []synth.Toolkit{files},
	}

	if agent.Model, err = d.chooseModel(ctx); errors.Is(err, errNoModel) {
		return d.runWithoutModel(ctx, agent)
	} else if err != nil {
		return err
	}
	if server, ok := agent.Model.(*local.Server); ok {
		defer server.Close()
		if err := d.fit(agent, server); err != nil {
			return err
		}
	}

	runID, err := d.runID(ctx, db)
	if err != nil {
		return err
	}
	fmt.Fprintf(d.out, "\nQuestion: %s\n\n", d.question)
	res, err := agent.Run(ctx, d.question, synth.WithStore(db), synth.WithRunID(runID), synth.WithObserver(d.show))
	if err != nil {
		return err
	}
	fmt.Fprintf(d.out, "\nAnswer: %s\n\n%s used %d tokens. The run is %s in %s.\n", printable(res.Text), res.Model, res.Usage.Total(), res.RunID, d.store)
	return nil
}

// runID returns the id of the latest run if that was stopped half way, and otherwise a new one.
func (d demo) runID(ctx context.Context, db journal.Store) (string, error) {
	latest, err := synth.List(ctx, db, journal.Query{Limit: 1})
	if err != nil || len(latest) == 0 || latest[0].Status == journal.Done || latest[0].Status == journal.Failed || latest[0].Input.String() != d.question {
		return "demo-" + strings.ToLower(rand.Text()[:8]), err
	}
	fmt.Fprintf(d.out, "Carrying on with %s. Its finished steps are not repeated.\n", latest[0].RunID)
	return latest[0].RunID, nil
}

func (d demo) runWithoutModel(ctx context.Context, agent *synth.Agent) error {
	fmt.Fprint(d.out, "\nNo model can be had, so the same tools run directly, and no model takes part.\n"+
		"For the real thing, set a key such as ANTHROPIC_API_KEY, or install Ollama (https://ollama.com/download).\n\n")
	agent.Model = provider.Model("direct")
	for _, call := range []string{`{"tool": "glob", "input": {"pattern": "*"}}`, `{"tool": "grep", "input": {"pattern": "days"}}`} {
		if _, err := agent.Run(ctx, call, synth.WithObserver(d.show)); err != nil {
			return err
		}
	}
	return nil
}

func (d demo) show(_ context.Context, ev synth.Event) {
	switch {
	case ev.Type == synth.EventToolCall:
		fmt.Fprintf(d.out, "  %-20s call   %s %s\n", ev.Step, printable(ev.Call.Name), printable(string(ev.Call.Args)))
	case ev.Type == synth.EventToolResult:
		fmt.Fprintf(d.out, "  %-20s result %.120q\n", ev.Step, cmp.Or(ev.Call.Error, ev.Call.Result))
	case ev.Type == synth.EventStepEnd && ev.Span.Kind == "model":
		fmt.Fprintf(d.out, "  %-20s model  %d tokens in, %d out, %v\n", ev.Step, ev.Span.Usage.Input, ev.Span.Usage.Output,
			ev.Span.End.Sub(ev.Span.Start).Round(time.Millisecond))
	}
}

// printable keeps a model's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

func explain(err error) string {
	if failure, ok := errors.AsType[*synth.Error](err); ok {
		return failure.Message + ". " + failure.Suggestion
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return failure.Message + ". " + failure.Suggestion
	}
	return err.Error()
}

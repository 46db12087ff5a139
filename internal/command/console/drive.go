package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Display says how a run is shown.
type Display struct {
	// JSON prints the Result, and Events each event. Otherwise the answer is printed.
	JSON, Events bool
	// Quiet leaves out progress, and NoInput never asks.
	Quiet, NoInput bool
	// Undo says that the run is meant to end as undone.
	Undo bool
	// Before is the status that a stored run had when the command began.
	Before journal.Status
	// Command words the commands that are suggested.
	Command CommandLine
}

// Drive runs a request to its end, asking about pending items if someone is there.
func (c *Console) Drive(ctx context.Context, target Target, req host.Request, d Display) error {
	if err := CheckTakesFiles(ctx, target, req); err != nil {
		return c.Refuse(err, d)
	}
	asker := &Asker{Show: func(text string) { fmt.Fprintln(c.Err, text) }, Painter: PainterFor(c.Err), Read: c.Lines(), Allowed: new(Allowances)}
	for {
		progress := &progress{Console: c, live: !d.JSON && !d.Events && IsTerminal(c.Out), quiet: d.Quiet || d.Events}
		var last synth.Event
		var err error
		stopped := OnSlowStop(ctx, func() { c.Say(Yellow, "%s", SlowStop) })
		for last, err = range target.Stream(ctx, req) {
			if last.Result == nil && err == nil && d.Events {
				err = c.PrintJSON(last)
			}
			if err != nil {
				break
			}
			progress.see(last)
		}
		stopped()
		progress.endLine()
		if errors.Is(err, synth.ErrPaused) && c.Interactive() && !d.NoInput && !d.Events && last.Result.Eval == "" {
			if answers := asker.Ask(ctx, last.Result.Pending); len(answers) > 0 {
				req = host.Request{Agent: last.Result.Name, RunID: last.Result.RunID, Answers: answers}
				continue
			}
		}
		switch {
		case d.undoneAsAsked(last.Result, err):
			return c.finishUndo(last, d)
		case d.settledAsAsked(req.Answers, err):
			return c.finishSettling(last, d)
		}
		return c.finish(last, err, d, progress)
	}
}

// CheckTakesFiles refuses files for an agent without a model, which would ignore them.
func CheckTakesFiles(ctx context.Context, target Target, req host.Request) error {
	if req.Input == nil || len(req.Input.Files) == 0 {
		return nil
	}
	specs, err := target.Entrypoints(ctx)
	for i, spec := range specs {
		if spec.Kind == "direct" && (spec.Name == req.Agent || req.Agent == "" && i == 0) {
			return Usage("Put the data in the tool's input. If stdin is not meant for this command, add </dev/null.",
				"%s has no model, so it cannot take an attached file or piped data (%s)", spec.Name, req.Input.Files[0].Name)
		}
	}
	return err
}

// undoneAsAsked reports whether the command has finished an undo that a person asked for, now or earlier.
func (d Display) undoneAsAsked(res *synth.Result, err error) bool {
	if res == nil || res.Status != journal.Undone || !errors.Is(err, synth.ErrUndone) {
		return false
	}
	return d.Undo || res.Error == nil && d.Before != "" && !d.Before.Final()
}

// settledAsAsked reports whether the command has settled writes in doubt of a run that was cancelled or undone.
func (d Display) settledAsAsked(answers []synth.Answer, err error) bool {
	isOther := func(answer synth.Answer) bool { return answer.Action != synth.Settle }
	accepted := errors.Is(err, synth.ErrUndone) || errors.Is(err, synth.ErrCancelled)
	return accepted && d.Before.Final() && len(answers) > 0 && !slices.ContainsFunc(answers, isOther)
}

func (c *Console) finishUndo(last synth.Event, d Display) error {
	if err := c.printResult(last, d); err != nil {
		return err
	}
	c.DescribeUndone(last.Result)
	c.DescribePending(last.Result, d.Command)
	if len(last.Result.Leftovers) > 0 {
		return Exit(ExitFailed)
	}
	return nil
}

func (c *Console) finishSettling(last synth.Event, d Display) error {
	c.Say(Plain, "Settled. Run %s is %s.", last.Result.RunID, last.Result.Status)
	c.DescribePending(last.Result, d.Command)
	return c.printResult(last, d)
}

// printResult prints a run's last event, if d asks for a form that programs read.
func (c *Console) printResult(last synth.Event, d Display) error {
	switch {
	case d.JSON:
		return c.PrintJSON(last.Result)
	case d.Events:
		return c.PrintJSON(last)
	}
	return nil
}

// Refuse reports a run that could not start, in the form that d asks for.
func (c *Console) Refuse(err error, d Display) error {
	return c.finish(synth.Event{Type: synth.EventDone}, err, d, &progress{})
}

func (c *Console) finish(last synth.Event, err error, d Display, shown *progress) error {
	res, started := last.Result, last.Result != nil
	if !started {
		res = &synth.Result{Status: journal.Failed, ToolCalls: []synth.ToolCall{}, Pending: []synth.Pending{}}
	}
	if err != nil && !errors.Is(err, synth.ErrPaused) {
		res.Error = synth.AsError(err)
	}
	last.Result = res
	printErr := c.printResult(last, d)
	if !d.JSON && !d.Events && err == nil && shown.text.String() != res.Text {
		printErr = c.Print(res.Text)
	}
	switch {
	case !started || printErr != nil:
		return cmp.Or(err, printErr)
	case err == nil:
		c.sumUp(res, d)
		c.DescribePending(res, d.Command)
		return nil
	case errors.Is(err, synth.ErrPaused):
		c.Say(Yellow, "Run %s is %s.", res.RunID, res.Status)
		c.DescribePending(res, d.Command)
		c.DescribeWaits(res, d.Command)
		return Exit(ExitPaused)
	case res.Status == journal.Interrupted && errors.Is(err, synth.ErrInterrupted):
		c.Say(Yellow, "Interrupted. To go on where it stopped:\n  %s", d.Command("resume", res.RunID))
		return Exit(ExitInterrupted)
	}
	status := c.Report(err)
	if res.Status == journal.Undone {
		c.DescribeUndone(res)
	}
	if res.Status.Final() || res.Status == journal.Failed {
		c.DescribePending(res, d.Command)
	}
	if (res.Status == journal.Failed || res.Status == journal.Interrupted) && !errors.Is(err, synth.ErrGuard) {
		c.Say(Dim, "To go on where it stopped: %s", d.Command("resume", res.RunID))
	}
	return Exit(status)
}

func (c *Console) sumUp(res *synth.Result, d Display) {
	switch res.Stop {
	case llm.StopLength:
		c.Say(Yellow, "Warning: the answer was cut off at the limit on its length. Raise max_tokens.")
	case llm.StopRefusal:
		c.Say(Yellow, "Warning: the model refused to answer.")
	case llm.StopOther:
		c.Say(Yellow, "Warning: the provider ended the answer for a reason of its own, so it may be incomplete.")
	}
	if !d.Quiet && !d.Events {
		c.Say(Dim, "run %s · %s", res.RunID, display.Totals(res))
	}
}

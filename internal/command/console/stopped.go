package console

import (
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
)

// This file tells a person what a run that has stopped still needs.

// A CommandLine returns the line that applies a command, such as "resume" or "runs signal", to a run.
type CommandLine func(command, runID string) string

// DescribePending shows a run's pending items, with the commands that answer them.
func (c *Console) DescribePending(res *synth.Result, line CommandLine) {
	resume := line("resume", res.RunID)
	for _, item := range res.Pending {
		c.DescribeItem(item)
		if res.Eval != "" && item.Kind != synth.KindInDoubt {
			c.Say(Plain, "  The run belongs to the eval %s, and only its case can answer this.", res.Eval)
			continue
		}
		for _, flag := range answerFlags(item.Kind, res.Status) {
			c.Say(Plain, "  %s "+flag, resume, item.ID)
		}
	}
}

func answerFlags(kind string, status journal.Status) []string {
	switch {
	case kind == synth.KindApproval:
		return []string{"--approve %s", "--reject %s"}
	case kind == synth.KindQuestion:
		return []string{"--answer %s=VALUE"}
	case kind == synth.KindClientCall:
		return []string{"--answer %s=RESULT", "--reject %s=ERROR"}
	case status.Final():
		return []string{"--settle %s=RESULT"}
	}
	return []string{"--retry %s", "--settle %s=RESULT"}
}

// DescribeWaits shows the times and signals that a run waits for, and how it goes on.
func (c *Console) DescribeWaits(res *synth.Result, line CommandLine) {
	for _, wait := range display.Waits(res) {
		c.Say(Plain, "  %s", wait)
	}
	c.DescribeWaking(res, line)
}

// DescribeWaking shows the commands with which a run that waits goes on.
func (c *Console) DescribeWaking(res *synth.Result, line CommandLine) {
	for _, wait := range res.Waits {
		if wait.Signal != "" {
			c.Say(Plain, "To send the signal: %s %s [JSON]", line("runs signal", res.RunID), Quote(wait.Signal))
		}
	}
	if res.Status == journal.Waiting {
		c.Say(Plain, "A server on this store goes on with it when the wait ends. Without one, run this then:\n  %s", line("resume", res.RunID))
	}
}

// DescribeUndone says that a run was undone, and lists the writes that are still in effect.
func (c *Console) DescribeUndone(res *synth.Result) {
	if len(res.Leftovers) == 0 {
		c.Say(Plain, "Run %s is undone. None of its writes is left.", res.RunID)
		return
	}
	var list strings.Builder
	for _, left := range res.Leftovers {
		list.WriteString("\n  " + display.Leftover(left))
	}
	c.Say(Yellow, "Run %s is undone, but these writes were not taken back:%s", res.RunID, list.String())
}

package console

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth/flow"
)

// CheckSummary describes the command that checks stored runs.
const CheckSummary = "Say which unfinished runs would not survive this code"

// ReportCheck prints the runs that a check found broken, and fails if there are any.
func (c *Console) ReportCheck(report *flow.CheckReport, asJSON bool) error {
	if err := c.printCheck(report, asJSON); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(report.Skipped)) {
		c.Say(Yellow, "Not checked, since the target has no entrypoint %q: %d", name, report.Skipped[name])
	}
	c.Say(Plain, "Unfinished runs checked: %d. Would not survive: %d.", report.Checked, len(report.Broken))
	if len(report.Broken) > 0 {
		return Exit(ExitFailed)
	}
	return nil
}

func (c *Console) printCheck(report *flow.CheckReport, asJSON bool) error {
	if asJSON {
		return c.PrintJSON(report)
	}
	for _, run := range report.Broken {
		text := fmt.Sprintf("%s: %s\n  %s", run.RunID, run.Error.Message, run.Error.Suggestion)
		if err := c.Print(strings.TrimSpace(text)); err != nil {
			return err
		}
	}
	return nil
}

// HostedCheckCommand is the hidden command with which synth has a Go target check the
// runs of synth's store. Its argument is the file that gets the report, as JSON.
const HostedCheckCommand = "hosted-check"

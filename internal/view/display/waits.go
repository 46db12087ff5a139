package display

import (
	"fmt"
	"time"

	"github.com/synth/synth"
)

// Moment shows a time in the local zone.
func Moment(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") }

// Waits says, in a line each, what a run waits for other than a person.
func Waits(res *synth.Result) []string {
	var lines []string
	for _, wait := range res.Waits {
		switch {
		case wait.Signal == "":
			lines = append(lines, fmt.Sprintf("%s sleeps until %s", wait.Step, Moment(wait.Until)))
		case wait.Until.IsZero():
			lines = append(lines, fmt.Sprintf("%s waits for the signal %q", wait.Step, wait.Signal))
		default:
			lines = append(lines, fmt.Sprintf("%s waits for the signal %q until %s", wait.Step, wait.Signal, Moment(wait.Until)))
		}
	}
	if res.Error != nil && !res.Wake.IsZero() {
		lines = append(lines, fmt.Sprintf("it is tried again at %s, after this error: %s", Moment(res.Wake), res.Error.Message))
	}
	return lines
}

// Leftover says in one line which write an undo left, and why.
func Leftover(left synth.Leftover) string {
	why := left.Reason
	switch left.Reason {
	case "no_undo":
		why = "it has no undo"
	case "not_reached":
		why = "the present code does not come to it"
	case "in_doubt":
		why = "it is not known whether it took effect"
	case "failed":
		why = "its undo failed: " + left.Error
	}
	return fmt.Sprintf("%s (%s): %s", left.Name, left.Step, why)
}

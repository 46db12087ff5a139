package display

import (
	"fmt"

	"github.com/synth/synth"
)

// Untrusted returns a line for each value that an approval is asked for, which says where it came from.
func Untrusted(values []synth.UntrustedValue) []string {
	lines := make([]string, len(values))
	for i, v := range values {
		lines[i] = fmt.Sprintf("%s: %q", v.Argument, v.Value)
		switch {
		case v.Source == "":
			lines[i] += " stands in no trusted text"
		case v.Step == "":
			lines[i] += " came from " + v.Source + ", earlier in the conversation"
		default:
			lines[i] += " came from " + v.Source + " at " + v.Step
		}
		if v.Passage != "" {
			lines[i] += fmt.Sprintf(": %q", v.Passage)
		}
	}
	return lines
}

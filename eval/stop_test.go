package eval

import (
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

func TestAnIncompleteAnswerFails(t *testing.T) {
	for _, c := range []struct {
		stop   llm.Stop
		status journal.Status
		passes bool
	}{{llm.StopEnd, "", true}, {llm.StopLength, journal.Done, false}, {llm.StopRefusal, "", false}, {llm.StopRefusal, journal.Done, true}} {
		findings := (&Case{Expected: "4", Status: c.status}).check(&synth.Result{Status: journal.Done, Text: "4", Stop: c.stop})
		if allPassed(findings) != c.passes {
			t.Errorf("%+v: got %+v", c, findings)
		}
	}
}

package eval

import (
	"testing"

	"github.com/synth/synth"
)

// Test runs each case as a subtest, so that -run can pick among them. It fails on a
// failed case or a regression, and returns the report of those that ran.
func (s Suite) Test(t *testing.T, r synth.Runner) *Report {
	t.Helper()
	attempts, err := s.plan()
	if err != nil {
		t.Fatalf("%v\n%s", err, synth.AsError(err).Suggestion)
	}
	run := s.local(r)
	report, err := s.each(t.Context(), attempts, func(a attempt) (outcome *Outcome) {
		t.Run(a.name, func(t *testing.T) {
			if outcome = s.attempt(t.Context(), a, run); !outcome.Passed {
				t.Errorf("%s\ninput:  %s\nanswer: %s", outcome.Failure(), inputText(outcome.Input), outcome.Actual)
			}
		})
		return outcome
	})
	if err != nil {
		t.Error(err)
	}
	for _, regression := range report.Regressions {
		t.Error(regression)
	}
	return report
}

package eval

import (
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/trace"
)

// A Report is the outcome of a suite. Saved as JSON, it is a baseline.
type Report struct {
	Name string `json:"name"`
	ID   string `json:"id"`
	// Score is the mean of the cases' scores.
	Score   float64       `json:"score"`
	Passed  int           `json:"passed"`
	Failed  int           `json:"failed"`
	Started time.Time     `json:"started"`
	Took    time.Duration `json:"took_ns"`
	// Totals sums the runs, the judge's too.
	Totals      trace.Totals `json:"totals"`
	Regressions []Regression `json:"regressions,omitempty"`
	Cases       []*Outcome   `json:"cases"`
}

// An Outcome is one repetition of one case.
type Outcome struct {
	Name     string `json:"name,omitempty"`
	Repeat   int    `json:"repeat,omitempty"`
	Input    any    `json:"input"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	Passed   bool   `json:"passed"`
	// Score is 0 if an exact check failed, and otherwise the mean of any grades, or 1.
	// A scenario's is its lowest turn's.
	Score   float64           `json:"score"`
	Checks  []synth.Finding   `json:"checks"`
	Meta    map[string]string `json:"meta,omitempty"`
	Result  *synth.Result     `json:"result,omitempty"`
	Judge   *synth.Result     `json:"judge,omitempty"`
	Lineage *trace.Lineage    `json:"lineage,omitempty"`
	Turns   []*Outcome        `json:"turns,omitempty"`
}

// Failure says which checks failed, a line each.
func (o *Outcome) Failure() string {
	var lines []string
	for _, check := range o.Checks {
		if !check.Passed {
			lines = append(lines, display.Finding(check))
		}
	}
	return strings.Join(lines, "\n")
}

// Totals sums the runs behind the outcome.
func (o *Outcome) Totals() trace.Totals { return trace.Sum(o.runs(nil)...) }

func (o *Outcome) runs(all []*synth.Result) []*synth.Result {
	for _, res := range []*synth.Result{o.Result, o.Judge} {
		if res != nil {
			all = append(all, res)
		}
	}
	for _, turn := range o.Turns {
		all = turn.runs(all)
	}
	return all
}

func (r *Report) sum() {
	var runs []*synth.Result
	for _, o := range r.Cases {
		runs, r.Score = o.runs(runs), r.Score+o.Score
		if o.Passed {
			r.Passed++
		}
	}
	r.Score /= float64(max(1, len(r.Cases)))
	r.Failed, r.Totals, r.Took = len(r.Cases)-r.Passed, trace.Sum(runs...), time.Since(r.Started)
}

// LoadReport reads a report that [Report.Save] wrote as JSON, for example to use as [Suite.Baseline].
func LoadReport(path string) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.Config, "eval", "Save a report as JSON first.", "%v", err)
	}
	defer file.Close()
	report := new(Report)
	if err := json.NewDecoder(utf8text.Reader(file)).Decode(report); err != nil || report.ID == "" || len(report.Cases) == 0 {
		return nil, fault.New(fault.Config, "eval", "Give a report that was saved as JSON.", "%s is not an eval's report", path)
	}
	return report, nil
}

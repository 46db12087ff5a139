package eval

import (
	"encoding/json"
	"fmt"

	"github.com/synth/synth/internal/codec/strictjson"
)

// A Regression is a case that does worse than in a baseline.
type Regression struct {
	Name string `json:"name"`
	// Measure is "pass rate" or "score", over the case's repetitions.
	Measure string  `json:"measure"`
	Was     float64 `json:"was"`
	Now     float64 `json:"now"`
}

// String describes the regression in one line.
func (r Regression) String() string {
	return fmt.Sprintf("regression in %q: its %s fell from %.2f to %.2f", r.Name, r.Measure, r.Was, r.Now)
}

// compare returns the cases that pass less often than in the baseline, or whose score has
// fallen by more than 0.1. A case is matched by the name that its author gave it, and
// otherwise by its whole input, since the name that is made for it has only the beginning.
func (r *Report) compare(baseline *Report, attempts []attempt) []Regression {
	const tolerance = 0.1 + 1e-9
	byName, byInput := map[string]*standing{}, map[string]*standing{}
	for _, was := range baseline.standings() {
		byName[was.name], byInput[was.input] = was, was
	}
	named := map[string]bool{}
	for _, a := range attempts {
		named[a.name] = a.Name != ""
	}
	var found []Regression
	for _, now := range r.standings() {
		was := byInput[now.input]
		if named[now.name] && byName[now.name] != nil {
			was = byName[now.name]
		}
		switch {
		case was == nil:
		case now.passes/now.runs < was.passes/was.runs:
			found = append(found, Regression{now.name, "pass rate", was.passes / was.runs, now.passes / now.runs})
		case now.score/now.runs < was.score/was.runs-tolerance:
			found = append(found, Regression{now.name, "score", was.score / was.runs, now.score / now.runs})
		}
	}
	return found
}

// A standing sums the repetitions of one case.
type standing struct {
	name string
	// input is the case's first input, with a number that tells apart the cases that share it.
	input               string
	runs, passes, score float64
}

func (r *Report) standings() []*standing {
	var all []*standing
	byName, sharing := map[string]*standing{}, map[string]int{}
	for _, o := range r.Cases {
		s := byName[o.Name]
		if s == nil {
			input := o.firstInput()
			sharing[input]++
			s = &standing{name: o.Name, input: fmt.Sprint(sharing[input], " ", input)}
			byName[o.Name] = s
			all = append(all, s)
		}
		s.runs++
		s.score += o.Score
		if o.Passed {
			s.passes++
		}
	}
	return all
}

// firstInput returns the input as JSON, in a form that is the same after the report is saved and loaded.
func (o *Outcome) firstInput() string {
	if len(o.Turns) > 0 {
		o = o.Turns[0]
	}
	var decoded any
	data, _ := strictjson.Marshal(o.Input) // the run has reported what cannot be encoded
	_ = json.Unmarshal(data, &decoded)
	return string(strictjson.Must(decoded))
}

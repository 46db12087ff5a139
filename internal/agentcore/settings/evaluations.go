package settings

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/yamlkeys"
)

// Evaluations is eval_config.json.
type Evaluations struct {
	yamlkeys.At `json:"-"`
	Evaluators  []string `key:"evaluators" json:"evaluators"`
	// SamplingRate is the share of sessions that are scored online. 0 turns that off.
	SamplingRate float64 `key:"sampling_rate" json:"sampling_rate"`
}

// UsualEvaluators are those of a project that names none.
func UsualEvaluators() []string {
	return []string{"Builtin.Helpfulness", "Builtin.Correctness", "Builtin.GoalSuccessRate"}
}

// EvaluatorID gives a built-in evaluator's bare name its prefix. A custom one's id has a hyphen.
func EvaluatorID(name string) string {
	if name = strings.TrimSpace(name); strings.ContainsAny(name, ".-") {
		return name
	}
	usual := UsualEvaluators()
	if i := slices.IndexFunc(usual, func(id string) bool { return yamlkeys.Fold(id[len("Builtin."):]) == yamlkeys.Fold(name) }); i >= 0 {
		return usual[i]
	}
	return "Builtin." + name
}

// LoadEvaluations reads a folder's eval_config.json. Without one nothing is scored online.
func LoadEvaluations(dir string) (*Evaluations, error) {
	const mostEvaluators, leastRate = 25, 0.0001
	e := &Evaluations{SamplingRate: 1}
	text, err := read(dir, EvalFile)
	if err == nil {
		err = yamlkeys.Decode([]byte(text), e)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.SamplingRate, err = 0, nil
	case err != nil:
	case e.SamplingRate != 0 && !(leastRate <= e.SamplingRate && e.SamplingRate <= 1):
		err = errorAt(e.At, "sampling_rate", "Write 1.0 for every run, 0.1 for a tenth, or 0 for none.", "sampling_rate is a share between %g and 1", leastRate)
	case len(e.Evaluators) > mostEvaluators:
		err = errorAt(e.At, "evaluators", "Leave some out.", "AWS takes at most %d evaluators", mostEvaluators)
	}
	if err != nil {
		return nil, inFile(EvalFile, err)
	}
	if len(e.Evaluators) == 0 {
		e.Evaluators = UsualEvaluators()
	}
	for i, name := range e.Evaluators {
		e.Evaluators[i] = EvaluatorID(name)
	}
	return e, nil
}

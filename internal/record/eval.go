package record

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file says which runs belong to an eval. Only its eval may answer such a run, so that
// a test never leaves behind an approval that a person could give.

// EvalLabel is on every run of an eval, with the eval's id. Separate runs that it starts
// inherit the label. An end user cannot set it, since its name begins with "synth.".
const EvalLabel = "synth.eval"

// SuiteLabel tells apart evals that have the same id and different names.
const SuiteLabel = "synth.suite"

// CaseLabel has the id of one repetition of one case. The ids of all its runs and threads begin with that id.
const CaseLabel = "synth.case"

// EvalLabels are all of the labels that make a run an eval's.
var EvalLabels = []string{"eval", EvalLabel, SuiteLabel, CaseLabel}

// EvalSigner begins the name in an answer's By if an eval gave the answer.
const EvalSigner = "eval, "

// formerEvalID matches the id of an eval's run in format 1, which has only the label "eval".
var formerEvalID = regexp.MustCompile(`^eval-(.+)-[0-9a-f]{12}-\d+(-\d+)?(-judge-[0-9a-f]{8})?$`)

// EvalOf returns the id of the eval that a run belongs to, or "" for an ordinary run.
func EvalOf(runID string, labels map[string]string) string {
	if id := labels[EvalLabel]; id != "" {
		return id
	}
	if id := labels["eval"]; id != "" {
		if match := formerEvalID.FindStringSubmatch(runID); match != nil && match[1] == id {
			return id
		}
	}
	return ""
}

// SignedByEval reports whether the By of an answer names an eval.
func SignedByEval(by string) bool { return strings.HasPrefix(by, EvalSigner) }

// IDInCase returns the id of the run or thread that code means by id, in a run with these labels.
// Each case of an eval has ids of its own, so it can neither take nor reach a real run's.
// An id that is already the case's stays as it is.
func IDInCase(labels map[string]string, id string) string {
	owner := labels[CaseLabel]
	if owner == "" || id == "" {
		return id
	}
	if rest, ok := strings.CutPrefix(id, owner); ok && (rest == "" || rest[0] == '-' || rest[0] == '.') {
		return id
	}
	if len(id) <= MaxIDBytes && len(owner)+1+len(id) > MaxIDBytes {
		return fmt.Sprintf("%s.%.8x", owner, sha256.Sum256([]byte(id)))
	}
	return owner + "." + id
}

// SeparateNote begins the names of the notes in which a case's run has a [Separate].
const SeparateNote = "synth.separate/"

// A Separate tells an eval of a separate run that a case has started. It is a note on the
// case's run, so that the eval learns of it wherever the runs are kept.
type Separate struct {
	RunID string `json:"run_id"`
	// Pending has the run's approvals and questions, with the ids by which the case's run takes their answers.
	Pending []json.RawMessage `json:"pending,omitempty"`
	// AnsweredBy has the By of each answer that the run has had.
	AnsweredBy []string `json:"answered_by,omitempty"`
}

// SeparatesIn returns the separate runs that a run's notes tell of, in a fixed order.
func SeparatesIn(notes map[string]json.RawMessage) (all []Separate) {
	for _, name := range slices.Sorted(maps.Keys(notes)) {
		var separate Separate
		if strings.HasPrefix(name, SeparateNote) && json.Unmarshal(notes[name], &separate) == nil {
			all = append(all, separate)
		}
	}
	return all
}

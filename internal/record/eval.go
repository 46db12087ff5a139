package record

import (
	"regexp"
	"strings"
)

// This file says which runs belong to an eval. Only its eval may answer such a run, so that
// a test never leaves behind an approval that a person could give.

// EvalLabel is on every run of an eval, with the eval's id. Separate runs that it starts
// inherit the label. An end user cannot set it, since its name begins with "synth.".
const EvalLabel = "synth.eval"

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

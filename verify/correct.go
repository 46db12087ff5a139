package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

// An Attempt is one version of an answer.
type Attempt struct {
	// Method is "original", "repair", "regenerate" or "reprompt".
	Method  string   `json:"method"`
	Output  string   `json:"output"`
	Verdict *Verdict `json:"verdict,omitempty"`
	// Error says why no answer came of the attempt.
	Error string `json:"error,omitempty"`
}

const onlyTheAnswer = " The message is JSON that holds the material. Reply with the answer alone, and do not mention this correction."

// cascade goes from the smallest change to the largest. The last method repeats.
var cascade = []struct{ method, instructions string }{
	{"repair", "Repair the answer with the smallest change that removes its problems, and keep every other word."},
	{"regenerate", "Answer the task using only what the sources state, with their own numbers and names. Say so where they are silent."},
	{"reprompt", "Earlier answers to the task were rejected for the problems listed. Answer it afresh, from the sources, and avoid each of them."},
}

// A corrector is how one answer may be rewritten.
type corrector struct {
	model llm.Model
	// schema, if set, holds the model to the form that the caller expects.
	schema json.RawMessage
	// fits, if set, has the last word on that form.
	fits func(string) error
}

// settle verifies an answer inline, and returns the best version of it with its verdict.
func (v *Verifier) settle(ctx context.Context, c Case, fix corrector) (string, *Verdict) {
	ctx, cancel := context.WithTimeout(ctx, v.timeout())
	defer cancel()
	start := time.Now()
	original := Attempt{Method: "original", Output: c.Output, Verdict: v.score(ctx, c)}
	best, faults := original, v.faults(original.Verdict)
	var attempts []Attempt
	for n := 0; v.Correct && len(faults) > 0 && n < cmp.Or(v.MaxAttempts, len(cascade)) && ctx.Err() == nil; n++ {
		attempt := v.attempt(withStepName(ctx, "attempt-"+strconv.Itoa(n+1)), n, c, fix, faults)
		attempts = append(attempts, attempt)
		if attempt.Verdict == nil {
			continue
		}
		if improves(attempt.Verdict, best.Verdict) {
			best = attempt
		}
		if best.Verdict.Action == Pass {
			break
		}
		for _, fault := range v.faults(attempt.Verdict) {
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	verdict := *best.Verdict
	verdict.Corrected, verdict.Latency = best.Verdict != original.Verdict, time.Since(start)
	if v.Transparent && len(attempts) > 0 {
		verdict.Original, verdict.Attempts = &original, attempts
	}
	return best.Output, &verdict
}

// faults lists what a new answer could mend. A loop of tool calls is past mending.
func (v *Verifier) faults(verdict *Verdict) []string {
	var faults []string
	for _, f := range verdict.Findings {
		if !f.scored() || f.Score >= v.Thresholds.withDefaults().Pass || f.Check == "loops" {
			continue
		}
		for _, problem := range f.Problems {
			faults = append(faults, f.Check+": "+problem)
		}
		if len(f.Problems) == 0 {
			faults = append(faults, "the check "+f.Check+" failed")
		}
	}
	return faults
}

func improves(next, best *Verdict) bool {
	return !next.Unverified && *next.Confidence > *best.Confidence
}

func (v *Verifier) attempt(ctx context.Context, n int, c Case, fix corrector, faults []string) Attempt {
	stage := cascade[min(n, len(cascade)-1)]
	e := exhibit{Task: c.Input, Sources: c.evidence(), Earlier: v.window(c.History)}
	instructions := stage.instructions + onlyTheAnswer
	switch stage.method {
	case "repair":
		e.Answer, e.Problems = c.Output, faults
	case "reprompt":
		e.Problems = faults
	}
	if c.Instructions != "" {
		instructions = c.Instructions + "\n\n" + instructions
	}
	// It has no tools, so a correction repeats no effect.
	writer := &synth.Agent{Name: stage.method, Model: fix.model, Instructions: instructions, OutputSchema: fix.schema, Limits: synth.Limits{MaxRetries: 1}}
	res, err := bounded(ctx, func() (*synth.Result, error) { return writer.Run(ctx, e, placeOf(ctx)) })
	switch {
	case err != nil:
	case res.Stop != llm.StopEnd || isBlank(res.Text):
		err = errors.New("the model gave no whole answer")
	case fix.fits != nil:
		err = fix.fits(res.Text)
	}
	if err != nil {
		return Attempt{Method: stage.method, Error: err.Error()}
	}
	c.Output = res.Text
	return Attempt{Method: stage.method, Output: c.Output, Verdict: v.score(ctx, c)}
}

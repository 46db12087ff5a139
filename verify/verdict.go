package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
)

// An Action is what becomes of an answer.
type Action string

// The actions. An answer that is verified in the background has been delivered, so it is never blocked.
const (
	Pass  Action = "pass"
	Flag  Action = "flag"
	Block Action = "block"
)

// Thresholds turn a confidence into an action. A zero field takes its default, which is
// adjusted if necessary to keep the three in order. If Block is negative, no answer is
// blocked.
type Thresholds struct {
	Pass  float64 // pass from 0.8
	Flag  float64 // flag from 0.5; below it a flag is severe
	Block float64 // block below 0.3
}

func (t Thresholds) withDefaults() Thresholds {
	t.Pass = cmp.Or(t.Pass, max(0.8, t.Flag, t.Block))
	t.Flag = cmp.Or(t.Flag, min(max(0.5, t.Block), t.Pass))
	t.Block = cmp.Or(t.Block, min(0.3, t.Flag))
	return t
}

func (t Thresholds) inOrder() bool { return t.Block <= t.Flag && t.Flag <= t.Pass && t.Pass <= 1 }

// A Finding is the result of one check.
type Finding struct {
	Check string `json:"check"`
	// Score runs from 0, certainly bad, to 1. It means nothing if Skipped or Error is set.
	Score float64 `json:"score"`
	// Problems name what is wrong, such as each unsupported claim.
	Problems []string `json:"problems,omitempty"`
	// Claims says how the support check decided each claim, up to 200 with the faulted ones first.
	Claims []Claim `json:"claims,omitempty"`
	// Skipped says why the check had nothing to go on.
	Skipped string `json:"skipped,omitempty"`
	// Error says why the check itself failed.
	Error string `json:"error,omitempty"`
}

func (f Finding) scored() bool { return f.Skipped == "" && f.Error == "" }

// MarshalJSON gives a check without a score the score null.
func (f Finding) MarshalJSON() ([]byte, error) {
	type fields Finding
	shown := struct {
		fields
		Score *float64 `json:"score"`
	}{fields: fields(f)}
	if f.scored() {
		shown.Score = &f.Score
	}
	return json.Marshal(shown)
}

// A Verdict is the decision on one answer. A block's error holds it: use errors.As.
type Verdict struct {
	// Confidence is the lowest score of any check, so no failure is averaged away.
	// It is nil if no check gave a score.
	Confidence *float64 `json:"confidence"`
	Action     Action   `json:"action"`
	Severe     bool     `json:"severe,omitempty"`
	// Delivered is set if the answer had gone out before it was verified. What would have been a block is then a severe flag.
	Delivered bool `json:"delivered,omitempty"`
	// Unverified is set if a check failed or timed out, or all were skipped. Such an answer never passes.
	Unverified bool      `json:"unverified,omitempty"`
	Findings   []Finding `json:"findings"`

	// Corrected is set if the verdict is on a correction. Original and Attempts
	// are set only by a transparent verifier.
	Corrected bool      `json:"corrected,omitempty"`
	Original  *Attempt  `json:"original,omitempty"`
	Attempts  []Attempt `json:"attempts,omitempty"`

	// Latency is how long verifying took.
	Latency time.Duration `json:"latency_ns"`
}

func (v *Verifier) decide(findings []Finding) *Verdict {
	verdict := &Verdict{Action: Pass, Findings: findings}
	for i, f := range findings {
		switch {
		case !f.scored():
		case f.Score >= 0 && f.Score <= 1:
			if verdict.Confidence == nil || f.Score < *verdict.Confidence {
				verdict.Confidence = new(f.Score)
			}
		default:
			findings[i] = Finding{Check: f.Check, Error: fmt.Sprintf("its score, %v, is not between 0 and 1", f.Score)}
		}
	}
	if t := v.Thresholds.withDefaults(); verdict.Confidence != nil {
		switch confidence := *verdict.Confidence; {
		case confidence < t.Block:
			verdict.Action = Block
		case confidence < t.Pass:
			verdict.Action, verdict.Severe = Flag, confidence < t.Flag
		}
	}
	verdict.Unverified = verdict.Confidence == nil || slices.ContainsFunc(findings, func(f Finding) bool { return f.Error != "" })
	if verdict.Unverified && v.BlockUnverified {
		verdict.Action, verdict.Severe = Block, false
	} else if verdict.Unverified && verdict.Action == Pass {
		verdict.Action = Flag
	}
	return verdict
}

// afterDelivery makes the verdict one on an answer that nothing can hold back any more.
func (v *Verdict) afterDelivery() {
	v.Delivered = true
	if v.Action == Block {
		v.Action, v.Severe = Flag, true
	}
}

// withoutSoundText returns a copy of the verdict that quotes only the claims which it faults.
func (v *Verdict) withoutSoundText() *Verdict {
	bare := *v
	bare.Findings = slices.Clone(v.Findings)
	for i, f := range bare.Findings {
		bare.Findings[i].Claims = slices.Clone(f.Claims)
		for j, claim := range f.Claims {
			if claim.Reason == "" {
				bare.Findings[i].Claims[j].Text = ""
			}
		}
	}
	return &bare
}

// Error sums the verdict up, without any text of the answer.
func (v *Verdict) Error() string {
	var notes []string
	if v.Unverified {
		notes = append(notes, "unverified")
	}
	for _, f := range v.Findings {
		if f.Error != "" {
			notes = append(notes, f.Check+" could not be checked")
		} else if f.scored() && v.Confidence != nil && f.Score == *v.Confidence && f.Score < 1 {
			notes = append(notes, fmt.Sprintf("%s scored %.2f", f.Check, f.Score))
		}
	}
	summary := "verification " + map[Action]string{Pass: "passed", Flag: "flagged", Block: "blocked"}[v.Action] + " the answer"
	if v.Delivered {
		summary += ", which was delivered"
	}
	if len(notes) > 0 {
		summary += ": " + strings.Join(notes, ", ")
	}
	return summary
}

// err returns the error of a block, and nil for any other verdict.
func (v *Verdict) err() error {
	if v.Action != Block {
		return nil
	}
	return &synth.Error{
		Kind: synth.ErrGuard, Component: "verify", Message: v.Error(), Detail: v,
		Suggestion: "Read the verdict's findings. Give the answer better sources, or turn on correction.",
	}
}

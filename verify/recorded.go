package verify

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A settlement is the outcome of verifying an answer.
type settlement struct {
	// Output is the answer, corrected if need be. It is empty if the answer was blocked.
	Output  string   `json:"output,omitempty"`
	Verdict *Verdict `json:"verdict"`
}

// settleWrapped verifies and reports the answer of a wrapped function. Within a run that
// is a step: its model calls count in the run's cost, and a resume does not repeat them.
func (v *Verifier) settleWrapped(ctx context.Context, c Case, fix corrector) (settlement, error) {
	if synth.Info(ctx).RunID == "" {
		return v.settleAndReport(ctx, c, fix)
	}
	// The work is done in a guard, because only a guard's steps hide the text that it may block.
	self := modelOf(synth.Info(ctx).Agent)
	check := func(ctx context.Context, check *synth.Check) error {
		ctx = context.WithValue(ctx, selfKey{}, self)
		settled, err := v.settleAndReport(context.WithValue(ctx, stepKey{}, "verify"), c, fix)
		check.Text = string(strictjson.Must(settled))
		return err
	}
	step := synth.Func("verify", func(_ context.Context, text string) (string, error) { return text, nil })
	step.Guards = []synth.Guard{{Name: "verify", On: synth.OnInput, Check: check}}
	res, err := synth.Run(ctx, step, "", synth.WithName(synth.UniqueName(ctx, "verify-"+c.digest())))
	if err != nil {
		return settlement{}, err
	}
	var settled settlement
	err = json.Unmarshal([]byte(res.Text), &settled)
	return settled, err
}

func (v *Verifier) settleAndReport(ctx context.Context, c Case, fix corrector) (settlement, error) {
	output, verdict := v.settle(ctx, c, fix)
	if ctx.Err() != nil {
		return settlement{Verdict: verdict}, ctx.Err()
	}
	c.Output = output
	v.report(ctx, c, verdict)
	if verdict.Action == Block {
		output = ""
	}
	return settlement{Output: output, Verdict: verdict}, nil
}

// digest identifies what is verified. A wrapped function runs again on a resume, and
// the recorded verdict stands only if it gives the same answer from the same sources.
func (c Case) digest() string {
	c.Latency, c.RunID, c.Steps = 0, "", slices.Clone(c.Steps)
	for i := range c.Steps {
		c.Steps[i].Latency = 0
	}
	sum := sha256.Sum256(strictjson.Must(c))
	return hex.EncodeToString(sum[:6])
}

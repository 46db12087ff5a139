package verify

import "context"

// Settle is [Verifier.Verify] with correction, if the verifier has Correct and a Model.
// It returns the answer that the verdict is on.
func (v *Verifier) Settle(ctx context.Context, c Case) (string, *Verdict) {
	if !v.Correct || v.Model == nil || v.Validate() != nil {
		return c.Output, v.Verify(ctx, c)
	}
	return v.settle(ctx, c, corrector{model: v.Model, schema: c.Schema, fits: func(string) error { return nil }})
}

package verify_test

import (
	"testing"
	"time"

	"github.com/synth/synth/internal/test/testenv/realmodel"
	"github.com/synth/synth/verify"
)

// The model is too small to judge well, so this shows only that a real one gives a score.
func TestARealModelGivesAScore(t *testing.T) {
	judge := realmodel.Judge(t)
	v := &verify.Verifier{Checks: []verify.Check{verify.Support(judge)}, Timeout: 3 * time.Minute}
	got := v.Verify(t.Context(), verify.Case{Input: question, Output: "The bill is on the modest side.", Sources: []string{record}})
	if t.Log(got.Findings); got.Unverified {
		t.Fail()
	}
}

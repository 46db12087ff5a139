// The race build leaves this out, as it would compile every vendor's SDK a second time.

//go:build !race

package eval_test

import (
	"strings"
	"testing"

	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/test/testenv/realmodel"
	"github.com/synth/synth/journal"
)

// The model is too small to judge well, so this shows only that a real one gives a grade.
func TestARealModelGivesAGrade(t *testing.T) {
	judge := realmodel.Judge(t)
	agent, _ := echo()
	o := mustRun(t, eval.Suite{Judge: judge, Cases: []eval.Case{{Input: "Good morning!", Rubric: "The answer is a greeting."}}}, agent).Cases[0]
	grade := o.Checks[len(o.Checks)-1]
	if o.Judge == nil || o.Judge.Status != journal.Done || strings.Contains(grade.Message, "could not be scored") {
		t.Fatalf("the judge gave no grade: %+v", grade)
	}
	t.Log(o.Judge.Text)
}

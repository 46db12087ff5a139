package synthtest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

const day = 24 * time.Hour

var patient = synth.Func("patient", func(ctx context.Context, _ string) (string, error) {
	if err := synth.Sleep(ctx, "grace", 15*day); err != nil {
		return "", err
	}
	count, err := synth.Await[int](ctx, "count", 0)
	if err != nil {
		return "", err
	}
	name, err := synth.Ask[string](ctx, "name", "Who?", synth.Question{Default: "nobody", Deadline: day})
	return fmt.Sprint(name, " ", count), err
})

func TestSignalsAndAnswersComeAtChosenTimes(t *testing.T) {
	synthtest.SkipTime(t, patient, "go", func(t *testing.T, run *synthtest.Timeline) {
		run.Skip(14 * day)
		run.Signal("count", 3) // early, so it is kept
		if run.Result.Status != journal.Waiting || run.Elapsed() != 14*day {
			t.Fatalf("the run is %s after %v", run.Result.Status, run.Elapsed())
		}
		run.Skip(day + time.Hour)
		run.Answer(synth.Answer{ID: "name", Action: synth.Reply, Value: "Ada"})
		if run.Err != nil || run.Result.Text != "Ada 3" {
			t.Errorf("got %q, %v", run.Result.Text, run.Err)
		}
	})
}

func TestFinishPassesDeadlinesAndStopsWhereThereIsNone(t *testing.T) {
	synthtest.SkipTime(t, patient, "go", func(t *testing.T, run *synthtest.Timeline) {
		if _, err := run.Finish(); !errors.Is(err, synth.ErrPaused) || run.Elapsed() != 15*day {
			t.Fatalf("got %v after %v", err, run.Elapsed())
		}
		run.Signal("count", 1)
		if res, err := run.Finish(); err != nil || res.Text != "nobody 1" || run.Elapsed() != 16*day {
			t.Errorf("got %q, %v after %v", res.Text, err, run.Elapsed())
		}
	})
}

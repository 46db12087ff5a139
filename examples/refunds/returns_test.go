package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

// fakeDesk notes what it was asked, and on which day. Its refunds fail with the errors in turn.
type fakeDesk struct {
	opened   time.Time
	log      []string
	failures []error
}

func (d *fakeDesk) note(what string) error {
	d.log = append(d.log, fmt.Sprintf("%s@%d", what, time.Since(d.opened)/day))
	return nil
}

func (d *fakeDesk) buyLabel(context.Context, string, int, string) (string, error) {
	d.opened = time.Now()
	return "L1", d.note("label")
}

func (d *fakeDesk) voidLabel(_ context.Context, label string) error { return d.note("void-" + label) }
func (d *fakeDesk) remind(context.Context, string) error            { return d.note("remind") }

func (d *fakeDesk) refund(context.Context, string, int, string) (order, error) {
	if len(d.failures) == 0 {
		return order{}, d.note("refund")
	}
	err := d.failures[0]
	d.failures = d.failures[1:]
	return order{}, err
}

func arrives(after time.Duration) func(*synthtest.Timeline) {
	return func(run *synthtest.Timeline) {
		run.Skip(after)
		run.Signal(parcelSignal, parcel{ScannedBy: "s1"})
	}
}

func TestEachPathOfAReturn(t *testing.T) {
	down := errors.New("the bank is down")
	cancel := func(run *synthtest.Timeline) {
		run.Skip(day)
		run.Cancel()
	}
	for _, path := range []struct {
		name     string
		happens  func(*synthtest.Timeline)
		failures []error
		status   journal.Status
		log      string
	}{
		{"the parcel comes early", arrives(2 * day), nil, journal.Done, "label@0 refund@2"},
		{"it comes after the reminder", arrives(13 * day), nil, journal.Done, "label@0 remind@3 refund@13"},
		{"it never comes", func(*synthtest.Timeline) {}, nil, journal.Done, "label@0 remind@3 void-L1@14"},
		{"the refund works on its third try", arrives(day), []error{down, down}, journal.Done, "label@0 refund@1"},
		{"the refund keeps failing", arrives(day), []error{down, down, down, down, down, down}, journal.Undone, "label@0 void-L1@1"},
		{"the refund is refused", arrives(day), []error{errRefunded}, journal.Undone, "label@0 void-L1@1"},
		{"the return is cancelled", cancel, nil, journal.Undone, "label@0 void-L1@1"},
	} {
		t.Run(path.name, func(t *testing.T) {
			desk := &fakeDesk{failures: path.failures}
			synthtest.SkipTime(t, newReturns(desk), orderArgs{1}, func(t *testing.T, run *synthtest.Timeline) {
				path.happens(run)
				res, err := run.Finish()
				if res.Status != path.status {
					t.Errorf("the run is %s: %v", res.Status, err)
				}
				run.Resume() // it must not pay once the label is void
				if got := strings.Join(desk.log, " "); got != path.log {
					t.Errorf("the shop did %q, want %q", got, path.log)
				}
			})
		})
	}
}

// A worldDesk reports what it does to a crash test. Like the real one, it sets a label's flags by its key.
type worldDesk struct {
	*synthtest.World
	refusal error
}

func (d worldDesk) buyLabel(ctx context.Context, _ string, _ int, key string) (string, error) {
	return "L1", d.DoOnce(ctx, key, "buy a label")
}

func (d worldDesk) voidLabel(ctx context.Context, label string) error {
	return d.DoOnce(ctx, "void "+label, "void the label")
}
func (d worldDesk) remind(ctx context.Context, label string) error {
	return d.DoOnce(ctx, "remind "+label, "remind")
}

func (d worldDesk) refund(ctx context.Context, _ string, _ int, key string) (order, error) {
	if d.refusal != nil {
		return order{}, d.refusal
	}
	return order{}, d.DoOnce(ctx, key, "refund")
}

func TestAReturnSurvivesACrashAtAnyMoment(t *testing.T) {
	returns := func(refusal error) func(*synthtest.World) synth.Runner {
		return func(w *synthtest.World) synth.Runner { return newReturns(worldDesk{w, refusal}) }
	}
	scanned := []synth.Signal{{Name: parcelSignal, Value: parcel{ScannedBy: "s1"}}}
	t.Run("refunded", synthtest.Crash{Runner: returns(nil), Input: orderArgs{1}, Signals: scanned}.Test)
	t.Run("refused", synthtest.Crash{Runner: returns(errRefunded), Input: orderArgs{1}, Signals: scanned}.Test)
	t.Run("never sent", synthtest.Crash{Runner: returns(nil), Input: orderArgs{1}}.Test)
}

// Package schedule reckons the ticks of schedules, and keeps in a store which have been run.
package schedule

import (
	"context"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // a container often has no time zones

	cron "github.com/netresearch/go-cron"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// A Timing is the series of a schedule's ticks.
type Timing struct {
	// id differs between timings whose ticks may differ.
	id    string
	every time.Duration
	// cron is evaluated on wall-clock readings, which are written as times in UTC.
	cron *cron.SpecSchedule
	zone *time.Location
}

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	// With both a day of the month and a weekday, either is enough, as in crontab.
	parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.Descriptor)
	// spelling turns what people type into what the parser reads.
	spelling = strings.NewReplacer("–", "-", "monday", "mon", "tuesday", "tue", "wednesday", "wed", "thursday", "thu", "friday", "fri", "saturday", "sat", "sunday", "sun")
)

// Check reports the first of a runner's schedules that cannot be used, also for its input or labels.
func Check(runner synth.Runner) error {
	spec, named := runner.Describe(), map[string]bool{}
	for _, s := range spec.Schedules {
		if _, err := Parse(s); err != nil {
			return err
		}
		if named[s.Name] {
			return fault.New(fault.Config, "schedule", "Give one of them another name.", "two schedules are named %q", s.Name)
		}
		named[s.Name] = true
		k, now := Keeper{Agent: spec.Name, Schedule: s}, time.Now()
		_, err := synth.Enqueue(context.Background(), runner, s.Input,
			synth.WithStore(journal.NewMemory()), synth.WithRunID(k.RunID(now)), synth.WithLabels(k.Labels(now)))
		if err != nil {
			return fault.New(fault.Config, "schedule", synth.AsError(err).Suggestion, "the schedule %q cannot start a run: %w", s.Name, err)
		}
	}
	return nil
}

// Parse returns a schedule's timing.
func Parse(s synth.Schedule) (*Timing, error) {
	refuse := func(cure, format string, args ...any) (*Timing, error) {
		return nil, fault.New(fault.Config, "schedule", cure, "the schedule %.70q "+format, append([]any{s.Name}, args...)...)
	}
	text, isText := s.Input.(string)
	switch {
	case !validName.MatchString(s.Name):
		return refuse("Use 1 to 64 letters, digits, '-' and '_'.", "needs another name")
	case s.Input == nil || isText && strings.TrimSpace(text) == "":
		return refuse("Say what each run is to do.", "has no input")
	case (s.Cron == "") == (s.Every == 0):
		return refuse(`Give one, such as cron: "0 7 * * *" or every: 10m.`, "needs either cron or every")
	case s.Every < 0 || s.Every%time.Second != 0:
		return refuse("Give whole seconds, such as 30s or 10m.", "has an interval of %s", s.Every)
	case s.Every > 0 && s.Timezone != "":
		return refuse("Remove the time zone, or use cron.", "has an interval, which follows no time zone")
	case strings.Contains(s.Cron, "="):
		return refuse("Give it as timezone.", "has a time zone within its cron line")
	case s.Every > 0:
		return &Timing{id: s.Every.String(), every: s.Every}, nil
	}
	if strings.EqualFold(s.Timezone, "UTC") {
		s.Timezone = "UTC"
	}
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil || zone == time.Local { // servers could disagree about the local zone
		return refuse("Name one such as Europe/Oslo or UTC, in that letter case.", "has the unknown time zone %.70q", s.Timezone)
	}
	parsed, err := parser.Parse(spelling.Replace(strings.ToLower(strings.TrimSpace(s.Cron))))
	if err != nil {
		return refuse(`Give minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-7), such as "0 7 * * MON-FRI".`,
			"has a bad cron line, %.70q", s.Cron)
	}
	fields, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return refuse("Use every for an interval.", "has a cron line that names no times")
	}
	inUTC := *fields
	inUTC.Location = time.UTC
	t := &Timing{id: s.Cron + " " + zone.String(), cron: &inUTC, zone: zone}
	if t.Next(time.Now()).IsZero() {
		return refuse("Check its day and month.", "never comes due")
	}
	return t, nil
}

// Next returns the first tick after a moment, or zero if there is none.
//
// A time of day that the clocks skip ticks when they jump. One that they repeat ticks
// the first time, unless the schedule ticks in every hour.
func (t *Timing) Next(after time.Time) time.Time {
	if t.every > 0 {
		return after.Truncate(t.every).Add(t.every).UTC()
	}
	for from := after; ; {
		_, offset := from.In(t.zone).Zone()
		shift := time.Duration(offset) * time.Second
		began, ends := from.In(t.zone).ZoneBounds()
		reading := after.UTC().Add(shift)
		if !began.IsZero() {
			reading = later(reading, t.lastReadingBefore(began, shift))
		}
		next := t.cron.Next(reading)
		if next.IsZero() {
			return next
		}
		if tick := next.Add(-shift); ends.IsZero() || tick.Before(ends) {
			return tick
		}
		from = ends
		_, newOffset := ends.In(t.zone).Zone()
		if next.Before(ends.UTC().Add(time.Duration(newOffset) * time.Second)) {
			return ends.UTC() // the clocks skip that reading
		}
	}
}

// lastReadingBefore returns the latest wall-clock reading that is used up when the clocks
// change, at a moment, to be shift ahead of UTC.
func (t *Timing) lastReadingBefore(change time.Time, shift time.Duration) time.Time {
	last := change.Add(-time.Second)
	const everyHour = 1<<24 - 1
	if t.cron.Hour&everyHour == everyHour {
		return last.UTC().Add(shift)
	}
	_, before := last.In(t.zone).Zone()
	return last.UTC().Add(max(shift, time.Duration(before)*time.Second))
}

// Latest returns the last tick that is after one moment and not after another, or zero.
func (t *Timing) Latest(after, until time.Time) (tick time.Time) {
	// Looking back over growing spans keeps the cost low after a long downtime.
	for span := time.Minute; ; span *= 4 {
		from := later(after, until.Add(-span))
		for next := t.Next(from); !next.IsZero() && !next.After(until); next = t.Next(next) {
			tick = next
		}
		if !tick.IsZero() || from.Equal(after) {
			return tick
		}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

package schedule

import (
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
)

func moment(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

// In Oslo the clocks jump from 02:00 to 03:00 at 01:00 UTC on 28 March 2027, and from
// 03:00 back to 02:00 at 01:00 UTC on 31 October. All times below are in UTC.
func TestTicks(t *testing.T) {
	for _, c := range []struct{ name, cron, zone, from, want string }{
		{"a time of day follows the zone", "0 7 * * *", "Europe/Oslo", "2027-03-27 00:00", "03-27 06:00, 03-28 05:00, 03-29 05:00"},
		{"a skipped time ticks at the jump", "30 2 * * *", "Europe/Oslo", "2027-03-27 00:00", "03-27 01:30, 03-28 01:00, 03-29 00:30"},
		{"several skipped times tick once", "0,30 2,3 * * *", "Europe/Oslo", "2027-03-28 00:00", "03-28 01:00, 03-28 01:30, 03-29 00:00"},
		{"a repeated time ticks once", "30 2 * * *", "Europe/Oslo", "2027-10-30 12:00", "10-31 00:30, 11-01 01:30"},
		{"not from within the repeat either", "30 2 * * *", "Europe/Oslo", "2027-10-31 01:10", "11-01 01:30"},
		{"an hourly line goes on through the repeat", "*/30 * * * *", "Europe/Oslo", "2027-10-31 00:00", "10-31 00:30, 10-31 01:00, 10-31 01:30, 10-31 02:00"},
		{"and through the jump", "15 * * * *", "Europe/Oslo", "2027-03-28 01:00", "03-28 01:15, 03-28 02:15"},
		{"several changes before the tick", "0 0 29 2 *", "Europe/Oslo", "2027-01-01 00:00", "02-28 23:00"},
		{"a day or a weekday", "0 0 13 * Fri", "", "2027-01-07 00:00", "01-08 00:00, 01-13 00:00, 01-15 00:00"},
		{"Sunday as 7", " 0  0 * * 7 ", "", "2027-01-01 00:00", "01-03 00:00"},
		{"as people type it", "0 7 * * Monday–Tuesday", "utc", "2027-01-01 00:00", "01-04 07:00, 01-05 07:00, 01-11 07:00"},
		{"a word", "@Daily", "Asia/Kolkata", "2027-01-01 00:00", "01-01 18:30"},
	} {
		timing, err := Parse(synth.Schedule{Name: "s", Cron: c.cron, Timezone: c.zone, Input: "go"})
		if err != nil {
			t.Fatal(c.name, err)
		}
		var got []string
		for at := moment(t, c.from); len(got) <= strings.Count(c.want, ","); {
			at = timing.Next(at)
			got = append(got, at.Format("01-02 15:04"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestOnlyTheLatestMissedTickCounts(t *testing.T) {
	timing, err := Parse(synth.Schedule{Name: "s", Every: 10 * time.Minute, Input: "go"})
	if err != nil {
		t.Fatal(err)
	}
	now := moment(t, "2027-06-01 12:34")
	if got := timing.Latest(moment(t, "2020-01-01 00:00"), now); !got.Equal(moment(t, "2027-06-01 12:30")) {
		t.Errorf("the latest tick is %v", got)
	}
	if got := timing.Latest(moment(t, "2027-06-01 12:30"), now); !got.IsZero() {
		t.Errorf("a tick that was dealt with came again: %v", got)
	}
}

func TestBadSchedulesAreRefused(t *testing.T) {
	for want, s := range map[string]synth.Schedule{
		"another name":       {Name: "a.b", Every: time.Hour, Input: "go"},
		"no input":           {Name: "s", Every: time.Hour, Input: " "},
		"either cron":        {Name: "s", Every: time.Hour, Cron: "@daily", Input: "go"},
		"an interval of":     {Name: "s", Every: time.Millisecond, Input: "go"},
		"no time zone":       {Name: "s", Every: time.Hour, Timezone: "UTC", Input: "go"},
		"unknown time zone":  {Name: "s", Cron: "@daily", Timezone: "Local", Input: "go"},
		"bad cron line":      {Name: "s", Cron: "0 0 7 * * *", Input: "go"},
		"names no times":     {Name: "s", Cron: "@every 1h", Input: "go"},
		"never comes due":    {Name: "s", Cron: "0 0 31 2 *", Input: "go"},
		"cannot start a run": {Name: "s", Cron: "@daily", Input: 7},
		"within its cron":    {Name: "s", Cron: "CRON_TZ=Europe/Oslo 0 7 * * *", Input: "go"},
	} {
		agent := &synth.Agent{InputSchema: []byte(`{"type": "string"}`), Schedules: []synth.Schedule{s}}
		if err := Check(agent); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %q", s, err, want)
		}
	}
}

// Package timespan reads the two ends of a stretch of time, as a command's flags and a route's parameters give them.
package timespan

import (
	"strings"
	"time"

	"github.com/synth/synth/fault"
)

// Parse returns the first moment of a stretch of time, and the moment after its last. Each
// end is empty, a moment in RFC 3339, or a day or a month in UTC, which is included whole.
func Parse(from, to string) (first, after time.Time, err error) {
	if first, _, err = parse(from); err == nil {
		_, after, err = parse(to)
	}
	return first, after, err
}

func parse(text string) (first, after time.Time, _ error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return first, after, nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	if month, err := time.Parse("2006-01", text); err == nil {
		return month, month.AddDate(0, 1, 0), nil
	}
	// A URL's query turns an unescaped plus into a space.
	moment, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+"))
	if err != nil {
		return first, after, fault.New(fault.Config, "time", "Write it as 2026-03, 2026-03-01 or 2026-03-01T09:30:00Z.", "%.40q is not a month, a day or a moment", text)
	}
	return moment, moment, nil
}

// Package display words a run's figures, and makes text safe, for people to read.
package display

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/synth/synth"
)

// Safe returns text without what could drive a terminal or reorder a line.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case r < 0x20:
			return 0x2400 + r // its picture, such as ␛
		case unicode.IsControl(r) || 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069:
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Totals says in one line what a run used.
func Totals(res *synth.Result) string {
	if res.Model == "direct" {
		return "no model took part · " + Took(res.Latency)
	}
	tokens := fmt.Sprintf("%d tokens", res.Usage.Total())
	if res.Usage.Unknown {
		tokens = "at least " + tokens
	}
	return strings.TrimPrefix(strings.Join([]string{res.Model, tokens, Dollars(res.Cost), Took(res.Latency)}, " · "), " · ")
}

// Dollars shows a cost, which may be unknown.
func Dollars(cost *float64) string {
	if cost == nil {
		return "cost unknown"
	}
	return fmt.Sprintf("$%.4f", *cost)
}

// Took shows a length of time as closely as a person cares about.
func Took(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%dms", d.Milliseconds())
	}
	return d.Round(100 * time.Millisecond).String()
}

// Finding says in one line how a check came out.
func Finding(f synth.Finding) string {
	line := map[bool]string{true: "✓ ", false: "✗ "}[f.Passed] + f.Name
	if f.Score != nil {
		line += fmt.Sprintf(" %.2f", *f.Score)
	}
	return strings.TrimSuffix(line+": "+f.Message, ": ")
}

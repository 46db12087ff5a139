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

// Plain returns text for a pipe, which may end at a terminal. It changes only control
// characters, as [Safe] does, and keeps the carriage returns that end lines.
func Plain(text string) string {
	lines := strings.Split(text, "\r\n")
	for i, line := range lines {
		lines[i] = strings.Map(func(r rune) rune {
			switch {
			case r == '\n' || r == '\t' || !unicode.IsControl(r):
				return r
			case r < 0x20:
				return 0x2400 + r
			}
			return unicode.ReplacementChar
		}, line)
	}
	return strings.Join(lines, "\r\n")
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

// Context shows how much of a model's window is in use.
func Context(used, window int) string {
	return fmt.Sprintf("context %d%% of %dk", (100*used+window-1)/window, (window+500)/1000)
}

// OutputLines splits what a tool has printed. A line that was drawn again, as a progress bar is, counts each time.
func OutputLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

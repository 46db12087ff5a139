package synth

import "time"

// This file holds what a runner asks of the servers that serve it. [Run] ignores it.

// A Schedule makes servers start a run at set times. Each scheduled time starts one run, however
// many servers share the store. After downtime, only the latest missed time is run.
type Schedule struct {
	// Name identifies the schedule. It is required, and has at most 64 letters, digits, '-' and
	// '_'.
	Name string `json:"name"`
	// Cron has five fields, such as "0 7 * * MON-FRI", or is a word such as "@daily".
	Cron string `json:"cron,omitempty"`
	// Timezone is the time zone of Cron, such as "Europe/Oslo". The default is UTC.
	Timezone string `json:"timezone,omitempty"`
	// Every is an interval of whole seconds, in place of Cron.
	Every time.Duration `json:"every,omitempty"`
	// Input is the input of each run: text, or any JSON value. It is required.
	Input any `json:"input"`
	// Labels are added to each run.
	Labels map[string]string `json:"labels,omitempty"`
	// Overlap starts a scheduled run even if an earlier one is unfinished. By default that time is
	// skipped.
	Overlap bool `json:"overlap,omitempty"`
}

// A Quota limits a runner's runs across all the servers that share a store. A run that would exceed
// the quota stays queued.
type Quota struct {
	// Label, if set, gives each value of that label a quota of its own. Runs without the label share one.
	Label string `json:"label,omitempty"`
	// Concurrent is how many runs may work at once. A run that is paused or waiting does not count.
	Concurrent int `json:"concurrent,omitempty"`
	// Rate is how many runs may start in any period of length Per.
	Rate int           `json:"rate,omitempty"`
	Per  time.Duration `json:"per,omitempty"`
}

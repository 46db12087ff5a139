package synth

import "time"

// This file holds what a runner asks of the servers that serve it. [Run] ignores it.

// A Schedule has servers start a run at set times: one for each tick, however many servers
// share the store. After downtime only the latest tick that was missed is run.
type Schedule struct {
	// Name is required: at most 64 letters, digits, '-' and '_'.
	Name string `json:"name"`
	// Cron has five fields, such as "0 7 * * MON-FRI", or is a word such as "@daily".
	Cron string `json:"cron,omitempty"`
	// Timezone is Cron's, such as "Europe/Oslo". It is UTC if empty.
	Timezone string `json:"timezone,omitempty"`
	// Every is an interval of whole seconds, in place of Cron.
	Every time.Duration `json:"every,omitempty"`
	// Input is required: text, or any JSON value.
	Input  any               `json:"input"`
	Labels map[string]string `json:"labels,omitempty"`
	// Overlap starts a tick's run while an earlier one is unfinished. Otherwise that tick is skipped.
	Overlap bool `json:"overlap,omitempty"`
}

// A Quota limits a runner's runs over all the servers that share a store. A run that is
// over it stays in the queue.
type Quota struct {
	// Label, if set, gives each value of that label a quota of its own. Runs without the label share one.
	Label string `json:"label,omitempty"`
	// Concurrent is how many runs may work at once. A run that is paused or waiting does not count.
	Concurrent int `json:"concurrent,omitempty"`
	// Rate is how many runs may start in any period of length Per.
	Rate int           `json:"rate,omitempty"`
	Per  time.Duration `json:"per,omitempty"`
}

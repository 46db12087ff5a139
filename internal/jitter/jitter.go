// Package jitter spreads out the moments at which things are tried again.
package jitter

import "time"

// Below returns a duration below most, so that those who failed together do not all try again
// together. It comes from the clock, so a simulation on a fake clock gets the same one each time.
func Below(most time.Duration) time.Duration {
	const scatter = 0x9E3779B97F4A7C15                    // 2^64 divided by the golden ratio
	mixed := uint64(time.Now().UnixNano()) * scatter >> 1 //nolint:gosec // it is meant to wrap
	return time.Duration(mixed>>16) % max(most, 1)        //nolint:gosec // it has 47 bits
}

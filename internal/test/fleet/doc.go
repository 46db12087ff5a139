// Package fleet is a seeded simulation of several servers on one store. Its tests run the real
// engine, workers and schedules on a fake clock, through kills, freezes, store faults and
// deploys, and then check what Synth promises.
//
//	go test ./internal/test/fleet -first 1234 -seeds 1 -v    # one seed again, with its story
package fleet

// Package doctor finds what would keep Synth from working on this machine, and the cure for each.
package doctor

import (
	"context"
	"sync"
	"time"

	"github.com/synth/synth"
)

// A Status is how a check came out.
type Status string

// The statuses. Only a Fault is something that was asked for and does not work.
const (
	OK      Status = "ok"
	Absent  Status = "absent"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// A Finding is the outcome of a check. It never holds a key.
type Finding struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

// A Check looks at one thing. It changes nothing, and calls no model.
type Check func(ctx context.Context) []Finding

// patience is how long any one check may take.
const patience = 5 * time.Second

// Machine returns the checks that need only the environment.
func Machine() []Check {
	return []Check{toolchain, keys, route, ollama, vllm, compatible, traceEndpoint, sandbox}
}

// Run runs the checks at once, and returns their findings in order.
func Run(ctx context.Context, checks []Check) (findings []Finding) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	each := make([][]Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { each[i] = check(ctx) })
	}
	running.Wait()
	for _, found := range each {
		findings = append(findings, found...)
	}
	return findings
}

// Outcome returns detail if err is nil, and otherwise the fault with its cure.
func Outcome(name, detail string, err error, cure string) []Finding {
	if err == nil {
		return []Finding{{Name: name, Status: OK, Detail: detail}}
	}
	described := synth.AsError(err)
	if described.Suggestion != "" {
		cure = described.Suggestion
	}
	return []Finding{{name, Fault, described.Message, cure}}
}

package server_test

import (
	"context"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/server"
)

type exportedRuns chan string

func (exportedRuns) Parent(context.Context) string { return "" }
func (e exportedRuns) Export(res *synth.Result)    { e <- res.RunID }

func TestRunJoinsTheCallersTrace(t *testing.T) {
	const parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	exported := make(exportedRuns, 1)
	echo := synth.Func("echo", func(_ context.Context, in string) (string, error) { return in, nil })
	r := start(t, server.Config{Tracer: exported}, echo)
	for id, tc := range map[string]struct{ header, want string }{"valid": {parent, parent}, "garbled": {"00-nonsense", ""}} {
		r.raw("POST /v1/runs", `{"input": "hi", "wait": true, "run_id": "`+id+`"}`, "Content-Type", "application/json", "traceparent", tc.header)
		res, err := synth.Load(t.Context(), r.store, id)
		check(t, err)
		if res.Origin.Trace != tc.want || <-exported != id {
			t.Errorf("%s: the run's parent is %q, want %q", id, res.Origin.Trace, tc.want)
		}
	}
}

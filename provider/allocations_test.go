//go:build !race

package provider_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/synth/synth"
)

// The counts leave out the connection's own allocations, which bench/ includes.
func TestAllocations(t *testing.T) {
	add := synth.NewTool("add", "Add two numbers.", func(_ context.Context, args struct {
		A int `json:"a"`
		B int `json:"b"`
	}) (int, error) {
		return args.A + args.B, nil
	}, synth.Read)
	for _, api := range []string{"openai-chat", "openai", "anthropic"} {
		for _, tc := range []struct {
			script, unit string
			units, most  float64
		}{{"tools-10", "request", 11, 200}, {"tokens-1000", "chunk", 1000, 2}} {
			var replies [][]byte
			var turn int
			agent := &synth.Agent{Tools: []synth.Tool{add}, Model: cannedModel(t, api+"/"+tc.script, func(r *http.Request) []byte {
				if turn++; turn > len(replies) { // only in the first run, which is not counted
					replies = append(replies, scriptedReply(r.URL.Path, string(bodyOf(r))))
				}
				return replies[turn-1]
			})}
			got := testing.AllocsPerRun(10, func() {
				turn = 0
				for _, err := range agent.Stream(t.Context(), "Go.") {
					if err != nil {
						t.Fatal(err)
					}
				}
			}) / tc.units
			if t.Logf("%s: %.1f allocations per %s", api, got, tc.unit); got > tc.most {
				t.Errorf("that is more than %v", tc.most)
			}
		}
	}
}

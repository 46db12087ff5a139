package server_test

import (
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestReplaceLeavesRunsUnderWayAlone(t *testing.T) {
	release := make(chan struct{})
	r := start(t, server.Config{}, blocker(release))
	_, err := r.Enqueue(t.Context(), client.RunRequest{RunID: "old", Input: "hi"})
	check(t, err)
	r.await("old", journal.Running)
	if _, err := r.server.Replace(server.Config{Runners: []synth.Runner{echo(), echo()}}); err == nil {
		t.Error("two agents have one name")
	}
	r.want(200, "GET /v1/models/blocker", "")

	_, err = r.server.Replace(server.Config{Runners: []synth.Runner{weather()}})
	check(t, err)
	idle, err := r.server.Replace(server.Config{Runners: []synth.Runner{echo()}})
	check(t, err)
	res, err := r.Run(t.Context(), client.RunRequest{Input: "hi"})
	if check(t, err); res.Name != "echo" {
		t.Errorf("%s answered", res.Name)
	}
	select {
	case <-idle:
		t.Error("it is idle while a run from two versions ago goes on")
	case <-time.After(10 * time.Millisecond):
	}
	close(release)
	if <-idle; r.await("old", journal.Done).Text != "released" {
		t.Error("the old run lost its answer")
	}
}

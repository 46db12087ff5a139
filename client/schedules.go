package client

import (
	"context"
	"net/http"
	"time"

	"github.com/synth/synth"
)

// A Schedule describes one of a server's schedules, with its current state.
type Schedule struct {
	Agent string `json:"agent"`
	synth.Schedule
	Paused bool `json:"paused"`
	// Next is the time of the next tick. It is zero while the schedule is paused.
	Next time.Time `json:"next,omitzero"`
	// LastRun is the id of the latest run that a tick started.
	LastRun string `json:"last_run,omitempty"`
	// Skipped is the latest tick that was skipped because an earlier run was unfinished.
	Skipped time.Time `json:"skipped,omitzero"`
}

// Schedules is the body of the reply to GET /v1/schedules.
type Schedules struct {
	Schedules []Schedule `json:"schedules"`
}

// Schedules lists the schedules of the server's agents.
func (c *Client) Schedules(ctx context.Context) ([]Schedule, error) {
	list, err := call[Schedules](ctx, c, http.MethodGet, "/v1/schedules", nil)
	if err != nil {
		return nil, err
	}
	return list.Schedules, nil
}

// PauseSchedule stops a schedule from starting runs, on every server that shares the store.
func (c *Client) PauseSchedule(ctx context.Context, agent, name string) (*Schedule, error) {
	return call[Schedule](ctx, c, http.MethodPost, schedulePath(agent, name)+"/pause", nil)
}

// ResumeSchedule lets a paused schedule start runs again. Ticks that were missed during the pause
// are not run.
func (c *Client) ResumeSchedule(ctx context.Context, agent, name string) (*Schedule, error) {
	return call[Schedule](ctx, c, http.MethodPost, schedulePath(agent, name)+"/resume", nil)
}

// TriggerSchedule queues a run with a schedule's input now, even if the schedule is paused.
func (c *Client) TriggerSchedule(ctx context.Context, agent, name string) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodPost, schedulePath(agent, name)+"/trigger", nil)
}

func schedulePath(agent, name string) string {
	return "/v1/schedules/" + segment(agent) + "/" + segment(name)
}

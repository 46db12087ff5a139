package client

import (
	"context"
	"net/http"
	"time"

	"github.com/synth/synth"
)

// A Schedule is one that a server keeps, and where it stands.
type Schedule struct {
	Agent string `json:"agent"`
	synth.Schedule
	Paused bool `json:"paused"`
	// Next is its next tick, unless it is paused.
	Next time.Time `json:"next,omitzero"`
	// LastRun is the run of the latest tick that had one.
	LastRun string `json:"last_run,omitempty"`
	// Skipped is the latest tick that was skipped because an earlier run was unfinished.
	Skipped time.Time `json:"skipped,omitzero"`
}

// Schedules is the body of the list of schedules.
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

// PauseSchedule stops a schedule's ticks on every server of the store.
func (c *Client) PauseSchedule(ctx context.Context, agent, name string) (*Schedule, error) {
	return call[Schedule](ctx, c, http.MethodPost, schedulePath(agent, name)+"/pause", nil)
}

// ResumeSchedule lets a schedule tick again. The ticks of the pause are not run.
func (c *Client) ResumeSchedule(ctx context.Context, agent, name string) (*Schedule, error) {
	return call[Schedule](ctx, c, http.MethodPost, schedulePath(agent, name)+"/resume", nil)
}

// TriggerSchedule queues a run with a schedule's input, even if that is paused.
func (c *Client) TriggerSchedule(ctx context.Context, agent, name string) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodPost, schedulePath(agent, name)+"/trigger", nil)
}

func schedulePath(agent, name string) string {
	return "/v1/schedules/" + segment(agent) + "/" + segment(name)
}

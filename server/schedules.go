package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/host/schedule"
)

func (s *Server) scheduleRoutes() []route {
	return []route{
		{pattern: "GET /v1/schedules", scope: Read, audience: tenants, summary: "List schedules", response: client.Schedules{}, handle: s.listSchedules},
		{pattern: "POST /v1/schedules/{agent}/{name}/pause", scope: Deploy, audience: tenants, summary: "Stop a schedule's ticks", response: client.Schedule{}, handle: s.pausingSchedule(true)},
		{pattern: "POST /v1/schedules/{agent}/{name}/resume", scope: Deploy, audience: tenants, summary: "Let a schedule tick again", response: client.Schedule{}, handle: s.pausingSchedule(false)},
		{pattern: "POST /v1/schedules/{agent}/{name}/trigger", scope: Run, audience: tenants, summary: "Start a schedule's run now", request: client.Reply{}, response: synth.Result{}, handle: s.triggerSchedule},
	}
}

func (s *Server) keepers(ctx context.Context) (all []schedule.Keeper, _ error) {
	agents, err := s.Agents(ctx)
	for _, agent := range agents {
		// The server's own schedules tick for a tenant only once that tenant has resumed them.
		optIn := Caller(ctx).Tenant != "" && s.own(agent.Name) != nil
		for _, sch := range agent.Schedules {
			all = append(all, schedule.Keeper{Store: s.Store(ctx), Agent: agent.Name, Schedule: sch, StartsPaused: optIn})
		}
	}
	return all, err
}

// keepSchedules looks at every schedule on each whole second.
func (s *Server) keepSchedules() {
	ctx := s.taking
	// failing holds the latest error of each schedule, which is logged once.
	failing := map[string]string{}
	report := func(name string, err error) {
		if err == nil {
			delete(failing, name)
		} else if ctx.Err() == nil && !errors.Is(err, synth.ErrConflict) && failing[name] != err.Error() {
			failing[name] = err.Error()
			s.log.Error("a schedule cannot tick, and will be tried again", "schedule", name, "error", err)
		}
	}
	for {
		s.tickSchedules(ctx, report)
		scheduled, err := s.shared.Scan(ctx, scheduledSpace, "", 0)
		report(scheduledSpace, err)
		for _, tenant := range scheduled {
			s.tickSchedules(asTenant(ctx, tenant.Key), report)
		}
		if !sleep(ctx, time.Until(time.Now().Truncate(time.Second).Add(time.Second))) {
			return
		}
	}
}

// tickSchedules looks at the schedules of the tenant of ctx.
func (s *Server) tickSchedules(ctx context.Context, report func(name string, err error)) {
	keepers, err := s.keepers(ctx)
	report(runKey(ctx, ""), err)
	for _, k := range keepers {
		report(runKey(ctx, k.Agent+"/"+k.Schedule.Name), k.Tick(ctx, time.Now(), func(runID string, labels map[string]string) error {
			_, err := s.Enqueue(ctx, client.RunRequest{Agent: k.Agent, Input: k.Schedule.Input, RunID: runID, Labels: labels})
			return err
		}))
	}
}

// scheduledSpace has a key for each tenant, other than the default one, that has had a schedule which was not paused.
const scheduledSpace = "synth/scheduled-tenants"

// noteSchedules brings scheduledSpace up to date for the tenant of ctx.
func (s *Server) noteSchedules(ctx context.Context) error {
	tenant := Caller(ctx).Tenant
	if tenant == "" {
		return nil
	}
	keepers, err := s.keepers(ctx)
	if err != nil {
		return err
	}
	for _, k := range keepers {
		state, err := k.State(ctx)
		if err != nil {
			return err
		}
		if !state.Paused {
			return s.shared.Put(ctx, scheduledSpace, tenant, nil)
		}
	}
	return nil
}

func (s *Server) keeperFor(r *http.Request) (schedule.Keeper, error) {
	agent, name := r.PathValue("agent"), r.PathValue("name")
	keepers, err := s.keepers(r.Context())
	if err != nil {
		return schedule.Keeper{}, err
	}
	for _, k := range keepers {
		if k.Agent == agent && k.Schedule.Name == name {
			return k, nil
		}
	}
	return schedule.Keeper{}, notFound("`synth schedules list` shows them.", "the agent %.100q has no schedule %.100q", agent, name)
}

func describeSchedule(ctx context.Context, k schedule.Keeper) (client.Schedule, error) {
	state, err := k.State(ctx)
	if err != nil {
		return client.Schedule{}, err
	}
	timing, err := schedule.Parse(k.Schedule)
	if err != nil {
		return client.Schedule{}, err
	}
	described := client.Schedule{Agent: k.Agent, Schedule: k.Schedule, Paused: state.Paused, LastRun: state.LastRun, Skipped: state.Skipped}
	if !state.Paused {
		described.Next = timing.Next(time.Now())
	}
	return described, nil
}

func (s *Server) listSchedules(w http.ResponseWriter, r *http.Request) error {
	keepers, err := s.keepers(r.Context())
	if err != nil {
		return err
	}
	list := client.Schedules{Schedules: make([]client.Schedule, len(keepers))}
	for i, k := range keepers {
		if list.Schedules[i], err = describeSchedule(r.Context(), k); err != nil {
			return err
		}
	}
	writeJSON(w, http.StatusOK, list)
	return nil
}

func (s *Server) pausingSchedule(paused bool) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		ctx := r.Context()
		k, err := s.keeperFor(r)
		if err != nil {
			return err
		}
		err = k.SetPaused(ctx, paused, time.Now())
		for tries := 0; errors.Is(err, synth.ErrConflict) && tries < 100 && sleep(ctx, 50*time.Millisecond); tries++ {
			err = k.SetPaused(ctx, paused, time.Now()) // a server was busy with a tick
		}
		if err == nil {
			err = s.noteSchedules(ctx)
		}
		if err != nil {
			return err
		}
		described, err := describeSchedule(ctx, k)
		if err == nil {
			writeJSON(w, http.StatusOK, described)
		}
		return err
	}
}

// triggerSchedule starts a run even if the schedule is paused, or has one that is unfinished.
func (s *Server) triggerSchedule(w http.ResponseWriter, r *http.Request) error {
	var reply client.Reply
	if err := readJSON(w, r, &reply, false); err != nil {
		return err
	}
	k, err := s.keeperFor(r)
	if err != nil {
		return err
	}
	now := time.Now()
	req := client.RunRequest{Agent: k.Agent, Input: k.Schedule.Input, RunID: k.RunID(now) + "-" + newID()[:6], Labels: k.Labels(now)}
	return s.answer(w, r, s.starting(r.Context(), req), reply)
}

package flow

import (
	"slices"

	"github.com/synth/synth"
)

// This file gives any runner the settings that an agent has as fields. They count where
// the runner is the root of a run.

// UndoOnFailure returns r as a runner whose runs are undone if they fail or are cancelled, as
// [synth.Agent.UndoOnFailure] does for an agent. R may be any flow or [synth.Func].
//
// Wrap the runner that the run starts with, since only a whole run can be undone. For a
// [System], the wrapper also covers each entrypoint.
func UndoOnFailure(r synth.Runner) synth.Runner {
	if r.Describe().UndoOnFailure {
		return r
	}
	return amend(r, func(spec *synth.Spec) { spec.UndoOnFailure = true })
}

// Scheduled returns r with schedules added, on which a server starts its runs. It does for any
// runner what [synth.Agent.Schedules] does for an agent.
func Scheduled(r synth.Runner, schedules ...synth.Schedule) synth.Runner {
	return amend(r, func(spec *synth.Spec) { spec.Schedules = slices.Concat(spec.Schedules, schedules) })
}

// Limited returns r with quotas added, which limit its runs on a server. It does for any
// runner what [synth.Agent.Quotas] does for an agent.
func Limited(r synth.Runner, quotas ...synth.Quota) synth.Runner {
	return amend(r, func(spec *synth.Spec) { spec.Quotas = slices.Concat(spec.Quotas, quotas) })
}

// An amended runner describes itself with a change. The runner inside is never an amended one.
type amended struct {
	synth.Runner
	changes []func(*synth.Spec)
}

func amend(r synth.Runner, change func(*synth.Spec)) synth.Runner {
	switch r := r.(type) {
	case *synth.Agent:
		spec, agent := r.Describe(), *r
		change(&spec)
		agent.UndoOnFailure, agent.Schedules, agent.Quotas = spec.UndoOnFailure, spec.Schedules, spec.Quotas
		return &agent
	case *amended:
		return &amended{r.Runner, append(slices.Clip(r.changes), change)}
	}
	return &amended{r, []func(*synth.Spec){change}}
}

func (a *amended) Describe() synth.Spec {
	spec := a.Runner.Describe()
	for _, change := range a.changes {
		change(&spec)
	}
	return spec
}

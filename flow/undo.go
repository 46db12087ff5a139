package flow

import "github.com/synth/synth"

// UndoOnFailure returns r as a runner whose runs are undone if they fail or are cancelled,
// as [synth.Agent.UndoOnFailure] does for an agent. R may be any flow or [synth.Func].
//
// It counts where r is the root of a run. For a [System] it covers each entrypoint too.
func UndoOnFailure(r synth.Runner) synth.Runner {
	if r.Describe().UndoOnFailure {
		return r
	}
	if agent, ok := r.(*synth.Agent); ok {
		undoing := *agent
		undoing.UndoOnFailure = true
		return &undoing
	}
	return &undoneOnFailure{r}
}

type undoneOnFailure struct{ synth.Runner }

func (u *undoneOnFailure) Describe() synth.Spec {
	spec := u.Runner.Describe()
	spec.UndoOnFailure = true
	return spec
}

package server

import (
	"context"
	"errors"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/host"
)

// ErrCrash is the kind of error for a run whose Go target or container died under it.
const ErrCrash = fault.Crash

// mostCrashes is how many processes may die under a run, one after another, before it fails.
const mostCrashes = 3

func (s *Server) resumeRemote(ctx context.Context, r host.Remote, id string, worker synth.Worker, see func(context.Context, synth.Event)) (*synth.Result, error) {
	for crashes := 1; ; crashes++ {
		res, err := r.Resume(ctx, s.Store(ctx), id, worker, see)
		if !errors.Is(err, ErrCrash) || ctx.Err() != nil || s.taking.Err() != nil || res != nil && stopped(res.Status) {
			return res, err
		}
		if crashes == mostCrashes {
			return s.fail(ctx, r, id, err)
		}
		s.log.Warn("a run's process died, and it resumes in another", "run", id, "error", err)
	}
}

// fail ends a run as failed, so that it is not tried for ever and can be resumed.
func (s *Server) fail(ctx context.Context, r host.Remote, id string, cause error) (*synth.Result, error) {
	return synth.Resume(ctx, failing{r.Describe(), cause}, id, synth.WithStore(s.Store(ctx)), synth.WithTracer(s.cfg.Tracer))
}

type failing struct {
	spec  synth.Spec
	cause error
}

func (f failing) Describe() synth.Spec { return f.spec }

func (f failing) Execute(context.Context, synth.Value) (synth.Value, error) {
	return synth.Value{}, f.cause
}

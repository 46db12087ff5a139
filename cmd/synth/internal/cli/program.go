package cli

import (
	"context"
	"path/filepath"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/journal"
)

// startProgram builds a Go target and keeps it running until the command ends.
func (in *invocation) startProgram(ctx context.Context, ref targetRef, db journal.Store) (_ *program.Program, err error) {
	p := &program.Program{Dir: ref.path, Store: db, Origin: ref.origin(), Output: in.Err, Named: in.modelFinder()}
	if ref.model != "" {
		if p.Model, err = in.namedModel(ref.model); err != nil {
			return nil, err
		}
	}
	if p.Tracer, err = in.tracer(ctx); err != nil {
		return nil, err
	}
	in.cleanups = append(in.cleanups, p.Close)
	if console.IsTerminal(in.Err) {
		defer in.Busy("Building " + filepath.Base(ref.path))()
	}
	return p, p.Start(ctx)
}

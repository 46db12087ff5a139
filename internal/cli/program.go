package cli

import (
	"context"
	"io"

	"github.com/synth/synth/internal/program"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/provider"
)

// startProgram builds a Go target and keeps it running until the command ends.
func (in *invocation) startProgram(ctx context.Context, ref targetRef, db journal.Store) (_ *program.Program, err error) {
	p := &program.Program{Dir: ref.path, Store: db, Origin: ref.origin(), Output: in.Err}
	if ref.model != "" {
		if p.Model, err = provider.New(provider.Config{Model: ref.model, Progress: in.Err}); err != nil {
			return nil, err
		}
		if closer, ok := p.Model.(io.Closer); ok {
			in.cleanups = append(in.cleanups, closer.Close)
		}
	}
	in.cleanups = append(in.cleanups, p.Close)
	return p, p.Start(ctx)
}

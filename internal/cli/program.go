package cli

import (
	"context"
	"io"

	"github.com/synth/synth/internal/program"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// startProgram builds a Go target and keeps it running until the command ends.
func (in *invocation) startProgram(ctx context.Context, ref targetRef, db journal.Store) (_ *program.Program, err error) {
	p := &program.Program{Dir: ref.path, Store: db, Origin: ref.origin(), Output: in.Err}
	if ref.model != "" {
		if p.Model, err = in.namedModel(ref.model); err != nil {
			return nil, err
		}
	}
	if p.Tracer, err = in.tracer(ctx); err != nil {
		return nil, err
	}
	in.cleanups = append(in.cleanups, p.Close)
	return p, p.Start(ctx)
}

// namedModel returns a model that lasts until the command ends.
func (in *invocation) namedModel(name string) (llm.Model, error) {
	model, err := provider.New(provider.Config{Model: name, Progress: in.Err})
	if closer, ok := model.(io.Closer); ok {
		in.cleanups = append(in.cleanups, closer.Close)
	}
	return model, err
}

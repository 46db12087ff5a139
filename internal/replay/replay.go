// Package replay carries a recorded journal, in a context, from package synthtest to a run.
package replay

import (
	"context"

	"github.com/synth/synth/journal"
)

// A Recording gives model calls and answers their recorded results, and tools and steps
// too unless LiveTools is set. A run that asks for anything else has diverged.
type Recording struct {
	Records   []journal.Record
	LiveTools bool
}

type key struct{}

// With returns a context in which a top-level run replays rec.
func With(ctx context.Context, rec *Recording) context.Context {
	return context.WithValue(ctx, key{}, rec)
}

// From returns the recording in ctx, or nil.
func From(ctx context.Context) *Recording {
	rec, _ := ctx.Value(key{}).(*Recording)
	return rec
}

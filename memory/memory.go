// Package memory is what an agent keeps from one run to the next, in any
// [journal.Store]:
//
//   - [Threads] manages the conversations that [synth.WithThread] continues.
//   - [Semantic] recalls past turns and notes by meaning, with any embedder.
//   - [Data] gives an agent tools to save and get JSON by namespace and key.
//
// A [Scope] keeps what one user or thread stored from every other. Fitting a long
// conversation into a model's window is the job of [synth.ContextPolicy].
package memory

import (
	"context"
	"net/url"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// A Scope returns the name of the part of a memory that a run may use. If it returns an empty
// name the run fails, so that a run whose owner is unknown never shares memory with another.
type Scope func(synth.RunInfo) string

// ByUser is a [Scope] that gives each user their own memory. The user is the value of the
// run's label "user", and the scope's name is "user/USER".
//
// If the run has a caller, as on a server with keys, the name is "caller/CALLER/USER". So a
// label cannot reach another caller's memory.
func ByUser(run synth.RunInfo) string {
	user := run.Labels["user"]
	switch {
	case run.Caller != "":
		return "caller/" + url.PathEscape(run.Caller) + "/" + user
	case user != "":
		return "user/" + user
	}
	return ""
}

// ByThread is a [Scope] that gives each thread its own memory. The scope's name is "thread/"
// followed by the thread's id.
func ByThread(run synth.RunInfo) string {
	if run.ThreadID == "" {
		return ""
	}
	return "thread/" + run.ThreadID
}

// Shared is a [Scope] that gives every run the same memory. The scope's name is "shared".
func Shared(synth.RunInfo) string { return sharedScope }

const sharedScope = "shared"

// byUserIfNamed is [ByUser] for a run that has the label "user", and otherwise [Shared].
func byUserIfNamed(run synth.RunInfo) string {
	if run.Labels["user"] == "" {
		return sharedScope
	}
	return ByUser(run)
}

func (s Scope) of(ctx context.Context) (string, error) {
	if name := s(synth.Info(ctx)); name != "" {
		return name, nil
	}
	return "", fault.New(synth.ErrConfig, "memory", `Give the run a thread or the label "user", whichever the scope needs, or use the shared scope.`,
		"the run does not say whose memory to use")
}

// storeFor returns the given store or, without one, that of the run that ctx belongs to.
// In a tenant's run it is that tenant's view of the store.
func storeFor(ctx context.Context, store journal.Store) (journal.Store, error) {
	if run := synth.Info(ctx); store == nil {
		store = run.Store
	} else if run.Tenant != "" {
		store = journal.Tenant(store, run.Tenant)
	}
	if store == nil {
		return nil, fault.New(synth.ErrConfig, "memory", "Set its Store, or run with synth.WithStore.", "the memory has no store")
	}
	return store, nil
}

// Package bases reaches the knowledge bases of a runner, in this process or in a Go target's.
package bases

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/knowledge"
)

// Bases are the knowledge bases of one runner. The methods are those of [knowledge.Set].
type Bases interface {
	Sync(ctx context.Context, store journal.Store) (*knowledge.Report, error)
	Documents(ctx context.Context, store journal.Store) ([]knowledge.Document, error)
	Search(ctx context.Context, store journal.Store, query string, limit int) ([]knowledge.Passage, error)
}

// Of returns a runner's knowledge bases. If it has none, Of or their methods fail with [synth.ErrNotFound].
func Of(r synth.Runner) (Bases, error) {
	if elsewhere, ok := r.(interface{ Bases() Remote }); ok {
		return elsewhere.Bases(), nil
	}
	if set := knowledge.Of(r); len(set) > 0 {
		return set, nil
	}
	return nil, fault.New(synth.ErrNotFound, "knowledge", "Add one, as in knowledge: {folder: docs}.", "%q has no knowledge base", r.Describe().Name)
}

// Path is where a Go target serves its [Handler] to its host.
const Path = "/v1/hosted/knowledge"

type request struct {
	// Op is the name of a method of Bases.
	Op     string `json:"op"`
	Agent  string `json:"agent"`
	Tenant string `json:"tenant,omitempty"`
	Query  string `json:"query,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

type reply struct {
	Report    *knowledge.Report    `json:"report,omitempty"`
	Documents []knowledge.Document `json:"documents"`
	Passages  []knowledge.Passage  `json:"passages"`
	Error     *synth.Error         `json:"error,omitempty"`
}

// Handler answers a [Remote] for these runners.
func Handler(runners []synth.Runner, store journal.Store) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		var out reply
		err := json.NewDecoder(r.Body).Decode(&req)
		if err == nil {
			out, err = answer(r.Context(), runners, store, req)
		}
		out.Error = synth.AsError(err)
		_ = json.NewEncoder(w).Encode(out) // the host has gone
	})
}

func answer(ctx context.Context, runners []synth.Runner, store journal.Store, req request) (out reply, _ error) {
	at := slices.IndexFunc(runners, func(r synth.Runner) bool { return r.Describe().Name == req.Agent })
	if at < 0 {
		return out, fault.New(synth.ErrNotFound, "knowledge", "Check its name.", "the program has no entrypoint %q", req.Agent)
	}
	found, err := Of(runners[at])
	if err != nil {
		return out, err
	}
	if req.Tenant != "" {
		store = journal.Tenant(store, req.Tenant)
	}
	switch req.Op {
	case "Sync":
		out.Report, err = found.Sync(ctx, store)
	case "Documents":
		out.Documents, err = found.Documents(ctx, store)
	case "Search":
		out.Passages, err = found.Search(ctx, store, req.Query, req.Limit)
	default:
		err = errOtherVersion
	}
	return out, err
}

var errOtherVersion = fault.New(synth.ErrConfig, "knowledge", "Build it with this version of Synth.", "the program cannot do that with a knowledge base")

// Remote is the [Bases] of a Go target's entrypoint.
type Remote struct {
	Agent string
	// Post sends a body to the target's [Path].
	Post func(ctx context.Context, body []byte) (io.ReadCloser, error)
}

func (r Remote) call(ctx context.Context, store journal.Store, req request) (out reply, _ error) {
	req.Agent, req.Tenant = r.Agent, journal.TenantOf(store)
	body, err := r.Post(ctx, strictjson.Must(req))
	if err != nil {
		return out, err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(&out); err != nil || out.Error == nil {
		return out, err
	}
	return out, out.Error
}

// Sync implements [Bases].
func (r Remote) Sync(ctx context.Context, store journal.Store) (*knowledge.Report, error) {
	out, err := r.call(ctx, store, request{Op: "Sync"})
	return out.Report, err
}

// Documents implements [Bases].
func (r Remote) Documents(ctx context.Context, store journal.Store) ([]knowledge.Document, error) {
	out, err := r.call(ctx, store, request{Op: "Documents"})
	return out.Documents, err
}

// Search implements [Bases].
func (r Remote) Search(ctx context.Context, store journal.Store, query string, limit int) ([]knowledge.Passage, error) {
	out, err := r.call(ctx, store, request{Op: "Search", Query: query, Limit: limit})
	return out.Passages, err
}

package mcp

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
)

// A Host carries out a [Server]'s runs. Package server has one, with keys and workers.
// A stream's last event has the Result, if the run started.
type Host interface {
	Entrypoints(ctx context.Context) ([]synth.Spec, error)
	Start(ctx context.Context, entrypoint, threadID string, in synth.Value) iter.Seq2[synth.Event, error]
	Resume(ctx context.Context, runID string, answers ...synth.Answer) iter.Seq2[synth.Event, error]
	// MayAnswer reports whether the caller may answer pending items.
	MayAnswer(ctx context.Context) bool
}

// directKind is that of an entrypoint without a model, whose input names a tool to run.
const directKind = "direct"

type directInput struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input,omitempty"`
}

// toolRunner runs a server's plain tools as a direct agent would.
type toolRunner struct{ *synth.Agent }

func (r toolRunner) Describe() synth.Spec {
	return synth.Spec{Name: r.Name, Kind: directKind, Tools: r.Tools}
}

// localHost runs things in this process, for as long as their calls last.
type localHost struct {
	runners []synth.Runner
	store   journal.Store
	options []synth.Option
}

func (s *Server) newLocalHost() *localHost {
	h := &localHost{runners: flow.Entrypoints(s.Runners...), store: s.Store, options: s.Options}
	if h.store == nil {
		h.store = journal.NewMemory()
	}
	if len(s.Tools) > 0 {
		agent := synth.Func("mcp-tools", func(ctx context.Context, in directInput) (synth.Value, error) {
			return synth.CallTool(ctx, "tool-1", in.Tool, in.Input)
		})
		agent.Tools, agent.Permissions = s.Tools, s.Permissions
		h.runners = append(h.runners, toolRunner{agent})
	}
	return h
}

func (h *localHost) Entrypoints(context.Context) (specs []synth.Spec, _ error) {
	for _, r := range h.runners {
		specs = append(specs, r.Describe())
	}
	return specs, nil
}

func (h *localHost) MayAnswer(context.Context) bool { return true }

func (h *localHost) Start(ctx context.Context, entrypoint, threadID string, in synth.Value) iter.Seq2[synth.Event, error] {
	return h.stream(ctx, entrypoint, in, synth.WithThread(threadID))
}

func (h *localHost) Resume(ctx context.Context, runID string, answers ...synth.Answer) iter.Seq2[synth.Event, error] {
	res, err := synth.Load(ctx, h.store, runID)
	if err != nil {
		return failed(err)
	}
	return h.stream(ctx, res.Name, nil, synth.WithRunID(runID), synth.WithAnswers(answers...))
}

func (h *localHost) stream(ctx context.Context, name string, input any, opts ...synth.Option) iter.Seq2[synth.Event, error] {
	for _, r := range h.runners {
		if r.Describe().Name == name {
			return synth.Stream(ctx, r, input, append(append(opts, synth.WithStore(h.store)), h.options...)...)
		}
	}
	return failed(&synth.Error{Kind: synth.ErrNotFound, Component: "mcp", Message: name + " is not served here"})
}

func failed(err error) iter.Seq2[synth.Event, error] {
	return func(yield func(synth.Event, error) bool) { yield(synth.Event{Type: synth.EventDone}, err) }
}

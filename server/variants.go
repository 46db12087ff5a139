package server

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server/internal/webhook"
)

// maxInstructions bounds a variant's, which every listing of the run carries.
const maxInstructions = 64 << 10

func (s *Server) choices() variant.Choices {
	return variant.Choices{
		Model:     func(name string) llm.Model { return s.serving().models[name] },
		Framework: func(name string) func(*synth.Agent) { return s.serving().frameworks[name] },
	}
}

// varied returns what to queue in e's place. A variant gets past an agent's
// instructions, so it takes the scope that could replace the agent.
func (s *Server) varied(ctx context.Context, e *entry, asked client.Variant) (*entry, error) {
	v := variant.Variant(asked)
	if v == (variant.Variant{}) {
		return e, nil
	}
	if err := Caller(ctx).Require(Deploy); err != nil {
		return nil, err
	}
	if len(v.Instructions) > maxInstructions {
		return nil, tooLarge(maxInstructions)
	}
	changed := &entry{runner: e.runner, report: e.report, origin: v.In(e.origin)}
	if _, remote := e.runner.(host.Remote); !remote {
		var err error
		changed.runner, _, err = v.Apply(e.runner, s.choices())
		return changed, err
	}
	// Its own process makes the change, but only this one knows what is on offer.
	if _, _, err := (variant.Variant{Model: v.Model}).Apply(e.runner, s.choices()); err != nil {
		return nil, err
	}
	if v.ToolsOf != "" {
		changed.runner = &synth.Agent{Name: e.report.Name} // which takes any input
	}
	return changed, nil
}

// mayFork guards a variant's run, whose fork is that variant with any input.
func mayFork(ctx context.Context, run *synth.Result) error {
	if run.Name == webhook.Name { // the server would sign whatever input the fork was given
		return badRequest("Resume it instead.", "a webhook's delivery cannot be forked")
	}
	if v, _ := variant.Split(run.Origin); v != (variant.Variant{}) {
		return Caller(ctx).Require(Deploy)
	}
	return nil
}

// A setup says what a client may choose from.
type setup struct {
	Models     []string `json:"models"`
	Frameworks []string `json:"frameworks"`
	// Started changes when the agents may have.
	Started time.Time `json:"started"`
	Notice  string    `json:"notice,omitempty"`
	// AgentCore says that the routes of that panel have been mounted.
	AgentCore bool `json:"agentcore,omitempty"`
}

const agentCorePath = "/api/agentcore/evaluations"

func (s *Server) getSetup(w http.ResponseWriter, r *http.Request) error {
	l := s.serving()
	out := setup{Models: sortedKeys(l.models), Frameworks: sortedKeys(l.frameworks), Started: l.since}
	_, mounted := s.mux.Handler(&http.Request{Method: http.MethodGet, URL: &url.URL{Path: agentCorePath}})
	isOwner := Caller(r.Context()).requireAudience(owners) == nil
	out.AgentCore = isOwner && strings.HasSuffix(mounted, agentCorePath)
	if isOwner && s.cfg.Notice != nil {
		out.Notice = s.cfg.Notice()
	}
	writeJSON(w, http.StatusOK, out)
	return nil
}

func sortedKeys[V any](m map[string]V) []string {
	return append([]string{}, slices.Sorted(maps.Keys(m))...)
}

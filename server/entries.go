package server

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/server/internal/webhook"
)

// An entry is something that can be run by name.
type entry struct {
	runner synth.Runner
	report *flow.Report
	origin synth.Origin
}

func (s *Server) own(name string) *entry { return s.serving().named(name) }

// Agents describes what the server can run.
func (s *Server) Agents(ctx context.Context) ([]*flow.Report, error) {
	entries := s.serving().entries
	reports := make([]*flow.Report, len(entries))
	for i, e := range entries {
		reports[i] = e.report
	}
	bundled, err := s.bundledAgents(ctx)
	return append(reports, bundled...), err
}

// named returns the entry that a request asks for.
func (s *Server) named(ctx context.Context, name string) (*entry, error) {
	if entries := s.serving().entries; name == "" && len(entries) > 0 {
		return entries[0], nil
	}
	if e := s.own(name); e != nil {
		return e, nil
	}
	if e, err := s.bundled(ctx, name); e != nil || err != nil {
		return e, err
	}
	reports, err := s.Agents(ctx)
	if err != nil {
		return nil, err
	}
	if name == "" && len(reports) == 1 {
		return s.named(ctx, reports[0].Name)
	}
	var names []string
	for _, r := range reports {
		names = append(names, r.Name)
	}
	return nil, notFound(fmt.Sprintf("It has: %.500s.", strings.Join(names, ", ")), "the server has no agent %.100q", name)
}

// entryOf returns the entry that goes on with a stored run. A run that began with
// another model, or another target that is still there, is not this server's.
func (s *Server) entryOf(ctx context.Context, name string, origin synth.Origin) (*entry, error) {
	if name == verifierName {
		return s.verifier, nil
	}
	if name == webhook.Name && s.deliverer != nil {
		return s.deliverer, nil
	}
	_, origin = variant.Split(origin)
	if id, ok := strings.CutPrefix(origin.Target, bundleTarget); ok {
		if e, err := s.bundled(ctx, id+"/"+name); e != nil || err != nil {
			return e, err
		}
	} else if e := s.own(name); e != nil && maps.Equal(e.origin.Overrides, origin.Overrides) {
		if origin.Target == e.origin.Target || e.origin.Target == "" {
			return e, nil
		}
		if _, err := os.Stat(origin.Target); err != nil {
			return e, nil
		}
	}
	return nil, fault.New(synth.ErrConflict, "server", "Serve its target with the same --model, or use `synth resume`.",
		"the run belongs to an agent %q that is not served here", name)
}

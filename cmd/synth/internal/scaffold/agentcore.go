package scaffold

import (
	"cmp"
	"context"
	"strings"

	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
)

// AgentCore is the place to deploy to that has settings of its own.
const AgentCore = "agentcore"

func (p *project) checkAgentCore() error {
	switch {
	case p.Deploy != AgentCore:
		p.Region, p.Profile = "", ""
		return nil
	case p.Main != "":
		return console.Usage("Use `synth create agentcore`.", "this kind of project cannot be an AgentCore runtime")
	}
	p.Main, p.Region = "-"+AgentCore, cmp.Or(p.Region, settings.DefaultRegion)
	return settings.CheckRegion(p.Region)
}

// AWS returns what agentcore.yaml is to say. It names a model if all agents have the same one on Bedrock.
func (p *project) AWS() *settings.Settings {
	s := &settings.Settings{Name: p.Name, Region: p.Region, Profile: p.Profile}
	s.Name = s.RuntimeName("")
	speakers := p.Speakers()
	id, onBedrock := strings.CutPrefix(speakers[0].Model, "bedrock/")
	for _, a := range speakers {
		if !onBedrock || a.Model != speakers[0].Model {
			return s
		}
	}
	s.ModelID, s.CRIS = settings.SplitProfile(id)
	if s.Model(s.Region) != id {
		s.ModelID = id
	}
	return s
}

// Source returns the folder of the source that this synth was built from.
func Source(ctx context.Context) (string, error) {
	from, err := findOrigin(ctx, "")
	return from.Dir, err
}

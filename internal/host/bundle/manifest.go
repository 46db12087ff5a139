// Package bundle is the format in which agents are deployed: a gzipped tar file with a manifest.
package bundle

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
)

const (
	// ManifestName is the manifest's name, in a bundle and beside its target.
	ManifestName = "synth.manifest.json"
	// ProgramName is a Go target's binary in a bundle.
	ProgramName = "synth.program"
	// RuntimeCommand is what an image runs, in synth or in a Go program, beside a bundle's files.
	RuntimeCommand = "runtime"
	// Format is the version of the manifest.
	Format = 1
)

// A Manifest describes a bundle.
type Manifest struct {
	Format int `json:"format"`
	Editable
	// Target is the agent file's path in the bundle, or ProgramName for a binary for Linux on Arch.
	Target      string         `json:"target"`
	Arch        string         `json:"arch,omitempty"`
	Entrypoints []*flow.Report `json:"entrypoints"`
	Tools       []synth.Tool   `json:"tools"`
	// Generated is what the target itself says, by which edits are told.
	Generated Editable `json:"generated"`
}

// Editable is what a person may change in a manifest.
type Editable struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Config  AgentConfig `json:"agent_config"`
}

// AgentConfig is the main agent's settings. Zero means the default.
type AgentConfig struct {
	Model         string `json:"model"`
	MaxTokens     int    `json:"max_tokens"`
	MaxIterations int    `json:"max_iterations"`
	SystemPrompt  string `json:"system_prompt"`
}

// MainAgent returns the agent that a runner is, or that leads it, or nil.
func MainAgent(r synth.Runner) *synth.Agent {
	if team, ok := r.(*flow.Team); ok {
		return team.Lead
	}
	agent, _ := r.(*synth.Agent)
	return agent
}

// ConfigOf describes a runner's main agent, if it has one.
func ConfigOf(r synth.Runner) AgentConfig {
	agent := MainAgent(r)
	if agent == nil {
		return AgentConfig{}
	}
	return AgentConfig{agent.Describe().Model, agent.Settings.MaxTokens, cmp.Or(agent.Limits.MaxTurns, 100), agent.Instructions}
}

func edited[T comparable](into *T, written, generated T) {
	if written != generated {
		*into = written
	}
}

// KeepEdits carries over what a person changed in an earlier manifest.
func (m *Manifest) KeepEdits(old *Manifest) {
	was, c := old.Generated, &m.Config
	edited(&m.Name, old.Name, was.Name)
	edited(&m.Version, old.Version, was.Version)
	edited(&c.Model, old.Config.Model, was.Config.Model)
	edited(&c.MaxTokens, old.Config.MaxTokens, was.Config.MaxTokens)
	edited(&c.MaxIterations, old.Config.MaxIterations, was.Config.MaxIterations)
	edited(&c.SystemPrompt, old.Config.SystemPrompt, was.Config.SystemPrompt)
}

// EditedModel returns the model that replaces the target's, or "".
func (m *Manifest) EditedModel() (name string) {
	edited(&name, m.Config.Model, m.Generated.Config.Model)
	return name
}

// Apply gives a runner's main agent the edited settings, other than the model.
func (m *Manifest) Apply(r synth.Runner) {
	if agent, was := MainAgent(r), m.Generated.Config; agent != nil {
		edited(&agent.Settings.MaxTokens, m.Config.MaxTokens, was.MaxTokens)
		edited(&agent.Limits.MaxTurns, m.Config.MaxIterations, was.MaxIterations)
		edited(&agent.Instructions, m.Config.SystemPrompt, was.SystemPrompt)
	}
}

var word = regexp.MustCompile(`^\w[\w.+-]{0,63}$`)

// Check reports what keeps a manifest from being deployed.
func (m *Manifest) Check() error {
	settings := m.Config
	settings.Model = m.Generated.Config.Model
	switch {
	case m.Format != Format:
		return fault.New(fault.Config, "bundle", "Package it with the server's version of synth.",
			"the manifest has format %d, not %d", m.Format, Format)
	case !word.MatchString(m.Name) || !word.MatchString(m.Version):
		return fault.New(fault.Config, "bundle", "Use up to 64 letters, digits and . _ + - in each.",
			"%.80q and %.80q cannot be a bundle's name and version", m.Name, m.Version)
	case !filepath.IsLocal(m.Target) || len(m.Entrypoints) == 0 || !allDescribed(m.Entrypoints):
		return fault.New(fault.Config, "bundle", "Make it with `synth package`.", "the manifest has no target or no entrypoints")
	case m.Generated.Config == (AgentConfig{}) && settings != (AgentConfig{}):
		return fault.New(fault.Config, "bundle", "Change only its model, and the rest in the target.",
			"agent_config was edited, but a %s has no main agent", m.Entrypoints[0].Kind)
	}
	return nil
}

func allDescribed(reports []*flow.Report) bool {
	for _, r := range reports {
		if r == nil || r.Name == "" || r.Kind == "" || !allDescribed(r.Members) {
			return false
		}
	}
	return true
}

// JSON returns the manifest as it is written.
func (m *Manifest) JSON() []byte {
	data, _ := json.MarshalIndent(m, "", "  ") // it was read from JSON, or describes tools whose schemas were
	return append(data, '\n')
}

package agentfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/spell"
	"github.com/synth/synth/tools"
)

type untrustedKeys struct {
	Untrusted   []string       `key:"untrusted" doc:"Tools whose results an outsider can write. * matches anything."`
	OnUntrusted onUntrustedDef `key:"on_untrusted" doc:"What becomes of a write that untrusted text could have steered."`
}

type onUntrustedDef struct {
	Action string `key:"action,short" enum:"ask,deny" doc:"Whether it waits for a person, the default, or is refused."`
	Strict bool   `key:"strict" doc:"Stop every write after untrusted text, whatever its arguments."`
}

// addTrust gives an agent its own policy on untrusted text and that of the flows that hold it.
func (b *builder) addTrust(def *definition, agent *synth.Agent) error {
	for _, pattern := range def.Untrusted {
		if _, err := path.Match(pattern, ""); err != nil || strings.ContainsAny(strings.TrimSpace(pattern), "(), ") {
			return b.fail(def.LineOf("untrusted"), `Write a tool's name, such as read_mail or "crm__*".`, "%q does not name tools", pattern)
		}
	}
	action := strings.ToLower(def.OnUntrusted.Action)
	if action != "" && action != "ask" && action != "deny" {
		return b.fail(def.LineOf("on_untrusted"), "Use ask or deny, or {action: ask, strict: true}.", "on_untrusted cannot be %q", def.OnUntrusted.Action)
	}
	def.trust = def.trust.And(synth.TrustPolicy{Untrusted: def.Untrusted, Strict: def.OnUntrusted.Strict, Deny: action == "deny"})
	agent.Trust = def.trust
	for _, t := range def.Tools {
		if err := b.describeTrust(t, agent); err != nil {
			return err
		}
	}
	return nil
}

// describeTrust applies a tool's free_text and outgoing.
func (b *builder) describeTrust(t toolDef, agent *synth.Agent) error {
	if t.FreeText == nil && !t.Outgoing {
		return nil
	}
	tool := findTool(agent, t.Name)
	if tool == nil {
		return b.fail(t.Line, "Add name: to it.", "a tool with free_text or outgoing needs a name")
	}
	var schema struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(tool.Schema, &schema) // the schema has been checked, or there is none
	for _, name := range t.FreeText {
		if known := slices.Sorted(maps.Keys(schema.Properties)); known != nil && !slices.Contains(known, name) {
			return b.fail(t.LineOf("free_text"), fmt.Sprintf("Did you mean %q?", spell.Nearest(name, known)), "tool %s has no argument %q", tool.Name, name)
		}
	}
	tool.FreeText = slices.Concat(tool.FreeText, t.FreeText)
	tool.Outgoing = tool.Outgoing || t.Outgoing
	return nil
}

func findTool(agent *synth.Agent, name string) *synth.Tool {
	lists := [][]synth.Tool{agent.Tools}
	for _, kit := range agent.Toolkits {
		lists = append(lists, kit.Tools)
	}
	var near *synth.Tool // a built-in tool may be listed in another spelling
	for _, list := range lists {
		for i := range list {
			if list[i].Name == name {
				return &list[i]
			}
			if yamlkeys.Fold(list[i].Name) == yamlkeys.Fold(name) {
				near = &list[i]
			}
		}
	}
	return near
}

// unmatchedSources returns the entries of untrusted that name no tool, and so protect nothing.
func (d *definition) unmatchedSources(runner synth.Runner, loaded []synth.Tool) []string {
	loaded = slices.Clip(loaded)
	if d.ProviderTools != nil {
		for _, name := range append([]string{"web_fetch"}, d.ProviderTools...) {
			loaded = append(loaded, synth.Tool{Name: name})
		}
	}
	return tools.Permissions{Deny: d.Untrusted}.Unmatched(runner, loaded...)
}

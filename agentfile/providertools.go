package agentfile

import (
	"path"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

func (b *builder) addProviderTools(def *definition, agent *synth.Agent) error {
	agent.Settings.ProviderTools = llm.ProviderTools{
		WebSearch:     slices.Contains(def.ProviderTools, "web_search"),
		WebFetch:      slices.Contains(def.ProviderTools, "web_fetch"),
		CodeExecution: slices.Contains(def.ProviderTools, "code_execution"),
	}
	for _, name := range def.ProviderTools {
		if !slices.Contains(agent.Settings.ProviderTools.Names(), name) {
			return b.fail(def.LineOf("provider_tools"), "Write web_search, web_fetch or code_execution.", "providers have no tool named %q", name)
		}
		if def.Permissions != nil && (def.Permissions.restricts(name) || opensPages(name, agent) && def.Permissions.restrictsHosts()) {
			return b.fail(def.LineOf("provider_tools"), "Allow it by name, with no rule about hosts, or use a tool that Synth runs, listed under tools.",
				"the permissions restrict %s, but nothing can hold back a call that the provider makes", name)
		}
	}
	return nil
}

// restricts reports whether the rules would deny, or ask about, some call of a tool.
func (p *permissionsDef) restricts(tool string) bool {
	names := func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(strings.TrimSpace(pattern)), tool) // a malformed rule has been reported
		return matched
	}
	for _, rule := range slices.Concat(p.Deny, p.Ask) {
		if pattern, _, _ := strings.Cut(rule, "("); names(pattern) {
			return true
		}
	}
	// A rule with brackets allows only some calls, and does not match here.
	return p.Default != "" && p.Default != "allow" && !slices.ContainsFunc(p.Allow, names)
}

// opensPages reports whether a provider's tool fetches addresses that the model chooses, as OpenAI's search does.
func opensPages(tool string, agent *synth.Agent) bool {
	isOpenAI := func(model llm.Model) bool {
		return model != nil && slices.Contains([]string{"openai", "azure"}, model.Info().Provider)
	}
	return tool == "web_fetch" || tool == "web_search" && (isOpenAI(agent.Model) || slices.ContainsFunc(agent.Fallback, isOpenAI))
}

// restrictsHosts reports whether a rule denies, or asks about, some address.
func (p *permissionsDef) restrictsHosts() bool {
	patterned := func(rules []string) []string {
		return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return !strings.Contains(rule, "(") })
	}
	hosts := permissionsDef{Deny: patterned(p.Deny), Ask: patterned(p.Ask)}
	return hosts.restricts("web_fetch") || hosts.restricts("http_request")
}

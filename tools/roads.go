package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

// This file makes a rule about a path or a host hold for every tool that reaches it.

// The built-in tools whose rules with patterns bind one another.
var (
	listingTools = []string{"glob", "grep", "read_file"}
	readingTools = []string{"grep", "read_file"}
	writingTools = []string{"write_file", "edit_file"}
	webTools     = []string{"web_fetch", "http_request"}
)

// maxWalked is the most files that are compared with the rules for one folder in a command.
const maxWalked = 50_000

// roads holds the rules with patterns, by what they restrict.
type roads struct{ listing, reading, writing, web []rule }

func roadsOf(rules []rule) roads {
	about := func(tools []string) []rule {
		return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool {
			return !r.hasPattern() || !slices.ContainsFunc(tools, r.tool.MatchString)
		})
	}
	return roads{about(listingTools), about(readingTools), about(writingTools), about(webTools)}
}

// changingTool matches the names of tools that change the files that they are given.
var changingTool = regexp.MustCompile(`(?i)(^|[_-])(write|edit|create|append|move|rename|delete|remove|replace|patch)`)

// accessOf returns what a tool does with its path. A tool that is not built in is taken
// to read it, and to change it if its name says so.
func accessOf(tool string) access {
	switch tool {
	case "glob":
		return lists
	case "write_file":
		return writes
	case "edit_file":
		return reads | writes // its result shows the file
	}
	if changingTool.MatchString(tool) {
		return reads | writes
	}
	return reads
}

// rulesOn returns the lists of rules that restrict an access.
func (r roads) rulesOn(how access) [][]rule {
	var found [][]rule
	for i, rules := range [...][]rule{r.listing, r.reading, r.writing} {
		if how&(1<<i) != 0 && len(rules) > 0 {
			found = append(found, rules)
		}
	}
	return found
}

// path returns the strictest finding on an access to a file under any of its names.
func (r roads) path(how access, spellings ...string) finding {
	var found finding
	for _, rules := range r.rulesOn(how) {
		for _, spelling := range spellings {
			found = stricter(found, decide(rules, subject{aPath, spelling}, allow))
		}
	}
	return found
}

func (r roads) address(url string) finding { return decide(r.web, subject{aURL, url}, allow) }

// anyAddress returns the finding on a call that may reach any address.
func (r roads) anyAddress() finding {
	for _, rule := range r.web {
		if rule.verdict != allow {
			return finding{ask, "the call may reach an address that matches the rule " + rule.String()}
		}
	}
	return finding{}
}

// fetchesAnyAddress reports whether a provider's tool of this name opens pages that the model
// chooses. An agent asks about such a tool with a call that has no arguments.
func fetchesAnyAddress(ctx context.Context, tool string) bool {
	if tool != "web_search" {
		return tool == "web_fetch"
	}
	agent := synth.Info(ctx).Agent
	return agent != nil && slices.ContainsFunc(append([]llm.Model{agent.Model}, agent.Fallback...), func(model llm.Model) bool {
		return model != nil && slices.Contains([]string{"openai", "azure"}, model.Info().Provider)
	})
}

// use returns the finding on a file that a command names, and on those that it reaches through a folder.
func (j *judge) use(ctx context.Context, u use) finding {
	if len(j.roads.rulesOn(u.access)) == 0 {
		return finding{}
	}
	found := j.roads.path(u.access, j.root.spellings(u.path)...)
	if !u.deep || found.verdict == deny {
		return found
	}
	for _, level := range []verdict{deny, ask} {
		ruling := func(name string) finding { return j.roads.path(u.access, filepath.ToSlash(name)) }
		restricts := func(name string) bool { return ruling(name).verdict >= level }
		hits, complete := sweep{root: j.root, use: u, restricts: restricts, limit: maxWalked}.run(ctx)
		if hits != nil {
			names, advice := describeHits(u, hits)
			reason := fmt.Sprintf("the command would reach %s, and %s", names, cmp.Or(ruling(hits[0].name).reason, ruling(j.root.resolve(hits[0].name)).reason))
			if level == deny {
				reason += "; " + advice
			}
			return finding{level, reason}
		}
		if !complete {
			return finding{ask, fmt.Sprintf("%q has too many files to compare with the rules", u.path)}
		}
	}
	return found
}

// Unmatched returns the rules that apply to no tool of r or of the runners below it,
// as after a tool was renamed. Tools that a toolkit loads later, such as an MCP
// server's, are not part of r: pass them as loaded. A malformed rule is left to
// [Permissions.Policy].
func (p Permissions) Unmatched(r synth.Runner, loaded ...synth.Tool) []string {
	names := toolNames(synth.Spec{Tools: loaded, Members: []synth.Runner{r}})
	var unmatched []string
	for v, sources := range [][]string{allow: p.Allow, ask: p.Ask, deny: p.Deny} {
		for _, source := range sources {
			parsed, err := parseRule(source, verdict(v))
			if err == nil && !slices.ContainsFunc(names, parsed.concerns) {
				unmatched = append(unmatched, source)
			}
		}
	}
	return unmatched
}

// concerns reports whether the rule can apply to a call of the tool.
func (r rule) concerns(tool string) bool {
	if r.tool.MatchString(tool) || r.verdict != allow && r.tool.MatchString(withoutServer(tool)) {
		return true
	}
	for _, family := range [][]string{slices.Concat(listingTools, writingTools), webTools} {
		if r.hasPattern() && slices.ContainsFunc(family, r.tool.MatchString) && (tool == "shell" || slices.Contains(family, tool)) {
			return true
		}
	}
	return false
}

// toolNames returns the names of the tools in a tree of runners, which may have cycles.
func toolNames(top synth.Spec) []string {
	names := []string{"read_result"} // an agent adds it when a result is long
	seen := map[string]bool{}
	for queue := []synth.Spec{top}; len(queue) > 0; queue = queue[1:] {
		spec := queue[0]
		var own []string
		var below []synth.Spec
		for _, tool := range spec.Tools {
			own = append(own, tool.Name)
			if tool.Runner != nil {
				below = append(below, tool.Runner.Describe())
			}
		}
		for _, member := range spec.Members {
			inner := member.Describe()
			below = append(below, inner)
			if spec.Kind == "team" {
				own = append(own, inner.Name) // the lead has a tool for each member
			}
		}
		// A runner need not be comparable, so it is known again by what it holds.
		identity := fmt.Sprint(spec.Kind, spec.Name, own)
		for _, inner := range below {
			identity += fmt.Sprint(inner.Kind, inner.Name, len(inner.Members))
			for _, tool := range inner.Tools {
				identity += " " + tool.Name
			}
		}
		if !seen[identity] {
			seen[identity] = true
			names = append(names, own...)
			queue = append(queue, below...)
		}
	}
	return names
}

package tools

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/synth/synth"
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

// accessOf returns what a tool does with its path. A tool that is not built in is taken to read it.
func accessOf(tool string) access {
	switch tool {
	case "glob":
		return lists
	case "write_file":
		return writes
	case "edit_file":
		return reads | writes // its result shows the file
	default:
		return reads
	}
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

// use returns the finding on a file that a command names. A program may leave out some
// files of a folder that it goes through, so a restricted file in one only asks.
func (j *judge) use(u use) finding {
	if len(j.roads.rulesOn(u.access)) == 0 {
		return finding{}
	}
	found := j.roads.path(u.access, j.root.spellings(u.path)...)
	if !u.deep || found.verdict != allow {
		return found
	}
	top := j.root.resolve(u.path)
	folder := j.root.join(top)
	walked := 0
	_ = filepath.WalkDir(folder, func(name string, _ fs.DirEntry, _ error) error { // what cannot be listed cannot be read
		inner := j.roads.path(u.access, filepath.ToSlash(filepath.Join(top, name[len(folder):])))
		walked++
		switch {
		case inner.verdict != allow:
			found = finding{ask, fmt.Sprintf("the command goes through %q, where %s", u.path, inner.reason)}
		case walked > maxWalked:
			found = finding{ask, fmt.Sprintf("%q has too many files to compare with the rules", u.path)}
		default:
			return nil
		}
		return fs.SkipAll
	})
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

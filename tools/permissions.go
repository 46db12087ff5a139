package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/tools/internal/shellparse"
)

// Permissions says which tool calls run, which wait for a person, and which are
// refused. Deny wins; then the most specific rule; a tie asks.
//
// A rule is a tool's name, in which * matches anything, and may be followed by a
// pattern for the call's command, path or url:
//
//	delete_*
//	shell(git status*)
//	edit_file(docs/**)
//	web_fetch(*.go.dev)
//
// A Deny or Ask rule about a path or a host holds for every built-in tool that reaches
// it: read_file(payroll.txt) also binds grep, glob, edit_file and a cat in the shell.
//
// Every command, substitution, assignment and redirection in a shell line is
// judged alone, and the strictest verdict stands. Deny and Ask rules also match an
// MCP tool without its server's name: delete_* covers files__delete_all.
type Permissions struct {
	// Default is "allow", "ask" or "deny". Empty means "allow", unless there are
	// Allow rules and no Ask rules: those would mean nothing, so it is then "ask".
	Default          string
	Allow, Ask, Deny []string
	// Deadline, if positive, is how long a person has before the call is refused.
	Deadline time.Duration
	// Root is the folder that path patterns start from. It should be [Kit.Root].
	Root string
}

type verdict int

const (
	allow verdict = iota
	ask
	deny
)

var verdictNames = []string{"allow", "ask", "deny"}

// Policy checks the rules and returns them as a value for [synth.Agent.Permissions].
func (p Permissions) Policy() (synth.Policy, error) {
	j := &judge{root: workspace{dir: p.Root}}
	switch named := slices.Index(verdictNames, strings.ToLower(p.Default)); {
	case named >= 0:
		j.fallback = verdict(named)
	case p.Default != "":
		return nil, fault.New(fault.Config, "tools", "Use allow, ask or deny.", "the default permission %q is unknown", p.Default)
	case len(p.Allow) > 0 && len(p.Ask) == 0:
		j.fallback = ask
	}
	for v, sources := range [][]string{allow: p.Allow, ask: p.Ask, deny: p.Deny} {
		for _, source := range sources {
			r, err := parseRule(source, verdict(v))
			if err != nil {
				return nil, err
			}
			r.placeIn(j.root)
			j.rules = append(j.rules, r)
		}
	}
	j.roads = roadsOf(j.rules)
	return func(ctx context.Context, call synth.ToolCall) synth.Ruling {
		if asked, ok := ctx.Value(inquiryKey{}).(*inquiry); ok {
			asked.judges = append(asked.judges, j)
			return synth.Ruling{}
		}
		switch f := j.call(ctx, call); f.verdict {
		case deny:
			return synth.Ruling{Deny: true, Reason: f.reason}
		case ask:
			return synth.Ruling{Ask: true, Reason: f.reason, Deadline: p.Deadline}
		default:
			return synth.Ruling{Named: j.names(ctx, call), Deadline: p.Deadline}
		}
	}, nil
}

type judge struct {
	rules    []rule
	roads    roads
	fallback verdict
	root     workspace
}

// names reports whether allow rules that name the tool cover the whole of a call of the shell or a web tool.
func (j *judge) names(ctx context.Context, call synth.ToolCall) bool {
	if call.Name != "shell" && !slices.Contains(webTools, call.Name) {
		return false
	}
	naming := judge{root: j.root, fallback: ask}
	for _, r := range j.rules {
		if r.verdict == allow && (r.toolLength > 0 || r.hasPattern()) {
			naming.rules = append(naming.rules, r)
		}
	}
	return naming.rules != nil && naming.call(ctx, call).verdict == allow
}

type finding struct {
	verdict verdict
	reason  string
}

func stricter(a, b finding) finding {
	if b.verdict > a.verdict {
		return b
	}
	return a
}

func (j *judge) call(ctx context.Context, call synth.ToolCall) finding {
	rules := j.rulesFor(call.Name)
	var args map[string]any
	_ = json.Unmarshal(call.Args, &args) // anything but an object has no named arguments

	var found finding
	if len(args) == 0 && fetchesAnyAddress(ctx, call.Name) {
		found = j.roads.anyAddress()
	}
	// Restrictions hold for every path in the call. Only the argument "path" can have it allowed.
	for _, name := range pathsIn("", args) {
		for _, spelling := range j.root.spellings(expandHome(name)) {
			found = stricter(found, restrict(rules, subject{aPath, spelling}))
			found = stricter(found, j.roads.path(accessOf(withoutServer(call.Name)), spelling))
		}
	}
	judged := false
	for _, key := range slices.Sorted(maps.Keys(args)) {
		value, ok := args[key].(string)
		if !ok {
			continue
		}
		// Go matches JSON keys in any letter case, so a tool may read any of these.
		switch name := strings.ToLower(key); {
		case name == "command" && (call.Name == "shell" || slices.ContainsFunc(rules, rule.hasPattern)):
			found = stricter(found, j.line(ctx, rules, value))
		case name == "path":
			for _, spelling := range j.root.spellings(value) {
				found = stricter(found, decide(rules, subject{aPath, spelling}, j.fallback))
			}
		case name == "url":
			found = stricter(found, decide(rules, subject{aURL, value}, j.fallback))
			found = stricter(found, j.roads.address(value))
		default:
			continue
		}
		judged = true
	}
	if judged {
		return found
	}
	canonical, _ := json.Marshal(args) // it came from JSON
	return stricter(found, decide(rules, subject{anyArgs, string(canonical)}, j.fallback))
}

func (j *judge) rulesFor(tool string) []rule {
	var rules []rule
	for _, r := range j.rules {
		// A server's name before its tool's must not get a call past a restriction.
		restricts := r.verdict != allow && r.verdict >= j.fallback
		if r.tool.MatchString(tool) || restricts && r.tool.MatchString(withoutServer(tool)) {
			rules = append(rules, r)
		}
	}
	return rules
}

// withoutServer returns an MCP tool's own name, and any other name as it is.
func withoutServer(tool string) string {
	if _, own, qualified := strings.Cut(tool, "__"); qualified {
		return own
	}
	return tool
}

func (j *judge) line(ctx context.Context, rules []rule, line string) finding {
	parts, err := shellparse.Parse(line)
	if err != nil {
		return stricter(finding{ask, "the command could not be parsed: " + err.Error()},
			decide(rules, subject{aCommand, line}, j.fallback))
	}
	if len(parts) == 0 {
		return decide(rules, subject{aCommand, ""}, j.fallback)
	}
	var found finding
	for _, part := range parts {
		switch part.Kind {
		case shellparse.Command:
			found = stricter(found, decide(rules, subject{aCommand, part.Text}, j.fallback))
		case shellparse.Wrapped:
			found = stricter(found, restrict(rules, subject{aCommand, part.Text}))
		case shellparse.Reads:
			found = stricter(found, j.redirection(rules, "< ", part.Text, reads))
		case shellparse.Writes:
			found = stricter(found, j.redirection(rules, "> ", part.Text, writes))
		case shellparse.Address:
			found = stricter(found, j.roads.address(part.Text))
		default: // the files among the arguments follow
		}
	}
	if len(j.roads.rulesOn(reads|writes)) > 0 {
		for _, u := range j.root.uses(parts) {
			found = stricter(found, j.use(ctx, u))
		}
	}
	return found
}

// redirection also applies the path rules of the file tools.
func (j *judge) redirection(rules []rule, operator, target string, how access) finding {
	var found finding
	for _, spelling := range j.root.spellings(target) {
		found = stricter(found, decide(rules, subject{aRedirection, operator + spelling}, j.fallback))
		found = stricter(found, j.roads.path(how, spelling))
	}
	return found
}

// restrict applies only rules with patterns, and allows what they do not name.
func restrict(rules []rule, s subject) finding {
	patterned := slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return !r.hasPattern() })
	return decide(patterned, s, allow)
}

func decide(rules []rule, s subject, fallback verdict) finding {
	var best *rule
	var doubt finding
	for i := range rules {
		r := &rules[i]
		switch {
		case !r.matches(s):
			if r.verdict != allow && r.mightMatch(s) {
				doubt = finding{ask, fmt.Sprintf("%s may turn out to match the rule %s", s, r)}
			}
		case r.verdict == deny:
			return finding{deny, fmt.Sprintf("%s matches the rule %s", s, r)}
		case best == nil || r.outranks(best):
			best = r
		}
	}
	if best == nil {
		reason := fmt.Sprintf("%s matches no rule, and the default is %s", s, verdictNames[fallback])
		return stricter(finding{fallback, reason}, doubt)
	}
	return stricter(finding{best.verdict, fmt.Sprintf("%s matches the rule %s", s, best)}, doubt)
}

package agentfile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/tools"
)

type permissionsDef struct {
	Default  string        `key:"default" enum:"allow,ask,deny" doc:"For a call that no rule matches."`
	Allow    []string      `key:"allow" doc:"Calls that run."`
	Ask      []string      `key:"ask" doc:"Calls that wait for a person."`
	Deny     []string      `key:"deny" doc:"Calls that are refused."`
	Deadline time.Duration `key:"deadline" doc:"How long a person has before the call is refused."`
}

func (d *definition) rules() tools.Permissions {
	p := d.Permissions
	return tools.Permissions{Default: p.Default, Allow: p.Allow, Ask: p.Ask, Deny: p.Deny, Deadline: p.Deadline, Root: d.Workdir}
}

// addPermissions gives an agent its own rules and those of the flows that hold it. A flow
// passes its rules to its members, since an entrypoint can be run without the flow.
func (b *builder) addPermissions(def *definition, agent *synth.Agent) error {
	if def.Permissions != nil {
		own, err := def.rules().Policy()
		if err != nil {
			return b.blame(def.LineOf("permissions"), err)
		}
		def.policy = both(def.policy, own)
	}
	agent.Permissions = def.policy
	return nil
}

// both returns a policy that gives the stricter ruling of two. Outer may be nil.
func both(outer, inner synth.Policy) synth.Policy {
	if outer == nil {
		return inner
	}
	return func(ctx context.Context, call synth.ToolCall) synth.Ruling {
		return inner(ctx, call).And(outer(ctx, call))
	}
}

// A lateToolkit is one that lists its tools only when it is used, as an MCP server does.
type lateToolkit struct {
	// checks are those of the definitions that hold the toolkit.
	checks []*ruleCheck
}

// A ruleCheck reports the rules that match no tool, once every late toolkit has listed its tools.
type ruleCheck struct {
	report func(loaded []synth.Tool)

	mu      sync.Mutex
	waiting int
	loaded  map[*lateToolkit][]synth.Tool
}

// observeLate returns a toolkit that passes the tools which it loads to the checks of the rules above it.
func (b *builder) observeLate(kit synth.Toolkit) synth.Toolkit {
	late := new(lateToolkit)
	b.file.lateToolkits = append(b.file.lateToolkits, late)
	load := kit.Load
	kit.Load = func(ctx context.Context) ([]synth.Tool, error) {
		loaded, err := load(ctx)
		if err == nil {
			for _, check := range late.checks {
				check.add(late, loaded)
			}
		}
		return loaded, err
	}
	return kit
}

func (c *ruleCheck) add(from *lateToolkit, loaded []synth.Tool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, seen := c.loaded[from]; seen {
		return
	}
	c.loaded[from] = loaded
	if len(c.loaded) == c.waiting {
		c.report(slices.Concat(slices.Collect(maps.Values(c.loaded))...))
	}
}

// checkRules warns of a definition's rules that match no tool of its runner. If the runner
// holds late toolkits, the warning waits for their tools, and goes to [Options.Progress].
func (b *builder) checkRules(def *definition, runner synth.Runner, late []*lateToolkit) {
	if def.Permissions == nil && def.Untrusted == nil {
		return
	}
	warnings := func(loaded []synth.Tool) (found []string) {
		for _, name := range def.unmatchedSources(runner, loaded) {
			found = append(found, fmt.Sprintf("%s, line %d: %q, under untrusted, matches no tool", b.path, def.LineOf("untrusted"), name))
		}
		if def.Permissions == nil {
			return found
		}
		for _, rule := range def.rules().Unmatched(runner, loaded...) {
			found = append(found, fmt.Sprintf("%s, line %d: the permission rule %q matches no tool", b.path, def.LineOf("permissions"), rule))
		}
		return found
	}
	if len(late) == 0 {
		b.file.Warnings = append(b.file.Warnings, warnings(nil)...)
		return
	}
	check := &ruleCheck{waiting: len(late), loaded: map[*lateToolkit][]synth.Tool{}}
	check.report = func(loaded []synth.Tool) {
		for _, warning := range warnings(loaded) {
			if b.opts.Progress != nil {
				fmt.Fprintln(b.opts.Progress, "Warning:", warning)
			}
		}
	}
	for _, kit := range late {
		kit.checks = append(kit.checks, check)
	}
}

package agentfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/spell"
)

type guardDef struct {
	yamlkeys.At
	Name        string     `key:"name,short" doc:"no_pii_input, no_pii_output, redact_pii_input or redact_pii_output."`
	PII         *piiDef    `key:"pii" doc:"Personal data, in detail."`
	MaxCost     *float64   `key:"max_cost" doc:"US dollars, after which no model is called."`
	MaxTokens   *int       `key:"max_tokens" doc:"Tokens, after which no model is called."`
	ForbidTools []string   `key:"forbid_tools" doc:"Tools whose call stops the run. * matches anything."`
	RateLimit   *rateDef   `key:"rate_limit" doc:"How many runs may start in a sliding window."`
	Custom      *customDef `key:"custom" doc:"A program that passes or refuses text."`
	AllOf       []guardDef `key:"all_of" doc:"Guards that must all pass, in order."`
	AnyOf       []guardDef `key:"any_of" doc:"Guards of which one must pass."`
	Together    []guardDef `key:"together" doc:"Guards that must all pass, run at once."`
}

type piiDef struct {
	yamlkeys.At
	Action string   `key:"action,short" enum:"block,redact" doc:"What becomes of personal data. It is blocked by default."`
	On     []string `key:"on" doc:"input, tool_call, tool_result, output or answer. The default is output and tool_call."`
	Kinds  []string `key:"kinds" doc:"email, phone, card, ssn, iban, ip or secret. The default is all."`
}

type rateDef struct {
	Runs int           `key:"runs,short" doc:"Runs in the window."`
	Per  time.Duration `key:"per" doc:"The window. A minute by default."`
}

type customDef struct {
	yamlkeys.At
	Command    []string `key:"command,short" doc:"It reads {stage, text, tool} as JSON on stdin, and refuses with exit status 1."`
	On         []string `key:"on" doc:"input, tool_call, tool_result, output or answer. The default is output."`
	Suggestion string   `key:"suggestion" doc:"What to do about a refusal."`
}

var (
	stageNames = []string{"input", "tool_call", "tool_result", "output", "answer"}
	stages     = []synth.Stage{synth.OnInput, synth.OnToolCall, synth.OnToolResult, synth.OnOutput, synth.OnAnswer}
)

func (b *builder) addGuards(def *definition, agent *synth.Agent) error {
	guards, err := b.guards(def, def.Guards)
	agent.Guards = append(agent.Guards, guards...)
	return err
}

func (b *builder) guards(def *definition, defs []guardDef) ([]synth.Guard, error) {
	var guards []synth.Guard
	for _, g := range defs {
		parts, err := b.guardParts(def, g)
		switch {
		case err != nil:
			return nil, err
		case len(parts) == 0:
			return nil, b.fail(g.Line, "Give it a value, as in {max_cost: 0.50}, or remove it.", "a guard is empty")
		case len(parts) == 1:
			guards = append(guards, parts[0])
		default:
			guards = append(guards, guard.AllOf(parts...))
		}
	}
	return guards, nil
}

// guardParts returns a guard for each key of one item.
func (b *builder) guardParts(def *definition, g guardDef) (parts []synth.Guard, err error) {
	if g.MaxCost != nil && !(*g.MaxCost >= 0) || g.MaxTokens != nil && *g.MaxTokens < 1 || g.RateLimit != nil && (g.RateLimit.Runs < 1 || g.RateLimit.Per < 0) {
		return nil, b.fail(g.Line, "Give a positive number.", "a guard's limit is missing or negative")
	}
	add := func(part synth.Guard, fault error) {
		parts = append(parts, part)
		if err == nil {
			err = fault
		}
	}
	if g.Name != "" {
		add(b.namedGuard(g))
	}
	if g.PII != nil {
		add(b.piiGuard(*g.PII))
	}
	if g.MaxCost != nil {
		add(guard.MaxCost(*g.MaxCost), nil)
	}
	if g.MaxTokens != nil {
		add(guard.MaxTokens(*g.MaxTokens), nil)
	}
	if len(g.ForbidTools) > 0 {
		add(guard.ForbidTools(g.ForbidTools...), nil)
	}
	if r := g.RateLimit; r != nil {
		add(guard.RateLimit(r.Runs, cmp.Or(r.Per, time.Minute)), nil)
	}
	if g.Custom != nil {
		add(b.customGuard(def, *g.Custom))
	}
	for _, group := range []struct {
		defs    []guardDef
		combine func(...synth.Guard) synth.Guard
	}{{g.AllOf, guard.AllOf}, {g.AnyOf, guard.AnyOf}, {g.Together, guard.Together}} {
		if len(group.defs) > 0 {
			members, fault := b.guards(def, group.defs)
			add(group.combine(members...), fault)
		}
	}
	return parts, err
}

func (b *builder) namedGuard(g guardDef) (synth.Guard, error) {
	i, err := b.choose(g.Line, "guard", g.Name, []string{"no_pii_input", "no_pii_output", "redact_pii_input", "redact_pii_output"})
	return []synth.Guard{
		guard.NoPII(synth.OnInput), guard.NoPII(guard.Outgoing), guard.RedactPII(synth.OnInput), guard.RedactPII(guard.Outgoing),
	}[i], err
}

// choose returns the place of a word among its choices.
func (b *builder) choose(line int, what, word string, choices []string) (int, error) {
	i := slices.IndexFunc(choices, func(choice string) bool { return yamlkeys.Fold(choice) == yamlkeys.Fold(word) })
	if i < 0 {
		return 0, b.fail(line, fmt.Sprintf("Did you mean %q? The choices are %s.", spell.Nearest(word, choices), strings.Join(choices, ", ")),
			"there is no %s %.60q", what, word)
	}
	return i, nil
}

func (b *builder) stages(line int, names []string, usual synth.Stage) (on synth.Stage, _ error) {
	for _, name := range names {
		i, err := b.choose(line, "stage", name, stageNames)
		if err != nil {
			return 0, err
		}
		on |= stages[i]
	}
	return cmp.Or(on, usual), nil
}

func (b *builder) piiGuard(p piiDef) (synth.Guard, error) {
	var known []string
	for _, kind := range guard.PIIKinds() {
		known = append(known, string(kind))
	}
	var kinds []guard.PIIKind
	for _, name := range p.Kinds {
		i, err := b.choose(p.LineOf("kinds"), "kind of personal data", name, known)
		if err != nil {
			return synth.Guard{}, err
		}
		kinds = append(kinds, guard.PIIKind(known[i]))
	}
	// An enum is not checked where it is written alone.
	action, err := b.choose(p.Line, "action", cmp.Or(p.Action, "block"), []string{"block", "redact"})
	on, stageErr := b.stages(p.LineOf("on"), p.On, guard.Outgoing)
	return []func(synth.Stage, ...guard.PIIKind) synth.Guard{guard.NoPII, guard.RedactPII}[action](on, kinds...), cmp.Or(err, stageErr)
}

func (b *builder) customGuard(def *definition, c customDef) (synth.Guard, error) {
	args, err := b.program(c.Command, def.Workdir, c.LineOf("command"))
	on, stageErr := b.stages(c.LineOf("on"), c.On, synth.OnOutput)
	if err = cmp.Or(err, stageErr); err != nil {
		return synth.Guard{}, err
	}
	name, program := filepath.Base(args[0]), &command{args: args, dir: def.Workdir}
	suggestion := cmp.Or(c.Suggestion, "Start a new run with a request that the guard allows.")
	return synth.Guard{Name: name, On: on, Check: func(ctx context.Context, check *synth.Check) error {
		return guard.Func(name, on, suggestion, func(ctx context.Context, text string) error {
			seen := map[string]string{"stage": stageNames[slices.Index(stages, check.Stage)], "text": text}
			if check.Call != nil {
				seen["tool"] = check.Call.Name
			} else if check.Tool != "" {
				seen["tool"] = check.Tool
			}
			return askProgram(ctx, program, strictjson.Must(seen))
		}).Check(ctx, check)
	}}, nil
}

// askProgram takes exit status 1 for a refusal. Any other failure is a fault, which a resume retries.
func askProgram(ctx context.Context, program *command, input json.RawMessage) error {
	_, err := program.run(ctx, input)
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ctx.Err() != nil || ok && exit.ExitCode() == 1 {
		return err
	}
	return fault.New(synth.ErrConfig, "guard", "Mend the guard's program, and resume the run.", "%s failed: %v", program.args[0], err)
}

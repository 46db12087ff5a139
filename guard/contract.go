package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/clip"
)

// A Contract says what an agent must have done by the time that it answers. Add its
// Guard to an agent or a skill, and the findings are the Result's Validation.
// In a tool's name, * matches anything.
type Contract struct {
	// Name tells an agent's contracts apart. It is "contract" if empty.
	Name string
	// MustCall lists tools that must have been called with success, and MustNotCall
	// those that must not have been tried. To keep a call from running, see [ForbidTools].
	MustCall, MustNotCall []string
	// ToolOutputs gives, for a tool, text that one of its results must contain.
	ToolOutputs map[string]string
	// RequiredFields names fields that the JSON answer must have, with a value other than null.
	// Use dots for a nested field, as in "order.total".
	RequiredFields []string
	// Enforce holds the answer back, and makes a broken contract a violation.
	Enforce bool
}

// Guard returns the contract as a guard.
func (c Contract) Guard() synth.Guard {
	name, on := cmp.Or(c.Name, "contract"), synth.OnDone
	if c.Enforce {
		on = synth.OnAnswer
	}
	return synth.Guard{Name: name, On: on, Check: func(ctx context.Context, check *synth.Check) error {
		findings := c.Check(check.Text, check.Calls)
		if err := synth.Note(ctx, "validation/"+name, findings); err != nil {
			return err
		}
		if i := slices.IndexFunc(findings, func(f synth.Finding) bool { return !f.Passed }); i >= 0 && c.Enforce {
			return (&Violation{Guard: name, Rule: ErrContract, Reason: findings[i].Name + ": " + findings[i].Message, Suggestion: "Say in the instructions what the agent must do."}).stop()
		}
		return nil
	}}
}

// Check tests an answer, and the tool calls that led to it, against the contract. It returns a
// finding for each requirement.
func (c Contract) Check(answer string, calls []synth.ToolCall) []synth.Finding {
	var findings []synth.Finding
	find := func(name string, passed bool, otherwise string) {
		if passed {
			otherwise = ""
		}
		findings = append(findings, synth.Finding{Name: name, Passed: passed, Message: otherwise})
	}
	called := func(pattern string, fits func(synth.ToolCall) bool) bool {
		names := toolNames(pattern)
		return slices.ContainsFunc(calls, func(call synth.ToolCall) bool { return names.MatchString(call.Name) && fits(call) })
	}
	for _, tool := range c.MustCall {
		find("calls "+tool, called(tool, func(call synth.ToolCall) bool { return call.Error == "" }), "it was not called with success")
	}
	for _, tool := range c.MustNotCall {
		find("does not call "+tool, !called(tool, func(synth.ToolCall) bool { return true }), "it was called")
	}
	for _, tool := range slices.Sorted(maps.Keys(c.ToolOutputs)) {
		want := c.ToolOutputs[tool]
		find("output of "+tool, called(tool, func(call synth.ToolCall) bool { return call.Error == "" && strings.Contains(call.Result, want) }),
			fmt.Sprintf("no result contains %q", clip.Line(want, 200)))
	}
	for _, field := range c.RequiredFields {
		find("field "+field, hasField(json.RawMessage(answer), field), "the answer is not JSON with that field")
	}
	return findings
}

func hasField(value json.RawMessage, field string) bool {
	for key := range strings.SplitSeq(field, ".") {
		var members map[string]json.RawMessage
		if json.Unmarshal(value, &members) != nil {
			return false
		}
		value = members[key]
	}
	return value != nil && string(value) != "null"
}

package synth

import (
	"cmp"
	"encoding/json"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
)

// This file lets the person who approves a call replace its arguments.

// ruleOn returns the ruling on a call of the permissions above s, and of the tool's own rule.
func (s *scope) ruleOn(c *invocation) Ruling {
	ruling := s.rule(s, c.ToolCall)
	if c.tool.Rule == nil || ruling.Deny {
		return ruling
	}
	return ruling.And(c.tool.Rule(s, c.ToolCall))
}

func denial(tool string, ruling Ruling) error {
	reason := cmp.Or(ruling.Reason, "the agent's policy forbids this call")
	return fault.New(ErrRejected, "permissions", "", "permission denied for %s: %s", tool, reason)
}

// fitEdit checks the arguments that come with an approval. It returns nil if they are those that were shown.
func (p *Pending) fitEdit(value json.RawMessage) (json.RawMessage, error) {
	if p.Schema == nil {
		return nil, fault.New(ErrConfig, "answer", "Approve it without a value, or reject it.", "the arguments of item %s cannot be edited", p.ID)
	}
	args, err := fitValue(p.Schema, value)
	if err != nil || !isArguments(string(args)) {
		return nil, fault.New(ErrConfig, "answer", "Give all of the arguments, fitting this schema: "+string(p.Schema),
			"the edited arguments for %s: %v", p.Tool, cmp.Or(err, errNoObject))
	}
	if strictjson.Equal(args, p.Args) {
		return nil, nil
	}
	return args, nil
}

var errNoObject error = fault.New(ErrConfig, "answer", "", "they are not a JSON object")

// editIn returns the arguments that an answer gives to an approval, or nil. An item
// without a schema takes no edits, so the value of its answer is none.
func editIn(item json.RawMessage, answer *Answer) json.RawMessage {
	if answer.Action != Approve || answer.Value == nil || decodePending(item).Schema == nil {
		return nil
	}
	return answer.json()
}

// wasEdited reports whether a recorded call was approved with other arguments.
func (s *session) wasEdited(c *invocation) bool {
	approval := s.run.Lookup(c.Step + approvalSuffix)
	return approval.End != nil && editIn(approval.Step.Input, record.OutputAs[Answer](approval.End)) != nil
}

// applyEdit gives an approved call any arguments that came with the answer. They face the
// guards, the schema and the rules again. A rule that asks is met, since a person chose them.
func (s *session) applyEdit(at *scope, c *invocation, answer *Answer) (err error) {
	edit := editIn(c.approval.Input, answer)
	if edit == nil {
		return nil
	}
	c.Args, c.edited = edit, true
	if c.Args, err = s.checkOwnCall(at, c.Step+approvalSuffix+"~check", c.ToolCall); err != nil {
		return err
	}
	args, err := schema.Check(c.tool.Schema, c.Args)
	if err != nil {
		c.refusal = badArguments(c.Name, err)
		return nil
	}
	c.Args = args
	if ruling := at.ruleOn(c); ruling.Deny {
		c.refusal = denial(c.Name, ruling)
	}
	return nil
}

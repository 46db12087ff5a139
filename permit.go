package synth

import (
	"cmp"
	"errors"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// This file decides whether a call may run: its tool must exist, its arguments must
// fit, and the permissions, or a person, must allow it.

// prepare sets a call's tool, and either its refusal or any approval that it needs.
// Its error ends the agent.
func (s *session) prepare(at *scope, c *invocation) error {
	recorded := s.run.Lookup(c.Step)
	c.replayed = recorded.End != nil
	if s.calls.Add(1) > int64(s.limits.MaxToolCalls) && recorded.Step == nil {
		return fault.New(ErrLimit, "limits", "Raise limits.max_tool_calls (Limits.MaxToolCalls in Go), and resume the run.",
			"the agent has made %d tool calls", s.limits.MaxToolCalls)
	}
	box, err := s.toolbox(false)
	if err == nil && !c.replayed && box.find(c.Name) == nil {
		box, err = s.toolbox(true)
	}
	if err != nil {
		return err
	}
	s.trust.markEarlier.Do(func() { s.markEarlierCalls(box) })
	c.tool = box.find(c.Name)
	if c.replayed && c.tool != nil && recorded.Step.Mark == "" && recorded.End.Succeeded() {
		if mark := at.markOfTool(c.tool); mark != "" { // the tool was declared untrusted after the call
			s.run.Mark(recorded.Step, record.Mark{Mark: mark})
		}
	}
	edit, edited := s.run.edit(c.Step)
	if edited {
		c.refusal = nil // it was about the model's own arguments
	}
	c.edited = edited || c.replayed && s.wasEdited(c)
	switch {
	case c.replayed && c.fromModel, c.refusal != nil:
		return nil
	case c.tool == nil && box.searches():
		c.refusal = fault.New(ErrNotFound, "tool", "", "there is no tool %q: %w", clip.Head(c.Name, 100), errNoToolNamed)
		return nil
	case c.tool == nil:
		c.refusal = fault.New(ErrNotFound, "tool", "", "there is no tool %q; the tools are %v", clip.Head(c.Name, 100), box.names())
		return nil
	case edited && !isArguments(edit.String()):
		c.refusal = unreadableArguments(c.Name, edit.String())
		return nil
	case edited:
		// The guards have seen only the model's arguments.
		c.Args = []byte(edit.String())
		if c.Args, err = s.checkOwnCall(at, c.Step+"~edit-"+digest(c.Args), c.ToolCall); err != nil {
			return err
		}
	}
	c.Name = c.tool.Name
	checker, err := schema.Compile(c.tool.Schema)
	if err != nil {
		return fault.New(ErrConfig, "tool", "Correct the tool's schema.", "tool %s: %v", c.Name, err)
	}
	args, err := checker.Check(c.Args)
	if err != nil {
		c.refusal = badArguments(c.Name, err)
		return nil
	}
	c.Args = args
	if box.isSearch(c.Name) {
		c.derived = true // a server wrote the descriptions, so a value in one is not the developer's
		return nil
	}
	if c.replayed || box.isReadResult(c.tool) { // read_result shows only what an allowed call has returned
		c.derived = s.run.mark() != ""
		return nil
	}
	if recorded.Step == nil && s.repeatsWaitingCall(c) {
		c.refusal = errors.New(alreadyWaiting)
		return nil
	}
	return s.permit(at, c, recorded.Step != nil)
}

func badArguments(tool string, err error) error {
	return fault.New(llm.ErrBadRequest, "tool", "", "invalid arguments for %s: %v", tool, err)
}

// approvalSuffix follows the key of a call in the key of its approval.
const approvalSuffix = "~approval"

// permit applies the permissions, and the rule on untrusted text, to a call. Started is set if an earlier attempt began it.
func (s *session) permit(at *scope, c *invocation, started bool) error {
	ruling, untrusted, err := s.ruleOnTrust(at, c)
	if err != nil {
		return err
	}
	permitted := at.ruleOn(c)
	ruling.Deadline = permitted.Deadline
	ruling = ruling.And(permitted)
	if ruling.Deny {
		c.refusal = denial(c.Name, ruling)
		return nil
	}
	if !ruling.Ask && !s.Resumed() {
		return nil
	}
	// An approval that was raised still needs its answer, even if the rules no longer ask for one.
	key := c.Step + approvalSuffix
	raised := s.run.Lookup(key).Step != nil
	if !raised && (!ruling.Ask || started) {
		return nil
	}
	item := Pending{Kind: KindApproval, Step: c.Step, Tool: c.Name, Args: c.Args, Prompt: cmp.Or(ruling.Reason, "Allow the call to "+c.Name+"?")}
	item.Untrusted = untrusted
	item.Dir = c.tool.Dir
	item.CallID, item.Schema = c.ID, c.tool.Schema
	item.setDeadline(ruling.Deadline, Reject)
	c.approval, err = raise(at, &at.Scope, key, item)
	return err
}

// awaitApprovals takes the answers to the calls' approvals. Pause is set if any has none yet.
func (s *session) awaitApprovals(at *scope, calls []invocation) (pause, _ error) {
	for i := range calls {
		c := &calls[i]
		if c.approval == nil {
			continue
		}
		answer, err := s.run.await(at, &at.Scope, c.approval)
		switch {
		case errors.Is(err, ErrPaused):
			c.waiting = true
			pause = err
		case err != nil:
			return nil, err
		case answer.Action == Reject:
			c.decided = true
			c.refusal = answer.refusal("the call to " + c.Name)
		default:
			c.decided = true
			if err := s.applyEdit(at, c, answer.Answer); err != nil {
				return nil, err
			}
		}
	}
	return pause, nil
}

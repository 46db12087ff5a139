package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// An invocation is one tool call on its way from the model's reply to a result.
type invocation struct {
	ToolCall
	tool *Tool
	// refusal is why the tool will not run. It is recorded as the call's error.
	refusal  error
	approval *node
	// waiting is set while the approval has no answer, and decided once it has.
	waiting, decided bool
	replayed         bool

	node *node
	err  error
}

// CallTool is a step that calls a tool of the agent that ctx belongs to, as a model
// would: through its guards, schema, permissions, middleware and limits. The
// arguments are any value that encodes as a JSON object.
func CallTool(ctx context.Context, step, tool string, args any) (Value, error) {
	at, err := sessionOf(ctx, "CallTool")
	if err != nil {
		return Value{}, err
	}
	s, within := at.agent, *at
	within.Context = ctx
	call := ToolCall{ID: step, Name: s.canonicalName(tool), Args: json.RawMessage("{}"), Step: at.keyFor(step)}
	if args != nil {
		if call.Args, err = marshal(args, "the arguments"); err != nil {
			return Value{}, err
		}
	}
	checked, _, err := s.guardStep(&within, call.Step+"~check", OnToolCall, func(at *scope) (checkedRecord, error) {
		args, err := s.checkCall(at, call)
		return checkedRecord{Args: []json.RawMessage{args}}, err
	})
	if err != nil {
		return Value{}, err
	}
	if checked != nil {
		call.Args = checked.Args[0]
	}
	calls := []invocation{{ToolCall: call}}
	if err := s.invokeAll(&within, calls, nil); err != nil {
		return Value{}, err
	}
	if calls[0].err != nil {
		return Value{}, calls[0].err
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return *outputAs[Value](calls[0].node), nil
}

// runCalls runs a reply's calls and adds their results to the conversation. It
// returns the agent's answer if one of the tools is final.
func (t *turn) runCalls(parts []llm.Part) (answer *Value, _ error) {
	calls := make([]invocation, len(parts))
	for i, p := range parts {
		calls[i].ToolCall = ToolCall{ID: p.ID, Name: p.Name, Args: p.Args, Step: t.key + "/tool-" + strconv.Itoa(i+1)}
		if p.Text != "" {
			calls[i].refusal = badArguments(p.Name, fmt.Errorf("they are not a JSON object: %s", clip.Middle(p.Text, 300, nil)))
		} else if p.Name == resultTool && t.output.checker != nil {
			calls[i].refusal = errors.New("not accepted: give the final answer alone, once you have the other results")
		}
	}
	if err := t.invokeAll(t.scope, calls, t); err != nil {
		return nil, err
	}
	results := &llm.Message{Role: llm.Tool, Parts: make([]llm.Part, len(calls))}
	t.run.mu.Lock()
	for i, c := range calls {
		result := &results.Parts[i]
		*result = c.node.resultPart(parts[i])
		if edit, ok := t.run.first.Edits[c.Step]; ok {
			result.Text = "[The call was made with the arguments " + edit.String() + " instead.]\n" + result.Text
		}
		if result.Text = t.fitResult(c.node, result.Text); answer == nil && c.err == nil && c.tool != nil && c.tool.Final {
			answer = new(*outputAs[Value](c.node))
		}
	}
	t.run.mu.Unlock()
	if t.talk.Add(results); answer != nil && t.output.checker != nil {
		if err := t.output.stillFits(answer.String()); err != nil {
			return nil, err
		}
		*answer = Value{JSON: json.RawMessage(answer.String()), Files: answer.Files}
	}
	if answer != nil && t.gate != nil {
		t.gate.shown.Reset() // the answer follows what the model said; it does not replace it
	}
	return answer, nil
}

// resultPart returns what a finished tool step tells the model.
func (n *node) resultPart(call llm.Part) llm.Part {
	result := llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name}
	if n.end.Error != nil {
		result.Failed, result.Text = true, n.end.Error.Message
	} else {
		value := outputAs[Value](n)
		result.Text, result.Files = value.String(), value.Files
	}
	return result
}

// invokeAll raises every approval, and then runs the calls in order, neighbours
// that allow it together. Its error is a pause, or one that ends the run.
func (s *session) invokeAll(at *scope, calls []invocation, t *turn) error {
	for i := range calls {
		if err := s.prepare(at, &calls[i], t != nil); err != nil {
			return err
		}
	}
	var paused error
	for i := range calls {
		c := &calls[i]
		if c.approval == nil {
			continue
		}
		answer, err := at.await(at, c.approval)
		if c.waiting, c.decided = errors.Is(err, ErrPaused), err == nil; c.waiting {
			paused = err
		} else if err != nil {
			return err
		} else if answer.Action == Reject {
			c.refusal = answer.refusal("the call to " + c.Name)
		}
	}
	behind := false // an earlier call waits for approval
	for rest := calls; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[0].runsTogether() && rest[size].runsTogether() {
			size++
		}
		batch := rest[:size]
		s.invokeTogether(at, batch, behind, t != nil)
		var stop error
		for i := range batch {
			behind = behind || batch[i].waiting
			if err := batch[i].stop(); err != nil && (stop == nil || errors.Is(stop, ErrPaused)) {
				stop = err
			}
		}
		if rest = rest[size:]; stop != nil {
			return stop
		}
	}
	return paused
}

func (c *invocation) runsTogether() bool {
	return c.tool == nil || c.tool.Effect == Read || c.tool.Concurrent
}

// stop returns the call's error if it is not one for the model to read.
func (c *invocation) stop() error {
	if c.err == nil || c.node == nil || c.node.end == nil {
		return c.err
	}
	if e := c.node.end.Error; e == nil || e.stored.Fatal || e.Kind == ErrGuard {
		return c.err
	}
	return nil
}

// prepare finds the call's tool, checks its arguments, and asks the agent's policy.
func (s *session) prepare(at *scope, c *invocation, fromModel bool) error {
	recorded, _ := s.run.lookUp(c.Step)
	if s.calls.Add(1) > int64(s.limits.MaxToolCalls) && recorded == nil {
		return failure(ErrLimit, "limits", "Raise limits.max_tool_calls (Limits.MaxToolCalls in Go), and resume the run.", "the agent has made %d tool calls", s.limits.MaxToolCalls)
	}
	c.replayed = recorded != nil && recorded.end != nil
	box, err := s.toolbox(false)
	if err == nil && !c.replayed && box.find(c.Name) == nil {
		box, err = s.toolbox(true)
	}
	if err != nil {
		return err
	}
	if c.tool = box.find(c.Name); c.replayed && fromModel || c.refusal != nil {
		return nil
	}
	if c.tool == nil {
		c.refusal = failure(ErrNotFound, "tool", "", "there is no tool %q; the tools are %v", clip.Head(c.Name, 100), box.names())
		return nil
	}
	if edit, ok := s.run.first.Edits[c.Step]; ok && json.Valid([]byte(edit.String())) {
		c.Args = json.RawMessage(edit.String())
	}
	checker, err := schema.Compile(c.tool.Schema)
	if c.Name = c.tool.Name; err != nil {
		return failure(ErrConfig, "tool", "Correct the tool's schema.", "tool %s: %v", c.Name, err)
	}
	args, err := checker.Check(c.Args)
	if err != nil {
		c.refusal = badArguments(c.Name, err)
		return nil
	}
	if c.Args = args; c.replayed {
		return nil
	}
	return s.permit(at, c, recorded != nil)
}

func (s *session) permit(at *scope, c *invocation, started bool) (err error) {
	var ruling Ruling
	if s.def.Permissions != nil && (c.Name != readResultTool || !s.clipped) {
		ruling = s.def.Permissions(at, c.ToolCall)
	}
	if ruling.Deny {
		c.refusal = failure(ErrRejected, "permissions", "", "permission denied for %s: %s", c.Name, cmp.Or(ruling.Reason, "the agent's policy forbids this call"))
	}
	if !ruling.Ask && !s.node.recorded || ruling.Deny {
		return nil
	}
	key := c.Step + "~approval"
	if asked, _ := s.run.lookUp(key); asked != nil || ruling.Ask && !started {
		item := Pending{Kind: KindApproval, Step: c.Step, Tool: c.Name, Args: c.Args, Prompt: cmp.Or(ruling.Reason, "Allow the call to "+c.Name+"?")}
		item.setDeadline(ruling.Deadline, false)
		c.approval, err = at.raise(at, key, item)
	}
	return err
}

func badArguments(tool string, err error) error {
	return failure(ErrorKind(llm.ErrBadRequest), "tool", "", "invalid arguments for %s: %v", tool, err)
}

// invokeTogether runs a batch. Behind a call that waits, only what a person has decided on goes ahead.
func (s *session) invokeTogether(at *scope, batch []invocation, behind, fromModel bool) {
	if len(batch) == 1 {
		if c := &batch[0]; !c.waiting && (!behind || c.decided) {
			s.invoke(at, c, fromModel)
		}
		return
	}
	var running sync.WaitGroup
	slots := make(chan struct{}, min(s.limits.MaxConcurrency, len(batch)))
	for i := range batch {
		if c := &batch[i]; !c.waiting && (!behind || c.decided) {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				s.invoke(at, c, fromModel)
			})
		}
	}
	running.Wait()
}

func (s *session) invoke(at *scope, c *invocation, fromModel bool) {
	step := plan{key: c.Step, anyInput: fromModel, startRecord: startRecord{Kind: kindTool, Name: c.Name, CallID: c.ID, Effect: Read, Input: c.Args}}
	if c.refusal == nil && c.tool != nil {
		// Where the result is the answer, it waits for the guards on that.
		step.Effect, step.timeout, step.Held = c.tool.Effect, c.tool.Timeout, at.held && (c.tool.Final || s.def.isDirect())
		if step.timeout == 0 && step.Effect != Group {
			step.timeout = s.limits.ToolTimeout
		}
	}
	hooks := &s.def.Hooks
	c.node, c.err = at.execute(at, step, func(inner *scope) (endRecord, error) {
		if hooks.ToolUse != nil {
			hooks.ToolUse(inner, c.ToolCall)
		}
		if c.refusal != nil {
			return endRecord{}, c.refusal
		}
		value, err := c.tool.Run(inner, c.Args)
		if err != nil {
			return endRecord{}, err
		}
		end, err := endOf(value)
		if err != nil {
			err = fmt.Errorf("the call ran, but %w", err)
		}
		return end, err
	})
	if c.replayed || c.node == nil || c.node.end == nil {
		return
	}
	if hooks.ToolResult != nil {
		s.run.mu.Lock()
		call := c.node.toolCall()
		s.run.mu.Unlock()
		hooks.ToolResult(at, call)
	}
	if c.err != nil && c.stop() == nil {
		hooks.tellError(at, c.err)
	}
}

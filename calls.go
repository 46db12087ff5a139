package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// An invocation is one tool call on its way from the model's reply to a result.
type invocation struct {
	ToolCall
	// fromModel is set if a recorded reply holds the call, and not the code of a loop.
	fromModel bool
	// asked holds the arguments as that reply gave them.
	asked json.RawMessage
	// edited is set if a fork or the person who approved the call has replaced them.
	edited bool

	// These are set by [session.prepare].

	tool *Tool
	// refusal is why the tool will not run. It is recorded as the call's error.
	refusal  error
	approval *engine.Waiter
	// replayed is set if the journal has the call's end.
	replayed bool
	// derived is set if the arguments may follow untrusted text.
	derived bool

	// waiting is set while the approval has no answer, and decided once it has.
	waiting, decided bool

	// step is nil if the call has not started.
	step *record.Step
	// end is nil if the call has not run, or is still open.
	end *record.End
	err error
	// afterwards is an error that ends the agent though the call has ended: the verdict
	// on its result, or the panic of a hook that was told of it.
	afterwards error
}

// runCalls runs a reply's calls and adds their results to the conversation. It
// returns the agent's answer if one of the tools is final.
func (t *turn) runCalls(parts []llm.Part) (*Value, error) {
	calls := make([]invocation, len(parts))
	for i, p := range parts {
		c := &calls[i]
		c.ToolCall = ToolCall{ID: p.ID, Name: p.Name, Args: p.Args, Step: t.key + "/tool-" + strconv.Itoa(i+1)}
		c.fromModel, c.asked = true, p.Args
		if p.Text != "" {
			c.refusal = unreadableArguments(p.Name, p.Text)
		} else if t.isWithheld(p.Name) {
			c.refusal = fmt.Errorf("the tool %s is not on offer in this turn", p.Name)
		} else if p.Name == resultTool && t.output.checker != nil {
			c.refusal = errors.New("not accepted: give the final answer alone, once you have the other results")
		}
	}
	aside, err := t.invokeOrSetAside(calls)
	if err != nil {
		return nil, err
	}
	results := &llm.Message{Role: llm.Tool, Parts: make([]llm.Part, len(calls))}
	for i := range calls {
		result := llm.Part{Kind: llm.ResultPart, Text: stillWaiting}
		if !slices.Contains(aside, calls[i].Step) {
			result = t.resultFor(&calls[i])
		}
		result.ID, result.Name = parts[i].ID, parts[i].Name
		results.Parts[i] = result
	}
	final := slices.IndexFunc(calls, func(c invocation) bool {
		return c.err == nil && c.tool != nil && c.tool.Final && !slices.Contains(aside, c.Step)
	})
	t.addResults(calls, aside, results)
	if final < 0 {
		return nil, nil
	}
	return t.finalAnswer(&calls[final])
}

// resultFor returns what the model is told of a call that has ended.
func (t *turn) resultFor(c *invocation) llm.Part {
	result := resultPart(c.end, llm.Part{})
	if c.edited {
		result.Text = "[The arguments were changed to " + string(c.step.Input) + ".]\n" + result.Text
	}
	result.Text = t.fitResult(c.Step, result.Text)
	return result
}

// addResults adds a turn's results to the conversation. If one is the answer, that follows, so the
// conversation must not have it twice, or before the guards have passed it. A hand-off brings the
// other agent's calls, even if it has failed.
func (t *turn) addResults(calls []invocation, aside []string, results *llm.Message) {
	if !slices.ContainsFunc(calls, func(c invocation) bool { return c.tool != nil && c.tool.Final }) {
		t.window.Add(results)
		return
	}
	said := []*llm.Message{results}
	t.run.Inspect(func(tree *record.Tree) {
		for i, c := range calls {
			if !slices.Contains(aside, c.Step) && (c.step.Held && c.err == nil || c.step.Final && targetOf(c.step) != nil) {
				result, following := resultForThread(tree, c.step, results.Parts[i])
				results.Parts[i] = result
				said = append(said, following...)
			}
		}
	})
	for _, m := range said {
		t.window.Add(m)
	}
}

// finalAnswer makes the result of a final tool the agent's answer. It returns nil if a validator objects.
func (t *turn) finalAnswer(c *invocation) (*Value, error) {
	result := *record.OutputAs[Value](c.end)
	if t.output.checker != nil {
		if err := t.output.stillFits(result.String()); err != nil {
			return nil, err
		}
		result.JSON = []byte(result.String())
		result.Text = ""
	}
	if t.gate != nil {
		t.gate.shown.Reset() // the answer follows what the model said, and does not replace it
	}
	if c.tool != nil && c.tool.Runner != nil && c.tool.Runner.Describe().Steerable {
		return &result, nil // the built-in loop of that agent has called this one's validator
	}
	complaint, err := t.validate(result)
	if complaint == nil || err != nil {
		return &result, err
	}
	t.window.Add(t.output.correction(nil, complaint))
	return nil, t.rejectAnswer(llm.StopEnd, complaint)
}

// resultPart returns what a finished tool step tells the model.
func resultPart(end *record.End, call llm.Part) llm.Part {
	result := llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name}
	if end.Error != nil {
		result.Failed, result.Text = true, end.Error.Message
		return result
	}
	value := record.OutputAs[Value](end)
	result.Text, result.Files = value.String(), value.Files
	return result
}

func unreadableArguments(tool, text string) error {
	if record.TooDeep([]byte(text)) {
		return badArguments(tool, fmt.Errorf("they are nested more than %d levels deep", record.MaxDepth))
	}
	return badArguments(tool, fmt.Errorf("they are not a JSON object: %s", clip.Middle(text, 300, nil)))
}

// invokeAll raises every approval, and then runs the calls in order. Neighbours that
// allow it run together. Its error is a pause, or one that ends the agent.
func (s *session) invokeAll(at *scope, calls []invocation) error {
	for i := range calls {
		if err := s.prepare(at, &calls[i]); err != nil {
			return err
		}
	}
	pause, err := s.awaitApprovals(at, calls)
	if err != nil {
		return err
	}
	behind := false // an earlier call waits for approval
	for rest := calls; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[0].runsTogether() && rest[size].runsTogether() {
			size++
		}
		batch := rest[:size]
		rest = rest[size:]
		s.invokeTogether(at, batch, behind)
		behind = behind || slices.ContainsFunc(batch, func(c invocation) bool { return c.waiting })
		stop := stopErrorOf(batch)
		if errors.Is(stop, ErrPaused) && at.Replaying() {
			// No call starts in such a pass, and a later one may hold the write that the engine is looking for.
			pause = stop
		} else if stop != nil {
			return stop
		}
	}
	return pause
}

// stopErrorOf returns the error with which a batch ends its agent, or nil. A failure takes
// precedence over a pause. It wraps the other failures, so that a resume retries them all.
func stopErrorOf(batch []invocation) (stop error) {
	for i := range batch {
		switch err := batch[i].stopError(); {
		case err == nil:
		case stop == nil || errors.Is(stop, ErrPaused):
			stop = err
		case !errors.Is(err, ErrPaused):
			stop = fmt.Errorf("%w%.0w", stop, err)
		}
	}
	return stop
}

func (c *invocation) runsTogether() bool {
	return c.tool == nil || c.tool.Effect == Read || c.tool.Concurrent
}

// mayRun reports whether the call goes ahead now. Behind a call that waits for
// approval, only those go ahead that a person has decided on, or that have already run.
func (c *invocation) mayRun(behind bool) bool {
	return !c.waiting && (!behind || c.decided || c.replayed)
}

// stopError returns the call's error if it is not one for the model to read.
func (c *invocation) stopError() error {
	switch {
	case c.afterwards != nil:
		return c.afterwards
	case !c.end.Failed(), c.end.Facts.Fatal, c.end.Error.Kind == ErrGuard:
		return c.err
	}
	return nil
}

func (s *session) invokeTogether(at *scope, batch []invocation, behind bool) {
	if len(batch) == 1 {
		if batch[0].mayRun(behind) {
			s.invoke(at, &batch[0])
		}
		return
	}
	var running sync.WaitGroup
	slots := make(chan struct{}, min(s.limits.MaxConcurrency, len(batch)))
	for i := range batch {
		c := &batch[i]
		if !c.mayRun(behind) {
			continue
		}
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			s.invoke(at, c)
		})
	}
	running.Wait()
}

// invoke executes a call as a step. A refused call is a step too, so that the model is told the same on a resume.
func (s *session) invoke(at *scope, c *invocation) {
	plan := &engine.Plan{
		Key:   c.Step,
		Start: record.Start{Kind: record.KindTool, Name: c.Name, CallID: c.ID, Effect: record.Read, Input: c.Args},
		// The recorded reply fixes a model's call, even if the schema's defaults have changed since.
		AnyInput:       c.fromModel || c.edited,
		PanicIsFailure: true,
	}
	if c.refusal == nil && c.tool != nil {
		plan.Effect = record.Effect(c.tool.Effect)
		plan.Mark, plan.Derived = at.markOfTool(c.tool), c.derived
		// A result that is the answer waits for the guards on the answer.
		plan.Held = at.held && (c.tool.Final || s.def.isDirect())
		plan.Final, plan.Stay, plan.Interruptible = c.tool.Final, c.tool.Stay, c.tool.Interruptible
		if undo := c.tool.Undo; undo != nil {
			plan.Undo = at.undoFunc(func(ctx context.Context, args json.RawMessage, end *record.End) error {
				return undo(ctx, FinishedCall{Args: args, Result: *record.OutputAs[Value](end), Kept: end.Kept})
			})
		}
		plan.Timeout = c.tool.Timeout
		if plan.Timeout == 0 && plan.Effect != record.Group {
			plan.Timeout = s.limits.ToolTimeout
		}
	}
	out, err := at.execute(at, plan, func(inner *scope) (*record.End, error) { return s.runTool(inner, c) })
	c.step, c.end, c.err = out.Step, out.End, err
	if c.end == nil {
		return
	}
	c.afterwards = s.screeningError(c.step)
	if hooks := &s.def.Hooks; !c.replayed && (hooks.ToolResult != nil || hooks.Error != nil) {
		c.afterwards = cmp.Or(protect(func() { s.reportResult(at, c) }), c.afterwards)
	}
}

// runTool is the body of a tool's step.
func (s *session) runTool(inner *scope, c *invocation) (*record.End, error) {
	if hook := s.def.Hooks.ToolUse; hook != nil && !inner.Inert() {
		if err := protect(func() { hook(inner, c.ToolCall) }); err != nil {
			return nil, Fatal(err)
		}
	}
	if c.refusal != nil {
		return nil, c.refusal
	}
	inner.handoff = c.tool.Final && c.tool.Runner != nil
	value, err := c.tool.Run(inner, c.Args)
	value, err = s.screen(inner, c.ToolCall, value, err)
	if err != nil {
		return nil, err
	}
	end, err := endOf(value)
	if err != nil {
		return nil, fmt.Errorf("the call ran, but %w", err)
	}
	return end, nil
}

func (s *session) reportResult(at *scope, c *invocation) {
	hooks := &s.def.Hooks
	if hooks.ToolResult != nil {
		var call ToolCall
		s.run.Inspect(func(*record.Tree) { call = toolCallOf(c.step) })
		hooks.ToolResult(at, call)
	}
	if c.err != nil && c.stopError() == nil {
		hooks.tellError(at, c.err)
	}
}

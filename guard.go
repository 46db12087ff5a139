package synth

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// A Stage is a point in an agent's work where guards run. Stages combine with |.
type Stage uint8

// The stages. Guards on OnModel and OnToolCall also cover the agent's children.
const (
	// OnInput comes before the first model call.
	OnInput Stage = 1 << iota
	// OnModel comes before each attempt to call a model.
	OnModel
	// OnToolCall sees each call before anyone else does.
	OnToolCall
	// OnAnswer sees the final answer, which is held back until it passes.
	OnAnswer
	// OnOutput sees all of the model's text before anyone else does, the answer
	// after OnAnswer. With either, the model's reasoning is never shown.
	OnOutput
	// OnDone sees the answer once it has been released, and cannot change it.
	OnDone

	inheritedStages = OnModel | OnToolCall
)

// A Guard is a rule that can rewrite what passes through an agent, or stop the
// run. Each check is a step, and a resume never asks for a verdict twice.
// Package guard has ready-made ones.
type Guard struct {
	Name string
	On   Stage
	// Check may change c.Text or c.Call.Args. An error is a verdict, of kind
	// [ErrGuard], unless it has another kind: then it is a fault that a resume retries.
	Check func(ctx context.Context, c *Check) error
	// Settled keeps a stream live under an OnOutput guard. It returns how many
	// bytes at the start of text can be judged whatever follows, and those go to
	// Check as a Partial. If it is nil, all text waits for the end of the reply.
	Settled func(text string) int
}

// A Check is what a guard looks at.
type Check struct {
	Stage Stage
	// Text is the input, output or answer. If JSON is set, it must stay valid JSON.
	Text string
	JSON bool
	// Partial marks a piece of a stream, and Before is the end of the text that
	// preceded it. The whole text is checked again afterwards.
	Partial bool
	Before  string
	// Earlier marks a message of the conversation that came with the input.
	Earlier bool
	// Call is set at OnToolCall.
	Call *ToolCall

	// Agent is the guard's own agent, and Input its input.
	Agent *Agent
	Input string
	// At OnModel: the model about to be called, and what the guard's agent and
	// its children have used so far. Cost is nil if unknown.
	Model llm.Model
	Usage llm.Usage
	Cost  *float64
	// At OnAnswer and OnDone: the agent's tool calls, the schema that its model's
	// answer was held to, if any, and the time since it started or resumed.
	Calls   []ToolCall
	Schema  json.RawMessage
	Elapsed time.Duration
}

func (s *session) holdsText() bool { return s.stages&(OnOutput|OnAnswer) != 0 }

func (s *session) checksReplies() bool { return s.holdsText() || s.stages&OnToolCall != 0 }

func (s *session) newCheck(stage Stage, text string) *Check {
	return &Check{Stage: stage, Text: text, Agent: s.def, Input: s.input.String()}
}

func runGuards(ctx context.Context, guards []Guard, c *Check) error {
	for _, g := range guards {
		if g.On&c.Stage == 0 {
			continue
		}
		if err := g.Check(ctx, c); err != nil {
			if flatten(err).Kind != errOther || ctx.Err() != nil {
				return err
			}
			return fmt.Errorf("%w: %w", failure(ErrGuard, g.Name, "Start a new run with a request that the guard allows.", "guard %s", g.Name), err)
		}
	}
	return nil
}

// guardStep runs checks as one step, if any guard wants the stages or the journal
// has the step. It returns nil otherwise, and reports whether the checks ran now.
func (s *session) guardStep(at *scope, key string, stages Stage, checks func(*scope) (checkedRecord, error)) (_ *checkedRecord, ran bool, _ error) {
	if s.stages&stages == 0 {
		if n, _ := s.run.lookUp(key); n == nil {
			return nil, false, nil
		}
	}
	step := plan{key: key, startRecord: startRecord{Kind: kindGuard, Effect: Group, Held: s.quiet}}
	n, err := at.execute(at, step, func(inner *scope) (endRecord, error) {
		ran, inner.held = true, true
		checked, err := checks(inner)
		if err != nil {
			return endRecord{}, err
		}
		data, err := marshal(checked, "what the guards passed")
		return endRecord{Output: data}, err
	})
	if err != nil {
		return nil, ran, err
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return outputAs[checkedRecord](n), ran, nil
}

func (s *session) checkInput(in Value) (Value, error) {
	s.input = in
	checked, _, err := s.guardStep(s.scope, s.node.key+"/input", OnInput, func(at *scope) (checked checkedRecord, _ error) {
		for _, m := range in.History {
			earlier := s.newCheck(OnInput, m.Text())
			earlier.Earlier = true
			if err := runGuards(at, s.guards, earlier); err != nil {
				return checked, err
			}
			checked.Args = append(checked.Args, strictjson.Must(earlier.Text))
		}
		c := s.newCheck(OnInput, in.String())
		c.JSON = in.Text == "" && in.JSON != nil
		err := runGuards(at, s.guards, c)
		checked.Text = c.Text
		return checked, err
	})
	if checked == nil {
		return in, err
	}
	in = in.withText(checked.Text)
	in.History = slices.Clone(in.History)
	for i, text := range checked.Args {
		var earlier checkedRecord
		_ = json.Unmarshal(text, &earlier.Text) // it is ours
		in.History[i] = earlier.rewrite(in.History[i])
	}
	return in, nil
}

func (s *session) checkModel(at *scope, key string, model llm.Model) error {
	_, _, err := s.guardStep(at, key, OnModel, func(at *scope) (checkedRecord, error) {
		at.agent = nil // a guard that asks a model would otherwise guard itself for ever
		for owner := s; owner != nil; owner = owner.parent {
			c := owner.newCheck(OnModel, "")
			s.run.mu.Lock()
			c.Usage, c.Cost = owner.node.spend.totals()
			if c.Model = model; owner.node.spend.unpriced == 0 && c.Cost == nil {
				c.Cost = new(0.0) // attempts that were cut off are all that is unknown
			}
			s.run.mu.Unlock()
			if err := runGuards(at, owner.guards, c); err != nil {
				return checkedRecord{}, err
			}
		}
		return checkedRecord{}, nil
	})
	return err
}

func (s *session) checkCall(at *scope, call ToolCall) (json.RawMessage, error) {
	for owner := s; owner != nil; owner = owner.parent {
		c := owner.newCheck(OnToolCall, "")
		c.Call = &call
		if err := runGuards(at, owner.guards, c); err != nil {
			return nil, err
		}
	}
	return call.Args, nil
}

// checkReply passes a reply that is not the answer through the guards on text and calls.
func (s *session) checkReply(at *scope, key string, m *llm.Message) (*llm.Message, error) {
	checked, ran, err := s.guardStep(at, key, OnOutput|OnAnswer|OnToolCall, func(at *scope) (checked checkedRecord, _ error) {
		c := s.newCheck(OnOutput, m.Text())
		if c.Text != "" {
			if err := runGuards(at, s.guards, c); err != nil {
				return checked, err
			}
		}
		checked.Text = c.Text
		for _, call := range m.Calls() {
			args, err := s.checkCall(at, ToolCall{ID: call.ID, Name: s.canonicalName(call.Name), Args: call.Args})
			if err != nil {
				return checked, err
			}
			checked.Args = append(checked.Args, args)
		}
		return checked, nil
	})
	if checked == nil {
		return m, err
	}
	if ran {
		s.gate.release(checked.Text)
	}
	return checked.rewrite(m), nil
}

// rewrite returns m with the text and arguments that passed.
func (c *checkedRecord) rewrite(m *llm.Message) *llm.Message {
	passed, args := *m, c.Args
	passed.Parts = nil
	changed, written := c.Text != m.Text(), false
	for _, p := range m.Parts {
		switch {
		case p.Kind == llm.TextPart && changed && (written || c.Text == ""):
			continue
		case p.Kind == llm.TextPart && changed:
			p.Text, written = c.Text, true
		case p.Kind == llm.CallPart && len(args) > 0:
			if p.Args, args = args[0], args[1:]; p.Text != "" {
				p.Text = "…" // arguments that were not JSON cannot be checked, so they are not shown
			}
		}
		passed.Parts = append(passed.Parts, p)
	}
	return &passed
}

func (s *session) answerCheck(stage Stage, answer Value) *Check {
	c := s.newCheck(stage, answer.String())
	c.JSON, c.Calls = answer.Text == "" && answer.JSON != nil, s.toolCalls()
	if c.Elapsed = time.Since(s.began); s.output != nil {
		c.Schema = s.output.schema
	}
	return c
}

func (s *session) checkAnswer(answer Value) (Value, error) {
	checked, ran, err := s.guardStep(s.scope, s.node.key+"/answer", OnAnswer|OnOutput, func(at *scope) (checkedRecord, error) {
		c := s.answerCheck(OnAnswer, answer)
		err := runGuards(at, s.guards, c)
		if c.Stage = OnOutput; err == nil {
			err = runGuards(at, s.guards, c)
		}
		if err == nil && c.Text != answer.String() && s.output != nil {
			err = s.output.stillFits(c.Text)
		}
		return checkedRecord{Text: c.Text}, err
	})
	if checked == nil {
		return answer, err
	}
	if ran {
		s.gate.release(checked.Text)
	}
	if answer.Text != "" {
		answer.JSON = nil // no guard has seen it
	}
	return answer.withText(checked.Text), nil
}

func (s *session) checkDone(answer Value) error {
	_, _, err := s.guardStep(s.scope, s.node.key+"/done", OnDone, func(at *scope) (checkedRecord, error) {
		return checkedRecord{}, runGuards(at, s.guards, s.answerCheck(OnDone, answer))
	})
	return err
}

package synth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file runs an agent's guards at each stage. The guards of one stage are one step.

// passed is the stored output of a guard step: what passed, after any rewriting.
type passed struct {
	Text string `json:"text,omitempty"`
	// Args holds the arguments of each call of a reply. For an input, it holds the
	// text of each earlier message, as a JSON string.
	Args []json.RawMessage `json:"args,omitempty"`
	// Files holds those of an input's text files that a guard changed.
	Files []rewrittenFile `json:"files,omitempty"`
}

type rewrittenFile struct {
	// Index is the file's place in the result of textFilesOf.
	Index int    `json:"index"`
	Text  string `json:"text"`
}

// holdsText reports whether the model's text must pass a guard before anyone sees it.
func (s *session) holdsText() bool { return s.stages&(OnOutput|OnAnswer) != 0 }

// checksReplies reports whether any part of a reply must pass a guard.
func (s *session) checksReplies() bool { return s.holdsText() || s.stages&OnToolCall != 0 }

func (s *session) newCheck(stage Stage, text string) *Check {
	return &Check{Stage: stage, Text: text, Agent: s.def, Input: s.input.String()}
}

// runGuards gives c to each guard that wants its stage. An error without a kind is a verdict.
func runGuards(ctx context.Context, guards []Guard, c *Check) error {
	for _, g := range guards {
		if g.On&c.Stage == 0 {
			continue
		}
		err := g.Check(ctx, c)
		if err == nil {
			continue
		}
		if AsError(err).Kind != fault.Other || ctx.Err() != nil {
			return err
		}
		verdict := fault.New(ErrGuard, g.Name, "Start a new run with a request that the guard allows.", "guard %s", g.Name)
		return fmt.Errorf("%w: %w", verdict, err)
	}
	return nil
}

// guardStep runs checks as one step, if any guard wants one of the stages or the journal
// has the step. Otherwise it returns nil. Ran is false if the step was replayed.
func (s *session) guardStep(at *scope, key string, stages Stage, checks func(*scope) (passed, error)) (_ *passed, ran bool, _ error) {
	if s.stages&stages == 0 && s.run.Lookup(key).Step == nil {
		return nil, false, nil
	}
	plan := &engine.Plan{Key: key, Start: record.Start{Kind: record.KindGuard, Effect: record.Group, Held: s.quiet}}
	out, err := at.execute(at, plan, func(inner *scope) (*record.End, error) {
		ran = true
		inner.held = true // a guard's own work is not for the agent's audience
		result, err := checks(inner)
		if err != nil {
			return nil, err
		}
		data, err := record.Marshal(result, "what the guards passed")
		return &record.End{Output: data}, err
	})
	if err != nil {
		return nil, ran, err
	}
	return record.OutputAs[passed](out.End), ran, nil
}

// checkInput returns the input as the guards pass it, with its history and its text files.
func (s *session) checkInput(in Value) (Value, error) {
	s.input = in
	if s.isRoot() && len(s.run.header.Unread) > 0 {
		if err := s.checkUnread(); err != nil {
			return in, err
		}
		s.run.Inspect(func(t *record.Tree) { in = rootInputOf(t, s.run.input, s.run.header.Unread) })
	}
	return s.passInput(s.Step().Key+"/input", s.guards, in)
}

// checkUnread checks each message that an earlier run left unread. One that is blocked is left out.
func (s *session) checkUnread() error {
	for i, m := range s.run.header.Unread {
		in, _ := encodeValue(m.Parts) // parts always encode
		if _, err := s.passInput(unreadKey(s.Step(), i), s.guards, in); err != nil && !errors.Is(err, ErrGuard) {
			return err
		}
	}
	return nil
}

// passInput is the step in which guards check an input or a steered message.
func (s *session) passInput(key string, guards []Guard, in Value) (Value, error) {
	result, _, err := s.guardStep(s.scope, key, OnInput, func(at *scope) (result passed, _ error) {
		checkEarlier := func(text string) (string, error) {
			c := s.newCheck(OnInput, text)
			c.Earlier = true
			err := runGuards(at, guards, c)
			return c.Text, err
		}
		for _, m := range in.History {
			text, err := checkEarlier(m.Text())
			if err != nil {
				return result, err
			}
			result.Args = append(result.Args, strictjson.Must(text))
		}
		for i, file := range textFilesOf(&in) {
			text, err := checkEarlier(string(file.Data))
			if err != nil {
				return result, err
			}
			if text != string(file.Data) {
				result.Files = append(result.Files, rewrittenFile{Index: i, Text: text})
			}
		}
		c := s.newCheck(OnInput, in.String())
		c.JSON = in.isJSON()
		err := runGuards(at, guards, c)
		result.Text = c.Text
		return result, err
	})
	if result == nil {
		return in, err
	}
	return result.input(in), nil
}

// input returns an input as it passed.
func (p *passed) input(in Value) Value {
	in = in.withText(p.Text)
	in.History = slices.Clone(in.History)
	for i, text := range p.Args {
		var earlier passed
		_ = json.Unmarshal(text, &earlier.Text) // it was encoded from a string
		in.History[i] = earlier.rewrite(in.History[i])
	}
	// Rewriting has copied the parts of the history, so their files can be changed too.
	in.Files = slices.Clone(in.Files)
	files := textFilesOf(&in)
	for _, file := range p.Files {
		files[file.Index].Data = []byte(file.Text)
	}
	return in
}

// textFilesOf returns the text files that are attached to an input and to its history.
func textFilesOf(in *Value) (files []*llm.Part) {
	add := func(parts []llm.Part) {
		for i := range parts {
			if parts[i].IsTextFile() {
				files = append(files, &parts[i])
			}
		}
	}
	add(in.Files)
	for _, m := range in.History {
		add(m.Parts)
	}
	return files
}

// checkModel asks the guards of this agent, and of those above it, whether a model may be called.
func (s *session) checkModel(at *scope, key string, model llm.Model) error {
	_, _, err := s.guardStep(at, key, OnModel, func(at *scope) (passed, error) {
		at.Restrict(modelCheck{})
		at.agent = nil
		for binding := range s.bindingAgents(OnModel) {
			c := binding.newCheck(OnModel, "")
			c.Model = model
			spend := binding.spend()
			c.Usage, c.Cost = spend.Totals()
			c.Usage.Input += spend.Estimate
			if c.Cost == nil && spend.Unpriced == 0 {
				c.Cost = new(0.0) // only attempts that were cut off have no cost
			}
			if err := runGuards(at, binding.guards, c); err != nil {
				return passed{}, err
			}
		}
		return passed{}, nil
	})
	return err
}

// checkCall returns a call's arguments as the guards of this agent, and of those above it, pass them.
func (s *session) checkCall(at *scope, call ToolCall) (json.RawMessage, error) {
	for binding := range s.bindingAgents(OnToolCall) {
		c := binding.newCheck(OnToolCall, "")
		c.Call = &call
		if err := runGuards(at, binding.guards, c); err != nil {
			return nil, err
		}
	}
	return call.Args, nil
}

// checkOwnCall is checkCall as a step, for a call that no checked reply holds.
func (s *session) checkOwnCall(at *scope, key string, call ToolCall) (json.RawMessage, error) {
	result, _, err := s.guardStep(at, key, OnToolCall, func(at *scope) (passed, error) {
		args, err := s.checkCall(at, call)
		return passed{Args: []json.RawMessage{args}}, err
	})
	if result == nil {
		return call.Args, err
	}
	return result.Args[0], nil
}

// checkReply passes a reply that is not the answer through the guards on text and on calls.
// It returns m itself if there are none.
func (s *session) checkReply(at *scope, key string, m *llm.Message) (*llm.Message, error) {
	result, ran, err := s.guardStep(at, key, OnOutput|OnAnswer|OnToolCall, func(at *scope) (result passed, _ error) {
		c := s.newCheck(OnOutput, m.Text())
		if c.Text != "" {
			if err := runGuards(at, s.guards, c); err != nil {
				return result, err
			}
		}
		result.Text = c.Text
		for _, call := range m.Calls() {
			args, err := s.checkCall(at, ToolCall{ID: call.ID, Name: s.canonicalName(call.Name), Args: call.Args})
			if err != nil {
				return result, err
			}
			result.Args = append(result.Args, args)
		}
		return result, nil
	})
	if result == nil {
		return m, err
	}
	if ran {
		s.gate.release(result.Text)
	}
	return result.rewrite(m), nil
}

// rewrite returns a copy of m with the text and the arguments that passed.
// Text that was changed takes the place of the first text part.
func (p *passed) rewrite(m *llm.Message) *llm.Message {
	rewritten := *m
	rewritten.Parts = nil
	changed := p.Text != m.Text()
	text, args := p.Text, p.Args
	for _, part := range m.Parts {
		switch {
		case part.Kind == llm.TextPart && changed && text == "":
			continue
		case part.Kind == llm.TextPart && changed:
			part.Text = text
			text = ""
		case part.Kind == llm.CallPart && len(args) > 0:
			part.Args = args[0]
			args = args[1:]
			if part.Text != "" {
				part.Text = "…" // arguments that were not JSON cannot be checked, so they are not shown
			}
		}
		rewritten.Parts = append(rewritten.Parts, part)
	}
	return &rewritten
}

func (s *session) answerCheck(stage Stage, answer Value) *Check {
	c := s.newCheck(stage, answer.String())
	c.JSON = answer.isJSON()
	c.Calls = s.toolCalls()
	c.Elapsed = time.Since(s.began)
	if s.output != nil {
		c.Schema = s.output.schema
	}
	return c
}

// checkAnswer returns the agent's nth answer as the guards on answers, and then those on output, pass it.
func (s *session) checkAnswer(answer Value, n int) (Value, error) {
	result, ran, err := s.guardStep(s.scope, record.Numbered(s.Step().Key+"/answer", n), OnAnswer|OnOutput, func(at *scope) (passed, error) {
		c := s.answerCheck(OnAnswer, answer)
		if err := runGuards(at, s.guards, c); err != nil {
			return passed{}, err
		}
		c.Stage = OnOutput
		if err := runGuards(at, s.guards, c); err != nil {
			return passed{}, err
		}
		if c.Text != answer.String() && s.output != nil {
			return passed{Text: c.Text}, s.output.stillFits(c.Text)
		}
		return passed{Text: c.Text}, nil
	})
	if result == nil {
		return answer, err
	}
	if ran {
		s.gate.release(result.Text)
	}
	if answer.Text != "" {
		answer.JSON = nil // no guard has seen it
	}
	return answer.withText(result.Text), nil
}

func (s *session) checkDone(answer Value, n int) error {
	_, _, err := s.guardStep(s.scope, record.Numbered(s.Step().Key+"/done", n), OnDone, func(at *scope) (passed, error) {
		return passed{}, runGuards(at, s.guards, s.answerCheck(OnDone, answer))
	})
	return err
}

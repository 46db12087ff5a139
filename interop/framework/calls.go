package framework

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/llm"
)

// A call is one that the model asked for.
type call struct {
	step string
	part llm.Part
	// asked is the conversation that led to its reply.
	asked []*llm.Message
	reply *llm.Message
	// after is the call before it in the same reply.
	after         *call
	arrived, done chan struct{}
	result        synth.Value
	err           error
}

// skipAfter is how long a call waits for an earlier one that the framework may never make.
const skipAfter = 2 * time.Second

// Call runs a tool, and returns the text that the model should read. That is the tool's result, or
// a description of its failure.
//
// The calls of one reply run in the order that the model gave, whatever the order in which Call is
// called. Neighbouring calls run together if they are reads or are marked concurrent.
func (s *Session) Call(tool string, args json.RawMessage) (string, error) {
	s.mu.Lock()
	if err := s.enter(); err != nil {
		s.mu.Unlock()
		return "", err
	}
	defer s.busy.Done()
	c := s.claim(tool, args)
	s.mu.Unlock()
	defer close(c.done)
	patience, cancel := context.WithTimeout(s.ctx, skipAfter)
	defer cancel()
	earlier := c.after
	for s.runsTogether(tool) && earlier != nil && s.runsTogether(earlier.part.Name) {
		earlier = earlier.after
	}
	for ; earlier != nil; earlier = earlier.after {
		select {
		case <-earlier.arrived:
		case <-patience.Done():
		}
		select {
		case <-earlier.arrived:
			<-earlier.done
		default:
		}
	}
	if s.slots != nil {
		s.slots <- struct{}{}
		defer func() { <-s.slots }()
	}
	s.mu.Lock()
	stopped := s.stopped
	s.mu.Unlock()
	if stopped != nil {
		return "", stopped
	}

	result, err := synth.Value{}, fmt.Errorf("invalid arguments for %s: they are not a JSON object", tool)
	if c.part.Text == "" {
		ctx := synth.ContextWithHistory(s.ctx, conversation.Repair(c.asked))
		if result, err = synth.CallTool(ctx, c.step, tool, c.part.Args); endsRun(err) {
			return "", s.stop(err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	text := result.String()
	c.result, c.err = result, err
	if err != nil {
		text = "Error: " + err.Error()
	}
	if s.final == nil && c.reply != nil && (s.direct || err == nil && s.isFinal(tool)) {
		s.final = c
	}
	return text, nil
}

func (s *Session) isFinal(name string) bool {
	tool, _ := synth.ToolNamed(s.ctx, name)
	return tool.Final
}

func (s *Session) runsTogether(name string) bool {
	tool, known := synth.ToolNamed(s.ctx, name)
	return !known || tool.Effect == synth.Read || tool.Concurrent
}

// claim returns the model's call that this is, or a new one if it is the framework's own idea.
func (s *Session) claim(tool string, args json.RawMessage) *call {
	i := slices.IndexFunc(s.open, func(c *call) bool { return c.part.Name == tool && strictjson.Equal(c.part.Args, args) })
	if i < 0 {
		return &call{step: s.unique(tool + "-" + digest(string(args))), part: llm.Part{Args: args}, done: make(chan struct{})}
	}
	c := s.open[i]
	s.open = slices.Delete(s.open, i, i+1)
	close(c.arrived)
	return c
}

// endsRun reports whether a call's error is not one for the model to read.
func endsRun(err error) bool {
	if err == nil {
		return false
	}
	step := synth.AsError(err).Step
	return step == "" || strings.Contains(step, "~check") || synth.IsFatal(err) ||
		slices.ContainsFunc([]error{synth.ErrPaused, synth.ErrGuard, synth.ErrDiverged, synth.ErrInterrupted}, func(kind error) bool { return errors.Is(err, kind) })
}

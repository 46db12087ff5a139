package synth

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/llm"
)

// A session is one agent's state within a run.
type session struct {
	*scope
	def    *Agent
	parent *session
	limits Limits
	began  time.Time
	input  Value

	instructions string
	guards       []Guard
	// stages holds those of the agent's own guards, and of those that it inherits.
	stages Stage
	// quiet is set if a guard above this agent has yet to pass whatever it writes.
	quiet bool

	toolsMu sync.Mutex
	tools   *toolbox
	loaded  [][]Tool

	turns, calls atomic.Int64

	// The rest belongs to the built-in loop.
	talk    conversation.Window
	memo    llm.Memo
	sent    sentRecord // the digests that stay the same
	output  *outputPlan
	gate    *textGate
	last    *llm.Message // the reply that is the answer, if one is
	clipped bool         // a result was too long, so read_result is on offer
	briefed bool
}

func newSession(ctx context.Context, a *Agent, outer *scope, limits Limits) *session {
	s := &session{
		def: a, parent: outer.agent, limits: limits, began: time.Now(),
		instructions: a.Instructions, guards: slices.Clip(a.Guards), quiet: outer.held,
	}
	for _, kit := range a.Toolkits {
		s.guards = append(s.guards, kit.Guards...)
		if kit.Instructions != "" {
			s.instructions = strings.TrimSpace(s.instructions + "\n\n" + kit.Instructions)
		}
	}
	for _, g := range s.guards {
		s.stages |= g.On
	}
	if s.parent != nil {
		s.stages |= s.parent.stages & inheritedStages
	}
	s.scope = &scope{
		Context: ctx, run: outer.run, node: outer.node, canPause: outer.canPause, schema: outer.schema,
		held: outer.held || s.holdsText(), agent: s,
	}
	return s
}

// answer takes an input through the guards and the agent's loop.
func (s *session) answer(in Value) (answer Value, err error) {
	if s.input, err = s.checkInput(in); err != nil {
		return Value{}, err
	}
	switch {
	case s.def.Loop != nil:
		answer, err = s.def.Loop(s.scope, s.input)
	case s.def.Model == nil:
		err = failure(ErrConfig, "agent", `Set Model, for example to provider.Model("auto").`, "the agent has no model")
	case s.def.isDirect():
		answer, err = s.direct()
	default:
		answer, err = s.loop()
	}
	if err != nil || s.node.blocked > 0 {
		return Value{}, err
	}
	return s.release(answer)
}

// release takes a drafted answer through the guards, and leaves it for the thread.
func (s *session) release(answer Value) (_ Value, err error) {
	drafted := answer.String()
	if answer, err = s.checkAnswer(answer); err != nil {
		return Value{}, err
	}
	if s.node.parent == nil && s.run.first.Thread != "" {
		if s.last == nil || answer.String() != drafted {
			s.last = llm.NewMessage(llm.Assistant, answer.String())
		}
		s.leaveForThread()
	}
	return answer, s.checkDone(answer)
}

// leaveForThread hands the run what this agent said.
func (s *session) leaveForThread() {
	state := &s.run.thread
	if len(s.talk.Messages) == 0 {
		state.said = []*llm.Message{s.input.message(llm.User), s.last}
		return
	}
	state.said = append(slices.Clone(s.talk.Messages[len(state.before.Messages):]), s.last)
	state.outlook = &conversation.Outlook{View: s.talk.View(), Scale: s.talk.Scale.Lasting()}
	if s.holdsText() {
		for i, m := range state.said {
			state.said[i] = withoutReasoning(m)
		}
	}
	if len(state.said[len(state.said)-1].Parts) == 0 {
		state.said[len(state.said)-1] = llm.NewMessage(llm.Assistant, "(no answer)")
	}
}

// direct runs the tool that the input names.
func (s *session) direct() (Value, error) {
	var request struct {
		Tool  string          `json:"tool"`
		Input json.RawMessage `json:"input"`
	}
	if err := strictjson.Unmarshal([]byte(s.input.String()), &request); err != nil || request.Tool == "" {
		return Value{}, failure(ErrConfig, directProvider, `Pass {"tool": "NAME", "input": {…}}, or choose a model.`,
			"without a model the input must name a tool to run")
	}
	if request.Input == nil {
		request.Input = json.RawMessage("{}")
	}
	return CallTool(s.scope, "tool-1", request.Tool, request.Input)
}

// lookUp returns the step recorded at key, and whether it has succeeded.
func (r *run) lookUp(key string) (n *node, succeeded bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n = r.nodes[key]
	return n, n != nil && n.end != nil && n.end.Error == nil
}

// expects reports whether the journal, or the recording being replayed, has a step at key.
func (r *run) expects(key string) bool {
	n, _ := r.lookUp(key)
	return n != nil || r.replay != nil && r.replay.nodes[key] != nil
}

// toolCalls returns the agent's calls so far.
func (s *session) toolCalls() []ToolCall {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	var res Result
	s.run.gather(s.node, &res, false, new(*node))
	return res.ToolCalls
}

func sessionOf(ctx context.Context, what string) (*scope, error) {
	s := scopeOf(ctx)
	if s == nil || s.agent == nil {
		return nil, outsideRun(what)
	}
	return s, nil
}

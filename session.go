package synth

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// A session is the state of one agent while it runs. None of it is stored: a resume
// builds it again from the recorded steps.
type session struct {
	*scope
	def *Agent
	// parent is the nearest agent above this one in the same run.
	parent *session
	limits Limits
	began  time.Time
	// input is the agent's input as the guards passed it.
	input Value

	// instructions and guards include those of the agent's toolkits.
	instructions string
	guards       []Guard
	// stages holds the stages of the agent's own guards, and of those that it inherits.
	stages Stage
	// quiet is set if a guard above this agent has yet to pass whatever it writes.
	quiet bool

	toolsMu sync.Mutex
	tools   *toolbox
	// loaded holds what each toolkit's Load last returned.
	loaded [][]Tool

	trust sessionTrust

	// turns counts the calls of [CallModel], and calls the tool calls.
	turns, calls atomic.Int64

	// The other fields belong to the built-in loop.

	window conversation.Window
	// earlier is how many of the window's messages come from the thread.
	earlier int
	memo    llm.Memo
	// digests holds the parts of a request's digests that are the same in every turn.
	digests requestDigests
	output  *outputPlan
	// gate is that of the latest reply, if it was streamed in this turn.
	gate *textGate
	// answered is the reply that is the answer, if one is.
	answered *llm.Message
	// citations are those of all the replies so far.
	citations []llm.Citation
	// finalCalls are the calls of the last turn, if one of them gave the answer.
	finalCalls []invocation
	// choiceMade is set once a reply has met any ToolChoice that forces a call.
	choiceMade bool
	briefed    bool
}

// newSession readies an agent to run in outer. Ctx descends from outer.
func newSession(ctx context.Context, a *Agent, outer *scope, limits Limits) *session {
	s := &session{
		scope: outer.within(ctx), def: a, parent: outer.agent, limits: limits, began: time.Now(),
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
	s.agent = s
	s.held = outer.held || s.holdsText()
	s.bindDescendants()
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
		err = fault.New(ErrConfig, "agent", `Set Model, for example to provider.Model("auto").`, "the agent has no model")
	case s.def.isDirect():
		answer, err = s.callDirectly()
	default:
		answer, err = s.loop()
	}
	if err != nil || s.Paused() {
		return Value{}, err
	}
	return s.release(answer)
}

// release takes a drafted answer through the guards, and leaves it for the thread.
func (s *session) release(draft Value) (Value, error) {
	answer, err := s.checkAnswer(draft)
	if err != nil {
		return Value{}, err
	}
	answer.Citations = citationsFor(answer.String(), append(s.citations, draft.Citations...))
	for _, kit := range s.def.Toolkits {
		if kit.Cite != nil {
			answer.Citations = append(answer.Citations, kit.Cite(answer.String(), s.toolCalls())...)
		}
	}
	if s.isRoot() && s.run.header.Thread != "" {
		message := s.answered
		if message == nil || answer.String() != draft.String() {
			message = llm.NewMessage(llm.Assistant, answer.String())
		}
		s.leaveForThread(message)
	}
	return answer, s.checkDone(answer)
}

func (s *session) isRoot() bool { return s.Step().Parent == nil }

// callDirectly runs the tool that the input names. See directProvider.
func (s *session) callDirectly() (Value, error) {
	var request struct {
		Tool  string          `json:"tool"`
		Input json.RawMessage `json:"input"`
	}
	if err := strictjson.Unmarshal([]byte(s.input.String()), &request); err != nil || request.Tool == "" {
		return Value{}, fault.New(ErrConfig, directProvider, `Pass {"tool": "NAME", "input": {…}}, or choose a model.`,
			"without a model the input must name a tool to run")
	}
	if request.Input == nil {
		request.Input = json.RawMessage("{}")
	}
	return CallTool(s.scope, "tool-1", request.Tool, request.Input)
}

// toolCalls returns the agent's calls so far.
func (s *session) toolCalls() []ToolCall {
	var res Result
	s.run.Inspect(func(t *record.Tree) {
		g := gatherer{tree: t, res: &res}
		g.spansBelow(s.Step(), false)
	})
	return res.ToolCalls
}

package synth

import (
	"context"
	"encoding/json"
	"fmt"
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
	// handedBy is that agent if it has handed this one the conversation.
	handedBy *session
	limits   Limits
	began    time.Time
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

	// views holds how the conversations that were given to [CallModel] have been compacted.
	views loopViews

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
	// answers counts those that the agent has drafted. Only the last one ends it.
	answers int
	// dialogue is nil unless the agent takes steered messages.
	dialogue *dialogue
	// forwarding is set during the hand-off that the thread stays with.
	forwarding bool
	// briefs holds the window's positions of the toolkits' briefs, which the thread does not keep.
	briefs []int
	// choiceMade is set once a reply has met any ToolChoice that forces a call.
	choiceMade bool
	briefed    bool
}

// newSession readies an agent to run in outer. Ctx descends from outer.
func newSession(ctx context.Context, a *Agent, outer *scope, limits Limits) (*session, error) {
	ctx, err := a.setUp(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{
		scope: outer.within(ctx), def: a, parent: outer.agent, limits: limits, began: time.Now(),
		instructions: a.Instructions, guards: slices.Clip(a.Guards), quiet: outer.held,
	}
	if outer.handoff {
		s.handedBy = outer.agent
	}
	if a.InstructionsFunc != nil {
		text, err := a.InstructionsFunc(ctx)
		if err != nil {
			return nil, fmt.Errorf("writing the instructions: %w", err)
		}
		s.addInstructions(text)
	}
	for _, kit := range a.Toolkits {
		s.guards = append(s.guards, kit.Guards...)
		s.addInstructions(kit.Instructions)
	}
	for _, g := range s.guards {
		s.stages |= g.On
	}
	s.agent = s
	s.held = outer.held || s.holdsText()
	s.bindDescendants()
	return s, nil
}

func (s *session) addInstructions(text string) {
	if text != "" {
		s.instructions = strings.TrimSpace(s.instructions + "\n\n" + text)
	}
}

// answer takes an input through the guards and the agent's loop.
func (s *session) answer(in *Value) (answer Value, err error) {
	if s.input, err = s.checkInput(*in); err != nil {
		return Value{}, err
	}
	switch {
	case s.def.Loop != nil:
		if err = s.fitThread(); err == nil {
			answer, err = s.def.Loop(s.scope, s.input)
		}
	case s.def.Model == nil:
		err = fault.New(ErrConfig, "agent", `Set Model, for example to provider.Model("auto").`, "the agent has no model")
	case s.def.isDirect():
		answer, err = s.callDirectly()
	default:
		return s.loop()
	}
	if err != nil || s.Paused() {
		return Value{}, err
	}
	return s.release(answer)
}

// release takes the answer of an agent without the built-in loop through the guards.
func (s *session) release(draft Value) (Value, error) {
	answer, err := s.passAnswer(draft, 1)
	if err != nil {
		return Value{}, err
	}
	if err := s.checkDone(answer, 1); err != nil {
		return Value{}, err
	}
	_, err = s.endTurn(s.answerMessage(draft, answer))
	return answer, err
}

// passAnswer returns the agent's nth answer as the guards pass it, with its citations.
func (s *session) passAnswer(draft Value, n int) (Value, error) {
	answer, err := s.checkAnswer(draft, n)
	if err != nil {
		return Value{}, err
	}
	answer.Citations = citationsFor(answer.String(), append(s.citations, draft.Citations...))
	for _, kit := range s.def.Toolkits {
		if kit.Cite == nil {
			continue
		}
		messages, err := History(s.scope)
		if err != nil {
			return Value{}, err
		}
		calls := s.toolCalls()
		for _, r := range slices.Backward(conversation.EarlierResults(messages)) {
			calls = append(calls, ToolCall{ID: r.ID, Name: r.Name, Args: r.Args, Result: r.Text})
		}
		answer.Citations = append(answer.Citations, kit.Cite(answer.String(), calls)...)
	}
	return answer, nil
}

// answerMessage returns an answer that has passed as a message of the conversation.
func (s *session) answerMessage(draft, answer Value) *llm.Message {
	if s.run.header.Thread == "" && s.dialogue == nil {
		return nil
	}
	message := s.answered
	if message == nil || answer.String() != draft.String() {
		message = llm.NewMessage(llm.Assistant, answer.String())
	}
	if len(message.Parts) == 0 || s.holdsText() && len(withoutReasoning(message).Parts) == 0 {
		return llm.NewMessage(llm.Assistant, "(no answer)")
	}
	return message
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

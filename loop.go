package synth

import (
	"errors"
	"slices"
	"strconv"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// loop alternates between the model and its tools until there is an answer.
//
// Every open run holds the stack from Run down to the model's request, which fits
// 16 KiB. To keep it so, the work before and after a request has functions of its own.
func (s *session) loop() (Value, error) {
	if err := s.openConversation(); err != nil {
		return Value{}, err
	}
	first, repeats := 1, 0
	if len(s.route()) > 0 {
		first = 0
	}
	for number := first; ; number++ {
		t := &turn{session: s, number: number, key: s.turnKey(number), repeats: repeats}
		answer, err := t.take()
		if err != nil {
			return Value{}, err
		}
		if answer != nil {
			return *answer, nil
		}
		if repeatsItself(s.window.Messages) {
			repeats++
		} else {
			repeats = 1
		}
	}
}

func (s *session) turnKey(number int) string { return s.Step().Key + "/turn-" + strconv.Itoa(number) }

// openConversation readies the window for the first turn. Only a run's root continues its thread,
// and a child that it is passed on to.
func (s *session) openConversation() error {
	err := s.checkContextPolicy()
	if err != nil {
		return err
	}
	if s.output, err = s.planOutput(); err != nil {
		return err
	}
	if err := s.checkProviderTools(s.scope, s.def.Settings.ProviderTools); err != nil {
		return err
	}
	if s.isRoot() || s.Step().Thread {
		if s.window, err = s.run.threadSoFar(s); err != nil {
			return err
		}
	}
	s.earlier = len(s.window.Messages)
	for _, m := range s.input.messages() {
		s.window.Add(m)
	}
	s.window.Task = s.window.Len() - 1
	s.openDialogue()
	return nil
}

// A turn is one reply of the model, with the calls that it makes. Its key is a
// prefix of the keys of those steps, and is not a step itself. Turn 0 has no reply: it
// is the hand-off that a thread stays with.
type turn struct {
	*session
	number int
	key    string
	// repeats is how many turns in a row have made the same calls with the same results.
	repeats int
	// live is set if the reply was not in the journal.
	live bool
	// withheld names the tools that middleware took out of the request.
	withheld []string
}

// take returns the agent's answer, or nil if there is to be another turn.
func (t *turn) take() (draft *Value, err error) {
	if t.number == 0 {
		draft, err = t.forward()
	} else {
		var reply *record.End
		if reply, err = t.ask(); err == nil {
			draft, err = t.act(record.OutputAs[llm.Reply](reply))
		} else {
			err = t.giveUp(err)
		}
		if err == nil && t.live && t.def.Hooks.TurnEnd != nil {
			t.def.Hooks.TurnEnd(t.session, t.number)
		}
	}
	if draft == nil || err != nil {
		return nil, err
	}
	return t.conclude(*draft)
}

// ask returns the end of the model step that holds the turn's reply. If the provider
// finds the request too long, ask compacts it and tries once more.
func (t *turn) ask() (*record.End, error) {
	out := t.replyOfTurn(t.key)
	refused := t.hasCallsAside() && t.run.expects(t.refusedKey())
	t.live = out.End == nil && !refused
	if err := t.begin(); err != nil {
		return nil, err
	}
	tools, err := t.toolbox(t.live)
	if err != nil {
		return nil, err
	}
	t.reconsiderRefusals(tools)
	overhead := tools.tokens + conversation.TextTokens(t.instructions) + len(t.output.schema)/3
	compactions, err := t.compactor().replayCompactions()
	if err != nil {
		return nil, err
	}
	if refused {
		return nil, llm.ErrBadRequest
	}
	for overflowed := false; !out.End.Succeeded(); overflowed = true {
		if err := t.compactor().compact(&compactions, overhead, overflowed); err != nil {
			return nil, err
		}
		out, err = t.consult(t.scope, t.key, t.request(tools), t)
		if out.End != nil && errors.Is(err, llm.ErrBadRequest) {
			out, err = t.askWithout(tools, err)
		}
		if err != nil && (overflowed || !errors.Is(err, llm.ErrContextOverflow)) {
			return nil, err
		}
	}
	return out.End, t.receive(out.End, overhead)
}

// receive takes from a reply what is not part of the conversation.
func (t *turn) receive(end *record.End, overhead int) error {
	if !t.live {
		if err := t.replayOmission(); err != nil {
			return err
		}
	}
	message := &record.OutputAs[llm.Reply](end).Message
	t.citations = append(t.citations, message.Citations()...)
	if slices.ContainsFunc(message.Parts, isProviderCall) {
		return t.recordProviderCalls(t.key, message) // the usage sums several requests, so it says nothing of the size of one
	}
	if end.Usage == nil { // middleware gave the reply, and may have sent anything
		t.withheld = withheldTools(end)
	} else {
		t.window.Calibrate(overhead, end.Usage.Input)
	}
	return nil
}

// begin checks the limits, and adds what the model is to read first: a fork's edit, what has
// come since the last turn, and the toolkits' briefs.
func (t *turn) begin() error {
	t.gate = nil
	if edit, ok := t.run.edit(t.key); ok {
		t.window.Add(edit.message(llm.User))
	}
	if err := t.takeNews(); err != nil {
		return err
	}
	if t.live {
		if err := t.limits.check(t.turnsTaken(), t.repeats); err != nil {
			return err
		}
		if t.def.Hooks.TurnStart != nil && !t.Replaying() {
			t.def.Hooks.TurnStart(t.scope, t.number)
		}
	}
	return t.brief()
}

func (t *turn) request(tools *toolbox) *llm.Request {
	req := &llm.Request{Instructions: t.instructions, Messages: t.window.Sent(), Tools: tools.specs, Settings: t.def.Settings, Memo: &t.memo}
	// A call is forced only until one has been made, or the model could never answer.
	if len(req.Tools) == 0 || t.choiceMade && req.ToolChoice != "none" {
		req.ToolChoice = ""
	}
	t.output.shape(req)
	return req
}

// act takes a reply as the answer, or has it corrected, or runs its calls.
func (t *turn) act(reply *llm.Reply) (*Value, error) {
	calls := reply.Message.Calls()
	// Calling read_result or search_tools alone does not meet a ToolChoice of "required".
	preparing := len(calls) == 1 && (calls[0].Name == readResultTool && t.tools.readsResults || t.tools.isSearch(calls[0].Name))
	t.choiceMade = t.choiceMade || !preparing
	answer, complaint := t.output.read(reply, calls)
	if answer != nil {
		var err error
		if complaint, err = t.validate(*answer); err != nil {
			return nil, err
		}
	}
	if answer != nil && complaint == nil {
		if answer.JSON == nil {
			t.answered = &reply.Message
		}
		return answer, nil
	}
	if complaint != nil {
		if err := t.rejectAnswer(reply.Stop, complaint); err != nil {
			return nil, err
		}
	}
	message, err := t.checkReply(t.scope, t.key+"/check", &reply.Message)
	if err != nil {
		return nil, t.giveUp(err)
	}
	if len(message.Parts) > 0 {
		t.window.Add(message)
	}
	if complaint != nil {
		t.window.Add(t.output.correction(calls, complaint))
		return nil, nil
	}
	if message != &reply.Message { // a guard may have changed the arguments
		calls = message.Calls()
	}
	return t.runCalls(calls)
}

// check returns an error if a turn may not be taken, after so many in a row that did the same.
func (l *Limits) check(turn, repeats int) error {
	switch {
	case turn > l.MaxTurns:
		return fault.New(ErrLimit, "limits", "Raise limits.max_turns (Limits.MaxTurns in Go), and resume the run.",
			"the agent had no answer after %d turns", l.MaxTurns)
	case repeats >= l.MaxRepeats:
		return fault.New(ErrLimit, "limits", "Make the tool's result tell the model what to do next, or raise limits.max_repeats (Limits.MaxRepeats in Go).",
			"the model made the same call, with the same result, %d times in a row", repeats)
	}
	return nil
}

// repeatsItself reports whether the last two turns of a conversation made the same calls and got the same results.
func repeatsItself(m []*llm.Message) bool {
	if len(m) < 4 || m[len(m)-1].Role != llm.Tool {
		return false
	}
	m = m[len(m)-4:] // a reply, its results, another reply and its results
	sameResult := func(a, b llm.Part) bool { return a.Name == b.Name && a.Text == b.Text }
	sameCall := func(a, b llm.Part) bool { return strictjson.Equal(a.Args, b.Args) }
	return slices.EqualFunc(m[1].Parts, m[3].Parts, sameResult) && slices.EqualFunc(m[0].Calls(), m[2].Calls(), sameCall)
}

package synth

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/llm"
)

// openTalk readies the conversation for the first turn.
func (s *session) openTalk() error {
	err := s.checkContextPolicy()
	if err != nil {
		return err
	}
	if s.output, err = s.planOutput(); err != nil {
		return err
	}
	if s.node.parent == nil {
		if s.talk, err = s.run.threadSoFar(s); err != nil {
			return err
		}
	}
	for _, m := range conversation.Repair(s.input.History) {
		s.talk.Add(m)
	}
	s.talk.Task = s.talk.Len()
	s.talk.Add(s.input.message(llm.User))
	s.run.mu.Lock()
	s.node.scripted = true
	s.run.mu.Unlock()
	return nil
}

// loop alternates between the model and its tools until there is an answer.
//
// The frames from Run down to the model's request fit a stack of 16 KiB, which every
// open run holds. So work before and after a request has functions of its own.
func (s *session) loop() (Value, error) {
	if err := s.openTalk(); err != nil {
		return Value{}, err
	}
	repeats := 0
	for number := 1; ; number++ {
		t := &turn{session: s, number: number, key: s.node.key + "/turn-" + strconv.Itoa(number), repeats: repeats}
		answer, err := t.take()
		if t.live && err == nil && s.def.Hooks.TurnEnd != nil {
			s.def.Hooks.TurnEnd(s, number)
		}
		if err != nil {
			return Value{}, err
		}
		if answer != nil {
			return *answer, nil
		}
		if repeats++; !s.repeatedItself() {
			repeats = 1
		}
	}
}

// A turn is one reply of the model, with the calls that it makes. It is a prefix
// of step keys, not a step.
type turn struct {
	*session
	number  int
	key     string
	repeats int  // how many turns in a row have been the same
	live    bool // its reply was not in the journal
}

// turnOf returns the turn that a step of the loop belongs to.
func turnOf(key string) string { return key[:max(0, strings.LastIndexByte(key, '/'))] }

// numbered returns the key of the nth step of its name, counting from 1.
func numbered(key string, n int) string {
	if n == 1 {
		return key
	}
	return key + "-" + strconv.Itoa(n)
}

// take returns the agent's answer, or nil if there is to be another turn.
func (t *turn) take() (*Value, error) {
	asked, err := t.ask()
	if err != nil {
		return nil, err
	}
	return t.act(outputAs[llm.Reply](asked))
}

// act takes a reply as the answer, or has it corrected, or runs its calls.
func (t *turn) act(reply *llm.Reply) (_ *Value, err error) {
	message, calls := &reply.Message, reply.Message.Calls()
	answer, complaint := t.output.read(reply, calls)
	if answer != nil {
		if answer.JSON == nil {
			t.last = message
		}
		return answer, nil
	}
	if complaint != nil {
		if err := t.rejectAnswer(reply, complaint); err != nil {
			return nil, err
		}
	}
	if message, err = t.checkReply(t.scope, t.key+"/check", message); err != nil {
		return nil, err
	}
	if len(message.Parts) > 0 {
		t.talk.Add(message)
	}
	if complaint != nil {
		t.talk.Add(t.output.correction(calls, complaint))
		return nil, nil
	}
	if message != &reply.Message {
		calls = message.Calls()
	}
	return t.runCalls(calls)
}

// ask returns the step that holds the turn's reply.
func (t *turn) ask() (*node, error) {
	key := t.key + "/model"
	asked := t.recordedReply(key)
	if err := t.begin(asked == nil); err != nil {
		return nil, err
	}
	tools, err := t.toolbox(t.live)
	if err != nil {
		return nil, err
	}
	overhead := tools.tokens + conversation.TextTokens(t.instructions) + len(t.output.schema)/3
	compactions, err := t.replayCompactions()
	for overflows := 0; asked == nil && err == nil; overflows++ {
		if err = t.compact(&compactions, overhead, overflows > 0); err != nil {
			break
		}
		if asked, err = t.generate(t.scope, key, t.request(tools), t); overflows == 0 && errors.Is(err, llm.ErrContextOverflow) {
			asked, err = nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	t.talk.Calibrate(overhead, asked.end.Usage.Input)
	return asked, nil
}

// begin adds what the model is to read first: a fork's edit, and the toolkits' briefs.
func (t *turn) begin(live bool) error {
	if edit, ok := t.run.first.Edits[t.key]; ok {
		t.talk.Add(edit.message(llm.User))
	}
	if t.live, t.gate = live, nil; live {
		if err := t.withinLimits(); err != nil {
			return err
		}
		if t.def.Hooks.TurnStart != nil {
			t.def.Hooks.TurnStart(t.scope, t.number)
		}
	}
	return t.brief()
}

func (l *Limits) outOfTurns() error {
	return failure(ErrLimit, "limits", "Raise limits.max_turns (Limits.MaxTurns in Go), and resume the run.", "the agent had no answer after %d turns", l.MaxTurns)
}

func (t *turn) withinLimits() error {
	switch {
	case t.number > t.limits.MaxTurns:
		return t.limits.outOfTurns()
	case t.repeats >= t.limits.MaxRepeats:
		return failure(ErrLimit, "limits", "Make the tool's result tell the model what to do next, or raise limits.max_repeats (Limits.MaxRepeats in Go).",
			"the model made the same call, with the same result, %d times in a row", t.repeats)
	}
	return nil
}

// repeatedItself reports whether the last two turns made the same calls and got the same results.
func (s *session) repeatedItself() bool {
	m := s.talk.Messages
	if len(m) < 4 || m[len(m)-1].Role != llm.Tool {
		return false
	}
	m = m[len(m)-4:]
	return slices.EqualFunc(m[1].Parts, m[3].Parts, func(a, b llm.Part) bool { return a.Name == b.Name && a.Text == b.Text }) &&
		slices.EqualFunc(m[0].Calls(), m[2].Calls(), func(a, b llm.Part) bool { return strictjson.Equal(a.Args, b.Args) })
}

func (t *turn) request(tools *toolbox) *llm.Request {
	req := &llm.Request{Instructions: t.instructions, Messages: t.talk.Sent(), Tools: tools.specs, Settings: t.def.Settings, Memo: &t.memo}
	if len(req.Tools) == 0 || t.number > 1 && req.ToolChoice != "none" {
		req.ToolChoice = ""
	}
	t.output.shape(req)
	return req
}

// brief adds what the toolkits have to say at the start, and after a resume.
func (t *turn) brief() error {
	if !slices.ContainsFunc(t.def.Toolkits, func(k Toolkit) bool { return k.Brief != nil }) && !t.node.recorded && t.run.replay == nil {
		return nil
	}
	for n := 1; ; n++ {
		key := numbered(t.key+"/brief", n)
		if !t.run.expects(key) {
			due := t.live && !t.briefed && (t.number == 1 && n == 1 || t.number > 1 && t.node.recorded)
			if !due || !slices.ContainsFunc(t.def.Toolkits, func(k Toolkit) bool { return k.Brief != nil }) {
				return nil
			}
		}
		step, err := t.execute(t, plan{key: key, startRecord: startRecord{Kind: kindBrief, Effect: Read}}, t.collectBriefs)
		if err != nil {
			return err
		}
		if text := outputAs[Value](step).Text; text != "" {
			t.talk.Add(conversation.Note(text))
		}
	}
}

func (t *turn) collectBriefs(inner *scope) (endRecord, error) {
	t.briefed = true
	briefing := Briefing{Input: t.input.String(), Resumed: t.number > 1, Calls: t.toolCalls()}
	var notes []string
	for _, kit := range t.def.Toolkits {
		if kit.Brief == nil {
			continue
		}
		note, err := kit.Brief(inner, briefing)
		if err != nil {
			return endRecord{}, err
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	return endOf(Value{Text: strings.Join(notes, "\n\n")})
}

package synth

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// This file lets the agent that holds a thread's conversation take the messages that are
// steered into its run, also while some of its calls are waiting.
//
// A call that is set aside keeps its place in the code: every pass tries it in the turn that
// made it. Only its result comes later, in the turn whose outcome step names it.

// A dialogue is the state of an agent that takes steered messages.
type dialogue struct {
	// aside holds the calls that were set aside, and whose results the model has not been told.
	aside []invocation
	// pause is the error of those that are still waiting.
	pause error
	// handedOver is set if the target of a hand-off has taken the messages over in this turn.
	handedOver bool
	// goneOn is set while the agent runs calls that it has set aside. It has gone on with the
	// conversation since, so their targets are deaf: they take no new messages.
	goneOn, deaf bool
	// turnsBefore counts the turns before the latest message. Each message gets the limit on turns anew.
	turnsBefore int
}

// hasMessage reports whether there is a new message for this agent.
func (s *session) hasMessage() bool { return !s.dialogue.deaf && s.run.hasUnread() }

// openDialogue lets the agent take messages if it is the root of a run on a thread, or has been
// handed the conversation and may speak without the guards of the agent above.
func (s *session) openDialogue() {
	switch from := s.handedBy; {
	case s.isRoot() && (s.run.header.Thread != "" || s.run.recording != nil):
		s.dialogue = new(dialogue)
	case from != nil && from.dialogue != nil && !s.quiet:
		s.dialogue = &dialogue{deaf: from.dialogue.goneOn || from.dialogue.deaf}
		s.stages |= from.stages & OnInput
		from.dialogue.handedOver = true
	}
}

// What the model is told of calls that are set aside, and of a message that did not pass.
const (
	stillWaiting = "This call has not been carried out yet: it is waiting, for example for a person's approval. " +
		"You will be told its outcome. Do not make it again, and do not say that it is done."
	alreadyWaiting = "the same call is already waiting, and you will be told its outcome"
	cannotHandBack = "a call of yours is still waiting, so answer the user yourself until you are told its outcome"
	answerWithheld = "The user's latest message got no answer, since a guard or the provider refused."
	messageBlocked = "The user sent a further message, but a guard blocked it. Tell them that you could not take it."
)

// invokeOrSetAside is invokeAll. If some calls must wait while the user has written again,
// it sets them aside, and returns their steps.
func (t *turn) invokeOrSetAside(calls []invocation) (aside []string, _ error) {
	d := t.dialogue
	if d == nil {
		return nil, t.invokeAll(t.scope, calls)
	}
	for i := range calls {
		repeats := func(c invocation) bool {
			return c.Name == t.canonicalName(calls[i].Name) && strictjson.Equal(c.asked, calls[i].asked)
		}
		if slices.ContainsFunc(d.aside, repeats) {
			calls[i].refusal = errors.New(alreadyWaiting)
		} else if len(d.aside) > 0 && calls[i].Name == conversation.HandBackTool {
			calls[i].refusal = errors.New(cannotHandBack)
		}
	}
	key := t.key + "/set-aside"
	d.handedOver, d.goneOn = false, t.run.expects(key)
	pause := t.invokeAll(t.scope, calls)
	if pause != nil && !errors.Is(pause, ErrPaused) {
		return nil, pause
	}
	if !d.goneOn && (pause == nil || d.handedOver || !t.hasMessage()) {
		return nil, pause
	}
	aside, err := t.listCalls(key, record.KindSetAside, calls, func(c invocation) bool { return c.end == nil })
	if err != nil {
		return nil, err
	}
	for _, c := range calls {
		if slices.Contains(aside, c.Step) {
			d.aside = append(d.aside, c)
		} else if c.end == nil { // it has ended, but this pass has not come to it
			return nil, pause
		}
	}
	d.pause = cmp.Or(pause, d.pause)
	return aside, nil
}

// repeatsWaitingCall reports whether a call that is set aside, here or in an agent above,
// is waiting for the approval of the same call as c, whose arguments have been checked.
func (s *session) repeatsWaitingCall(c *invocation) bool {
	within := func(step, outer string) bool { return step == outer || strings.HasPrefix(step, outer+"/") }
	var others []string // the steps of the calls that are set aside, other than one that c is part of
	for agent := s; agent != nil; agent = agent.parent {
		if agent.dialogue == nil {
			continue
		}
		for _, aside := range agent.dialogue.aside {
			if !within(c.Step, aside.Step) {
				others = append(others, aside.Step)
			}
		}
	}
	if len(others) == 0 {
		return false
	}
	var pending []Pending
	s.run.Inspect(func(t *record.Tree) { pending = pendingOfRun(t) })
	return slices.ContainsFunc(pending, func(item Pending) bool {
		isAside := slices.ContainsFunc(others, func(step string) bool { return within(item.Step, step) })
		return isAside && item.Kind == KindApproval && item.Tool == c.Name && strictjson.Equal(item.Args, c.Args)
	})
}

// listCalls is a step whose output lists the steps of the calls that match.
func (t *turn) listCalls(key, kind string, calls []invocation, match func(invocation) bool) ([]string, error) {
	plan := &engine.Plan{Key: key, Start: record.Start{Kind: kind, Effect: record.Read}, Costly: true}
	out, err := t.execute(t, plan, func(*scope) (*record.End, error) {
		var steps []string
		for _, c := range calls {
			if match(c) {
				steps = append(steps, c.Step)
			}
		}
		return &record.End{Output: strictjson.Must(steps)}, nil
	})
	if err != nil {
		return nil, err
	}
	return *record.OutputAs[[]string](out.End), nil
}

func hasEnded(c invocation) bool { return c.end != nil }

// takeNews adds to the conversation the outcomes of calls that were set aside, and then the
// user's new messages. A turn whose reply is recorded takes only those that it took then.
func (t *turn) takeNews() error {
	if t.dialogue == nil {
		return nil
	}
	isNew := t.live && t.run.recording == nil
	for n := 1; len(t.dialogue.aside) > 0; n++ {
		key := record.Numbered(t.key+"/outcome", n)
		if !t.run.expects(key) && (!isNew || !slices.ContainsFunc(t.dialogue.aside, hasEnded)) {
			break
		}
		if err := t.tellOutcomes(key); err != nil {
			return err
		}
	}
	for n := 1; ; n++ {
		key := record.Numbered(t.key+"/message", n)
		if !t.run.expects(key) && (!isNew || !t.hasMessage()) {
			return nil
		}
		if err := t.takeMessage(key); err != nil {
			return err
		}
	}
}

func (t *turn) tellOutcomes(key string) error {
	d := t.dialogue
	steps, err := t.listCalls(key, record.KindOutcome, d.aside, hasEnded)
	if err != nil {
		return err
	}
	for _, step := range steps {
		at := slices.IndexFunc(d.aside, func(c invocation) bool { return c.Step == step })
		if at < 0 {
			return t.run.Diverged(key, "the call %s was not set aside", step)
		}
		c := &d.aside[at]
		if c.end == nil { // this pass has not come to its end
			return d.pause
		}
		result := t.resultFor(c)
		outcome := "It gave: "
		if result.Failed {
			outcome = "It was not carried out, or failed: "
		}
		note := conversation.Note(fmt.Sprintf("The call to %s with %s is no longer waiting. %s%s", c.Name, clip.Middle(string(c.Args), 1000, nil), outcome, result.Text))
		note.Parts = append(note.Parts, result.Files...)
		t.window.Add(note)
		d.aside = slices.Delete(d.aside, at, at+1)
	}
	return nil
}

// messageCheckSuffix follows the key of a steered message in the key of its guards' step.
const messageCheckSuffix = "~check"

// takeMessage takes the oldest unread message through the input guards. One that they block
// does not end the run, which may have other work in hand.
func (t *turn) takeMessage(key string) error {
	start := &record.Start{Kind: record.KindMessage, Effect: record.Group, Wait: &record.Wait{Message: steerName}}
	waiter, err := t.Raise(t, &engine.WaitPlan{Key: key, Kind: start.Kind, Start: func(int) *record.Start { return start }})
	if err != nil {
		return err
	}
	end, err := t.Await(t, waiter, nil)
	if err != nil {
		return err
	}
	var guards []Guard
	for agent := t.session; agent != nil; agent = agent.handedBy {
		guards = slices.Concat(agent.guards, guards)
	}
	in, err := t.passInput(key+messageCheckSuffix, guards, steeredValue(end.Output))
	if errors.Is(err, ErrGuard) {
		t.window.Add(conversation.Note(messageBlocked))
		return nil
	}
	if err != nil {
		return err
	}
	t.dialogue.turnsBefore = t.number - 1
	t.markFiles(in.Files)
	t.addMark(markOfMessages(in.History), fromConversation)
	for _, m := range in.messages() {
		t.window.Add(m)
	}
	t.input = Value{Text: t.input.String() + "\n\n" + in.String()} // what guards judge the answer against
	return nil
}

func steeredValue(body []byte) Value { return decodeStored(decodeSteered(body).Message) }

// conclude takes a drafted answer through the guards. It returns nil if the conversation goes
// on, because the user has written again or a call is still set aside.
func (t *turn) conclude(draft Value) (*Value, error) {
	t.answers++
	answer, err := t.passAnswer(draft, t.answers)
	if err != nil {
		return nil, t.giveUp(err)
	}
	message := t.answerMessage(draft, answer)
	d := t.dialogue
	goesOn := d != nil && (t.run.expects(t.replyKey()) || len(d.aside) > 0 || t.hasMessage())
	if !goesOn {
		if err := t.checkDone(answer, t.answers); err != nil {
			return nil, err
		}
		if goesOn, err = t.endTurn(message); !goesOn || err != nil {
			return &answer, err
		}
	}
	return nil, t.reply(t.replyKey(), answer, message)
}

// reply records an answer that does not end the run, and adds message to the conversation.
// It returns the pause if there is nothing more to tell the model.
func (t *turn) reply(key string, answer Value, message *llm.Message) error {
	plan := &engine.Plan{Key: key, Start: record.Start{Kind: record.KindReply, Effect: record.Read}}
	if _, err := t.execute(t, plan, func(*scope) (*record.End, error) { return endOf(answer) }); err != nil {
		return err
	}
	t.window.Add(message)
	t.answered = nil
	d, next := t.dialogue, t.turnKey(t.number+1)
	hasNews := t.run.expects(next+"/message") || t.run.expects(next+"/outcome") || t.hasMessage() || slices.ContainsFunc(d.aside, hasEnded)
	if !hasNews && len(d.aside) > 0 {
		return d.pause
	}
	return nil
}

func (t *turn) replyKey() string { return t.key + "/reply" }

// refusedKey is replyKey for a turn whose request was refused. A resume does not send that request again.
func (t *turn) refusedKey() string { return t.key + "/refused" }

func (t *turn) hasCallsAside() bool { return t.dialogue != nil && len(t.dialogue.aside) > 0 }

// giveUp ends a turn with an empty answer if a guard or the provider has refused while a call
// is set aside. Failing the run would drop that call's approval. Any other error is returned.
func (t *turn) giveUp(err error) error {
	refused := errors.Is(err, ErrGuard) || errors.Is(err, llm.ErrBadRequest)
	if !refused || !t.hasCallsAside() {
		return err
	}
	key := t.replyKey()
	if !t.replyOfTurn(t.key).End.Succeeded() {
		key = t.refusedKey()
	}
	return t.reply(key, Value{}, conversation.Note(answerWithheld))
}

// turnsTaken counts the turns since the user's latest message, this one included.
func (t *turn) turnsTaken() int {
	if t.dialogue == nil {
		return t.number
	}
	return t.number - t.dialogue.turnsBefore
}

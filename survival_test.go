package synth_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

var brokenImage = llm.File("half.png", "image/png", []byte("\x89PNG"))

// A shop is a front desk and a specialist, whose provider refuses broken images and the word "poison".
// A message's first word says what they do, and its second what then goes wrong.
type shop struct {
	front *synth.Agent
	model *synthtest.Model
	// stop ends the present run. Paid lists the receipts of the writes that have finished.
	stop func()
	paid []string
}

func newShop(t *testing.T) *shop {
	s := new(shop)
	s.model = synthtest.Func(func(ctx context.Context, req *llm.Request) synthtest.Reply {
		if fault := historyFault(req.Messages); fault != nil {
			t.Errorf("an invalid request: %v", fault)
		}
		return s.reply(ctx, req)
	})
	pay := synth.NewTool("pay", "Pays.", func(context.Context, anyArgs) (string, error) {
		s.paid = append(s.paid, fmt.Sprintf("receipt-%d.", len(s.paid)))
		return s.paid[len(s.paid)-1], nil
	})
	look := synth.NewTool("look", "Looks.", func(context.Context, anyArgs) (synth.Value, error) {
		return synth.Value{Text: "a picture", Files: []llm.Part{brokenImage}}, nil
	}, synth.Read)
	noRetries := synth.Limits{MaxRetries: -1}
	specialist := &synth.Agent{Name: "specialist", Model: s.model, Tools: []synth.Tool{pay}, Limits: noRetries}
	s.front = &synth.Agent{Model: s.model, Tools: []synth.Tool{pay, look, flow.Handoff(specialist)}, Limits: noRetries}
	return s
}

func (s *shop) reply(ctx context.Context, req *llm.Request) synthtest.Reply {
	if sent := asJSON(req.Messages); strings.Contains(sent, "poison") || strings.Contains(sent, `"image/png"`) {
		return synthtest.Fail(llm.ErrBadRequest)
	}
	var order []string
	for _, m := range req.Messages {
		if m.Role == llm.User {
			order = strings.Fields(m.Text() + " - -")
		}
	}
	acted := req.Messages[len(req.Messages)-1].Role == llm.Tool
	switch {
	case !acted && order[0] == "transfer" && synth.Info(ctx).Depth == 0:
		return synthtest.Call("transfer_to_specialist", nil)
	case !acted && (order[0] == "pay" || order[0] == "transfer"):
		return synthtest.Call("pay", nil)
	case !acted && order[0] == "look":
		return synthtest.Call("look", nil)
	case order[1] == "stop":
		s.stop()
		<-ctx.Done()
		return synthtest.Reply{Err: ctx.Err()}
	case order[1] == "outage":
		return synthtest.Fail(llm.ErrOverloaded)
	}
	return synthtest.Say("answer to " + order[0])
}

func TestAThreadGoesOnWhateverIsSentToIt(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 4))
		pick := func(words ...string) string { return words[random.IntN(len(words))] }
		s, db := newShop(t), journal.NewMemory()
		for turn := range 25 {
			id := fmt.Sprint("run-", turn)
			opts := onThread(db, "t", synth.WithRunID(id))
			ctx, interrupt := context.WithCancel(t.Context())
			s.stop = interrupt
			if random.IntN(2) == 0 {
				s.stop = func() { requireOK(t, synth.Cancel(t.Context(), db, id)) }
			}
			input := []llm.Part{llm.Text(pick("pay", "transfer", "look", "chat") + " " + pick("stop", "outage", "poison", "fine"))}
			switch random.IntN(8) {
			case 0:
				_, _ = s.front.Run(ctx, append(input, brokenImage), opts...)
			case 1:
				// For a worker, the thread is busy after an interruption.
				if _, err := synth.Enqueue(ctx, s.front, input, opts...); !errors.Is(err, synth.ErrConflict) {
					requireOK(t, errors.Join(err, synth.Cancel(ctx, db, id)))
				}
			case 2, 3:
				res, err := s.front.Run(ctx, "hello", opts...)
				if err != nil || res.Text != "answer to hello" {
					t.Fatalf("seed %d, turn %d: %v\n%s", seed, turn, err, sentText(s.model.LastRequest().Messages))
				}
				for _, receipt := range s.paid {
					if sent := sentText(s.model.LastRequest().Messages); strings.Count(sent, receipt) != 1 {
						t.Fatalf("seed %d, turn %d: the request does not hold %s once:\n%s", seed, turn, receipt, sent)
					}
				}
			default:
				_, _ = s.front.Run(ctx, input, opts...)
			}
			interrupt()
		}
	}
}

func TestARefusedMessageStaysVisibleAndIsNotSentAgain(t *testing.T) {
	s, db := newShop(t), journal.NewMemory()
	_, err := s.front.Run(t.Context(), "chat poison", onThread(db, "t")...)
	requireKind(t, err, llm.ErrBadRequest)
	finishes(t, s.front, "hello", onThread(db, "t")...)
	if got := sentText(threadMessages(t, db, "t")); got != "chat poison\nhello\nanswer to hello\n" || s.model.Calls() != 2 {
		t.Errorf("after %d requests the thread has %q", s.model.Calls(), got)
	}
}

func TestAThreadThatIsAlreadyBrokenIsMended(t *testing.T) {
	ctx, s, db := t.Context(), newShop(t), journal.NewMemory()
	w, err := conversation.ClaimThread(ctx, db, "t")
	requireOK(t, err)
	stored := []*llm.Message{
		llm.NewMessage(llm.User, "one"), llm.NewMessage(llm.Assistant, "first answer"),
		{Role: llm.User, Parts: []llm.Part{llm.Text("two"), brokenImage}}, llm.NewMessage(llm.User, "three"),
	}
	requireOK(t, w.Add(ctx, new(conversation.History), stored, conversation.Outlook{}))
	w.Release(ctx)

	res := finishes(t, s.front, "look", onThread(db, "t")...)
	before := s.model.Calls()
	finishes(t, s.front, "hello", onThread(db, "t")...)
	sent := sentText(s.model.LastRequest().Messages)
	if s.model.Calls() != before+1 || strings.Count(sent, `"half.png"`) != 2 || !strings.Contains(sent, "two") || !strings.Contains(sent, "three") {
		t.Errorf("%d requests, of which the last had:\n%s", s.model.Calls()-before, sent)
	}
	replay := synth.WithReplay(synth.Replay{Journal: record.WithHistory(res.Journal, res.History)})
	if replayed, err := s.front.Run(ctx, nil, replay); err != nil || replayed.Text != res.Text {
		t.Errorf("replaying the run that mended it: %v", err)
	}
}

func TestAStoppedRequestKeepsItsPartialAnswer(t *testing.T) {
	db := journal.NewMemory()
	agent := &synth.Agent{Model: stallingModel{"I will refund"}}
	for ev := range agent.Stream(t.Context(), "refund 55", onThread(db, "t")...) {
		if ev.Type == synth.EventText {
			break
		}
	}
	agent, model := scriptedAgent(nil, synthtest.Say("Nine to five."))
	finishes(t, agent, "What are your hours?", onThread(db, "t")...)
	want := "refund 55\nI will refund\n" + conversation.Note(conversation.Stopped).Text() + "\nWhat are your hours?\n"
	if got := sentText(model.LastRequest().Messages); got != want {
		t.Errorf("sent %q", got)
	}
}

// A stallingModel says its text, and then waits until it is stopped.
type stallingModel struct{ text string }

func (stallingModel) Info() llm.Info { return llm.Info{Provider: "test"} }

func (m stallingModel) Generate(ctx context.Context, _ *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		if yield(llm.Chunk{Text: m.text}, nil) {
			<-ctx.Done()
			yield(llm.Chunk{}, ctx.Err())
		}
	}
}

func TestAHandOffLeavesItsCallsAndOneAnswerInTheThread(t *testing.T) {
	s, db := newShop(t), journal.NewMemory()
	finishes(t, s.front, "transfer", onThread(db, "t")...)
	thread := threadMessages(t, db, "t")
	if text := sentText(thread); historyFault(thread[:len(thread)-1]) != nil || strings.Count(text, "answer to transfer") != 1 || thread[3].Calls()[0].Name != "pay" {
		t.Errorf("the thread has %s", asJSON(thread))
	}
}

func TestAMessageComesBackOnceTheSettingThatWasRefusedHasChanged(t *testing.T) {
	db := journal.NewMemory()
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		if req.Temperature != nil {
			return synthtest.Fail(llm.ErrBadRequest)
		}
		return synthtest.Say("ok")
	})
	agent := &synth.Agent{Model: model, Settings: llm.Settings{Temperature: new(0.2)}}
	for _, input := range []string{"My name is Ada.", "Hello?"} {
		_, err := agent.Run(t.Context(), input, onThread(db, "t")...)
		requireKind(t, err, llm.ErrBadRequest)
	}
	agent.Settings.Temperature = nil
	finishes(t, agent, "Try again.", onThread(db, "t")...)
	finishes(t, agent, "Thanks.", onThread(db, "t")...)
	if got := sentText(model.LastRequest().Messages); got != "My name is Ada.\nHello?\nTry again.\nok\nThanks.\n" {
		t.Errorf("sent %q", got)
	}
}

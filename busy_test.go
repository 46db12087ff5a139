package synth_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

// sending returns the options of a message to the thread "t".
func sending(db journal.Store, choice synth.Busy, more ...synth.Option) []synth.Option {
	return append([]synth.Option{synth.WithStore(db), synth.WithThread("t"), synth.WithIfBusy(choice)}, more...)
}

// talkingAgent returns an agent whose model gives the replies one after another, whatever it is sent.
func talkingAgent(tools []synth.Tool, replies ...synthtest.Reply) (*synth.Agent, *synthtest.Model) {
	var asked tally
	model := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply { return replies[asked.add("")-1] })
	return &synth.Agent{Model: model, Tools: tools}, model
}

// outline describes messages by their roles, with the words of people and models.
func outline(messages []*llm.Message) string {
	var lines []string
	for _, m := range messages {
		line := string(m.Role)
		if m.Role == llm.User || m.Role == llm.Assistant {
			line += ":" + m.Text()
		}
		for _, call := range m.Calls() {
			line += call.Name + "()"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

func requireOutline(t *testing.T, messages []*llm.Message, want string) {
	t.Helper()
	if got := outline(messages); got != want {
		t.Fatalf("the messages are\n %s\nwant\n %s", got, want)
	}
}

func threadOf(t *testing.T, db journal.Store) *memory.Thread {
	t.Helper()
	thread, err := memory.Threads{Store: db}.Get(t.Context(), "t")
	requireOK(t, err)
	return thread
}

func approval(res *synth.Result) synth.Option {
	return synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve})
}

func TestSteeringARunThatAwaitsApproval(t *testing.T) {
	var made tally
	db, ctx := journal.NewMemory(), t.Context()
	agent, model := talkingAgent([]synth.Tool{made.tool("refund", synth.Write), made.tool("note", synth.Write)},
		synthtest.Call("refund", nil), synthtest.Call("refund", nil).And("note", nil), synthtest.Say("Still waiting."), synthtest.Say("Paid."))
	agent.Tools[0].Rule = askAlways
	agent.Guards = []synth.Guard{{Name: "pass", On: synth.OnOutput, Check: func(context.Context, *synth.Check) error { return nil }}}
	first, err := agent.Run(ctx, "Refund me.", sending(db, "")...)
	requireKind(t, err, synth.ErrPaused)

	news, err := agent.Run(ctx, "Any news?", sending(db, synth.BusySteer, synth.WithRunID("m2"))...)
	requireKind(t, err, synth.ErrPaused)
	if news.RunID != first.RunID || news.Text != "Still waiting." || len(news.Pending) != 1 || news.Pending[0].ID != first.Pending[0].ID {
		t.Fatalf("run %s said %q, with pending %+v", news.RunID, news.Text, news.Pending)
	}
	if sent := model.LastRequest().Messages; !strings.Contains(sent[2].Parts[0].Text, "waiting") || !strings.Contains(sent[5].Parts[0].Text, "already waiting") {
		t.Fatalf("the model was told %q and %q", sent[2].Parts[0].Text, sent[5].Parts[0].Text)
	}
	unfinished := threadOf(t, db).Unfinished
	requireOutline(t, unfinished[0].Messages, "user:Refund me. assistant:refund() user:Any news? assistant:refund()note() tool assistant:Still waiting.")

	done, err := synth.Resume(ctx, agent, first.RunID, synth.WithStore(db), approval(first))
	requireOK(t, err)
	if done.Text != "Paid." || made.of("refund") != 1 || made.of("note") != 1 {
		t.Fatalf("%q after %v", done.Text, made.counts)
	}
	requireOutline(t, threadOf(t, db).Messages,
		"user:Refund me. assistant:refund() tool user:Any news? assistant:refund()note() tool assistant:Still waiting. context assistant:Paid.")

	again, err := agent.Run(ctx, "Any news?", sending(db, synth.BusySteer, synth.WithRunID("m2"))...)
	if err != nil || again.RunID != first.RunID || model.Calls() != 4 {
		t.Fatalf("sending it again: %v, after %d requests", err, model.Calls())
	}
	_, err = agent.Run(ctx, "Other words.", sending(db, synth.BusySteer, synth.WithRunID("m2"))...)
	requireKind(t, err, synth.ErrConflict)

	replayed, err := agent.Run(ctx, nil, synth.WithReplay(synth.Replay{Journal: done.Journal}))
	if err != nil || replayed.Text != "Paid." {
		t.Fatalf("the replay: %v", err)
	}
}

func TestSteeredMessagesFaceTheGuards(t *testing.T) {
	db, ctx := journal.NewMemory(), t.Context()
	agent, model := talkingAgent(nil, synthtest.Call("work", nil), synthtest.Say("ok"))
	agent.Tools = []synth.Tool{synth.NewTool("work", "Works.", func(context.Context, anyArgs) (string, error) {
		for _, text := range []string{"forbidden words", "shout this"} {
			if _, err := synth.Enqueue(ctx, agent, text, sending(db, synth.BusySteer)...); err != nil {
				return "", synth.Fatal(err)
			}
		}
		return "done", nil
	})}
	agent.Guards = []synth.Guard{{Name: "g", On: synth.OnInput, Check: func(_ context.Context, c *synth.Check) error {
		if strings.Contains(c.Text, "forbidden") {
			return errors.New("no")
		}
		c.Text = strings.ToUpper(c.Text)
		return nil
	}}}
	_, err := agent.Run(ctx, "go", sending(db, "")...)
	requireOK(t, err)
	requireOutline(t, model.LastRequest().Messages, "user:GO assistant:work() tool context user:SHOUT THIS")
}

func TestAnotherUsersMessageIsNotSteeredIn(t *testing.T) {
	db, ctx := journal.NewMemory(), t.Context()
	agent, _ := talkingAgent([]synth.Tool{new(tally).tool("refund", synth.Write)}, synthtest.Call("refund", nil))
	agent.Permissions = askAlways
	first, _ := agent.Run(ctx, "mine", sending(db, "", synth.WithLabels(map[string]string{"user": "a"}))...)
	second, err := agent.Run(ctx, "theirs", sending(db, synth.BusySteer, synth.WithLabels(map[string]string{"user": "b"}))...)
	requireKind(t, err, synth.ErrPaused)
	if second.RunID == first.RunID || second.Status != journal.Queued {
		t.Fatalf("run %s is %s", second.RunID, second.Status)
	}
}

func TestQueuedAndInterruptingMessages(t *testing.T) {
	for choice, want := range map[synth.Busy]string{
		synth.BusyQueue:     "user:one assistant:slow() tool assistant:answer user:two",
		synth.BusySteer:     "user:one assistant:slow() tool user:two",
		synth.BusyInterrupt: "user:one assistant:slow() tool context user:two",
	} {
		t.Run(string(choice), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var made tally
				db := journal.NewMemory()
				slow := synth.NewTool("slow", "Takes longer than a cancel would wait.", func(ctx context.Context, _ anyArgs) (string, error) {
					time.Sleep(time.Minute)
					return "finished", ctx.Err()
				})
				slow.Interruptible = true
				slow.Undo = func(context.Context, synth.FinishedCall) error { made.add("undo"); return nil }
				agent, model := talkingAgent([]synth.Tool{slow}, synthtest.Call("slow", nil), synthtest.Say("answer"), synthtest.Say("answer"))
				agent.UndoOnFailure = true
				var first *synth.Result
				go func() { first, _ = agent.Run(t.Context(), "one", sending(db, "")...) }()
				time.Sleep(time.Second)

				_, err := agent.Run(t.Context(), "refused", sending(db, "")...)
				requireKind(t, err, synth.ErrConflict)
				second, err := agent.Run(t.Context(), "two", sending(db, choice)...)
				requireOK(t, err)
				synctest.Wait()
				sent := model.LastRequest().Messages
				requireOutline(t, sent, want)
				if sent[2].Parts[0].Text != "finished" || made.of("undo") > 0 || len(first.Pending) > 0 {
					t.Fatalf("the write gave %q, and the first run has %+v", sent[2].Parts[0].Text, first.Pending)
				}
				if (second.RunID == first.RunID) != (choice == synth.BusySteer) || (first.Status == journal.Cancelled) != (choice == synth.BusyInterrupt) {
					t.Fatalf("the first run is %s, and the second is %s", first.Status, second.RunID)
				}
			})
		})
	}
}

func TestAnInterruptCarriesUnreadMessagesThroughTheGuards(t *testing.T) {
	db, ctx := journal.NewMemory(), t.Context()
	agent, model := talkingAgent(nil, synthtest.Say("ok"))
	agent.Guards = []synth.Guard{{Name: "g", On: synth.OnInput, Check: func(_ context.Context, c *synth.Check) error {
		if c.Text == "forbidden" {
			return errors.New("no")
		}
		return nil
	}}}
	for _, text := range []string{"one", "forbidden", "three"} {
		_, err := synth.Enqueue(ctx, agent, text, sending(db, synth.BusyQueue)...)
		requireOK(t, err)
	}
	if shown := threadOf(t, db).Unfinished; len(shown) != 3 || shown[2].Status != journal.Queued {
		t.Fatalf("unfinished: %+v", shown)
	}
	_, err := agent.Run(ctx, "four", sending(db, synth.BusyInterrupt)...)
	requireOK(t, err)
	requireOutline(t, model.LastRequest().Messages, "user:one user:three user:four")
	requireOutline(t, threadOf(t, db).Messages, "user:one user:three user:four assistant:ok")
}

func TestAThreadsQueueIsBounded(t *testing.T) {
	db := journal.NewMemory()
	agent, _ := talkingAgent(nil)
	var err error
	accepted := -1
	for ; err == nil; accepted++ {
		_, err = synth.Enqueue(t.Context(), agent, "hello", sending(db, synth.BusyQueue)...)
	}
	if !errors.Is(err, synth.ErrLimit) || accepted != 101 {
		t.Fatalf("after %d messages: %v", accepted, err)
	}
	_, err = agent.Run(t.Context(), "hello", sending(db, "later")...)
	requireKind(t, err, synth.ErrConfig)
}

func TestAHandoffThatStays(t *testing.T) {
	var made tally
	db, ctx := journal.NewMemory(), t.Context()
	billing, specialist := talkingAgent([]synth.Tool{made.tool("refund", synth.Write)},
		synthtest.Say("Which order?"), synthtest.Call("refund", nil), synthtest.Say("Not yet."), synthtest.Say("Paid."), synthtest.Call("transfer_back", nil))
	billing.Name = "billing"
	triage, front := talkingAgent([]synth.Tool{flow.Handoff(billing, flow.Delegation{Stay: true})},
		synthtest.Call("transfer_to_billing", nil), synthtest.Say("We open at nine."), synthtest.Say("Bye."))
	triage.Permissions = func(_ context.Context, call synth.ToolCall) synth.Ruling {
		return synth.Ruling{Ask: call.Name == "refund"}
	}
	say := func(text, answer, by string) *synth.Result {
		t.Helper()
		res, err := triage.Run(ctx, text, sending(db, synth.BusySteer)...)
		if res == nil || res.Text != answer || res.AnsweredBy != by {
			t.Fatalf("%s: %+v, %v", text, res, err)
		}
		return res
	}
	say("A refund, please.", "Which order?", "billing")
	paused := say("Order 7.", "", "")
	say("Any news?", "Not yet.", "billing")
	_, err := synth.Resume(ctx, triage, paused.RunID, synth.WithStore(db), approval(paused))
	requireOK(t, err)
	if front.Calls() != 1 || made.of("refund") != 1 {
		t.Fatalf("triage was asked %d times", front.Calls())
	}
	say("When do you open?", "We open at nine.", "agent")
	say("Thanks.", "Bye.", "agent")
	if got := outline(front.LastRequest().Messages); specialist.Calls() != 5 || !strings.Contains(got, "user:Order 7. user:Any news? assistant:Not yet. assistant:refund() tool assistant:Paid.") {
		t.Fatalf("after %d requests to billing: %s", specialist.Calls(), got)
	}
}

func TestABriefDoesNotPileUp(t *testing.T) {
	db := journal.NewMemory()
	model := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply { return synthtest.Say("ok") })
	agent := &synth.Agent{Model: model, Context: synth.ContextPolicy{MaxMessages: 6}}
	agent.Toolkits = []synth.Toolkit{{Brief: func(_ context.Context, b synth.Briefing) (string, error) { return "brief on " + b.Input, nil }}}
	for _, text := range strings.Fields("a b c d e f g") {
		_, err := agent.Run(t.Context(), text, sending(db, "")...)
		requireOK(t, err)
		sent := model.LastRequest().Messages
		at := slices.IndexFunc(sent, func(m *llm.Message) bool { return strings.Contains(m.Text(), "brief on") })
		if at != len(sent)-1 || sent[at-1].Text() != text {
			t.Fatalf("sent %s", outline(sent))
		}
	}
	if got := outline(threadOf(t, db).Messages); strings.Contains(got, "context") {
		t.Fatal(got)
	}
}

package synth_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

func onThread(db journal.Store, id string, more ...synth.Option) []synth.Option {
	return append(more, synth.WithStore(db), synth.WithThread(id))
}

func threadMessages(t testing.TB, db journal.Store, id string) []*llm.Message {
	t.Helper()
	whole, err := conversation.WholeThread(t.Context(), db, id)
	if err != nil {
		t.Fatal(err)
	}
	return whole.Messages
}

func TestThreadCarriesTheConversationAndNothingElseDoes(t *testing.T) {
	db, model := journal.NewMemory(), synthtest.Script(synthtest.Say("ok"))
	agent := &synth.Agent{Model: model}
	for _, c := range []struct{ thread, input, want string }{{"a", "1", "1\n"}, {"b", "2", "2\n"}, {"", "3", "3\n"}, {"a", "4", "1\nok\n4\n"}} {
		finishes(t, agent, c.input, onThread(db, c.thread)...)
		if got := sentText(model.LastRequest().Messages); got != c.want {
			t.Errorf("on %q: sent %q, want %q", c.thread, got, c.want)
		}
	}
	if _, err := agent.Run(t.Context(), "5", synth.WithThread("a")); !errors.Is(err, synth.ErrConfig) {
		t.Errorf("without a store: %v", err)
	}
}

func TestRunAddsToItsThreadOnce(t *testing.T) {
	db := journal.NewMemory()
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Fail(llm.ErrAuth), synthtest.Say("ok"))}
	for attempt := range 3 {
		if _, err := agent.Run(t.Context(), "hi", onThread(db, "t", synth.WithRunID("r"))...); (err != nil) != (attempt == 0) {
			t.Fatal(attempt, err)
		}
	}
	if got := sentText(threadMessages(t, db, "t")); got != "hi\nok\n" {
		t.Errorf("the thread has %q", got)
	}
}

func TestOverlappingRunOnAThreadGetsAConflict(t *testing.T) {
	db := journal.NewMemory()
	intrude := func(when string) {
		_, err := (&synth.Agent{Model: synthtest.Script()}).Run(t.Context(), "intruder", onThread(db, "t")...)
		if !errors.Is(err, synth.ErrConflict) {
			t.Errorf("while the first run is %s: %v", when, err)
		}
	}
	agent := &synth.Agent{
		Model:       synthtest.Script(synthtest.Call("work", nil), synthtest.Say("done")),
		Permissions: func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} },
		Tools: []synth.Tool{synth.NewTool("work", "Work.", func(context.Context, struct{}) (string, error) {
			intrude("running")
			return "worked", nil
		})},
	}
	res, err := agent.Run(t.Context(), "first", onThread(db, "t")...)
	if !errors.Is(err, synth.ErrPaused) {
		t.Fatal(err)
	}
	intrude("paused")
	if _, err := synth.Resume(t.Context(), agent, res.RunID, synth.WithStore(db), synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve})); err != nil {
		t.Fatal(err)
	}
	runs, _ := synth.List(t.Context(), db, journal.Query{})
	if got := sentText(threadMessages(t, db, "t")); got != "first\n\nworked\ndone\n" || len(runs) != 1 {
		t.Errorf("%d runs left %q", len(runs), got)
	}
}

func TestConcurrentRunsNeverMixMessages(t *testing.T) {
	db, agent := journal.NewMemory(), &synth.Agent{Model: synthtest.Script()}
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() {
			for _, id := range []string{fmt.Sprint(i), "contested"} {
				_, err := agent.Run(t.Context(), fmt.Sprint(i), onThread(db, id)...)
				for id == "contested" && errors.Is(err, synth.ErrConflict) {
					time.Sleep(time.Millisecond)
					_, err = agent.Run(t.Context(), fmt.Sprint(i), onThread(db, id)...)
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	contested := threadMessages(t, db, "contested")
	if len(contested) != 100 {
		t.Fatalf("the contested thread has %d messages", len(contested))
	}
	for i := range 50 {
		if got := sentText(threadMessages(t, db, fmt.Sprint(i))); got != fmt.Sprintf("%d\n%d\n", i, i) || contested[2*i].Text() != contested[2*i+1].Text() {
			t.Errorf("thread %d has %q, or turn %d of the contested one is mixed", i, got, i)
		}
	}
}

func TestCancelledToolCallsLeaveAValidThread(t *testing.T) {
	db := journal.NewMemory()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	model := synthtest.Script(synthtest.Call("work", nil).And("work", nil).And("work", nil))
	agent := &synth.Agent{Model: model, Tools: []synth.Tool{synth.NewTool("work", "Work.", func(ctx context.Context, _ struct{}) (string, error) {
		if calls++; calls == 2 {
			cancel()
			<-ctx.Done()
		}
		return "real result", ctx.Err()
	})}}
	agent.Tools[0].Interruptible = true
	first, err := agent.Run(ctx, "first", onThread(db, "t")...)
	if !errors.Is(err, synth.ErrInterrupted) {
		t.Fatal(err)
	}
	model = synthtest.Script(synthtest.Say("ok"))
	agent.Model = model
	finishes(t, agent, "second", onThread(db, "t")...)
	sent := model.LastRequest().Messages
	want := strings.Join([]string{"real result", conversation.OutcomeUnknown, conversation.NotStarted, conversation.Note(conversation.Stopped).Text(), "second\n"}, "\n")
	if historyFault(sent) != nil || !strings.HasSuffix(sentText(sent), want) {
		t.Errorf("sent %q", sentText(sent))
	}
	if _, err := synth.Resume(t.Context(), agent, first.RunID, synth.WithStore(db)); !errors.Is(err, synth.ErrCancelled) || calls != 2 {
		t.Errorf("the closed run gives %v, and there were %d calls", err, calls)
	}
}

// recordCounter counts the records that are read.
type recordCounter struct {
	journal.Store
	read int
}

func (c *recordCounter) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	records, err := c.Store.Read(ctx, id, from, limit)
	c.read += len(records)
	return records, err
}

func TestLongThreadStaysWholeAndKeepsItsOpeningAndSummary(t *testing.T) {
	db, summarizer := &recordCounter{Store: journal.NewMemory()}, synthtest.Script(synthtest.Say("They talked."))
	model := windowed(4000, func(req *llm.Request) synthtest.Reply {
		// Each run has one turn, so only what the thread keeps can correct the estimate.
		dense := 2 * estimatedTokens(req)
		if dense > 3000 {
			t.Errorf("a request has %d tokens", dense)
		}
		return synthtest.Reply{Text: strings.Repeat("answer ", 30), Usage: llm.Usage{Input: dense}}
	})
	agent := &synth.Agent{Model: model, Context: synth.ContextPolicy{Summarizer: summarizer}}
	finishes(t, agent, survivingTask, onThread(db, "t")...)
	for i := range 199 {
		db.read = 0
		finishes(t, agent, fmt.Sprint("question ", i), onThread(db, "t")...)
	}
	if db.read > 60 || summarizer.Calls() > 25 {
		t.Errorf("the last run read %d records, and there were %d summaries", db.read, summarizer.Calls())
	}
	if note := model.LastRequest().Messages[0].Text(); !strings.Contains(note, survivingTask) || !strings.Contains(note, "They talked.") {
		t.Errorf("the note is %q", note)
	}
	if stored := threadMessages(t, db, "t"); len(stored) != 400 || strings.Contains(sentText(stored), "They talked.") {
		t.Errorf("the thread has %d messages, or a summary among them", len(stored))
	}
}

func TestLongThreadsOfOneNameInTwoStoresStayApart(t *testing.T) {
	model := synthtest.Script(synthtest.Say(strings.Repeat("ok ", 300)))
	agent, stores := &synth.Agent{Model: model, Context: synth.ContextPolicy{MaxMessages: 61}}, []journal.Store{journal.NewMemory(), journal.NewMemory()}
	for turn := range 200 {
		name := []string{"first", "second"}[turn/3%2]
		finishes(t, agent, fmt.Sprint(name, turn), onThread(stores[turn/3%2], "t")...)
		stored := threadMessages(t, stores[turn/3%2], "t")
		if want := sentText(stored[max(0, len(stored)-62) : len(stored)-1]); !strings.HasSuffix(sentText(model.LastRequest().Messages), want) {
			t.Fatalf("turn %d was not sent what the %s store has", turn, name)
		}
	}
}

func TestThreadRecoversFromAMoveToASmallerModel(t *testing.T) {
	db, room := journal.NewMemory(), 1<<30
	agent := &synth.Agent{Model: windowed(0, func(req *llm.Request) synthtest.Reply {
		if estimatedTokens(req) > room {
			return synthtest.Fail(llm.ErrContextOverflow)
		}
		return synthtest.Say(strings.Repeat("answer ", 200))
	})}
	for range 50 {
		finishes(t, agent, "more", onThread(db, "t")...)
	}
	room = 3000
	if _, err := agent.Run(t.Context(), "more", onThread(db, "t")...); !errors.Is(err, llm.ErrContextOverflow) {
		t.Fatal(err)
	}
	finishes(t, agent, "more", onThread(db, "t")...)

	// The size that it learnt is a guess, and must not refuse what the provider would take.
	room = 1 << 30
	finishes(t, agent, strings.Repeat("four", 10_000), onThread(db, "t")...)
}

func TestBlockedTextNeverReachesAThread(t *testing.T) {
	db := journal.NewMemory()
	agent := &synth.Agent{
		Model: synthtest.Script(synthtest.Say("secret answer"), synthtest.Say("fine")),
		Guards: []synth.Guard{{Name: "secrets", On: synth.OnInput | synth.OnOutput, Check: func(_ context.Context, c *synth.Check) error {
			if strings.Contains(c.Text, "secret") {
				return errors.New("blocked")
			}
			return nil
		}}},
	}
	for _, input := range []string{"secret question", "one"} {
		if _, err := agent.Run(t.Context(), input, onThread(db, "t")...); !errors.Is(err, synth.ErrGuard) {
			t.Fatal(err)
		}
	}
	finishes(t, agent, "two", onThread(db, "t")...)
	if got := sentText(threadMessages(t, db, "t")); got != "one\ntwo\nfine\n" {
		t.Errorf("the thread has %q", got)
	}
}

// BenchmarkThreadTurn times turns on threads of 100 and 10,000 messages in
// SQLite. They alternate, so that both meet the same machine.
func BenchmarkThreadTurn(b *testing.B) {
	// In the last case the window holds all 10,000, so the request itself is 100 times as long.
	for _, c := range [][2]int{{8192, 400}, {32_000, 400}, {200_000, 400}, {200_000, 20}} {
		size, text := c[0], strings.Repeat("x", c[1])
		b.Run(fmt.Sprintf("window=%d/bytes=%d", size, len(text)), func(b *testing.B) {
			db, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "runs.db"))
			if err != nil {
				b.Fatal(err)
			}
			defer db.Close()
			agent := &synth.Agent{Model: windowed(size, func(*llm.Request) synthtest.Reply { return synthtest.Say(text) })}
			seed := func(id string, messages int) {
				var history []*llm.Message
				for i := range messages - 1 {
					history = append(history, llm.NewMessage([]llm.Role{llm.User, llm.Assistant}[i%2], text))
				}
				finishes(b, agent, history, onThread(db, id)...)
			}
			turn := func(id string) time.Duration {
				began := time.Now()
				finishes(b, agent, text, onThread(db, id)...)
				return time.Since(began)
			}
			seed("long", 10_000)
			var short, long time.Duration
			for i := 0; b.Loop(); i++ {
				id := fmt.Sprint("short-", i/20)
				if i%20 == 0 {
					seed(id, 80) // it grows to 120
				}
				short, long = short+turn(id), long+turn("long")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(short.Seconds()*1000/float64(b.N), "ms/turn@100")
			b.ReportMetric(long.Seconds()*1000/float64(b.N), "ms/turn@10000")
			b.ReportMetric(float64(long)/float64(short), "ratio")
		})
	}
}

func TestAModelNamesAThreadOnce(t *testing.T) {
	db := journal.NewMemory()
	titler := synthtest.Script(synthtest.Say(`"A late parcel."`))
	agent, _ := scriptedAgent(nil, synthtest.Say("It is on its way."))
	agent.TitleModel = titler
	for range 2 {
		res, err := agent.Run(t.Context(), "Where is it?", sending(db, "")...)
		if err != nil || res.Text != "It is on its way." {
			t.Fatal(res.Text, err)
		}
	}
	if thread := threadOf(t, db); thread.Title != "A late parcel" || len(thread.Messages) != 4 || titler.Calls() != 1 {
		t.Fatalf("%q, after %d requests", thread.Title, titler.Calls())
	}

	db, agent.TitleModel = journal.NewMemory(), synthtest.Script(synthtest.Fail(llm.ErrAuth))
	_, err := agent.Run(t.Context(), "Where is it?", sending(db, "")...)
	if title := threadOf(t, db).Title; err != nil || title != "Where is it?" {
		t.Fatal(title, err)
	}
}

package synth_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

var chatSeeds = flag.Int("chat-seeds", 300, "how many conversations TestEveryMessageReachesTheModelOnceInOrder tries")

// A chatWorld is a user, a manager and a worker around one thread. Any of them may be killed at any record.
type chatWorld struct {
	t     *testing.T
	db    journal.Store
	agent *synth.Agent
	made  tally

	mu       sync.Mutex
	random   *rand.Rand
	calm     bool
	accepted []string
	// lastSeen holds the user's messages in the latest request.
	lastSeen []string
}

func (w *chatWorld) chance(percent int) bool { return w.pick(100) < percent && !w.calm }

func (w *chatWorld) pick(n int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.random.IntN(n)
}

var errKilled = errors.New("killed")

// A doomedStore dies after some records. From then on its process can change nothing.
type doomedStore struct {
	journal.Store
	mu   sync.Mutex
	left int
}

func (s *doomedStore) spend(records int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.left -= records; s.left <= 0 {
		return errKilled
	}
	return nil
}

func (s *doomedStore) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	if err := s.spend(0); err != nil {
		return nil, err
	}
	w, err := fatefulStore{s.Store, func(journal.Record) error { return s.spend(1) }}.Claim(ctx, id, notify)
	return doomedWriter{w, s}, err
}

func (s *doomedStore) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	if err := s.spend(1); err != nil {
		return nil, err
	}
	return s.Store.Post(ctx, id, key, data)
}

type doomedWriter struct {
	journal.Writer
	store *doomedStore
}

func (w doomedWriter) Append(ctx context.Context, b journal.Batch) error {
	if err := w.store.spend(0); err != nil {
		return err
	}
	return w.Writer.Append(ctx, b)
}

func (w *chatWorld) store(lifetime int) journal.Store {
	if !w.chance(35) {
		return w.db
	}
	return &doomedStore{Store: w.db, left: 1 + w.pick(lifetime)}
}

// send sends a message until it is accepted or refused, as a client with a retry does.
func (w *chatWorld) send(choice synth.Busy) {
	text := fmt.Sprint("m", w.made.add("messages"))
	for {
		res, err := synth.Enqueue(w.t.Context(), w.agent, text, sending(w.store(4), choice, synth.WithRunID(text))...)
		switch {
		case err == nil && res != nil:
			w.accepted = append(w.accepted, text)
			return
		case errors.Is(err, synth.ErrConflict) && choice == synth.BusyReject:
			return
		case !strings.Contains(err.Error(), errKilled.Error()):
			w.t.Errorf("sending %s as %s: %v", text, choice, err)
			return
		}
	}
}

// meddle sometimes sends a message or decides an item. It is also called while the agent works.
func (w *chatWorld) meddle() {
	if w.chance(25) {
		w.send([]synth.Busy{synth.BusyReject, synth.BusyQueue, synth.BusySteer, synth.BusySteer, synth.BusySteer, synth.BusyInterrupt}[w.pick(6)])
	}
	if w.chance(15) {
		w.decide()
	}
}

func (w *chatWorld) runs() []*synth.Result {
	runs, err := synth.List(w.t.Context(), w.db, journal.Query{Limit: 1000})
	requireOK(w.t, err)
	slices.Reverse(runs)
	return runs
}

func (w *chatWorld) decide() {
	for _, listed := range w.runs() {
		run, err := synth.Load(w.t.Context(), w.db, listed.RunID)
		requireOK(w.t, err)
		if len(run.Pending) == 0 {
			continue
		}
		item := run.Pending[w.pick(len(run.Pending))]
		answer := synth.Answer{ID: item.ID, Action: synth.Approve}
		switch {
		case item.Kind == synth.KindInDoubt:
			answer.Action, answer.Value = synth.Settle, "settled"
		case w.pick(3) == 0:
			answer.Action = synth.Reject
		default:
			w.made.add("approved " + run.RunID + item.Step)
		}
		_, _ = synth.Requeue(w.t.Context(), w.db, run.RunID, answer) // another answer may be on its way
	}
}

// work drives what a server's worker would, and reports whether any run has yet to end.
func (w *chatWorld) work() (unfinished bool) {
	for _, run := range w.runs() {
		unfinished = unfinished || !run.Status.Final()
		if run.Status.Final() {
			continue
		}
		res, err := synth.Resume(w.t.Context(), w.agent, run.RunID, synth.WithStore(w.store(25)), synth.WithWorker(synth.Worker{}))
		if res != nil && res.Status == journal.Failed && !strings.Contains(err.Error(), errKilled.Error()) {
			w.t.Errorf("run %s failed: %v", run.RunID, err)
		}
	}
	return unfinished
}

// reply checks a request, and answers it at random.
func (w *chatWorld) reply(_ context.Context, req *llm.Request) synthtest.Reply {
	var seen []string
	for i, m := range req.Messages {
		calls := m.Calls()
		answered := func(call, result llm.Part) bool { return call.ID == result.ID && result.Kind == llm.ResultPart }
		last := i == len(req.Messages)-1
		if len(m.Parts) == 0 || last && m.Role == llm.Assistant || len(calls) > 0 && !slices.EqualFunc(calls, req.Messages[i+1].Parts, answered) ||
			m.Role == llm.Tool && len(req.Messages[i-1].Calls()) == 0 {
			w.t.Errorf("message %d is not valid in: %s", i, outline(req.Messages))
		}
		if m.Role == llm.User {
			seen = append(seen, m.Text())
		}
	}
	if len(seen) > len(w.accepted) || !slices.Equal(seen, w.accepted[:len(seen)]) {
		w.t.Errorf("accepted %v, and the model was sent: %s", w.accepted, outline(req.Messages))
	}
	w.lastSeen = seen
	w.meddle()
	args := anyArgs{"n": w.made.add("calls")}
	tool := func() string { return req.Tools[w.pick(len(req.Tools)-1)].Name } // the last is read_result
	switch {
	case w.chance(35):
		return synthtest.Call(tool(), args)
	case w.chance(20):
		return synthtest.Call("refund", args).And(tool(), args)
	}
	return synthtest.Say("ok")
}

func (w *chatWorld) newAgent() *synth.Agent {
	act := func(name string) synth.Tool {
		return synth.NewTool(name, "Acts.", func(ctx context.Context, _ anyArgs) (string, error) {
			info := synth.Info(ctx)
			if w.made.add(info.RunID+info.Step) > 1 || name == "refund" && w.made.of("approved "+info.RunID+info.Step) == 0 {
				w.t.Errorf("%s %s ran twice, or without approval", info.RunID, info.Step)
			}
			w.meddle()
			return "done", ctx.Err()
		})
	}
	tools := []synth.Tool{act("refund"), act("note")}
	tools[0].Rule = askAlways
	agent := &synth.Agent{Model: synthtest.Func(w.reply), Tools: tools}
	specialist := &synth.Agent{Name: "specialist", Model: agent.Model, Tools: tools}
	pass := func(context.Context, *synth.Check) error { return nil }
	if w.chance(50) {
		agent.Guards = []synth.Guard{{Name: "pass", On: []synth.Stage{synth.OnInput, synth.OnInput | synth.OnOutput}[w.pick(2)], Check: pass}}
	}
	if w.chance(50) {
		agent.Tools = append(slices.Clip(tools), flow.Handoff(specialist, flow.Delegation{Stay: w.chance(70)}))
	}
	return agent
}

func TestEveryMessageReachesTheModelOnceInOrder(t *testing.T) {
	for seed := range uint64(*chatSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := &chatWorld{t: t, db: journal.NewMemory(), random: rand.New(rand.NewPCG(seed, 0))}
				w.agent = w.newAgent()
				for range 12 {
					w.meddle()
					w.meddle()
					w.work()
				}
				w.calm = true
				w.send(synth.BusyQueue)
				for round := 0; w.work(); round++ {
					if w.decide(); round == 100 {
						t.Fatal("the runs never end")
					}
				}
				if !slices.Equal(w.lastSeen, w.accepted) {
					t.Errorf("accepted %v, and the model saw %v", w.accepted, w.lastSeen)
				}
			})
		})
	}
}

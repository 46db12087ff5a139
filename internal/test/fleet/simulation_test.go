package fleet

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

var (
	firstSeed = flag.Uint64("first", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 300, "how many seeds to try")
)

var tenants = []string{"", "acme"}

const (
	stormTime = 5 * time.Second
	// calmTime is how long the runs get to finish once nothing goes wrong any more.
	calmTime = 3 * time.Minute
)

// A simulation is one seed's fleet, its clients, and what they have seen.
type simulation struct {
	t     *testing.T
	seed  uint64
	began time.Time
	store journal.Store
	// storeFails is set while one operation in four on the store goes wrong.
	storeFails atomic.Bool
	started    int
	closing    sync.WaitGroup

	mu      sync.Mutex
	nodes   []*node
	story   []string
	faults  []string
	effects []effect
	// sent holds each tenant's chat messages in order. The last may not have been acknowledged yet.
	sent map[string][]string
	// orders holds the runs that were acknowledged.
	orders []placedOrder
}

type placedOrder struct {
	order
	id string
	// calledOff is set if its client has cancelled it or had it undone.
	calledOff bool
}

func (s *simulation) tell(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.story = append(s.story, fmt.Sprintf("%12v ", time.Since(s.began))+fmt.Sprintf(format, args...))
}

// broken notes that a promise has not been kept.
func (s *simulation) broken(promise, format string, args ...any) {
	fault := promise + ": " + fmt.Sprintf(format, args...)
	s.tell("BROKEN: %s", fault)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, fault)
}

// An actor has random numbers of its own, so that its choices do not depend on the others'.
type actor struct {
	*simulation
	*rand.Rand
}

func (s *simulation) actor(number int) actor {
	return actor{s, rand.New(rand.NewPCG(s.seed, uint64(number)))} //nolint:gosec // it is meant to be predictable
}

func (a actor) pause(longest time.Duration) { time.Sleep(1 + time.Duration(a.Int64N(int64(longest)))) }

func (a actor) anyNode() *node {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.nodes[a.IntN(len(a.nodes))]
}

// insist repeats a request on one server after another until it is acknowledged, or is refused for good.
func (a actor) insist(tenant string, request func(context.Context, *server.Server) (*synth.Result, error)) error {
	ctx := server.WithCaller(a.t.Context(), server.Identity{Tenant: tenant})
	for conflicts := 0; ; a.pause(200 * time.Millisecond) {
		n := a.anyNode()
		_, err := request(ctx, n.server)
		if n.isDead() { // the reply never came
			continue
		}
		if errors.Is(err, synth.ErrConflict) {
			conflicts++
		}
		if err == nil || conflicts == 30 || errors.Is(err, synth.ErrConfig) || time.Since(a.began) > calmTime {
			return err
		}
	}
}

// placeOrder starts a run and sends it two signals. Every tenant uses the same ids.
func (a actor) placeOrder(tenant, id string) {
	a.pause(2 * time.Second)
	placed := placedOrder{order: order{Tenant: tenant, NoStock: a.IntN(4) == 0}, id: id}
	err := a.insist(tenant, func(ctx context.Context, srv *server.Server) (*synth.Result, error) {
		return srv.Enqueue(ctx, client.RunRequest{Agent: "order", RunID: id, Input: placed.order})
	})
	// The first signal is sent twice.
	for _, scan := range []string{"first", "first", "second"} {
		a.pause(600 * time.Millisecond)
		err = errors.Join(err, a.insist(tenant, func(ctx context.Context, srv *server.Server) (*synth.Result, error) {
			return srv.SendSignal(ctx, id, synth.Signal{Name: "scan", Key: scan, Value: scan})
		}))
	}
	if err != nil {
		a.broken("a request is served in the end", "order %s/%s: %v", tenant, id, err)
	}
	a.pause(3 * time.Second)
	if choice := a.IntN(6); choice < 2 {
		placed.calledOff = true
		_ = a.insist(tenant, func(ctx context.Context, srv *server.Server) (res *synth.Result, err error) {
			if choice == 0 {
				res, err = srv.Cancel(ctx, id)
			} else {
				res, err = srv.QueueUndo(ctx, id)
			}
			if errors.Is(err, synth.ErrConflict) { // it is done, or is working
				return res, nil
			}
			return res, err
		})
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.orders = append(a.orders, placed)
}

// talk sends messages of every mode to one thread.
func (a actor) talk(tenant string) {
	for i := range 5 {
		a.pause(1200 * time.Millisecond)
		text := fmt.Sprintf("%s m%d", tenant, i)
		choice := []synth.Busy{synth.BusySteer, synth.BusySteer, synth.BusyQueue, synth.BusyInterrupt}[a.IntN(4)]
		a.mu.Lock()
		a.sent[tenant] = append(a.sent[tenant], text)
		a.mu.Unlock()
		a.tell("%q is sent: %s", text, choice)
		err := a.insist(tenant, func(ctx context.Context, srv *server.Server) (*synth.Result, error) {
			return srv.Enqueue(ctx, client.RunRequest{Agent: "chat", RunID: fmt.Sprint("m", i), ThreadID: "t", IfBusy: choice, Input: text})
		})
		if err != nil {
			a.broken("a request is served in the end", "%q: %v", text, err)
		}
	}
}

// decide answers one round of pending items, as a person would who looks at the world before settling a doubt.
// An operator also resumes what has failed.
func (a actor) decide() {
	for _, tenant := range tenants {
		for _, head := range a.openRuns(tenant) {
			if head.Status != journal.Paused && head.Status != journal.Failed && head.Labels[synth.InDoubtLabel] == "" {
				continue
			}
			run, _ := synth.Load(a.t.Context(), journal.Tenant(a.store, tenant), head.ID) // the store itself never fails
			var answers []synth.Answer
			for _, item := range run.Pending {
				answer := synth.Answer{ID: item.ID, Action: synth.Approve}
				switch {
				case item.Kind != synth.KindInDoubt && a.roll(tenant, run.RunID, item.Step) < 250:
					answer.Action = synth.Reject
				case item.Kind != synth.KindInDoubt:
				case run.Status.Final() || len(a.effectsOf(tenant, run.RunID, item.Step)) > 0:
					answer.Action, answer.Value = synth.Settle, true
				default:
					answer.Action = synth.Retry
				}
				answers = append(answers, answer)
			}
			if answers != nil || run.Status == journal.Failed {
				ctx := server.WithCaller(a.t.Context(), server.Identity{Tenant: tenant})
				_, err := a.anyNode().server.Requeue(ctx, run.RunID, answers...)
				a.tell("%s/%s is %s, and gets %d answers: %v", tenant, run.RunID, run.Status, len(answers), err)
			}
		}
	}
}

// storm does one harm after another to the fleet.
func (a actor) storm() {
	for time.Since(a.began) < stormTime {
		a.pause(900 * time.Millisecond)
		victim := a.anyNode()
		switch a.IntN(6) {
		case 0:
			victim.kill()
		case 1, 2: // between two of its writes to the store
			victim.mu.Lock()
			victim.fuse = a.IntN(6)
			victim.mu.Unlock()
		case 3:
			victim.freeze(time.Duration(300+a.IntN(1500)) * time.Millisecond)
		case 4:
			a.tell("the store begins to fail")
			a.storeFails.Store(true)
			a.pause(700 * time.Millisecond)
			a.storeFails.Store(false)
		case 5:
			a.tell("%s is replaced by a deploy", victim.name)
			a.replace(victim)
		}
		a.replaceDead()
	}
	for _, n := range a.nodes {
		n.mu.Lock()
		n.fuse = -1
		n.mu.Unlock()
	}
	a.replaceDead()
}

func (s *simulation) replaceDead() {
	for _, n := range slices.Clone(s.nodes) {
		if n.isDead() {
			s.replace(n)
		}
	}
}

func (s *simulation) replace(old *node) {
	s.storeFails.Store(false)
	fresh := s.startNode()
	s.mu.Lock()
	s.nodes[slices.Index(s.nodes, old)] = fresh
	s.mu.Unlock()
	s.closing.Go(func() { old.server.Close() })
}

func (s *simulation) run() {
	for i := range 2 {
		s.nodes = append(s.nodes, s.startNode())
		time.Sleep(time.Duration(37+i) * time.Millisecond) // so that their sweeps do not coincide
	}
	var clients sync.WaitGroup
	var finished atomic.Bool
	clients.Go(s.actor(0).storm)
	for i, tenant := range tenants {
		clients.Go(func() { s.actor(10 + i).talk(tenant) })
		clients.Go(func() { s.actor(20+i).placeOrder(tenant, "order") })
	}
	go func() {
		clients.Wait()
		finished.Store(true)
	}()
	person := s.actor(1)
	for time.Since(s.began) < calmTime && (!finished.Load() || len(s.unfinished()) > 0) {
		person.pause(700 * time.Millisecond)
		person.decide()
	}
	s.check()
	clients.Wait()
	for _, n := range s.nodes {
		s.closing.Go(func() { n.server.Close() })
	}
	s.closing.Wait()
	time.Sleep(time.Minute) // for what was cut off to notice
}

// simulate returns a seed's story and the promises that it broke.
func simulate(t *testing.T, seed uint64) (story, faults []string) {
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{t: t, seed: seed, began: time.Now(), store: journal.NewMemory(), sent: map[string][]string{}}
		s.run()
		story, faults = s.story, s.faults
	})
	return story, faults
}

// On one thread, goroutines that are ready at the same instant run in the same order,
// unless one is preempted. So a seed nearly always tells the same story.
func onOneThread(t *testing.T) {
	before := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestTheFleetKeepsItsPromises(t *testing.T) {
	onOneThread(t)
	failed := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds && failed < 5; seed++ {
		story, faults := simulate(t, seed)
		if *seeds == 1 {
			t.Log("\n", strings.Join(story, "\n"))
		}
		if len(faults) > 0 {
			failed++
			t.Errorf("seed %d: %s", seed, faults[0])
		}
	}
}

func TestASeedTellsTheSameStory(t *testing.T) {
	onOneThread(t)
	const tried = 30
	same := 0
	for seed := range uint64(tried) {
		first, _ := simulate(t, seed)
		if again, _ := simulate(t, seed); slices.Equal(slices.Sorted(slices.Values(first)), slices.Sorted(slices.Values(again))) {
			same++
		}
	}
	t.Logf("%d of %d seeds told the same story twice", same, tried)
	if same < tried*3/4 {
		t.Error("something other than the seed decides what happens")
	}
}

package fleet

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

// A node is one process: a server, and the store as that process reaches it.
type node struct {
	journal.Store
	sim    *simulation
	name   string
	server *server.Server

	mu   sync.Mutex
	dead bool
	// thaw is when a freeze ends. Until then the node's code stands still, and it cannot reach the store.
	thaw time.Time
	// fuse counts the node's writes to the store until it is killed. It is negative if none is to.
	fuse   int
	claims map[*claim]bool
	// uses counts the operations of each name, so that a fault depends on what is done and not on what came first.
	uses map[string]int
}

var (
	errDead  = fault.New(fault.Conflict, "fleet", "", "the process is dead")
	errStore = fault.New(fault.Store, "fleet", "", "the store cannot be reached")
)

func (s *simulation) startNode() *node {
	s.started++
	n := &node{Store: s.store, sim: s, name: fmt.Sprint("node-", s.started), fuse: -1, claims: map[*claim]bool{}, uses: map[string]int{}}
	var err error
	n.server, err = server.New(server.Config{
		Store: journal.WithAbilities(n, journal.AbilitiesOf(s.store)), Runners: n.runners(),
		Drain: 2 * time.Second, NoDashboard: true, Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return n
}

// kill ends the node at once. Its claims lapse a little later.
func (n *node) kill() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.dead {
		n.dead = true
		n.sim.tell("%s is killed", n.name)
		time.AfterFunc(301*time.Millisecond, n.loseClaims)
	}
}

// freeze stops the node for long enough that its claims lapse. It then goes on as if nothing had happened.
func (n *node) freeze(d time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.thaw = time.Now().Add(d)
	n.sim.tell("%s freezes for %v", n.name, d)
	time.AfterFunc(d/3, n.loseClaims)
}

func (n *node) loseClaims() {
	n.mu.Lock()
	claims := n.claims
	n.claims = map[*claim]bool{}
	n.mu.Unlock()
	for c := range claims {
		c.mu.Lock()
		_ = c.Writer.Release(context.Background()) // the memory store does not fail
		c.mu.Unlock()
	}
}

func (n *node) isDead() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.dead
}

// work lets time pass for a tool or a model. It fails if the process has died meanwhile.
func (n *node) work(d time.Duration) error {
	time.Sleep(d)
	n.mu.Lock()
	frozen := time.Until(n.thaw)
	n.mu.Unlock()
	time.Sleep(frozen)
	if n.isDead() {
		return errDead
	}
	return nil
}

// roll returns a number below 1,000 that depends only on the seed and the given words.
func (s *simulation) roll(words ...any) int {
	return int(scatter(s.seed, fmt.Sprintln(words...)) % 1000) //nolint:gosec // it is small
}

// scatter hashes a number and some words, as FNV does.
func scatter(number uint64, words ...string) uint64 {
	const prime = 0x100000001b3
	hash := (number ^ number>>29) * 0x9E3779B97F4A7C15
	for _, word := range words {
		for i := range len(word) {
			hash = (hash ^ uint64(word[i])) * prime
		}
	}
	return hash >> 20
}

// reach carries out an operation on the store. A change may fail after it has been made.
func (n *node) reach(name string, isChange bool, do func() error) error {
	// The latency differs for each operation, so it decides between those that begin at the same instant.
	time.Sleep(time.Duration(scatter(n.sim.seed^uint64(time.Now().UnixNano()), n.name, name) % uint64(2*time.Millisecond))) //nolint:gosec // both are small
	n.mu.Lock()
	dead, frozen, luck := n.dead, time.Now().Before(n.thaw), 1000
	blown := isChange && n.fuse == 0
	if isChange {
		n.fuse--
	}
	if n.sim.storeFails.Load() {
		n.uses[name]++
		luck = n.sim.roll(n.name, name, n.uses[name])
	}
	n.mu.Unlock()
	switch {
	case dead:
		return errDead
	case blown:
		n.kill()
		return errDead
	case frozen || luck < 150:
		return errStore
	}
	if err := do(); err != nil || !isChange || luck >= 250 {
		return err
	}
	return errStore
}

func reach[T any](n *node, name string, isChange bool, do func() (T, error)) (value T, err error) {
	err = n.reach(name, isChange, func() (err error) {
		value, err = do()
		return err
	})
	if err != nil {
		var none T
		return none, err
	}
	return value, nil
}

func (n *node) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	w, err := reach(n, "claim "+id, false, func() (journal.Writer, error) { return n.Store.Claim(ctx, id, notify) })
	if err != nil {
		return nil, err
	}
	c := &claim{Writer: w, node: n, id: id, seq: w.Seq()}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.claims[c] = true
	return c, nil
}

func (n *node) Head(ctx context.Context, id string) (journal.Head, error) {
	return reach(n, "head "+id, false, func() (journal.Head, error) { return n.Store.Head(ctx, id) })
}

func (n *node) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	return reach(n, "read "+id, false, func() ([]journal.Record, error) { return n.Store.Read(ctx, id, from, limit) })
}

func (n *node) List(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	return reach(n, fmt.Sprint("list ", q.Status), false, func() ([]journal.Head, error) { return n.Store.List(ctx, q) })
}

func (n *node) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	return reach(n, "post "+id, true, func() ([]byte, error) { return n.Store.Post(ctx, id, key, data) })
}

func (n *node) Put(ctx context.Context, space, key string, value []byte) error {
	return n.reach("put "+key, true, func() error { return n.Store.Put(ctx, space, key, value) })
}

func (n *node) Add(ctx context.Context, space, key string, value []byte) error {
	return n.reach("add "+key, true, func() error { return n.Store.Add(ctx, space, key, value) })
}

// A claim is a node's hold on a log. Like a real store's, it takes a batch again whose outcome was not heard.
type claim struct {
	journal.Writer
	node *node
	id   string

	mu sync.Mutex
	// seq numbers the last record that the node knows to be stored.
	seq int64
}

func (c *claim) Seq() int64 { return c.seq }

func (c *claim) Append(ctx context.Context, b journal.Batch) error {
	err := c.node.reach("append "+c.id, true, func() error {
		c.mu.Lock()
		defer c.mu.Unlock()
		if len(b.Records) > 0 && b.Records[len(b.Records)-1].Seq == c.Writer.Seq() {
			return nil
		}
		return c.Writer.Append(ctx, b)
	})
	if err == nil {
		c.seq += int64(len(b.Records))
	}
	return err
}

func (c *claim) Inbox(ctx context.Context) ([]journal.Entry, error) {
	return reach(c.node, "inbox "+c.id, false, func() ([]journal.Entry, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.Writer.Inbox(ctx)
	})
}

func (c *claim) Release(ctx context.Context) error {
	if c.node.isDead() {
		return errDead
	}
	c.node.mu.Lock()
	delete(c.node.claims, c)
	c.node.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Writer.Release(ctx)
}

package storage

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth/journal"
)

// pollEvery is how soon an owner hears of a post from another process.
const pollEvery = 100 * time.Millisecond

// A Claim names one spell of ownership of a log.
type Claim struct {
	ID string
	// Token differs between the claims of one open store.
	Token int64
	// Seq is the number of the log's last record, as far as the owner knows.
	Seq int64
	// Batch counts appends. A backend that has stored this number or a later
	// one reports success and does nothing, which makes an append safe to repeat.
	Batch int64
}

// A Backend keeps claims in a database, where each open store is one owner.
type Backend interface {
	// Renew shows others that the owner is alive.
	Renew(ctx context.Context) error
	// Acquire takes a log unless another live owner has it, and returns its last number.
	Acquire(ctx context.Context, c Claim) (int64, error)
	Append(ctx context.Context, c Claim, b journal.Batch) error
	Inbox(ctx context.Context, c Claim) ([]journal.Entry, error)
	Release(ctx context.Context, c Claim) error
	// Posted returns, for the owner's logs with posts, a number that each new post changes.
	Posted(ctx context.Context) (map[string]int64, error)
	// Held returns the tokens of the owner's claims by log.
	Held(ctx context.Context) (map[string]int64, error)
}

// Claims hands out the writers of one open store. From the first claim on it
// renews the owner and watches for posts, once for all writers.
type Claims struct {
	backend Backend
	every   time.Duration
	stop    context.CancelFunc
	stopped context.Context
	loops   sync.WaitGroup

	renewing sync.Mutex
	renewed  time.Time

	mu      sync.Mutex
	writers map[string]*writer
	token   int64
	closed  bool
}

// NewClaims returns claims that are renewed at the given interval.
func NewClaims(b Backend, renewEvery time.Duration) *Claims {
	c := &Claims{backend: b, every: renewEvery, writers: map[string]*writer{}}
	c.stopped, c.stop = context.WithCancel(context.Background())
	return c
}

// Claim implements [journal.Store].
func (c *Claims) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	w, err := c.reserve(id, notify)
	if err != nil {
		return nil, err
	}
	if err = c.renew(ctx, 2*c.every); err == nil {
		w.claim.Seq, err = c.backend.Acquire(ctx, w.claim)
	}
	if err != nil {
		c.forget(w)
		return nil, err
	}
	return w, nil
}

func (c *Claims) reserve(id string, notify func()) (*writer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, ErrClosed
	}
	if c.writers[id] != nil {
		return nil, Claimed(id)
	}
	if c.token++; c.token == 1 {
		c.repeat(pollEvery, c.poll)
		c.repeat(c.every, c.reconcile)
	}
	if notify == nil {
		notify = func() {}
	}
	w := &writer{claims: c, claim: Claim{ID: id, Token: c.token}, notify: notify}
	c.writers[id] = w
	return w, nil
}

func (c *Claims) holds(w *writer) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.writers[w.claim.ID] == w
}

func (c *Claims) forget(w *writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writers[w.claim.ID] == w {
		delete(c.writers, w.claim.ID)
	}
}

// Notify tells a log's owner in this process of a post, ahead of the next poll.
func (c *Claims) Notify(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w := c.writers[id]; w != nil {
		w.notify()
	}
}

// Close ends every writer. The backend then has only to withdraw the owner.
func (c *Claims) Close() {
	c.mu.Lock()
	c.closed = true
	for _, w := range c.writers {
		w.notify()
	}
	clear(c.writers)
	c.mu.Unlock()
	c.stop()
	c.loops.Wait()
}

func (c *Claims) renew(ctx context.Context, ifOlder time.Duration) error {
	c.renewing.Lock()
	fresh := time.Since(c.renewed) < ifOlder
	c.renewing.Unlock()
	if fresh {
		return nil
	}
	began := time.Now()
	if err := c.backend.Renew(ctx); err != nil {
		return err
	}
	c.renewing.Lock()
	defer c.renewing.Unlock()
	c.renewed = began
	return nil
}

// repeat runs a job in the background. Its failures need no report: it is tried
// again, and the writers meet the same trouble in their own calls.
func (c *Claims) repeat(every time.Duration, job func(context.Context)) {
	c.loops.Go(func() {
		tick := time.NewTicker(every)
		defer tick.Stop()
		for {
			select {
			case <-c.stopped.Done():
				return
			case <-tick.C:
				job(c.stopped)
			}
		}
	})
}

func (c *Claims) idle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.writers) == 0
}

func (c *Claims) poll(ctx context.Context) {
	if c.idle() {
		return
	}
	posted, _ := c.backend.Posted(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, stamp := range posted {
		if w := c.writers[id]; w != nil && w.posted != stamp {
			w.posted = stamp
			w.notify()
		}
	}
}

// reconcile renews the owner, tells writers whose claims were taken, and
// finishes the releases that failed.
func (c *Claims) reconcile(ctx context.Context) {
	if c.renew(ctx, 0) != nil {
		return
	}
	held, err := c.backend.Held(ctx)
	if err != nil {
		return
	}
	c.mu.Lock()
	for id, w := range c.writers {
		if held[id] != w.claim.Token {
			w.notify()
		}
		delete(held, id)
	}
	c.mu.Unlock()
	began := time.Now()
	for id, token := range held {
		if time.Since(began) > c.every || c.backend.Release(ctx, Claim{ID: id, Token: token}) != nil {
			return
		}
	}
}

type writer struct {
	claims *Claims
	claim  Claim
	notify func()
	posted int64          // guarded by claims.mu
	unsure *journal.Batch // the last batch, if it may or may not have been stored
}

func (w *writer) Seq() int64 { return w.claim.Seq }

func (w *writer) Append(ctx context.Context, b journal.Batch) error {
	if !w.claims.holds(w) {
		return Claimed(w.claim.ID)
	}
	if w.unsure == nil || !reflect.DeepEqual(w.unsure, cloneBatch(b)) {
		w.claim.Batch++
	}
	w.unsure = nil
	err := w.claims.backend.Append(context.WithoutCancel(ctx), w.claim, b)
	switch {
	case err == nil:
		w.claim.Seq += int64(len(b.Records))
	case errors.Is(err, journal.ErrStore):
		w.unsure = cloneBatch(b)
	}
	return err
}

func cloneBatch(b journal.Batch) *journal.Batch {
	b.Records, b.Taken = slices.Clone(b.Records), slices.Clone(b.Taken)
	if b.Head != nil {
		head := *b.Head
		head.Labels, b.Head = maps.Clone(head.Labels), &head
	}
	return &b
}

func (w *writer) Inbox(ctx context.Context) ([]journal.Entry, error) {
	if !w.claims.holds(w) {
		return nil, Claimed(w.claim.ID)
	}
	return w.claims.backend.Inbox(ctx, w.claim)
}

func (w *writer) Release(ctx context.Context) error {
	if !w.claims.holds(w) {
		return nil
	}
	// Forgotten first: whoever sees the log free must be able to claim it.
	w.claims.forget(w)
	return w.claims.backend.Release(context.WithoutCancel(ctx), w.claim)
}

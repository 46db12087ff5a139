package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A pool is the Driver of one machine. The store is its durable queue: this one
// only orders what the server and its sweep have seen.
type pool struct {
	limit int
	ready chan struct{}

	mu     sync.Mutex
	queue  []string
	state  map[string]poolState
	active int
}

type poolState int

const (
	inQueue poolState = iota + 1
	inHand
	wokenInHand
	resting // it could not be driven, and will be tried again
)

func newPool(limit int) *pool {
	return &pool{limit: limit, ready: make(chan struct{}, 1), state: map[string]poolState{}}
}

func (p *pool) Close() error { return nil }

func (p *pool) Wake(_ context.Context, id string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state[id] == inHand {
		p.state[id] = wokenInHand
	} else if p.state[id] == 0 && p.limit > 0 {
		p.push(id)
	}
	return nil
}

func (p *pool) push(id string) {
	p.state[id], p.queue = inQueue, append(p.queue, id)
	signal(p.ready)
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// excess returns the number of runs that the pool has, less the number that it may drive at once.
func (p *pool) excess() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.queue) + p.active - p.limit
}

func (p *pool) Work(ctx context.Context, _ int, drive DriveFunc) error {
	var driving sync.WaitGroup
	defer driving.Wait()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-p.ready:
		}
		p.mu.Lock()
		for len(p.queue) > 0 && p.active < p.limit && ctx.Err() == nil {
			id := p.queue[0]
			p.queue, p.state[id] = p.queue[1:], inHand
			p.active++
			driving.Go(func() {
				status, _, err := drive(context.WithoutCancel(ctx), id)
				p.finish(id, status, err)
			})
		}
		p.mu.Unlock()
	}
}

func (p *pool) finish(id string, status journal.Status, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active--
	signal(p.ready)
	switch {
	case err != nil && status != journal.Running:
		rest := 3 * time.Second
		if errors.Is(err, synth.ErrConflict) {
			rest = 100 * time.Millisecond
		}
		p.state[id] = resting
		time.AfterFunc(rest, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.push(id)
		})
	case p.state[id] == wokenInHand: // even a run that has ended may be undone
		p.push(id)
	default:
		delete(p.state, id)
	}
}

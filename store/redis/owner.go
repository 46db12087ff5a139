package redis

import (
	"context"
	"strconv"
	"time"

	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Renew(ctx context.Context) error {
	return s.do(ctx, func(ctx context.Context, _ bool) error {
		s.subscribe(ctx)
		return s.eval(ctx, "renew", s.owner, s.timing.Lease.Milliseconds()).Err()
	})
}

// subscribe keeps a subscription open, which scripts can see. It may fail: an
// owner without one is judged by its lease alone.
func (s *store) subscribe(ctx context.Context) {
	s.presenceMu.Lock()
	defer s.presenceMu.Unlock()
	if s.closed.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, s.timing.Lease/4)
	defer cancel()
	if s.presence == nil {
		s.presence = s.client.Subscribe(ctx, s.prefix+"owner:"+s.owner)
	} else if s.presence.Ping(ctx) != nil {
		return // the client has tried to subscribe again
	}
	_, _ = s.presence.Receive(ctx)
}

// withdraw frees the owner's claims. If it fails they lapse with the connection or the lease.
func (s *store) withdraw() {
	s.presenceMu.Lock()
	defer s.presenceMu.Unlock()
	if s.presence == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	s.eval(ctx, "withdraw", s.owner)
	s.presence.Close()
}

func (s *store) Posted(ctx context.Context) (map[string]int64, error) { return s.byLog(ctx, "posted:") }

func (s *store) Held(ctx context.Context) (map[string]int64, error) { return s.byLog(ctx, "held:") }

func (s *store) byLog(ctx context.Context, hash string) (map[string]int64, error) {
	fields, err := ask(ctx, s, nil, func(ctx context.Context) (map[string]string, error) {
		return s.client.HGetAll(ctx, s.prefix+hash+s.owner).Result()
	})
	numbers := make(map[string]int64, len(fields))
	for id, text := range fields {
		numbers[id], _ = strconv.ParseInt(text, 10, 64)
	}
	return numbers, err
}

func (s *store) Acquire(ctx context.Context, c storage.Claim) (int64, error) {
	seq, err := s.number(ctx, "claim", c.ID, s.owner, c.Token)
	if seq < 0 {
		return 0, storage.Claimed(c.ID)
	}
	return seq, err
}

func (s *store) Release(ctx context.Context, c storage.Claim) error {
	_, err := s.number(ctx, "release", c.ID, s.owner, c.Token)
	return err
}

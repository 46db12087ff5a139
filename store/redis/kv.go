package redis

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Get(ctx context.Context, space, key string) ([]byte, error) {
	return ask(ctx, s, func() error { return storage.Missing(key) }, func(ctx context.Context) ([]byte, error) {
		return s.client.HGet(ctx, s.prefix+"kv:"+space, key).Bytes()
	})
}

func (s *store) Put(ctx context.Context, space, key string, value []byte) error {
	_, err := s.number(ctx, "put", space, key, value)
	return err
}

func (s *store) Add(ctx context.Context, space, key string, value []byte) error {
	keepReceipt := max(s.timing.RetryFor, 0) + time.Minute
	answer, err := s.number(ctx, "add", space, key, value, rand.Text(), keepReceipt.Milliseconds())
	if answer != storage.OK {
		return storage.Exists(key)
	}
	return err
}

func (s *store) Remove(ctx context.Context, space, key string) error {
	_, err := s.number(ctx, "remove", space, key)
	return err
}

func (s *store) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	return s.entries(ctx, nil, "scan", space, after, cmp.Or(limit, -1))
}

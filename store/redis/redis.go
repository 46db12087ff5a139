// Package redis keeps journals and key-value data in Redis or Valkey, for processes on any number
// of machines. It needs no server module.
//
// The store is as durable as the server: run it with "appendonly yes", "appendfsync always" and
// "maxmemory-policy noeviction".
//
// A process keeps its claim on a run for as long as it renews a lease and keeps a connection open.
// Every append checks the claim, so a stalled process cannot write after another has taken over.
// Calls are retried while the server restarts, and never applied twice.
package redis

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

const (
	format  = 2
	urlForm = "redis://:password@host:6379/0"
)

var (
	//go:embed store.lua
	storeSource string
	//go:embed ledger.lua
	ledgerSource string
	//go:embed texts.lua
	textsSource string
)

// source is the store's one script. Each part adds to the operations in op, and a call's first argument names one.
var source = "local P, call, op = KEYS[1], redis.call, {}\nlocal OK, NOT_OWNER, NOT_FOUND, BEHIND = 0, 1, 2, 3\n" +
	ledgerSource + textsSource + storeSource + "return op[ARGV[1]](unpack(ARGV, 2, math.min(#ARGV, 18)))"

// Options tune a store. The zero value is the default.
type Options struct {
	// Lease is how long a process keeps its claims on runs after it stops renewing them. The
	// default is 10 seconds.
	Lease time.Duration
	// RetryFor is how long a call keeps retrying while the server is unreachable. The default is 30
	// seconds. A negative value turns retries off.
	RetryFor time.Duration
	// Prefix separates stores that share a database: every key begins with "{Prefix}:". The default
	// is "synth".
	Prefix string
}

type store struct {
	*storage.Claims
	client     redis.UniversalClient
	ownsClient bool
	script     *redis.Script
	name       string // for errors
	prefix     string
	timing     storage.Timing
	owner      string
	closed     atomic.Bool

	presenceMu sync.Mutex
	presence   *redis.PubSub // its end tells others that the owner is dead
}

// Open connects to the server at a URL. The URL takes go-redis's parameters, and also lease,
// retry_for and prefix, which set the fields of [Options].
func Open(ctx context.Context, url string) (journal.Store, error) {
	u, timing, err := storage.ParseURL(url, urlForm)
	if err != nil {
		return nil, err
	}
	query := u.Query()
	opts := Options{timing.Lease, timing.RetryFor, query.Get("prefix")}
	query.Del("prefix")
	u.RawQuery = query.Encode()
	config, err := redis.ParseURL(u.String())
	if err != nil {
		return nil, storage.BadURL(urlForm)
	}
	// The store retries by itself, and a large record takes a while.
	config.MaxRetries, config.DialerRetries, config.ContextTimeoutEnabled = cmp.Or(config.MaxRetries, -1), 1, true
	config.ReadTimeout = cmp.Or(config.ReadTimeout, 30*time.Second)
	client := redis.NewClient(config)
	db, err := start(ctx, &store{client: client, ownsClient: true}, opts)
	if err != nil {
		client.Close()
	}
	return db, err
}

// New is like [Open], but uses an existing client. The caller closes the client after closing the
// store.
func New(ctx context.Context, client redis.UniversalClient, opts Options) (journal.Store, error) {
	return start(ctx, &store{client: client}, opts)
}

func start(ctx context.Context, s *store, opts Options) (_ journal.Store, err error) {
	if s.timing, err = (storage.Timing{Lease: opts.Lease, RetryFor: opts.RetryFor}).WithDefaults(); err != nil {
		return nil, err
	}
	s.name, s.prefix, s.owner, s.script = "Redis", "{"+cmp.Or(opts.Prefix, "synth")+"}:", rand.Text(), redis.NewScript(source)
	if c, ok := s.client.(*redis.Client); ok {
		s.name += " at " + c.Options().Addr
	}
	if err := s.checkServer(ctx); err != nil {
		return nil, s.explain(ctx, err)
	}
	s.Claims = storage.NewClaims(s, s.timing.Lease/4)
	return journal.Checked(s), nil
}

func (s *store) checkServer(ctx context.Context) error {
	version, err := s.client.Get(ctx, s.prefix+"format").Int64()
	if errors.Is(err, redis.Nil) {
		err = s.client.SetNX(ctx, s.prefix+"format", format, 0).Err()
	}
	if err != nil {
		return err
	}
	if version > format {
		return storage.Newer(s.name, version, format)
	}
	if version == 1 {
		if err := s.eval(ctx, "upgrade").Err(); err != nil {
			return err
		}
	}
	info := s.client.Info(ctx, "memory").Val() // some hosts forbid INFO
	if strings.Contains(info, "maxmemory_policy:allkeys") && !strings.Contains(info, "\nmaxmemory:0\r") {
		return fault.New(journal.ErrConfig, "store", "Set maxmemory-policy to noeviction, or use another server.",
			"%s is set up as a cache, and would evict parts of runs", s.name)
	}
	return nil
}

func (s *store) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	s.Claims.Close()
	s.withdraw()
	if s.ownsClient {
		return s.client.Close()
	}
	return nil
}

// do runs try, which must be safe to repeat, until the server answers.
func (s *store) do(ctx context.Context, try func(ctx context.Context, again bool) error) error {
	return s.explain(ctx, s.timing.Retry(ctx, transient, func(ctx context.Context, again bool) error {
		if s.closed.Load() {
			return storage.ErrClosed
		}
		return try(ctx, again)
	}))
}

// ask is do for a call with a result. If the server has no value, the error is absent.
func ask[T any](ctx context.Context, s *store, absent func() error, try func(context.Context) (T, error)) (value T, err error) {
	err = s.do(ctx, func(ctx context.Context, _ bool) (err error) {
		if value, err = try(ctx); absent != nil && errors.Is(err, redis.Nil) {
			return absent()
		}
		return err
	})
	return value, err
}

// eval runs an operation of store.lua once.
func (s *store) eval(ctx context.Context, args ...any) *redis.Cmd {
	return s.script.Run(ctx, s.client, []string{s.prefix}, args...)
}

// number runs an operation that answers with a number.
func (s *store) number(ctx context.Context, args ...any) (int64, error) {
	return ask(ctx, s, nil, func(ctx context.Context) (int64, error) { return s.eval(ctx, args...).Int64() })
}

// strings runs an operation that answers with a list of strings.
func (s *store) strings(ctx context.Context, args ...any) ([]string, error) {
	return ask(ctx, s, nil, func(ctx context.Context) ([]string, error) { return s.eval(ctx, args...).StringSlice() })
}

// entries runs an operation that answers with keys and values in turn.
func (s *store) entries(ctx context.Context, absent func() error, args ...any) (all []journal.Entry, err error) {
	flat, err := ask(ctx, s, absent, func(ctx context.Context) ([]string, error) { return s.eval(ctx, args...).StringSlice() })
	for i := 0; i+1 < len(flat); i += 2 {
		all = append(all, journal.Entry{Key: flat[i], Value: []byte(flat[i+1])})
	}
	return all, err
}

// Package postgres keeps journals, key-value data and vectors in PostgreSQL, for processes on any
// number of machines.
//
// Its tables are named synth_* and made in the first schema of the search path. A process keeps its
// claim on a run for as long as it renews a lease and keeps a connection open. Every append checks
// the claim, so a stalled process cannot write after another has taken over. Calls are retried
// while the server restarts, and never applied twice.
package postgres

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

const (
	format     = 2          // the number of the last migration
	schemaLock = 0x53594e48 // the advisory lock held while tables are made
	urlForm    = "postgres://user:password@host:5432/database"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Options tune a store. The zero value is the default.
type Options struct {
	// Lease is how long a process keeps its claims on runs after it stops renewing them. The
	// default is 10 seconds.
	Lease time.Duration
	// RetryFor is how long a call keeps retrying while the server is unreachable. The default is 30
	// seconds. A negative value turns retries off.
	RetryFor time.Duration
}

type store struct {
	*storage.Claims
	pool      *pgxpool.Pool
	ownsPool  bool
	timing    storage.Timing
	owner     string
	closed    atomic.Bool
	hasVector atomic.Bool

	sessionMu sync.Mutex
	session   *pgx.Conn // its end tells others that the owner is dead
}

// Open connects to the database at a URL, and creates or upgrades its tables. The URL takes pgx's
// parameters, and also lease and retry_for, which set the fields of [Options].
func Open(ctx context.Context, url string) (journal.Store, error) {
	u, timing, err := storage.ParseURL(url, urlForm)
	if err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(u.String())
	if err != nil {
		return nil, storage.BadURL(urlForm)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, storage.BadURL(urlForm)
	}
	db, err := start(ctx, &store{pool: pool, ownsPool: true, timing: timing})
	if err != nil {
		pool.Close()
	}
	return db, err
}

// New is like [Open], but uses an existing pool. The caller closes the pool after closing the
// store. Once the store has claimed a run, it keeps one connection open in addition to the pool's.
func New(ctx context.Context, pool *pgxpool.Pool, opts Options) (journal.Store, error) {
	return start(ctx, &store{pool: pool, timing: storage.Timing(opts)})
}

func start(ctx context.Context, s *store) (_ journal.Store, err error) {
	if s.timing, err = s.timing.WithDefaults(); err != nil {
		return nil, err
	}
	if err := s.migrate(ctx); err != nil {
		return nil, s.explain(ctx, err)
	}
	s.owner, s.Claims = rand.Text(), storage.NewClaims(s, s.timing.Lease/4)
	return journal.Checked(s), nil
}

func (s *store) migrate(ctx context.Context) error {
	var version int64
	err := s.pool.QueryRow(ctx, "SELECT coalesce(max(version_id), 0) FROM synth_migrations").Scan(&version)
	switch {
	case err != nil && sqlState(err) != undefinedTable:
		return err
	case version > format:
		return storage.Newer(s.name(), version, format)
	case version == format:
		return nil
	}
	db := stdlib.OpenDBFromPool(s.pool)
	defer db.Close()
	// Goose makes its own table before it takes its lock, so the lock is taken here.
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", schemaLock); err != nil {
		return err
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files,
		goose.WithTableName("synth_migrations"), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	_, unlockErr := conn.Exec(ctx, "SELECT pg_advisory_unlock($1)", schemaLock)
	return errors.Join(err, unlockErr)
}

// connect takes a connection out of the pool for good, made with the pool's hooks.
func (s *store) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return conn.Hijack(), nil
}

func (s *store) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	s.Claims.Close()
	s.withdraw()
	if s.ownsPool {
		s.pool.Close()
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

func (s *store) exec(ctx context.Context, statement string, args ...any) error {
	return s.do(ctx, func(ctx context.Context, _ bool) error {
		_, err := s.pool.Exec(ctx, statement, args...)
		return err
	})
}

func collect[T any](ctx context.Context, s *store, scan pgx.RowToFunc[T], query string, args ...any) (all []T, err error) {
	err = s.do(ctx, func(ctx context.Context, _ bool) (err error) {
		rows, _ := s.pool.Query(ctx, query, args...) // the rows carry the error
		all, err = pgx.CollectRows(rows, scan)
		return err
	})
	return all, err
}

// one returns the first row of a query, or reports that name is missing.
func one[T any](ctx context.Context, s *store, name string, scan pgx.RowToFunc[T], query string, args ...any) (first T, err error) {
	all, err := collect(ctx, s, scan, query, args...)
	if err != nil {
		return first, err
	}
	if len(all) == 0 {
		return first, storage.Missing(name)
	}
	return all[0], nil
}

// rowLimit returns a value for LIMIT, where null means none.
func rowLimit(limit int) any {
	if limit == 0 {
		return nil
	}
	return int64(limit)
}

// Package sqlite keeps journals and key-value data in one SQLite file, without cgo.
//
// Any number of processes on one machine may share the file. Each holds a lock in the folder
// PATH-owners while it has the store open, so the runs of a process that died can be claimed at
// once. Concurrent writes share one commit, which is synced to disk only if one of them requires
// it.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

const (
	applicationID = 0x53594e48 // "SYNH"
	format        = 2          // the user_version that the last migration sets
	busyTimeout   = 30 * time.Second
	readers       = 8
)

//go:embed migrations/*.sql
var migrations embed.FS

type store struct {
	*storage.Claims
	path   string
	db     *sql.DB
	owner  *owner
	writes *committer
	reads  sync.Map // query text to *sql.Stmt
	closed atomic.Bool
	sweeps sweeper
	// reserveChecked is when keepReserve last looked, in Unix nanoseconds.
	reserveChecked atomic.Int64
}

// Open opens the store at path. It creates the file and its folders, private to
// the user, and upgrades a file from an earlier version.
func Open(ctx context.Context, path string) (journal.Store, error) {
	s := &store{path: path}
	if err := s.usingReserve(func() error { return s.explain(s.open(ctx)) }); err != nil {
		return nil, err
	}
	return journal.Checked(s), nil
}

func (s *store) open(ctx context.Context) error {
	if info, err := os.Stat(s.path); s.path == "" || err == nil && info.IsDir() {
		return fault.New(journal.ErrConfig, "store", "Name a file, such as "+filepath.Join(s.path, "synth.db")+".",
			"the store %q is not a file", s.path)
	}
	path, err := filepath.Abs(s.path)
	if err != nil {
		return err
	}
	// Every name of the file must lead to the same locks.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	s.owner = newOwner(path + "-owners")
	if err := os.MkdirAll(s.owner.dir, 0o700); err != nil {
		return err
	}
	opening := flock.New(filepath.Join(s.owner.dir, "open.lock"))
	if _, err := opening.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer opening.Close()

	// Exclusive, because closing a file that SQLite has open would drop its locks.
	// SQLite gives its side files this one's permissions.
	if f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		f.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{"_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "synchronous(NORMAL)", "fullfsync(1)", "journal_size_limit(67108864)",
		"secure_delete(ON)",
	}}.Encode()}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(readers + 1)
	s.db.SetMaxIdleConns(readers + 1)
	if err = s.migrate(ctx); err == nil {
		s.writes, err = newCommitter(ctx, s.db)
	}
	if err != nil {
		s.db.Close()
		return err
	}
	s.Claims = storage.NewClaims(s, time.Second)
	return nil
}

func (s *store) migrate(ctx context.Context) error {
	var application, version, tables int64
	var mode string
	err := s.db.QueryRowContext(ctx, `SELECT application_id, user_version, journal_mode,
			(SELECT count(*) FROM sqlite_schema WHERE name NOT IN ('synth_migrations', 'sqlite_sequence'))
		FROM pragma_application_id, pragma_user_version, pragma_journal_mode`).Scan(&application, &version, &mode, &tables)
	switch {
	case err != nil:
		return err
	case application != applicationID && tables > 0:
		return fault.New(journal.ErrConfig, "store", "Give Synth a file of its own. Nothing was changed.",
			"%s is another program's database", s.path)
	case version > format:
		return storage.Newer(s.path, version, format)
	}
	if mode != "wal" {
		if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
			return err
		}
	}
	if version == format {
		return nil
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, files,
		goose.WithTableName("synth_migrations"), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

func (s *store) Close() error {
	sweepErr := s.finishSweeping()
	if s.closed.Swap(true) {
		return nil
	}
	s.Claims.Close()
	if s.owner.close() {
		// Only tidying: without its lock the owner's claims are void.
		_ = s.writes.do(false, func(tx *tx) error { return tx.exec("DELETE FROM claims WHERE owner = ?", s.owner.name) })
	}
	s.writes.close()
	if err := s.db.Close(); err != nil {
		return s.explain(err)
	}
	return sweepErr
}

// write runs change in a transaction that it may share with others. If change
// refuses with a *journal.Error it must not have written anything.
func (s *store) write(sync bool, change func(*tx) error) error {
	return s.explain(s.writes.do(sync, change))
}

// query runs a statement, prepared once, and calls each for every row.
func (s *store) query(ctx context.Context, query string, args []any, each func(*sql.Rows) error) error {
	stmt, ok := s.reads.Load(query)
	if !ok {
		prepared, err := s.db.PrepareContext(ctx, query)
		if err != nil {
			return s.explain(err)
		}
		if stmt, ok = s.reads.LoadOrStore(query, prepared); ok {
			prepared.Close()
		}
	}
	rows, err := stmt.(*sql.Stmt).QueryContext(ctx, args...)
	return s.eachRow(rows, err, each)
}

func (s *store) eachRow(rows *sql.Rows, err error, each func(*sql.Rows) error) error {
	if err != nil {
		return s.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return s.explain(err)
		}
	}
	return s.explain(rows.Err())
}

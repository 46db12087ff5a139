package sqlite

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/synth/synth/store/internal/storage"
)

// maxGroup bounds how long one commit keeps other processes waiting.
const maxGroup = 256

// A committer puts the changes that queue up during one commit into the next.
// The caller at the head of the queue does the work, so a lone change costs no
// switch of goroutine.
type committer struct {
	mu    sync.Mutex
	queue []*change

	using sync.Mutex // guards tx
	tx    tx
}

type change struct {
	apply func(*tx) error
	sync  bool
	err   error
	lead  chan bool // true: it is this change's turn to commit; false: it was committed
}

func newCommitter(ctx context.Context, db *sql.DB) (*committer, error) {
	conn, err := db.Conn(ctx)
	return &committer{tx: tx{conn: conn, prepared: map[string]*sql.Stmt{}}}, err
}

func (c *committer) do(sync bool, apply func(*tx) error) error {
	own := &change{apply: apply, sync: sync, lead: make(chan bool, 1)}
	c.mu.Lock()
	c.queue = append(c.queue, own)
	if len(c.queue) > 1 {
		c.mu.Unlock()
		if !<-own.lead {
			return own.err
		}
		c.mu.Lock()
	}
	group := c.queue[:min(len(c.queue), maxGroup)]
	c.mu.Unlock()

	c.using.Lock()
	c.tx.commit(group)
	c.using.Unlock()

	c.mu.Lock()
	defer c.mu.Unlock()
	for _, other := range group[1:] {
		other.lead <- false
	}
	if c.queue = slices.Delete(c.queue, 0, len(group)); len(c.queue) > 0 {
		c.queue[0].lead <- true
	}
	return own.err
}

func (c *committer) close() {
	c.using.Lock()
	defer c.using.Unlock()
	for _, stmt := range c.tx.prepared {
		stmt.Close()
	}
	c.tx.conn.Close()
	c.tx.conn = nil
}

// A tx is the one connection that writes. It takes no context, since a commit
// belongs to many callers.
type tx struct {
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	syncing  bool
	// erasures counts the changes that deleted data, and emptiedAt is what it was when
	// the write-ahead log was last emptied.
	erasures  atomic.Int64
	emptiedAt int64
}

func (t *tx) commit(group []*change) {
	err := t.begin(slices.ContainsFunc(group, func(c *change) bool { return c.sync }))
	if err == nil {
		if err = t.apply(group); err == nil {
			return
		}
		_ = t.exec("ROLLBACK") // fails if SQLite has rolled back by itself
		if len(group) > 1 {
			// One change, say too large for the disk, must not fail the others.
			for i := range group {
				t.commit(group[i : i+1])
			}
			return
		}
	}
	for _, c := range group {
		c.err = err
	}
}

func (t *tx) begin(sync bool) error {
	if t.conn == nil {
		return storage.ErrClosed
	}
	if sync != t.syncing {
		// This pragma acts when it is compiled, so it cannot be prepared once.
		pragma := "PRAGMA synchronous = NORMAL"
		if sync {
			pragma = "PRAGMA synchronous = FULL"
		}
		if _, err := t.conn.ExecContext(context.Background(), pragma); err != nil {
			return err
		}
		t.syncing = sync
	}
	return t.exec("BEGIN IMMEDIATE")
}

func (t *tx) apply(group []*change) error {
	for _, c := range group {
		if c.err = c.apply(t); c.err != nil && !storage.Explained(c.err) {
			return c.err
		}
	}
	return t.exec("COMMIT")
}

func (t *tx) prepare(query string) (*sql.Stmt, error) {
	if stmt := t.prepared[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err := t.conn.PrepareContext(context.Background(), query)
	if err == nil {
		t.prepared[query] = stmt
	}
	return stmt, err
}

func (t *tx) result(query string, args ...any) (sql.Result, error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.Exec(args...)
}

func (t *tx) exec(query string, args ...any) error {
	_, err := t.result(query, args...)
	return err
}

// changed runs a statement and reports whether it touched a row.
func (t *tx) changed(query string, args ...any) (bool, error) {
	result, err := t.result(query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// row scans the first row of a query, or returns sql.ErrNoRows.
func (t *tx) row(query string, args []any, into ...any) error {
	stmt, err := t.prepare(query)
	if err != nil {
		return err
	}
	return stmt.QueryRow(args...).Scan(into...)
}

// rows calls each for every row of a query. Each must not use the transaction.
func (t *tx) rows(query string, args []any, each func(*sql.Rows) error) error {
	stmt, err := t.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

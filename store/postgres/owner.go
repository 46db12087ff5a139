package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/store/internal/storage"
)

const renew = `INSERT INTO synth_owners VALUES ($1, clock_timestamp() + $2::bigint * interval '1 microsecond', pg_backend_pid(), pg_postmaster_start_time())
	ON CONFLICT (name) DO UPDATE SET expires = excluded.expires, pid = excluded.pid, booted = excluded.booted`

// inSession runs use on the owner's own connection, which a busy pool cannot
// delay. A new connection first renews the lease, since that names it.
func (s *store) inSession(ctx context.Context, use func(context.Context, *pgx.Conn) error) error {
	return s.do(ctx, func(ctx context.Context, _ bool) (err error) {
		s.sessionMu.Lock()
		defer s.sessionMu.Unlock()
		if s.session == nil || s.session.IsClosed() {
			if s.session, err = s.connect(ctx); err != nil {
				return err
			}
			if err = s.renew(ctx, s.session); err == nil {
				_, err = s.session.Exec(ctx, "DELETE FROM synth_owners WHERE expires < now() - interval '1 hour'")
			}
			if err != nil {
				s.session.Close(ctx)
				return err
			}
		}
		return use(ctx, s.session)
	})
}

func (s *store) renew(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, renew, s.owner, s.timing.Lease.Microseconds())
	return err
}

func (s *store) Renew(ctx context.Context) error { return s.inSession(ctx, s.renew) }

func (s *store) Posted(ctx context.Context) (map[string]int64, error) {
	return s.byLog(ctx, "SELECT id, sum(n)::bigint FROM synth_posts JOIN synth_claims USING (id) WHERE owner = $1 GROUP BY id")
}

func (s *store) Held(ctx context.Context) (map[string]int64, error) {
	return s.byLog(ctx, "SELECT id, token FROM synth_claims WHERE owner = $1")
}

func (s *store) byLog(ctx context.Context, query string) (map[string]int64, error) {
	numbers := map[string]int64{}
	return numbers, s.inSession(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		var id string
		var n int64
		rows, _ := conn.Query(ctx, query, s.owner)
		_, err := pgx.ForEachRow(rows, []any{&id, &n}, func() error {
			numbers[id] = n
			return nil
		})
		return err
	})
}

// withdraw frees the owner's claims. If it fails they lapse with the connection or the lease.
func (s *store) withdraw() {
	s.sessionMu.Lock()
	defer s.sessionMu.Unlock()
	if s.session == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_, _ = s.pool.Exec(ctx, "WITH gone AS (DELETE FROM synth_owners WHERE name = $1) DELETE FROM synth_claims WHERE owner = $1", s.owner)
	s.session.Close(ctx)
}

func (s *store) Acquire(ctx context.Context, c storage.Claim) (int64, error) {
	seq, err := one(ctx, s, c.ID, pgx.RowTo[int64], "SELECT synth_claim($1, $2, $3)", c.ID, s.owner, c.Token)
	if seq < 0 {
		return 0, storage.Claimed(c.ID)
	}
	return seq, err
}

func (s *store) Release(ctx context.Context, c storage.Claim) error {
	return s.exec(ctx, "DELETE FROM synth_claims WHERE id = $1 AND owner = $2 AND token = $3", c.ID, s.owner, c.Token)
}

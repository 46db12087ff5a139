package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

func (s *store) Append(ctx context.Context, c storage.Claim, b journal.Batch) error {
	n := len(b.Records)
	times, kinds, steps, data := make([]int64, n), make([][]byte, n), make([][]byte, n), make([][]byte, n)
	for i, r := range b.Records {
		times[i], kinds[i], steps[i], data[i] = r.Time.UnixMicro(), []byte(r.Kind), []byte(r.Step), r.Data
	}
	head := make([]any, 6)
	if h := b.Head; h != nil {
		head = []any{h.Kind, h.Name, string(h.Status), storage.Labels(h.Labels), storage.Wake(h), []byte(h.Summary)}
	}
	const parameters = "$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16"
	call, args := "SELECT synth_append("+parameters+")", append([]any{c.ID, s.owner, c.Token, c.Batch, c.Seq, times, kinds, steps, data, b.Taken}, head...)
	var account *string
	if b.Head != nil && b.Head.Index != nil {
		if a := b.Head.Index.Account; a != nil {
			account = new(storage.EncodeAccount(a))
		}
		call, args = "SELECT synth_append_indexed("+parameters+", $17, $18)", append(args, journal.Words(b.Head.Index.Text), account)
	}
	answer, err := one(ctx, s, c.ID, pgx.RowTo[int64], call, args...)
	if err != nil {
		return err
	}
	if account != nil {
		s.postNowAndThen(ctx)
	}
	return storage.Answer(answer, c.ID)
}

func (s *store) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	records, err := collect(ctx, s, func(row pgx.CollectableRow) (r journal.Record, err error) {
		var micros int64
		var kind, step []byte
		err = row.Scan(&r.Seq, &micros, &kind, &step, (*[]byte)(&r.Data))
		r.Time, r.Kind, r.Step = storage.Time(micros), string(kind), string(step)
		return r, err
	}, `SELECT seq, time, kind, step, data FROM synth_records
		WHERE log = (SELECT n FROM synth_logs WHERE id = $1) AND seq >= $2 ORDER BY seq LIMIT $3`, id, from, rowLimit(limit))
	if err == nil && len(records) == 0 {
		if from == 1 {
			return nil, storage.Missing(id)
		}
		_, err = one(ctx, s, id, pgx.RowTo[int64], "SELECT n FROM synth_logs WHERE id = $1", id)
	}
	return records, err
}

const (
	shownStatus = `CASE WHEN status = 'running' AND NOT EXISTS
		(SELECT FROM synth_claims c WHERE c.id = l.id AND owner = ANY (ARRAY(SELECT name FROM synth_live_owners)))
		THEN 'interrupted' ELSE status END`
	headColumns = "id, kind, name, " + shownStatus + ", labels::text, wake, summary, created, updated, seq"
	selectHeads = "SELECT " + headColumns + " FROM synth_logs l WHERE "
)

func scanHead(row pgx.CollectableRow) (journal.Head, error) { return storage.ScanHead(row) }

func (s *store) Head(ctx context.Context, id string) (journal.Head, error) {
	return one(ctx, s, id, scanHead, selectHeads+"id = $1", id)
}

func (s *store) List(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	where, args := conditions(q)
	return collect(ctx, s, scanHead, fmt.Sprintf("%s%s ORDER BY created DESC, id DESC LIMIT %d", selectHeads, where, q.Limit), args...)
}

// conditions returns what q asks of the logs l. The first argument has the query planned anew
// each time, because the best index depends on the values.
func conditions(q journal.Query) (_ string, args []any) {
	args = []any{pgx.QueryExecModeExec}
	var all []string
	where := func(condition string, values ...any) {
		numbers := make([]any, len(values))
		for i := range values {
			numbers[i] = len(args) + i
		}
		args, all = append(args, values...), append(all, fmt.Sprintf(condition, numbers...))
	}
	if q.AllTenants {
		where(storage.KindSQL("$%[1]d", "strpos"), q.Kind)
	} else {
		where("kind = $%d", q.Kind)
	}
	if q.Name != "" {
		where("name = $%d", q.Name)
	}
	if len(q.Status) > 0 {
		where("status = ANY ($%d) AND (status <> 'running' OR "+shownStatus+" = ANY ($%d))", texts(storage.StoredStatuses(q)), texts(q.Status))
	}
	if len(q.Labels) > 0 {
		where("labels @> $%d::jsonb", storage.Labels(q.Labels))
	}
	if !q.Due.IsZero() {
		where("id = ANY (ARRAY(SELECT id FROM synth_logs WHERE wake <= $%d UNION SELECT id FROM synth_posts))", q.Due.UnixMicro())
	}
	if !q.Before.IsZero() {
		where("(created, id) < ($%d, $%d)", q.Before.UnixMicro(), q.BeforeID)
	}
	return strings.Join(all, " AND "), args
}

func texts(statuses []journal.Status) (all []string) {
	for _, s := range statuses {
		all = append(all, string(s))
	}
	return all
}

func (s *store) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	standing, err := one(ctx, s, id, pgx.RowTo[[]byte], `INSERT INTO synth_posts AS p (id, key, data)
		SELECT id, $2, $3 FROM synth_logs WHERE id = $1 FOR KEY SHARE
		ON CONFLICT (id, key) DO UPDATE SET data = p.data RETURNING data`, id, key, data)
	if err == nil {
		s.Notify(id)
	}
	return standing, err
}

func (s *store) Inbox(ctx context.Context, c storage.Claim) ([]journal.Entry, error) {
	posts, err := collect(ctx, s, pgx.RowToStructByPos[journal.Entry], `SELECT coalesce(key, ''), data FROM synth_claims LEFT JOIN synth_posts USING (id)
		WHERE id = $1 AND owner = $2 AND token = $3 ORDER BY key`, c.ID, s.owner, c.Token)
	switch {
	case err != nil:
		return nil, err
	case len(posts) == 0:
		return nil, storage.Claimed(c.ID)
	case posts[0].Key == "":
		return nil, nil
	}
	return posts, nil
}

func (s *store) Delete(ctx context.Context, id string) error {
	return s.do(ctx, func(ctx context.Context, again bool) error {
		var answer int64
		err := s.pool.QueryRow(ctx, "SELECT synth_delete($1)", id).Scan(&answer)
		if err != nil || again && answer == storage.NotFound { // the attempt before may have done it
			return err
		}
		return storage.Answer(answer, id)
	})
}

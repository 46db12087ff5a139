package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// shownStatus is a log's status, given the dead owners as a JSON array in ?1.
const shownStatus = `CASE WHEN l.status = 'running' AND NOT EXISTS
	(SELECT 1 FROM claims c WHERE c.id = l.id AND owner NOT IN (SELECT value FROM json_each(?1)))
	THEN 'interrupted' ELSE l.status END`

const headColumns = "l.id, l.kind, l.name, " + shownStatus + ", l.labels, l.wake, l.summary, l.created, l.updated, l.seq"

// deadAmong returns those of a query's owners that are dead, as a JSON array.
// Heads are read after it: an owner that ended well in between has left its last status.
func (s *store) deadAmong(ctx context.Context, query string, args ...any) (string, error) {
	dead := []string{}
	err := s.query(ctx, query, args, func(rows *sql.Rows) error {
		var name string
		err := rows.Scan(&name)
		if err == nil && !s.owner.alive(name) {
			dead = append(dead, name)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(dead)
	return string(text), err
}

func (s *store) Head(ctx context.Context, id string) (journal.Head, error) {
	dead, err := s.deadAmong(ctx, "SELECT owner FROM claims WHERE id = ?", id)
	if err != nil {
		return journal.Head{}, err
	}
	return s.head(ctx, id, dead)
}

func (s *store) head(ctx context.Context, id, dead string) (h journal.Head, err error) {
	err = s.query(ctx, "SELECT "+headColumns+" FROM logs l WHERE l.id = ?2", []any{dead, id}, func(rows *sql.Rows) (err error) {
		h, err = storage.ScanHead(rows)
		return err
	})
	if err == nil && h.ID == "" {
		err = storage.Missing(id)
	}
	return h, err
}

// A listing builds the SQL of one query. It picks indexes itself, since
// SQLite's planner would need statistics that are kept up to date.
type listing struct {
	journal.Query
	args []any
}

func (l *listing) arg(value any) string {
	l.args = append(l.args, value)
	return fmt.Sprintf("?%d", len(l.args))
}

// where returns every condition, paging on the given table's columns.
func (l *listing) where(table string) string {
	kind := l.arg(l.Kind)
	conditions := []string{"l.kind = " + kind}
	if l.AllTenants {
		conditions[0] = storage.KindSQL(kind, "instr")
	}
	if l.Name != "" {
		conditions = append(conditions, "l.name = "+l.arg(l.Name))
	}
	if len(l.Status) > 0 {
		var wanted []string
		for _, status := range l.Status {
			wanted = append(wanted, l.arg(string(status)))
		}
		conditions = append(conditions, shownStatus+" IN ("+strings.Join(wanted, ", ")+")")
	}
	for key, value := range l.Labels {
		conditions = append(conditions, fmt.Sprintf(
			"EXISTS (SELECT 1 FROM labels WHERE key = %s AND value = %s AND created = l.created AND id = l.id)", l.arg(key), l.arg(value)))
	}
	if !l.Before.IsZero() {
		conditions = append(conditions, fmt.Sprintf("(%[1]s.created, %[1]s.id) < (%s, %s)", table, l.arg(l.Before.UnixMicro()), l.arg(l.BeforeID)))
	}
	return strings.Join(conditions, " AND ")
}

// unfinished are the statuses that the index logs_unfinished has.
var unfinished = []journal.Status{journal.Queued, journal.Running, journal.Interrupted}

// matches selects the n, created and id of matching logs, starting from the
// label with the given key if there is one.
func (l *listing) matches(label *string) string {
	switch {
	case !l.Due.IsZero():
		return `SELECT l.n, l.created, l.id FROM (SELECT n FROM logs INDEXED BY logs_by_wake WHERE wake <= ` + l.arg(l.Due.UnixMicro()) + `
			UNION SELECT logs.n FROM posts CROSS JOIN logs USING (id)) due CROSS JOIN logs l USING (n) WHERE ` + l.where("l")
	case label != nil:
		return fmt.Sprintf("SELECT l.n, b.created, b.id FROM labels b CROSS JOIN logs l ON l.id = b.id WHERE b.key = %s AND b.value = %s AND %s",
			l.arg(*label), l.arg(l.Labels[*label]), l.where("b"))
	}
	index, where := "logs_by_status", l.where("l")
	if l.Name != "" {
		index = "logs_by_name"
	}
	statuses := storage.StoredStatuses(l.Query)
	if l.AllTenants {
		index = "logs_unfinished"
		if slices.ContainsFunc(statuses, func(s journal.Status) bool { return !slices.Contains(unfinished, s) }) {
			return "SELECT l.n, l.created, l.id FROM logs l WHERE " + where
		}
	}
	var ranges []string               // SQLite merges these lazily
	for _, status := range statuses { // a partial index needs the status written out
		ranges = append(ranges, fmt.Sprintf("SELECT l.n, l.created, l.id FROM logs l INDEXED BY %s WHERE l.status = '%s' AND %s", index, status, where))
	}
	return strings.Join(ranges, " UNION ALL ")
}

// rarestLabel returns the key of the label that narrows q most, or nil if its
// name and status narrow it more.
func (s *store) rarestLabel(ctx context.Context, q journal.Query) (*string, error) {
	if len(q.Labels) == 0 || !q.Due.IsZero() {
		return nil, nil
	}
	const enough = 5000 // counting further would cost more than it saves
	var rarest *string
	fewest := enough + 1
	for _, key := range slices.Sorted(maps.Keys(q.Labels)) {
		var n int
		err := s.db.QueryRowContext(ctx, "SELECT count(*) FROM (SELECT 1 FROM labels WHERE key = ? AND value = ? LIMIT ?)", key, q.Labels[key], enough).Scan(&n)
		if err != nil {
			return nil, s.explain(err)
		}
		if n < fewest {
			rarest, fewest = &key, n
		}
	}
	if q.Name == "" && len(q.Status) == 0 {
		return rarest, nil
	}
	q.Labels = nil
	l := listing{Query: q, args: []any{"[]"}}
	count := fmt.Sprintf("SELECT count(*) FROM (%s LIMIT %d)", l.matches(nil), fewest)
	var n int
	if err := s.db.QueryRowContext(ctx, count, l.args...).Scan(&n); err != nil || n < fewest {
		return nil, s.explain(err)
	}
	return rarest, nil
}

func (s *store) List(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	label, err := s.rarestLabel(ctx, q)
	if err != nil {
		return nil, err
	}
	dead, err := s.deadAmong(ctx, "SELECT DISTINCT owner FROM claims")
	if err != nil {
		return nil, err
	}
	l := listing{Query: q, args: []any{dead}}
	query := fmt.Sprintf(`WITH page AS MATERIALIZED (%s ORDER BY 2 DESC, 3 DESC LIMIT %d)
		SELECT %s FROM page CROSS JOIN logs l USING (n) ORDER BY l.created DESC, l.id DESC`, l.matches(label), q.Limit, headColumns)
	var heads []journal.Head
	rows, err := s.db.QueryContext(ctx, query, l.args...)
	err = s.eachRow(rows, err, func(rows *sql.Rows) error {
		h, err := storage.ScanHead(rows)
		heads = append(heads, h)
		return err
	})
	if err != nil {
		return nil, err
	}
	return heads, nil
}

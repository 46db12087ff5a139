package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/journal"
)

// recentLogs is how many of the newest logs a search tries before it turns to the index.
const recentLogs = 2500

// allOf returns the tsquery for the given lexemes, taken as they are.
func allOf(lexemes ...string) string {
	quote := strings.NewReplacer(`'`, `''`, `\`, `\\`)
	quoted := make([]string, len(lexemes))
	for i, lexeme := range lexemes {
		quoted[i] = "'" + quote.Replace(lexeme) + "'"
	}
	return strings.Join(quoted, " & ")
}

// SearchLogs chooses the plan itself. The index finds a rare word quickly but gives its logs
// in no order, and a common word is found quickly among the newest logs. The planner
// cannot tell a rare word from one that no log has.
func (s *store) SearchLogs(ctx context.Context, q journal.Query, words []string) ([]journal.Head, error) {
	where, args := conditions(q)
	recent := fmt.Sprintf("(SELECT * FROM synth_logs l WHERE %s ORDER BY created DESC, id DESC LIMIT %d) l", where, recentLogs)
	match := fmt.Sprintf("words @@ $%d::tsquery", len(args))
	withWords := append(args[:len(args):len(args)], allOf(append([]string{"§" + q.Kind}, words...)...))
	heads, err := collect(ctx, s, scanHead, fmt.Sprintf("SELECT %s FROM %s WHERE (SELECT %s FROM synth_words w WHERE w.id = l.id) ORDER BY created DESC, id DESC LIMIT %d",
		headColumns, recent, match, q.Limit), withWords...)
	if err != nil || len(heads) == q.Limit {
		return heads, err
	}
	if tried, err := one(ctx, s, "", pgx.RowTo[int64], "SELECT count(*) FROM "+recent, args...); err != nil || tried < recentLogs {
		return heads, err
	}
	return collect(ctx, s, scanHead, fmt.Sprintf(`WITH found AS MATERIALIZED (SELECT id, created FROM synth_words WHERE %s)
		SELECT head.* FROM (SELECT * FROM found ORDER BY created DESC, id DESC OFFSET 0) f,
			LATERAL (SELECT %s FROM synth_logs l WHERE l.id = f.id AND %s OFFSET 0) head
		ORDER BY f.created DESC, f.id DESC LIMIT %d`, match, headColumns, where, q.Limit), withWords...)
}

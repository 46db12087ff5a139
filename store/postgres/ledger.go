package postgres

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

const (
	// postEvery is about how many accounts are appended before those that wait are posted.
	postEvery = 512
	// postBatch bounds the accounts that one transaction posts.
	postBatch = 4096
)

// postAccounts moves the accounts that are waiting into the ledger.
func (s *store) postAccounts(ctx context.Context) error {
	for {
		taken, err := one(ctx, s, "", pgx.RowTo[int64], "SELECT synth_post_accounts($1)", postBatch)
		if err != nil || taken < postBatch {
			return err
		}
	}
}

// postNowAndThen goes by chance, so that short-lived processes do their share.
func (s *store) postNowAndThen(ctx context.Context) {
	if rand.N(postEvery) != 0 {
		return
	}
	if err := s.postAccounts(ctx); err != nil && !s.closed.Load() {
		slog.Warn("the store's ledger is behind, and catches up at the next sum", "error", err)
	}
}

// sumColumns are the columns of [journal.Sums], in the order of its fields.
var sumColumns = []string{
	"runs", "errors", "unknown_cost", "passed", "flagged", "blocked", "ended", "microseconds",
	"calls", "input", "output", "cached", "cache_write", "nanodollars",
}

// eachDay names the days one by one, so that the rest of the primary key narrows the search on each.
const eachDay = `day = ANY (ARRAY(SELECT generate_series(greatest($2::integer, min(day)), least($3::integer, max(day)))
	FROM (SELECT min(day) FROM synth_usage WHERE label = $1 UNION ALL SELECT max(day) FROM synth_usage WHERE label = $1) ends (day)
	HAVING min(day) IS NOT NULL))`

func (s *store) Totals(ctx context.Context, q journal.TotalsQuery) ([]journal.Total, error) {
	if err := s.postAccounts(ctx); err != nil {
		return nil, err
	}
	where, args := storage.TotalsWhere(q, "$", eachDay)
	groups := storage.TotalsGroups(q)
	columns := slices.Clone(groups)
	for _, column := range sumColumns {
		columns = append(columns, "sum("+column+")::bigint")
	}
	query := "SELECT " + strings.Join(columns, ", ") + " FROM synth_usage WHERE " + where + " GROUP BY " + strings.Join(append([]string{"label"}, groups...), ", ")
	return collect(ctx, s, func(row pgx.CollectableRow) (t journal.Total, _ error) {
		var into []any
		for _, column := range groups {
			into = append(into, map[string]any{"day": (*int32)(&t.Day), "tenant": &t.Tenant, "value": &t.Value, "agent": &t.Agent, "model": &t.Model}[column])
		}
		for _, field := range t.Fields() {
			into = append(into, field)
		}
		err := row.Scan(into...)
		return t, err
	}, query, append([]any{pgx.QueryExecModeExec}, args...)...)
}

func (s *store) Accounts(ctx context.Context, q journal.AccountQuery) ([]journal.Account, error) {
	if err := s.postAccounts(ctx); err != nil {
		return nil, err
	}
	after, before := storage.AccountRange(q)
	return collect(ctx, s, func(row pgx.CollectableRow) (journal.Account, error) {
		text, err := pgx.RowTo[string](row)
		if err != nil {
			return journal.Account{}, err
		}
		return storage.DecodeAccount(text)
	}, `SELECT account::text FROM synth_accounts WHERE key > $1 AND key < $2 AND ($3 OR account->>'tenant' = $4)
		AND ($5::text = '' OR account->'labels'->>$5::text = ANY ($6)) ORDER BY key LIMIT $7`, after, before, q.AllTenants, q.Tenant, q.Label, q.Values, q.Limit)
}

func (s *store) PutAccounts(ctx context.Context, accounts []journal.Account) error {
	encoded := make([]string, len(accounts))
	for i := range accounts {
		encoded[i] = storage.EncodeAccount(&accounts[i])
	}
	if err := s.exec(ctx, "INSERT INTO synth_unposted (account) SELECT unnest($1::text[])::jsonb", encoded); err != nil {
		return err
	}
	return s.postAccounts(ctx)
}

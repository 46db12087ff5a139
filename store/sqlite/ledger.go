package sqlite

import (
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// A usageKey names a row of the table usage.
type usageKey struct {
	label                       string
	day                         journal.Day
	tenant, value, agent, model string
}

// usageChanges sums what is to be added to each row.
type usageChanges map[usageKey]journal.Sums

func (c usageChanges) add(account string, times int64) (key string, _ error) {
	a, err := storage.DecodeAccount(account)
	tenant, _ := journal.SplitID(a.Key)
	addUnder := func(label, value string) {
		for _, line := range a.Lines {
			row := usageKey{label, line.Day, tenant, value, a.Agent, line.Model}
			sums := c[row]
			sums.Add(line.Sums, times)
			c[row] = sums
		}
	}
	addUnder("", "")
	for label, value := range a.Labels {
		addUnder(label, value)
	}
	return a.Key, err
}

func encodeSums(sums journal.Sums) (data []byte) {
	for _, field := range sums.Fields() {
		data = binary.AppendVarint(data, *field)
	}
	return data
}

// addEncoded adds what encodeSums gave to sums.
func addEncoded(sums *journal.Sums, data []byte) error {
	for _, field := range sums.Fields() {
		number, size := binary.Varint(data)
		if size <= 0 {
			return errors.New("a row of the table usage is damaged")
		}
		*field, data = *field+number, data[size:]
	}
	return nil
}

// replaceAccounts stores encoded accounts, and brings the running sums in line with them.
func replaceAccounts(tx *tx, accounts []string) error {
	changes := usageChanges{}
	for _, account := range accounts {
		key, err := changes.add(account, 1)
		if err != nil {
			return err
		}
		var old string
		if err = tx.row("SELECT account FROM accounts WHERE key = ?", []any{key}, &old); err == nil {
			_, err = changes.add(old, -1)
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		tenant, _ := journal.SplitID(key)
		if err := tx.exec("REPLACE INTO accounts VALUES (?, ?, ?)", key, tenant, account); err != nil {
			return err
		}
	}
	for row, sums := range changes {
		if err := changeUsage(tx, row, sums); err != nil {
			return err
		}
	}
	return nil
}

func changeUsage(tx *tx, row usageKey, sums journal.Sums) error {
	if sums == (journal.Sums{}) {
		return nil
	}
	key := []any{row.label, int32(row.day), row.tenant, row.value, row.agent, row.model}
	const where = " WHERE (label, day, tenant, value, agent, model) = (?, ?, ?, ?, ?, ?)"
	var old []byte
	err := tx.row("SELECT sums FROM usage"+where, key, &old)
	if err == nil {
		err = addEncoded(&sums, old)
	}
	switch {
	case err != nil && !errors.Is(err, sql.ErrNoRows):
		return err
	case sums.Runs == 0 && sums.Calls == 0:
		return tx.exec("DELETE FROM usage"+where, key...)
	}
	return tx.exec("REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?)", append(key, encodeSums(sums))...)
}

// postAccounts moves a batch of waiting accounts into the ledger.
func postAccounts(tx *tx) (posted int, _ error) {
	var accounts []string
	var last int64
	err := tx.rows("SELECT log, account FROM unindexed WHERE account IS NOT NULL ORDER BY log LIMIT ?", []any{indexBatch}, func(rows *sql.Rows) error {
		accounts = append(accounts, "")
		return rows.Scan(&last, &accounts[len(accounts)-1])
	})
	if err != nil || len(accounts) == 0 {
		return 0, err
	}
	if err := replaceAccounts(tx, accounts); err != nil {
		return 0, err
	}
	return len(accounts), tx.exec("UPDATE unindexed SET account = NULL WHERE log <= ? AND account IS NOT NULL", last)
}

// postAccountOf posts the waiting account of log n, if it has one.
func postAccountOf(tx *tx, n int64) error {
	var account string
	err := tx.row("SELECT account FROM unindexed WHERE log = ? AND account IS NOT NULL", []any{n}, &account)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	return replaceAccounts(tx, []string{account})
}

// eachDay names the days one by one, so that the rest of the primary key narrows the search on each.
const eachDay = `day IN (WITH RECURSIVE days(n) AS (
	SELECT max(?2, (SELECT min(day) FROM usage WHERE label = ?1)) UNION ALL
	SELECT n + 1 FROM days WHERE n < min(?3, (SELECT max(day) FROM usage WHERE label = ?1))) SELECT n FROM days WHERE n <= ?3)`

func (s *store) Totals(ctx context.Context, q journal.TotalsQuery) (totals []journal.Total, _ error) {
	if err := s.catchUpLedger(ctx); err != nil {
		return nil, err
	}
	where, args := storage.TotalsWhere(q, "?", eachDay)
	// Each column costs time, so only those that tell groups apart are read.
	var row usageKey
	var sums sql.RawBytes
	columns, into := storage.TotalsGroups(q), []any{&sums}
	for _, column := range columns {
		into = append(into, map[string]any{"day": (*int32)(&row.day), "tenant": &row.tenant, "value": &row.value, "agent": &row.agent, "model": &row.model}[column])
	}
	places := map[usageKey]int{}
	err := s.query(ctx, "SELECT "+strings.Join(slices.Insert(columns, 0, "sums"), ", ")+" FROM usage WHERE "+where, args, func(rows *sql.Rows) error {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		at, known := places[row]
		if !known {
			at, places[row] = len(totals), len(totals)
			totals = append(totals, journal.Total{Tenant: row.tenant, Agent: row.agent, Value: row.value, Line: journal.Line{Day: row.day, Model: row.model}})
		}
		return addEncoded(&totals[at].Sums, sums)
	})
	return totals, err
}

func (s *store) Accounts(ctx context.Context, q journal.AccountQuery) (accounts []journal.Account, _ error) {
	if err := s.catchUpLedger(ctx); err != nil {
		return nil, err
	}
	after, before := storage.AccountRange(q)
	values, _ := json.Marshal(append([]string{}, q.Values...)) // strings always encode
	err := s.query(ctx, `SELECT account FROM accounts WHERE key > ?1 AND key < ?2 AND (?3 OR tenant = ?4) AND (?5 = '' OR EXISTS
		(SELECT 1 FROM json_each(account, '$.labels') label WHERE label.key = ?5 AND label.value IN (SELECT value FROM json_each(?6))))
		ORDER BY key LIMIT ?7`, []any{after, before, q.AllTenants, q.Tenant, q.Label, string(values), q.Limit}, func(rows *sql.Rows) error {
		var text string
		if err := rows.Scan(&text); err != nil {
			return err
		}
		account, err := storage.DecodeAccount(text)
		accounts = append(accounts, account)
		return err
	})
	return accounts, err
}

func (s *store) PutAccounts(ctx context.Context, accounts []journal.Account) error {
	if err := s.catchUpLedger(ctx); err != nil || len(accounts) == 0 {
		return err
	}
	encoded := make([]string, len(accounts))
	for i := range accounts {
		encoded[i] = storage.EncodeAccount(&accounts[i])
	}
	return s.erase(func(tx *tx) (bool, error) { return true, replaceAccounts(tx, encoded) })
}

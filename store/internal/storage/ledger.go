package storage

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/synth/synth/journal"
)

// A store's ledger has two parts. It keeps the latest account of each run, and running sums
// of their lines by day, tenant, agent and model: once under the label "", and once under
// each label and its value. Replacing an account subtracts its old lines and adds the new.

// SumColumns are the columns of [journal.Sums], in the order of its fields.
var SumColumns = []string{
	"runs", "errors", "unknown_cost", "passed", "flagged", "blocked", "ended", "microseconds",
	"calls", "input", "output", "cached", "cache_write", "nanodollars",
}

// A storedAccount is the stored form of an account, which SQL and Lua read too.
type storedAccount struct {
	Key    string            `json:"key"`
	Tenant string            `json:"tenant"`
	Agent  string            `json:"agent"`
	Labels map[string]string `json:"labels,omitempty"`
	Lines  []storedLine      `json:"lines"`
}

type storedLine struct {
	Day   journal.Day `json:"day"`
	Model string      `json:"model"`
	Sums  []*int64    `json:"sums"`
}

// EncodeAccount returns the stored form of an account, which is JSON.
func EncodeAccount(a *journal.Account) string {
	stored := storedAccount{Key: a.Key, Agent: a.Agent, Labels: a.Labels, Lines: []storedLine{}}
	stored.Tenant, _ = journal.SplitID(a.Key)
	for _, line := range a.Lines {
		stored.Lines = append(stored.Lines, storedLine{line.Day, line.Model, line.Fields()})
	}
	data, _ := json.Marshal(stored) // strings and integers always encode
	return string(data)
}

// DecodeAccount is the reverse of [EncodeAccount].
func DecodeAccount(text string) (journal.Account, error) {
	var stored storedAccount
	err := json.Unmarshal([]byte(text), &stored)
	a := journal.Account{Key: stored.Key, Agent: stored.Agent, Labels: stored.Labels}
	for _, from := range stored.Lines {
		line := journal.Line{Day: from.Day, Model: from.Model}
		for i, field := range line.Fields() {
			if i < len(from.Sums) && from.Sums[i] != nil {
				*field = *from.Sums[i]
			}
		}
		a.Lines = append(a.Lines, line)
	}
	return a, err
}

// TotalsSQL returns the query that answers q from a table of running sums, for [ScanTotal].
// Mark begins a numbered parameter. Days is a condition on the column day, which may use
// the parameters 1, 2 and 3: the label, the first day and the last.
func TotalsSQL(q journal.TotalsQuery, table, mark, days string) (query string, args []any) {
	args = []any{q.Label, int32(q.From), int32(q.To)}
	conditions := []string{"label = " + mark + "1", days}
	where := func(column, value string) {
		args = append(args, value)
		conditions = append(conditions, fmt.Sprintf("%s = %s%d", column, mark, len(args)))
	}
	if !q.AllTenants {
		where("tenant", q.Tenant)
	}
	if q.Label != "" && q.Value != nil {
		where("value", *q.Value)
	}
	if q.Agent != "" {
		where("agent", q.Agent)
	}
	var columns []string
	groups := []string{"label"}
	for _, field := range []struct {
		wanted            bool
		column, otherwise string
	}{{q.ByDay, "day", "0"}, {q.ByTenant, "tenant", "''"}, {q.ByValue, "value", "''"}, {q.ByAgent, "agent", "''"}, {q.ByModel, "model", "''"}} {
		if field.wanted {
			columns, groups = append(columns, field.column), append(groups, field.column)
		} else {
			columns = append(columns, field.otherwise)
		}
	}
	for _, column := range SumColumns {
		columns = append(columns, "CAST(sum("+column+") AS bigint)")
	}
	return fmt.Sprintf("SELECT %s FROM %s WHERE %s GROUP BY %s", strings.Join(columns, ", "), table, strings.Join(conditions, " AND "), strings.Join(groups, ", ")), args
}

// ScanTotal reads a row of the query from [TotalsSQL].
func ScanTotal(row interface{ Scan(...any) error }) (t journal.Total, _ error) {
	into := []any{(*int32)(&t.Day), &t.Tenant, &t.Value, &t.Agent, &t.Model}
	for _, field := range t.Fields() {
		into = append(into, field)
	}
	err := row.Scan(into...)
	return t, err
}

// AccountRange returns the bounds between which the keys of q's accounts lie.
func AccountRange(q journal.AccountQuery) (after, before string) {
	prefix := ""
	if !q.AllTenants {
		prefix = journal.JoinID(q.Tenant, "")
	}
	return max(q.After, prefix), PrefixEnd(prefix)
}

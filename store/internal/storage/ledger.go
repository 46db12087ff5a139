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

// TotalsWhere returns the conditions that q sets on a table of running sums. Mark begins a
// numbered parameter. Days is a condition on the column day, which may use the parameters
// 1, 2 and 3: the label, the first day and the last.
func TotalsWhere(q journal.TotalsQuery, mark, days string) (_ string, args []any) {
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
	return strings.Join(conditions, " AND "), args
}

// TotalsGroups returns the columns of such a table that q groups by.
func TotalsGroups(q journal.TotalsQuery) (columns []string) {
	wanted := []bool{q.ByDay, q.ByTenant, q.ByValue, q.ByAgent, q.ByModel}
	for i, column := range []string{"day", "tenant", "value", "agent", "model"} {
		if wanted[i] {
			columns = append(columns, column)
		}
	}
	return columns
}

// AccountRange returns the bounds between which the keys of q's accounts lie.
func AccountRange(q journal.AccountQuery) (after, before string) {
	prefix := ""
	if !q.AllTenants {
		prefix = journal.JoinID(q.Tenant, "")
	}
	return max(q.After, prefix), PrefixEnd(prefix)
}

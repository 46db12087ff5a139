package synth

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// A UsageQuery selects and groups what a store's ledger holds. Zero fields match everything.
type UsageQuery struct {
	// From and To bound the time, and To is exclusive. Usage is kept per UTC day, so every day that
	// overlaps the range is counted in full.
	From, To time.Time
	// GroupBy lists what to group by: any of "agent", "model", "day", "thread", "tenant" and
	// "label:KEY".
	GroupBy []string
	// Agent selects the runs of the runner with that name.
	Agent string
	// Labels selects the runs that have all of these labels. To select a thread, use the label
	// "thread".
	Labels map[string]string
	// AllTenants sums every tenant's usage. A tenant's view of a store ignores it.
	AllTenants bool
}

// A UsageReport is the result of [SumUsage]: the sums of each group, and their total.
type UsageReport struct {
	// Groups are sorted by day, and then by cost, highest first.
	Groups []UsageGroup `json:"groups"`
	// Total is the sum of all the groups.
	Total UsageSums `json:"total"`
}

// A UsageGroup holds the sums for the runs that have the same values for [UsageQuery.GroupBy].
type UsageGroup struct {
	// Group maps each entry of the query's GroupBy to its value. The value is "" for runs without a
	// thread, or without the label. A day is written as 2026-03-01.
	Group map[string]string `json:"group"`
	UsageSums
}

// UsageSums holds the totals for a set of runs. A run is counted on the day that it began, under
// the first model that replied. Its tokens and cost are counted under the day and the model of each
// call.
type UsageSums struct {
	// Runs counts the runs.
	Runs int64 `json:"runs"`
	// Errors counts the runs whose current status is failed.
	Errors int64 `json:"errors"`
	// Cost is the known cost in US dollars.
	Cost float64 `json:"cost_usd"`
	// UnknownCostRuns counts the runs whose cost is partly or wholly missing from Cost.
	UnknownCostRuns int64 `json:"unknown_cost_runs"`
	// ModelCalls counts the calls of models.
	ModelCalls int64 `json:"model_calls"`
	// Input, Output, Cached and CacheWrite count tokens, as in [llm.Usage]. Input includes an
	// estimate for each call whose provider reported no usage.
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	Cached     int64 `json:"cached_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	// Verdicts counts runs by "pass", "flag" and "block".
	Verdicts map[string]int64 `json:"verdicts"`
	// EndedRuns counts the runs that have ended or failed.
	EndedRuns int64 `json:"ended_runs"`
	// LatencyMS is the total time from start to end of those runs, in milliseconds.
	LatencyMS float64 `json:"latency_ms"`
}

func usageSumsOf(s journal.Sums) UsageSums {
	return UsageSums{
		Runs: s.Runs, Errors: s.Errors, Cost: float64(s.Nanodollars) / 1e9, UnknownCostRuns: s.UnknownCost, ModelCalls: s.Calls,
		Input: s.Input, Output: s.Output, Cached: s.Cached, CacheWrite: s.CacheWrite,
		Verdicts:  map[string]int64{"pass": s.Passed, "flag": s.Flagged, "block": s.Blocked},
		EndedRuns: s.Ended, LatencyMS: float64(s.Microseconds) / 1e3,
	}
}

func ledgerOf(store journal.Store) (journal.Ledger, error) {
	if ledger := journal.AbilitiesOf(store).Ledger; ledger != nil {
		return ledger, nil
	}
	return nil, fault.New(ErrConfig, "usage", "Use one of Synth's stores, or implement journal.Ledger.", "the store keeps no ledger of usage")
}

// SumUsage sums what runs have used, including runs that have since been deleted. It reads the
// store's usage ledger, which is updated each time that a run stops.
//
// The ledger keeps running sums for each label, and a thread counts as a label. A query that names
// two or more labels has to read the account of every run, which is much slower.
func SumUsage(ctx context.Context, store journal.Store, q UsageQuery) (*UsageReport, error) {
	store = withinTenant(ctx, store)
	ledger, err := ledgerOf(store)
	if err != nil {
		return nil, err
	}
	t := tally{query: q, ledger: ledger, tenant: journal.TenantOf(store), groups: map[string]journal.Sums{}}
	if err := t.plan(); err != nil {
		return nil, err
	}
	if err := Upgrade(ctx, store); err != nil {
		return nil, AsError(err)
	}
	if len(t.labels) > 1 {
		err = t.addAccounts(ctx)
	} else {
		err = t.addTotals(ctx)
	}
	if err != nil {
		return nil, AsError(err)
	}
	return t.report(), nil
}

// A tally answers one query.
type tally struct {
	query  UsageQuery
	ledger journal.Ledger
	tenant string
	// totals is the query without its labels, which are all those that it filters or groups by.
	totals journal.TotalsQuery
	labels []string
	// groups holds sums by the values of GroupBy, joined with NUL.
	groups map[string]journal.Sums
}

// labelOfGroup returns the label that a group names, or "".
func labelOfGroup(group string) string {
	if key, ok := strings.CutPrefix(group, "label:"); ok || group == "thread" {
		return key
	}
	return ""
}

func (t *tally) plan() error {
	q := t.query
	t.totals = journal.TotalsQuery{AllTenants: q.AllTenants, Agent: q.Agent, To: math.MaxInt32}
	if !q.From.IsZero() {
		t.totals.From = journal.DayOf(q.From)
	}
	if !q.To.IsZero() {
		t.totals.To = journal.DayOf(q.To.Add(-time.Nanosecond))
	}
	if !q.To.IsZero() && q.To.Before(q.From) {
		return fault.New(ErrConfig, "usage", "Swap them.", "the time from %s to %s ends before it begins", q.From.Format(time.DateOnly), q.To.Format(time.DateOnly))
	}
	fields := map[string]*bool{"agent": &t.totals.ByAgent, "model": &t.totals.ByModel, "day": &t.totals.ByDay, "tenant": &t.totals.ByTenant}
	t.labels = slices.Collect(maps.Keys(q.Labels))
	for _, group := range q.GroupBy {
		if label := labelOfGroup(group); label != "" {
			t.labels = append(t.labels, label)
		} else if fields[group] != nil {
			*fields[group] = true
		} else {
			return fault.New(ErrConfig, "usage", "Use agent, model, day, thread, tenant or label:KEY.", "usage cannot be grouped by %.40q", group)
		}
	}
	slices.Sort(t.labels)
	t.labels = slices.Compact(t.labels)
	if slices.Contains(t.labels, "") {
		return fault.New(ErrConfig, "usage", "Write it as KEY=VALUE.", "a label has no key")
	}
	return nil
}

// add counts a total in its group, the given number of times. ValueOf gives the value of a label.
func (t *tally) add(total journal.Total, times int64, valueOf func(label string) string) {
	values := make([]string, len(t.query.GroupBy))
	for i, group := range t.query.GroupBy {
		switch group {
		case "agent":
			values[i] = total.Agent
		case "model":
			values[i] = total.Model
		case "tenant":
			values[i] = total.Tenant
		case "day":
			values[i] = total.Day.Start().Format(time.DateOnly)
		default:
			values[i] = valueOf(labelOfGroup(group))
		}
	}
	key := strings.Join(values, "\x00")
	sums := t.groups[key]
	sums.Add(total.Sums, times)
	t.groups[key] = sums
}

// addTotals answers a query of at most one label from the running sums. The group of the
// runs that lack the label is all runs less those that have it.
func (t *tally) addTotals(ctx context.Context) error {
	none := func(string) string { return "" }
	filtered := len(t.query.Labels) > 0
	if len(t.labels) == 1 {
		q := t.totals
		q.Label, q.ByValue = t.labels[0], true
		if filtered {
			q.Value = new(t.query.Labels[q.Label])
		}
		totals, err := t.ledger.Totals(ctx, q)
		for _, total := range totals {
			t.add(total, 1, func(string) string { return total.Value })
			if !filtered {
				t.add(total, -1, none)
			}
		}
		if err != nil || filtered {
			return err
		}
	}
	totals, err := t.ledger.Totals(ctx, t.totals)
	for _, total := range totals {
		t.add(total, 1, none)
	}
	return err
}

func (t *tally) addAccounts(ctx context.Context) error {
	q := journal.AccountQuery{AllTenants: t.query.AllTenants, Limit: 5000}
	for key, value := range t.query.Labels {
		q.Label, q.Values = key, []string{value}
	}
	lines, filter := t.totals, journal.Query{Labels: t.query.Labels}
	lines.AllTenants = true // the ledger has chosen the tenants
	for {
		accounts, err := t.ledger.Accounts(ctx, q)
		for _, account := range accounts {
			q.After = account.Key
			if !filter.Matches(journal.Head{Kind: journal.RunLog, Labels: account.Labels}, false) {
				continue
			}
			for _, total := range lines.Select(account) {
				total.Tenant = cmp.Or(total.Tenant, t.tenant)
				t.add(total, 1, func(label string) string { return account.Labels[label] })
			}
		}
		if err != nil || len(accounts) < q.Limit {
			return err
		}
	}
}

func (t *tally) report() *UsageReport {
	report := &UsageReport{Groups: []UsageGroup{}}
	var total journal.Sums
	for _, key := range slices.Sorted(maps.Keys(t.groups)) {
		sums := t.groups[key]
		total.Add(sums, 1)
		if len(t.query.GroupBy) == 0 || sums.Runs <= 0 && sums.Calls <= 0 {
			continue
		}
		group := UsageGroup{Group: map[string]string{}, UsageSums: usageSumsOf(sums)}
		for i, value := range strings.Split(key, "\x00") {
			group.Group[t.query.GroupBy[i]] = value
		}
		report.Groups = append(report.Groups, group)
	}
	slices.SortStableFunc(report.Groups, func(a, b UsageGroup) int {
		return cmp.Or(cmp.Compare(a.Group["day"], b.Group["day"]), cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Runs, a.Runs))
	})
	report.Total = usageSumsOf(total)
	return report
}

package journal

import (
	"context"
	"slices"
	"time"
)

// Ledger is what a store may also implement to sum what runs have used. Accounts reach it
// in the [Index] of a head, and stay when their logs are deleted. Programs read it with
// synth.SumUsage.
type Ledger interface {
	// Totals sums the lines that q selects. It may split a group over several totals.
	Totals(ctx context.Context, q TotalsQuery) ([]Total, error)
	// Accounts returns the accounts that q selects, in the order of their keys.
	Accounts(ctx context.Context, q AccountQuery) ([]Account, error)
	// PutAccounts stores accounts, each in place of any with the same key. Nothing stays of
	// the labels that this replaces.
	PutAccounts(ctx context.Context, accounts []Account) error
}

// An Account is one run's entry in a [Ledger]: the tokens and money that the run has used so
// far. It holds none of the run's text.
type Account struct {
	// Key is unique to the run, even among runs that were deleted. It is qualified as an id is: see [JoinID].
	Key, Agent string
	// Labels are the run's, with its thread's id as "thread".
	Labels map[string]string
	// Lines has one line for each day and model.
	Lines []Line
}

// A Line is the part of an [Account] for one model on one day.
type Line struct {
	Day   Day
	Model string
	Sums
}

// A Day counts the days since 1970 in UTC.
type Day int32

const secondsPerDay = 24 * 60 * 60

// DayOf returns the day of a moment.
func DayOf(t time.Time) Day { return Day(t.Unix() / secondsPerDay) }

// Start returns the moment at which the day begins.
func (d Day) Start() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Sums are the numbers that a ledger adds up. They are integers, so that sums are exact.
type Sums struct {
	// Runs counts runs, Errors those that stand as failed, and UnknownCost those whose cost is not wholly known.
	Runs, Errors, UnknownCost int64
	// Passed, Flagged and Blocked count runs by their verdicts.
	Passed, Flagged, Blocked int64
	// Ended counts the runs that have ended or failed, and Microseconds sums how long those took.
	Ended, Microseconds int64
	// Calls counts the requests to models. The tokens are as in llm.Usage.
	Calls, Input, Output, Cached, CacheWrite int64
	// Nanodollars is the cost that is known, in billionths of a US dollar.
	Nanodollars int64
}

// Fields returns pointers to the fields of s, in the order of their declaration.
func (s *Sums) Fields() []*int64 {
	return []*int64{
		&s.Runs, &s.Errors, &s.UnknownCost, &s.Passed, &s.Flagged, &s.Blocked, &s.Ended, &s.Microseconds,
		&s.Calls, &s.Input, &s.Output, &s.Cached, &s.CacheWrite, &s.Nanodollars,
	}
}

// Add adds other to s, the given number of times. A negative number subtracts it.
func (s *Sums) Add(other Sums, times int64) {
	theirs := other.Fields()
	for i, field := range s.Fields() {
		*field += times * *theirs[i]
	}
}

// A TotalsQuery selects and groups the lines of a ledger.
type TotalsQuery struct {
	// Tenant is whose lines to sum, unless AllTenants is set. A tenant's view sets both.
	Tenant     string
	AllTenants bool
	// From and To are the first and the last day.
	From, To Day
	// Agent, if set, selects that agent's accounts.
	Agent string
	// Label, if set, selects the accounts that have that label, and Value those where it has that value.
	Label string
	Value *string
	// These say which fields of a [Total] the caller needs.
	ByTenant, ByDay, ByAgent, ByModel, ByValue bool
}

// A Total is the sum of a group of lines. Value is that of the query's label.
type Total struct {
	Tenant, Agent, Value string
	Line
}

// Select returns a total for each line of an account that q selects.
func (q TotalsQuery) Select(a Account) (totals []Total) {
	tenant, _ := SplitID(a.Key)
	value, labelled := a.Labels[q.Label]
	if !q.AllTenants && tenant != q.Tenant || q.Agent != "" && a.Agent != q.Agent {
		return nil
	}
	if q.Label != "" && (!labelled || q.Value != nil && value != *q.Value) {
		return nil
	}
	for _, line := range a.Lines {
		if q.From <= line.Day && line.Day <= q.To {
			totals = append(totals, Total{tenant, a.Agent, value, line})
		}
	}
	return totals
}

// An AccountQuery selects a page of accounts.
type AccountQuery struct {
	// Tenant and AllTenants are as in a [TotalsQuery].
	Tenant     string
	AllTenants bool
	// Label, if set, selects the accounts where that label has any of the Values.
	Label  string
	Values []string
	// After is the key of the last account seen. Limit must be positive.
	After string
	Limit int
}

// Matches reports whether q selects an account.
func (q AccountQuery) Matches(a Account) bool {
	tenant, _ := SplitID(a.Key)
	value, labelled := a.Labels[q.Label]
	return a.Key > q.After && (q.AllTenants || tenant == q.Tenant) && (q.Label == "" || labelled && slices.Contains(q.Values, value))
}

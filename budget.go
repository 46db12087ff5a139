package synth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// maxBudgets bounds the budgets of one tenant.
const maxBudgets = 1000

// A Budget limits what a tenant's runs may use in a period, across all processes. Once the budget
// is spent, a run fails with [ErrLimit] before its next model call. The run can resume in the next
// period, or under a higher budget. Calls already in progress finish and are counted, so usage can
// exceed the budget.
type Budget struct {
	// Label, if set, gives each value of that label its own budget. The budget does not apply to
	// runs without the label.
	Label string `json:"label,omitempty"`
	// Value, if set, restricts the budget to that value of Label. For that value it replaces the
	// label's general budget for the same period.
	Value string `json:"value,omitempty"`
	// Per is "day", "week" or "month". Periods are those of the calendar in UTC, and a week begins on Monday.
	Per string `json:"per"`
	// Cost is the limit in US dollars. While it is set, a model whose price is unknown is refused.
	Cost float64 `json:"cost_usd,omitempty"`
	// Tokens is the limit on input and output tokens together.
	Tokens int64 `json:"tokens,omitempty"`
}

// period returns the first day of the budget's period at a moment, and that of the next.
func (b Budget) period(now time.Time) (first, next time.Time) {
	today := journal.DayOf(now).Start()
	switch b.Per {
	case "week":
		first = today.AddDate(0, 0, -(int(today.Weekday())+6)%7)
		return first, first.AddDate(0, 0, 7)
	case "month":
		first = today.AddDate(0, 0, 1-today.Day())
		return first, first.AddDate(0, 1, 0)
	}
	return today, today.AddDate(0, 0, 1)
}

func (b Budget) check(earlier []Budget) error {
	var cause, suggestion string
	switch {
	case !slices.Contains([]string{"day", "week", "month"}, b.Per):
		cause, suggestion = fmt.Sprintf("a budget cannot be per %.40q", b.Per), "Use day, week or month."
	case !(b.Cost >= 0) || math.IsInf(b.Cost, 0) || b.Tokens < 0 || b.Cost == 0 && b.Tokens == 0:
		cause, suggestion = "a budget needs a positive limit", "Give it a cost, a number of tokens, or both."
	case b.Label == "" && b.Value != "":
		cause, suggestion = "a budget has a value but no label", "Name the label."
	case slices.ContainsFunc(earlier, func(e Budget) bool { return e.Label == b.Label && e.Value == b.Value && e.Per == b.Per }):
		cause, suggestion = "two budgets limit the same thing", "Keep one of them."
	default:
		return nil
	}
	return fault.New(ErrConfig, "budget", suggestion, "%s", cause)
}

// SetBudgets replaces the budgets of a store, or of a tenant's view of one. With no budgets it
// removes them all. A run that is executing keeps the budgets that it started with until it stops.
func SetBudgets(ctx context.Context, store journal.Store, budgets ...Budget) error {
	store = withinTenant(ctx, store)
	if _, err := ledgerOf(store); err != nil {
		return err
	}
	if len(budgets) > maxBudgets {
		return fault.New(ErrLimit, "budget", "Give all values of a label one budget.", "there are %d budgets; the limit is %d", len(budgets), maxBudgets)
	}
	for i, b := range budgets {
		if err := b.check(budgets[:i]); err != nil {
			return err
		}
	}
	if len(budgets) == 0 {
		return store.Remove(ctx, record.BudgetSpace, record.BudgetKey)
	}
	if err := Upgrade(ctx, store); err != nil {
		return err
	}
	return store.Put(ctx, record.BudgetSpace, record.BudgetKey, strictjson.Must(budgets))
}

// Budgets returns the store's budgets, as set by [SetBudgets].
func Budgets(ctx context.Context, store journal.Store) (budgets []Budget, _ error) {
	store = withinTenant(ctx, store)
	data, err := store.Get(ctx, record.BudgetSpace, record.BudgetKey)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &budgets)
	}
	return budgets, err
}

// budgetState holds the budgets that bind a run, which are read before its first model call.
type budgetState struct {
	mu      sync.Mutex
	read    bool
	binding []Budget
}

// bindingBudgets returns the run's budgets, each with the Value that the run has for its label.
func (r *run) bindingBudgets(ctx context.Context) ([]Budget, error) {
	state := &r.budgets
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.read {
		return state.binding, nil
	}
	all, err := Budgets(ctx, r.opts.store)
	for _, b := range all {
		value, labelled := r.header.Labels[b.Label]
		if b.Label == "thread" {
			value, labelled = r.header.Thread, r.header.Thread != ""
		}
		replaces := func(own Budget) bool {
			return own.Label == b.Label && own.Per == b.Per && own.Value == value && value != ""
		}
		if b.Label == "" || labelled && (b.Value == value || b.Value == "" && !slices.ContainsFunc(all, replaces)) {
			b.Value = value
			state.binding = append(state.binding, b)
		}
	}
	state.read = err == nil
	return state.binding, err
}

// checkBudgets refuses a call to a model if one of the run's budgets is spent.
func (s *scope) checkBudgets(model llm.Model) error {
	r := s.run
	if r.opts.store == nil || r.recording != nil || s.Inert() {
		return nil
	}
	if err := r.Stopped(s); err != nil {
		return err
	}
	budgets, err := r.bindingBudgets(s)
	if err != nil || len(budgets) == 0 {
		return err
	}
	ledger, err := ledgerOf(r.opts.store)
	if err != nil {
		return err
	}
	// The ledger learns of the run's calls so far, so that they count here and in every other run.
	if err := r.Rewrite(r.ensureIndex); err != nil {
		return err
	}
	for _, b := range budgets {
		if err := b.admit(s, ledger, model.Info()); err != nil {
			return err
		}
	}
	return nil
}

// admit fails if the budget has no room for a call to a model.
func (b Budget) admit(ctx context.Context, ledger journal.Ledger, model llm.Info) error {
	if b.Cost > 0 && model.Price == nil {
		return fault.New(ErrConfig, "budget", "Give the model a price, or limit tokens instead.", "the price of %s is unknown, and a budget limits cost", model.String())
	}
	first, next := b.period(time.Now())
	totals, err := ledger.Totals(ctx, journal.TotalsQuery{From: journal.DayOf(first), To: journal.DayOf(next) - 1, Label: b.Label, Value: &b.Value})
	if err != nil {
		return err
	}
	var used journal.Sums
	for _, total := range totals {
		used.Add(total.Sums, 1)
	}
	var limit string
	switch {
	case b.Cost > 0 && float64(used.Nanodollars) >= math.Round(b.Cost*1e9):
		limit = fmt.Sprintf("$%g", b.Cost)
	case b.Tokens > 0 && used.Input+used.Output >= b.Tokens:
		limit = fmt.Sprintf("%d tokens", b.Tokens)
	default:
		return nil
	}
	whose := ""
	if b.Label != "" {
		whose = " for this " + b.Label
	}
	return fault.New(ErrLimit, "budget", fmt.Sprintf("Resume the run from %s on, or raise the budget.", next.Format(time.DateOnly)),
		"the budget of %s a %s%s is spent", limit, b.Per, whose)
}

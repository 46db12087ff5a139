package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/timespan"
	"github.com/synth/synth/journal"
)

func bindTimes(cmd *cobra.Command, from, to *string) {
	cmd.Flags().StringVar(from, "from", "", "the first `day` or month in UTC, such as 2026-03-01")
	cmd.Flags().StringVar(to, "to", "", "the last `day` or month")
}

func (in *invocation) usageCommand() *cobra.Command {
	var q synth.UsageQuery
	var from, to string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "usage", Short: "Sum runs, tokens and cost", Args: cobra.NoArgs,
		Example: "  synth usage --group-by day,model --from 2026-03 --to 2026-03\n  synth usage --group-by label:user --tenant acme",
		RunE: in.withStore(func(ctx context.Context, db journal.Store, _ []string) (err error) {
			if q.From, q.To, err = timespan.Parse(from, to); err != nil {
				return err
			}
			q.AllTenants = q.AllTenants || slices.Contains(q.GroupBy, "tenant")
			report, err := synth.SumUsage(ctx, db, q)
			if err != nil {
				return err
			}
			if asJSON {
				return in.PrintJSON(report)
			}
			return in.printUsage(q.GroupBy, report)
		}),
	}
	cmd.Flags().StringSliceVar(&q.GroupBy, "group-by", []string{"agent"}, "any of agent, model, day, thread, tenant and label:KEY")
	bindTimes(cmd, &from, &to)
	cmd.Flags().StringVar(&q.Agent, "agent", "", "only runs of the entrypoint with this `name`")
	cmd.Flags().StringToStringVar(&q.Labels, "label", nil, "only runs labelled `key=value`, such as thread=ID")
	cmd.Flags().BoolVar(&q.AllTenants, "all-tenants", false, "sum every tenant's usage, as --group-by tenant does")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the sums as JSON")
	return cmd
}

func (in *invocation) printUsage(groupBy []string, report *synth.UsageReport) error {
	row := func(name string, s synth.UsageSums) []string {
		return []string{name, fmt.Sprint(s.Runs), fmt.Sprint(s.Errors), fmt.Sprint(s.Input), fmt.Sprint(s.Output), fmt.Sprintf("$%.4f", s.Cost), fmt.Sprint(s.UnknownCostRuns)}
	}
	rows := [][]string{{strings.ToUpper(strings.Join(groupBy, ", ")), "RUNS", "FAILED", "TOKENS IN", "TOKENS OUT", "KNOWN COST", "RUNS OF UNKNOWN COST"}}
	for _, group := range report.Groups {
		var values []string
		for _, name := range groupBy {
			values = append(values, cmp.Or(group.Group[name], "-"))
		}
		rows = append(rows, row(strings.Join(values, ", "), group.UsageSums))
	}
	return in.table(append(rows, row("total", report.Total)))
}

func (in *invocation) budgetsCommand() *cobra.Command {
	return group("budgets", "Limit what a tenant or a label may spend in a period", in.listBudgetsCommand(),
		in.changeBudgetCommand("set", "Add or replace a budget"), in.changeBudgetCommand("rm", "Remove a budget"))
}

func (in *invocation) listBudgetsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List budgets", Args: cobra.NoArgs,
		RunE: in.withStore(func(ctx context.Context, db journal.Store, _ []string) error {
			budgets, err := synth.Budgets(ctx, db)
			if err != nil {
				return err
			}
			if asJSON {
				return in.PrintJSON(append([]synth.Budget{}, budgets...))
			}
			rows := [][]string{{"FOR", "PER", "COST", "TOKENS"}}
			for _, b := range budgets {
				whom, cost, tokens := "all runs", "-", "-"
				if b.Value != "" {
					whom = b.Label + "=" + b.Value
				} else if b.Label != "" {
					whom = "each " + b.Label
				}
				if b.Cost > 0 {
					cost = fmt.Sprintf("$%g", b.Cost)
				}
				if b.Tokens > 0 {
					tokens = fmt.Sprint(b.Tokens)
				}
				rows = append(rows, []string{whom, b.Per, cost, tokens})
			}
			return in.table(rows)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

// changeBudgetCommand returns the command "set" or "rm".
func (in *invocation) changeBudgetCommand(use, short string) *cobra.Command {
	var b synth.Budget
	var label string
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := in.openStore(cmd.Context())
			if err != nil {
				return err
			}
			budgets, err := synth.Budgets(cmd.Context(), db)
			if err != nil {
				return err
			}
			b.Label, b.Value, _ = strings.Cut(label, "=")
			b.Per = strings.ToLower(b.Per)
			kept := slices.DeleteFunc(slices.Clone(budgets), func(old synth.Budget) bool { return old.Label == b.Label && old.Value == b.Value && old.Per == b.Per })
			if use == "set" {
				kept = append(kept, b)
			} else if len(kept) == len(budgets) {
				return console.Usage("`synth budgets list` shows them.", "there is no such budget")
			}
			return synth.SetBudgets(cmd.Context(), db, kept...)
		},
	}
	cmd.Flags().StringVar(&label, "label", "", "a `key` for each of its values, or key=value for one; without it, all of the tenant's runs")
	cmd.Flags().StringVar(&b.Per, "per", "month", "the `period`: day, week or month")
	if use == "set" {
		cmd.Example = "  synth budgets set --tenant acme --cost 500\n  synth budgets set --label user --per day --tokens 200000"
		cmd.Flags().Float64Var(&b.Cost, "cost", 0, "the most to spend, in US `dollars`")
		cmd.Flags().Int64Var(&b.Tokens, "tokens", 0, "the most input and output tokens")
	}
	return cmd
}

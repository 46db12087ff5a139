package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/timespan"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/trace"
)

func (in *invocation) listCommand() *cobra.Command {
	var q synth.SearchQuery
	var statuses []string
	var from, to string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list [WORD...]", Aliases: []string{"ls", "search"}, Short: "List runs, newest first, or those whose input or answer has some words",
		RunE: in.withStore(func(ctx context.Context, db journal.Store, words []string) (err error) {
			if q.Status, err = parseStatuses(statuses); err != nil {
				return err
			}
			if q.Since, q.Before, err = timespan.Parse(from, to); err != nil {
				return err
			}
			q.Words, q.Verdict = strings.Join(words, " "), strings.ToLower(q.Verdict)
			page, err := synth.Search(ctx, db, q)
			if err != nil {
				return err
			}
			runs := page.Runs
			if page.Next != nil && len(runs) < q.Limit && page.Scanned > 0 {
				defer in.Say(console.Yellow, "Only the newest %d runs were searched. To go on, add --to %s", page.Scanned, page.Next.Before.Format(time.RFC3339Nano))
			} else if page.Next != nil {
				defer in.Say(console.Dim, "These are the newest %d. --limit shows more.", len(runs))
			}
			if asJSON {
				return in.PrintJSON(runs)
			}
			if len(runs) == 0 {
				in.Say(console.Plain, "There are no runs.")
				return nil
			}
			rows := [][]string{{"RUN", "STATUS", "AGENT", "STARTED", "INPUT"}}
			for _, run := range runs {
				rows = append(rows, []string{run.RunID, string(run.Status), run.Name, run.Started.Local().Format("Jan 02 15:04"), clip.Line(run.Input.Text, 26)})
			}
			return in.table(rows)
		}),
	}
	cmd.Flags().StringSliceVar(&statuses, "status", nil, "only runs with these `statuses`")
	cmd.Flags().StringVar(&q.Name, "agent", "", "only runs of the entrypoint with this `name`")
	cmd.Flags().StringToStringVar(&q.Labels, "label", nil, "only runs labelled `key=value`, such as thread=ID")
	cmd.Flags().StringVar(&q.Verdict, "verdict", "", "only runs with this `verdict`: pass, flag or block")
	bindTimes(cmd, &from, &to)
	cmd.Flags().IntVarP(&q.Limit, "limit", "n", 100, "the most runs to list")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

// table prints rows in columns.
func (in *invocation) table(rows [][]string) error {
	flat := strings.NewReplacer("\t", " ", "\n", " ")
	w := tabwriter.NewWriter(in.Out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = flat.Replace(console.Safe(row[i]))
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	return w.Flush()
}

func (in *invocation) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "show RUN_ID", Short: "Show a run's steps, answer and pending items", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
			res, err := synth.Load(ctx, db, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return in.PrintJSON(res)
			}
			return in.showRun(res)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func (in *invocation) showRun(res *synth.Result) error {
	if err := in.Print(trace.Tree(res) + "\n" + trace.Render(res)); err != nil {
		return err
	}
	out := &console.Console{Err: in.Out}
	out.DescribePending(res, in.commandLine)
	out.DescribeWaking(res, in.commandLine)
	return nil
}

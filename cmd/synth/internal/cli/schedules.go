package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/synth/synth/client"
)

func (in *invocation) schedulesCommand() *cobra.Command {
	cmd := group("schedules", "List, pause and trigger the schedules of a server")
	server := in.serverFlag(cmd.PersistentFlags())
	asJSON := cmd.PersistentFlags().Bool("json", false, "print JSON")
	changing := func(verb, short string, change func(*client.Client, context.Context, string, string) (*client.Schedule, error)) *cobra.Command {
		return &cobra.Command{Use: verb + " AGENT NAME", Short: short, Args: cobra.ExactArgs(2), RunE: func(cmd *cobra.Command, args []string) error {
			changed, err := change(server(), cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			return in.printSchedules([]client.Schedule{*changed}, *asJSON)
		}}
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List schedules", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := server().Schedules(cmd.Context())
			if err != nil {
				return err
			}
			return in.printSchedules(all, *asJSON)
		}},
		changing("pause", "Stop a schedule's ticks", (*client.Client).PauseSchedule),
		changing("resume", "Let a schedule tick again", (*client.Client).ResumeSchedule),
		&cobra.Command{Use: "trigger AGENT NAME", Short: "Queue a schedule's run now, and print its id", Args: cobra.ExactArgs(2), RunE: func(cmd *cobra.Command, args []string) error {
			res, err := server().TriggerSchedule(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			if *asJSON {
				return in.PrintJSON(res)
			}
			return in.Print(res.RunID)
		}},
	)
	return cmd
}

func (in *invocation) printSchedules(all []client.Schedule, asJSON bool) error {
	if asJSON {
		return in.PrintJSON(all)
	}
	moment := func(t time.Time, otherwise string) string {
		if t.IsZero() {
			return otherwise
		}
		return t.Local().Format(time.DateTime + " MST")
	}
	rows := [][]string{{"AGENT", "NAME", "WHEN", "NEXT", "LAST RUN", "LAST SKIPPED"}}
	for _, s := range all {
		when := cmp.Or(strings.TrimSpace(s.Cron+" "+s.Timezone), "every "+s.Every.String())
		rows = append(rows, []string{s.Agent, s.Name, when, moment(s.Next, "paused"), cmp.Or(s.LastRun, "-"), moment(s.Skipped, "-")})
	}
	return in.table(rows)
}

package app

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/journal"
)

func (p *program) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "check", Short: console.CheckSummary, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := p.openStore(cmd.Context())
			if err != nil {
				return err
			}
			report, err := p.check(cmd.Context(), db, "")
			if err != nil {
				return err
			}
			return p.ReportCheck(report, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}

func (p *program) hostedCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use: console.HostedCheckCommand, Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, guest, err := hosted.Join(cmd.Context(), p.In)
			if err != nil {
				return err
			}
			report, err := p.check(ctx, guest.Store(), guest.Brief.Target)
			if err != nil {
				return err
			}
			return os.WriteFile(args[0], strictjson.Must(report), 0o600)
		},
	}
}

func (p *program) check(ctx context.Context, db journal.Store, target string) (*flow.CheckReport, error) {
	adapt := func(run *synth.Result, entrypoint synth.Runner) (synth.Runner, error) {
		changes, _ := variant.Split(run.Origin)
		changes.Model = "" // no model is called
		runner, _, err := changes.Apply(entrypoint, variant.Choices{})
		return runner, err
	}
	return flow.Check{Store: db, Runners: p.runners, Target: target, Adapt: adapt}.Run(ctx)
}

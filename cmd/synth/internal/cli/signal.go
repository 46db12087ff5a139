package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
)

func (in *invocation) signalCommand() *cobra.Command {
	var flags console.SignalFlags
	cmd := &cobra.Command{
		Use: "signal RUN_ID NAME [JSON]", Short: "Send a run a signal that it waits for, now or later", Args: cobra.RangeArgs(2, 3),
		Example: `  synth runs signal order-17 parcel '{"grams": 900}' --key scan-4411`,
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
			return flags.Send(ctx, in.Console, db, args, in.commandLine)
		}),
	}
	flags.Bind(cmd.Flags())
	return cmd
}

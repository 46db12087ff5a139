package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
)

func (in *invocation) undoCommand() *cobra.Command {
	var ref targetRef
	display := console.Display{Command: in.commandLine, Undo: true}
	cmd := &cobra.Command{
		Use: "undo RUN_ID", Short: "Take back a run's writes, the latest first", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			db, err := in.existingStore(ctx)
			if err = cmp.Or(display.Check(), err); err != nil {
				return in.Refuse(err, display)
			}
			target, run, err := in.targetOf(ctx, db, args[0], ref)
			if err != nil {
				return in.Refuse(err, display)
			}
			req := host.Request{Agent: run.Name, RunID: run.RunID}
			if err := console.QueueUndo(ctx, target, db, req); err != nil {
				return in.Refuse(err, display)
			}
			return in.Drive(ctx, target, req, display)
		},
	}
	cmd.Flags().StringVar(&ref.path, "target", "", "the run's `TARGET`, if it has moved")
	display.Bind(cmd.Flags())
	return cmd
}

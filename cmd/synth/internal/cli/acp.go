package cli

import (
	"github.com/spf13/cobra"

	"github.com/synth/synth/cmd/synth/internal/acp"
	"github.com/synth/synth/internal/command/console"
)

func (in *invocation) acpCommand() *cobra.Command {
	var ref targetRef
	var agent string
	cmd := &cobra.Command{
		Use: "acp TARGET", Short: "Offer an agent to an editor, over the Agent Client Protocol on stdin and stdout", Args: cobra.ExactArgs(1),
		Example: "  synth acp agent.yaml",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			ref.path = args[0]
			if ref, err = in.locate(ref); err != nil {
				return err
			}
			cfg := acp.Config{Console: in.Console, Path: ref.path, Version: version(), Command: in.commandLine}
			if cfg.Store, err = in.openStore(ctx); err != nil {
				return err
			}
			if cfg.Target, err = in.openSaved(ctx, ref, cfg.Store); err != nil {
				return err
			}
			if cfg.Spec, err = console.Entrypoint(ctx, cfg.Target, agent); err != nil {
				return err
			}
			acp.Serve(ctx, cfg)
			return nil
		},
	}
	cmd.Flags().StringVar(&agent, "agent", "", "the entrypoint's `name`, if the target has several")
	ref.bind(cmd)
	return cmd
}
